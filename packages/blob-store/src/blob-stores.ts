import {
  type Clock,
  createReopenValidator,
  KeyedQueue,
  type PluginScope,
  qualifyNamespace,
  systemClock,
  validateInteger,
  validateOverflowPolicy,
  validateTtl,
} from "@oc/core";
import type { Database } from "@oc/db";
import { toBlobError } from "./errors.ts";
import type { BlobStoreAdapter, StorageUsage } from "./port.ts";
import { createSqlBlobAdapter } from "./sql/adapter.ts";
import { createStore, type StoreSettings } from "./store.ts";
import type { BlobStoreOptions, PluginBlobStores } from "./types.ts";

const MIB = 1024 * 1024;
const MAX_ENTRY_BYTES = 100 * MIB;
const PLUGIN_LIMIT: StorageUsage = { entries: 50_000, bytes: 512 * MIB };

export type BlobStoresDeps = ({ db: Database; adapter?: BlobStoreAdapter } | { adapter: BlobStoreAdapter }) & {
  clock?: Clock;
};

export interface BlobStores {
  /** Returns a plugin's view. A namespace's options are fixed per view, so a reloaded plugin may change them. */
  forPlugin(scope: PluginScope): PluginBlobStores;
  /** Waits for queued calls. It does not close `db` or `adapter`. */
  close(): Promise<void>;
}

function validateOptions(pluginId: string, options: BlobStoreOptions | undefined, now: number): StoreSettings {
  const space = qualifyNamespace(pluginId, options?.namespace);
  const entries = validateInteger("maxEntries", options?.maxEntries, 1, PLUGIN_LIMIT.entries);
  const bytes = validateInteger("maxBytesPerNamespace", options?.maxBytesPerNamespace, 1, PLUGIN_LIMIT.bytes);
  const evict = validateOverflowPolicy(options?.overflowPolicy) === "evict-oldest";
  return {
    namespace: space,
    quota: { space: { entries, bytes }, plugin: PLUGIN_LIMIT, evict },
    maxBytesPerEntry: validateInteger(
      "maxBytesPerEntry",
      options?.maxBytesPerEntry,
      1,
      Math.min(MAX_ENTRY_BYTES, bytes),
    ),
    defaultTtlMs: validateTtl("defaultTtlMs", options?.defaultTtlMs, now),
  };
}

/** Creates the blob stores of all plugins on `deps.adapter`, or else on `deps.db`. */
export function createBlobStores(deps: BlobStoresDeps): BlobStores {
  const { clock = systemClock } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlBlobAdapter(deps.db)) : deps.adapter;
  const queue = new KeyedQueue();

  function forPlugin(scope: PluginScope): PluginBlobStores {
    const validateReopen = createReopenValidator();
    return {
      openBlobStore(options) {
        try {
          const settings = validateOptions(scope.id, options, clock.now());
          const { namespace: space, quota, ...rest } = settings;
          validateReopen(space.id, { ...quota.space, evict: quota.evict, ...rest });
          return createStore({ adapter, clock, queue }, settings);
        } catch (error) {
          throw toBlobError(error, "open");
        }
      },
    };
  }

  return { forPlugin, close: () => queue.idle() };
}
