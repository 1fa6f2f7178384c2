import type {
  AgentHarness,
  CliBackend,
  CompactionProvider,
  ContextEngineFactory,
  CronService,
  HookHandler,
  HookName,
  HookOptions,
  MemoryCapability,
  MemoryPromptBuilder,
  MemoryPromptPreparation,
  Tool,
  ToolFactory,
  ToolOptions,
} from "@oc/agent";
import type { ChannelPlugin, Command } from "@oc/channel";
import type { Config } from "@oc/config";
import type { Logger } from "@oc/core";
import type {
  GatewayEvents,
  HttpHandler,
  HttpRoute,
  MethodHandler,
  MethodOptions,
  NodeHostCommand,
  NodeInvokePolicy,
} from "@oc/gateway";
import type { ImageGenerationProvider, MusicGenerationProvider, VideoGenerationProvider } from "@oc/media-generation";
import type { MediaUnderstandingProvider } from "@oc/media-understanding";
import type { ProviderPlugin } from "@oc/model-auth";
import type { PluginRuntime, SessionWorkflow } from "@oc/runtime";
import type { StandardSchemaV1 } from "@oc/standard-schema";
import type { SpeechProvider } from "@oc/tts";
import type { WebSearchProvider } from "@oc/web-search";
import type { Command as Program } from "commander";
import type { ExtensionApi } from "./extension-api.ts";
import type { LifecycleApi } from "./lifecycle-api.ts";
import type { SchemaTool } from "./tools.ts";

/** The argument of a service's `start` and `stop`. */
export interface ServiceContext {
  /** The current config. */
  config: Config;
  /** The host's state directory. */
  stateDir: string;
  /** The default agent's workspace directory. */
  workspaceDir: string;
  /** Present while this process runs a gateway. */
  gatewayEvents?: GatewayEvents;
  /** Returns the service that manages scheduled jobs. */
  getCron(): CronService;
  logger: Logger;
}

/**
 * Background work. Services start in registration order after every plugin has registered, and stop in reverse order.
 * The host waits up to 5 s for each call, and logs a failure without affecting other services.
 */
export interface Service {
  /** Unique among all plugins' services. */
  id: string;
  start(context: ServiceContext): unknown;
  stop?(context: ServiceContext): unknown;
}

/** The argument of a `CliRegistrar`. */
export interface CliContext {
  /** The Commander program to add commands to. */
  program: Program;
  config: Config;
  /** The default agent's workspace directory. */
  workspaceDir?: string;
  logger: Logger;
}

/** Adds commands to `context.program`. It may be async. */
export type CliRegistrar = (context: CliContext) => unknown;

/** Declares the top-level commands that a registrar adds, by name or by descriptor. */
export interface CliOptions {
  commands?: string[];
  descriptors?: { name: string; description?: string; hasSubcommands?: boolean }[];
}

/** An event of `api.registerHook`. `message:received` has the `type` "message" and the `action` "received". */
export interface LegacyHookEvent {
  type: string;
  action: string;
  sessionKey: string;
  context: Record<string, unknown>;
  timestamp: Date;
  /** Text that a `command:new` or `command:reset` handler pushes here is sent to the chat. */
  messages: string[];
}

export type LegacyHookHandler = (event: LegacyHookEvent) => unknown;

/** The subset of its registrations that the host requests from a plugin. */
export type RegistrationMode =
  "full" | "discovery" | "tool-discovery" | "cli-metadata" | "setup-only" | "setup-runtime";

/**
 * The argument of a plugin's `register`. The registration methods never throw: an invalid registration, or one made
 * after `register` has returned, is skipped with a warning in the load report.
 */
