export type { OverrideCaller } from "./authorize-model.ts";
export type { ModelCandidate, ModelChoice } from "./candidates.ts";
export {
  FailoverError,
  type FailoverReason,
  LlmError,
  type LlmErrorCode,
  OutputError,
  type TransportFailure,
} from "./errors.ts";
export { createEventStream, type EventStream } from "./event-stream.ts";
export { createLlmHost, type LlmHost, type LlmHostDeps } from "./llm-host.ts";
export type { UsageRecord } from "./metering.ts";
export type { PluginCatalogTargets, PluginModelConfig } from "./model-config.ts";
export { computeCostUsd, describeModel, type ModelMetadata } from "./model-metadata.ts";
export { resolveStreamParams } from "./model-params.ts";
export { createStreamFn } from "./plugin-transport.ts";
export type {
  Endpoint,
  ModelReply,
  ReasoningEffort,
  StreamParams,
  ToolDeclaration,
  Transport,
  TransportRequest,
} from "./port.ts";
export { type ModelRequest, omitImages } from "./request-sender.ts";
export type { PluginSubagentCompletions, SubagentCompleteParams } from "./subagent-complete.ts";
export type { PluginThinking, ThinkingPolicy, ThinkingQuery } from "./thinking.ts";
export { mapEffort } from "./thinking.ts";
export { normalizeThinkingLevel, type ThinkingLevel } from "./thinking-levels.ts";
export type {
  CompleteMessage,
  CompleteParams,
  CompleteResult,
  CompleteStream,
  InputBlock,
  LocalServiceLease,
  LocalServiceTarget,
  PluginLlm,
  SchemaOutput,
  SessionBinding,
  StructuredParams,
  StructuredResult,
} from "./types.ts";
