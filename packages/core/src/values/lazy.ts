/** Calls `create` on first use and caches its result. A throw is not cached; a rejected promise is. */
export function lazy<T>(create: () => T): () => T {
  let cached: { value: T } | undefined;
  return () => {
    cached ??= { value: create() };
    return cached.value;
  };
}
