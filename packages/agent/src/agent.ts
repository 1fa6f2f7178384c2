import { createRequire } from "node:module";
import { type ConfigService, resolveAgentId } from "@oc/config";
import {
  type Clock,
  createListeners,
  type Env,
  type Logger,
  type Observer,
  Redactor,
  silentLogger,
  silentObserver,
  systemClock,
} from "@oc/core";
import type { PluginKeyedStores } from "@oc/keyed-store";
import type { LlmHost, UsageRecord } from "@oc/llm-host";
import { DEFAULT_MODEL, type ModelAuth } from "@oc/model-auth";
import type { Sessions } from "@oc/session-store";
import type { System } from "@oc/system";
import type { TaskFlows } from "@oc/task-flow";
import { ApprovalBroker } from "./approvals/approval-broker.ts";
import type { BackendSelector } from "./backends/backend-selector.ts";
import { BackendRegistry } from "./backends/registry.ts";
import { compactSession } from "./compaction/compact-session.ts";
import { CompactionProviderRegistry } from "./compaction/provider-registry.ts";
import { ContextEngineRegistry } from "./context-engines/registry.ts";
import { createPluginRunEvents } from "./events/plugin-events.ts";
import { RunStates } from "./events/run-states.ts";
import type { AgentEvent } from "./events/types.ts";
import { createHeartbeats } from "./heartbeats/heartbeats.ts";
import { runHeartbeat, runJobHeartbeat } from "./heartbeats/run-heartbeat.ts";
import { HookBus } from "./hooks/hook-bus.ts";
import { TextTransformRegistry } from "./hooks/text-transforms.ts";
import { MemoryRegistry } from "./memory/registry.ts";
import { BackgroundRuns } from "./scheduler/background-runs.ts";
import { RunScheduler } from "./scheduler/run-scheduler.ts";
import { createConversationAccess } from "./sessions/conversation-access.ts";
import { createReplyDeliverer, type Delivery } from "./sessions/deliver-reply.ts";
import { enqueueInjection } from "./sessions/injections.ts";
import { PluginCleanups } from "./sessions/plugin-cleanups.ts";
import { readMessages } from "./sessions/read-messages.ts";
import { SessionExtensions } from "./sessions/session-extensions.ts";
import { createSessionLifecycle } from "./sessions/session-lifecycle.ts";
import { createDirectories } from "./settings/directories.ts";
import { resolveAgentIdentity } from "./settings/identity.ts";
import { resolveAgentTimeoutMs } from "./settings/timeout.ts";
import { ensureWorkspace } from "./settings/workspace.ts";
import { SkillCatalog } from "./skills/skill-catalog.ts";
import { acceptRequest } from "./subagents/accept-request.ts";
import { reportRun } from "./subagents/report-run.ts";
import { resolveDeliveryRoute } from "./subagents/resolve-delivery-route.ts";
import { Subagents } from "./subagents/subagents.ts";
import { createToolInterceptors } from "./tools/tool-interceptors.ts";
import { ToolRegistry } from "./tools/tool-registry.ts";
import type { RemoteToolSource } from "./tools/types.ts";
import { createSessionModels } from "./turn/session-models.ts";
import { TurnMeter } from "./turn/turn-meter.ts";
import type { TurnPipeline } from "./turn-pipeline.ts";
import type { Agent, PluginAgent } from "./types.ts";

type PipelineModule = typeof import("./turn-pipeline.ts");

