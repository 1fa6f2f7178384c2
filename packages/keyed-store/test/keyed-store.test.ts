import { createManualClock } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createKeyedStores } from "@oc/keyed-store";
import { describeEngines, findUnboundedQueryPlans, sqlite } from "@oc/test-kit";
import { describe, expect, test } from "vitest";

const options = { namespace: "test", maxEntries: 1000 };
const matchError = (code, fields = {}) =>
  expect.objectContaining({ name: "PluginStateStoreError", code: `PLUGIN_STATE_${code}`, ...fields });
const createNestedArray = (depth, leaf: unknown = 1) => (depth === 0 ? leaf : [createNestedArray(depth - 1, leaf)]);

function setUp(db = openSqlite(":memory:")) {
  const clock = createManualClock();
  const keyedStores = createKeyedStores({ db, clock });
  const plugin = keyedStores.forPlugin({ id: "plugin" });
  return {
    keyedStores,
    clock,
    plugin,
    store: plugin.openKeyedStore(options),
    syncStore: plugin.openSyncKeyedStore(options),
  };
}

describe("opening", () => {
  test.each([
    undefined,
    { namespace: "-a", maxEntries: 1 },
    { namespace: "a/b", maxEntries: 1 },
    { namespace: "a".repeat(129), maxEntries: 1 },
    { namespace: "a" },
    { namespace: "a", maxEntries: 1.5 },
    { namespace: "a", maxEntries: 1, overflowPolicy: "drop" },
    { namespace: "a", maxEntries: 1, defaultTtlMs: 0 },
    { ...options, maxEntries: 5 },
  ])("rejects %j", (invalidOptions) => {
    expect(() => setUp().plugin.openKeyedStore(invalidOptions)).toThrow(
      matchError("INVALID_INPUT", { operation: "open" }),
    );
  });

  test("accepts equivalent options on reopen, and different options after a reload", async () => {
    const { keyedStores, plugin, store } = setUp();
    await store.register(" key ", 1);
    const same = { ...options, namespace: " test ", overflowPolicy: "evict-oldest", defaultTtlMs: null, env: {} };
    expect(plugin.openSyncKeyedStore(same).lookup("key")).toBe(1);
    expect(
      keyedStores
        .forPlugin({ id: "plugin" })
        .openSyncKeyedStore({ ...options, maxEntries: 5 })
        .count(),
    ).toBe(1);
  });

  test("reserves core ids", () => {
    expect(() => setUp().keyedStores.forPlugin({ id: "core:x" }).openKeyedStore(options)).toThrow(
      matchError("INVALID_INPUT"),
    );
  });
});