export interface PluginApi<PluginConfig = Record<string, unknown>> extends SessionWorkflow, ExtensionApi {
  /** The manifest's `id`. */
  id: string;
  /** The manifest's `name`. Default: `id`. */
  name: string;
  version?: string;
  description?: string;
  /** The absolute path of the entry file. */
  source: string;
  /** The same as `source`. */
  runtimeSource?: string;
  /** The absolute path of the directory that contains the manifest. */
  rootDir: string;
  /** The `mode` option of `host.load`. Default `full`. */
  registrationMode: RegistrationMode;
  /** The config at registration time. `runtime.config.current()` returns the current one. */
  config: Config;
  /** `plugins.entries.<id>.config`, validated by the manifest's schema and the entry's, with defaults applied. */
  pluginConfig: PluginConfig;
  /** The host's services (state, sessions, models, agents, channels and more), bound to this plugin. */
  runtime: PluginRuntime;
  /** Session state, controls and scheduled turns. The same methods directly on `api` are deprecated. */
  session: ExtensionApi["session"] & { workflow: SessionWorkflow };
  /** Notifies the plugin when it is unloaded, or a session ends. */
  lifecycle: LifecycleApi;
  /** @deprecated Use `lifecycle.registerRuntimeLifecycle`. */
  registerRuntimeLifecycle: LifecycleApi["registerRuntimeLifecycle"];
  /** Writes to the host's log, with the plugin id as a prefix. */
  logger: Logger;
  /** Resolves `path` against `rootDir`, expanding a leading `~`. */
  resolvePath(path: string): string;
  /** Registers a tool for the model. Its Standard Schema validates and types the arguments of `execute`. */
  registerTool<Schema extends StandardSchemaV1>(tool: SchemaTool<Schema>, options?: ToolOptions): void;
  /** Registers a tool whose `parameters` are a JSON Schema, or a factory that creates tools for each run. */
  registerTool<Args>(tool: Tool<Args> | ToolFactory, options?: ToolOptions): void;
  /** Registers a handler that observes or modifies a step of a turn. Modifying hooks run serially, highest `priority` first. */
  on<Name extends HookName>(hook: Name, handler: HookHandler<Name>, options?: HookOptions): void;
  /** Registers a harness, which runs turns instead of the built-in model loop. */
  registerAgentHarness(harness: AgentHarness): void;
  /** Registers an executable that generates the replies of turns. */
  registerCliBackend(backend: CliBackend): void;
  /** Registers an engine that assembles the model's context. It is active if `plugins.slots.contextEngine` is `id`. */
  registerContextEngine(id: string, factory: ContextEngineFactory): void;
  /** Registers a provider that writes summaries. It is active if `agents.defaults.compaction.provider` is its `id`. */
  registerCompactionProvider(provider: CompactionProvider): void;
  /** @deprecated Use `on`. */
  registerHook(
    events: string | string[],
    handler: LegacyHookHandler,
    options: { name: string; description?: string },
  ): void;
  /** Adds the lines of `promptBuilder` to the system prompt, if this is the active plugin of the kind `memory`. */
  registerMemoryCapability(capability: MemoryCapability): void;
  /** Stores any other object in `host.memory` for the embedding program. */
  registerMemoryCapability(capability: object): void;
  /** Adds lines to the memory section of the system prompt. A plugin may register one supplement. */
  registerMemoryPromptSupplement(builder: MemoryPromptBuilder): void;
  /** The asynchronous form of a supplement. A plugin may register one. */
  registerMemoryPromptPreparation(prepare: MemoryPromptPreparation): void;
  /** Per-sender connections are not supported, so the server is omitted: it must not run with shared credentials. */
  registerMcpServerConnectionResolver(resolver: { serverName: string; resolve: unknown }): void;
  /** Registers a chat channel. The host starts each of its configured accounts. */
  registerChannel<Account>(channel: ChannelPlugin<Account> | { plugin: ChannelPlugin<Account> }): void;
  /** Registers a `/command` for every channel. Its handler replies without a model call. */
  registerCommand(command: Command): void;
  /** Registers a model provider's credential sources and thinking levels. */
  registerProvider(provider: ProviderPlugin): void;
  /** Registers a provider for `runtime.tts`. */
  registerSpeechProvider(provider: SpeechProvider): void;
  /** Registers a provider for `runtime.mediaUnderstanding`. */
  registerMediaUnderstandingProvider(provider: MediaUnderstandingProvider): void;
  /** Registers a provider for `runtime.imageGeneration`. */
  registerImageGenerationProvider(provider: ImageGenerationProvider): void;
  /** Registers a provider for `runtime.videoGeneration`. */
  registerVideoGenerationProvider(provider: VideoGenerationProvider): void;
  /** Registers a provider for `runtime.musicGeneration`. */
  registerMusicGenerationProvider(provider: MusicGenerationProvider): void;
  /** Registers a provider for `runtime.webSearch`. */
  registerWebSearchProvider(provider: WebSearchProvider): void;
  /** Registers background work that starts and stops with the host. */
  registerService(service: Service): void;
  /** Registers an RPC method that gateway clients can call. */
  registerGatewayMethod(name: string, handler: MethodHandler, options?: MethodOptions): void;
  /** Registers a command that `oc node` serves to a gateway. */
  registerNodeHostCommand(command: NodeHostCommand): void;
  /** Intercepts the listed node commands. A call reaches the node only through the policy's `invokeNode`. */
  registerNodeInvokePolicy(policy: NodeInvokePolicy): void;
  /** Registers commands of `oc`. `registrar` runs only when one of them is invoked. */
  registerCli(registrar: CliRegistrar, options?: CliOptions): void;
  /** Registers an HTTP route on the gateway's port. */
  registerHttpRoute(route: HttpRoute): void;
  /** Registers a fallback for requests that match no route. `handler` returns `true` if it has handled the request. */
  registerHttpHandler(handler: HttpHandler): void;
}
