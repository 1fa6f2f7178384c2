import type { Env, Json, MaybePromise, Message } from "@oc/core";
import type { LeaseToken } from "@oc/lease";

/** Selects one agent's store of sessions and transcripts. */
export interface StoreScope {
  /** Default: the key's agent, else the one that `storePath` belongs to. */
  agentId?: string;
  sessionKey?: string;
  /** Identifies a store; it is not a file. Default: the agent's own store. */
  storePath?: string;
  /** The environment from which the state directory is resolved. */
  env?: Env;
}

/** The store and `sessionId` select a transcript. The key is not checked against any row. */
export interface TranscriptId extends StoreScope {
  sessionId: string;
}

export interface TranscriptIdentity {
  agentId: string;
  sessionKey: string;
  sessionId: string;
  memoryKey: string;
}

export interface TranscriptTarget extends TranscriptIdentity {
  targetKind: "runtime-session";
}

/** Any JSON object. It is not validated, and unknown fields are retained. */
export type TranscriptMessage = Message | { [field: string]: unknown };

/** A header, a message or an event of any other type, as it was stored. */
export interface TranscriptEvent {
  type: string;
  id?: string;
  parentId?: string | null;
  /** ISO 8601. */
  timestamp?: string;
  message?: TranscriptMessage;
  [field: string]: unknown;
}

export interface AppendOptions {
  message: TranscriptMessage;
  /** Default: a random UUID. */
  eventId?: string;
  /** Default: the active leaf. An earlier event switches the branch, and `null` starts a new root. */
  parentId?: string | null;
  /** The event's timestamp. It is never used for ordering. */
  now?: number;
  /** For the header of a new transcript. */
  cwd?: string;
  /** The messages that are searched for the `idempotencyKey`: all (the default), only the assistant's, or none. */
  idempotencyLookup?: "scan" | "scan-assistant" | "caller-checked";
  /**
   * Called synchronously unless the append is a duplicate. Its result replaces the message;
   * `undefined` writes nothing.
   */
  prepareMessageAfterIdempotencyCheck?(message: TranscriptMessage): TranscriptMessage | undefined;
}

export interface WriteScope extends TranscriptId {
  /** Its `logging.redactPatterns` are masked in addition to the host's. */
  config?: { logging?: { redactPatterns?: readonly string[] } };
}

export interface TurnOptions {
  /** If this lease is no longer held, the append rejects with `PLUGIN_STATE_LEASE_LOST`. */
  lease?: LeaseToken;
  /** Stored atomically with the message. It is not stored if the append is a duplicate. */
  pendingTurn?: Pick<PendingTurn, "id" | "data">;
}

export interface AppendResult {
  /** False for a duplicate. `messageId` and `message` are then those of the stored message. */
  appended: boolean;
  messageId: string;
  message: TranscriptMessage;
}

/** A message on the active branch. */
export interface VisibleEntry {
  entryId: string;
  /** The node before it on the branch, which need not be a visible message. */
  parentId: string | null;
  /** Increases within a result. It is not a cursor. */
  seq: number;
  role: string;
  message: TranscriptMessage;
  createdAt?: string;
  idempotencyKey?: string;
}

export interface DeltaOptions {
  /** Default: from the start. */
  cursor?: string;
  /** Default 1,000,000; at most 64 MiB. An item's size is its event's JSON in UTF-8, plus 1. */
  maxBytes?: number;
}

export interface DeltaPage {
  kind: "page";
  cursor: string;
  hasMore: boolean;
  serializedBytes: number;
  /** The size of the next item, if that alone exceeds `maxBytes`. */
  requiredBytes?: number;
}

/** The cursor is no longer valid. Discard derived state, and continue with `cursor`, which reads from the start. */
export interface DeltaReset {
  kind: "reset";
  cursor: string;
  reason: "invalid_cursor" | "scope_mismatch" | "generation_mismatch" | "anchor_missing" | "anchor_moved";
}

export type Delta<Items> = (DeltaPage & Items) | DeltaReset | { kind: "missing" };
export type RawDelta = Delta<{ events: { event: TranscriptEvent; seq: number }[] }>;
/** `unavailable` is never returned, because a branch switch is atomic. */
export type VisibleDelta =
  Delta<{ entries: VisibleEntry[] }> | { kind: "unavailable"; reason: "projection_rebuilding" };

export interface UpdateFields {
  message?: unknown;
  messageId?: string;
  messageSeq?: number;
}

export interface TranscriptUpdate extends UpdateFields, Omit<TranscriptIdentity, "memoryKey"> {
  target: Omit<TranscriptIdentity, "memoryKey"> & { storePath?: string };
}

/**
 * The argument of a `withSessionTranscriptWriteLock` callback. Its writes reject with
 * `TRANSCRIPT_LOCK_RELEASED` afterwards.
 */
export interface LockedTranscript {
  target: TranscriptTarget;
  readEvents(): Promise<TranscriptEvent[]>;
  /** Commits immediately. It is not rolled back if the callback throws. */
  appendMessage(options: AppendOptions): Promise<AppendResult | undefined>;
  /** Publishes the update after the lock is released, unless the callback throws. */
  publishUpdate(update?: UpdateFields): Promise<void>;
}

