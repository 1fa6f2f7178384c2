export { type AgentDeps, createAgent } from "./agent.ts";
export type * from "./approvals/types.ts";
export type * from "./backends/plugin-types.ts";
export type * from "./compaction-types.ts";
export type * from "./context-engines/types.ts";
export { AgentError, type AgentErrorCode } from "./errors.ts";
export type { AgentEventSubscription, EmitAgentEvent } from "./events/plugin-events.ts";
export type { RunContextApi } from "./events/run-context.ts";
export type { AgentEvent, LifecycleEventData, RunEvent, TextDelta, ToolEventData } from "./events/types.ts";
export type * from "./heartbeats/types.ts";
export type * from "./hooks/hook-map.ts";
export type { TextReplacement, TextTransforms } from "./hooks/text-transforms.ts";
export type * from "./hooks/types.ts";
export type * from "./memory/types.ts";
export type { ReplyPayload } from "./messages/reply-payload.ts";
export type * from "./run-types.ts";
export type { AcceptedRun, RunOutcome } from "./scheduler/background-runs.ts";
export type { RunSelector } from "./scheduler/run-scheduler.ts";
export type { Delivery } from "./sessions/deliver-reply.ts";
export type { InjectionRequest, InjectionResult } from "./sessions/injections.ts";
export type { CleanupContext, CleanupReason } from "./sessions/plugin-cleanups.ts";
export type { SessionExtension } from "./sessions/session-extensions.ts";
export type * from "./skills/types.ts";
export type * from "./subagents/types.ts";
export type {
  ToolResultMiddleware,
  ToolResultMiddlewareOptions,
  TrustedToolPolicy,
} from "./tools/tool-interceptors.ts";
export type * from "./tools/types.ts";
export type { SessionModel, SessionModels } from "./turn/session-models.ts";
export type * from "./types.ts";
