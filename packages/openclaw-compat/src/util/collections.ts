/** Deletes the oldest keys of `map` until it has at most `maxSize`. */
export function pruneMapToMaxSize(map: Map<unknown, unknown>, maxSize: number): void {
  for (const key of map.keys()) {
    if (map.size <= maxSize) return;
    map.delete(key);
  }
}

/** Returns a shallow copy of `record` without `keys`. */
export function omitKeys<Value>(record: Record<string, Value>, keys: readonly string[]): Record<string, Value> {
  const copy = { ...record };
  for (const key of keys) delete copy[key];
  return copy;
}
