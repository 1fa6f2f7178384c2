import { BoundedMap } from "@oc/core";
import type { PluginRuntime } from "@oc/runtime";

export interface DedupeOptions {
  /** Zero or less disables expiry. */
  ttlMs: number;
  memoryMaxSize: number;
  /** If set, committed keys are persisted. They always go to the calling plugin's store, whatever the value. */
  pluginId?: string;
  namespacePrefix?: string;
  stateMaxEntries?: number;
  onDiskError?(error: unknown): void;
}

type KeyOptions = { namespace?: string; error?: unknown };
export type Claim = { kind: "claimed" | "duplicate" } | { kind: "inflight"; pending: Promise<boolean> };

/** Creates an in-memory key set. `check` records a key and returns whether it was already present. */
export function createDedupeCache({ ttlMs, maxSize }: { ttlMs: number; maxSize: number }) {
  const seenAt = new BoundedMap<string, number>(maxSize);
  const peek = (key: string | null | undefined, now = Date.now()): boolean => {
    const timestamp = seenAt.get(key ?? "");
    return timestamp !== undefined && (ttlMs <= 0 || now - timestamp < ttlMs);
  };
  return {
    peek,
    check(key: string | null | undefined, now = Date.now()): boolean {
      if (!key) return false;
      const isDuplicate = peek(key, now);
      seenAt.set(key, now);
      return isDuplicate;
    },
    delete(key: string): void {
      seenAt.delete(key);
    },
    clear: (): void => seenAt.clear(),
    size: (): number => seenAt.size,
  };
}

interface CacheStore {
  lookup(key: string): Promise<unknown>;
  register(key: string, record: unknown): Promise<unknown>;
}

/** Creates a dedupe cache backed by a plugin store. After a store error, only the in-memory cache is used for that call. */
export function createPersistentDedupeCache(options: {
  ttlMs: number;
  maxSize: number;
  persistent: {
    namespace: string;
    maxEntries: number;
    openStore(options: object): CacheStore | undefined;
    logError?(error: unknown): void;
  };
}) {
  const { namespace, maxEntries, openStore, logError } = options.persistent;
  const memory = createDedupeCache(options);
  let store: CacheStore | undefined;
  async function withStore(use: (store: CacheStore) => Promise<unknown>): Promise<unknown> {
    try {
      store ??= openStore({ namespace, maxEntries, defaultTtlMs: options.ttlMs > 0 ? options.ttlMs : undefined });
      return store && (await use(store));
    } catch (error) {
      logError?.(error);
      return undefined;
    }
  }
  return {
    peek: memory.peek,
    lookup: async (key: string): Promise<boolean> =>
      memory.peek(key) || (await withStore((opened) => opened.lookup(key))) !== undefined,
    async register(key: string, record: unknown): Promise<void> {
      memory.check(key);
      await withStore((opened) => opened.register(key, record));
    },
  };
}

export const resolvePersistentDedupePluginStateNamespace = ({ namespacePrefix = "default" }): string =>
  `dedupe.${namespacePrefix}`.replace(/[^\w.-]/g, "-").slice(0, 128);

export function createClaimableDedupe(state: PluginRuntime["state"], options: DedupeOptions) {
  const memory = createDedupeCache({ ttlMs: options.ttlMs, maxSize: options.memoryMaxSize });
  const inFlight = new Map<string, PromiseWithResolvers<boolean>>();
  const hashKey = (key: string, keyOptions?: KeyOptions): string =>
    process
      .getBuiltinModule("node:crypto")
      .hash("sha256", JSON.stringify([keyOptions?.namespace?.trim() ?? "", key.trim()]), "base64url");

  /** Returns `undefined` without `pluginId`, or after a storage error, which is passed to `onDiskError`. */
  async function callStore(method: "lookup" | "registerIfAbsent" | "delete", id: string): Promise<boolean | undefined> {
    if (!options.pluginId) return undefined;
    try {
      const store = state.openKeyedStore<boolean>({
        namespace: resolvePersistentDedupePluginStateNamespace(options),
        maxEntries: options.stateMaxEntries ?? options.memoryMaxSize,
      });
      return await store[method](id, true, { ttlMs: options.ttlMs >= 1 ? Math.floor(options.ttlMs) : undefined });
    } catch (error) {
      options.onDiskError?.(error);
      return undefined;
    }
  }

  const isRecorded = async (id: string): Promise<boolean> =>
    memory.peek(id) || (await callStore("lookup", id)) === true;

  function removeClaim(id: string): PromiseWithResolvers<boolean> | undefined {
    const claim = inFlight.get(id);
    inFlight.delete(id);
    return claim;
  }

  return {
    async claim(key: string, keyOptions?: KeyOptions): Promise<Claim> {
      if (!key.trim()) return { kind: "claimed" };
      const id = hashKey(key, keyOptions);
      const existing = inFlight.get(id);
      if (existing) return { kind: "inflight", pending: existing.promise };
      const claim = Promise.withResolvers<boolean>();
      // `release` rejects this promise, possibly with no waiter.
      claim.promise.catch(() => {});
      inFlight.set(id, claim);
      if (!(await isRecorded(id))) return { kind: "claimed" };
      removeClaim(id)?.resolve(false);
      return { kind: "duplicate" };
    },
    /** Records the key, and returns whether it was new. */
    async commit(key: string, keyOptions?: KeyOptions): Promise<boolean> {
      if (!key.trim()) return true;
      const id = hashKey(key, keyOptions);
      const isNew = !memory.check(id) && (await callStore("registerIfAbsent", id)) !== false;
      removeClaim(id)?.resolve(isNew);
      return isNew;
    },
    release: (key: string, keyOptions?: KeyOptions): void =>
      removeClaim(hashKey(key, keyOptions))?.reject(keyOptions?.error ?? new Error("The claim was released")),
    hasRecent: (key: string, keyOptions?: KeyOptions): Promise<boolean> => isRecorded(hashKey(key, keyOptions)),
    async forget(key: string, keyOptions?: KeyOptions): Promise<boolean> {
      const id = hashKey(key, keyOptions);
      const wasInMemory = memory.peek(id);
      memory.delete(id);
      return (await callStore("delete", id)) || wasInMemory;
    },
    /** Resolves to the number of preloaded keys. There are none: each key is looked up in the store when it is needed. */
    warmup: async (): Promise<number> => 0,
    clearMemory: memory.clear,
    memorySize: memory.size,
  };
}
