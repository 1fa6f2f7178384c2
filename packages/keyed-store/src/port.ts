import type { Now, QualifiedNamespace, Sync } from "@oc/core";

export type { Now, QualifiedNamespace };

/** An entry is live if `expiresAt` is null or later than now. No method returns or counts an expired entry. */
export interface StoredEntry {
  key: string;
  json: string;
  createdAt: number;
  expiresAt: number | null;
}

/** Limits on live entries, which a write must enforce atomically. */
export interface Quota {
  /** The limit for the namespace. */
  maxInSpace: number;
  /** The limit for all namespaces of the plugin. */
  maxInPlugin: number;
  /**
   * Whether a write past a limit evicts the least recently written entries of this namespace.
   * If false, only a key that is already live may be written past a limit.
   */
  evict: boolean;
}

/** A change to one key. A `put` sets `createdAt` to now, and expires after `ttlMs` if that is defined. */
export type Change = { kind: "put"; json: string; ttlMs: number | undefined; quota: Quota } | { kind: "remove" };

/** `unchanged`: there was no entry to remove, or `expected` did not match. `full`: the quota rejected the write. */
export type Outcome = "changed" | "unchanged" | "full";

/** Keys are compared by their bytes in UTF-8. */
export interface KeyRange {
  keyStartInclusive: string;
  keyEndExclusive: string;
  limit: number;
  order: "asc" | "desc";
}

/** The storage operations of a keyed store. Each method is atomic, and its arguments are already validated. */
export interface KeyedStorage {
  /** Returns the JSON of each key's live entry, in the order of `keys`. */
  read(namespace: QualifiedNamespace, keys: readonly string[], now: Now): Promise<(string | undefined)[]>;
  /** Applies `change`. With `expected`, only if it equals the live entry's JSON; `null` expects no live entry. */
  write(
    namespace: QualifiedNamespace,
    key: string,
    change: Change,
    now: Now,
    expected?: string | null,
  ): Promise<Outcome>;
  /** Returns the live entries, least recently written first. */
  list(namespace: QualifiedNamespace, now: Now): Promise<StoredEntry[]>;
  /** Returns the first `range.limit` live entries of `range`, by key. Without it, the store filters the result of `list`. */
  listRange?(namespace: QualifiedNamespace, range: KeyRange, now: Now): Promise<StoredEntry[]>;
  /** Returns the number of live entries. */
  count(namespace: QualifiedNamespace, now: Now): Promise<number>;
  /** Removes every entry of `namespace`. */
  clear(namespace: QualifiedNamespace): Promise<void>;
  /**
   * Reads, calls `decide` and writes in one transaction. Without it, the store uses `read` and a compare-and-set
   * `write`, and calls `decide` again after a conflict.
   */
  modify?(
    namespace: QualifiedNamespace,
    key: string,
    decide: (json: string | undefined) => Change | undefined,
    now: Now,
  ): Promise<Outcome>;
}

/** The storage port of keyed stores. `@oc/keyed-store/conformance` tests an implementation. */
export interface KeyedStoreAdapter extends KeyedStorage {
  /** The synchronous methods. Without them, `openSyncKeyedStore` throws `PLUGIN_STATE_SYNC_UNSUPPORTED`. */
  sync?: Sync<KeyedStorage>;
  /** Set it if calls on one namespace, including `modify`, take effect in call order. Otherwise they are serialized. */
  ordered?: boolean;
  /** Deletes expired entries. It is called hourly. */
  sweep?(now: number): Promise<void>;
}