/** `openclaw/plugin-sdk/session-transcript-runtime` */
export interface TranscriptApi {
  /** Resolves to the normalized agent id, session key and session id, without reading storage. */
  resolveSessionTranscriptIdentity(id: TranscriptId): Promise<TranscriptIdentity>;
  /** `resolveSessionTranscriptIdentity`, with `targetKind`. */
  resolveSessionTranscriptTarget(id: TranscriptId): Promise<TranscriptTarget>;
  /**
   * Masks and appends a message. It needs no session row, and publishes no update.
   * Rejects with `TRANSCRIPT_INVALID` or `TRANSCRIPT_LIMIT_EXCEEDED`.
   */
  appendSessionTranscriptMessageByIdentity(
    params: WriteScope & AppendOptions & TurnOptions,
  ): Promise<AppendResult | undefined>;
  /** Reads the header and then the events of every branch in append order. A missing transcript has none. */
  readSessionTranscriptEvents(id: TranscriptId): Promise<TranscriptEvent[]>;
  /** Reads the messages of the active branch, oldest first. */
  readVisibleSessionTranscriptMessageEntries(id: TranscriptId): Promise<VisibleEntry[]>;
  /**
   * Reads the page of events after `cursor`. `maxEvents` defaults to 1,000; above 10,000 it
   * rejects with a `RangeError`.
   */
  readSessionTranscriptRawDelta(params: TranscriptId & DeltaOptions & { maxEvents?: number }): Promise<RawDelta>;
  /**
   * Reads the page of active-branch messages after `cursor`. `maxMessages` has the
   * default and limit of `maxEvents`.
   */
  readSessionTranscriptVisibleMessageDelta(
    params: TranscriptId & DeltaOptions & { maxMessages?: number },
  ): Promise<VisibleDelta>;
  /** Calls `run` while other writers, in any process, wait. It is a lock, not a transaction. */
  withSessionTranscriptWriteLock<Result>(
    scope: WriteScope,
    run: (locked: LockedTranscript) => MaybePromise<Result>,
  ): Promise<Result>;
  /** Calls this process's `onSessionTranscriptUpdate` listeners. It writes nothing. */
  publishSessionTranscriptUpdateByIdentity(params: TranscriptId & { update?: UpdateFields }): Promise<void>;
}

export interface ActiveEventsRange {
  after?: number;
  before?: number;
  limit: number;
  /** Allows outlines: events in which the `data` of each image is replaced by its length in decimal. */
  prefersOutline?: boolean;
}

export interface TailPage {
  /** Oldest first. */
  entries: VisibleEntry[];
  /** Pass it as `before` to read the previous page. It is absent on the oldest page. */
  before?: number;
}

/** Consecutive events of the active branch. */
export interface ActiveEventsPage {
  /** Changes when the log is replaced, or deleted and created again. Absent if `events` is empty. */
  generation?: string;
  /** The `seq` of the active event before the first of `events`, if there is one. */
  previousSeq?: number;
  /** Oldest first. `seq` is the index in the log. */
  events: { seq: number; event: TranscriptEvent; jsonLength: number; isOutline: boolean }[];
}

/** The content of a `compaction` event. */
export type CompactionFields = {
  /** Replaces, in model requests, the messages before `firstKeptEntryId`. */
  summary: string;
  firstKeptEntryId: string;
  tokensBefore: number;
  details?: Json;
};

/** A turn that was adopted and whose reply is not yet delivered. */
export interface PendingTurnRecord {
  id: string;
  /** Opaque to this package. At most 1 MiB as JSON for `open`. `null` if the stored JSON is corrupt. */
  data: Json;
  /** 1 for the first owner. Each takeover increments it. */
  attempts: number;
}

/** A pending turn that this host owns until it clears or releases it, or dies. */
export interface PendingTurn extends PendingTurnRecord {
  /** Aborts if the ownership is lost. */
  signal: AbortSignal;
  /** Checks storage, and rejects with `PLUGIN_STATE_LEASE_LOST` if the ownership is lost. */
  verify(): Promise<void>;
  /**
   * Replaces `data`, unless another host has taken the record over. `failed` makes it a dead letter. `transcript` is
   * required for a record that no append has stored. Resolves to `false` if the adapter has no `undelivered`.
   */
  save(data: Json, options?: { failed?: boolean; transcript?: TranscriptId }): Promise<boolean>;
  /**
   * Deletes the record of a finished turn, unless another host has taken it over, and releases ownership. If it
   * rejects, this host remains the owner, and can call it again.
   */
  clear(): Promise<void>;
  /** Releases ownership, and retains the record for a takeover. */
  release(): Promise<void>;
}

export interface PendingTurns {
  /** Creates and owns a record. It is stored by the append that receives it as `pendingTurn`. */
  open(data: Json, queueKey?: string): Promise<PendingTurn>;
  /** Lists all records, or those opened with `queueKey`, oldest first, whether or not their owner is alive. */
  list(queueKey?: string): Promise<PendingTurnRecord[]>;
  /** Lists the dead letters, oldest first. `list` omits them, and they cannot be taken over. */
  listFailed(): Promise<PendingTurnRecord[]>;
  /** Returns the number of dead letters. */
  countFailed(): Promise<number>;
  /** Makes a dead letter pending again. Resolves to whether `id` was one. */
  resubmit(id: string): Promise<boolean>;
  /** Takes ownership. Resolves to `undefined` if a live process owns the record, or if it was cleared. */
  takeOver(id: string): Promise<PendingTurn | undefined>;
  /**
   * Waits until the owner releases the record or dies, and takes ownership. Resolves to
   * `undefined` if it was cleared.
   */
  waitAndTakeOver(id: string, signal: AbortSignal): Promise<PendingTurn | undefined>;
}

/** The JSON of an event that `serializeEvent` has validated. */
export type EventJson = string & { readonly validatedAs: "event" };
