import type { Delivery } from "@oc/agent";
import type { Config, ConfigService } from "@oc/config";
import { type Clock, computeBackoff, errorCode, getErrorMessage, type Logger, raceWithSignal, sleep } from "@oc/core";
import type { PendingTurn, PendingTurns, TranscriptId } from "@oc/transcript-runtime";
import { isHeartbeatVisible } from "../config/send-policy.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { getReplyOrderKey, getSessionQueueKey, resolveChatType, type TurnTarget } from "../model/turn-target.ts";
import type { AdapterSender, SendRequest } from "../outbound/adapter-sender.ts";
import { applyDirectives } from "../outbound/directives.ts";
import { resolveHeartbeatTarget } from "../outbound/heartbeat-target.ts";
import { getLastRoute } from "../session/entry-patches.ts";
import { type DeliveryState, type PendingReplies, type PendingReply, toStoredReply } from "./pending-reply.ts";
import { clearDelivered, writeOutcome } from "./record-writes.ts";

/** With the 5 s between two scans, attempts are at most 2 minutes apart. */
const RETRY_BACKOFF = { initialMs: 5000, maxMs: 110_000 };
const RETRY_PERIOD_MS = 86_400_000;
/** The first and the last attempt repeat a request for 15 s, because the channel may be connecting after a start. */
const MAX_REQUEST_ATTEMPTS = 5;
const REQUEST_BACKOFF = { initialMs: 1000, maxMs: 8000 };
const MAX_ERROR_LENGTH = 1000;

interface RedeliveryDeps {
  pendingTurns: Pick<PendingTurns, "open">;
  pendingReplies: Pick<PendingReplies, "list" | "saveBlocked">;
  sender: AdapterSender;
  config: Pick<ConfigService, "current" | "redactor">;
  clock: Clock;
  logger: Logger;
}

interface SendParams {
  config: Config;
  target: TurnTarget;
  payloads: ReplyPayload[];
  /** The number of initial requests to skip, because an earlier attempt made them. */
  sentCount: number;
  maxRequestAttempts: number;
  signal?: AbortSignal;
}

type SendFailure = Pick<DeliveryState, "payloads" | "sentCount"> & { error: unknown; startedAt: number };

/**
 * Sends a notice to a chat, and resolves to whether the channel accepted it. That distinguishes an outage from the
 * rejection of one reply, without sending a later reply out of order.
 */
export type ProbeChannel = () => Promise<boolean>;

/** Sends finished replies through the `outbound` adapter, and stores those that fail for a retry. */
export interface Redelivery {
  /** Whether the reply's backoff has ended. */
  isDue(state: DeliveryState): boolean;
  /**
   * Makes one attempt, and then deletes or updates `record` and releases it. `probeChannel` is passed if a later reply
   * waits, and is called after a failure. Of the failures, only `failed` blocks later replies: `rejected` means that the
   * channel is up, and `unsaved` that the adapter cannot store the reply. If `signal` aborts, it rejects and `record`
   * remains owned.
   */
  attempt(
    record: PendingTurn,
    reply: PendingReply,
    payloads: ReplyPayload[],
    options: { signal: AbortSignal; probeChannel?: ProbeChannel },
  ): Promise<"delivered" | "failed" | "rejected" | "unsaved">;
  /** Sends a status reply without storing it, and resolves to whether it was sent. A failure is logged. */
  sendNotice(target: TurnTarget, notice: ReplyPayload): Promise<boolean>;
  /**
   * Sends to the last recorded route of the delivery's session. If that fails, or an earlier reply to the chat is
   * undelivered, it stores the reply for a retry.
   */
  sendToLastRoute(delivery: Delivery): Promise<void>;
  /** Makes one attempt, stores nothing, and rejects if it fails. Returns `false` if the send policy or a hook cancelled it. */
  sendOnce(target: Omit<TurnTarget, "chatType"> & { chatType?: string }, payloads: ReplyPayload[]): Promise<boolean>;
}

