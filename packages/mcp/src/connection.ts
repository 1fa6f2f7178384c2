// This module loads the protocol's SDK, so it is imported only when the first server starts.
import {
  Client,
  ProtocolError,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { type Env, getErrorMessage, type Logger, MAX_TIMER_MS, systemClock, withTimeout } from "@oc/core";
import manifest from "../package.json" with { type: "json" };
import { McpError } from "./errors.ts";
import { HttpTransport } from "./http-transport.ts";
import { StdioTransport } from "./stdio-transport.ts";
import { toToolResult } from "./tool-result.ts";
import type { McpServerConfig, McpToolResult } from "./types.ts";

const TERMINATE_TIMEOUT_MS = 1000;
const MAX_LOGGED_ERRORS = 3;
/** Callers time requests with the injected clock. */
const NO_TIMEOUT = { timeout: MAX_TIMER_MS };

interface ConnectionDeps {
  env: Env;
  fetch?: typeof globalThis.fetch;
  logger: Logger;
}

const hasHttpStatus = (error: unknown, ...statuses: number[]): boolean =>
  error instanceof SdkHttpError && statuses.includes(error.status);

/** One session with a server. It is not reused after it has closed. */
export class Connection {
  /** The result of the last `refreshTools`. */
  tools: readonly Tool[] = [];
  /** Whether the server has announced a change since then. */
  hasStaleTools = false;
  isOpen = false;
  readonly #name: string;
  readonly #config: McpServerConfig;
  readonly #deps: ConnectionDeps;
  #client!: Client;
  #transport: Transport | undefined;
  #closing: Promise<void> | undefined;
  #errorCount = 0;

  constructor(name: string, config: McpServerConfig, deps: ConnectionDeps) {
    this.#name = name;
    this.#config = config;
    this.#deps = deps;
  }

  /** Connects and lists the tools. Call `close` if it rejects. */
  async open(): Promise<void> {
    const { transport, command } = this.#config;
    try {
      await this.#connectClient(this.#createTransport(transport)).catch((error: unknown) => {
        // The protocol's procedure for detecting a server that has only the older transport.
        if (transport || command || this.#closing || !hasHttpStatus(error, 400, 404, 405)) throw error;
        return this.#connectClient(this.#createTransport("sse"));
      });
      await this.refreshTools();
    } catch (cause) {
      throw new Error(this.#describeError(cause), { cause });
    }
    this.isOpen = !this.#closing;
  }

  async refreshTools(signal?: AbortSignal): Promise<void> {
    this.hasStaleTools = false;
    const { tools } = await this.#client.listTools(undefined, { ...NO_TIMEOUT, signal, cacheMode: "refresh" });
    this.tools = tools.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** Resolves to `undefined` if the server no longer knows the session, in which case it has not run the tool. */
  async callTool(name: string, args: unknown, signal: AbortSignal): Promise<McpToolResult | undefined> {
    try {
      const params = { name, arguments: args as Record<string, unknown> };
      return toToolResult(await this.#client.callTool(params, { ...NO_TIMEOUT, signal }));
    } catch (cause) {
      signal.throwIfAborted();
      const isSessionExpired = hasHttpStatus(cause, 404) && this.#transport?.sessionId !== undefined;
      // After a failed HTTP request the session may be lost. A stdio transport closes by itself.
      if (!(cause instanceof ProtocolError) && !this.#config.command) void this.close();
      if (isSessionExpired) return undefined;
      const message = `The tool "${name}" of the MCP server "${this.#name}" failed: ${this.#describeError(cause)}`;
      throw new McpError("MCP_CALL_FAILED", message, { cause });
    }
  }

  /** Never rejects. */
  close(): Promise<void> {
    this.isOpen = false;
    this.#closing ??= Promise.resolve().then(async () => {
      const transport = this.#transport;
      if (transport instanceof HttpTransport) {
        // The server expires the session by itself if this request fails.
        const terminating = transport.terminateSession();
        await withTimeout(systemClock, TERMINATE_TIMEOUT_MS, terminating).catch(() => {});
      }
      await transport?.close().catch((error: unknown) => this.#logWarning(getErrorMessage(error)));
    });
    return this.#closing;
  }

  #createTransport(kind: McpServerConfig["transport"]): Transport {
    const { command, url = "", headers = {} } = this.#config;
    const { env, fetch } = this.#deps;
    if (command) return new StdioTransport(command, this.#config, env);
    const endpoint = URL.parse(url);
    if (!endpoint || !/^https?:$/.test(endpoint.protocol))
      throw new Error("it requires a command, or a url that starts with http:// or https://");
    const headerEntries = Object.entries(headers).map(([name, value]) => [name, String(value)]);
    const options = { fetch, requestInit: { headers: Object.fromEntries(headerEntries) } };
    return new (kind === "sse" ? SSEClientTransport : HttpTransport)(endpoint, options);
  }

  async #connectClient(transport: Transport): Promise<void> {
    const logger = { warn: (message: unknown) => this.#logWarning(String(message)) };
    const client = new Client({ name: "oc", version: manifest.version }, { logger });
    this.#client = client;
    this.#transport = transport;
    client.setNotificationHandler("notifications/tools/list_changed", () => {
      this.hasStaleTools = true;
    });
    client.onerror = (error) => {
      // An HTTP error during `open` is reported by its caller.
      if (this.#closing || !(this.isOpen || this.#config.command)) return;
      if (this.#errorCount++ < MAX_LOGGED_ERRORS) this.#logWarning(error.message);
      // The session of an SSE server ends with its stream.
      if (error instanceof SseError) void this.close();
    };
    client.onclose = () => {
      if (!this.isOpen) return;
      this.#logWarning(this.#describeError("the connection closed"));
      void this.close();
    };
    await client.connect(transport, NO_TIMEOUT);
  }

  #describeError(error: unknown): string {
    const exitReason = this.#transport instanceof StdioTransport ? this.#transport.exitReason : undefined;
    const detail = error instanceof TypeError && error.cause ? ` (${getErrorMessage(error.cause)})` : "";
    return exitReason ?? getErrorMessage(error) + detail;
  }

  #logWarning(message: string): void {
    this.#deps.logger.warn(`The MCP server "${this.#name}": ${message}`);
  }
}