describe("input", () => {
  const cycle = {};
  cycle.self = cycle;
  const createBinaryTree = (depth) => (depth === 0 ? 1 : Array(2).fill(createBinaryTree(depth - 1)));

  test.each([[1], [" "], ["é".repeat(257)], ["\ud800"], [undefined]])("rejects the key %j", async (key) => {
    const { store, syncStore } = setUp();
    await expect(store.lookup(key)).rejects.toEqual(matchError("INVALID_INPUT", { operation: "lookup" }));
    await expect(store.lookupMany(["a", key])).rejects.toEqual(matchError("INVALID_INPUT"));
    expect(() => syncStore.register(key, 1)).toThrow(matchError("INVALID_INPUT", { operation: "register" }));
  });

  test.each(
    [
      ...[undefined, { a: undefined }, NaN, [Infinity], 1n, () => {}, cycle, Array(2), new Date(), new Map()],
      ...[Promise.resolve(), Object.create(null), { [Symbol("s")]: 1 }, Object.assign([], { extra: 1 })],
      ...[
        Object.defineProperty({}, "a", { get: () => 1, enumerable: true }),
        Object.defineProperty({}, "a", { value: 1 }),
      ],
    ].map((value) => [value]),
  )("rejects a value that JSON would alter (%#)", async (value) => {
    await expect(setUp().store.register("key", value)).rejects.toEqual(matchError("INVALID_INPUT"));
  });

  test("limits values to 65,536 bytes and 64 levels", async () => {
    const { store } = setUp();
    for (const validValue of ["é".repeat(32_767), createNestedArray(64), createBinaryTree(3)])
      await store.register("key", validValue);
    for (const oversizedValue of ["é".repeat(32_768), createNestedArray(65), createBinaryTree(60)]) {
      await expect(store.register("key", oversizedValue)).rejects.toEqual(matchError("LIMIT_EXCEEDED"));
    }
    expect(await store.lookup("key")).toEqual(createBinaryTree(3));
  });

  test.each([0, 1.5, "1", 9e15])("rejects the TTL %j", async (ttlMs) => {
    await expect(setUp().store.update("key", () => 1, { ttlMs })).rejects.toEqual(matchError("INVALID_INPUT"));
  });

  test("rejects too many keys, and an object to compare with", async () => {
    const { store } = setUp();
    expect(await store.lookupMany(Array(10_000).fill("a"))).toHaveLength(10_000);
    await expect(store.lookupMany(Array(10_001).fill("a"))).rejects.toEqual(matchError("INVALID_INPUT"));
    await expect(store.deleteIfEqual("a", {})).rejects.toEqual(matchError("INVALID_INPUT"));
  });

  test("copies a value during the call", async () => {
    const { store } = setUp();
    const value = { n: 1 };
    const writing = store.register("key", value);
    value.n = 2;
    await writing;
    expect(await store.lookup("key")).toEqual({ n: 1 });
  });
});

describeEngines((engine) => {
  test("joins a callback's sync calls to its transaction", async () => {
    const { store, syncStore } = setUp((await engine.create()).open());
    const cause = new Error("no");
    const failing = store.update("a", () => {
      syncStore.register("b", 1);
      throw cause;
    });
    await expect(failing).rejects.toEqual(matchError("WRITE_FAILED", { cause }));
    expect(syncStore.count()).toBe(0);
    await store.update("a", () => syncStore.registerIfAbsent("a", 0) && syncStore.registerIfAbsent("b", 1));
    expect(syncStore.lookup("a")).toBe(true);
    expect(syncStore.lookup("b")).toBe(1);
    expect(syncStore.count()).toBe(2);
  });

  test("orders a callback's write after earlier calls on another namespace", async () => {
    const { plugin, store, syncStore } = setUp((await engine.create()).open());
    const earlierWrites = [1, 2, 3, 4, 5].map((n) => store.register("key", n));
    await plugin
      .openKeyedStore({ ...options, namespace: "sibling" })
      .update("x", () => syncStore.register("key", "last"));
    await Promise.all(earlierWrites);
    expect(syncStore.lookup("key")).toBe("last");
  });

  test("lets two plugins' callbacks use each other's stores", async () => {
    const { keyedStores, store, syncStore } = setUp((await engine.create()).open({ lockTimeoutMs: 2000 }));
    const other = keyedStores.forPlugin({ id: "other" });
    await store.register("n", 0);
    await other.openKeyedStore(options).register("n", 0);
    await Promise.all([
      store.update("x", () => other.openSyncKeyedStore(options).register("n", 1)),
      other.openKeyedStore(options).update("x", () => syncStore.register("n", 2)),
    ]);
    expect(other.openSyncKeyedStore(options).lookup("n")).toBe(1);
    expect(syncStore.lookup("n")).toBe(2);
  });

  test("starts a TTL when the write takes effect, after any wait for a lock", async () => {
    const database = await engine.create();
    const { store, clock } = setUp(database.open());
    await store.register("token", 1, { ttlMs: 100 });
    await database.sql("begin");
    await database.sql("update keyed_usage set entries = entries");
    const waiting = Promise.all([store.consume("token"), store.registerIfAbsent("claim", 1, { ttlMs: 100 })]);
    await clock.advance(500);
    await database.sql("commit");
    expect(await waiting).toEqual([undefined, true]);
    expect(await store.registerIfAbsent("claim", 2)).toBe(false);
  });

  test("changes nothing if a callback returns undefined or a promise", async () => {
    const { store } = setUp((await engine.create()).open());
    await store.register("key", 1);
    expect(await store.update("key", () => undefined)).toBe(false);
    expect(await store.deleteIf("absent", expect.unreachable)).toBe(false);
    await expect(store.deleteIf("key", async () => false)).rejects.toEqual(matchError("INVALID_INPUT"));
    await expect(store.update("key", async () => 2)).rejects.toEqual(matchError("INVALID_INPUT"));
    expect(await store.lookup("key")).toBe(1);
  });

  test("reports a corrupt entry, keeps it, and lets it be replaced", async () => {
    const database = await engine.create();
    const { store } = setUp(database.open());
    await Promise.all([store.register("good", 1), store.register("bad", 1)]);
    await database.sql("update keyed_entry set json = '{oops' where key = 'bad'");
    for (const call of [store.consume("bad"), store.lookup("bad"), store.entries()].map((call) =>
      call.catch((error) => error),
    )) {
      expect(await call).toEqual(matchError("CORRUPT"));
    }
    expect(await store.lookupMany(["good", "bad"])).toEqual([
      { ok: true, value: 1 },
      { ok: false, error: matchError("CORRUPT") },
    ]);
    await store.register("bad", 2);
    expect(await store.lookup("bad")).toBe(2);
  });

  test("removes expired entries on later writes and every hour", async () => {
    const database = await engine.create();
    const { store, clock } = setUp(database.open());
    const countStoredRows = async () => (await database.sql("select id from keyed_entry")).length;
    await Promise.all(Array.from({ length: 600 }, (_, n) => store.register(`key-${n}`, n, { ttlMs: 1 })));
    await clock.advance(1);
    await store.register("kept", 1);
    expect(await countStoredRows()).toBeLessThan(600);
    await clock.advance(60 * 60_000);
    await expect.poll(countStoredRows).toBe(1);
    expect(await store.count()).toBe(1);
  });
});

