import type { Config } from "@oc/config";
import type { Listener, Message, PluginScope } from "@oc/core";
import type { DEFAULT_MODEL } from "@oc/model-auth";
import type { Approvals } from "./approvals/types.ts";
import type { DispatchQuery } from "./backends/plugin-types.ts";
import type { BackendRegistry } from "./backends/registry.ts";
import type { CompactionProviderRegistry } from "./compaction/provider-registry.ts";
import type { CompactionResult, CompactSessionParams } from "./compaction-types.ts";
import type { ContextEngineRegistry } from "./context-engines/registry.ts";
import type { PluginRunEvents } from "./events/plugin-events.ts";
import type { AgentEvent } from "./events/types.ts";
import type { Heartbeats } from "./heartbeats/heartbeats.ts";
import type { HookBus } from "./hooks/hook-bus.ts";
import type { TextTransformRegistry } from "./hooks/text-transforms.ts";
import type { MemoryRegistry } from "./memory/registry.ts";
import type { HostRunParams, RunningTurn, RunParams, RunResult, TurnOptions } from "./run-types.ts";
import type { BackgroundRuns } from "./scheduler/background-runs.ts";
import type { RunSelector } from "./scheduler/run-scheduler.ts";
import type { ConversationAccess } from "./sessions/conversation-access.ts";
import type { InjectionRequest, InjectionResult } from "./sessions/injections.ts";
import type { PluginCleanups } from "./sessions/plugin-cleanups.ts";
import type { SessionExtensions } from "./sessions/session-extensions.ts";
import type { SessionLifecycle } from "./sessions/session-lifecycle.ts";
import type { Directories } from "./settings/directories.ts";
import type { resolveAgentIdentity } from "./settings/identity.ts";
import type { resolveAgentTimeoutMs } from "./settings/timeout.ts";
import type { Workspace, WorkspaceOptions } from "./settings/workspace.ts";
import type { SkillCatalog } from "./skills/skill-catalog.ts";
import type { PluginSubagents } from "./subagents/types.ts";
import type { ToolInterceptors } from "./tools/tool-interceptors.ts";
import type { ToolRegistry } from "./tools/tool-registry.ts";
import type { SessionModels } from "./turn/session-models.ts";

/** `api.runtime.agent`, without `session` and the thinking level functions. */
export interface PluginAgent extends Directories {
  /** The built-in default provider and model. The config does not affect it. */
  defaults: typeof DEFAULT_MODEL;
  /** Returns the `identity` in an agent's config. `agentId` defaults to the default agent. */
  resolveAgentIdentity: typeof resolveAgentIdentity;
  /** Returns a run timeout: the override, else `agents.defaults.timeoutSeconds`, else 48 hours. 0 means unlimited. */
  resolveAgentTimeoutMs: typeof resolveAgentTimeoutMs;
  /** Creates the workspace directory if it is missing, and optionally its bootstrap files. */
  ensureAgentWorkspace(options?: WorkspaceOptions | Config): Promise<Workspace>;
  /** Returns the id of the CLI backend that a run with `cliBackendDispatch: "subscription-auth"` would use, if any. */
  resolveCliBackendDispatchEligibility(query: DispatchQuery): { provider: string } | undefined;
  /**
   * Runs one turn: model requests and tool calls, until a reply has no tool call. A session's turns run in call order.
   * An abort or timeout during the turn resolves with `meta.aborted`. Rejects with a `FailoverError` if every model
   * fails, with `SESSION_NOT_OWNER` for another plugin's locked session, or with an `AgentError`.
   */
  runEmbeddedAgent(params: RunParams): Promise<RunResult>;
  /** @deprecated Use `runEmbeddedAgent`. */
  runEmbeddedPiAgent(params: RunParams): Promise<RunResult>;
}

/** The agent service for hosts. Session ownership is checked only for a run with a `pluginId`. */
export interface Agent extends PluginAgent, SessionLifecycle {
  /** Runs one turn as `runEmbeddedAgent` does, with the defaults of `HostRunParams` and the host-only `options`. */
  run(params: HostRunParams, options?: TurnOptions): Promise<RunResult>;
  /** Aborts the matching runs of this process, including queued ones, and returns their ids. */
  abort(selector: RunSelector): string[];
  /** Returns the ids of the matching runs that are running or queued in this process. */
  listActiveRuns(selector: RunSelector): string[];
  /** Returns the turns of this process that have started, oldest first. */
  listRunningTurns(): RunningTurn[];
  /** Runs that the caller does not await. */
  runs: Pick<BackgroundRuns, "start" | "wait" | "findDuplicate">;
  hooks: Pick<HookBus, "register" | "registerHostHook" | "has" | "run">;
  tools: Pick<ToolRegistry, "register" | "addSource" | "getOwnerPluginId">;
  harnesses: Pick<BackendRegistry, "registerHarness" | "registerCliBackend">;
  contextEngines: Pick<ContextEngineRegistry, "register">;
  memory: Omit<MemoryRegistry, "isEmpty" | "prepareSection">;
  skills: Pick<SkillCatalog, "list" | "addPluginDirectory">;
  compactionProviders: Pick<CompactionProviderRegistry, "register">;
  /**
   * Replaces a session's older messages with a summary in later requests, after its queued turns. A failed summary
   * resolves with `ok: false`. Rejects if it is aborted, or with `AGENT_SESSION_BUSY` from a tool of the same session.
   */
  compactSession(params: CompactSessionParams): Promise<CompactionResult>;
  sessionModels: SessionModels;
  subagents: { forPlugin(scope: PluginScope): PluginSubagents };
  heartbeats: Heartbeats;
  conversationAccess: ConversationAccess;
  cleanups: Pick<PluginCleanups, "add" | "runForPlugin">;
  approvals: Approvals;
  sessionExtensions: Pick<SessionExtensions, "register" | "setState" | "project">;
  textTransforms: Pick<TextTransformRegistry, "register">;
  toolInterceptors: ToolInterceptors;
  /** Implements `api.agent.events` and `api.runContext`. Call it once for each load of a plugin. */
  runEventsFor(scope: PluginScope): PluginRunEvents;
  /** Implements `enqueueNextTurnInjection` for the plugin `pluginId`. */
  enqueueInjection(pluginId: string, request: InjectionRequest): Promise<InjectionResult>;
  /** Calls `listener` synchronously for every event of every run in this process. Returns the unsubscribe function. */
  onAgentEvent(listener: Listener<AgentEvent>): () => void;
  /** Returns the latest `limit` messages (1 to 1,000; default 1,000) of a session, oldest first. */
  readMessages(params: { sessionKey: string; agentId?: string; limit?: number }): Promise<Message[]>;
  /** Returns the members of `api.runtime.agent`, bound to one plugin. */
  forPlugin(scope: PluginScope): PluginAgent;
  /** Aborts every run, and resolves when all have ended. Later runs reject with `AGENT_CLOSED`. */
  close(): Promise<void>;
}
