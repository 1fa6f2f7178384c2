import type { RunParams } from "@oc/agent";
import { BoundedMap, type Clock, getErrorMessage, isRecord, type Json, type Logger, type Observer } from "@oc/core";
import type { PendingTurn, PendingTurnRecord, PendingTurns, TranscriptId } from "@oc/transcript-runtime";
import * as v from "valibot";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import { getSessionQueueKey, type TurnTarget } from "../model/turn-target.ts";
import { clearDelivered, writeOutcome } from "./record-writes.ts";

const MAX_REPORTED_IDS = 5000;

/** The parameters of an agent run, without the prompt, which the transcript stores. A type alias, to be `Json`. */
export type AgentRunParams = Pick<
  RunParams,
  "senderId" | "senderE164" | "senderUsername" | "senderName" | "groupId" | "groupChannel" | "groupSpace"
> & {
  agentId: string;
  sessionKey: string;
  trigger: "user";
  messageChannel?: string;
  messageProvider?: string;
  agentAccountId?: string;
  senderIsOwner?: boolean;
  extraSystemPrompt?: string;
  timeoutMs?: number;
  toolsAllow?: string[];
  conversationTools?: InboundMessage["conversationTools"];
  skillFilter?: string[];
  invokedSkill?: string;
  thinkLevel?: string;
};

const DeliveryStateSchema = v.object({
  /** The finished reply. A retry does not run the agent, so it also works after the session is reset. */
  payloads: v.array(v.custom<ReplyPayload>(isRecord)),
  /** The number of platform requests that have succeeded, which a retry skips. */
  sentCount: v.number(),
  failureCount: v.number(),
  firstFailedAt: v.number(),
  /** Absent in a dead letter, so that its resubmission starts a new retry period. */
  nextAttemptAt: v.optional(v.number()),
  lastError: v.string(),
  /** Set if the channel accepted a notice and then still rejected this reply, which therefore blocks no later one. */
  isRejected: v.optional(v.boolean()),
});

/** The state of a reply whose delivery has failed, or waits for an earlier one. Its keys are stored. */
export type DeliveryState = v.InferOutput<typeof DeliveryStateSchema>;

const OutageStateSchema = v.object({
  /** The record's `attempts` at the failure. Only later ones count towards abandoning the turn. */
  attemptCount: v.number(),
  failedAt: v.number(),
  lastError: v.string(),
});

/** What any host needs to finish a turn and deliver its reply. */
export interface PendingReply {
  target: TurnTarget;
  /** The key of the user message in the transcript. */
  idempotencyKey: string;
  runParams: AgentRunParams;
  messageId?: string;
  dedupeKey?: string;
  /** The dedupe keys of the later messages that the user message contains. */
  mergedKeys?: string[];
  /** The trace of the message, which recovery continues. */
  traceParent?: string;
  delivery?: DeliveryState;
  /** Set if a model outage has made the turn a dead letter. Its resubmission resumes the turn. */
  outage?: v.InferOutput<typeof OutageStateSchema>;
}

/** Stored as the channel plugin supplied it, so an untyped plugin's number or `null` must load too. */
const PlatformIdSchema = v.optional(v.custom<string>((id) => id === null || ["string", "number"].includes(typeof id)));

/** The stored form of a `PendingReply`. Released databases contain these keys, so they must not be renamed. */
const StoredReplySchema = v.object({
  /** Format 1 omits it. A record in any later format is left for a host that can read it. */
  version: v.optional(v.literal(1)),
  place: v.object({
    agentId: v.string(),
    sessionKey: v.string(),
    chatType: v.picklist(["direct", "group", "channel"]),
    channel: v.optional(v.string()),
    to: v.optional(v.string()),
    accountId: v.optional(v.string()),
    threadId: v.optional(v.custom<string | number>((id) => v.is(PlatformIdSchema, id))),
  }),
  idempotencyKey: v.string(),
  /** Forwarded unchanged, so that a resumed turn retains every restriction of its first attempt. */
  run: v.custom<AgentRunParams>(isRecord),
  messageId: PlatformIdSchema,
  seenKey: v.optional(v.string()),
  traceParent: v.optional(v.string()),
  mergedKeys: v.optional(v.array(v.string())),
  delivery: v.optional(DeliveryStateSchema),
  outage: v.optional(OutageStateSchema),
});

export function toStoredReply(reply: PendingReply): Json {
  const { target, runParams, dedupeKey, ...fields } = reply;
  const stored: v.InferInput<typeof StoredReplySchema> = {
    place: target,
    run: runParams,
    seenKey: dedupeKey,
    ...fields,
  };
  // `ReplyPayload` is an interface, which TypeScript does not accept as `Json`.
  return stored as unknown as Json;
}

/** Returns the reply that a record's `data` describes, or the reason why it is invalid. */
export function parseStoredReply(data: Json): { reply: PendingReply } | { reply?: undefined; reason: string } {
  const { success, output, issues } = v.safeParse(StoredReplySchema, data);
  if (!success) return { reason: `${v.getDotPath(issues[0]) ?? "its data"} is missing or invalid` };
  const { version: _, place: target, run: runParams, seenKey: dedupeKey, ...fields } = output;
  return { reply: { target, runParams, dedupeKey, ...fields } };
}

/** Returns the state of a finished reply that is not attempted, because an earlier one to its chat is undelivered. */
function createBlockedState(payloads: ReplyPayload[], now: number): DeliveryState {
  const lastError = "An earlier reply to the chat is undelivered";
  return { payloads, sentCount: 0, failureCount: 0, firstFailedAt: now, nextAttemptAt: now, lastError };
}

