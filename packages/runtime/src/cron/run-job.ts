import type { Agent, RunResult } from "@oc/agent";
import { type Channels, getLastRoute, isTransientStorageError } from "@oc/channel";
import { type ConfigService, findDisablingKey, isValidAgentId, qualifySession } from "@oc/config";
import {
  type Clock,
  extractTextWithoutTime,
  formatSessionKey,
  getErrorMessage,
  type Observer,
  stripHeartbeatTokens,
} from "@oc/core";
import type { AgentTurnPayload, Job, JobHandler, RunContext, RunOutcome } from "@oc/scheduler";
import type { Sessions } from "@oc/session-store";
import type { System } from "@oc/system";
import type { TaskFlows } from "@oc/task-flow";
import { announceReply, type DeliveryDeps, postWebhook } from "./deliver-result.ts";

const EXCERPT_MESSAGE_COUNT = 10;
const MAX_EXCERPT_MESSAGE_LENGTH = 500;

export interface RunJobDeps extends DeliveryDeps {
  agent: Pick<Agent, "run" | "readMessages" | "heartbeats">;
  channels: Pick<Channels, "send" | "canSend">;
  config: Pick<ConfigService, "current" | "redactor">;
  sessions: Pick<Sessions, "get">;
  system: Pick<System, "forPlugin">;
  tasks: Pick<TaskFlows, "recordRun" | "updateRun">;
  observer: Observer;
  clock: Clock;
}

/** Returns the session that a job belongs to: its target, else its `sessionKey`, else the agent's main session. */
export function resolveJobSession(
  config: Pick<ConfigService, "current">,
  { agentId, sessionKey, sessionTarget }: Partial<Job>,
): { agentId: string; sessionKey: string } {
  const targetKey = sessionTarget?.startsWith("session:") ? sessionTarget.slice("session:".length) : sessionKey;
  return qualifySession(config.current(), { agentId, sessionKey: targetKey });
}

async function runSystemEvent(
  deps: RunJobDeps,
  job: Job,
  text: string,
  { runId, signal }: RunContext,
): Promise<RunOutcome> {
  const { agent, channels, config, sessions, system } = deps;
  const session = qualifySession(config.current(), { agentId: resolveJobSession(config, job).agentId });
  const { sessionKey } = session;
  system.forPlugin().enqueueSystemEvent(text, { sessionKey, contextKey: `cron:${job.id}` });
  if (job.wakeMode === "now") {
    const entry = await sessions.get(session);
    const isSent = job.delivery?.mode !== "none";
    const target = isSent && entry && channels.canSend(getLastRoute(entry, sessionKey)) ? "last" : "none";
    const params = { runId, jobId: job.id, abortSignal: signal };
    await agent.heartbeats.runForJob({ ...session, reason: `cron:${job.id}`, heartbeat: { target } }, params);
  }
  return { summary: text, sessionKey };
}

async function readExcerpt({ agent }: RunJobDeps, session: { agentId: string; sessionKey: string }): Promise<string> {
  const messages = await agent.readMessages({ ...session, limit: EXCERPT_MESSAGE_COUNT });
  const lines = messages.flatMap((message) => {
    const { role } = message;
    const text = role === "toolResult" ? "" : extractTextWithoutTime(message);
    return text ? `${role}: ${text.slice(0, MAX_EXCERPT_MESSAGE_LENGTH).toWellFormed()}` : [];
  });
  return lines.length > 0 ? `Recent conversation:\n${lines.join("\n")}\n\n` : "";
}

function getReplyPayloads({ payloads }: RunResult): RunResult["payloads"] {
  return payloads
    .map((payload) => ({ ...payload, text: stripHeartbeatTokens(payload.text ?? "").trim() }))
    .filter(({ text, mediaUrl, mediaUrls }) => text || mediaUrl || mediaUrls?.length);
}

