import type {
  AgentEventSubscription,
  EmitAgentEvent,
  RunContextApi,
  SessionExtension,
  TextTransforms,
  ToolResultMiddleware,
  ToolResultMiddlewareOptions,
  TrustedToolPolicy,
} from "@oc/agent";
import type { ControlUiDescriptor, SessionAction } from "@oc/gateway";

/** `api.session.state` */
export interface SessionStateApi {
  /** Declares JSON state that the gateway method `sessions.pluginPatch` writes, and a session reset removes. */
  registerSessionExtension(extension: SessionExtension): void;
}

/** `api.session.controls` */
export interface SessionControlsApi {
  /** Registers an action for the gateway method `plugins.sessionAction`. */
  registerSessionAction(action: SessionAction): void;
  /** Registers a description that the gateway method `plugins.uiDescriptors` returns. */
  registerControlUiDescriptor(descriptor: ControlUiDescriptor): void;
}

/** `api.agent.events` */
export interface AgentEventsApi {
  /** Subscribes to the events of `runtime.events.onAgentEvent`, with access to the run context. */
  registerAgentEventSubscription(subscription: AgentEventSubscription): void;
  emitAgentEvent: EmitAgentEvent;
}

/** The argument of `api.registerToolMetadata`. */
export interface ToolMetadata {
  toolName: string;
  displayName?: string;
  description?: string;
  risk?: "low" | "medium" | "high";
  tags?: string[];
}

/** The members of `api` that extend runs and sessions. The nested methods directly on `api` are deprecated. */
export interface ExtensionApi extends SessionStateApi, SessionControlsApi, AgentEventsApi, RunContextApi {
  session: { state: SessionStateApi; controls: SessionControlsApi };
  agent: { events: AgentEventsApi };
  runContext: RunContextApi;
  /** Registers a check that runs before the `before_tool_call` hooks, in load order. */
  registerTrustedToolPolicy(policy: TrustedToolPolicy): void;
  /** Registers a rewrite of tool results. The manifest must list `openclaw` in `contracts.agentToolResultMiddleware`. */
  registerAgentToolResultMiddleware(middleware: ToolResultMiddleware, options?: ToolResultMiddlewareOptions): void;
  /** Registers replacements for the text of the built-in loop's model requests and replies. */
  registerTextTransforms(transforms: TextTransforms): void;
  /** Lists `toolName` in the load report. The labels have no effect, because oc has no web interface. */
  registerToolMetadata(metadata: ToolMetadata): void;
}
