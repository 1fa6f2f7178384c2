/** A whole `KeyValueStorage`. */
export function createMemoryStorage() {
  const values = new Map();
  const sync = {
    get: (keys) => keys.map((key) => values.get(key)),
    scan({ from, to, limit, descending }) {
      const pairs = [...values].filter(([key]) => key >= from && key < to).sort(([a], [b]) => (a < b ? -1 : 1));
      return (descending ? pairs.reverse() : pairs).slice(0, limit);
    },
  };
  return {
    sync,
    get: async (keys) => sync.get(keys),
    scan: async (range) => sync.scan(range),
    async commit(expected, writes) {
      await new Promise(setImmediate);
      if (expected.some(([key, value]) => values.get(key) !== value)) return false;
      for (const [key, value] of writes) value === undefined ? values.delete(key) : values.set(key, value);
      return true;
    },
  };
}
