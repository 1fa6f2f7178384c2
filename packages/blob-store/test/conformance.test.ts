import { testBlobStoreAdapter } from "@oc/blob-store/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  let rows = [];
  let version = 0;
  const isLive = ({ blob }, now) => (blob.expiresAt ?? Infinity) > now();
  const listRows = ({ id }) => rows.filter(({ namespace }) => namespace.id === id);
  const measure = (selected) => ({
    entries: selected.length,
    bytes: selected.reduce((sum, { blob }) => sum + blob.sizeBytes, 0),
  });
  function removeRows(namespace, isSelected) {
    const removed = listRows(namespace).filter(({ blob }) => isSelected(blob));
    rows = rows.filter((row) => !removed.includes(row));
    return removed.map(({ blob }) => blob.version);
  }

  return {
    async put(namespace, { key, bytes, json, ttlMs }, { quota, ifAbsent }, now) {
      const replaced = listRows(namespace).find(({ blob }) => blob.key === key);
      if (replaced && ifAbsent) return "taken";
      const blob = {
        key,
        json,
        sizeBytes: bytes.length,
        createdAt: now(),
        expiresAt: ttlMs ? now() + ttlMs : null,
        version: ++version,
      };
      const added = { namespace, blob, bytes: Uint8Array.from(bytes) };
      let next = [...rows.filter((row) => row !== replaced), added];
      const exceeds = (field, limit) => {
        const [before, after] = [rows, next].map((all) =>
          measure(all.filter((row) => row.namespace[field] === namespace[field])),
        );
        return ["entries", "bytes"].some(
          (unit) => after[unit] > limit[unit] && (quota.evict || after[unit] > before[unit]),
        );
      };
      while (exceeds("id", quota.space) || exceeds("pluginId", quota.plugin)) {
        const oldest =
          quota.evict && next.find((row) => row.namespace.id === namespace.id && row !== added && isLive(row, now));
        if (!oldest) return "full";
        next = next.filter((row) => row !== oldest);
      }
      rows = next;
      return "written";
    },
    async get(namespace, key, now) {
      const row = listRows(namespace).find((row) => row.blob.key === key && isLive(row, now));
      return row && { ...row.blob, bytes: row.bytes.slice() };
    },
    list: async (namespace, now) => listRows(namespace).flatMap((row) => (isLive(row, now) ? row.blob : [])),
    listExpired: async (namespace, key, now) =>
      listRows(namespace).flatMap((row) =>
        !isLive(row, now) && (key ?? row.blob.key) === row.blob.key ? row.blob : [],
      ),
    remove: async (namespace, key) => removeRows(namespace, (blob) => blob.key === key).length > 0,
    removeVersions: async (namespace, versions) => removeRows(namespace, (blob) => versions.includes(blob.version)),
    clear: async (namespace) => void removeRows(namespace, () => true),
  };
}

const overrideOptions =
  (getFields) =>
  ({ put }) => ({
    put: (namespace, blob, options, now) => put(namespace, blob, { ...options, ...getFields(options) }, now),
  });

testBlobStoreAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testBlobStoreAdapter, createMemoryAdapter, {
  "ignores ifAbsent": overrideOptions(() => ({ ifAbsent: false })),
  "always evicts": overrideOptions(({ quota }) => ({ quota: { ...quota, evict: true } })),
  "ignores the plugin's limit": overrideOptions(({ quota }) => ({ quota: { ...quota, plugin: {} } })),
  "returns an expired blob": ({ get }) => ({ get: (namespace, key) => get(namespace, key, () => 0) }),
  "ignores the key of listExpired": ({ listExpired }) => ({
    listExpired: (namespace, _, now) => listExpired(namespace, undefined, now),
  }),
  "reports versions that it did not remove": ({ removeVersions }) => ({
    removeVersions: (namespace, versions) => removeVersions(namespace, versions).then(() => versions),
  }),
});
