import type { Sync } from "@oc/core";
import type { Claim, LeaseToken, Now } from "@oc/lease";
import type { Change, TranscriptAdapter } from "@oc/transcript-runtime";

export interface RowAddress {
  store: string;
  key: string;
}

export interface StoredRow {
  key: string;
  json: string;
}

/** The fields by which rows are looked up. */
export interface IndexedFields {
  sessionId: string;
  previousSessionId: string | null;
  label: string | null;
  /** Whether maintenance may remove the row. Only such rows count towards `maxEntries`. */
  prunable: boolean;
}

export interface RowWrite {
  json: string;
  facts: IndexedFields;
  /** The replaced row's fields. If its `sessionId` differs, that id is added to the key's `pastSessionIds`. */
  before: IndexedFields | undefined;
  activeAt: number;
  /** For a new row: opaque text that is stored with it. */
  binding?: string;
  /** The first write of the transcript `facts.sessionId`. */
  transcript?: Change;
}

export interface ReplaceCondition {
  expectedJson: string;
  /** The row's lock, which must be free, and which no other caller may acquire during the write. */
  claim: Claim;
  now: Now;
}

export interface RowRemoval {
  before: IndexedFields;
  /** The transcripts to remove with the row. They are archived if `archivedAt` is defined, and otherwise deleted. */
  sessionIds: string[];
  archivedAt: number | undefined;
}

/** The storage port of sessions. Each method is atomic. `@oc/session-store/conformance` tests an implementation. */
export interface SessionAdapter {
  /** Rows, transcripts and leases change together, so they share one storage. */
  transcripts: TranscriptAdapter;
  /** The path of the SQLite file, if the storage is one. */
  file?: string;
  /** Returns the row's JSON. */
  get(address: RowAddress): Promise<string | undefined>;
  /** Returns the store's rows in bytewise order of key. */
  list(store: string): Promise<StoredRow[]>;
  /** Returns at least the `limit` most recently active rows, in any order. */
  newest(store: string, limit: number): Promise<StoredRow[]>;
  /** Returns the rows whose indexed `field` equals `value`. */
  findBy(store: string, field: Exclude<keyof IndexedFields, "prunable">, value: string): Promise<StoredRow[]>;
  /** Returns the `binding` with which the row was created. */
  binding(address: RowAddress): Promise<string | undefined>;
  /** Returns the key's previous `sessionId`s. */
  pastSessionIds(address: RowAddress): Promise<string[]>;
  /** Releases `lock` and writes the row. If `lock` was not the last holder, it writes nothing and returns false. */
  put(address: RowAddress, write: RowWrite, lock: LeaseToken): Promise<boolean>;
  /**
   * Writes the row if `condition` holds, and returns whether it did. It may also decline for any other reason. Without
   * it, every write acquires the row's lock first.
   */
  replace?(address: RowAddress, write: RowWrite, condition: ReplaceCondition): Promise<boolean>;
  /** Releases `lock` and removes the row, or returns false as `put` does. Returns the count of removed transcripts. */
  remove(address: RowAddress, removal: RowRemoval, lock: LeaseToken): Promise<number | false>;
  /** Returns the number of prunable rows, and their minimum `activeAt`. */
  usage(store: string): Promise<{ prunable: number; oldestAt: number | null }>;
  /** Returns prunable rows, least recently active first. */
  oldest(store: string, limit: number): Promise<{ key: string; sessionId: string; activeAt: number }[]>;
  /** Sets the row's `activeAt`, unless it is already later. */
  markActive(address: RowAddress, activeAt: number): Promise<void>;
  /** Returns the fields with which the row was last written. Without it, a corrupt row cannot be reset or deleted. */
  indexedFields?(address: RowAddress): Promise<IndexedFields | undefined>;
  /** Returns every store that has a row. Without it, only the default agent's store is checked for corrupt rows. */
  listStores?(): Promise<string[]>;
  /** Without it, the synchronous reads throw `SESSION_SYNC_UNSUPPORTED`. */
  sync?: Sync<Pick<SessionAdapter, "get" | "list">>;
}
