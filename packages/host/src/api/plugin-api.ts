import { type Config, getDefaultAgentId } from "@oc/config";
import { type Env, type Logger, type PluginScope, resolveUserPath } from "@oc/core";
import {
  createIngressCommandRunner,
  createLegacyHookBus,
  createUnsupportedMethods,
  PLUGIN_API_VERSION,
  resolveHookName,
  withLegacyAliases,
} from "@oc/openclaw-compat";
import type { HookOptions, PluginApi, Tool, ToolFactory, ToolOptions } from "@oc/plugin-sdk";
import type { Runtime } from "@oc/runtime";
import type { ChannelAccounts } from "../lifecycle/channel-accounts.ts";
import type { CliCommands } from "../lifecycle/cli-commands.ts";
import type { Services } from "../lifecycle/services.ts";
import { adaptTool } from "./adapt-tool.ts";
import { createExtensionApi, type ExtensionContracts } from "./extension-api.ts";
import { createLifecycleApi } from "./lifecycle-api.ts";
import { registerProvider } from "./register-provider.ts";
import type { Registrations } from "./registrations.ts";

/** The registries that a host's plugins register with. */
interface PluginApiDeps {
  runtime: Runtime;
  accounts: ChannelAccounts;
  cliCommands: CliCommands;
  services: Services;
  env: Env;
}

/** The values that are specific to one load of one plugin. */
interface PluginApiParams {
  plugin: Pick<PluginApi, "id" | "version" | "description" | "rootDir"> & {
    name?: string;
    contracts?: ExtensionContracts;
    targetsOpenClaw?: boolean;
    providerAuthAliases?: Record<string, unknown>;
    setup?: { providers?: { id?: string; envVars?: string[] }[] };
  };
  scope: PluginScope;
  mode: PluginApi["registrationMode"];
  pluginConfig: Record<string, unknown>;
  logger: Logger;
  registrations: Registrations;
}

export type PluginApiFactory = (params: PluginApiParams) => Omit<PluginApi, "source">;

/** Returns the context of callbacks that run outside a turn: the current config and the default agent's workspace. */
export function getDefaultAgentContext({ config: configService, agent }: Pick<Runtime, "config" | "agent">): {
  config: Config;
  workspaceDir: string;
} {
  const config = configService.current();
  return { config, workspaceDir: agent.resolveAgentWorkspaceDir(config, getDefaultAgentId(config)) };
}

/** The hooks whose context has `getCron`. */
const CRON_CONTEXT_HOOKS: ReadonlySet<string> = new Set([
  "gateway_start",
  "gateway_stop",
  "cron_reconciled",
  "cron_changed",
]);

/** Adds `fields` to the context that `handler` receives. An invalid `handler` is left for the hook bus to reject. */
function withContext<Handler>(handler: Handler, fields: object): Handler {
  if (typeof handler !== "function") return handler;
  return ((event: unknown, context: object) => handler(event, { ...context, ...fields })) as Handler;
}

export function createPluginApiFactory(deps: PluginApiDeps): PluginApiFactory {
  return (params) => createPluginApi(deps, params);
}

