import { compareUtf8, type KeyedQueue, runSteps, type Steps, type Sync, wait } from "@oc/core";
import type {
  Change,
  KeyedStorage,
  KeyedStoreAdapter,
  KeyRange,
  Now,
  Outcome,
  QualifiedNamespace,
  StoredEntry,
} from "./port.ts";

/** The async or the sync form of the port. */
export type Storage = KeyedStorage | Sync<KeyedStorage>;

/** Reads, calls `decide` and writes atomically: in the adapter's transaction, or else by compare-and-set. */
export function* modifyEntry(
  storage: Storage,
  namespace: QualifiedNamespace,
  key: string,
  decide: (json: string | undefined) => Change | undefined,
  now: Now,
): Steps<Outcome> {
  if (storage.modify) return yield* wait(storage.modify(namespace, key, decide, now));
  for (;;) {
    const [json] = yield* wait(storage.read(namespace, [key], now));
    const change = decide(json);
    if (!change) return "unchanged";
    const outcome = yield* wait(storage.write(namespace, key, change, now, json ?? null));
    if (outcome !== "unchanged") return outcome;
  }
}

export type OrderedStorage = KeyedStorage & Required<Pick<KeyedStorage, "listRange">>;

function selectRange(
  entries: StoredEntry[],
  { keyStartInclusive, keyEndExclusive, limit, order }: KeyRange,
): StoredEntry[] {
  return entries
    .filter(({ key }) => compareUtf8(key, keyStartInclusive) >= 0 && compareUtf8(key, keyEndExclusive) < 0)
    .sort((a, b) => compareUtf8(a.key, b.key) * (order === "asc" ? 1 : -1))
    .slice(0, limit);
}

/** Returns a storage that preserves call order. Unless `adapter` is `ordered`, it serializes each namespace's calls. */
export function withCallOrder(adapter: KeyedStoreAdapter, queue: KeyedQueue): OrderedStorage {
  // Without `modify`, a later call could run between the read and the write of an `update`.
  if (adapter.ordered && adapter.modify && adapter.listRange) return adapter as OrderedStorage;
  const run = <Result>({ id }: QualifiedNamespace, call: () => Promise<Result>): Promise<Result> =>
    adapter.ordered && adapter.modify ? call() : queue.run(id, call);
  return {
    read: (namespace, ...args) => run(namespace, () => adapter.read(namespace, ...args)),
    write: (namespace, ...args) => run(namespace, () => adapter.write(namespace, ...args)),
    list: (namespace, now) => run(namespace, () => adapter.list(namespace, now)),
    listRange: (namespace, range, now) =>
      run(
        namespace,
        async () =>
          adapter.listRange?.(namespace, range, now) ?? selectRange(await adapter.list(namespace, now), range),
      ),
    count: (namespace, now) => run(namespace, () => adapter.count(namespace, now)),
    clear: (namespace) => run(namespace, () => adapter.clear(namespace)),
    modify: (namespace, ...args) => run(namespace, () => runSteps(modifyEntry(adapter, namespace, ...args))),
  };
}
