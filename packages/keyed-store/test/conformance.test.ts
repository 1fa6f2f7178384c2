import { testKeyedStoreAdapter } from "@oc/keyed-store/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";
import { createMemoryAdapter } from "./memory-adapter.ts";

const overrideChange =
  (getFields) =>
  ({ write }) => ({
    write: (namespace, key, change, ...args) => write(namespace, key, { ...change, ...getFields(change) }, ...args),
  });

testKeyedStoreAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testKeyedStoreAdapter, createMemoryAdapter, {
  "ignores expected": ({ write }) => ({ write: (namespace, key, change, now) => write(namespace, key, change, now) }),
  "ignores ttlMs": overrideChange(() => ({ ttlMs: undefined })),
  "always evicts": overrideChange(({ quota }) => ({ quota: { ...quota, evict: true } })),
  "ignores maxInPlugin": overrideChange(({ quota }) => ({ quota: { ...quota, maxInPlugin: Infinity } })),
  "lists the newest entry first": ({ list }) => ({ list: async (...args) => (await list(...args)).reverse() }),
  "does not clear": () => ({ clear: async () => {} }),
});
