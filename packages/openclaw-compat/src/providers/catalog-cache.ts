import { BoundedMap } from "@oc/core";

const MAX_ENTRIES = 100;

export interface CachedValueParams<Value> {
  keyParts: readonly unknown[];
  load(): Promise<Value>;
  /** Default 30,000. */
  ttlMs?: number;
  shouldCache?(value: Value): boolean;
}

export type CatalogCache = <Value>(params: CachedValueParams<Value>) => Promise<Value>;

/** Creates one plugin's cache of catalog data. Concurrent calls share one `load`, and a failure is not cached. */
export function createCatalogCache(): CatalogCache {
  const entries = new BoundedMap<string, { expiresAt: number; value: Promise<unknown> }>(MAX_ENTRIES);
  return async <Value>({ keyParts, load, ttlMs = 30_000, shouldCache = () => true }: CachedValueParams<Value>) => {
    const key = JSON.stringify(keyParts);
    const cached = entries.get(key);
    if (cached && ttlMs > 0 && cached.expiresAt > Date.now()) return cached.value as Promise<Value>;
    const value = load();
    entries.set(key, { expiresAt: Date.now() + ttlMs, value });
    if (!(await value.then(shouldCache, () => false))) entries.delete(key);
    return value;
  };
}
