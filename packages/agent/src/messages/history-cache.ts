import { type Clock, type Message, normalizeSessionKey, repeat } from "@oc/core";
import type { SessionTarget } from "../settings/run-session.ts";

const MAX_CACHE_BYTES = 64 * 1024 * 1024;
const MAX_CACHED_SESSIONS = 1000;
/** Bounds how long this host retains the text of a session that another host has erased. */
const MAX_IDLE_MS = 30 * 60_000;
const SWEEP_INTERVAL_MS = 5 * 60_000;
/** The approximate size of an entry's objects, apart from its strings. */
const ENTRY_OVERHEAD_BYTES = 256;

/** A stored message as model input. */
export interface HistoryEntry {
  readonly id: string;
  readonly seq: number;
  /** Replaced when its images are omitted, which is permanent until the next compaction. */
  message: Message;
  /** The estimated size in a request. */
  size: number;
  /** The length of the stored JSON, less that of the omitted images. */
  retainedBytes: number;
  /** Whether the images in `message` are placeholders, which `TailReader.loadImages` replaces. */
  isOutline: boolean;
  /** The sizes of the stored images, including omitted ones. */
  readonly imageSizes: readonly number[];
}

/** The latest compaction of a transcript. */
export interface StoredCompaction {
  seq: number;
  summary: string;
  firstKeptEntryId: unknown;
  /** The session entry's `compactionCount`, including this compaction. 0 if unknown. */
  count: number;
}

/** The part of a transcript's active branch that has been read. */
export interface TranscriptTail {
  generation: string | undefined;
  /** The `seq` of the latest event. */
  lastSeq: number | undefined;
  /** Oldest first. */
  entries: HistoryEntry[];
  compaction?: StoredCompaction;
  /** Set if the events before this `seq` are unread, and no summary replaces them. */
  unreadBefore?: number;
}

/** The cached tail of one transcript. */
export interface HistoryCacheSlot {
  get(): TranscriptTail | undefined;
  /** Stores `tail`, or measures it again after a change. */
  set(tail: TranscriptTail): void;
}

interface CacheItem {
  tail: TranscriptTail;
  bytes: number;
  sessionKey: string;
  usedAt: number;
}

/** Retains the tails of the most recently used transcripts, up to a total size. A reader must validate what it gets. */
export class HistoryCache {
  readonly #items = new Map<string, CacheItem>();
  readonly #clock: Clock;
  #totalBytes = 0;
  #stopSweeping: (() => void) | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  getSlot({ agentId, storePath, sessionKey, sessionId }: SessionTarget & { sessionId: string }): HistoryCacheSlot {
    const key = JSON.stringify([agentId, storePath, sessionId]);
    return { get: () => this.#items.get(key)?.tail, set: (tail) => this.#setItem(key, sessionKey, tail) };
  }

  /** Releases every transcript of the session, including those from before a reset. */
  deleteSession(sessionKey: string): void {
    const normalizedKey = normalizeSessionKey(sessionKey);
    for (const [key, item] of this.#items) if (item.sessionKey === normalizedKey) this.#deleteItem(key);
  }

  close(): void {
    for (const key of this.#items.keys()) this.#deleteItem(key);
    this.#stopSweeping?.();
  }

  #setItem(key: string, sessionKey: string, tail: TranscriptTail): void {
    this.#deleteItem(key);
    let bytes = tail.compaction?.summary.length ?? 0;
    for (const { retainedBytes } of tail.entries) bytes += retainedBytes + ENTRY_OVERHEAD_BYTES;
    if (bytes > MAX_CACHE_BYTES / 2) return;
    this.#items.set(key, { tail, bytes, sessionKey: normalizeSessionKey(sessionKey), usedAt: this.#clock.now() });
    this.#stopSweeping ??= repeat(this.#clock, SWEEP_INTERVAL_MS, async () => this.#deleteIdleItems());
    this.#totalBytes += bytes;
    for (const oldestKey of this.#items.keys()) {
      if (this.#totalBytes <= MAX_CACHE_BYTES && this.#items.size <= MAX_CACHED_SESSIONS) break;
      this.#deleteItem(oldestKey);
    }
  }

  #deleteIdleItems(): void {
    const expiredAt = this.#clock.now() - MAX_IDLE_MS;
    for (const [key, { usedAt }] of this.#items) if (usedAt <= expiredAt) this.#deleteItem(key);
  }

  #deleteItem(key: string): void {
    this.#totalBytes -= this.#items.get(key)?.bytes ?? 0;
    this.#items.delete(key);
  }
}
