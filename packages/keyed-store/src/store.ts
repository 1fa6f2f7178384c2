import {
  type Clock,
  createInvalidInputError,
  getErrorMessage,
  InputError,
  isThenable,
  type Steps,
  type StepsOf,
  stringifyStrict,
  validateKey,
  validateTtl,
  wait,
} from "@oc/core";
import { type KeyedStoreOperation, PluginStateStoreError, toStoreError } from "./errors.ts";
import type { Change, Outcome, QualifiedNamespace, Quota, StoredEntry } from "./port.ts";
import { modifyEntry, type Storage } from "./storage.ts";
import type { CompareIntent, KeyedEntry, LookupResult, Observation, StoreMethods, WriteOptions } from "./types.ts";

const MAX_LOOKUP_KEYS = 10_000;
const REMOVE: Change = { kind: "remove" };

const hashText = (text: string): string => process.getBuiltinModule("node:crypto").hash("sha256", text, "base64url");

export interface StoreSettings {
  namespace: QualifiedNamespace;
  quota: Quota;
  defaultTtlMs: number | undefined;
  /** Whether entries are never evicted and never expire. */
  isRetained?: boolean;
}

function parseStoredValue<T>(
  namespace: QualifiedNamespace,
  key: string,
  json: string,
  operation: KeyedStoreOperation,
): T {
  try {
    return JSON.parse(json);
  } catch {
    // The parser's message would quote the stored value.
    const message = `The stored value of "${key}" in ${namespace.id} is not valid JSON. Overwrite or delete it`;
    throw new PluginStateStoreError("PLUGIN_STATE_CORRUPT", operation, message);
  }
}

export function toKeyedEntry<T>(
  namespace: QualifiedNamespace,
  { key, json, createdAt, expiresAt }: StoredEntry,
): KeyedEntry<T> {
  const value = parseStoredValue<T>(namespace, key, json, "entries");
  return expiresAt === null ? { key, value, createdAt } : { key, value, createdAt, expiresAt };
}

