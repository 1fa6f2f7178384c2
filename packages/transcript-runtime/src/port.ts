import type { Sync } from "@oc/core";
import type { LeaseAdapter, LeaseToken, Now } from "@oc/lease";

export interface Address {
  store: string;
  sessionId: string;
}

/** The metadata of a non-empty transcript. `generation` and `length` together are its version. */
export interface Head {
  generation: string;
  length: number;
  writtenAt: number;
  /** Opaque to the adapter. */
  state: string;
}

/** An event's position in the tree. Only `active` is mutable. */
export interface Link {
  /** The index in the log, from 0. */
  seq: number;
  id: string | null;
  parentSeq: number | null;
  /** False for an event that is on no branch, such as the header. */
  isNode: boolean;
  /** Whether it is on the active branch. */
  active: boolean;
  /** The number of message events among it and its ancestors. */
  position: number;
  /** The total size of the visible messages among it and its ancestors. */
  branchBytes: number;
}

export interface StoredEvent extends Link {
  parentId: string | null;
  /** The size of the log up to and including this event. */
  logBytes: number;
  /** Set for a message that readers see while it is active. */
  role: string | null;
  idempotencyKey: string | null;
  /** `json` without its image data, if it has any. An adapter may store it for `activeTail`. */
  outline?: string | null;
  json: string;
}

export interface Change {
  /**
   * The head on which the change was planned. If its generation differs from `head`'s, the
   * stored events are deleted.
   */
  expected: Head | undefined;
  head: Head;
  events: StoredEvent[];
  /** For the stored events: deactivate those after `forkSeq`, and then activate those in `revived`. */
  branch?: { forkSeq: number; revived: number[] };
}

/** The conditions to check, and the pending turn to store, atomically with a change. */
export interface WritePreconditions {
  /** Leases that must not have been released or taken over. */
  held: LeaseToken[];
  /** A lease that must not be live. */
  free?: { name: string; now: Now };
  pending?: { id: string; json: string };
}

export interface PageRequest {
  /** `log` is every event, measured by `logBytes`; `branch` is the active ones with a role, by `branchBytes`. */
  view: "log" | "branch";
  /** -1 for the start. */
  afterSeq: number;
  limit: number;
  maxBytes: number;
}

/** In the `log` view only `json` is needed. */
export type PageRow = Pick<StoredEvent, "json" | "seq" | "position" | "parentId">;

export interface Page {
  head: Head;
  /** The event at `afterSeq`. */
  anchor: Link | undefined;
  /** The longest sequence of rows within both `limit` and `maxBytes`. */
  rows: PageRow[];
  bytes: number;
  /** The size of the row after them, if there is one. */
  nextBytes: number | undefined;
}

/** Both bounds are exclusive. */
export interface ActiveRange {
  afterSeq: number;
  beforeSeq: number;
  limit: number;
  /** Whether a row may have its `outline` as `json`. */
  prefersOutline?: boolean;
}

export type ActiveRow = Pick<StoredEvent, "json" | "seq" | "parentSeq"> &
  Pick<Head, "generation"> & { isOutline?: boolean | number };

export interface Archive {
  archiveId: number;
  sessionId: string;
  archivedAt: number;
  length: number;
}

/** A live or archived transcript, with the total size of its events' JSON lines: the last `logBytes`. */
export interface TranscriptSize extends Address {
  archiveId: number;
  archivedAt: number | undefined;
  writtenAt: number;
  bytes: number;
}

export interface StoredPendingTurn {
  id: string;
  json: string;
  attempts: number;
}

export interface PendingChange {
  id: string;
  json: string;
  /** Makes the record a dead letter, which `listPending` and `retryPending` omit. */
  failed: boolean;
  /** If set, a missing record is created for this transcript. */
  address?: Address;
}

/** Stores the state of replies that could not be delivered. `TranscriptAdapter.remove` deletes a transcript's records. */
export interface UndeliveredAdapter {
  /** Applies `change`, unless the lease `held` was released or taken over. */
  save(change: PendingChange, held: LeaseToken): Promise<void>;
  /** Returns the dead letters, oldest first. */
  listFailed(): Promise<StoredPendingTurn[]>;
  /** Returns the number of dead letters. Without it, they are listed. */
  countFailed?(): Promise<number>;
  /** Makes a dead letter pending again. Returns whether `id` was one. */
  resubmit(id: string): Promise<boolean>;
}

