// The methods that only the asynchronous form of a keyed store has.
import { asyncApi, type Clock, createInvalidInputError, runSteps, validateInteger, validateKey } from "@oc/core";
import { toStoreError } from "./errors.ts";
import type { KeyRange, QualifiedNamespace } from "./port.ts";
import { modifyEntry, type OrderedStorage } from "./storage.ts";
import { createStoreSteps, type StoreSettings, toKeyedEntry } from "./store.ts";
import type { Authority, KeyedStore, MoveParams, StoreMethods } from "./types.ts";

const MAX_MOVED_ENTRIES = 10_000;

export interface AsyncStoreSettings extends StoreSettings {
  /** Resolves the name of a bounded namespace of the same plugin. */
  qualify(namespace: unknown): QualifiedNamespace;
}

/** Calls `assertCurrent` after each read, and inside the transaction of each write. */
function withAuthority(storage: OrderedStorage, { assertCurrent }: Authority): OrderedStorage {
  if (typeof assertCurrent !== "function")
    throw toStoreError(createInvalidInputError("assertCurrent must be a function"), "open");
  const modify: NonNullable<OrderedStorage["modify"]> = (namespace, key, decide, now) =>
    runSteps(
      modifyEntry(
        storage,
        namespace,
        key,
        (json) => {
          assertCurrent();
          return decide(json);
        },
        now,
      ),
    );
  return {
    read: (...args) => storage.read(...args).finally(assertCurrent),
    list: (...args) => storage.list(...args).finally(assertCurrent),
    listRange: (...args) => storage.listRange(...args).finally(assertCurrent),
    count: (...args) => storage.count(...args).finally(assertCurrent),
    modify,
    write: (namespace, key, change, now, expected) =>
      modify(
        namespace,
        key,
        (json) => (expected === undefined || expected === (json ?? null) ? change : undefined),
        now,
      ),
    clear(namespace) {
      assertCurrent();
      return storage.clear(namespace);
    },
  };
}

function validateRange(range: Partial<KeyRange> | undefined): KeyRange {
  const { keyStartInclusive, keyEndExclusive, limit, order = "asc" } = range ?? {};
  if (typeof keyStartInclusive !== "string" || typeof keyEndExclusive !== "string")
    throw createInvalidInputError("keyStartInclusive and keyEndExclusive must be strings");
  if (order !== "asc" && order !== "desc") throw createInvalidInputError('order must be "asc" or "desc"');
  return { keyStartInclusive, keyEndExclusive, order, limit: validateInteger("limit", limit, 1) };
}

/** Writes every target before it removes a source, so that an interrupted move loses nothing and can be repeated. */
async function moveEntries(
  storage: OrderedStorage,
  clock: Clock,
  settings: AsyncStoreSettings,
  params: MoveParams,
): Promise<number> {
  const { namespace: target, quota, isRetained, qualify } = settings;
  if (!isRetained) throw createInvalidInputError('moveEntriesFrom requires a store with retention: "retained"');
  if (!Array.isArray(params?.entries) || params.entries.length > MAX_MOVED_ENTRIES)
    throw createInvalidInputError(`entries must be an array of at most ${MAX_MOVED_ENTRIES} pairs of keys`);
  const source = qualify(params.namespace);
  const getNow = (): number => clock.now();
  const targetKeys = new Map(
    params.entries.map((pair) => [validateKey(pair?.sourceKey), validateKey(pair?.targetKey)]),
  );
  if (targetKeys.size < params.entries.length) throw createInvalidInputError("Each sourceKey must occur once");
  const entries = (await storage.list(source, getNow)).filter(({ key }) => targetKeys.has(key));
  if (entries.some(({ expiresAt }) => expiresAt !== null))
    throw createInvalidInputError("An entry with a TTL cannot move to a retained store");
  await Promise.all(
    entries.map(({ key, json }) =>
      storage.write(target, targetKeys.get(key) ?? key, { kind: "put", json, ttlMs: undefined, quota }, getNow, null),
    ),
  );
  const outcomes = await Promise.all(
    entries.map(({ key, json }) => storage.write(source, key, { kind: "remove" }, getNow, json)),
  );
  return outcomes.filter((outcome) => outcome === "changed").length;
}

export function createAsyncStore<T>(
  storage: OrderedStorage,
  clock: Clock,
  settings: AsyncStoreSettings,
): KeyedStore<T> {
  const { namespace } = settings;
  const methods = asyncApi<StoreMethods<T>>(createStoreSteps(storage, clock, settings));
  const withCurrent = (authority: Authority) =>
    createAsyncStore<T>(withAuthority(storage, { ...authority }), clock, settings);
  const selectMethods = (options?: Partial<Authority>): StoreMethods<T> =>
    options?.assertCurrent ? withCurrent({ assertCurrent: options.assertCurrent }) : methods;

  return {
    ...methods,
    withCurrent,
    register: (key, value, options) => selectMethods(options).register(key, value, { ttlMs: options?.ttlMs }),
    delete: (key, options) => selectMethods(options).delete(key),
    async entriesInKeyRange(range) {
      try {
        const entries = await storage.listRange(namespace, validateRange(range), () => clock.now());
        return entries.map((entry) => toKeyedEntry<T>(namespace, entry));
      } catch (error) {
        throw toStoreError(error, "entries");
      }
    },
    moveEntriesFrom: (params) =>
      moveEntries(storage, clock, settings, params).catch((error: unknown) => {
        throw toStoreError(error, "register");
      }),
  };
}
