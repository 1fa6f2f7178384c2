import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { isAbsolute } from "node:path";
import { type Clock, type Env, getErrorMessage, lazy, redactSecrets } from "@oc/core";
import { OutputTail, stopProcess } from "@oc/system";
import { extractSecrets } from "../errors.ts";
import type { ServicePlan } from "./service-plan.ts";

const STDERR_BYTES = 8192;
const KILL_AFTER_MS = 2000;
/** How long to wait for the rest of stderr after the exit. A descendant process may keep the pipe open. */
const LAST_OUTPUT_MS = 50;

export interface ServerProcess {
  /** Resolves with a description of how the process ended. */
  ended: Promise<string>;
  /** Returns the tail of stderr, with the secrets from its arguments, environment and headers redacted. */
  readStderr(): string;
  /** Terminates the process group. It is idempotent. */
  stop(): Promise<void>;
}

/** Starts a process that kills `group` when its stdin closes. That also happens on SIGKILL, which runs no exit handler. */
function startWatchdog(group: number): ChildProcess {
  const script = `read _; kill -TERM -${group} && sleep ${KILL_AFTER_MS / 1000} && kill -KILL -${group}`;
  const watchdog = process.getBuiltinModule("node:child_process").spawn("/bin/sh", ["-c", script], {
    env: { PATH: "/usr/bin:/bin" },
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watchdog.on("error", () => {}).unref();
  return watchdog;
}

export function startProcess(
  { env, clock }: { env: Env; clock: Clock },
  { settings, headers }: ServicePlan,
): ServerProcess {
  const { command, args = [], cwd } = settings;
  if (!isAbsolute(command)) throw new Error(`command must be an absolute path, but is "${command}"`);
  const child = process.getBuiltinModule("node:child_process").spawn(command, args, {
    cwd,
    env: { ...env, ...settings.env },
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const tail = new OutputTail(STDERR_BYTES);
  child.stderr.on("data", (chunk: Buffer) => tail.push(chunk));

  // An idle server does not keep the host alive, and does not outlive it.
  child.unref();
  (child.stderr as Socket).unref();
  const watchdog = child.pid === undefined ? undefined : startWatchdog(child.pid);

  const ended = new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(getErrorMessage(error)));
    child.once("exit", (code, signal) => {
      const reportExit = (): void =>
        resolve(signal ? `the process was terminated by ${signal}` : `the process exited with code ${code}`);
      child.once("close", clock.after(LAST_OUTPUT_MS, reportExit)).once("close", reportExit);
    });
  });

  return {
    ended,
    readStderr() {
      const { text, droppedBytes } = tail.read();
      const redacted = redactSecrets(text, [args, settings.env ?? {}, headers].flatMap(extractSecrets));
      // The truncation may have split a secret, so the first word is dropped.
      return (droppedBytes > 0 ? redacted.replace(/^\S{1,1024}/, "") : redacted).trim();
    },
    stop: lazy(async () => {
      child.ref();
      await stopProcess(child, { graceMs: KILL_AFTER_MS, clock });
      watchdog?.kill("SIGKILL");
      child.stderr.destroy();
    }),
  };
}
