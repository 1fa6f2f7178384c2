import type { Statements } from "@oc/db";
import { requireLease } from "@oc/lease/sql";
import type { Address, Change, StoredEvent, WritePreconditions } from "../port.ts";
import * as events from "./events.ts";
import * as heads from "./heads.ts";
import { insertPending, removePendingByTranscript } from "./pending.ts";
import { schema } from "./schema.ts";

/** PostgreSQL limits the size of a statement's arguments. */
const MAX_STATEMENT_BYTES = 8 * 2 ** 20;

/** Rolls back a write whose head has changed, or whose write lock another caller holds. */
export class WriteConflictError extends Error {}

const createConflictError = (): Error => new WriteConflictError();

function* insertEvents(address: Address, added: StoredEvent[]): Statements<void> {
  let rows: events.EventRow[] = [];
  let bytes = 0;
  for (const event of added) {
    rows.push({ ...event, isNode: +event.isNode, active: +event.active });
    bytes += event.json.length;
    if (bytes < MAX_STATEMENT_BYTES) continue;
    yield* events.insert.send(address, rows);
    rows = [];
    bytes = 0;
  }
  yield* events.insert.send(address, rows);
  yield* events.insertOutlines.send(
    address,
    added.flatMap(({ seq, outline }) => (outline ? { seq, outline } : [])),
  );
}

/** Applies a change atomically; an append takes one round trip. Throws `WriteConflictError` or `LeaseNotHeldError`. */
export const writeTranscript = schema.transaction(function* (
  { store, sessionId }: Address,
  { expected, head, events: added, branch }: Change,
  { held, free, pending }: WritePreconditions,
) {
  for (const lease of held) yield* requireLease(lease);
  const nextHead = { store, sessionId, ...head };
  yield* expected
    ? heads.compareAndSet.require(
        { oldGeneration: expected.generation, oldLength: expected.length, ...nextHead },
        createConflictError,
      )
    : heads.insert.require(nextHead, createConflictError);
  // Checked after the head is locked, so that a new lock holder's `settle` either waits for this write or prevents it.
  if (free) yield* heads.findIfLeaseFree.require({ name: free.name, now: free.now() }, createConflictError);

  const replacesLog = expected && expected.generation !== head.generation;
  const transcriptId = (replacesLog || branch) && (yield* heads.find.first(nextHead))?.id;
  if (typeof transcriptId === "number") {
    const slotRange = events.getSlotRange(transcriptId);
    if (replacesLog) yield* events.removeRange(slotRange);
    if (branch) {
      yield* events.deactivateAfter.send({ transcriptId, seq: branch.forkSeq });
      yield* events.activateSlots.send({ revived: branch.revived.map((seq) => slotRange.from + seq) });
    }
  }
  yield* insertEvents(nextHead, added);
  if (pending) yield* insertPending.send({ id: pending.id, json: pending.json, store, sessionId });
});

/** Applies the first change of a transcript, unless the transcript exists. */
export function* createTranscript(address: Address, change: Change): Statements<void> {
  if (yield* heads.insert.run({ ...address, ...change.head })) yield* insertEvents(address, change.events);
}

/** Deletes a transcript, or archives it if `archivedAt` is set, and deletes its pending turns. Returns whether it did. */
export const removeTranscript = schema.transaction(function* (address: Address, archivedAt: number | undefined) {
  yield* removePendingByTranscript.send(address);
  if (archivedAt !== undefined) return (yield* heads.archive.run({ ...address, archivedAt })) > 0;
  const removed = yield* heads.remove.first(address);
  if (removed) yield* events.removeRange(events.getSlotRange(removed.id));
  return removed !== undefined;
});

/** Waits for any transaction that has locked the head. An uncommitted insert of the head blocks only another insert. */
export const waitForWrites = schema.transaction(function* (address: Address) {
  if (yield* heads.lock.first(address)) return;
  const placeholder = { ...address, generation: "", length: 0, writtenAt: 0, state: "" };
  if (yield* heads.insert.run(placeholder)) yield* heads.remove.first(address);
});