test("limits a plugin to 50,000 entries", async () => {
  const { plugin, store } = setUp();
  const big = plugin.openKeyedStore({ namespace: "big", maxEntries: 60_000 });
  await Promise.all(Array.from({ length: 50_001 }, (_, n) => big.register(`key-${n}`, n)));
  expect(await big.count()).toBe(50_000);
  expect(await big.lookup("key-0")).toBeUndefined();
  await expect(store.register("key", 1)).rejects.toEqual(matchError("LIMIT_EXCEEDED"));
});

test("reports why the database cannot be opened", async () => {
  const database = await sqlite.create();
  await setUp(database.open()).store.register("key", 1);
  await database.sql("update oc_schema set version = 99");
  await expect(setUp(database.open()).store.lookup("key")).rejects.toEqual(
    matchError("OPEN_FAILED", { message: expect.stringContaining("newer release") }),
  );
});

test("runs no statement whose cost grows with the table", async () => {
  const plans = await findUnboundedQueryPlans(async (db) => {
    const { plugin, clock } = setUp(db);
    const store = plugin.openKeyedStore({ namespace: "small", maxEntries: 2 });
    for (const key of ["a", "b", "c", "c"]) await store.register(key, 1, { ttlMs: 1 });
    await clock.advance(1);
    await store.update("a", () => 1);
    for (const order of ["asc", "desc"])
      await store.entriesInKeyRange({ keyStartInclusive: "a", keyEndExclusive: "z", limit: 1, order });
    await Promise.all([store.lookup("a"), store.lookupMany(["a", "b"]), store.entries(), store.count(), store.clear()]);
  });
  expect(plans).toEqual([]);
});
