import type { Sync } from "@oc/core";

/** The keys from `from` up to, but excluding, `to`. Keys are ASCII, and at most 10 KiB. */
export interface KeyRange {
  from: string;
  to: string;
  limit: number;
  /** Whether the result starts with the greatest key. */
  descending: boolean;
}

/** `undefined` stands for a key without a value. */
export type KeyValuePair = [key: string, value: string | undefined];

/** An ordered key-value store with compare-and-set, which can hold sessions, transcripts and their leases. */
export interface KeyValueStorage {
  /** Returns the value of each key, in the order of `keys`. It must reflect every commit that has resolved. */
  get(keys: readonly string[]): Promise<(string | undefined)[]>;
  /** Returns the first `range.limit` pairs of the range, in order. A shorter result means that the range has no more. */
  scan(range: KeyRange): Promise<[key: string, value: string][]>;
  /** Atomically applies `writes` if every key of `expected` has that value, and returns whether it did. */
  commit(expected: readonly KeyValuePair[], writes: readonly KeyValuePair[]): Promise<boolean>;
  /** Without it, the synchronous reads of sessions and transcripts throw a code that ends in `SYNC_UNSUPPORTED`. */
  sync?: Sync<Pick<KeyValueStorage, "get" | "scan">>;
}
