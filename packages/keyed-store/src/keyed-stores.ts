import {
  type Clock,
  createInvalidInputError,
  createReopenValidator,
  getErrorMessage,
  KeyedQueue,
  type Logger,
  type PluginScope,
  type QualifiedNamespace,
  qualifyNamespace,
  repeat,
  silentLogger,
  syncApi,
  systemClock,
  validateInteger,
  validateNamespace,
  validateOverflowPolicy,
  validateTtl,
} from "@oc/core";
import type { Database } from "@oc/db";
import { createAsyncStore } from "./async-store.ts";
import { PluginStateStoreError, toStoreError } from "./errors.ts";
import type { KeyedStoreAdapter } from "./port.ts";
import { createSqlKeyedAdapter } from "./sql/adapter.ts";
import { withCallOrder } from "./storage.ts";
import { createStoreSteps, type StoreSettings } from "./store.ts";
import type { KeyedStoreOptions, PluginKeyedStores, RetainedStoreOptions, StoreMethods } from "./types.ts";

const MAX_PLUGIN_ENTRIES = 50_000;
/** `qualifyNamespace` rejects this id for a plugin. */
const HOST_ID = "core:host";
const SWEEP_INTERVAL_MS = 60 * 60_000;

const UNLIMITED_QUOTA = { maxInSpace: Number.MAX_SAFE_INTEGER, maxInPlugin: Number.MAX_SAFE_INTEGER, evict: false };

/** Returns the retained counterpart of a namespace. It has a reserved `pluginId`, so its entries use no quota of the plugin. */
export const toRetainedNamespace = ({ id, pluginId }: QualifiedNamespace): QualifiedNamespace => ({
  id: `core:retained:${id}`,
  pluginId: `core:retained:${pluginId}`,
});

export type KeyedStoresDeps = ({ db: Database; adapter?: KeyedStoreAdapter } | { adapter: KeyedStoreAdapter }) & {
  clock?: Clock;
  logger?: Logger;
};

export interface KeyedStores {
  /** Returns a plugin's view. A namespace's options are fixed per view, so a reloaded plugin may change them. */
  forPlugin(scope: PluginScope): PluginKeyedStores;
  /** Returns the host's own stores, which no plugin can open. */
  forHost(): PluginKeyedStores;
  /** Stops the hourly sweep, and waits for queued calls. It does not close `db` or `adapter`. */
  close(): Promise<void>;
}

/** Creates the keyed stores of all plugins on `deps.adapter`, or else on `deps.db`. */
export function createKeyedStores(deps: KeyedStoresDeps): KeyedStores {
  const { clock = systemClock, logger = silentLogger } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlKeyedAdapter(deps.db)) : deps.adapter;
  const queue = new KeyedQueue();
  const storage = withCallOrder(adapter, queue);
  let stopSweeping: (() => void) | undefined;

  async function sweepExpired(): Promise<void> {
    try {
      await adapter.sweep?.(clock.now());
    } catch (error) {
      logger.warn(`Could not remove expired keyed entries: ${getErrorMessage(error)}`);
    }
  }

  function createView(qualify: (namespace: unknown) => QualifiedNamespace): PluginKeyedStores {
    const validateReopen = createReopenValidator();

    function openNamespace(options: (Partial<KeyedStoreOptions> & { retention?: string }) | undefined): StoreSettings {
      try {
        const namespace = qualify(options?.namespace);
        if (options?.retention === "retained") {
          if ((options.maxEntries ?? options.overflowPolicy ?? options.defaultTtlMs ?? null) !== null)
            throw createInvalidInputError("A retained store accepts no maxEntries, overflowPolicy or defaultTtlMs");
          return {
            namespace: toRetainedNamespace(namespace),
            quota: UNLIMITED_QUOTA,
            defaultTtlMs: undefined,
            isRetained: true,
          };
        }
        const maxEntries = validateInteger("maxEntries", options?.maxEntries, 1);
        const overflowPolicy = validateOverflowPolicy(options?.overflowPolicy);
        const defaultTtlMs = validateTtl("defaultTtlMs", options?.defaultTtlMs, clock.now());
        validateReopen(namespace.id, { maxEntries, overflowPolicy, defaultTtlMs });
        stopSweeping ??= repeat(clock, SWEEP_INTERVAL_MS, sweepExpired);
        return {
          namespace,
          quota: { maxInSpace: maxEntries, maxInPlugin: MAX_PLUGIN_ENTRIES, evict: overflowPolicy === "evict-oldest" },
          defaultTtlMs,
        };
      } catch (error) {
        throw toStoreError(error, "open");
      }
    }

    return {
      openKeyedStore: <T>(options: KeyedStoreOptions | RetainedStoreOptions) =>
        createAsyncStore<T>(storage, clock, { ...openNamespace(options), qualify }),

      openSyncKeyedStore<T>(options: KeyedStoreOptions) {
        if (adapter.sync)
          return syncApi<StoreMethods<T>>(createStoreSteps(adapter.sync, clock, openNamespace(options)));
        const message = "This host's keyed-store adapter has no synchronous form. Use openKeyedStore";
        throw new PluginStateStoreError("PLUGIN_STATE_SYNC_UNSUPPORTED", "open", message);
      },
    };
  }

  function close(): Promise<void> {
    stopSweeping?.();
    return queue.idle();
  }

  return {
    forPlugin: (scope) => createView((namespace) => qualifyNamespace(scope.id, namespace)),
    forHost: () => createView((namespace) => ({ id: `${HOST_ID}/${validateNamespace(namespace)}`, pluginId: HOST_ID })),
    close,
  };
}
