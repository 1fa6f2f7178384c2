import { createBlobStores, createSqlBlobAdapter } from "@oc/blob-store";
import { testBlobStoreAdapter } from "@oc/blob-store/conformance";
import { createManualClock } from "@oc/core";
import { openSqlite } from "@oc/db";
import { describeEngines, findUnboundedQueryPlans } from "@oc/test-kit";
import * as fc from "fast-check";
import { expect, test } from "vitest";

const options = { namespace: "test", maxEntries: 3, maxBytesPerEntry: 8, maxBytesPerNamespace: 10 };
const matchError = (code) => expect.objectContaining({ name: "PluginBlobStoreError", code: `PLUGIN_BLOB_${code}` });
const oneByte = Uint8Array.of(1);

function setUp(db = openSqlite(":memory:"), overrides = {}) {
  const clock = createManualClock();
  const plugin = createBlobStores({ db, clock }).forPlugin({ id: "plugin" });
  return { clock, plugin, store: plugin.openBlobStore({ ...options, ...overrides }) };
}

/** Creates a reference model of a blob store on an array in write order. */
function createModel(clock, evict) {
  let rows = [];
  const isExpired = (row) => row.expiresAt <= clock.now();
  const removeRows = (predicate) => {
    const removedRows = rows.filter(predicate);
    rows = rows.filter((row) => !predicate(row));
    return removedRows;
  };
  const register = (key, bytes, metadata, { ttlMs }) => {
    const createdAt = clock.now();
    const next = [
      ...rows.filter((row) => row.key !== key),
      { key, metadata, sizeBytes: bytes.length, createdAt, expiresAt: ttlMs && createdAt + ttlMs },
    ];
    while (
      next.length > options.maxEntries ||
      next.reduce((sum, row) => sum + row.sizeBytes, 0) > options.maxBytesPerNamespace
    ) {
      const oldestIndex = next.findIndex((row) => row.key !== key && !isExpired(row));
      if (!evict || oldestIndex === -1) return "PLUGIN_BLOB_LIMIT_EXCEEDED";
      next.splice(oldestIndex, 1);
    }
    rows = next;
  };
  return {
    register,
    registerIfAbsent: (key, ...rest) => !rows.some((row) => row.key === key) && (register(key, ...rest) ?? true),
    delete: (key) => removeRows((row) => row.key === key).length > 0,
    deleteExpiredKey: (key) => removeRows((row) => row.key === key && isExpired(row))[0],
    deleteExpired: () => removeRows(isExpired),
    entries: () => rows.filter((row) => !isExpired(row)),
  };
}

test.each([
  { maxEntries: 50_001 },
  { maxBytesPerEntry: 11 },
  { maxBytesPerEntry: 2 ** 27, maxBytesPerNamespace: 2 ** 28 },
  { maxBytesPerNamespace: 2 ** 29 + 1 },
  { maxBytesPerNamespace: undefined },
  { namespace: "test", maxEntries: 2 },
])("rejects the options %j", (invalidOptions) => {
  expect(() => setUp().plugin.openBlobStore({ ...options, namespace: "other", ...invalidOptions })).toThrow(
    matchError("INVALID_INPUT"),
  );
});

test("rejects invalid input, and keeps the existing blob", async () => {
  const { store } = setUp();
  await store.register("key", oneByte, "kept");
  await expect(store.register("key", "text", null)).rejects.toEqual(matchError("INVALID_INPUT"));
  await expect(store.register("key", oneByte)).rejects.toEqual(matchError("INVALID_INPUT"));
  await expect(store.register("key", new Uint8Array(9), null)).rejects.toEqual(matchError("LIMIT_EXCEEDED"));
  await expect(store.deleteExpiredKey(" ")).rejects.toEqual(matchError("INVALID_INPUT"));
  expect(await store.entries()).toMatchObject([{ metadata: "kept" }]);
});

test("copies its arguments during the call, and keeps call order", async () => {
  const { store, clock } = setUp();
  await store.register("key", oneByte, "old", { ttlMs: 1 });
  await clock.advance(1);
  const bytes = Buffer.from([5]);
  const calls = Promise.all([store.deleteExpired(), store.register("key", bytes, "new"), store.lookup("key")]);
  bytes[0] = 6;
  expect(await calls).toMatchObject([[{ metadata: "old" }], undefined, { bytes: Uint8Array.of(5) }]);
});

describeEngines((engine) => {
  test("returns bytes whose buffer contains no other data", async () => {
    const { store } = setUp((await engine.create()).open());
    await store.register("a", Uint8Array.of(1, 2, 3).subarray(1), null);
    expect(new Uint8Array((await store.lookup("a")).bytes.buffer)).toEqual(Uint8Array.of(2, 3));
  });

  testBlobStoreAdapter({ test, createAdapter: async () => createSqlBlobAdapter((await engine.create()).open()) });

  test("removes no expired blob while one has corrupt metadata", async () => {
    const database = await engine.create();
    const { store, clock } = setUp(database.open(), { defaultTtlMs: 1 });
    for (const key of ["good", "bad"]) await store.register(key, oneByte, null);
    await database.sql("update blob_entry set json = '{' where key = 'bad'");
    await expect(store.lookup("bad")).rejects.toEqual(matchError("CORRUPT"));
    await clock.advance(1);
    await expect(store.deleteExpired()).rejects.toEqual(matchError("CORRUPT"));
    expect(await store.delete("bad")).toBe(true);
    expect(await store.deleteExpired()).toMatchObject([{ key: "good" }]);
  });

  test("agrees with the reference model on random calls", async () => {
    const db = (await engine.create()).open();
    const callArbitrary = fc.tuple(
      fc.constantFrom(
        "register",
        "register",
        "register",
        "registerIfAbsent",
        "delete",
        "deleteExpiredKey",
        "deleteExpired",
        "wait",
      ),
      fc.constantFrom("a", "b", "c", "d"),
      fc.uint8Array({ maxLength: 8 }),
      fc.nat(),
      fc.record({ ttlMs: fc.constantFrom(undefined, 1, 2) }),
    );
    let runIndex = 0;
    const property = fc.asyncProperty(
      fc.boolean(),
      fc.array(callArbitrary, { minLength: 30, maxLength: 50 }),
      async (evict, calls) => {
        const { store, clock } = setUp(db, {
          namespace: `run-${runIndex++}`,
          overflowPolicy: evict ? "evict-oldest" : "reject-new",
        });
        const model = createModel(clock, evict);
        for (const [method, ...args] of calls) {
          if (method === "wait") await clock.advance(1);
          else expect(await store[method](...args).catch(({ code }) => code)).toEqual(model[method](...args));
          expect(await store.entries()).toEqual(model.entries());
        }
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 20 });
  });
});

test("runs no statement whose cost grows with the table", async () => {
  const plans = await findUnboundedQueryPlans(async (db) => {
    const { store, clock } = setUp(db, { defaultTtlMs: 1 });
    for (const key of ["a", "b", "c", "d"]) await store.register(key, oneByte, null);
    await Promise.all([store.lookup("a"), store.entries(), store.delete("b"), clock.advance(1)]);
    await Promise.all([store.deleteExpired(), store.clear()]);
  });
  expect(plans).toEqual([]);
});
