import type { Config } from "@oc/config";
import type { ImageBlock, MaybePromise, TextBlock } from "@oc/core";
import type { ToolDeclaration } from "@oc/llm-host";
import type { SystemEvent } from "@oc/system";

/** The return value of `Tool.execute`. */
export interface ToolResult {
  /** Sent to the model. */
  content: (TextBlock | ImageBlock)[];
  /** For the transcript and events only. URLs in `details.media.{mediaUrl, mediaUrls}` are sent with the reply. */
  details?: unknown;
  isError?: boolean;
}

/** The argument of `onAgentToolResult`. */
export interface ToolResultEvent {
  toolName: string;
  result: ToolResult;
  isError: boolean;
}

/** A function that the model can call. */
export interface Tool<Args = unknown> extends ToolDeclaration {
  label?: string;
  /** Skips the host's validation against `parameters`, because `execute` validates its arguments. */
  checksArguments?: boolean;
  /** With `checksArguments`, whether `execute` accepts `args`. If not, the host tries to repair them by `parameters`. */
  acceptsArguments?(args: unknown): MaybePromise<boolean>;
  /** After this time `signal` aborts, and the call gets an error result. Default `tools.timeoutSeconds`; 0 is unlimited. */
  timeoutMs?: number;
  /** `args` is validated against `parameters`. A throw becomes an error result, and the run continues. */
  execute(
    toolCallId: string,
    args: Args,
    signal?: AbortSignal,
    onUpdate?: (partialResult: ToolResult) => void,
  ): MaybePromise<ToolResult>;
}

/** Describes the run for which a `ToolFactory` creates tools. */
export interface ToolContext {
  /** The run's config. `runtimeConfig` is the same object. */
  config: Config;
  runtimeConfig: Config;
  /** Returns the current config, which may be newer than `config`. */
  getRuntimeConfig(): Config;
  agentId: string;
  sessionKey: string;
  sessionId: string;
  workspaceDir: string;
  agentDir: string;
  sandboxed: boolean;
  messageChannel?: string;
  agentAccountId?: string;
  requesterSenderId?: string;
  senderIsOwner?: boolean;
  /** Whether the run, or the run that started it, serves a sender or a chat, or its session contains a chat's messages. */
  hasSender?: boolean;
  /** The scheduled job that started the run. */
  jobId?: string;
  /** Returns the names of the tools that the model was offered. Call it from `execute`. */
  listToolNames?(): string[];
  /** Whether this run is denied a tool that a heartbeat of the main session may use. Call it from `execute`. */
  hasFewerToolsThanMain?(): boolean;
  deliveryContext?: SystemEvent["deliveryContext"];
}

/** Creates a plugin's tools for one run. If it throws, the error is logged and its tools are omitted. */
export type ToolFactory = (context: ToolContext) => Tool | Tool[] | null | undefined;

/** Creates a host's tools for one run. With `pluginId`, the tool policy treats a tool as that plugin's. */
export type ToolSource = (context: ToolContext) => (Tool & { pluginId?: string })[];

/** The options of `api.registerTool`. */
export interface ToolOptions {
  /** `name` and `names` reserve the names of a factory's tools for the plugin. */
  name?: string;
  names?: string[];
  /** The tool is available only if an allowlist names it. */
  optional?: boolean;
}

/** Describes the run for which a `RemoteToolSource` lists tools. */
export interface RemoteToolRequest {
  /** The names of the run's other tools. */
  reservedNames: readonly string[];
  /** Whether the tool policy could allow a tool whose name starts with `prefix`. */
  isPrefixAllowed(prefix: string): boolean;
}

/** Tools that require I/O to list, such as those of MCP servers. */
export interface RemoteToolSource {
  /** The tool policy treats the tools as this plugin's. */
  pluginId: string;
  /** Returns `undefined` if there is nothing to wait for. */
  listTools(request: RemoteToolRequest): Promise<Tool[]> | undefined;
}