/** Implements the methods of a keyed store once, for both its sync and its async API. */
export function createStoreSteps<T>(storage: Storage, clock: Clock, settings: StoreSettings): StepsOf<StoreMethods<T>> {
  const { namespace, quota, defaultTtlMs } = settings;
  const getNow = (): number => clock.now();

  const parseValue = (key: string, json: string, operation: KeyedStoreOperation): T =>
    parseStoredValue(namespace, key, json, operation);

  function toLookupResult(key: string, json: string | undefined): LookupResult<T> {
    try {
      return { ok: true, value: json === undefined ? undefined : parseValue(key, json, "lookup") };
    } catch (error) {
      return { ok: false, error: toStoreError(error, "lookup") };
    }
  }

  function resolveTtl(options: WriteOptions | undefined): number | undefined {
    const ttlMs = validateTtl("ttlMs", options?.ttlMs, getNow()) ?? defaultTtlMs;
    if (ttlMs && settings.isRetained) throw createInvalidInputError("A retained store accepts no ttlMs");
    return ttlMs;
  }

  function createPutChange(value: unknown, ttlMs: number | undefined): Change {
    return { kind: "put", json: stringifyStrict("value", value), ttlMs, quota };
  }

  function checkOutcome(outcome: Outcome): boolean {
    if (outcome !== "full") return outcome === "changed";
    throw new InputError(
      "LIMIT_EXCEEDED",
      `The namespace ${namespace.id} is full: maxEntries is ${quota.maxInSpace}, and the plugin's limit is ` +
        `${quota.maxInPlugin} entries. Delete entries, or let them expire`,
    );
  }

  function* writeEntry(rawKey: string, value: T, options: WriteOptions | undefined, expected?: null): Steps<boolean> {
    const key = validateKey(rawKey);
    const change = createPutChange(value, resolveTtl(options));
    return checkOutcome(yield* wait(storage.write(namespace, key, change, getNow, expected)));
  }

  /** Removes the entry if `shouldRemove` returns true, and returns the removed value. */
  function* removeEntryIf(
    rawKey: string,
    operation: KeyedStoreOperation,
    shouldRemove: (value: T) => boolean,
  ): Steps<T | undefined> {
    const key = validateKey(rawKey);
    let value: T | undefined;
    const decide = (json: string | undefined): Change | undefined => {
      if (json === undefined) return undefined;
      value = parseValue(key, json, operation);
      return shouldRemove(value) ? REMOVE : undefined;
    };
    return checkOutcome(yield* modifyEntry(storage, namespace, key, decide, getNow)) ? value : undefined;
  }

  const getComparisonPrefix = (key: string): string => `${hashText(JSON.stringify([namespace.id, key]))}.`;
  const buildComparison = (key: string, json = ""): string => getComparisonPrefix(key) + hashText(json);

  function toObservation(key: string, json: string | undefined): Observation<T> {
    const value = json === undefined ? undefined : parseValue(key, json, "lookup");
    return { value, comparison: buildComparison(key, json) };
  }

  function toChange(intent: CompareIntent<T>): Change | undefined {
    if (intent?.action === "set") return createPutChange(intent.value, resolveTtl(intent));
    if (intent?.action === "delete") return REMOVE;
    if (intent?.action === "keep") return undefined;
    throw createInvalidInputError('intent.action must be "set", "delete" or "keep"');
  }

  return {
    register: withStoreErrors("register", function* (key, value, options) {
      yield* writeEntry(key, value, options);
    }),

    registerIfAbsent: withStoreErrors("register", (key, value, options) => writeEntry(key, value, options, null)),

    update: withStoreErrors("register", function* (rawKey, change, options) {
      const key = validateKey(rawKey);
      const computeValue = wrapSyncCallback(change, "register");
      const ttlMs = resolveTtl(options);
      const decide = (json: string | undefined): Change | undefined => {
        const next = computeValue(json === undefined ? undefined : parseValue(key, json, "register"));
        return next === undefined ? undefined : createPutChange(next, ttlMs);
      };
      return checkOutcome(yield* modifyEntry(storage, namespace, key, decide, getNow));
    }),

    observe: withStoreErrors("lookup", function* (rawKey) {
      const key = validateKey(rawKey);
      const [json] = yield* wait(storage.read(namespace, [key], getNow));
      return toObservation(key, json);
    }),

    compareAndApply: withStoreErrors("register", function* (rawKey, comparison, intent) {
      const key = validateKey(rawKey);
      if (!String(comparison).startsWith(getComparisonPrefix(key)))
        throw createInvalidInputError("comparison must come from observe() on the same store and key");
      const change = toChange(intent);
      let current: Observation<T> | undefined;
      const decide = (json: string | undefined): Change | undefined => {
        current = buildComparison(key, json) === comparison ? undefined : toObservation(key, json);
        return current || (change === REMOVE && json === undefined) ? undefined : change;
      };
      const isApplied = checkOutcome(yield* modifyEntry(storage, namespace, key, decide, getNow));
      return current ? { status: "conflict", current } : { status: isApplied ? "applied" : "unchanged" };
    }),

    lookup: withStoreErrors("lookup", function* (rawKey) {
      const key = validateKey(rawKey);
      const [json] = yield* wait(storage.read(namespace, [key], getNow));
      return json === undefined ? undefined : parseValue(key, json, "lookup");
    }),

    lookupMany: withStoreErrors("lookup", function* (rawKeys) {
      if (!Array.isArray(rawKeys) || rawKeys.length > MAX_LOOKUP_KEYS) {
        throw createInvalidInputError(`keys must be an array of at most ${MAX_LOOKUP_KEYS} keys`);
      }
      const keys = Array.from(rawKeys, validateKey);
      const jsonValues = yield* wait(storage.read(namespace, keys, getNow));
      return keys.map((key, index) => toLookupResult(key, jsonValues[index]));
    }),

    consume: withStoreErrors("consume", (key) => removeEntryIf(key, "consume", () => true)),

    delete: withStoreErrors("delete", function* (key) {
      return checkOutcome(yield* wait(storage.write(namespace, validateKey(key), REMOVE, getNow)));
    }),

    deleteIf: withStoreErrors("delete", function* (key, predicate) {
      return (yield* removeEntryIf(key, "delete", wrapSyncCallback(predicate, "delete"))) !== undefined;
    }),

    deleteIfEqual: withStoreErrors("delete", function* (key, expected) {
      if (typeof expected === "object" && expected !== null) {
        throw createInvalidInputError("expected must be a string, number, boolean or null");
      }
      const json = stringifyStrict("expected", expected);
      return checkOutcome(yield* wait(storage.write(namespace, validateKey(key), REMOVE, getNow, json)));
    }),

    entries: withStoreErrors("entries", function* () {
      return (yield* wait(storage.list(namespace, getNow))).map((entry) => toKeyedEntry<T>(namespace, entry));
    }),

    count: withStoreErrors("entries", () => wait(storage.count(namespace, getNow))),

    clear: withStoreErrors("clear", () => wait(storage.clear(namespace))),
  };
}

function withStoreErrors<Args extends unknown[], Result>(
  operation: KeyedStoreOperation,
  method: (...args: Args) => Steps<Result>,
): (...args: Args) => Steps<Result> {
  return function* (...args) {
    try {
      return yield* method(...args);
    } catch (error) {
      throw toStoreError(error, operation);
    }
  };
}

/** Wraps a caller's `callback` to reject a promise result, which is truthy and would be read as `true`. */
function wrapSyncCallback<Value, Result>(
  callback: (value: Value) => Result,
  operation: KeyedStoreOperation,
): typeof callback {
  if (typeof callback !== "function") throw createInvalidInputError("The callback must be a function");
  return (value) => {
    let result: Result;
    try {
      result = callback(value);
    } catch (cause) {
      const message = `The callback threw, so nothing was changed: ${getErrorMessage(cause)}`;
      throw new PluginStateStoreError("PLUGIN_STATE_WRITE_FAILED", operation, message, { cause });
    }
    if (!isThenable(result)) return result;
    result.then(undefined, () => {});
    throw createInvalidInputError("The callback must be synchronous, but it returned a promise");
  };
}
