import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { repositoryRoot } from "@oc/test-kit";
import { onTestFinished } from "vitest";

/** A line from the probe plugin, written after the operation that it reports was acknowledged. */
export interface JournalEntry {
  kind: string;
  host: string;
  [field: string]: unknown;
}

export interface LaunchOptions {
  /** Unique among the processes of one database: the probe plugin derives its ids from it. */
  name: string;
  stateDir: string;
  /** Receives this host's entries. Several hosts may share it. */
  journal: JournalEntry[];
  env?: Record<string, string | undefined>;
  /** The start of a command that ends by replacing itself with the host. */
  wrapper?: string[];
  /** The `oc` entry point to run. Default: this checkout's source. */
  cliPath?: string;
  nodeFlags?: string[];
}

export const probePluginPath: string = join(import.meta.dirname, "../probe-plugin");

/** Returns a command prefix that runs `script` in new namespaces, and then the rest of the command. */
export function buildNamespacePrefix(flags: string, script: string): string[] {
  return ["unshare", process.getuid?.() === 0 ? `-${flags}` : `-r${flags}`, "sh", "-ec", `${script}; exec "$@"`, "sh"];
}

/** Runs `oc run` in a child process, which is killed when the test ends. */
export class HostProcess {
  readonly child: ChildProcessWithoutNullStreams;
  readonly name: string;
  readonly stateDir: string;
  readonly exited: Promise<number | null>;
  /** The end of its standard error. */
  log = "";
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #seen = new Set<string>();
  #requests = 0;

  constructor({ name, stateDir, journal, env, wrapper = [], nodeFlags = [], cliPath }: LaunchOptions) {
    this.name = name;
    this.stateDir = stateDir;
    const main = cliPath ?? join(repositoryRoot, "packages/cli/src/main.ts");
    const [executable = "", ...args] = [
      ...wrapper,
      process.execPath,
      "--conditions=@oc/source",
      ...nodeFlags,
      main,
      "run",
    ];
    const NODE_COMPILE_CACHE = join(repositoryRoot, "node_modules/.cache/faults");
    this.child = spawn(executable, args, {
      env: { PATH: process.env.PATH, OPENCLAW_STATE_DIR: stateDir, PROBE_NAME: name, NODE_COMPILE_CACHE, ...env },
    });
    this.child.stdin.on("error", () => {});
    this.child.stderr.setEncoding("utf8").on("data", (text: string) => {
      this.log = (this.log + text).slice(-20_000);
      if (this.log.includes("oc is running")) this.#markSeen("running");
    });
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      const entry = JSON.parse(line) as JournalEntry;
      if (entry.kind === "response") return void this.#events.emit(`response ${entry.request}`, entry);
      journal.push(entry);
      this.#markSeen(entry.kind);
      this.#events.emit("entry");
    });
    this.exited = once(this.child, "close").then(([code]) => code);
    onTestFinished(async () => void (await this.kill()));
  }

  /** Resolves once the host has written an entry of `kind`, or for `running`, once it has started. */
  async waitFor(kind: string): Promise<this> {
    if (!this.#seen.has(kind)) await this.#waitForEvent(kind);
    return this;
  }

  async waitForEntries(count: number): Promise<void> {
    const stream = this.#events;
    let remaining = count;
    const countDown = (): void => void (--remaining === 0 && stream.emit("counted"));
    stream.on("entry", countDown);
    if (count > 0) await this.#waitForEvent("counted");
    stream.off("entry", countDown);
  }

  /** Runs one of the probe plugin's commands. */
  async runCommand<Result>(command: string, ...args: unknown[]): Promise<Result> {
    const request = this.#requests++;
    this.child.stdin.write(`${JSON.stringify({ request, command, args })}\n`);
    const [{ result, error }] = (await this.#waitForEvent(`response ${request}`)) as [
      { result: Result; error?: object },
    ];
    if (error) throw Object.assign(new Error(), error);
    return result;
  }

  kill(signal: NodeJS.Signals = "SIGKILL"): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }

  #markSeen(kind: string): void {
    this.#seen.add(kind);
    this.#events.emit(kind);
  }

  #waitForEvent(event: string): Promise<unknown[]> {
    const ended = this.exited.then((code) => Promise.reject(new Error(`The host ended (${code}):\n${this.log}`)));
    return Promise.race([once(this.#events, event), ended]);
  }
}