/** The dependencies of `createAgent`. */
export interface AgentDeps {
  /** The parent of the default workspace and agent directories. */
  stateDir: string;
  config: Pick<ConfigService, "current" | "onChange">;
  sessions: Sessions;
  llm: LlmHost;
  auth: Pick<ModelAuth, "peekMode">;
  system: System;
  /** Receives the status of every run, and records subagent runs as tasks. Runs do not wait for it. */
  tasks?: Pick<TaskFlows, "recordRun" | "updateRun" | "eraseSessionText">;
  /** Stores approval requests for all hosts. Without it, a call that requires approval is blocked. */
  stores?: Pick<PluginKeyedStores, "openKeyedStore">;
  /** Sends a subagent, heartbeat or gateway reply to the session's last route. Without it, a warning is logged. */
  deliver?(delivery: Delivery): Promise<unknown>;
  /** Awaited after `resetSession` or `deleteSession`, unless the reset was automatic. */
  onSessionEnd?(sessionKey: string, reason: "reset" | "delete"): Promise<void>;
  /** Awaited after `deleteSession` with `deleteTranscript: true`, to delete other copies of the session's text. */
  onSessionErased?(sessionKey: string): Promise<void>;
  /** Supplies the tools of MCP servers. */
  remoteTools?: RemoteToolSource;
  /** Default `process.env`. */
  env?: Env;
  /** Default `systemClock`. */
  clock?: Clock;
  /** Redacts agent events and run errors. Default: by the form of a credential only. */
  redactor?: Redactor;
  /** Default `silentLogger`. */
  logger?: Logger;
  /** Default `silentObserver`. */
  observer?: Observer;
  /** Receives the usage of harnesses and CLI backends, whose requests bypass `llm`. It must not throw. */
  onUsage?(record: UsageRecord): void;
}

