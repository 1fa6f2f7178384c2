import type { Agent } from "@oc/agent";
import {
  type Clock,
  errorCode,
  getErrorMessage,
  type ImageBlock,
  type Logger,
  type MaybePromise,
  type Redactor,
} from "@oc/core";
import type { Media } from "@oc/media";
import type { SessionEntry, Sessions } from "@oc/session-store";
import { resolveVerboseLevel } from "../commands/session-settings.ts";
import type { AgentPrompt } from "../commands/types.ts";
import { appendUsageFooter } from "../commands/usage.ts";
import { getChannelValue } from "../config/sections.ts";
import { invokeCallback } from "../invoke-callback.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ResolverOptions } from "../model/reply-options.ts";
import { hasNonTextContent, type ReplyPayload } from "../model/reply-payload.ts";
import type { AdapterSender } from "../outbound/adapter-sender.ts";
import { evaluateFreshness } from "../session/freshness.ts";
import { buildPendingReply, loadImages, mergePromptContexts } from "./agent-input.ts";
import { sendApprovalPrompt } from "./approve-command.ts";
import type { CommandRunner } from "./command-runner.ts";
import { readDocuments } from "./read-documents.ts";
import { runAgent } from "./run-agent.ts";
import { createStreamCallbacks } from "./stream-callbacks.ts";
import type { GenerateReply, TurnContext } from "./turn-context.ts";
import { isModelOutage, isTransientStorageError, STATUS_REPLIES } from "./turn-failures.ts";

export interface ReplyGeneratorDeps {
  agent: Pick<Agent, "run" | "abort" | "resetSession" | "hooks" | "sessionModels">;
  sessions: Pick<Sessions, "get" | "patchOptimistically">;
  media: Pick<Media, "loadWebMedia">;
  commandRunner: CommandRunner;
  sender: Pick<AdapterSender, "canSend" | "send">;
  redactor: Pick<Redactor, "redactText">;
  clock: Clock;
  logger: Logger;
}

/** A plugin's `replyResolver`, bound to its message. */
type ResolveReply = (options: ResolverOptions) => MaybePromise<ReplyPayload | ReplyPayload[] | undefined>;

/** The two sources of a turn's reply. */
export interface ReplyGenerator {
  /** Runs a command, or else the agent. It rejects only with errors after which a retry of the message can succeed. */
  generateWithAgent: GenerateReply;
  generateWithResolver(turn: TurnContext, resolveReply: ResolveReply): ReturnType<GenerateReply>;
}

