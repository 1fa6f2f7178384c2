/** A minimal adapter: async only, unordered and without transactions. Property tests use it as the reference model. */
export function createMemoryAdapter() {
  let rows = [];
  const listLiveRows = (now) => rows.filter(({ entry }) => (entry.expiresAt ?? Infinity) > now());
  const listNamespaceRows = (space, now) => listLiveRows(now).filter((row) => row.space.id === space.id);
  const findRow = (space, key, now) => listNamespaceRows(space, now).find(({ entry }) => entry.key === key);

  return {
    read: async (space, keys, now) => keys.map((key) => findRow(space, key, now)?.entry.json),
    list: async (space, now) => listNamespaceRows(space, now).map(({ entry }) => entry),
    count: async (space, now) => listNamespaceRows(space, now).length,
    async clear(space) {
      rows = rows.filter((row) => row.space.id !== space.id);
    },
    async write(space, key, change, now, expected) {
      await new Promise(setImmediate);
      const current = findRow(space, key, now);
      if (expected !== undefined && expected !== (current?.entry.json ?? null)) return "unchanged";
      const otherRows = listLiveRows(now).filter((row) => row !== current);
      if (change.kind === "remove") {
        rows = otherRows;
        return current ? "changed" : "unchanged";
      }
      const { json, ttlMs, quota } = change;
      const entry = { key, json, createdAt: now(), expiresAt: ttlMs ? now() + ttlMs : null };
      const namespaceRows = otherRows.filter((row) => row.space.id === space.id);
      const pluginRows = otherRows.filter((row) => row.space.pluginId === space.pluginId);
      const excessCount = Math.max(
        0,
        namespaceRows.length + 1 - quota.maxInSpace,
        pluginRows.length + 1 - quota.maxInPlugin,
      );
      if (quota.evict ? excessCount > namespaceRows.length : excessCount > 0 && !current) return "full";
      const evicted = quota.evict ? namespaceRows.slice(0, excessCount) : [];
      rows = [...otherRows.filter((row) => !evicted.includes(row)), { space, entry }];
      return "changed";
    },
  };
}
