// JSON records on a `KeyValueStorage`. The reads are steps, which serve its sync and its async form.
import { runSteps, type Steps, wait } from "@oc/core";
import type { KeyRange, KeyValueStorage } from "./storage.ts";

export type Reader = Pick<KeyValueStorage, "get" | "scan"> | NonNullable<KeyValueStorage["sync"]>;

const PAGE_SIZE = 1000;
/** It sorts after every character of an encoded segment. */
const END_OF_PREFIX = "\x7f";

/** Encodes `segments` as a key. The key of a shorter list is a prefix of it, and non-negative numbers sort by value. */
export function toKey(...segments: (string | number)[]): string {
  const encodeSegment = (segment: string | number): string =>
    typeof segment === "string"
      ? encodeURIComponent(segment.toWellFormed())
      : String(Math.min(Math.max(Math.floor(segment), 0), Number.MAX_SAFE_INTEGER)).padStart(16, "0");
  return segments.map((segment) => `${encodeSegment(segment)}/`).join("");
}

export const toPrefixRange = (prefix: string): Pick<KeyRange, "from" | "to"> => ({
  from: prefix,
  to: prefix + END_OF_PREFIX,
});

export function* getRecords<Value>(reader: Reader, keys: string[]): Steps<(Value | undefined)[]> {
  const values = keys.length > 0 ? yield* wait(reader.get(keys)) : [];
  return values.map((value) => (value === undefined ? undefined : JSON.parse(value)));
}

export function* getRecord<Value>(reader: Reader, key: string): Steps<Value | undefined> {
  return (yield* getRecords<Value>(reader, [key]))[0];
}

type Scan<Value> = Pick<KeyRange, "from" | "to"> & Partial<KeyRange> & { filter?(value: Value): boolean };

/** Returns the first `limit` records of the range that pass `filter`, with their keys. */
function* scanEntries<Value>(reader: Reader, scan: Scan<Value>): Steps<[string, Value][]> {
  const { limit = Infinity, descending = false, filter = () => true } = scan;
  const entries: [string, Value][] = [];
  for (let { from, to } = scan; entries.length < limit;) {
    const pageSize = Math.min(limit, PAGE_SIZE);
    const page = yield* wait(reader.scan({ from, to, limit: pageSize, descending }));
    for (const [key, json] of page) {
      const value: Value = JSON.parse(json);
      if (entries.length < limit && filter(value)) entries.push([key, value]);
      if (descending) to = key;
      else from = `${key} `;
    }
    if (page.length < pageSize) break;
  }
  return entries;
}

export function* scanRecords<Value>(reader: Reader, scan: Scan<Value>): Steps<Value[]> {
  return (yield* scanEntries(reader, scan)).map(([, value]) => value);
}

/** Collects writes, which are committed only if no record that `get` has returned has changed. */
export class Transaction {
  readonly storage: KeyValueStorage;
  readonly #expected = new Map<string, string | undefined>();
  readonly #writes = new Map<string, string | undefined>();

  constructor(storage: KeyValueStorage) {
    this.storage = storage;
  }

  *get<Value>(key: string): Steps<Value | undefined> {
    if (!this.#expected.has(key)) this.#expected.set(key, (yield* wait(this.storage.get([key])))[0]);
    const json = (this.#writes.has(key) ? this.#writes : this.#expected).get(key);
    return json === undefined ? undefined : JSON.parse(json);
  }

  /** `undefined` deletes the record. */
  set(key: string, value: unknown): void {
    this.#writes.set(key, value === undefined ? undefined : JSON.stringify(value));
  }

  *deletePrefix(prefix: string): Steps<void> {
    for (const [key] of yield* scanEntries(this.storage, toPrefixRange(prefix))) this.set(key, undefined);
  }

  async commit(): Promise<boolean> {
    return this.#writes.size === 0 || this.storage.commit([...this.#expected], [...this.#writes]);
  }
}

/** Runs `work` again until its transaction commits. */
export async function transact<Result>(
  storage: KeyValueStorage,
  work: (transaction: Transaction) => Steps<Result>,
): Promise<Result> {
  for (;;) {
    const transaction = new Transaction(storage);
    const result = await runSteps(work(transaction));
    if (await transaction.commit()) return result;
  }
}
