import {
  type Clock,
  computeBackoff,
  type Env,
  errorCode,
  getErrorMessage,
  getMonotonicTime,
  LinkedAbort,
  type Logger,
  raceWithSignal,
} from "@oc/core";
import type { Connection } from "./connection.ts";
import { McpError } from "./errors.ts";
import type { McpServerConfig, McpToolResult } from "./types.ts";

const DEFAULT_CONNECTION_TIMEOUT_MS = 30_000;
const DEFAULT_REQUEST_TIMEOUT_MS = 60_000;
const START_BACKOFF = { initialMs: 5000, maxMs: 300_000 };

interface ServerDeps {
  env: Env;
  fetch?: typeof globalThis.fetch;
  clock: Clock;
  logger: Logger;
}

/** The state after consecutive failed starts. */
interface StartFailure {
  count: number;
  retryAt: number;
  error: McpError;
}

/** Keeps at most one connection to a server, and opens it on demand. */
export class Server {
  readonly config: McpServerConfig;
  readonly #name: string;
  readonly #deps: ServerDeps;
  readonly #closeController = new AbortController();
  /** Resolves when the previous process of this server has exited. */
  readonly #predecessor: Promise<unknown>;
  #connection: Connection | undefined;
  #starting: Promise<Connection> | undefined;
  #refreshing: Promise<void> | undefined;
  #failure: StartFailure | undefined;

  constructor(name: string, config: McpServerConfig, deps: ServerDeps, predecessor: Promise<unknown>) {
    this.#name = name;
    this.config = config;
    this.#deps = deps;
    this.#predecessor = predecessor;
  }

  /** Returns the server's tools, or none if it cannot start. */
  async listTools(): Promise<Connection["tools"]> {
    const connecting = this.#getConnection().catch(() => undefined);
    // After a timeout the next start runs in the background, so that a server that hangs delays only one caller.
    const connection = errorCode(this.#failure?.error.cause) === "MCP_TIMEOUT" ? undefined : await connecting;
    if (connection?.hasStaleTools) this.#refreshing = this.#refreshTools(connection, this.#refreshing);
    if (connection) await this.#refreshing;
    return connection?.tools ?? [];
  }

  async callTool(name: string, args: unknown, callerSignal?: AbortSignal): Promise<McpToolResult> {
    const sendCall = async (): Promise<McpToolResult | undefined> => {
      const connection = await raceWithSignal(this.#getConnection(), callerSignal);
      return this.#runWithTimeout(
        "requestTimeoutMs",
        (signal) => connection.callTool(name, args, signal),
        callerSignal,
      );
    };
    const result = (await sendCall()) ?? (await sendCall());
    if (!result) throw new McpError("MCP_CALL_FAILED", `The MCP server "${this.#name}" rejects its own session id`);
    return result;
  }

  async close(): Promise<void> {
    this.#closeController.abort(new McpError("MCP_CLOSED", `The MCP server "${this.#name}" was stopped`));
    await this.#starting?.catch(() => {});
    await this.#connection?.close();
  }

  async #getConnection(): Promise<Connection> {
    this.#closeController.signal.throwIfAborted();
    if (this.#connection?.isOpen) return this.#connection;
    if (this.#failure && getMonotonicTime(this.#deps.clock) < this.#failure.retryAt) throw this.#failure.error;
    this.#starting ??= this.#openConnection().finally(() => {
      this.#starting = undefined;
    });
    return this.#starting;
  }

  async #openConnection(): Promise<Connection> {
    const { clock, logger } = this.#deps;
    const { signal } = this.#closeController;
    try {
      const [{ Connection }] = await Promise.all([
        import("./connection.ts"),
        this.#predecessor,
        this.#connection?.close(),
      ]);
      signal.throwIfAborted();
      const connection = new Connection(this.#name, this.config, this.#deps);
      this.#connection = connection;
      await this.#runWithTimeout("connectionTimeoutMs", () => connection.open());
      this.#failure = undefined;
      return connection;
    } catch (cause) {
      void this.#connection?.close();
      signal.throwIfAborted();
      const count = (this.#failure?.count ?? 0) + 1;
      const delayMs = computeBackoff(START_BACKOFF, count);
      const message = `The MCP server "${this.#name}" did not start, and is omitted for at least ${delayMs} ms: ${getErrorMessage(cause)}`;
      const error = new McpError("MCP_UNAVAILABLE", message, { cause });
      this.#failure = { count, retryAt: getMonotonicTime(clock) + delayMs, error };
      logger.warn(message);
      throw error;
    }
  }

  /** Runs after the `previous` refresh. If it fails, the known tools remain. */
  async #refreshTools(connection: Connection, previous: Promise<void> | undefined): Promise<void> {
    await previous;
    if (!connection.hasStaleTools) return;
    await this.#runWithTimeout("connectionTimeoutMs", (signal) => connection.refreshTools(signal)).catch((error) =>
      this.#deps.logger.warn(`Cannot refresh the tools of the MCP server "${this.#name}": ${getErrorMessage(error)}`),
    );
  }

  /** Rejects with `MCP_TIMEOUT` after the time in `setting`, and with `MCP_CLOSED` when the server is closed. */
  async #runWithTimeout<Result>(
    setting: "connectionTimeoutMs" | "requestTimeoutMs",
    run: (signal: AbortSignal) => Promise<Result>,
    callerSignal?: AbortSignal,
  ): Promise<Result> {
    const defaultMs = setting === "requestTimeoutMs" ? DEFAULT_REQUEST_TIMEOUT_MS : DEFAULT_CONNECTION_TIMEOUT_MS;
    const timeoutMs = this.config[setting] ?? defaultMs;
    using controller = new LinkedAbort(this.#closeController.signal, callerSignal);
    const cancelTimer = this.#deps.clock.after(timeoutMs, () => {
      const message = `Timed out after ${timeoutMs} ms (${setting}) waiting for the MCP server "${this.#name}"`;
      controller.abort(new McpError("MCP_TIMEOUT", message));
    });
    return await raceWithSignal(run(controller.signal), controller.signal).finally(cancelTimer);
  }
}
