import type { JsonSchemaCheck } from "@oc/config";
import {
  type Clock,
  type Env,
  extractText,
  LinkedAbort,
  type Listeners,
  type Logger,
  type Observer,
  type Redactor,
  resolveUserPath,
  trimToUndefined,
} from "@oc/core";
import type { LockedSession, SessionEntry } from "@oc/session-store";
import type { RunOrigin } from "@oc/tool-policy";
import type { Transcripts } from "@oc/transcript-runtime";
import type { AttemptScope } from "../backends/types.ts";
import type { CompactionScope } from "../compaction/compactor.ts";
import { RunEventEmitter } from "../events/run-event-emitter.ts";
import type { AgentEvent } from "../events/types.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import { ReplyReviewer } from "../hooks/reply-reviewer.ts";
import type { QueuedInjection } from "../hooks/types.ts";
import type { HistoryCache } from "../messages/history-cache.ts";
import { HistoryReader } from "../messages/history-reader.ts";
import { collectToolMediaUrls } from "../messages/reply-payload.ts";
import type { TurnOptions } from "../run-types.ts";
import type { Directories } from "../settings/directories.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import { resolveAgentTimeoutMs } from "../settings/timeout.ts";
import { resolveToolSettings } from "../tools/settings.ts";
import { ToolExecutor, type ToolExecutorDeps } from "../tools/tool-executor.ts";
import { resolveRunOrigin } from "./run-origin.ts";
import { createTranscriptWriter } from "./transcript-writer.ts";
import { TurnTranscript } from "./turn-transcript.ts";
import type { RunRequest, TurnPermit } from "./types.ts";

/** A plugin may schedule the text of any sender, and its job does not record whose. */
const PLUGIN_JOB_ORIGIN: RunOrigin = { sender: { isUnknown: true }, conversations: [] };

/** The hooks that receive `transcript.history`. */
const HISTORY_HOOKS = ["agent_turn_prepare", "before_prompt_build", "agent_end"] as const;

/** The read-only context of one turn. `transcript`, `events` and `toolExecutor` each own their mutable state. */
export interface TurnContext extends AttemptScope, Pick<CompactionScope, "historyReader" | "appendCompaction"> {
  readonly options: Readonly<TurnOptions>;
  readonly origin: RunOrigin;
  readonly transcript: TurnTranscript;
  /** Whether `abort("timeout")` has ended the turn. */
  hasTimedOut(): boolean;
  /** Removes and returns the text that plugins queued for this turn. */
  takeInjections(): Promise<QueuedInjection[]>;
}

export interface TurnContextDeps {
  transcripts: Transcripts;
  directories: Directories;
  historyCache: HistoryCache;
  hooks: Pick<HookBus, "has" | "run">;
  approvals: ToolExecutorDeps["approvals"];
  readEntry(target: SessionTarget): Promise<SessionEntry | null | undefined>;
  redactor: Redactor;
  listeners: Pick<Listeners<AgentEvent>, "emit" | "isEmpty">;
  checkArguments: JsonSchemaCheck;
  takeInjections(target: SessionTarget, entry: SessionEntry): Promise<QueuedInjection[]>;
  env: Env;
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

export function createTurnContext(
  {
    transcripts,
    directories,
    historyCache,
    hooks,
    approvals,
    readEntry,
    listeners,
    redactor,
    checkArguments,
    takeInjections,
    env,
    observer,
    clock,
    logger,
  }: TurnContextDeps,
  { params, options, config, target, callerOrigin }: RunRequest,
  { sessionId, entry, lease }: LockedSession,
  permit: TurnPermit,
): TurnContext {
  const { agentId, sessionKey } = target;
  const workspace = trimToUndefined(params.workspaceDir) ?? directories.resolveAgentWorkspaceDir(config, agentId);
  const workspaceDir = resolveUserPath(workspace, env);
  const agentDir = trimToUndefined(params.agentDir) ?? directories.resolveAgentDir(config, agentId);
  const session = { ...target, config, sessionId, workspaceDir, agentDir };

  const { runId, trigger, jobId, senderId, messageChannel, messageProvider = messageChannel } = params;
  const origin = { runId, agentId, sessionKey, sessionId };
  const channelId = messageChannel ?? messageProvider;
  const hookContext = {
    ...origin,
    workspaceDir,
    trigger,
    senderId,
    messageProvider,
    channelId,
    ...(jobId && { jobId }),
  };

  const controller = new AbortController();
  const { signal } = new LinkedAbort(lease.signal, controller.signal);
  const events = new RunEventEmitter({ listeners, redactor, clock, logger }, origin, params);
  const releasePermitDuring: AttemptScope["releasePermitDuring"] = (wait) => permit.releaseDuring(wait, signal);
  const transcriptId = { ...target, sessionId };
  const historyReader = new HistoryReader(
    (range) => transcripts.readActiveEvents({ ...transcriptId, ...range }),
    historyCache.getSlot(transcriptId),
  );
  const transcript = new TurnTranscript({
    writer: createTranscriptWriter({ transcripts, hooks }, { session, lease, hookContext }),
    reader: historyReader,
    hasHistoryHooks: () => HISTORY_HOOKS.some((name) => hooks.has(name)),
    events,
    callbacks: params,
    signal,
    clock,
    isIdempotent: Boolean(options.idempotencyKey),
  });
  const reviewer = new ReplyReviewer(hooks, hookContext, signal);
  return {
    params,
    options,
    origin: resolveRunOrigin(
      params,
      options.isolatedFrom ?? sessionKey,
      jobId && options.pluginId ? PLUGIN_JOB_ORIGIN : callerOrigin,
    ),
    session,
    entry,
    hookContext,
    timeoutMs: resolveAgentTimeoutMs({ cfg: config, overrideMs: params.timeoutMs }),
    signal,
    releasePermitDuring,
    abort: (stopReason) => controller.abort(stopReason),
    // Media that a tool has attached is delivered only with this turn's reply.
    isSteered: () => Boolean(options.isSteered?.()) && collectToolMediaUrls(transcript.messages).length === 0,
    takeInjections: () => takeInjections(target, entry),
    hasTimedOut: () => controller.signal.reason === "timeout",
    events,
    historyReader,
    appendCompaction: (fields) => transcripts.appendCompaction({ ...transcriptId, lease }, fields),
    transcript,
    async requestRevision(reply) {
      const prompt = await reviewer.findRevisionPrompt(reply, transcript);
      if (prompt) transcript.addRevisionRequest(reply, prompt);
      return Boolean(prompt);
    },
    toolExecutor: new ToolExecutor(
      { hooks, approvals, checkArguments, observer, clock, logger },
      {
        hookContext,
        events,
        signal,
        defaultTimeoutMs: resolveToolSettings(session).timeoutMs,
        releasePermitDuring,
        readEntry: () => readEntry(target),
        onApprovalRequest: options.onApprovalRequest,
        onResult: (event) => params.onAgentToolResult?.(event),
      },
    ),
  };
}

/** Returns the user's text: `params.prompt`, or the stored message with `options.resume`. */
export function getUserText({ params, options, transcript }: TurnContext): string {
  return options.resume ? extractText(transcript.messages[0]?.content ?? "") : params.prompt;
}
