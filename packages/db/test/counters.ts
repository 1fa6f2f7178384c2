import { defineSchema, sql } from "@oc/db";

export const migrations = [
  ({ text, integer, bytes }) => [
    `create table counter (name ${text} primary key, value ${integer} not null, data ${bytes})`,
  ],
];

export const schema = defineSchema({ area: "counters", migrations });

const findCounter = schema.query((db, { name }) => db.selectFrom("counter").selectAll().where("name", "=", name));
const lockCounter = schema.query((db, { name }, { locking }) =>
  locking(db.selectFrom("counter").select("value").where("name", "=", name)),
);
const saveCounter = schema.query((db, { name, value, data }) =>
  db
    .insertInto("counter")
    .values({ name, value, data })
    .onConflict((conflict) => conflict.column("name").doUpdateSet({ value })),
);
const findMany = schema.query((db, { names }, { oneOf }) =>
  db.selectFrom("counter").select("name").where(oneOf("name", names)).orderBy("name"),
);
const findTime = schema.query((db, _, { now }) => db.selectNoFrom(now.as("now")));
const selectFromMissingTable = schema.query((db) => db.selectFrom("missing_table").select(sql`1`.as("one")));

export const getRow = schema.read((name) => findCounter.first({ name }));
export const listSortedNames = schema.read((names) => findMany.all({ names }));
export const getDatabaseTime = schema.read(() => findTime.first({}));
export const queryMissingTable = schema.read(() => selectFromMissingTable.first({}));
export const set = schema.write((name, value, data?) => saveCounter.run({ name, value, data }));

export const getCounter = schema.read(function* (name) {
  return (yield* getRow(name))?.value;
});

/** Reads and writes the counter, then calls `onOpenTransaction` before the commit. */
export const incrementCounter = schema.transaction(function* (name, onOpenTransaction = () => {}) {
  const value = ((yield* lockCounter.first({ name }))?.value ?? 0) + 1;
  yield* saveCounter.run({ name, value });
  onOpenTransaction(value);
  return value;
});

export const readTwice = schema.snapshot(function* (name, betweenReads) {
  const first = yield* getCounter(name);
  betweenReads();
  return [first, yield* getCounter(name)];
});