/** Creates the agent service, which runs the turns of channels, subagents, heartbeats and the gateway. */
export function createAgent(deps: AgentDeps): Agent {
  const { config, sessions, tasks } = deps;
  const { env = process.env, clock = systemClock, logger = silentLogger, observer = silentObserver } = deps;
  const { transcripts } = sessions;
  const directories = createDirectories(deps.stateDir, env);
  const conversationAccess = createConversationAccess(config, sessions);
  const meter = new TurnMeter({
    getCurrentTurn: () => scheduler.callerTurn,
    onUsage: deps.onUsage,
    observer,
    clock,
    logger,
  });

  // Plugin registrations.
  const textTransforms = new TextTransformRegistry(config);
  const llm = textTransforms.applyTo(meter.applyTo(deps.llm));
  const hooks = new HookBus(config, clock, logger);
  const tools = new ToolRegistry(logger);
  const memory = new MemoryRegistry({ config, clock, logger });
  const skills = new SkillCatalog({ stateDir: deps.stateDir, directories, env, logger });
  const harnesses = new BackendRegistry(sessions.owners);
  const contextEngines = new ContextEngineRegistry(logger);
  const compactionProviders = new CompactionProviderRegistry();
  const cleanups = new PluginCleanups(clock, logger);
  const { redactor = new Redactor() } = deps;
  const listeners = createListeners<AgentEvent>("agent events", logger);
  const sessionExtensions = new SessionExtensions({ sessions, cleanups, hooks, logger });
  const runStates = new RunStates(clock);
  const approvals = new ApprovalBroker({ stores: deps.stores, redactor, clock, logger });

  const turnDeps = { transcripts, directories, hooks, approvals, listeners, redactor, observer, env, clock, logger };
  const registries = { tools, memory, skills, harnesses, contextEngines, compactionProviders, textTransforms };
  // It is over half of this package's code, so it is loaded for the first run.
  let pipeline: TurnPipeline | undefined;
  function getPipeline(): TurnPipeline {
    pipeline ??= (createRequire(import.meta.url)("#turn-pipeline") as PipelineModule).createTurnPipeline({
      ...deps,
      ...turnDeps,
      ...registries,
      llm,
    });
    return pipeline;
  }
  const backends: Pick<BackendSelector, "select"> = { select: (...args) => getPipeline().backends.select(...args) };
  const scheduler: RunScheduler = new RunScheduler({
    config,
    sessions,
    conversationAccess,
    createTurn: (request, session, permit) => getPipeline().createTurn(request, session, permit),
    runTurn: (turn) =>
      runStates.track(turn.params.runId, turn.events, () => meter.measure(turn, () => getPipeline().runTurn(turn))),
  });

  // The scheduler's callers.
  const deliverReply = createReplyDeliverer({ sessions, deliver: deps.deliver, logger });
  const runs = new BackgroundRuns({ scheduler, deliverReply, config, redactor, clock, logger });
  const lifecycle = createSessionLifecycle({
    sessions,
    tasks,
    hooks,
    config,
    directories,
    clock,
    cleanups,
    onSessionEnd: deps.onSessionEnd,
    onSessionErased: deps.onSessionErased,
    abortRuns: (target) => scheduler.abort(target),
  });
  const subagents = new Subagents({
    config,
    sessions,
    conversationAccess,
    scheduler,
    runs,
    deleteSession: lifecycle.deleteSession,
    acceptRequest: (request) => acceptRequest({ tools, llm, sessions, backends, clock }, request),
    reportRun: (spawned) => reportRun({ tasks, sessions, hooks }, spawned),
    resolveDeliveryRoute: (run, requester) => resolveDeliveryRoute({ sessions, hooks }, run, requester),
  });
  const heartbeats = createHeartbeats({
    sessions,
    config,
    clock,
    logger,
    runForJob: (options, params) =>
      runJobHeartbeat({ scheduler, sessions, deliverReply, config, clock, logger }, options, params),
    runHeartbeat: (options) => runHeartbeat({ scheduler, sessions, deliverReply, config, clock, logger }, options),
  });

  function createPluginView(pluginId?: string): PluginAgent {
    const runEmbeddedAgent: PluginAgent["runEmbeddedAgent"] = (params) =>
      scheduler.run(params, { pluginId }, { detectDeadlock: true });
    return {
      ...directories,
      defaults: DEFAULT_MODEL,
      resolveAgentIdentity,
      resolveAgentTimeoutMs,
      ensureAgentWorkspace: (options) => ensureWorkspace({ config, directories, env }, options),
      resolveCliBackendDispatchEligibility: (query = {}) =>
        getPipeline().backends.resolveCliEligibility(query.config ?? config.current(), query),
      runEmbeddedAgent,
      runEmbeddedPiAgent: runEmbeddedAgent,
    };
  }

  return {
    ...createPluginView(),
    ...lifecycle,
    forPlugin: ({ id }) => createPluginView(id),
    run: (params, options) => scheduler.run(params, options),
    abort: (selector) => scheduler.abort(selector),
    listActiveRuns: (selector) => scheduler.list(selector),
    listRunningTurns: () => meter.listRunningTurns(),
    runs,
    hooks,
    tools,
    harnesses,
    contextEngines,
    memory,
    skills,
    compactionProviders,
    compactSession: (params) =>
      compactSession(
        { config, sessions, run: (input, options) => scheduler.run(input, options, { detectDeadlock: true }) },
        params,
      ),
    subagents: { forPlugin: ({ id }) => subagents.forPlugin(id) },
    heartbeats,
    conversationAccess,
    cleanups,
    approvals,
    sessionExtensions,
    sessionModels: createSessionModels(deps.llm, backends),
    textTransforms,
    toolInterceptors: createToolInterceptors(hooks),
    runEventsFor: ({ id }) =>
      createPluginRunEvents({ runStates, listeners, conversationAccess, config, redactor, clock, logger }, id),
    enqueueInjection: (pluginId, request) => enqueueInjection({ sessions, config, clock, logger }, pluginId, request),
    onAgentEvent: listeners.add,
    readMessages: async ({ limit, ...scope }) =>
      readMessages(sessions, { ...scope, agentId: resolveAgentId(config.current(), scope) }, limit),
    async close() {
      await Promise.all([scheduler.close(), heartbeats.close(), subagents.idle()]);
      await runs.idle();
      await Promise.all([hooks.close(), contextEngines.close(), approvals.close()]);
      skills.close();
      pipeline?.close();
      listeners.clear();
    },
  };
}
