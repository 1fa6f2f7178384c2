import { type Agent, createAgent } from "@oc/agent";
import { type Channels, createChannels } from "@oc/channel";
import type { ConfigService } from "@oc/config";
import {
  lazy,
  type PluginScope,
  parseDuration,
  resolveStateDir,
  silentLogger,
  silentObserver,
  systemClock,
} from "@oc/core";
import type { Database } from "@oc/db";
import type { Gateway } from "@oc/gateway";
import type { IngressQueues } from "@oc/ingress-queue";
import { createKeyedStores } from "@oc/keyed-store";
import { createLeases, type Leases } from "@oc/lease";
import { createLlmHost, type LlmHost } from "@oc/llm-host";
import type { Media } from "@oc/media";
import { createModelAuth, type ModelAuth } from "@oc/model-auth";
import { createTransports } from "@oc/providers";
import type { Sandbox } from "@oc/sandbox";
import { createSessions, type SessionApi, type Sessions } from "@oc/session-store";
import { createSystem, loggingOver, type System } from "@oc/system";
import type { TranscriptApi, Transcripts } from "@oc/transcript-runtime";
import manifest from "../package.json" with { type: "json" };
import { type Cron, createCron } from "./cron/cron.ts";
import { createLazyGateway } from "./lazy-gateway.ts";
import { createLazyMediaServices } from "./lazy-media-services.ts";
import { createLazyObject, createLazyService, loadModule } from "./lazy-service.ts";
import { createMcpTools, type McpTools } from "./mcp-tools.ts";
import type { MediaServices } from "./media-services.ts";
import { restrictSessionApi } from "./plugin-sessions.ts";
import { restrictTranscriptApi } from "./plugin-transcripts.ts";
import { createRetention, type Retention } from "./retention.ts";
import { getSessionSettings, openDefaultDatabase, openSettings } from "./settings.ts";
import type { PluginRuntime, RuntimeOptions } from "./types.ts";
import { createUsageStore, type UsageStore } from "./usage.ts";

/** The services as a host uses them, without any plugin's restrictions. Never pass this object to a plugin. */
export interface Runtime extends MediaServices, AsyncDisposable {
  /** The absolute path of the state directory. */
  stateDir: string;
  database: Database;
  config: ConfigService;
  system: System;
  sandbox: Sandbox;
  leases: Leases;
  ingressQueues: IngressQueues;
  sessions: Sessions;
  transcripts: Transcripts;
  media: Media;
  modelAuth: ModelAuth;
  llm: LlmHost;
  agent: Agent;
  mcp: Pick<McpTools, "excludeServer">;
  channels: Channels;
  gateway: Gateway;
  cron: Cron;
  retention: Retention;
  usage: Pick<UsageStore, "list">;
  /** Creates the `api.runtime` object of the plugin `scope.id`. Call it once for each load of a plugin. */
  forPlugin(scope: PluginScope): PluginRuntime;
  /** Returns the SDK's session functions, with the restrictions of the plugin `scope.id`. */
  sessionsFor(scope: PluginScope): SessionApi;
  /** Returns the SDK's transcript functions, with the restrictions of the plugin `scope.id`. */
  transcriptsFor(scope: PluginScope): TranscriptApi;
  /** Interrupts running turns, completes accepted writes and closes the database. If one service fails to close, the others still do, and the call rejects. */
  close(): Promise<void>;
}

