import { setTimeout as sleep } from "node:timers/promises";
import { defineSchema } from "@oc/db";
import { describeEngines, runNode } from "@oc/test-kit";
import { expect, test } from "vitest";
import {
  getCounter,
  getDatabaseTime,
  getRow,
  incrementCounter,
  listSortedNames,
  migrations,
  queryMissingTable,
  readTwice,
  schema,
  set,
} from "./counters.ts";

const throwCallbackError = () => {
  throw new Error("callback failed");
};

describeEngines((engine) => {
  const openTestDatabase = async (options?) => (await engine.create()).open(options);

  /** Creates a database in which another connection locks the row `n` until `release` is called. */
  async function createLockedDatabase(options?) {
    const database = await engine.create();
    const db = database.open(options);
    await db.run(set("n", 0));
    await database.sql("begin");
    await database.sql("update counter set value = 10");
    return { db, release: () => database.sql("commit") };
  }

  test("round-trips text, large integers and bytes", async () => {
    const db = await openTestDatabase();
    const data = new Uint8Array([9, 0, 255, 9]).subarray(1, 3);
    await db.run(set("a\0\x01🙂", Number.MAX_SAFE_INTEGER, data));
    const found = db.runSync(getRow("a\0\x01🙂"));
    expect({ ...found, data: [...found.data] }).toEqual({
      name: "a\0\x01🙂",
      value: Number.MAX_SAFE_INTEGER,
      data: [0, 255],
    });
  });

  test("sorts text bytewise, NUL included", async () => {
    const db = await openTestDatabase();
    const names = ["B", "a", "a\0", "a\0z", "a\x01", "a\x02", "b", "é"];
    for (const name of names.toReversed()) await db.run(set(name, 1));
    expect((await db.run(listSortedNames(names))).map(({ name }) => name)).toEqual(names);
  });

  test("returns the database time", async () => {
    const db = await openTestDatabase();
    const before = Date.now();
    const { now } = await db.run(getDatabaseTime());
    expect(now).toSatisfy((ms) => Number.isInteger(ms) && ms >= before - 1 && ms <= Date.now() + 1);
  });

  test("preserves call order in a lane across sync and async calls, starting with the first call", async () => {
    const db = await openTestDatabase();
    const calls = [
      db.run(set("n", 5), "lane"),
      db.run(incrementCounter("n"), "lane"),
      db.run(getCounter("n"), "lane"),
      db.run(incrementCounter("n"), "lane"),
    ];
    expect(db.runSync(getCounter("n"), "lane")).toBe(7);
    expect(await Promise.all(calls)).toEqual([1, 6, 6, 7]);
  });

  test("rolls back a failed operation and no other operation of its commit", async () => {
    const db = await openTestDatabase();
    await db.run(set("n", 0));
    const outcomes = await Promise.allSettled(
      [undefined, throwCallbackError, undefined].map((step) => db.run(incrementCounter("n", step), "lane")),
    );
    expect(outcomes).toMatchObject([{ value: 1 }, { reason: { message: "callback failed" } }, { value: 2 }]);
    await expect(db.run(queryMissingTable())).rejects.toMatchObject({ code: "DB_QUERY_FAILED" });
    expect(await db.run(getCounter("n"))).toBe(2);
  });

  test("joins a callback's sync calls to the open transaction", async () => {
    const db = await openTestDatabase();
    await db.run(
      incrementCounter("n", () => {
        expect(db.runSync(incrementCounter("n"))).toBe(2);
        expect(() => db.runSync(incrementCounter("n", throwCallbackError))).toThrow("callback failed");
        expect(() => db.runSync(queryMissingTable())).toThrow("missing_table");
      }),
    );
    expect(db.runSync(getCounter("n"))).toBe(2);
    expect(() => db.runSync(incrementCounter("n", () => throwCallbackError(db.runSync(set("other", 1)))))).toThrow(
      "callback failed",
    );
    expect(db.runSync(getCounter("n"))).toBe(2);
    expect(db.runSync(getCounter("other"))).toBeUndefined();
  });

  test("runs a callback's async call after the transaction, even after a rollback", async () => {
    const db = await openTestDatabase();
    let deferredCall: Promise<number>;
    const failing = incrementCounter("n", () => {
      deferredCall = db.run(incrementCounter("n"), "lane");
      throwCallbackError();
    });
    await expect(db.run(failing, "lane")).rejects.toThrow("callback failed");
    expect(await deferredCall).toBe(1);
  });

  test("serves 100 rounds of sync calls while async transactions are open on the same row", async () => {
    const db = await openTestDatabase({ maxConnections: 3 });
    await db.run(set("n", 0));
    for (let round = 0; round < 100; round++) {
      const { promise: opened, resolve } = Promise.withResolvers();
      const running = [1, 2, 3, 4].map(() => db.run(incrementCounter("n", resolve)));
      await opened;
      const values = [db.runSync(incrementCounter("n")), ...(await Promise.all(running))];
      expect(values.toSorted((a, b) => a - b)).toEqual([1, 2, 3, 4, 5].map((step) => round * 5 + step));
    }
  });

  test("isolates a snapshot from concurrent writes", async () => {
    const database = await engine.create();
    const db = database.open();
    const other = database.open();
    await db.run(set("n", 1));
    expect(await db.run(readTwice("n", () => other.runSync(set("n", 2))))).toEqual([1, 1]);
    expect(await db.run(getCounter("n"))).toBe(2);
  });

  test("waits for a lock without blocking the event loop or other lanes' reads", async () => {
    const { db, release } = await createLockedDatabase();
    const waiting = Promise.all([db.run(incrementCounter("n"), "lane"), db.run(getCounter("n"), "lane")]);
    for (let tick = 0; tick < 10; tick++) await sleep(20);
    expect(await db.run(getCounter("n"), "other")).toBe(0);
    expect(db.runSync(getCounter("n"), "other")).toBe(0);
    await release();
    expect(await waiting).toEqual([11, 11]);
  });

  test("times out on a lock with DB_BUSY, and recovers afterwards", async () => {
    const { db, release } = await createLockedDatabase({ lockTimeoutMs: 50 });
    await expect(db.run(incrementCounter("n"))).rejects.toMatchObject({ code: "DB_BUSY" });
    expect(() => db.runSync(incrementCounter("n"))).toThrow(expect.objectContaining({ code: "DB_BUSY" }));
    await release();
    expect(await db.run(incrementCounter("n"))).toBe(11);
  });

  test("lets timers fire while a caller awaits writes in a loop", async () => {
    const db = await openTestDatabase();
    let fired = false;
    setTimeout(() => (fired = true), 1);
    for (let n = 0; n < 200_000 && !fired; n++) await db.run(set("n", n));
    expect(fired).toBe(true);
  });

  test("finishes accepted operations on close, and rejects later ones", async () => {
    const database = await engine.create();
    const db = database.open();
    const accepted = Array.from({ length: 20 }, () => db.run(incrementCounter("n"), "lane"));
    await db.close();
    expect(database.open().runSync(getCounter("n"))).toBe(accepted.length);
    await expect(db.run(getCounter("n"))).rejects.toMatchObject({ code: "DB_CLOSED" });
    expect(() => db.runSync(getCounter("n"))).toThrow(expect.objectContaining({ code: "DB_CLOSED" }));
  });

  test("await using closes the database after its accepted operations", async () => {
    const database = await engine.create();
    const db = database.open();
    {
      await using scopedDb = db;
      scopedDb.run(set("n", 1));
    }
    expect(database.open().runSync(getCounter("n"))).toBe(1);
    await expect(db.run(getCounter("n"))).rejects.toMatchObject({ code: "DB_CLOSED" });
  });

  test("migrates once and loses no update when four processes start together, and each exits without close()", async () => {
    const database = await engine.create();
    const script = `
      import { openDatabase } from "@oc/test-kit/open";
      import { incrementCounter, schema } from ${JSON.stringify(import.meta.resolve("./counters.ts"))};
      const db = openDatabase(process.argv[1]);
      const create = schema.query((db) => db.insertInto("counter").values({ name: "n", value: 0 }).onConflict((c) => c.doNothing()));
      await db.run(schema.write(() => create.run({}))());
      for (let n = 0; n < 25; n++) await db.run(incrementCounter("n")), db.runSync(incrementCounter("n"));`;
    const runs = await Promise.all(
      [1, 2, 3, 4].map(() => runNode(["--input-type=module", "-e", script, database.location])),
    );
    expect(runs).toMatchObject(Array(4).fill({ code: 0, stderr: "" }));
    expect(await database.open().run(getCounter("n"))).toBe(200);
  });

  test("migrates an older schema atomically, and rejects a newer one without changing it", async () => {
    const database = await engine.create();
    const readWithMigration = (...statements) =>
      defineSchema({ area: "counters", migrations: [...migrations, () => statements] }).read(() =>
        getCounter("n").start(),
      )();
    await database.open().run(set("n", 1));
    const double = "update counter set value = value * 2";
    await expect(database.open().run(readWithMigration(double, "not sql"))).rejects.toMatchObject({
      code: "DB_QUERY_FAILED",
    });
    expect(await database.open().run(readWithMigration(double))).toBe(2);
    expect(await database.open().run(readWithMigration(double))).toBe(2);
    await expect(database.open().run(set("n", 9))).rejects.toMatchObject({ code: "DB_TOO_NEW" });
    expect(await database.open().run(readWithMigration(double))).toBe(2);
  });

  test("migrates required schemas, and again after a rollback drops their tables", async () => {
    const db = await openTestDatabase();
    const runInTransaction = defineSchema({ area: "outer", migrations: [] }).transaction(function* (work) {
      yield* getDatabaseTime().start();
      work();
    });
    const writeDependent = defineSchema({ area: "dependent", migrations: [], requires: [schema] }).write(() =>
      set("n", 1).start(),
    );
    await expect(db.run(runInTransaction(() => throwCallbackError(db.runSync(writeDependent()))))).rejects.toThrow(
      "callback failed",
    );
    expect(await db.run(writeDependent())).toBe(1);
  });

  test("rejects a query that computes with an argument", async () => {
    const query = schema.query((db, { name }) => db.selectFrom("counter").selectAll().where("name", "=", `${name}!`));
    await expect((await openTestDatabase()).run(schema.read(() => query.all({ name: "n" }))())).rejects.toThrow(
      '"name" has no value',
    );
  });
});
