import type { Agent } from "@oc/agent";
import {
  type Clock,
  computeBackoff,
  errorCode,
  getErrorMessage,
  type Logger,
  type Observer,
  repeat,
  sleep,
} from "@oc/core";
import type { PendingTurn } from "@oc/transcript-runtime";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { getReplyOrderKey, type TurnTarget } from "../model/turn-target.ts";
import type { AdapterSender } from "../outbound/adapter-sender.ts";
import { ExpiringSet } from "../registry/expiring-set.ts";
import { createApprovalPrompt } from "./approve-command.ts";
import { type PendingReplies, type PendingReply, parseStoredReply } from "./pending-reply.ts";
import type { ProbeChannel, Redelivery } from "./redelivery.ts";
import { runAgent } from "./run-agent.ts";
import { isAbortedByClose, type SessionQueue } from "./session-queue.ts";
import { isModelOutage, isTransientStorageError, STATUS_REPLIES } from "./turn-failures.ts";

const SCAN_INTERVAL_MS = 5000;
/** The delay before this host retries a turn whose recovery failed. */
const RETRY_BACKOFF_MS = 60_000;
/** Includes the first attempt. It bounds the restarts that a turn which crashes its host can cause. */
const MAX_TURN_ATTEMPTS = 5;
const BACKOFF = { initialMs: 1000, maxMs: RETRY_BACKOFF_MS };