/**
 * A running turn's ownership of its pending-turn record. Until `open`, there is no record and each method is a no-op.
 */
export interface PendingReplyHandle {
  isOpen(): boolean;
  /** Locks a new record. `agent.run` stores the result in the same transaction as the user message. */
  open(reply: PendingReply): Promise<PendingTurn>;
  /** Rejects if the record's lock has expired or another host has taken it. */
  verify(): Promise<void>;
  /** Makes `settle` retain the record as a dead letter, because `error` is a model outage. */
  markOutage(error: unknown): void;
  /** Makes `settle` store `payloads` with a pending delivery, because they must wait for an earlier reply. */
  markBlocked(payloads: ReplyPayload[]): void;
  /** Deletes the record or, if `deliveryPending`, unlocks it for recovery. `isAdopted` selects `clearDelivered`. */
  settle(outcome: { deliveryPending: boolean; isAdopted: boolean }): Promise<void>;
}

/** Reads and writes the pending-turn records of channel turns. */
export interface PendingReplies {
  createHandle(): PendingReplyHandle;
  /** Makes the turn that the model outage `error` ended a dead letter, and releases `record`. */
  saveOutage(record: PendingTurn, reply: PendingReply, error: unknown): Promise<void>;
  /**
   * Stores `payloads` for delivery after the chat's earlier replies, and releases `record`. `transcript` is required
   * for a record that no append has stored.
   */
  saveBlocked(
    record: PendingTurn,
    reply: PendingReply,
    payloads: ReplyPayload[],
    transcript?: TranscriptId,
  ): Promise<void>;
  /**
   * Returns the records of the session of `target`, or all records, oldest first. Invalid ones are logged and skipped.
   */
  list(target?: TurnTarget): Promise<{ id: string; reply: PendingReply }[]>;
  /** Locks the record. Resolves to `undefined` if a live host owns it or it has been deleted. */
  takeOver(id: string): Promise<PendingTurn | undefined>;
  /** Waits for the record's lock. Resolves to `undefined` if its owner deletes it or `signal` aborts. */
  waitAndTakeOver(id: string, signal: AbortSignal): Promise<PendingTurn | undefined>;
}

interface PendingRepliesDeps {
  pendingTurns: PendingTurns;
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

export function createPendingReplies({ pendingTurns, observer, clock, logger }: PendingRepliesDeps): PendingReplies {
  // Recovery lists the records every few seconds, so each invalid one is logged only once.
  const reportedIds = new BoundedMap<string, true>(MAX_REPORTED_IDS);

  function parseRecord({ id, data }: PendingTurnRecord): { id: string; reply: PendingReply }[] {
    const parsed = parseStoredReply(data);
    if (parsed.reply) return [{ id, reply: parsed.reply }];
    if (!reportedIds.has(id)) logger.warn(`Skipping the pending turn "${id}": ${parsed.reason}`);
    reportedIds.set(id, true);
    return [];
  }

  function saveOutage(record: PendingTurn, reply: PendingReply, error: unknown): Promise<void> {
    const outage = { attemptCount: record.attempts, failedAt: clock.now(), lastError: getErrorMessage(error) };
    async function save(): Promise<void> {
      // An adapter without dead letters would have the turn resumed without end.
      if (!(await record.save(toStoredReply({ ...reply, outage }), { failed: true }))) return record.clear();
      logger.warn(`The turn for sessionKey "${reply.target.sessionKey}" is a dead letter (see oc ingress list)`);
    }
    return writeOutcome(record, save, { clock, logger });
  }

  const saveBlocked: PendingReplies["saveBlocked"] = async (record, reply, payloads, transcript) => {
    const data = toStoredReply({ ...reply, delivery: createBlockedState(payloads, clock.now()) });
    await writeOutcome(record, () => record.save(data, { transcript }), { clock, logger });
  };

  return {
    saveOutage,
    saveBlocked,
    createHandle() {
      /** Resolves to `undefined` if `open` has failed. */
      let opening: Promise<PendingTurn | undefined> | undefined;
      let openedReply: PendingReply | undefined;
      let outageError: unknown;
      let blockedPayloads: ReplyPayload[] | undefined;
      return {
        isOpen: () => opening !== undefined,
        open(reply) {
          openedReply = { ...reply, traceParent: observer.getTraceParent() };
          const result = pendingTurns.open(toStoredReply(openedReply), getSessionQueueKey(reply.target));
          opening = result.catch(() => undefined);
          return result;
        },
        verify: async () => (await opening)?.verify(),
        markOutage(error) {
          outageError = error;
        },
        markBlocked(payloads) {
          blockedPayloads = payloads;
        },
        async settle({ deliveryPending, isAdopted }) {
          const record = await opening;
          // After a model outage, recovery resumes the turn instead of sending its error reply.
          if (record && openedReply && blockedPayloads && !outageError)
            return saveBlocked(record, openedReply, blockedPayloads);
          if (!record || deliveryPending) return record?.release();
          if (openedReply && outageError) return saveOutage(record, openedReply, outageError);
          await (isAdopted ? clearDelivered(record, { clock, logger }) : record.clear().finally(record.release));
        },
      };
    },
    list: async (target) => (await pendingTurns.list(target && getSessionQueueKey(target))).flatMap(parseRecord),
    takeOver: (id) => pendingTurns.takeOver(id),
    waitAndTakeOver: (id, signal) =>
      pendingTurns
        .waitAndTakeOver(id, signal)
        .catch((error: unknown) => (signal.aborted ? undefined : Promise.reject(error))),
  };
}
