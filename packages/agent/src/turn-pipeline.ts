import { type ConfigService, createJsonSchemaCheck } from "@oc/config";
import type { LlmHost } from "@oc/llm-host";
import type { ModelAuth } from "@oc/model-auth";
import type { Sessions } from "@oc/session-store";
import type { System } from "@oc/system";
import type { TaskFlows } from "@oc/task-flow";
import { BackendSelector } from "./backends/backend-selector.ts";
import { createBuiltInBackend } from "./backends/built-in.ts";
import { createCliBackendAdapter } from "./backends/cli/backend.ts";
import { createHarnessBackend } from "./backends/harness.ts";
import type { BackendRegistry } from "./backends/registry.ts";
import { SizeLimits } from "./backends/size-limits.ts";
import type { CompactionProviderRegistry } from "./compaction/provider-registry.ts";
import { createEngineInvoker } from "./context-engines/engine-invoker.ts";
import type { ContextEngineRegistry } from "./context-engines/registry.ts";
import type { HookBus } from "./hooks/hook-bus.ts";
import type { TextTransformRegistry } from "./hooks/text-transforms.ts";
import type { MemoryRegistry } from "./memory/registry.ts";
import { HistoryCache } from "./messages/history-cache.ts";
import { createTimePrefixFormatter } from "./messages/time-prefix.ts";
import type { RunSchedulerDeps } from "./scheduler/run-scheduler.ts";
import { takeInjections } from "./sessions/injections.ts";
import type { SkillCatalog } from "./skills/skill-catalog.ts";
import { createToolResolver } from "./tools/resolve-tools.ts";
import type { ToolRegistry } from "./tools/tool-registry.ts";
import type { RemoteToolSource } from "./tools/types.ts";
import { runCompaction } from "./turn/run-compaction.ts";
import { type RunTurnDeps, runTurn } from "./turn/run-turn.ts";
import { runWithFallback } from "./turn/run-with-fallback.ts";
import { storeUserMessage } from "./turn/store-user-message.ts";
import type { TurnContext, TurnContextDeps } from "./turn/turn-context.ts";
import { createTurnContext } from "./turn/turn-context.ts";
import { createTurnReporter } from "./turn/turn-reporter.ts";
import { loadTurnResources } from "./turn/turn-resources.ts";

export interface TurnPipelineDeps
  extends Omit<TurnContextDeps, "historyCache" | "readEntry" | "checkArguments" | "takeInjections"> {
  config: Pick<ConfigService, "current" | "onChange">;
  sessions: Sessions;
  llm: LlmHost;
  auth: Pick<ModelAuth, "peekMode">;
  system: System;
  tasks?: Pick<TaskFlows, "updateRun">;
  remoteTools?: RemoteToolSource;
  hooks: HookBus;
  tools: ToolRegistry;
  memory: MemoryRegistry;
  skills: SkillCatalog;
  harnesses: BackendRegistry;
  contextEngines: ContextEngineRegistry;
  compactionProviders: CompactionProviderRegistry;
  textTransforms: TextTransformRegistry;
}

export interface TurnPipeline extends Pick<RunSchedulerDeps, "createTurn" | "runTurn"> {
  backends: BackendSelector;
  close(): void;
}

/** Wires the steps of a turn. */
export function createTurnPipeline(deps: TurnPipelineDeps): TurnPipeline {
  const { config, sessions, llm, auth, system, tasks, env, clock, logger } = deps;
  const { hooks, tools, memory, skills, harnesses, contextEngines, compactionProviders, textTransforms } = deps;
  const checkArguments = createJsonSchemaCheck({ coerce: true });
  const formatTimePrefix = createTimePrefixFormatter(logger);
  const resolveTools = createToolResolver({ registry: tools, config, remoteTools: deps.remoteTools });
  const loadResources = (turn: TurnContext) =>
    loadTurnResources({ resolveTools, skills, memory, hooks, env, logger }, turn);
  const invokeEngine = createEngineInvoker({ registry: contextEngines, sessions, llm, clock, logger });
  const sizeLimits = new SizeLimits(clock);
  const historyCache = new HistoryCache(clock);
  sessions.onChange(({ sessionKey, reason }) => reason === "delete" && historyCache.deleteSession(sessionKey));
  const contextDeps = { llm, sessions, hooks, invokeEngine, sizeLimits, providers: compactionProviders, clock, logger };
  const backends = new BackendSelector({
    registry: harnesses,
    auth,
    builtIn: createBuiltInBackend({ llm, hooks, sizeLimits, clock, logger }),
    adaptHarness: (harness) => createHarnessBackend(llm, harness),
    adaptCliBackend: createCliBackendAdapter({ system, sessions, env }),
  });
  const turnSteps: RunTurnDeps = {
    storeUserMessage: (turn) => storeUserMessage({ system, hooks, formatTimePrefix, clock }, turn),
    runWithFallback: (turn, onAttempt) =>
      runWithFallback({ ...contextDeps, backends, textTransforms, loadResources }, turn, onAttempt),
    reporter: createTurnReporter({ sessions, tasks, hooks, clock, logger }),
    hooks,
    clock,
  };
  const turnContextDeps: TurnContextDeps = {
    ...deps,
    historyCache,
    checkArguments,
    readEntry: (target) => sessions.get(target),
    takeInjections: (target, entry) => takeInjections({ sessions, config, clock }, target, entry),
  };

  return {
    backends,
    createTurn: (request, session, permit) => createTurnContext(turnContextDeps, request, session, permit),
    runTurn: (turn) => (turn.options.compaction ? runCompaction(contextDeps, turn) : runTurn(turnSteps, turn)),
    close: () => historyCache.close(),
  };
}
