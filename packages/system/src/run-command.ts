import type { ChildProcessWithoutNullStreams, SpawnOptionsWithoutStdio } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import type { Clock, Env } from "@oc/core";
import type { CommandResult, Termination } from "./command-types.ts";
import { OutputTail } from "./output-tail.ts";
import type { Command } from "./parse-command.ts";
import { stopProcess } from "./stop-process.ts";

const DEFAULT_MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
/** How long to wait after the child's exit for its pipes to close. A grandchild may keep them open indefinitely. */
const PIPE_DRAIN_TIMEOUT_MS = 100;
const TIMEOUT_EXIT_CODE = 124;

export type Spawn = (
  executable: string,
  args: string[],
  options: SpawnOptionsWithoutStdio,
) => ChildProcessWithoutNullStreams;

interface Exit {
  code: number | null;
  signal: string | null;
}

function describeTermination({ code, signal }: Exit, stoppedBy: Termination | undefined) {
  const timedOut = stoppedBy === "timeout" || stoppedBy === "no-output-timeout";
  return {
    code: timedOut ? code || TIMEOUT_EXIT_CODE : code,
    signal,
    killed: stoppedBy !== undefined,
    termination: stoppedBy ?? (signal ? "signal" : "exit"),
    noOutputTimedOut: stoppedBy === "no-output-timeout",
  } satisfies Partial<CommandResult>;
}

/** Buffers stdout and stderr. The returned function waits for both to end and returns their content. */
function captureOutput(child: ChildProcessWithoutNullStreams, command: Command, clock: Clock, onOutput: () => void) {
  const { maxOutputBytes: max } = command;
  const closed = Promise.withResolvers<void>();
  child.once("close", () => closed.resolve());
  const captureStream = (name: "stdout" | "stderr") => {
    const tail = new OutputTail(Math.floor((typeof max === "number" ? max : max?.[name]) ?? DEFAULT_MAX_OUTPUT_BYTES));
    child[name].on("data", (chunk) => tail.push(chunk)).on("data", onOutput);
    return () => {
      // Closing the pipe would terminate a grandchild at its next write, so its output is discarded instead.
      (child[name].removeAllListeners("data").resume() as Socket).unref();
      return tail.read();
    };
  };
  const endStdout = captureStream("stdout");
  const endStderr = captureStream("stderr");

  return async () => {
    // `setImmediate` lets a busy event loop read the data that is already in the pipes.
    await closed.promise.finally(clock.after(PIPE_DRAIN_TIMEOUT_MS, () => setImmediate(closed.resolve)));
    const stdout = endStdout();
    const stderr = endStderr();
    return {
      stdout: stdout.text,
      stderr: stderr.text,
      ...(stdout.droppedBytes > 0 && { stdoutTruncatedBytes: stdout.droppedBytes }),
      ...(stderr.droppedBytes > 0 && { stderrTruncatedBytes: stderr.droppedBytes }),
    };
  };
}

export async function runCommand(
  command: Command,
  { clock, env, spawn }: { clock: Clock; env: Env; spawn: Spawn },
): Promise<CommandResult> {
  const { signal, timeoutMs, noOutputTimeoutMs, killProcessTree: group = true } = command;
  if (signal?.aborted)
    return { stdout: "", stderr: "", ...describeTermination({ code: null, signal: null }, "signal"), killed: false };

  const child = spawn(command.executable, command.args, {
    cwd: command.cwd,
    env: { ...(command.baseEnv ?? env), ...command.env },
    detached: group,
  });
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  // The child may exit without reading its input.
  child.stdin.on("error", () => {}).end(command.input);

  let exited = false;
  let stopping: { cause: Termination; done: Promise<void> } | undefined;
  const stopChild = (cause: Termination): void => {
    stopping ??= { cause, done: stopProcess(child, { signal: command.killSignal, group, clock }) };
  };
  const stopAfter = (delayMs: number | undefined, cause: Termination) =>
    delayMs === undefined || exited ? undefined : clock.after(delayMs, () => stopChild(cause));
  const onAbort = (): void => stopChild("signal");

  signal?.addEventListener("abort", onAbort);
  const cancelTimeout = stopAfter(timeoutMs, "timeout");
  let cancelNoOutputTimeout = stopAfter(noOutputTimeoutMs, "no-output-timeout");
  const finishOutput = captureOutput(child, command, clock, () => {
    cancelNoOutputTimeout?.();
    cancelNoOutputTimeout = stopAfter(noOutputTimeoutMs, "no-output-timeout");
  });

  const exit = await new Promise<Exit>((resolve) => {
    // A later `error` event only means that a signal could not be sent, so `exit` still determines the result.
    child.on("error", () => {}).once("exit", (code, exitSignal) => resolve({ code, signal: exitSignal }));
  });
  exited = true;
  cancelTimeout?.();
  cancelNoOutputTimeout?.();
  signal?.removeEventListener("abort", onAbort);
  await stopping?.done;
  return { pid: child.pid, ...(await finishOutput()), ...describeTermination(exit, stopping?.cause) };
}
