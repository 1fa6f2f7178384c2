import type { Config } from "@oc/config";
import type { MaybePromise } from "@oc/core";
import type { DuplexFrames } from "../duplex/endpoint.ts";
import type { Scope } from "../scopes.ts";

export type NodePlatform = "ios" | "android" | "macos" | "windows" | "linux" | "unknown";

/** An agent tool that a node offers, backed by one of its commands. */
export interface NodeTool {
  pluginId: string;
  name: string;
  description: string;
  command: string;
  parameters: Record<string, unknown>;
  mcp?: { server: string; tool: string };
}

export interface NodeInfo {
  nodeId: string;
  displayName?: string;
  platform?: string;
  connected: boolean;
  /** The device may connect as a node. */
  paired: boolean;
  /** Its commands have been approved too. Until then `caps` and `commands` are empty. */
  approved: boolean;
  caps: string[];
  commands: string[];
  /** The commands that the config currently allows. Present while the node is connected. */
  invocableCommands?: string[];
  /** The tools that the node has published. Present while it is connected. */
  nodePluginTools?: NodeTool[];
}

export interface NodeInvocation {
  /** Its id, or a display name that exactly one approved node has. */
  nodeId: string;
  command: string;
  params?: unknown;
  /** Default 30,000. */
  timeoutMs?: number;
  idempotencyKey?: string;
  /** Replaces `operator.write` for a trusted plugin, and is ignored for others. */
  scopes?: Scope[];
  /** Passed to the command as `context.sessionKey`. */
  sessionKey?: string;
  /** Rejects the call with its reason. In the gateway's process, it also cancels the command on the node. */
  signal?: AbortSignal;
}

export interface NodeDuplexOptions extends NodeInvocation {
  /** The limit of the whole invocation. Default 30,000; 0 is unlimited. */
  timeoutMs?: number;
  /** Applies to both directions. Default and maximum 100 MiB. */
  maxMessageBytes?: number;
  /** The total size of the messages whose listener has not settled. From `maxMessageBytes`, the default, to 100 MiB. */
  maxOutstandingDeliveryBytes?: number;
}

/** The gateway's side of a duplex invocation. */
export interface NodeDuplex extends DuplexFrames {
  /** Resolves with the command's result, after the running listener calls. Rejects if the channel closes otherwise. */
  closed: Promise<NodeInvokeResponse>;
  /** Cancels the command. A second call has no effect. */
  close(): void;
}

/** The node's side of a duplex invocation. */
export interface NodeCommandIo {
  /** The first `onMessage` call makes `openDuplex` resolve, and must precede `send`. */
  frames: DuplexFrames;
  /** Aborts when the channel closes. */
  signal: AbortSignal;
}

export interface NodeInvokeResponse {
  ok: true;
  nodeId: string;
  command: string;
  payload: unknown;
  payloadJSON: string | null;
}

/** `api.runtime.nodes` */
export interface PluginNodes {
  /** Lists the paired nodes; with `connected`, only those that are online. */
  list(options?: { connected?: boolean }): Promise<{ nodes: NodeInfo[] }>;
  /** Invokes a node command; its result is `payload`. Rejects with `UNAVAILABLE`, `INVALID_REQUEST` or `FORBIDDEN`. */
  invoke(invocation: NodeInvocation): Promise<NodeInvokeResponse>;
  /**
   * Invokes one of the plugin's own `duplex` commands, and resolves when it listens. Rejects as `invoke` does, and with
   * `FORBIDDEN` for an untrusted plugin.
   */
  openDuplex(options: NodeDuplexOptions): Promise<NodeDuplex>;
}

/** A command that `oc node` serves. */
export interface NodeHostCommand {
  command: string;
  cap?: string;
  /** Never allowed by default, and rejected without an invoke policy. */
  dangerous?: boolean;
  agentTool?: { name: string; description: string; parameters?: object; defaultPlatforms?: NodePlatform[] };
  /** `true` accepts only `nodes.openDuplex`, and `"optional"` also `nodes.invoke`, which passes no `io`. */
  duplex?: boolean | "optional";
  /** Runs the command. The parameters and the result are JSON text. `context.signal` aborts on a cancellation. */
  handle(
    paramsJSON?: string | null,
    io?: NodeCommandIo,
    context?: { signal: AbortSignal; sessionKey?: string },
  ): MaybePromise<string>;
}

export type NodeResult =
  | { ok: true; payload?: unknown; payloadJSON?: string | null }
  | { ok: false; message: string; code?: string; details?: object; unavailable?: boolean };

export interface NodePolicyContext {
  nodeId: string;
  command: string;
  params: unknown;
  timeoutMs: number;
  config: Config;
  pluginConfig: Record<string, unknown>;
  node: NodeInfo;
  client: { scopes: string[] };
  /** Forwards the call to the node. A failure resolves with `ok: false`. */
  invokeNode(overrides?: { params?: unknown; timeoutMs?: number }): Promise<NodeResult>;
}

/** Wraps each call of its commands in the gateway: nothing reaches the node unless it calls `invokeNode`. */
export interface NodeInvokePolicy {
  commands: string[];
  defaultPlatforms?: NodePlatform[];
  dangerous?: boolean;
  handle(context: NodePolicyContext): MaybePromise<NodeResult>;
}