export function createReplyGenerator(deps: ReplyGeneratorDeps): ReplyGenerator {
  const { agent, sessions, media, commandRunner, sender, redactor, clock, logger } = deps;

  const generateWithAgent: GenerateReply = async (turn) => {
    const { message, pendingReply, signal } = turn;
    let isMessageStored = false;
    const onMessageStored = (): void => {
      isMessageStored = true;
    };
    try {
      // A command still runs in a corrupt session, because `/new` repairs it.
      const entry = await refreshSession(message).catch((error: unknown) =>
        errorCode(error) === "SESSION_CORRUPT" ? undefined : Promise.reject(error),
      );
      const result = await commandRunner.run(message, {
        entry: entry ?? undefined,
        skillFilter: turn.options.skillFilter,
        signal,
      });
      if ("payloads" in result) return result.payloads;
      return await promptAgent(turn, result, entry, onMessageStored);
    } catch (error) {
      const code = errorCode(error);
      if (signal.aborted) return undefined;
      if (code === "AGENT_RUN_BLOCKED") return [{ text: getErrorMessage(error), isError: true }];
      // The ingress queue or recovery retries the turn, possibly on another host, so an error reply would be wrong.
      if (pendingReply.isOpen() && isTransientStorageError(error)) throw error;
      const isPermanent =
        isMessageStored ||
        code === "CHANNEL_COMMAND_FAILED" ||
        code === "SESSION_ARCHIVED" ||
        code === "SESSION_CORRUPT";
      if (isPermanent) return reportTurnError(turn, error);
      throw error;
    }
  };

  /** Sets `lastInteractionAt`, and resets the session if it is stale under `session.reset`. */
  async function refreshSession({ config, target }: InboundMessage): Promise<SessionEntry | null | undefined> {
    const { agentId, sessionKey, chatType, threadId } = target;
    const resetType = threadId ? "thread" : chatType === "direct" ? "direct" : "group";
    const resetOverride = getChannelValue(config.session?.resetByChannel, target.channel);
    const now = clock.now();
    let reason: string | undefined;
    const entry = await sessions.patchOptimistically({
      agentId,
      sessionKey,
      update(stored) {
        reason = evaluateFreshness(config, stored, { resetType, resetOverride, sessionCfg: config.session }, now)
          .freshness?.staleReason;
        return { lastInteractionAt: now };
      },
    });
    return reason && !entry?.modelSelectionLocked ? agent.resetSession({ agentId, sessionKey, reason }) : entry;
  }

  async function promptAgent(
    turn: TurnContext,
    request: AgentPrompt,
    entry: SessionEntry | null | undefined,
    onMessageStored: () => void,
  ): ReturnType<GenerateReply> {
    const { message, options, claim, output, pendingReply, backlogEntry, signal } = turn;
    const mergedEntries = (await backlogEntry?.collect(signal)) ?? [];
    const merged = mergedEntries.map(({ queued }) => queued.message);
    const messages = [message, ...merged];
    const prompt = [request.prompt, ...merged.map(({ agentText }) => agentText)].filter(Boolean).join("\n\n");
    const images: ImageBlock[] = [];
    for (const source of [turn, ...mergedEntries.map(({ queued }) => queued)])
      images.push(...(source.options.images ?? []), ...(await loadImages(source.message, media, logger)));
    const documents = await readDocuments(
      messages.flatMap(({ attachments }) => attachments),
      media,
      logger,
    );
    const hasContent = messages.some(({ attachments, hasLocation }) => attachments.length > 0 || hasLocation);
    if (!prompt.trim() && images.length === 0 && !hasContent) return undefined;

    const reply = buildPendingReply(message, options, { ...request, merged });
    const runId = options.runId ?? crypto.randomUUID();
    const isRecoverable = !output.isMuted && sender.canSend(message.target);
    // Not awaited, so that its lock shares a round trip with those of the session.
    const pendingTurn = isRecoverable ? pendingReply.open(reply) : undefined;
    const verboseLevel = request.verboseLevel ?? resolveVerboseLevel(message, entry);
    const streamCallbacks = createStreamCallbacks(turn, { hooks: agent.hooks, redactor, logger, verboseLevel });
    void invokeCallback(logger, () => options.onAgentRunStart?.(runId));
    const { payloads, isCancelled, agentMeta } = await runAgent(
      agent,
      reply,
      { ...streamCallbacks, runId, config: message.config, prompt, images, abortSignal: signal },
      {
        pendingTurn,
        context: [...mergePromptContexts(messages), ...documents],
        takeSystemEvents: true,
        isSteered: backlogEntry && (() => backlogEntry.isSteered()),
        onApprovalRequest: (approval) => sendApprovalPrompt({ sender, logger }, turn, approval),
        onModelSelected: options.onModelSelected,
        async onAdopted({ replayed }) {
          // A replay stores no pending-turn record, so the claim must remain until the reply is delivered.
          if (!replayed) await claim.adopt();
          onMessageStored();
          // A replay does not store `prompt` either, so the merged messages retain their own turns.
          if (!replayed) await backlogEntry?.markStored(mergedEntries, () => agent.abort({ runId }));
        },
      },
    );
    return isCancelled ? undefined : appendUsageFooter(agent.sessionModels, { message, entry, agentMeta }, payloads);
  }

  /** Passes `error` to `onTurnError`, or logs it and returns an error reply that does not reveal it. */
  async function reportTurnError(
    { message, options, pendingReply }: TurnContext,
    error: unknown,
  ): ReturnType<GenerateReply> {
    if (isModelOutage(error)) pendingReply.markOutage(error);
    if (options.onTurnError) {
      await invokeCallback(logger, () => options.onTurnError?.(error));
      return undefined;
    }
    logger.error(`The turn for sessionKey "${message.target.sessionKey}" failed: ${getErrorMessage(error)}`);
    if (isModelOutage(error)) return [STATUS_REPLIES.modelOutage];
    return [errorCode(error) === "SESSION_CORRUPT" ? STATUS_REPLIES.corruptSession : STATUS_REPLIES.failed];
  }

  return {
    generateWithAgent,

    async generateWithResolver({ message, options, claim, output, signal }, resolveReply) {
      const verbose = resolveVerboseLevel(message, await sessions.get(message.target)) !== "off";
      await claim.adopt();
      const reply = await resolveReply({
        ...options,
        abortSignal: signal,
        onBlockReply: async (payload) => void output.send("block", payload),
        async onToolResult(payload) {
          if (verbose || hasNonTextContent(payload)) output.send("tool", payload);
        },
      });
      if (reply) return [reply].flat();
      return commandRunner.isUnauthorized(message) ? undefined : [];
    },
  };
}
