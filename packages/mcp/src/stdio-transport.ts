import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { type Env, resolveUserPath, stripControlCharacters } from "@oc/core";
import { stopProcess } from "@oc/system";
import type { McpServerConfig } from "./types.ts";

const INHERITED_VARIABLES = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
const MAX_MESSAGE_CHARS = 64 * 1024 * 1024;
const MAX_EXCERPT_CHARS = 500;
const KILL_GRACE_MS = 1000;
/** How long output is still read after the exit. A daemonized descendant may keep the pipes open. */
const DRAIN_TIMEOUT_MS = 200;

/**
 * Runs a server in its own process group. The SDK's transport signals only the child, which leaks the server behind a
 * launcher such as `npx`, and it discards invalid output without reporting it.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** Why the process ended, with the end of its stderr. */
  exitReason: string | undefined;
  readonly #spawnChild: () => ChildProcessWithoutNullStreams;
  #child: ChildProcessWithoutNullStreams | undefined;
  #closing: Promise<void> | undefined;
  #partialLine = "";
  #stderrTail = "";

  constructor(command: string, { args = [], env, cwd }: McpServerConfig, hostEnv: Env) {
    const inherited = INHERITED_VARIABLES.map((name) => [name, hostEnv[name]]);
    this.#spawnChild = () =>
      spawn(command.startsWith("~") ? resolveUserPath(command, hostEnv) : command, args, {
        env: { ...Object.fromEntries(inherited), ...env },
        cwd: cwd && resolveUserPath(cwd, hostEnv),
        detached: true,
      });
  }

  async start(): Promise<void> {
    const child = this.#spawnChild();
    this.#child = child;
    await once(child, "spawn");
    // EPIPE means that the process has exited, which is reported below.
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (chunk: string) => this.#readChunk(chunk));
    child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
      this.#stderrTail = (this.#stderrTail + chunk).slice(-MAX_EXCERPT_CHARS);
    });
    child.once("exit", () => void this.close());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#stopChild().finally(() => this.onclose?.());
    return this.#closing;
  }

  async #stopChild(): Promise<void> {
    const child = this.#child;
    if (child?.pid === undefined) return;
    child.stdin.end();
    await stopProcess(child, { graceMs: KILL_GRACE_MS });
    if (!child.stdout.closed || !child.stderr.closed)
      await once(child, "close", { signal: AbortSignal.timeout(DRAIN_TIMEOUT_MS) }).catch(() => {});
    for (const stream of child.stdio) stream?.destroy();
    const stderr = stripControlCharacters(this.#stderrTail.replace(/\s+/g, " ")).trim();
    this.exitReason = `it exited with ${child.signalCode ?? `code ${child.exitCode}`}${stderr && `: ${stderr}`}`;
  }

  #readChunk(chunk: string): void {
    const lines = chunk.split("\n");
    lines[0] = this.#partialLine + lines[0];
    // Only the first line can be longer than a chunk.
    if (lines[0].length > MAX_MESSAGE_CHARS) {
      this.#partialLine = "";
      this.onerror?.(new Error(`a line of its output exceeds ${MAX_MESSAGE_CHARS} characters`));
      void this.close();
      return;
    }
    this.#partialLine = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) this.#readLine(line);
  }

  #readLine(line: string): void {
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line);
    } catch {
      const excerpt = JSON.stringify(line.slice(0, MAX_EXCERPT_CHARS));
      this.onerror?.(new Error(`ignored output that is not a JSON-RPC message: ${excerpt}`));
      return;
    }
    this.onmessage?.(message);
  }
}
