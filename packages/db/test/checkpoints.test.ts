import { execFile } from "node:child_process";
import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { silentLogger } from "@oc/core";
import { defineSchema, openSqlite } from "@oc/db";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test, vi } from "vitest";

const schema = defineSchema({ area: "notes", migrations: [({ text }) => [`create table note (body ${text})`]] });
const insertNote = schema.query((db, { body }) => db.insertInto("note").values({ body }));
const countRows = schema.query((db) => db.selectFrom("note").select(({ fn }) => fn.countAll().as("count")));
const addNote = schema.write((body) => insertNote.run({ body }));
const countNotes = schema.read(() => countRows.first({}));

test("async writes keep the log below the size of a checkpoint on the main thread, and close removes it", async () => {
  const path = join(createTempDirectory(), "test.sqlite");
  const db = openSqlite(path);
  for (let index = 0; index < 20; index++) await db.run(addNote("x".repeat(2 ** 20)));
  expect(statSync(`${path}-wal`).size).toBeLessThan(12 * 2 ** 20);
  await db.close();
  expect(existsSync(`${path}-wal`)).toBe(false);
  await using reopened = openSqlite(path);
  expect(await reopened.run(countNotes())).toEqual({ count: 20 });
});

test("a sync call during a checkpoint sees the async writes that wait for it", async () => {
  await using db = openSqlite(join(createTempDirectory(), "test.sqlite"));
  await db.run(addNote("x".repeat(11 * 2 ** 20)));
  const write = db.run(addNote("waiting"));
  expect(db.runSync(countNotes())).toEqual({ count: 2 });
  expect(await write).toBe(1);
});

test("a failure of the checkpoint thread is logged, and writes continue", async () => {
  const path = join(createTempDirectory(), "test.sqlite");
  const warn = vi.fn();
  await using db = openSqlite(path, { logger: { ...silentLogger, warn } });
  await db.run(addNote("first"));
  // The open connection remains usable, but the thread cannot open its own.
  rmSync(path);
  await db.run(addNote("x".repeat(11 * 2 ** 20)));
  await db.run(addNote("last"));
  expect(warn.mock.calls).toEqual([[expect.stringContaining(`The checkpoint thread of ${path} failed`)]]);
  expect(await db.run(countNotes())).toEqual({ count: 3 });
});

test("the log stays bounded while two processes write without a pause", async () => {
  const path = join(createTempDirectory(), "test.sqlite");
  const script = `
    import { statSync } from "node:fs";
    import { defineSchema, openSqlite } from "@oc/db";
    const schema = defineSchema({ area: "notes", migrations: [({ text }) => ["create table note (body " + text + ")"]] });
    const insertNote = schema.query((db, { body }) => db.insertInto("note").values({ body }));
    const addNote = schema.write((body) => insertNote.run({ body }));
    await using db = openSqlite(process.argv[1]);
    for (let index = 0; index < 250; index++) await db.run(addNote("x".repeat(200_000)));
    console.log(statSync(process.argv[1] + "-wal").size);`;
  const args = ["--conditions=@oc/source", "--input-type=module", "--eval", script, path];
  const runWriter = () => promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname });
  for (const { stdout } of await Promise.all([runWriter(), runWriter()]))
    expect(Number.parseInt(stdout, 10)).toBeLessThan(50 * 2 ** 20);
});
