import type { Clock, Env, ImageBlock, Logger, TextBlock } from "@oc/core";

/** One server. It has either a `command` or a `url`. */
export interface McpServerConfig {
  /** Default `true`. A disabled server is never started. */
  enabled?: boolean;
  /** The executable of a stdio server. No shell interprets it. */
  command?: string;
  args?: readonly string[];
  /** The child also receives `HOME`, `LOGNAME`, `PATH`, `SHELL`, `TERM` and `USER`, and no other variable. */
  env?: Readonly<Record<string, string | number | boolean>>;
  cwd?: string;
  url?: string;
  /** Default: `stdio` for a `command`. For a `url`, `streamable-http`, and `sse` if the server rejects that. */
  transport?: "stdio" | "streamable-http" | "sse";
  headers?: Readonly<Record<string, string | number | boolean>>;
  /** Patterns with `*` for the server's own tool names. `exclude` takes precedence, and an empty list has no effect. */
  toolFilter?: { include?: readonly string[]; exclude?: readonly string[] };
  /** Limits the start, the handshake and the listing of tools. Default 30,000. */
  connectionTimeoutMs?: number;
  /** Limits a tool call. Default 60,000. */
  requestTimeoutMs?: number;
}

/** The dependencies of `createMcp`. */
export interface McpDeps {
  /** The initial servers, by name. */
  servers?: Readonly<Record<string, McpServerConfig>>;
  /** Default `process.env`. */
  env?: Env;
  /** Default: the global `fetch`. */
  fetch?: typeof globalThis.fetch;
  /** Default `systemClock`. */
  clock?: Clock;
  /** Default `silentLogger`. */
  logger?: Logger;
}

/** The result of a tool call. With `isError`, `content` is the server's error text. */
export interface McpToolResult {
  content: (TextBlock | ImageBlock)[];
  isError: boolean;
}

/** A server's tool, in the shape of an agent's tool. */
export interface McpTool {
  /** `<server>__<tool>`, with at most 64 characters of `A-Za-z0-9_-`. */
  name: string;
  description: string;
  /** A JSON Schema. */
  parameters: Record<string, unknown>;
  /** Restarts a server that has exited. Rejects with `MCP_UNAVAILABLE`, `MCP_TIMEOUT`, `MCP_CALL_FAILED` or `MCP_CLOSED`. */
  execute(toolCallId: string, args: unknown, signal?: AbortSignal): Promise<McpToolResult>;
}

export interface ListToolsOptions {
  /** Names that are in use. A tool with one of them receives a suffix. */
  reservedNames?: readonly string[];
  /** Receives each server's `<server>__`. A server for which it returns `false` is neither started nor listed. */
  isPrefixAllowed?(prefix: string): boolean;
}

/** A set of MCP servers, each with at most one process or connection. */
export interface Mcp extends AsyncDisposable {
  /** Starts the servers that are not running, and returns their tools in a stable order. A failure is logged, and omits that server. */
  listTools(options?: ListToolsOptions): Promise<McpTool[]>;
  /** Replaces the servers. Resolves when those that were changed or removed have stopped. */
  setServers(servers: Readonly<Record<string, McpServerConfig>>): Promise<void>;
  /** Ends every connection and process group, and resolves when they have exited. */
  close(): Promise<void>;
}