export function createRedelivery(deps: RedeliveryDeps): Redelivery {
  const { pendingTurns, pendingReplies, sender, clock, logger } = deps;

  /** Whether `state` belongs to a running retry period, and not to a resubmitted dead letter. */
  const isRetrying = (state: DeliveryState | undefined): state is DeliveryState => state?.nextAttemptAt !== undefined;
  const hasExpired = (state: DeliveryState): boolean => clock.now() - state.firstFailedAt >= RETRY_PERIOD_MS;

  async function runWithRetry(request: SendRequest, params: SendParams): ReturnType<SendRequest> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await raceWithSignal(request(), params.signal);
      } catch (error) {
        if (attempt === params.maxRequestAttempts || errorCode(error) === "CHANNEL_TIMEOUT") throw error;
        await sleep(clock, computeBackoff(REQUEST_BACKOFF, attempt), params.signal);
      }
    }
  }

  async function trySend(params: SendParams): Promise<SendFailure | undefined> {
    const { config, target, payloads } = params;
    const startedAt = clock.now();
    let requestCount = 0;
    try {
      await sender.send(config, target, payloads, async (request) => {
        const result = requestCount < params.sentCount ? undefined : await runWithRetry(request, params);
        requestCount++;
        return result;
      });
      return undefined;
    } catch (error) {
      return { error, startedAt, payloads, sentCount: Math.max(requestCount, params.sentCount) };
    }
  }

  function saveFailure(
    record: PendingTurn,
    reply: PendingReply,
    { error, startedAt, payloads, sentCount }: SendFailure,
    { isRejected, ...options }: { failed?: boolean; isRejected?: boolean; transcript?: TranscriptId },
  ): Promise<boolean> {
    const previous = isRetrying(reply.delivery) ? reply.delivery : { failureCount: 0, firstFailedAt: startedAt };
    const failureCount = previous.failureCount + 1;
    const nextAttemptAt = options.failed ? undefined : startedAt + computeBackoff(RETRY_BACKOFF, failureCount);
    const lastError = deps.config.redactor.redactText(getErrorMessage(error)).slice(0, MAX_ERROR_LENGTH);
    const summary = `The reply for sessionKey "${reply.target.sessionKey}" could not be delivered`;
    if (options.failed)
      logger.error(`${summary} for 24 hours, and is a dead letter (see oc ingress list): ${lastError}`);
    else logger.warn(`${summary} in attempt ${failureCount}, and will be retried: ${lastError}`);
    const { firstFailedAt } = previous;
    const delivery = { payloads, sentCount, failureCount, firstFailedAt, nextAttemptAt, lastError, isRejected };
    return writeOutcome(record, () => record.save(toStoredReply({ ...reply, delivery }), options), deps);
  }

  const sendOnce: Redelivery["sendOnce"] = async (route, rawPayloads) => {
    const target = { ...route, chatType: resolveChatType(route.chatType, route.sessionKey) };
    const payloads = rawPayloads.map((payload) => applyDirectives(payload, undefined));
    let hasSent = false;
    await sender.send(deps.config.current(), target, payloads, (request) => {
      hasSent = true;
      return request();
    });
    return hasSent;
  };

  async function hasUndeliveredReply(target: TurnTarget): Promise<boolean> {
    const orderKey = getReplyOrderKey(target);
    const isBlocking = ({ delivery, target }: PendingReply): boolean =>
      delivery !== undefined && !delivery.isRejected && getReplyOrderKey(target) === orderKey;
    // A storage outage must not lose a reply that the channel would accept.
    const records = await pendingReplies.list(target).catch((error: unknown) => {
      logger.warn(
        `Cannot list the undelivered replies of sessionKey "${target.sessionKey}": ${getErrorMessage(error)}`,
      );
      return [];
    });
    return records.some(({ reply }) => isBlocking(reply));
  }

  return {
    sendOnce,

    isDue({ nextAttemptAt = 0 }) {
      const remainingMs = nextAttemptAt - clock.now();
      // A longer wait results from clock skew or a clock change.
      return remainingMs <= 0 || remainingMs > RETRY_BACKOFF.maxMs;
    },

    async attempt(record, reply, payloads, { signal, probeChannel }) {
      const { target, delivery } = reply;
      const isLastAttempt = isRetrying(delivery) && hasExpired(delivery);
      const sendFrom = (sentCount: number, maxRequestAttempts: number) =>
        trySend({ config: deps.config.current(), target, payloads, sentCount, maxRequestAttempts, signal });
      let isRejected = isRetrying(delivery) ? delivery.isRejected : undefined;
      let failure = await sendFrom(
        delivery?.sentCount ?? 0,
        isRetrying(delivery) && !isLastAttempt ? 1 : MAX_REQUEST_ATTEMPTS,
      );
      if (failure && probeChannel && !isRejected && !signal.aborted && (await raceWithSignal(probeChannel(), signal))) {
        // The outage may have ended between the failure and the notice.
        failure = await sendFrom(failure.sentCount, MAX_REQUEST_ATTEMPTS);
        isRejected = true;
      }
      if (!failure) return clearDelivered(record, deps).then(() => "delivered");
      signal.throwIfAborted();
      if (!(await saveFailure(record, reply, failure, { failed: isLastAttempt, isRejected }))) return "unsaved";
      return isRejected ? "rejected" : "failed";
    },

    sendNotice: (target, notice) =>
      sendOnce(target, [notice]).catch((error: unknown) => {
        logger.warn(`Cannot send a status reply for sessionKey "${target.sessionKey}": ${getErrorMessage(error)}`);
        return false;
      }),

    async sendToLastRoute({ config, agentId, sessionKey, entry, payloads: rawPayloads, heartbeat, route }) {
      const chatType = resolveChatType(entry.chatType, sessionKey);
      const last = { ...(route ?? getLastRoute(entry, sessionKey)), agentId, sessionKey, chatType };
      const target = heartbeat ? resolveHeartbeatTarget(config, last, heartbeat, sender.canSend) : last;
      if (heartbeat && !isHeartbeatVisible(config, target, heartbeat)) return;
      const payloads = rawPayloads.map((payload) => applyDirectives(payload, undefined));
      // A record that has a delivery state is never run, so these two fields only satisfy the stored format.
      const reply: PendingReply = { target, idempotencyKey: "", runParams: { agentId, sessionKey, trigger: "user" } };
      const openRecord = () => pendingTurns.open(null, getSessionQueueKey(target));
      const transcript = { agentId, sessionKey, sessionId: entry.sessionId };
      if (sender.canSend(target) && (await hasUndeliveredReply(target)))
        return pendingReplies.saveBlocked(await openRecord(), reply, payloads, transcript);
      const failure = await trySend({ config, target, payloads, sentCount: 0, maxRequestAttempts: 1 });
      if (!failure) return;
      if (errorCode(failure.error) === "CHANNEL_NO_OUTBOUND") throw failure.error;
      if (!(await saveFailure(await openRecord(), reply, failure, { transcript }))) throw failure.error;
    },
  };
}