async function runAgentTurn(
  deps: RunJobDeps,
  job: Job,
  payload: AgentTurnPayload,
  context: RunContext,
): Promise<RunOutcome> {
  const { agent, config, tasks, clock } = deps;
  const { runId, signal } = context;
  const session = resolveJobSession(config, job);
  const { agentId } = session;
  const isIsolated = !job.sessionTarget.startsWith("session:");
  const sessionKey = isIsolated
    ? formatSessionKey({ agentId, rest: `cron:${job.id}:run:${runId}` })
    : session.sessionKey;
  const excerpt = job.sessionTarget === "current" ? await readExcerpt(deps, session) : "";
  const currentTime = new Date(clock.now()).toJSON();
  const task = { runtime: "cron", task: job.name, runId, childSessionKey: sessionKey, agentId } as const;
  void tasks.recordRun(session.sessionKey, task);
  try {
    const result = await agent.run(
      {
        agentId,
        sessionKey,
        runId,
        jobId: job.id,
        trigger: "cron",
        lane: "cron",
        prompt: `${excerpt}[cron:${job.id} ${job.name}] ${payload.message}\nCurrent time: ${currentTime}`,
        model: payload.model,
        modelFallbacksOverride: payload.fallbacks,
        thinkLevel: payload.thinking,
        toolsAllow: payload.toolsAllow,
        bootstrapContextMode: payload.lightContext ? "lightweight" : undefined,
        // The scheduler enforces the job's timeout through `signal`.
        timeoutMs: 0,
        abortSignal: signal,
      },
      { pluginId: job.owner?.pluginId },
    );
    const { aborted, agentMeta, finalAssistantVisibleText: summary } = result.meta;
    if (aborted) throw new Error("The turn was aborted");
    const { sessionId, model, provider } = agentMeta;
    const payloads = job.delivery?.mode === "announce" ? getReplyPayloads(result) : [];
    const delivery = payloads.length > 0 && (await announceReply(deps, job, session, payloads));
    return { summary, sessionId, sessionKey, model, provider, ...delivery };
  } catch (error) {
    // A run that ended in a queue had no turn to update its task.
    void tasks.updateRun({ runId, status: "failed", error: config.redactor.redactText(getErrorMessage(error)) });
    throw error;
  }
}

/** Creates the handler that runs a job's payload and delivers its result. */
export function createJobHandler(deps: RunJobDeps): JobHandler {
  async function runPayload(job: Job, context: RunContext): Promise<RunOutcome> {
    const { payload, owner } = job;
    try {
      const config = deps.config.current();
      const disablingKey = owner && findDisablingKey(config, owner.pluginId);
      if (disablingKey) return { status: "skipped", summary: `${disablingKey} disables the plugin ${owner.pluginId}` };
      const { agentId } = resolveJobSession(deps.config, job);
      // The turn would have the default settings, without the tool policy and the sandbox of the removed agent.
      if (!isValidAgentId(config, agentId)) throw new Error(`The config has no agent "${agentId}"`);
      return payload.kind === "systemEvent"
        ? await runSystemEvent(deps, job, payload.text, context)
        : await runAgentTurn(deps, job, payload, context);
    } catch (error) {
      if (context.signal.aborted) throw error;
      const isTransient = (error as RunOutcome | undefined)?.isTransient === true || isTransientStorageError(error);
      return { status: "error", error: deps.config.redactor.redactText(getErrorMessage(error)), isTransient };
    }
  }

  async function runJob(job: Job, context: RunContext): Promise<RunOutcome> {
    const outcome = await runPayload(job, context);
    if (job.delivery?.mode !== "webhook") return outcome;
    return { ...(await postWebhook(deps, job, outcome, context)), ...outcome };
  }

  return (job, context) => {
    const { runId, runAtMs } = context;
    const { nextRunAtMs = Infinity } = job.state;
    const input = { jobId: job.id, runId, lagMs: nextRunAtMs <= runAtMs ? runAtMs - nextRunAtMs : undefined };
    return deps.observer.observe(
      "job",
      input,
      () => runJob(job, context),
      ({ status }) => ({ isError: status === "error" }),
    );
  };
}
