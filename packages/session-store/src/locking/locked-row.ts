import type { Clock } from "@oc/core";
import { createLeaseLostError, type LeaseToken } from "@oc/lease";
import { completeEntry, getIndexedFields, parseEntry, serializeEntry } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import type { IndexedFields, RowAddress, RowWrite, SessionAdapter } from "../port.ts";
import type { SessionEntry } from "../types.ts";

/** What a removal does with the row's transcripts. `erase` is `discard` that also deletes their earlier archives. */
export type TranscriptDisposition = "keep" | "archive" | "discard" | "erase";

/** A row under its lock. `put` and `remove` release the lock, so only one of them can be called, once. */
export class LockedRow {
  readonly entry: SessionEntry | undefined;
  readonly json: string | undefined;
  /** Whether a write has released the lock. */
  isWritten = false;
  /** The entry that `put` stored, and its JSON. */
  storedEntry: SessionEntry | undefined;
  storedJson: string | undefined;
  /** Replaces the adapter's `put`, for a row whose lock is not held yet. */
  write: ((rowWrite: RowWrite) => Promise<boolean>) | undefined;
  readonly #adapter: SessionAdapter;
  readonly #clock: Clock;
  readonly #address: RowAddress;
  readonly #lock: LeaseToken;
  readonly #salvagedFields: IndexedFields | undefined;

  /** With `salvagedFields`, `json` is corrupt, and `entry` has only the row's `sessionId`. */
  constructor(
    adapter: SessionAdapter,
    clock: Clock,
    address: RowAddress,
    lock: LeaseToken,
    json: string | undefined,
    salvagedFields?: IndexedFields,
  ) {
    this.#adapter = adapter;
    this.#clock = clock;
    this.#address = address;
    this.#lock = lock;
    this.json = json;
    this.#salvagedFields = salvagedFields;
    if (salvagedFields) this.entry = completeEntry({ sessionId: salvagedFields.sessionId }, clock.now());
    else this.entry = json === undefined ? undefined : parseEntry(address.key, json);
  }

  /** Stores the entry, and returns a copy of it. */
  async put(input: Partial<SessionEntry>, extras?: Pick<RowWrite, "binding" | "transcript">): Promise<SessionEntry> {
    const { key } = this.#address;
    const entry = completeEntry(input, this.#clock.now());
    const json = serializeEntry(entry);
    const before = this.#salvagedFields ?? (this.entry && getIndexedFields(key, this.entry));
    const rowWrite = { json, facts: getIndexedFields(key, entry), before, activeAt: entry.updatedAt, ...extras };
    this.isWritten = await (this.write?.(rowWrite) ?? this.#adapter.put(this.#address, rowWrite, this.#lock));
    if (!this.isWritten) throw createLeaseLostError(this.#lock.name);
    this.storedEntry = entry;
    this.storedJson = json;
    return JSON.parse(json);
  }

  /**
   * Removes the row, and returns the count of archived or discarded transcripts. It keeps any
   * that another row references.
   */
  async remove(disposition: TranscriptDisposition): Promise<number> {
    if (!this.entry) return 0;
    const { store, key } = this.#address;
    const before = this.#salvagedFields ?? getIndexedFields(key, this.entry);
    const sessionIds: string[] = [];
    if (disposition !== "keep") {
      const pastSessionIds = await this.#adapter.pastSessionIds(this.#address);
      for (const id of new Set([before.sessionId, before.previousSessionId ?? before.sessionId, ...pastSessionIds])) {
        if ((await findReferencingKeys(this.#adapter, store, id)).every((other) => other === key)) sessionIds.push(id);
      }
    }
    if (disposition === "erase") await removeArchives(this.#adapter.transcripts, store, sessionIds);
    const archivedAt = disposition === "archive" ? this.#clock.now() : undefined;
    const transcriptCount = await this.#adapter.remove(this.#address, { before, sessionIds, archivedAt }, this.#lock);
    if (transcriptCount === false) throw createLeaseLostError(this.#lock.name);
    this.isWritten = true;
    return transcriptCount;
  }
}

async function removeArchives(
  transcripts: SessionAdapter["transcripts"],
  store: string,
  sessionIds: string[],
): Promise<void> {
  for (const { archiveId, sessionId } of await transcripts.listArchives(store)) {
    if (!sessionIds.includes(sessionId)) continue;
    if (!transcripts.removeArchive)
      throw createSessionError("INVALID", "The adapter cannot delete archives: it has no removeArchive");
    await transcripts.removeArchive(archiveId);
  }
}

export async function findReferencingKeys(
  adapter: SessionAdapter,
  store: string,
  sessionId: string,
): Promise<string[]> {
  const fields = ["sessionId", "previousSessionId"] as const;
  const rowsByField = await Promise.all(fields.map((field) => adapter.findBy(store, field, sessionId)));
  return rowsByField.flat().map(({ key }) => key);
}
