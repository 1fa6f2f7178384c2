import { type Clock, errorCode, getErrorMessage, LinkedAbort, type Logger, lazy, type Observer } from "@oc/core";
import { areRepliesVisible, isSendAllowed } from "../config/send-policy.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyOptions } from "../model/reply-options.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { buildHookContext, getReplyOrderKey } from "../model/turn-target.ts";
import type { DispatchResult, ReplyDispatcher } from "../outbound/dispatcher-types.ts";
import { createHookFilter, type HookFilterDeps } from "../outbound/hook-filter.ts";
import { createEmptyResult, TurnOutput } from "../outbound/turn-output.ts";
import type { ExpiringSet } from "../registry/expiring-set.ts";
import { Backlog } from "./backlog.ts";
import type { CommandRunner } from "./command-runner.ts";
import { runDispatchHooks } from "./dispatch-hooks.ts";
import { IngressClaim } from "./ingress-claim.ts";
import type { PendingReplies } from "./pending-reply.ts";
import type { Recovery } from "./recovery.ts";
import { isAbortedByClose, type SessionQueue } from "./session-queue.ts";
import type { GenerateReply, TurnContext } from "./turn-context.ts";
import { STATUS_REPLIES } from "./turn-failures.ts";

export interface MessageProcessorDeps extends HookFilterDeps {
  commandRunner: Pick<CommandRunner, "handleStopRequest" | "handleApproval" | "handleStatusDuringRun">;
  /** Identifies the messages that the agent replies to. */
  generateWithAgent: GenerateReply;
  sessionQueue: SessionQueue;
  recovery: Pick<Recovery, "recoverSession" | "retryUndelivered">;
  pendingReplies: Pick<PendingReplies, "createHandle">;
  /** The inbound messages whose turn is running or has run. */
  dedupeKeys: ExpiringSet;
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

/** Takes one message to its delivered reply. Resolves after the last delivery. */
export type ProcessMessage = (
  message: InboundMessage,
  params: { options: ReplyOptions; dispatcher: ReplyDispatcher; generateReply: GenerateReply },
) => Promise<DispatchResult>;

/** The functions inside are in execution order: each calls only those below it. */
export function createMessageProcessor(deps: MessageProcessorDeps): ProcessMessage {
  const { hooks, commandRunner, sessionQueue, recovery, pendingReplies, dedupeKeys, clock, logger } = deps;
  const backlog = new Backlog({ clock, logger });

  /** Step 1: drops a duplicate. After the other steps, it settles the ingress claim. */
  const processMessage: ProcessMessage = async (message, { options, dispatcher, generateReply }) => {
    const { config, target, dedupeKey } = message;
    const allowRedelivery = (): void => dedupeKeys.delete(dedupeKey);
    const claim = new IngressClaim(options.turnAdoptionLifecycle, { clock, logger, onLost: allowRedelivery });
    if (dedupeKeys.has(dedupeKey)) return claim.adopt().then(createEmptyResult);
    if (dedupeKey) dedupeKeys.add(dedupeKey);

    const isSuppressed = options.suppressDelivery || message.isRoomEvent;
    const canDeliver = !isSuppressed && isSendAllowed(config, target) && areRepliesVisible(config, target);
    const hookFilter = canDeliver ? createHookFilter(deps, target, options.abortSignal) : undefined;
    const output = new TurnOutput(dispatcher, hookFilter);
    try {
      const result = await scheduleTurn({ message, options, claim, output }, generateReply);
      await (claim.signal?.aborted ? claim.cancel() : claim.adopt());
      if (claim.isLost) allowRedelivery();
      return result;
    } catch (error) {
      allowRedelivery();
      const isRevoked = claim.signal?.aborted && error === claim.signal.reason;
      const isClosed = errorCode(error) === "CHANNEL_CLOSED";
      await (isRevoked || isClosed ? claim.cancel() : claim.fail(error));
      if (isClosed && !claim.isDurable) await sendImmediately(output, STATUS_REPLIES.hostClosed);
      if (isRevoked) return createEmptyResult();
      throw error;
    }
  };

  /** Step 2: runs the inbound hooks, and queues the turn behind the session's earlier and pending turns. */
  async function scheduleTurn(
    context: Omit<TurnContext, "pendingReply" | "followsUndelivered" | "signal">,
    generateReply: GenerateReply,
  ): Promise<DispatchResult> {
    const { message, options, claim, output } = context;
    const { target, dedupeKey } = message;
    const hookReply = runInboundHooks(message);

    // A stop request and `/approve` bypass the queue, because they must reach the turn that is running.
    const stopReply = commandRunner.handleStopRequest(message);
    if (stopReply) return sendImmediately(output, stopReply);
    const approvalReply = commandRunner.handleApproval(message);
    if (approvalReply)
      return approvalReply.then((reply) => (reply ? sendImmediately(output, reply) : createEmptyResult()));
    const isDeferred = sessionQueue.isBusy(target);
    const isForAgent = generateReply === deps.generateWithAgent && !hooks.has("reply_dispatch");
    const getStatusReply = isDeferred && isForAgent && commandRunner.handleStatusDuringRun(message);
    if (getStatusReply) return sendImmediately(output, (await hookReply) ?? (await getStatusReply()));
    if (isDeferred && !claim.defer()) return createEmptyResult();
    const backlogEntry = backlog.add({ message, options, claim, isMuted: output.isMuted, isForAgent, isDeferred });

    // Both tasks are enqueued before the hooks resolve, so that a slow hook cannot reorder a chat.
    const blockedKeys = new Set<string>();
    const mustSkip = recovery.recoverSession(target, blockedKeys, dedupeKey);
    const turnResult = sessionQueue.run(
      target,
      async (queueSignal) => {
        if ((await mustSkip) || (await hookReply) || backlogEntry?.start() === false) return createEmptyResult();
        using controller = new LinkedAbort(queueSignal, options.abortSignal);
        const turn = {
          message,
          options,
          claim,
          output,
          backlogEntry,
          pendingReply: pendingReplies.createHandle(),
          followsUndelivered: blockedKeys.size > 0 && blockedKeys.has(getReplyOrderKey(target)),
          signal: controller.signal,
        };
        return await generateAndDeliver(turn, generateReply);
      },
      claim.signal,
    );
    // Prevents an unhandled rejection if the result is never awaited.
    void turnResult.catch(() => {}).then(() => backlogEntry && backlog.remove(backlogEntry));
    claim.markQueued();

    const reply = await hookReply;
    if (reply) return sendImmediately(output, reply);
    if (!backlogEntry) return turnResult;
    backlogEntry.markReady();
    // The turn that contains a merged message is responsible for it, even if the host closes.
    return turnResult.catch((error: unknown) => (backlogEntry.isMerged ? createEmptyResult() : Promise.reject(error)));
  }

  /** Step 3: generates the reply and delivers it. If the reply remains undelivered, its record is left for recovery. */
  async function generateAndDeliver(turn: TurnContext, generateReply: GenerateReply): Promise<DispatchResult> {
    const { message, options, claim, output, pendingReply, signal } = turn;
    let deliveryPending = false;
    try {
      const hookResult = await runDispatchHooks({ hooks, logger }, turn);
      if (hookResult) return hookResult;
      const payloads = await generateReply(turn);
      const isBlocked = turn.followsUndelivered && payloads !== undefined && (await retryEarlierReplies(turn));
      // Verify the pending-turn lock before an error reply: it may have expired while this process was suspended.
      if (payloads?.some(({ isError }) => isError)) await pendingReply.verify();
      // A reply that is ready when the host closes is still delivered.
      if (payloads && (!signal.aborted || isAbortedByClose(signal))) {
        if (isBlocked) {
          deliveryPending = true;
          pendingReply.markBlocked(payloads);
          return await output.flush();
        }
        for (const payload of payloads) output.send("final", payload);
        if (!output.hasQueuedReply && message.target.chatType === "direct")
          output.send("final", STATUS_REPLIES.noReply);
      }
      const result = await output.flush();
      deliveryPending = Boolean(result.failedCounts?.final) || (isAbortedByClose(signal) && !result.queuedFinal);
      if (!payloads && (isAbortedByClose(signal) || options.abortSignal?.aborted)) await claim.cancel();
      return result;
    } catch (error) {
      // Before adoption the ingress queue retries the message. After it, only recovery can.
      deliveryPending = pendingReply.isOpen() && claim.isAdopted;
      if (!deliveryPending) throw error;
      logger.warn(`The turn for sessionKey "${message.target.sessionKey}" will be resumed: ${getErrorMessage(error)}`);
      return createEmptyResult();
    } finally {
      await output.flush().finally(() => pendingReply.settle({ deliveryPending, isAdopted: claim.isAdopted }));
    }
  }

  /**
   * Attempts the chat's earlier replies, because the channel may have come back during the turn. Resolves to whether
   * the turn's reply must wait for them. A reply without a stored record, such as a command's, cannot wait.
   */
  async function retryEarlierReplies({ message, claim, output, pendingReply, signal }: TurnContext): Promise<boolean> {
    const canWait = pendingReply.isOpen() && claim.isAdopted;
    // The notice takes the path of the turn's reply, which may work while the `outbound` adapter does not.
    async function probeChannel(): Promise<boolean> {
      output.send("final", STATUS_REPLIES.replyDelayed);
      return (await output.flush()).queuedFinal;
    }
    const maySend = await recovery.retryUndelivered(message.target, signal, canWait ? lazy(probeChannel) : undefined);
    return canWait && !maySend;
  }

  /** Runs `message_received` and `before_dispatch`. Resolves to the reply of a hook that handled the message. */
  async function runInboundHooks(message: InboundMessage): Promise<ReplyPayload | undefined> {
    const { target, sender, id: messageId, timestamp } = message;
    const { channel, sessionKey, threadId, to } = target;
    const event = { content: message.command.text, senderId: sender.id, timestamp, messageId, sessionKey };
    const metadata = { to, provider: channel, threadId, messageId, senderId: sender.id, senderName: sender.name };
    void hooks.run("message_received", { ...event, from: sender.address ?? "", metadata }, buildHookContext(target));
    const dispatchEvent = { ...event, body: message.agentText, channel, isGroup: target.chatType !== "direct" };
    const result = await hooks.run("before_dispatch", dispatchEvent, buildHookContext(target));
    return result?.handled ? { text: result.text } : undefined;
  }

  return (message, params) =>
    deps.observer.observe("message", { channelId: message.target.channel }, () => processMessage(message, params));
}

function sendImmediately(output: TurnOutput, reply: ReplyPayload): Promise<DispatchResult> {
  output.send("final", reply);
  return output.flush();
}