interface RecoveryDeps {
  agent: Pick<Agent, "run">;
  pendingReplies: PendingReplies;
  sessionQueue: SessionQueue;
  sender: Pick<AdapterSender, "canSend">;
  redelivery: Pick<Redelivery, "isDue" | "attempt" | "sendNotice" | "sendOnce">;
  dedupeKeys: ExpiringSet;
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

/** Finishes the turns whose host died or closed, and those whose reply could not be delivered. */
export interface Recovery {
  /** Scans for orphaned turns now and every 5 s. Resolves when the current ones are enqueued, ahead of new messages. */
  start(): Promise<void>;
  stop(): Promise<void>;
  /**
   * Enqueues a task on the session queue of `target`. The task waits for pending turns that live hosts own, and resumes
   * orphaned ones. Resolves to `true` if the message with `dedupeKey` must be skipped: the task was aborted, or it
   * resumed that same message, whose host died before it completed the ingress event. `blockedKeys` receives the
   * `getReplyOrderKey` of each chat whose later replies must wait for an undelivered one.
   */
  recoverSession(target: TurnTarget, blockedKeys: Set<string>, dedupeKey?: string): Promise<boolean> | undefined;
  /**
   * Attempts the undelivered replies to the chat of `target` in order, and resolves to whether a later reply may be
   * sent. The caller runs in its session queue.
   */
  retryUndelivered(target: TurnTarget, signal: AbortSignal, probeChannel?: ProbeChannel): Promise<boolean>;
}

interface FinishOptions {
  /** The chats whose replies are stored without an attempt. A failed delivery adds its chat. */
  blockedKeys: Set<string>;
  signal: AbortSignal;
  probeChannel?: ProbeChannel;
}

const listDedupeKeys = ({ dedupeKey, mergedKeys = [] }: PendingReply): string[] =>
  dedupeKey ? [dedupeKey, ...mergedKeys] : mergedKeys;

export function createRecovery(deps: RecoveryDeps): Recovery {
  const { agent, pendingReplies, sessionQueue, sender, redelivery, dedupeKeys, clock, logger } = deps;
  /** The records whose recovery failed recently. They are skipped, and block no later message. */
  const backoffIds = new ExpiringSet(clock, RETRY_BACKOFF_MS);
  let stopScanTimer: (() => void) | undefined;
  let currentScan: Promise<void> | undefined;

  const isDue = ({ delivery }: PendingReply): boolean => !delivery || redelivery.isDue(delivery);
  const canRecover = (id: string, { target }: PendingReply): boolean => !backoffIds.has(id) && sender.canSend(target);

  function startScan(): Promise<void> {
    currentScan = takeOverOrphans().catch((error: unknown) =>
      logger.error(`Could not scan for pending turns: ${getErrorMessage(error)}`),
    );
    return currentScan;
  }

  async function takeOverOrphans(): Promise<void> {
    const records = await pendingReplies.list();
    for (const [orderKey, chatRecords] of Map.groupBy(records, ({ reply }) => getReplyOrderKey(reply.target))) {
      /** Whether an earlier record of the chat is in backoff, or belongs to another host. */
      let isBlocked = false;
      for (const [index, { id, reply }] of chatRecords.entries()) {
        if (!canRecover(id, reply) || sessionQueue.isBusy(reply.target)) continue;
        // A blocked turn that is unfinished is still resumed, and its reply is stored.
        const mustFinish = !reply.delivery || (!isBlocked && isDue(reply));
        const record = mustFinish && (await pendingReplies.takeOver(id));
        if (record) {
          const isAwaited = chatRecords.slice(index + 1).some(({ reply }) => reply.delivery);
          const probeChannel = () => redelivery.sendNotice(reply.target, STATUS_REPLIES.replyDelayed);
          const blockedKeys = new Set(isBlocked ? [orderKey] : []);
          await enqueueOrphan(record, reply, { blockedKeys, probeChannel: isAwaited ? probeChannel : undefined });
        }
        isBlocked ||= !reply.delivery?.isRejected;
      }
    }
  }

  async function enqueueOrphan(
    record: PendingTurn,
    reply: PendingReply,
    options: Omit<FinishOptions, "signal">,
  ): Promise<void> {
    const { target } = reply;
    // A message that arrived during `takeOver` waits for this record's lock, so queueing behind it would deadlock.
    if (sessionQueue.isBusy(target)) return record.release();
    // The previous host may have died before it completed the ingress event, which is then redelivered.
    for (const key of listDedupeKeys(reply)) dedupeKeys.add(key);
    sessionQueue
      .run(target, (signal) => finishTurn(record, { ...options, signal }), record.signal)
      .catch(() => record.release())
      .catch((error: unknown) =>
        logger.warn(`Could not release the pending turn "${record.id}": ${getErrorMessage(error)}`),
      );
    // Recovers the session's other records. If it fails, the next scan finds them.
    void recoverSession(target, options.blockedKeys);
  }

  /** Each host locks a session's records in the same order, so none passes a record that another is sending. */
  function recoverSession(
    target: TurnTarget,
    blockedKeys: Set<string>,
    dedupeKey?: string,
  ): Promise<boolean> | undefined {
    if (!sender.canSend(target)) return undefined;
    const mustSkip = sessionQueue.run(target, async (signal) => {
      let isSameMessage = false;
      for (const { id, reply } of await pendingReplies.list(target)) {
        const mustFinish = canRecover(id, reply) && !mustWait(reply, blockedKeys);
        const record = mustFinish && (await pendingReplies.waitAndTakeOver(id, signal));
        if (!record && !reply.delivery) continue;
        for (const key of listDedupeKeys(reply)) {
          dedupeKeys.add(key);
          isSameMessage ||= key === dedupeKey;
        }
        if (record) await finishTurn(record, { blockedKeys, signal: record.signal });
      }
      return isSameMessage || signal.aborted;
    });
    // Prevents an unhandled rejection if the result is never awaited.
    mustSkip.catch(() => {});
    return mustSkip;
  }

  /** A reply that blocks later ones is attempted even in backoff, so that they follow as soon as the channel is back. */
  function mustWait(reply: PendingReply, blockedKeys: Set<string>): boolean {
    if (!reply.delivery) return false;
    return blockedKeys.has(getReplyOrderKey(reply.target)) || (reply.delivery.isRejected === true && !isDue(reply));
  }

  const retryUndelivered: Recovery["retryUndelivered"] = async (target, signal, probeChannel) => {
    const orderKey = getReplyOrderKey(target);
    const blockedKeys = new Set<string>();
    for (const { id, reply } of await pendingReplies.list(target)) {
      if (!reply.delivery || getReplyOrderKey(reply.target) !== orderKey) continue;
      if (!canRecover(id, reply) || mustWait(reply, blockedKeys)) continue;
      const record = await pendingReplies.waitAndTakeOver(id, signal);
      if (record) await finishTurn(record, { blockedKeys, signal: record.signal, probeChannel });
      else if (signal.aborted) return false;
    }
    return blockedKeys.size === 0;
  };

  function finishTurn(record: PendingTurn, options: FinishOptions): Promise<void> {
    // Parsed again, because another host may have updated the record since it was listed.
    const { reply } = parseStoredReply(record.data);
    if (!reply) return record.release();
    const input = { channelId: reply.target.channel, isRecovery: true, traceParent: reply.traceParent };
    return deps.observer.observe("message", input, () => resumeAndDeliver(record, reply, options));
  }

  async function resumeAndDeliver(
    record: PendingTurn,
    reply: PendingReply,
    { blockedKeys, signal, probeChannel }: FinishOptions,
  ): Promise<void> {
    const turnName = `The pending turn for sessionKey "${reply.target.sessionKey}"`;
    const isAbandoned = !reply.delivery && record.attempts - (reply.outage?.attemptCount ?? 0) > MAX_TURN_ATTEMPTS;
    if (isAbandoned) logger.error(`${turnName} is abandoned after ${MAX_TURN_ATTEMPTS} attempts`);
    try {
      const payloads = isAbandoned
        ? [STATUS_REPLIES.failed]
        : (reply.delivery?.payloads ?? (await resumeTurn(reply, signal)));
      const orderKey = getReplyOrderKey(reply.target);
      if (blockedKeys.has(orderKey))
        return await (reply.delivery ? record.release() : pendingReplies.saveBlocked(record, reply, payloads));
      const outcome = await redelivery.attempt(record, reply, payloads, { signal, probeChannel });
      if (outcome === "failed") blockedKeys.add(orderKey);
      if (outcome === "unsaved") backoffIds.add(record.id);
    } catch (error) {
      if (isAbortedByClose(signal)) return record.release();
      // The reply is still undelivered, so the rejection must keep later messages from overtaking it.
      if (errorCode(signal.reason) === "PLUGIN_STATE_LEASE_LOST") throw signal.reason;
      // A stop request or a session reset has ended the conversation that the reply belongs to.
      if (signal.aborted || errorCode(error) === "AGENT_NOTHING_TO_RESUME")
        return record.clear().finally(record.release);
      if (isModelOutage(error)) {
        logger.error(`${turnName} failed: ${getErrorMessage(error)}`);
        // The chat of a resubmitted turn has already been notified.
        if (!reply.outage) await redelivery.sendNotice(reply.target, STATUS_REPLIES.modelOutage);
        return pendingReplies.saveOutage(record, reply, error);
      }
      logger.warn(`${turnName} failed and will be retried: ${getErrorMessage(error)}`);
      backoffIds.add(record.id);
      await record.release();
    }
  }

  /** Retries transient storage errors in place, so that they count no attempt and the turn keeps its queue position. */
  async function resumeTurn(reply: PendingReply, signal: AbortSignal): Promise<ReplyPayload[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        const { payloads, isCancelled } = await runAgent(
          agent,
          reply,
          { prompt: "", abortSignal: signal },
          {
            resume: true,
            onApprovalRequest: (approval) => redelivery.sendOnce(reply.target, [createApprovalPrompt(approval)]),
          },
        );
        if (isCancelled) signal.throwIfAborted();
        return payloads;
      } catch (error) {
        if (signal.aborted || !isTransientStorageError(error)) throw error;
        logger.warn(`Retrying a pending turn after a storage error: ${getErrorMessage(error)}`);
        await sleep(clock, computeBackoff(BACKOFF, attempt), signal);
      }
    }
  }

  return {
    recoverSession,
    retryUndelivered,
    start() {
      stopScanTimer ??= repeat(clock, SCAN_INTERVAL_MS, startScan);
      return startScan();
    },
    async stop() {
      stopScanTimer?.();
      await currentScan;
    },
  };
}
