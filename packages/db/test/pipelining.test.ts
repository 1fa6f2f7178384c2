import { batchable, together } from "@oc/db";
import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";
import { getCounter, incrementCounter, queryMissingTable, schema, set } from "./counters.ts";

const COLUMNS = { name: "text", value: "integer" };
const insertCounters = schema.rowQuery(COLUMNS, (db, { name, value }) =>
  db.insertInto("counter").values({ name, value }),
);
const updateCounters = schema.rowQuery(COLUMNS, (db, { name, value, minimum }) =>
  db.updateTable("counter").set({ value }).where("name", "=", name).where("value", ">=", minimum),
);
const findCounter = schema.query((db, { name }) => db.selectFrom("counter").select("name").where("name", "=", name));

const insertAll = schema.pipeline(function* (rows) {
  yield* insertCounters.send({}, rows);
  return rows.map(({ name }) => `${name} of ${rows.length}`);
});
const insert = (name, options?) => batchable({ combine: insertAll, item: { name, value: 1 }, ...options });

describeEngines((engine) => {
  const openTestDatabase = async () => {
    const db = (await engine.create()).open();
    await db.run(set("existing", 5));
    return db;
  };

  test("a row query reports the result of each input row", async () => {
    const db = await openTestDatabase();
    const names = ['"quoted", \\ {NULL}', "NULL", "nul\0", "", "é 🦞"];
    await db.run(insertAll(names.map((name, value) => ({ name, value }))));
    const update = schema.pipeline((rows) => updateCounters.run({ minimum: 1 }, rows));
    expect(await db.run(update(["missing", ...names].map((name) => ({ name, value: 9 }))))).toEqual([
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
    expect(names.map((name) => db.runSync(getCounter(name)))).toEqual([0, 9, 9, 9, 9]);
  });

  test("together runs the steps of its parts in lockstep", async () => {
    const db = await openTestDatabase();
    const operation = schema.transaction(() =>
      together(incrementCounter("existing").start(), getCounter("existing").start(), together(set("new", 2).start())),
    );
    expect(await db.run(operation())).toEqual([6, 5, [1]]);
  });

  test.each(["pipeline", "transaction"])("a failed requirement rolls back a whole %s", async (mode) => {
    const db = await openTestDatabase();
    const operation = schema[mode](function* (name) {
      if (mode === "transaction") yield* incrementCounter("existing");
      yield* insertCounters.send({}, [{ name: "before", value: 1 }]);
      yield* findCounter.require({ name: "existing" }, () => new Error("The first requirement failed"));
      yield* findCounter.require({ name }, () => new Error("The second requirement failed"));
      yield* insertCounters.send({}, [{ name: "after", value: 1 }]);
    });
    await expect(db.run(operation("missing"))).rejects.toThrow("The second requirement failed");
    expect(["existing", "before", "after"].map((name) => db.runSync(getCounter(name)))).toEqual([
      5,
      undefined,
      undefined,
    ]);
    await db.run(operation("before"));
    expect(await db.run(getCounter("after"))).toBe(1);
  });

  test("a deferred failure is not lost when a callback catches the error of its own call", async () => {
    const db = await openTestDatabase();
    const operation = schema.interactive(function* () {
      yield* set("lost", 1);
      yield* insertCounters.send({}, [{ name: "existing", value: 1 }]);
      expect(() => db.runSync(queryMissingTable())).toThrow();
    });
    await expect(db.run(operation())).rejects.toMatchObject({ code: "DB_QUERY_FAILED" });
    expect(await db.run(getCounter("lost"))).toBeUndefined();
  });

  test("combines only adjacent calls of one lane and group, with distinct keys and a bounded size", async () => {
    const db = await openTestDatabase();
    const results = await Promise.all([
      db.run(insert("a", { key: "k" }), "lane"),
      db.run(insert("b"), "lane"),
      db.run(insert("c", { key: "k" }), "lane"),
      db.run(incrementCounter("c"), "lane"),
      db.run(insert("d"), "lane"),
      db.run(insert("e", { group: "g", bytes: 2 ** 20 }), "lane"),
      db.run(insert("f", { group: "g", bytes: 1 }), "lane"),
      db.run(insert("g", { group: "g" }), "other"),
    ]);
    expect(results).toEqual(["a of 2", "b of 2", "c of 1", 2, "d of 1", "e of 1", "f of 1", "g of 1"]);
  });

  test("a call that fails does not fail the others of its batch", async () => {
    const db = await openTestDatabase();
    const results = await Promise.allSettled(["a", "existing", "b"].map((name) => db.run(insert(name), "lane")));
    expect(results).toMatchObject([{ value: "a of 1" }, { reason: { code: "DB_QUERY_FAILED" } }, { value: "b of 1" }]);
  });
});
