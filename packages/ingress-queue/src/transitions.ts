import { createInvalidInputError, IngressError } from "./errors.ts";
import type { Change, PruneRequest, StoredEvent } from "./port.ts";
import { createQuarantineChange, type QueueContext, resolveTimestamp, toPrecondition } from "./queue-context.ts";
import { createRow, toClaim, toCompleted, toEvent, toFailed } from "./records.ts";
import type { EnqueueResult, IngressEvent, IngressRef, PruneOptions, ResubmitResult } from "./types.ts";
import {
  toJson,
  validateEventId,
  validateLaneKey,
  validateNumber,
  validateRef,
  validateStringList,
} from "./validation.ts";

type Enqueued = EnqueueResult<unknown, unknown, unknown>;

/** Returns `undefined` for a pending row whose payload is corrupt. */
function toDuplicateResult({ identity, name }: QueueContext, row: StoredEvent): Enqueued | undefined {
  if (row.status === "completed") return { kind: "completed", duplicate: true, record: toCompleted(identity, row) };
  if (row.status === "failed") return { kind: "failed", duplicate: true, record: toFailed(identity, row) };
  if (row.status === "pending") {
    const record = toEvent(identity, row);
    return record && { kind: "pending", duplicate: true, record };
  }
  const record = toClaim(identity, row);
  if (record) return { kind: "claimed", duplicate: true, record };
  const event = `The claimed event ${JSON.stringify(row.id)} in ${name}`;
  throw new IngressError("INGRESS_CORRUPT", `${event} has a corrupt payload. Recovering its claim quarantines it`);
}

export async function enqueue(
  context: QueueContext,
  id: string,
  payload: unknown,
  options: { metadata?: unknown; receivedAt?: number; laneKey?: string; notBefore?: number },
): Promise<Enqueued> {
  const { adapter, identity, observer } = context;
  const at = resolveTimestamp(context, "now()");
  const row = createRow(validateEventId(id), validateNumber("receivedAt", options.receivedAt ?? at), at);
  row.payload = toJson("payload", payload) ?? null;
  row.metadata = toJson("metadata", options.metadata) ?? null;
  row.laneKey = validateLaneKey(options.laneKey) ?? null;
  if (options.notBefore != null) {
    if (!adapter.supportsNotBefore) throw createInvalidInputError("notBefore is not supported by this ingress adapter");
    row.notBefore = validateNumber("notBefore", options.notBefore);
  }
  if (row.payload === null)
    throw createInvalidInputError("payload must be a JSON value. Pass null for an event without one");
  return await observer.observe(
    "enqueue",
    { channelId: identity.channelId, accountId: identity.accountId, eventId: row.id },
    () => {
      row.traceParent = observer.getTraceParent();
      return insertRow(context, row, options.receivedAt == null);
    },
  );
}

async function insertRow(context: QueueContext, row: StoredEvent, atEnd: boolean): Promise<Enqueued> {
  const { adapter, name, identity, order } = context;
  for (;;) {
    const existing = await order.run(() => adapter.insert(name, row, atEnd));
    if (!existing) return { kind: "accepted", duplicate: false, record: toEvent(identity, row) as IngressEvent };
    const duplicate = toDuplicateResult(context, existing);
    if (duplicate) return duplicate;
    await adapter.change(name, toPrecondition(existing), createQuarantineChange(row.updatedAt));
  }
}

export function complete(
  context: QueueContext,
  ref: IngressRef,
  options: { metadata?: unknown; completedAt?: number },
): Promise<boolean> {
  const { adapter, name, order } = context;
  const expected = validateRef(ref);
  const at = resolveTimestamp(context, "completedAt", options.completedAt);
  const metadata = toJson("metadata", options.metadata);
  const applyChange = (): Promise<boolean> => adapter.change(name, expected, { kind: "complete", at, metadata });
  if (expected.token) return order.run(applyChange);
  const tombstone: StoredEvent = { ...createRow(expected.id, at, at), status: "completed", metadata: metadata ?? null };
  return order.runExclusive(async () => !(await adapter.insert(name, tombstone)) || applyChange());
}

export function resubmit(
  context: QueueContext,
  id: string,
  resubmittedAt: number | undefined,
): Promise<ResubmitResult<unknown, unknown, unknown>> {
  const { adapter, name, identity, order } = context;
  const key = validateEventId(id);
  const change: Change = { kind: "resubmit", at: resolveTimestamp(context, "resubmittedAt", resubmittedAt) };
  return order.runExclusive(async () => {
    for (;;) {
      const [row] = await adapter.read(name, [key]);
      if (!row) return { kind: "not-found" };
      const { status, payload, metadata, laneKey } = row;
      if (status === "completed") return { kind: "completed", record: toCompleted(identity, row) };
      if (status !== "failed") return { kind: "active", status };
      const previous = toFailed(identity, row);
      const record = toEvent(identity, { ...createRow(key, change.at, change.at), payload, metadata, laneKey });
      if (!record) return { kind: "unrecoverable", record: previous };
      if (await adapter.change(name, toPrecondition(row), change)) return { kind: "resubmitted", record, previous };
    }
  });
}

export function prune(context: QueueContext, options: PruneOptions): Promise<number> {
  const now = resolveTimestamp(context, "now", options.now);
  const protectIds = validateStringList("protectIds", options.protectIds).map((id) => id.trim());
  const readLimit = (name: Exclude<keyof PruneOptions, "protectIds">): number | undefined =>
    (options[name] ?? undefined) === undefined ? undefined : validateNumber(name, options[name], 0);
  const requests = (["pending", "completed", "failed"] as const).flatMap((status): PruneRequest[] => {
    const ttlMs = readLimit(`${status}TtlMs`);
    const keep = readLimit(`${status}MaxEntries`);
    if (ttlMs === undefined && keep === undefined) return [];
    return [
      { status, before: ttlMs === undefined ? undefined : now - ttlMs, keep: keep && Math.floor(keep), protectIds },
    ];
  });
  return context.order.runExclusive(async () => {
    let deletedCount = 0;
    for (const request of requests) deletedCount += await context.adapter.prune(context.name, request);
    return deletedCount;
  });
}
