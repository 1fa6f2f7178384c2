import type { Agent, ReplyDispatchContext } from "@oc/agent";
import { type Logger, raceWithSignal, trimToUndefined } from "@oc/core";
import { isSendAllowed } from "../config/send-policy.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import { buildHookContext } from "../model/turn-target.ts";
import type { DispatchResult } from "../outbound/dispatcher-types.ts";
import { isAbortedByClose } from "./session-queue.ts";
import type { TurnContext } from "./turn-context.ts";

interface DispatchHooksDeps {
  hooks: Pick<Agent["hooks"], "has" | "run">;
  logger: Logger;
}

/** Fires the `message:transcribed` and `message:preprocessed` events of `registerHook`. */
function reportPreprocessing(hooks: DispatchHooksDeps["hooks"], message: InboundMessage): void {
  if (!hooks.has("message_preprocessed") && !hooks.has("message_transcribed")) return;
  const { target, sender, group } = message;
  const transcript = trimToUndefined(message.context.Transcript);
  const event = {
    from: sender.address,
    to: target.to,
    body: message.rawText,
    bodyForAgent: message.agentText,
    timestamp: message.timestamp,
    messageId: message.id,
    senderId: sender.id,
    senderName: sender.name,
    senderUsername: sender.username,
    provider: target.channel,
    media: message.attachments,
  };
  const context = buildHookContext(target);
  if (transcript) void hooks.run("message_transcribed", { ...event, transcript }, context);
  void hooks.run(
    "message_preprocessed",
    { ...event, transcript, isGroup: Boolean(group), groupId: group?.id },
    context,
  );
}

function createDispatchContext(
  { message, options, output, signal }: TurnContext,
  logger: Logger,
): ReplyDispatchContext {
  const logProgress = (detail: string): void =>
    logger.debug(`reply_dispatch for sessionKey "${message.target.sessionKey}": ${detail}`);
  return {
    cfg: message.config,
    abortSignal: signal,
    dispatcher: {
      sendFinalReply: (payload) => output.send("final", payload),
      sendBlockReply: (payload) => output.send("block", payload),
      sendToolResult: (payload) => output.send("tool", payload),
      getQueuedCounts: () => output.getQueuedCounts(),
      waitForIdle: async () => void (await output.flush()),
    },
    onReplyStart: output.isMuted ? undefined : options.onReplyStart,
    recordProcessed: (outcome, details) => logProgress([outcome, details?.reason, details?.error].join(" ").trim()),
    markIdle: logProgress,
  };
}

/** Runs the hooks that precede commands and the model. Resolves to the turn's result if `reply_dispatch` ends it. */
export async function runDispatchHooks(
  { hooks, logger }: DispatchHooksDeps,
  turn: TurnContext,
): Promise<DispatchResult | undefined> {
  const { message, options, claim, output, signal } = turn;
  reportPreprocessing(hooks, message);
  if (!hooks.has("reply_dispatch")) return undefined;

  const { config, target } = message;
  const event = {
    ctx: { ...message.context },
    sessionKey: target.sessionKey,
    runId: options.runId,
    inboundAudio: message.attachments.some(({ contentType }) => contentType?.startsWith("audio/")),
    shouldRouteToOriginating: false,
    originatingChannel: target.channel,
    originatingTo: target.to,
    sendPolicy: isSendAllowed(config, target) ? "allow" : "deny",
  } as const;
  const handling = hooks.run("reply_dispatch", event, createDispatchContext(turn, logger));
  const result = await raceWithSignal(handling, signal).catch(() => undefined);
  if (!result?.handled && !signal.aborted) return undefined;
  if (!result?.handled && (isAbortedByClose(signal) || options.abortSignal?.aborted)) await claim.cancel();
  const delivered = await output.flush();
  if (!result?.handled) return delivered;
  return {
    ...delivered,
    queuedFinal: result.queuedFinal ?? delivered.queuedFinal,
    counts: result.counts ?? delivered.counts,
  };
}