/** Creates and wires every service. It reads the config; storage and heavy libraries are opened on first use. */
export function createRuntime(options: RuntimeOptions = {}): Runtime {
  const { adapters = {}, clock, fetch, observer = silentObserver } = options;
  const { stateDir, config } = openSettings(options);
  const { redactor, env } = config;
  // A host passes `logging` together with a `logger` that is already redacted.
  const logging = options.logging ?? loggingOver(options.logger, redactor);
  const logger = options.logging ? options.logger : options.logger && logging.getChildLogger();
  const db = options.database ?? openDefaultDatabase({ stateDir, config }, logger);

  const keyedStores = createKeyedStores({ db, adapter: adapters.keyedStore, clock, logger });
  const ingressQueues = createLazyService(() =>
    loadModule("@oc/ingress-queue").createIngressQueues({ db, adapter: adapters.ingressQueue, observer, clock }),
  );
  const ingressDrains = createLazyService(() =>
    loadModule("@oc/ingress-drain").createIngressDrains({ queues: ingressQueues, observer, clock, logger }),
  );
  const blobStores = createLazyService(() =>
    loadModule("@oc/blob-store").createBlobStores({ db, adapter: adapters.blobStore, clock }),
  );
  const leases = createLeases({ db, adapter: adapters.lease, clock, logger });
  const sessions = createSessions({
    db,
    adapter: adapters.sessions,
    stateDir,
    env,
    clock,
    logger,
    mask: adapters.transcriptMask,
    ...getSessionSettings(config),
  });
  const { transcripts } = sessions;
  const taskFlows = createLazyService(() =>
    loadModule("@oc/task-flow").createTaskFlows({
      db,
      adapter: adapters.taskFlow,
      stopRun: async ({ runId, childSessionKey }) => agent.abort({ runId, sessionKey: childSessionKey }).length > 0,
      retentionMs: () => parseDuration(config.current().tasks?.retention, "d"),
      clock,
      logger,
    }),
  );

  const system = createSystem({ env, clock, logger });
  const media = createLazyService(() => loadModule("@oc/media").createMedia({ stateDir, env, clock, fetch }));
  const transports = { ...createTransports({ fetch, env }), ...adapters.transports };
  const modelAuth = createModelAuth({
    db,
    adapter: adapters.authProfiles,
    config,
    locks: leases,
    redactor,
    env,
    clock,
    logger,
  });
  const fallbackTransport = adapters.standInModel;
  const usage = createUsageStore({ db, now: clock?.now, logger });
  const llm = createLlmHost({
    config,
    auth: modelAuth,
    transports,
    fallbackTransport,
    onUsage: usage.record,
    observer,
    env,
    clock,
    logger,
    fetch,
  });

  const runCommand = system.runCommandWithTimeout;
  const sandbox = createLazyService(() =>
    loadModule("@oc/sandbox").createSandbox({ stateDir, sessions, adapter: adapters.sandbox, runCommand, clock }),
  );
  const mcp = createMcpTools({ config, env, fetch, clock, logger: logger ?? silentLogger });
  const agent: Agent = createAgent({
    stateDir,
    config,
    sessions,
    llm,
    auth: modelAuth,
    system,
    tasks: taskFlows,
    stores: keyedStores.forHost(),
    remoteTools: mcp,
    redactor,
    onSessionEnd: (sessionKey, reason) => cron.endSession(sessionKey, reason),
    onSessionErased: (sessionKey) => cron.eraseSessionRuns(sessionKey),
    deliver: (delivery) => channels.deliver(delivery),
    onUsage: usage.record,
    observer,
    env,
    clock,
    logger,
  });
  const channels: Channels = createChannels({
    db,
    adapter: adapters.pairing,
    config,
    agent,
    sessions,
    media,
    observer,
    clock,
    logger,
  });
  const gateway = createLazyGateway(
    {
      config,
      stateDir,
      db,
      adapter: adapters.devices,
      chat: { agent, sessions },
      redactor,
      env,
      clock,
      logger,
    },
    (created) => cron.registerMethods(created),
  );
  const cron: Cron = createCron({
    db,
    adapter: adapters.scheduler,
    agent,
    channels,
    config,
    gateway,
    sessions,
    system,
    tasks: taskFlows,
    observer,
    fetch,
    clock: clock ?? systemClock,
    logger: logger ?? silentLogger,
  });
  const agentDirOf = agent.forPlugin({ id: "media-understanding" }).resolveAgentDir;
  const mediaServices = createLazyMediaServices({
    config,
    auth: modelAuth,
    llm,
    media,
    runCommand,
    agentDirOf,
    onUsage: usage.record,
    capabilitiesOf: (channel) => channels.registry.find(channel)?.capabilities,
    env,
    clock,
    fetch,
  });

  const retention = createRetention({
    config,
    sessions,
    taskFlows,
    media,
    clock: clock ?? systemClock,
    logger: logger ?? silentLogger,
  });

  function forPlugin(scope: PluginScope): PluginRuntime {
    const access = agent.conversationAccess;
    const getBlobApi = lazy(() => blobStores.forPlugin(scope));
    return {
      version: manifest.version,
      config: config.forPlugin(),
      logging: { ...logging },
      sandbox: createLazyObject(() => sandbox.forPlugin()),
      events: {
        onAgentEvent: (listener) => agent.onAgentEvent(access.filterListener(scope.id, listener)),
        onSessionTranscriptUpdate: (listener) =>
          transcripts.onSessionTranscriptUpdate(access.filterListener(scope.id, listener)),
      },
      system: { ...system.forPlugin(), ...agent.heartbeats.forPlugin() },
      subagent: { ...agent.subagents.forPlugin(scope), ...llm.forSubagents(scope) },
      state: {
        resolveStateDir: (otherEnv = process.env) => (otherEnv === process.env ? stateDir : resolveStateDir(otherEnv)),
        ...keyedStores.forPlugin(scope),
        ...leases.forPlugin(scope),
        openBlobStore: (storeOptions) => getBlobApi().openBlobStore(storeOptions),
        openChannelIngressQueue: (queueOptions) => ingressQueues.forPlugin(scope).openChannelIngressQueue(queueOptions),
        openChannelIngressDrain: (drainOptions) => ingressDrains.forPlugin(scope).openChannelIngressDrain(drainOptions),
        runChannelIngressDrain: (drainOptions) => ingressDrains.forPlugin(scope).runChannelIngressDrain(drainOptions),
      },
      channel: channels.forPlugin(),
      tasks: createLazyObject(() => taskFlows.tasks),
      ...gateway.forPlugin(scope),
      media: createLazyObject(() => media.forPlugin()),
      ...mediaServices.forPlugin(scope),
      llm: llm.forPlugin(scope),
      modelConfig: { ...llm.modelConfig },
      modelAuth: modelAuth.forPlugin(),
      agent: {
        ...llm.thinking,
        ...llm.catalogTargets,
        ...agent.forPlugin(scope),
        session: restrictSessionApi(sessions.forPlugin(scope), { sessions, access }, scope.id),
      },
    };
  }

  // Each service is closed before those that it uses.
  const closeOrder = [
    retention,
    cron,
    channels,
    ingressDrains,
    agent,
    // After the agent, so that clients receive the final events of their runs.
    gateway,
    mcp,
    mediaServices,
    sandbox,
    llm,
    usage,
    modelAuth,
    media,
    system,
    sessions,
    taskFlows,
    ingressQueues,
    leases,
    blobStores,
    keyedStores,
    config,
    db,
  ];
  const stack = new AsyncDisposableStack();
  for (const service of closeOrder.toReversed()) stack.defer(() => service.close());
  // Memoized, because a second `disposeAsync` would resolve before the first has finished.
  const close = lazy(() => stack.disposeAsync());

  return {
    stateDir,
    database: db,
    config,
    sandbox,
    system,
    ingressQueues,
    leases,
    sessions,
    transcripts,
    media,
    ...mediaServices.services,
    modelAuth,
    llm,
    agent,
    mcp,
    channels,
    gateway,
    cron,
    retention,
    usage,
    forPlugin,
    sessionsFor: ({ id }) => restrictSessionApi(sessions.api, { sessions, access: agent.conversationAccess }, id),
    transcriptsFor: ({ id }) => restrictTranscriptApi(transcripts.api, agent.conversationAccess, id),
    close,
    [Symbol.asyncDispose]: close,
  };
}
