import { compareUtf8 } from "@oc/core";
import type { NumberedEvent, StoredEvent } from "./port.ts";
import type {
  ClaimDetails,
  CompletedEvent,
  FailedEvent,
  IngressBase,
  IngressClaim,
  IngressEvent,
  IngressOrder,
} from "./types.ts";

export type QueueIdentity = Omit<IngressBase, "id">;

export const COMPARATORS: Record<IngressOrder, (a: NumberedEvent, b: NumberedEvent) => number> = {
  received: (a, b) => a.receivedAt - b.receivedAt || a.arrival - b.arrival,
  id: (a, b) => compareUtf8(a.id, b.id),
};

export function createRow(id: string, receivedAt: number, updatedAt: number): StoredEvent {
  return {
    id,
    status: "pending",
    payload: null,
    metadata: null,
    laneKey: null,
    receivedAt,
    updatedAt,
    attempts: 0,
    lastAttemptAt: null,
    lastError: null,
    reason: null,
    token: null,
    ownerId: null,
    process: null,
  };
}

/** Whether the `notBefore` time of `event` is later than `now`. */
export function isDelayed({ notBefore }: Pick<StoredEvent, "notBefore">, now: number): boolean {
  return notBefore != null && notBefore > now;
}

/** Returns `undefined` if `json` is `null` or corrupt. */
function parseJson(json: string | null): unknown {
  try {
    return json === null ? undefined : JSON.parse(json);
  } catch {
    return undefined;
  }
}

function decodeRow({ channelId, accountId, queueName }: QueueIdentity, row: StoredEvent): IngressEvent {
  const { id, receivedAt, updatedAt, attempts } = row;
  const payload = parseJson(row.payload);
  const event: IngressEvent = { id, channelId, accountId, queueName, payload, receivedAt, updatedAt, attempts };
  const metadata = parseJson(row.metadata);
  if (metadata !== undefined) event.metadata = metadata;
  if (row.laneKey !== null) event.laneKey = row.laneKey;
  if (row.notBefore != null) event.notBefore = row.notBefore;
  if (row.traceParent != null) event.traceParent = row.traceParent;
  if (row.lastAttemptAt !== null) event.lastAttemptAt = row.lastAttemptAt;
  if (row.lastError !== null) event.lastError = row.lastError;
  return event;
}

/** Returns `undefined` if the payload is corrupt. */
export function toEvent(queue: QueueIdentity, row: StoredEvent): IngressEvent | undefined {
  const event = decodeRow(queue, row);
  return event.payload === undefined ? undefined : event;
}

export function toClaimDetails({ token, ownerId, updatedAt, process }: StoredEvent): ClaimDetails {
  return { token: token ?? "", ownerId: ownerId ?? "", claimedAt: updatedAt, process: process ?? undefined };
}

export function toClaim(queue: QueueIdentity, row: StoredEvent): IngressClaim | undefined {
  const event = toEvent(queue, row);
  return event && Object.assign(event, { claim: toClaimDetails(row) });
}

export function toCompleted(queue: QueueIdentity, row: StoredEvent): CompletedEvent {
  const metadata = parseJson(row.metadata);
  return { id: row.id, ...queue, completedAt: row.updatedAt, ...(metadata !== undefined && { metadata }) };
}

export function toFailed(queue: QueueIdentity, row: StoredEvent): FailedEvent {
  const { payload, lastError: message, ...history } = decodeRow(queue, row);
  return {
    ...history,
    ...(payload !== undefined && { payload }),
    ...(message !== undefined && { message }),
    failedAt: row.updatedAt,
    reason: row.reason ?? "",
  };
}