/**
 * The storage port of transcripts. Each method is atomic.
 * `@oc/transcript-runtime/conformance` tests an implementation.
 */
export interface TranscriptAdapter {
  /** The storage of the leases that `WritePreconditions` refers to. */
  leases: LeaseAdapter;
  /** Returns the head of the live transcript, or `undefined` if there is none. */
  head(address: Address): Promise<Head | undefined>;
  /** Returns the store's live transcripts, in any order. */
  listHeads(store: string): Promise<{ sessionId: string; writtenAt: number }[]>;
  /** Returns the event with `id`, on any branch. */
  findById(address: Address, id: string): Promise<(Link & { json: string }) | undefined>;
  /** Returns those of `ids` that a stored event has, in any order. Without it, `appendEvents` looks up each event. */
  filterStoredIds?(address: Address, ids: readonly string[]): Promise<string[]>;
  /** Returns the JSON of the first event with `idempotencyKey` and, if it is defined, `role`. */
  findByKey(address: Address, idempotencyKey: string, role?: string): Promise<string | undefined>;
  /** Returns the links from `fromSeq` to `toSeq`, inclusive. */
  links(address: Address, fromSeq: number, toSeq: number): Promise<Link[]>;
  /** Returns the rows after `request.afterSeq` from one version of the transcript, or `undefined` if there is none. */
  page(address: Address, request: PageRequest): Promise<Page | undefined>;
  /** Returns the last rows of the `branch` view before `beforeSeq`, newest first. */
  tail(address: Address, beforeSeq: number, limit: number): Promise<PageRow[]>;
  /** Returns the last active events of any type in `range`, newest first. Without it, each turn needs more reads. */
  activeTail?(address: Address, range: ActiveRange): Promise<ActiveRow[]>;
  /**
   * Compare-and-set. Returns `conflict` if the head differs or the `free` lease is live, and
   * `lost` if a `held` lease is lost.
   */
  write(address: Address, change: Change, preconditions: WritePreconditions): Promise<"written" | "conflict" | "lost">;
  /** Resolves once every write that has passed its checks is visible. Omit it if a write's checks and changes are serializable. */
  settle?(address: Address): Promise<void>;
  /** Archives the transcript if `archivedAt` is defined, and otherwise deletes it. Returns whether it existed. */
  remove(address: Address, archivedAt: number | undefined): Promise<boolean>;
  /** Returns the store's archives, oldest first. */
  listArchives(store: string): Promise<Archive[]>;
  /** Returns every transcript of every store. Retention requires it. */
  listSizes?(): Promise<TranscriptSize[]>;
  /** Deletes an archive with its events. Retention, and erasing a session that has archives, require it. */
  removeArchive?(archiveId: number): Promise<void>;
  /** Makes the bytes of deleted transcripts unrecoverable, where the storage retains them for a time. */
  eraseDeletedData?(): Promise<unknown>;
  /** Returns the JSON of an archive's events from `fromSeq` to `toSeq`, inclusive. */
  readArchive(archiveId: number, fromSeq: number, toSeq: number): Promise<string[]>;
  /**
   * Returns all records, or those whose ids start with `prefix` (ending in "/"), oldest
   * first. `attempts` starts at 1.
   */
  listPending(prefix?: string): Promise<StoredPendingTurn[]>;
  /** Increments `attempts`, and returns the record. */
  retryPending(id: string): Promise<StoredPendingTurn | undefined>;
  /** Deletes the record, unless the lease `held` was released or taken over. */
  clearPending(id: string, held: LeaseToken): Promise<void>;
  /** Without it, there are no dead letters, and each delivery attempt counts as an attempt of the turn. */
  undelivered?: UndeliveredAdapter;
  /** Without it, `loadTranscriptEventsSync` throws `TRANSCRIPT_SYNC_UNSUPPORTED`. */
  sync?: Sync<Pick<TranscriptAdapter, "page">>;
}
