import assert from "node:assert/strict";
import { type ConformanceOptions, createManualClock, defineConformance, type ManualClock } from "@oc/core";
import { createKeyedStores } from "./keyed-stores.ts";
import type { KeyedStoreAdapter, Outcome } from "./port.ts";
import type { KeyedStore, KeyedStoreOptions } from "./types.ts";

interface Fixture {
  adapter: KeyedStoreAdapter;
  clock: ManualClock;
  /** Opens a store with its own `KeyedStores`, so that two stores race as two hosts do. */
  open(options?: Partial<KeyedStoreOptions>, pluginId?: string): KeyedStore<unknown>;
}

const listKeys = async (store: KeyedStore<unknown>): Promise<string[]> => (await store.entries()).map(({ key }) => key);
const limitExceededError = { code: "PLUGIN_STATE_LIMIT_EXCEEDED" };

const cases: Record<string, (fixture: Fixture) => Promise<void>> = {
  async "round-trips every JSON value"({ open }) {
    const store = open();
    for (const value of [null, false, 0, "", "\0 \ud800 🙂", { z: 1, a: [{}] }, "x".repeat(65_534)]) {
      await store.register("key", value);
      assert.equal(JSON.stringify(await store.lookup("key")), JSON.stringify(value));
    }
  },

  async "distinguishes similar keys"({ open }) {
    const store = open();
    const keys = ["a", "A", "a\0", "a\0b", "a\x01\x01", "é", "e\u0301", "%", "'\"\\", "NULL", "{a,b}", "__proto__"];
    for (const key of keys) await store.register(key, key);
    assert.deepEqual(await listKeys(store), keys);
    const found = await store.lookupMany([...keys, "missing", "a"]);
    assert.deepEqual(
      found,
      [...keys, undefined, "a"].map((value) => ({ ok: true, value })),
    );
    assert.deepEqual(await store.lookupMany([]), []);
  },

  async "lists a key range in the order of UTF-8"({ open, clock }) {
    const store = open();
    for (const key of ["c", "b😀", "b\uffff", "b\x01", "b\0", "b", "B"]) await store.register(key, 1);
    await store.register("b0", 1, { ttlMs: 1 });
    await clock.advance(1);
    const range = { keyStartInclusive: "b", keyEndExclusive: "c", limit: 10 };
    const listRange = async (overrides?: object) =>
      (await store.entriesInKeyRange({ ...range, ...overrides })).map(({ key }) => key);
    assert.deepEqual(await listRange(), ["b", "b\0", "b\x01", "b\uffff", "b😀"]);
    assert.deepEqual(await listRange({ order: "desc", limit: 2 }), ["b😀", "b\uffff"]);
  },

  async "isolates plugins and namespaces"({ open }) {
    const clearedStore = open();
    const otherStores = [open({ namespace: "other" }), open({}, "other")];
    for (const store of [clearedStore, ...otherStores]) assert.equal(await store.registerIfAbsent("key", 1), true);
    await clearedStore.clear();
    assert.equal(await clearedStore.count(), 0);
    for (const store of otherStores) assert.deepEqual(await listKeys(store), ["key"]);
  },

  async "applies calls in call order, awaited or not"({ open }) {
    const store = open();
    const calls = [store.register("n", 1), store.update("n", (n) => Number(n) + 1), store.lookup("n")];
    calls.push(store.consume("n"), store.delete("n"), store.count());
    assert.deepEqual(await Promise.all(calls), [undefined, true, 2, 2, false, 0]);
  },

  async "treats an expired entry as absent"({ open, clock }) {
    const store = open({ defaultTtlMs: 100 });
    const createdAt = clock.now();
    await store.register("key", 1);
    await clock.advance(99);
    assert.deepEqual(await store.entries(), [{ key: "key", value: 1, createdAt, expiresAt: createdAt + 100 }]);
    await clock.advance(1);
    assert.equal(await store.lookup("key"), undefined);
    assert.deepEqual(await store.entries(), []);
    assert.equal(await store.count(), 0);
    assert.equal(await store.delete("key"), false);
    assert.equal(await store.consume("key"), undefined);
    assert.equal(await store.registerIfAbsent("key", 2), true);
  },

  async "does not carry an expiry over to a rewritten entry"({ open, clock }) {
    const store = open();
    await store.register("key", 1, { ttlMs: 10 });
    await store.register("key", 2);
    await clock.advance(10);
    assert.equal(await store.lookup("key"), 2);
  },

  async "evicts in write order, within one millisecond too"({ open }) {
    const store = open({ maxEntries: 3 });
    for (const key of ["z", "m", "a", "z"]) await store.register(key, 1);
    assert.equal(await store.registerIfAbsent("m", 2), false);
    await store.register("b", 1);
    assert.deepEqual(await listKeys(store), ["a", "z", "b"]);
    await open({ maxEntries: 1 }).register("a", 2);
    assert.deepEqual(await listKeys(store), ["a"]);
  },

  async "removes an expired entry before evicting a live one"({ open, clock }) {
    const store = open({ maxEntries: 2 });
    await store.register("old", 1);
    await store.register("brief", 1, { ttlMs: 1 });
    await clock.advance(1);
    await store.register("new", 1);
    assert.deepEqual(await listKeys(store), ["old", "new"]);
  },

  async "rejects only new keys under reject-new"({ open }) {
    const store = open({ maxEntries: 1, overflowPolicy: "reject-new" });
    await store.register("a", 1);
    await assert.rejects(store.register("b", 1), limitExceededError);
    await assert.rejects(store.registerIfAbsent("b", 1), limitExceededError);
    await assert.rejects(
      store.update("b", () => 1),
      limitExceededError,
    );
    assert.equal(await store.registerIfAbsent("a", 2), false);
    await store.register("a", 3);
    assert.equal(await store.lookup("a"), 3);
    assert.equal(await store.count(), 1);
  },

  async "enforces the plugin limit, and never evicts from another namespace"({ adapter }) {
    const createNamespace = (name: string) => ({ id: `plugin/${name}`, pluginId: "plugin" });
    const quota = { maxInSpace: 10, maxInPlugin: 2, evict: true };
    const putEntry = (namespace: string, key: string, now: number, ttlMs?: number): Promise<Outcome> =>
      adapter.write(createNamespace(namespace), key, { kind: "put", json: "1", ttlMs, quota }, () => now);

    await putEntry("a", "brief", 0, 10);
    await putEntry("b", "first", 0);
    assert.equal(await putEntry("c", "key", 0), "full");
    assert.equal(await putEntry("b", "second", 0), "changed");
    assert.deepEqual(await adapter.read(createNamespace("b"), ["first", "second"], () => 0), [undefined, "1"]);
    assert.equal(await adapter.count(createNamespace("a"), () => 0), 1);
    assert.equal(await putEntry("c", "key", 10), "changed");
  },

  async "deletes conditionally only on a match"({ open }) {
    const store = open();
    await store.register("key", 1);
    assert.equal(await store.deleteIfEqual("key", "1"), false);
    assert.equal(await store.deleteIf("key", (n) => n === 2), false);
    assert.equal(await store.deleteIfEqual("key", 1), true);
    assert.equal(await store.deleteIfEqual("key", null), false);
  },

  async "has one winner, and loses no update, when hosts race"({ open }) {
    const hosts = Array.from({ length: 4 }, () => open({ maxEntries: 5 }));
    const callOnEveryHost = <T>(call: (store: KeyedStore<unknown>) => Promise<T>) => Promise.all(hosts.map(call));
    for (let round = 1; round <= 10; round++) {
      assert.equal(
        (await callOnEveryHost((store) => store.registerIfAbsent("claim", round))).filter(Boolean).length,
        1,
      );
      assert.deepEqual((await callOnEveryHost((store) => store.consume("claim"))).filter(Boolean), [round]);
      await callOnEveryHost((store) => store.update("total", (total = 0) => Number(total) + 1));
    }
    assert.equal(await open().lookup("total"), 40);
    await callOnEveryHost((store) => Promise.all([1, 2, 3].map(() => store.register(crypto.randomUUID(), 1))));
    assert.equal(await open().count(), 5);
  },

  async "shares its entries with its sync form, or reports that it has none"({ adapter, clock, open }) {
    const stores = createKeyedStores({ adapter, clock }).forPlugin({ id: "plugin" });
    const openSync = () => stores.openSyncKeyedStore<number>({ namespace: "test", maxEntries: 100 });
    if (!adapter.sync) return assert.throws(openSync, { code: "PLUGIN_STATE_SYNC_UNSUPPORTED" });
    await open().register("key", 1);
    assert.equal(
      openSync().update("key", (n = 0) => n + 1),
      true,
    );
    assert.equal(await open().lookup("key"), 2);
  },
};

/** Registers the tests that every keyed-store adapter must pass, with any test runner. */
export function testKeyedStoreAdapter(options: ConformanceOptions<KeyedStoreAdapter>): void {
  defineConformance(options, cases, (adapter): Fixture => {
    const clock = createManualClock(Date.now());
    const open: Fixture["open"] = (storeOptions, id = "plugin") =>
      createKeyedStores({ adapter, clock })
        .forPlugin({ id })
        .openKeyedStore({ namespace: "test", maxEntries: 100, ...storeOptions });
    return { adapter, clock, open };
  });
}
