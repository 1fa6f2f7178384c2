import assert from "node:assert/strict";
import { type ConformanceOptions, createManualClock, defineConformance, type ManualClock } from "@oc/core";
import { createBlobStores } from "./blob-stores.ts";
import type { BlobStoreAdapter, PutOutcome } from "./port.ts";
import type { BlobStore, BlobStoreOptions } from "./types.ts";

interface Fixture {
  adapter: BlobStoreAdapter;
  clock: ManualClock;
  /** Opens a store of 3 blobs and 10 bytes with its own `BlobStores`, as a separate host would. */
  open(options?: Partial<BlobStoreOptions>, pluginId?: string): BlobStore<unknown>;
}

const createBytes = (size: number): Uint8Array => new Uint8Array(size).fill(size);
const listKeys = async (store: BlobStore<unknown>): Promise<string[]> => (await store.entries()).map(({ key }) => key);
const limitExceededError = { code: "PLUGIN_BLOB_LIMIT_EXCEEDED" };

const cases: Record<string, (fixture: Fixture) => Promise<void>> = {
  async "round-trips bytes and metadata as copies"({ open, clock }) {
    const store = open();
    for (const payload of [new Uint8Array(0), Uint8Array.of(9, 0, 255, 9).subarray(1, 3)]) {
      await store.register("a\0b", payload, { name: "\0" });
      (await store.lookup("a\0b"))?.bytes.fill(7);
      const info = { key: "a\0b", metadata: { name: "\0" }, sizeBytes: payload.length, createdAt: clock.now() };
      assert.deepEqual(await store.lookup("a\0b"), { ...info, bytes: payload });
      assert.deepEqual(await store.entries(), [info]);
    }
  },

  async "isolates plugins and namespaces, and frees the quota on clear"({ open }) {
    const clearedStore = open({ overflowPolicy: "reject-new" });
    const otherStores = [open({ namespace: "other" }), open({}, "other")];
    for (const store of [clearedStore, ...otherStores])
      assert.equal(await store.registerIfAbsent("key", createBytes(10), null), true);
    await clearedStore.clear();
    await clearedStore.register("next", createBytes(10), null);
    assert.deepEqual(await Promise.all([clearedStore, ...otherStores].map(listKeys)), [["next"], ["key"], ["key"]]);
  },

  async "evicts the minimum in write order, and counts only the size difference of a replacement"({ open }) {
    const store = open();
    for (const key of ["z", "m", "a", "b"]) await store.register(key, createBytes(3), null);
    assert.deepEqual(await listKeys(store), ["m", "a", "b"]);
    await store.register("a", createBytes(4), null);
    assert.deepEqual(await listKeys(store), ["m", "b", "a"]);
    await store.register("m", createBytes(6), null);
    assert.deepEqual(await listKeys(store), ["a", "m"]);
  },

  async "evicts nothing under reject-new"({ open }) {
    const store = open({ overflowPolicy: "reject-new" });
    for (const key of ["a", "b"]) await store.register(key, createBytes(5), null);
    await assert.rejects(store.register("c", createBytes(1), null), limitExceededError);
    await assert.rejects(store.register("a", createBytes(6), null), limitExceededError);
    assert.equal(await store.registerIfAbsent("a", createBytes(6), null), false);
    assert.deepEqual(await listKeys(store), ["a", "b"]);
  },

  async "hides an expired blob, which keeps its key and its quota"({ open, clock }) {
    const store = open();
    await store.register("old", createBytes(6), "file", { ttlMs: 1 });
    await store.register("live", createBytes(2), null);
    assert.equal(await store.deleteExpiredKey("old"), undefined);
    await clock.advance(1);
    assert.equal(await store.lookup("old"), undefined);
    assert.equal(await store.deleteExpiredKey("live"), undefined);
    assert.equal(await store.registerIfAbsent("old", createBytes(1), null), false);
    await assert.rejects(store.register("big", createBytes(5), null), limitExceededError);
    assert.deepEqual(await listKeys(store), ["live"]);
    assert.equal((await store.deleteExpiredKey("old"))?.metadata, "file");
    await store.register("big", createBytes(5), null, { ttlMs: 1 });
    await clock.advance(1);
    assert.equal(await store.delete("big"), true);
    assert.equal(await store.delete("big"), false);
  },

  async "enforces the plugin limit, and never evicts from another namespace"({ adapter }) {
    const quota = { space: { entries: 9, bytes: 9 }, plugin: { entries: 2, bytes: 5 }, evict: true };
    const putBlob = (namespace: string, size: number): Promise<PutOutcome> => {
      const blob = { key: "key", bytes: createBytes(size), json: "null", ttlMs: undefined };
      return adapter.put({ id: `plugin/${namespace}`, pluginId: "plugin" }, blob, { quota, ifAbsent: false }, () => 0);
    };
    assert.equal(await putBlob("a", 3), "written");
    assert.equal(await putBlob("b", 3), "full");
    assert.equal(await putBlob("b", 2), "written");
    assert.equal(await putBlob("c", 0), "full");
  },

  async "has one winner, and one receiver of each expired blob, when hosts race"({ open, clock }) {
    const hosts = Array.from({ length: 4 }, () => open({ defaultTtlMs: 1 }));
    for (const key of ["z", "m", "a"]) {
      const results = await Promise.all(hosts.map((store) => store.registerIfAbsent(key, createBytes(1), null)));
      assert.equal(results.filter(Boolean).length, 1);
    }
    await clock.advance(1);
    const received = await Promise.all(hosts.map((store) => store.deleteExpired()));
    assert.deepEqual(
      received.flat().map(({ key }) => key),
      ["z", "m", "a"],
    );
  },

  async "never reuses a version"({ adapter, open, clock }) {
    const store = open();
    const namespace = { id: "plugin/test", pluginId: "plugin" };
    await store.register("key", createBytes(1), null);
    const versions = (await adapter.list(namespace, clock.now)).map(({ version }) => version);
    await store.clear();
    await store.register("key", createBytes(1), null);
    assert.deepEqual(await adapter.removeVersions(namespace, versions), []);
  },
};

/** Registers the tests that every blob-store adapter must pass, with any test runner. */
export function testBlobStoreAdapter(options: ConformanceOptions<BlobStoreAdapter>): void {
  defineConformance(options, cases, (adapter): Fixture => {
    const clock = createManualClock(Date.now());
    const limits = { namespace: "test", maxEntries: 3, maxBytesPerEntry: 10, maxBytesPerNamespace: 10 };
    const open: Fixture["open"] = (storeOptions, id = "plugin") =>
      createBlobStores({ adapter, clock })
        .forPlugin({ id })
        .openBlobStore({ ...limits, ...storeOptions });
    return { adapter, clock, open };
  });
}