/** Returns a plain object, because plugins detect features with `typeof api.x`. */
function createPluginApi(
  { runtime, accounts, cliCommands, services, env }: PluginApiDeps,
  { plugin, scope, mode, pluginConfig, logger, registrations }: PluginApiParams,
): Omit<PluginApi, "source"> {
  const { id, name = id, version, description, rootDir } = plugin;
  const getCliContext = () => ({ ...getDefaultAgentContext(runtime), logger });
  const cron = runtime.cron.forPlugin(scope);
  const getCron = () => cron.service;
  registrations.onUndo(cron.unload);
  const getServiceContext = () => {
    const scopedEvents = runtime.gateway.eventsFor(scope);
    const gatewayEvents = scopedEvents && {
      ...scopedEvents,
      onSessionsChanged: registrations.trackSubscriptions(scopedEvents.onSessionsChanged),
    };
    return { ...getCliContext(), stateDir: runtime.stateDir, gatewayEvents, getCron };
  };
  const scopedRuntime = runtime.forPlugin(scope);
  const events = {
    onAgentEvent: registrations.trackSubscriptions(scopedRuntime.events.onAgentEvent),
    onSessionTranscriptUpdate: registrations.trackSubscriptions(scopedRuntime.events.onSessionTranscriptUpdate),
  };
  const extensionApi = createExtensionApi(runtime, scope, plugin.contracts, registrations);
  const lifecycle = createLifecycleApi(runtime.agent.cleanups, id, registrations);
  const agent = {
    ...scopedRuntime.agent,
    runCommandFromIngress: createIngressCommandRunner({
      runtime,
      scope,
      listChannels: () => (lifecycle.signal.aborted ? [] : registrations.report.registered.channels),
      warn: registrations.warn,
    }),
  };
  const pluginRuntime = withLegacyAliases({
    ...scopedRuntime,
    agent,
    events,
    ...(plugin.targetsOpenClaw && { version: PLUGIN_API_VERSION }),
  });

  return {
    ...createUnsupportedMethods(registrations.warn),
    id,
    name,
    version,
    description,
    rootDir,
    registrationMode: mode,
    config: runtime.config.current(),
    pluginConfig,
    runtime: pluginRuntime,
    ...extensionApi,
    session: { ...extensionApi.session, workflow: cron.workflow },
    ...cron.workflow,
    lifecycle,
    registerRuntimeLifecycle: lifecycle.registerRuntimeLifecycle,
    logger,
    resolvePath: (path) => resolveUserPath(path, env, rootDir),
    registerTool: registrations.createMethod("tools", (tool: Tool | ToolFactory, options?: ToolOptions) =>
      runtime.agent.tools.register(scope, adaptTool(tool, lifecycle.signal), options),
    ),
    on: registrations.createMethod("hooks", (hook: string, handler: never, options?: HookOptions) =>
      runtime.agent.hooks.register(
        scope,
        resolveHookName(hook),
        CRON_CONTEXT_HOOKS.has(hook) ? withContext(handler, { getCron }) : handler,
        options,
      ),
    ) as PluginApi["on"],
    registerAgentHarness: registrations.createMethod("harnesses", (harness) => {
      runtime.agent.conversationAccess.assertUnrestricted(id);
      return runtime.agent.harnesses.registerHarness(scope, harness);
    }),
    registerCliBackend: registrations.createMethod("cliBackends", (backend) => {
      runtime.agent.conversationAccess.assertUnrestricted(id);
      return runtime.agent.harnesses.registerCliBackend(scope, backend);
    }),
    registerContextEngine: registrations.createMethod("contextEngines", (engineId, factory) => {
      runtime.agent.conversationAccess.assertUnrestricted(id);
      return runtime.agent.contextEngines.register(scope, engineId, factory);
    }),
    registerCompactionProvider: registrations.createMethod("compactionProviders", (provider) => {
      runtime.agent.conversationAccess.assertUnrestricted(id);
      return runtime.agent.compactionProviders.register(provider);
    }),
    registerHook: registrations.createMethod("hooks", createLegacyHookBus(runtime, scope)),
    registerMemoryCapability: registrations.createMethod("memory", (capability) =>
      runtime.agent.memory.registerCapability(scope, capability),
    ),
    registerMemoryPromptSupplement: registrations.createMethod("memory", (builder) =>
      runtime.agent.memory.registerSupplement(scope, builder),
    ),
    registerMemoryPromptPreparation: registrations.createMethod("memory", (prepare) =>
      runtime.agent.memory.registerPreparation(scope, prepare),
    ),
    registerMcpServerConnectionResolver: registrations.createMethod("mcpResolvers", (resolver) => {
      const registration = runtime.mcp.excludeServer(resolver?.serverName);
      registrations.warn(
        `Omitted the MCP server "${resolver.serverName}": this host does not support the per-sender connections of api.registerMcpServerConnectionResolver`,
      );
      return registration;
    }),
    registerChannel: registrations.createMethod("channels", (channel) =>
      accounts.register(channel, logger, pluginRuntime.channel),
    ),
    registerCommand: registrations.createMethod("commands", runtime.channels.commands.register),
    registerProvider: registrations.createMethod("providers", (provider) =>
      registerProvider(runtime, plugin, provider),
    ),
    registerGatewayMethod: registrations.createMethod("gatewayMethods", (...args) =>
      runtime.gateway.registerMethod(...args),
    ),
    registerHttpRoute: registrations.createMethod("httpRoutes", (route) =>
      runtime.gateway.registerHttpRoute(scope, route),
    ),
    registerHttpHandler: registrations.createMethod("httpRoutes", (handler) =>
      runtime.gateway.registerHttpHandler(scope, handler),
    ),
    registerNodeHostCommand: registrations.createMethod("nodeCommands", (command) =>
      runtime.gateway.registerNodeHostCommand(scope, command),
    ),
    registerNodeInvokePolicy: registrations.createMethod("nodePolicies", (policy) =>
      runtime.gateway.registerNodeInvokePolicy(policy, pluginConfig),
    ),
    registerCli: registrations.createMethod("cliCommands", (registrar, options) =>
      cliCommands.register(registrar, options, getCliContext),
    ),
    registerSpeechProvider: registrations.createMethod("speechProviders", (...args) => runtime.tts.register(...args)),
    registerMediaUnderstandingProvider: registrations.createMethod("mediaUnderstandingProviders", (...args) =>
      runtime.mediaUnderstanding.register(...args),
    ),
    registerImageGenerationProvider: registrations.createMethod("imageGenerationProviders", (...args) =>
      runtime.mediaGeneration.register.image(...args),
    ),
    registerVideoGenerationProvider: registrations.createMethod("videoGenerationProviders", (...args) =>
      runtime.mediaGeneration.register.video(...args),
    ),
    registerMusicGenerationProvider: registrations.createMethod("musicGenerationProviders", (...args) =>
      runtime.mediaGeneration.register.music(...args),
    ),
    registerWebSearchProvider: registrations.createMethod("webSearchProviders", (...args) =>
      runtime.webSearch.register(...args),
    ),
    registerService: registrations.createMethod("services", (service) => services.register(service, getServiceContext)),
  };
}
