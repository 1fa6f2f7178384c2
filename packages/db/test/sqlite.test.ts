import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "@oc/db";
import { createTempDirectory, sqlite } from "@oc/test-kit";
import { expect, test } from "vitest";
import { getCounter, incrementCounter, schema, set } from "./counters.ts";

test("creates nothing until it is used, and then only private files", async () => {
  const directory = join(createTempDirectory(), "state");
  const db = openSqlite(join(directory, "test.sqlite"));
  expect(existsSync(directory)).toBe(false);
  await db.run(set("n", 1));
  const modes = [".", ...readdirSync(directory)].map((name) => statSync(join(directory, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600, 0o600]);
  await db.close();
});

test.skipIf(process.platform !== "linux")("closes every file descriptor after many writes", async () => {
  const directory = createTempDirectory();
  const db = openSqlite(join(directory, "test.sqlite"));
  const listOpenFiles = () =>
    readdirSync("/proc/self/fd")
      .map((fd) => `/proc/self/fd/${fd}`)
      .filter((link) => existsSync(link) && readlinkSync(link).startsWith(directory));
  for (let count = 0; count < 2000; count++) await db.run(set("n", count));
  expect(listOpenFiles().length).toBeGreaterThanOrEqual(3);
  await db.close();
  expect(listOpenFiles()).toEqual([]);
});

test("commits the writes of one microtask together", async () => {
  const statements = [];
  const db = (await sqlite.create()).open({ trace: (sql) => statements.push(sql) });
  await db.run(incrementCounter("n"));
  statements.length = 0;
  await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map(() => db.run(incrementCounter("n"))));
  expect(statements.filter((sql) => sql === "commit").length).toBeLessThan(4);
});

test("acknowledges no write of a shared commit that a full disk rolled back", async () => {
  const db = (await sqlite.create()).open();
  const limit = schema.query(() => ({ compile: () => ({ sql: "pragma max_page_count = 20", parameters: [] }) }));
  await db.run(schema.read(() => limit.first({}))());
  const names = ["a", "b", "c"];
  const outcomes = await Promise.allSettled(
    names.map((name) => db.run(set(name, 1, new Uint8Array(name === "b" ? 1e6 : 1)))),
  );
  expect(outcomes[1]).toMatchObject({ reason: { code: "DB_FULL" } });
  expect(names.map((name) => db.runSync(getCounter(name)) === 1)).toEqual(
    outcomes.map(({ status }) => status === "fulfilled"),
  );
});

test.each(["x", "short", "These are my notes.\n".repeat(500)])(
  "does not modify a file that is not a database (%#)",
  async (text) => {
    const path = join(createTempDirectory({ "notes.txt": text }), "notes.txt");
    await expect(openSqlite(path).run(set("n", 1))).rejects.toMatchObject({
      code: "DB_OPEN_FAILED",
      message: expect.stringContaining(`${path}: file is not a database`),
    });
    expect(readFileSync(path, "utf8")).toBe(text);
  },
);

test("names the path when its directory cannot be created", async () => {
  const path = join(createTempDirectory({ state: "a file" }), "state", "test.sqlite");
  await expect(openSqlite(path).run(getCounter("n"))).rejects.toMatchObject({
    code: "DB_OPEN_FAILED",
    message: expect.stringContaining(path),
  });
});
