export type {
  AgentEvent,
  AgentEventSubscription,
  AgentHarness,
  AgentHookContext,
  ApprovalDecision,
  ApprovalRequirement,
  ApprovalResolution,
  CleanupContext,
  CliBackend,
  CompactionProvider,
  CompactionResult,
  ContextEngine,
  ContextEngineFactory,
  CronService,
  HookEvent,
  HookHandler,
  HookMap,
  HookName,
  HookOptions,
  MemoryCapability,
  MemoryPromptParams,
  MessageHookContext,
  PromptChanges,
  RunContextApi,
  SessionExtension,
  SessionHookContext,
  TextTransforms,
  Tool,
  ToolCallDecision,
  ToolContext,
  ToolFactory,
  ToolOptions,
  ToolResult,
  ToolResultMiddleware,
  TrustedToolPolicy,
} from "@oc/agent";
export type { BlobInfo, BlobStore, BlobStoreOptions } from "@oc/blob-store";
export type {
  AccountContext,
  AccountStatus,
  AgentRoute,
  ChannelPlugin,
  ChatType,
  Command,
  CommandContext,
  FinalizedContext,
  InboundAttachment,
  MsgContext,
  OutboundAdapter,
  OutboundMessage,
  ReplyPayload,
  SentMessage,
} from "@oc/channel";
export type { AfterWrite, Config as OpenClawConfig, SecretRef } from "@oc/config";
export type {
  AssistantMessage,
  ImageBlock,
  Json,
  Logger,
  Message,
  TextBlock,
  ThinkingBlock,
  ToolCallBlock,
  ToolResultMessage,
  Usage,
  UserMessage,
} from "@oc/core";
export type {
  ControlUiDescriptor,
  GatewayEvents,
  HttpHandler,
  HttpRoute,
  MethodCall,
  MethodHandler,
  MethodOptions,
  NodeCommandIo,
  NodeDuplex,
  NodeHostCommand,
  NodeInvokePolicy,
  SessionAction,
  SessionActionResult,
} from "@oc/gateway";
export type { DrainFailure, DrainOptions, IngressDrain, IngressLifecycle, RetryPolicy } from "@oc/ingress-drain";
export type {
  CompletedEvent,
  EnqueueResult,
  FailedEvent,
  IngressClaim,
  IngressCounts,
  IngressEvent,
  IngressQueue,
  IngressQueueOptions,
} from "@oc/ingress-queue";
export type { KeyedEntry, KeyedStore, KeyedStoreOptions, SyncKeyedStore } from "@oc/keyed-store";
export type { Lease, LeaseOptions } from "@oc/lease";
export type {
  CompleteMessage,
  CompleteParams,
  CompleteResult,
  CompleteStream,
  StructuredResult,
  ThinkingLevel,
} from "@oc/llm-host";
export type { FetchedMedia, LoadedMedia, SavedMedia } from "@oc/media";
export type { ImageGenerationProvider, MusicGenerationProvider, VideoGenerationProvider } from "@oc/media-generation";
export type { MediaUnderstandingProvider } from "@oc/media-understanding";
export type { ProviderPlugin } from "@oc/model-auth";
export type { PluginRuntime, SessionWorkflow } from "@oc/runtime";
export type { SessionEntry } from "@oc/session-store";
export type { Flow, FlowStatus, ManagedFlows, Task, TaskStatus } from "@oc/task-flow";
export type { SpeechProvider } from "@oc/tts";
export type { WebSearchProvider } from "@oc/web-search";
export type {
  CliContext,
  CliOptions,
  CliRegistrar,
  LegacyHookEvent,
  LegacyHookHandler,
  PluginApi,
  RegistrationMode,
  Service,
  ServiceContext,
} from "./api.ts";
export { definePluginEntry, type PluginEntry } from "./entry.ts";
export type * from "./extension-api.ts";
export { bindIngressLifecycleToReplyOptions } from "./ingress.ts";
export type { LifecycleApi, RuntimeLifecycle } from "./lifecycle-api.ts";
export { defineTool, jsonResult, type SchemaTool } from "./tools.ts";
