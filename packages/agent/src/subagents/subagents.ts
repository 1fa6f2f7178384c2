import { type ConfigService, qualifySession } from "@oc/config";
import { KeyedQueue, OcError, trimToUndefined } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import { AgentError, requireNonEmptyString } from "../errors.ts";
import type { ChatRoute, SubagentHookContext } from "../hooks/types.ts";
import type { BackgroundRuns } from "../scheduler/background-runs.ts";
import type { RunScheduler } from "../scheduler/run-scheduler.ts";
import type { ConversationAccess } from "../sessions/conversation-access.ts";
import { readMessages } from "../sessions/read-messages.ts";
import type { SessionLifecycle } from "../sessions/session-lifecycle.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import type { SubagentRequest } from "./accept-request.ts";
import type { SpawnedRun } from "./report-run.ts";
import { resolveSubagentSettings } from "./settings.ts";
import type { PluginSubagents, SubagentParams, SubagentRun } from "./types.ts";

export interface SubagentsDeps {
  config: Pick<ConfigService, "current">;
  sessions: Pick<Sessions, "get" | "assertOwner" | "transcripts">;
  conversationAccess: Pick<ConversationAccess, "assertReadable">;
  scheduler: Pick<RunScheduler, "isClosed" | "callerSessionKey">;
  runs: Pick<BackgroundRuns, "start" | "wait" | "findDuplicate">;
  deleteSession: SessionLifecycle["deleteSession"];
  acceptRequest(request: SubagentRequest): Promise<SubagentRun["runtime"]>;
  reportRun(spawned: SpawnedRun): Promise<void>;
  resolveDeliveryRoute(run: SubagentHookContext, requester: SessionTarget): Promise<ChatRoute | undefined>;
}

/** Plugins identify this error by the `name` and `gatewayCode` that OpenClaw's gateway client uses. */
function createNotOwnerError(pluginId: string, sessionKey: string): Error {
  const error = new OcError(
    "INVALID_REQUEST",
    `Plugin "${pluginId}" did not create the session "${sessionKey}", so it cannot delete it`,
  );
  return Object.assign(error, { name: "GatewayClientRequestError", gatewayCode: error.code });
}

/** Implements `api.runtime.subagent`. */
export class Subagents {
  readonly #deps: SubagentsDeps;
  /** By session key. Preserves call order during the asynchronous validation that precedes the scheduler. */
  readonly #acceptQueue = new KeyedQueue();

  constructor(deps: SubagentsDeps) {
    this.#deps = deps;
  }

  forPlugin(pluginId: string): PluginSubagents {
    return {
      run: async (params) => {
        const target = this.#resolveTarget(params);
        return this.#acceptQueue.run(target.sessionKey, () => this.#startRun(pluginId, target, params));
      },
      waitForRun: async (params) => {
        this.#assertOpen();
        const runId = requireNonEmptyString("runId", params?.runId).trim();
        const { status, error } = await this.#deps.runs.wait(runId, params.timeoutMs);
        return { status, ...(error && { error }) };
      },
      getSessionMessages: async (params) => {
        const target = this.#resolveTarget(params);
        await this.#deps.conversationAccess.assertReadable(pluginId, target);
        return { messages: await readMessages(this.#deps.sessions, target, params.limit) };
      },
      deleteSession: async (params) => {
        const { sessions, deleteSession } = this.#deps;
        const target = this.#resolveTarget(params);
        const entry = await sessions.get(target);
        if (!entry) return;
        await sessions.assertOwner(pluginId, target);
        if (entry.pluginOwnerId !== pluginId) throw createNotOwnerError(pluginId, target.sessionKey);
        await deleteSession({ ...target, deleteTranscript: params.deleteTranscript });
      },
    };
  }

  /** Resolves when no request is being validated. */
  idle(): Promise<void> {
    return this.#acceptQueue.idle();
  }

  #assertOpen(): void {
    if (this.#deps.scheduler.isClosed)
      throw new OcError("OPENCLAW_SUBAGENT_RUNTIME_REQUEST_SCOPE", "Cannot use subagents: the runtime is closed");
  }

  #resolveTarget(params: { sessionKey: string }): SessionTarget {
    this.#assertOpen();
    const sessionKey = requireNonEmptyString("sessionKey", params?.sessionKey);
    return qualifySession(this.#deps.config.current(), { sessionKey });
  }

  /** Run ids are shared by all callers. Throws if another caller uses `runId`, so that its run is not taken for this one. */
  #isDuplicate(pluginId: string, runId: string): boolean {
    const existing = this.#deps.runs.findDuplicate(runId);
    if (!existing) return false;
    if (existing.pluginId === pluginId) return true;
    throw new AgentError(
      "AGENT_INVALID_INPUT",
      `Another caller is using the idempotencyKey "${runId}". Prefix it with the plugin id`,
    );
  }

  async #startRun(pluginId: string, target: SessionTarget, params: SubagentParams): Promise<SubagentRun> {
    const { runs, scheduler, acceptRequest, reportRun, resolveDeliveryRoute } = this.#deps;
    const runId = trimToUndefined(params.idempotencyKey) ?? crypto.randomUUID();
    if (this.#isDuplicate(pluginId, runId)) return { runId };
    const config = this.#deps.config.current();
    await this.#deps.conversationAccess.assertReadable(pluginId, target);
    const { configuredModel, thinkLevel, timeoutMs } = resolveSubagentSettings(config, target.agentId);
    const runtime = await acceptRequest({ pluginId, config, target, params });
    // Both conditions can change during the validation.
    this.#assertOpen();
    if (this.#isDuplicate(pluginId, runId)) return { runId };

    const { message, provider, model, extraSystemPrompt, toolsAlsoAllow, deliver } = params;
    const { agentId, sessionKey: childSessionKey } = target;
    const requesterKey = scheduler.callerSessionKey ?? qualifySession(config, { agentId }).sessionKey;
    const requester = { ...qualifySession(config, { sessionKey: requesterKey }), sessionKey: requesterKey };
    const resolveRoute = () => resolveDeliveryRoute({ runId, childSessionKey }, requester);
    const run = runs.start(
      {
        ...target,
        runId,
        config,
        provider,
        model,
        extraSystemPrompt,
        prompt: message,
        thinkLevel: params.thinkLevel ?? thinkLevel,
        timeoutMs: params.timeoutMs ?? timeoutMs,
        workspaceDir: params.cwd,
        lane: params.lane ?? "subagent",
        bootstrapContextMode: params.lightContext ? "lightweight" : "full",
      },
      { pluginId, toolsAlsoAllow, deliver, resolveRoute, configuredModel, isSubagent: true },
    );
    void reportRun({ run, agentId, requester, task: message });
    return { runId, runtime };
  }
}
