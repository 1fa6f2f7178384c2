import type { OverflowPolicy, Sync } from "@oc/core";
import type { PluginStateStoreError } from "./errors.ts";
import type { KeyRange } from "./port.ts";

export interface KeyedStoreOptions {
  /** Letters, digits, `.`, `_` and `-`; at most 128. Each plugin has its own namespaces. */
  namespace: string;
  /** The maximum number of live entries in the namespace. */
  maxEntries: number;
  /** What a write to a full namespace does. Default `evict-oldest`. */
  overflowPolicy?: OverflowPolicy;
  /** The TTL of entries that are written without `ttlMs`. Default: no expiry. */
  defaultTtlMs?: number | null;
  /** Ignored: the host selects the storage. */
  env?: unknown;
}

/** A namespace without eviction, expiry or an entry limit. It is separate from the bounded one of the same name. */
export interface RetainedStoreOptions extends Pick<KeyedStoreOptions, "namespace" | "env"> {
  retention: "retained";
}

/** The permission of a revocable action. */
export interface Authority {
  /** Throws if the permission has ended. It must be synchronous. */
  assertCurrent(): void;
}

export interface MoveParams {
  /** A bounded namespace of the same plugin. */
  namespace: string;
  entries: { sourceKey: string; targetKey: string }[];
}

export interface WriteOptions {
  /** The entry's TTL in milliseconds. Default: the store's `defaultTtlMs`. */
  ttlMs?: number | null;
}

export interface KeyedEntry<T> {
  key: string;
  value: T;
  createdAt: number;
  expiresAt?: number;
}

export type LookupResult<T> = { ok: true; value: T | undefined } | { ok: false; error: PluginStateStoreError };

/** A value, and the token with which `compareAndApply` detects that it has changed. */
export interface Observation<T> {
  value: T | undefined;
  /** Opaque. It identifies the store, the key and the stored JSON, so rewriting an equal value is no conflict. */
  comparison: string;
}

export type CompareIntent<T> =
  | ({ operation: "update"; action: "set"; value: T } & WriteOptions)
  | { operation: "update" | "delete"; action: "keep" }
  | { operation: "delete"; action: "delete" };

export type CompareResult<T> = { status: "applied" | "unchanged" } | { status: "conflict"; current: Observation<T> };

/**
 * JSON values by key. Each call is atomic, also between processes, and calls take effect in call order.
 * Methods reject with a `PluginStateStoreError`.
 */
export interface StoreMethods<T> {
  /** Creates or replaces the entry, which becomes the newest and gets a new expiry. */
  register(key: string, value: T, options?: WriteOptions): Promise<void>;
  /** Writes only if `key` is missing or expired. Among concurrent callers, exactly one receives `true`. */
  registerIfAbsent(key: string, value: T, options?: WriteOptions): Promise<boolean>;
  /**
   * Stores the result of the synchronous `change`. If that is `undefined`, it writes
   * nothing and resolves to `false`.
   */
  update(key: string, change: (current: T | undefined) => T | undefined, options?: WriteOptions): Promise<boolean>;
  /** Reads the entry for a later `compareAndApply`. Nothing is locked in between. */
  observe(key: string): Promise<Observation<T>>;
  /** Applies `intent` if the entry still has the value that `comparison` was issued for. Otherwise it changes nothing. */
  compareAndApply(key: string, comparison: string, intent: CompareIntent<T>): Promise<CompareResult<T>>;
  /** Resolves to the value, or `undefined` if `key` is missing or expired. */
  lookup(key: string): Promise<T | undefined>;
  /** Reads up to 10,000 keys from one snapshot, in the order of `keys`. Only a corrupt entry has `ok: false`. */
  lookupMany(keys: readonly string[]): Promise<LookupResult<T>[]>;
  /** Atomically reads and deletes the entry. */
  consume(key: string): Promise<T | undefined>;
  /** Resolves to whether a live entry was deleted. */
  delete(key: string): Promise<boolean>;
  /** Deletes the entry if the synchronous `predicate` returns true. `predicate` is not called for a missing key. */
  deleteIf(key: string, predicate: (current: T) => boolean): Promise<boolean>;
  /** Deletes the entry if its value equals the primitive `expected`. */
  deleteIfEqual(key: string, expected: string | number | boolean | null): Promise<boolean>;
  /** Resolves to the live entries, oldest first. */
  entries(): Promise<KeyedEntry<T>[]>;
  /** Resolves to the number of live entries. */
  count(): Promise<number>;
  /** Deletes every entry of the namespace. */
  clear(): Promise<void>;
}

/** The asynchronous form of a store. */
export interface KeyedStore<T> extends StoreMethods<T> {
  /** Creates or replaces the entry, unless `options.assertCurrent` throws in the write's transaction. */
  register(key: string, value: T, options?: WriteOptions & Partial<Authority>): Promise<void>;
  /** Resolves to whether a live entry was deleted. `options.assertCurrent` is called as by `register`. */
  delete(key: string, options?: Partial<Authority>): Promise<boolean>;
  /** Resolves to the first `limit` live entries of a key range. `order` defaults to `asc`. */
  entriesInKeyRange(range: Omit<KeyRange, "order"> & Partial<Pick<KeyRange, "order">>): Promise<KeyedEntry<T>[]>;
  /**
   * Moves up to 10,000 entries without a TTL to this retained store, and resolves to the number of removed sources. An
   * existing target is unchanged. The move is not atomic: repeat it after an interruption.
   */
  moveEntriesFrom(source: MoveParams): Promise<number>;
  /** Returns a view that calls `assertCurrent` after each read and in each write's transaction, and rejects if it throws. */
  withCurrent(authority: Authority): KeyedStore<T>;
}

/** A store whose methods return values and throw. */
export type SyncKeyedStore<T> = Sync<StoreMethods<T>>;

/** One plugin's keyed stores. Opening a store does not access storage. */
export interface PluginKeyedStores {
  /** Opens a namespace. Throws `PLUGIN_STATE_INVALID_INPUT` if `options` are invalid or differ from an earlier open. */
  openKeyedStore<T = unknown>(options: KeyedStoreOptions | RetainedStoreOptions): KeyedStore<T>;
  /** `openKeyedStore` with synchronous methods. On PostgreSQL, each call blocks for its round trips. */
  openSyncKeyedStore<T = unknown>(options: KeyedStoreOptions): SyncKeyedStore<T>;
}
