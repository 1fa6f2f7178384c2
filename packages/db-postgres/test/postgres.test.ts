import { connect, createServer } from "node:net";
import { checkConnection, sql } from "@oc/db";
import { openPostgres } from "@oc/db-postgres";
import { findFreePort, hasPostgres, postgres, startPostgres } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { getCounter, incrementCounter, queryMissingTable, schema, set } from "../../db/test/counters.ts";

// packages/db/test/drivers.test.ts tests the behavior that both drivers share.

function openTestDatabase(url, options?) {
  const db = openPostgres(url, options);
  onTestFinished(() => db.close());
  return db;
}

test("names an unreachable server without its password", async () => {
  const address = `127.0.0.1:${await findFreePort()}/oc`;
  const db = openTestDatabase(`postgres://oc:hunter2@${address}`);
  const error = await db.run(checkConnection()).catch((error) => error);
  expect(error).toMatchObject({ code: "DB_UNAVAILABLE", message: expect.stringContaining(address) });
  expect(error.message).toContain("ECONNREFUSED");
  expect(error.stack).not.toContain("hunter2");
  expect(() => db.runSync(checkConnection())).toThrow(error.message);
});

test("rejects all queued operations after one connect timeout", async () => {
  let connections = 0;
  const server = createServer((socket) => socket.resume().on("error", () => {})).on("connection", () => connections++);
  const port = await findFreePort();
  await new Promise((resolve) => server.listen(port, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const db = openTestDatabase(`postgres://oc@127.0.0.1:${port}/oc`, { connectTimeoutMs: 200 });
  const outcomes = await Promise.allSettled(Array.from({ length: 20_000 }, () => db.run(getCounter("n"), "lane")));
  expect(new Set(outcomes.map(({ reason }) => reason.code))).toEqual(new Set(["DB_UNAVAILABLE"]));
  expect(connections).toBe(1);
});

test("rejects a malformed URL without quoting it", () => {
  expect(() => openPostgres("mysql://oc:hunter2@localhost/oc")).toThrow(/^(?!.*hunter2).*must look like postgres:/);
});

test.skipIf(!hasPostgres)("frees the locks of a suspended host, whose transaction then fails", async () => {
  const database = await postgres.create();
  const suspendedDb = database.open({ idleInTransactionTimeoutMs: 200 });
  const other = database.open();
  await other.run(set("n", 0));
  await expect(
    suspendedDb.run(incrementCounter("n", () => other.runSync(incrementCounter("n")))),
  ).rejects.toMatchObject({
    code: "DB_UNAVAILABLE",
  });
  expect(await suspendedDb.run(getCounter("n"))).toBe(1);
});

test.skipIf(!hasPostgres)("sets the documented timeouts on each connection", async () => {
  const settings = schema.query((db) =>
    db.selectFrom("pg_settings").select(["name", "setting"]).where(sql`name like '%_timeout' and source = 'session'`),
  );
  const rows = await (await postgres.create()).open().run(schema.read(() => settings.all({}))());
  expect(Object.fromEntries(rows.map(({ name, setting }) => [name, Number(setting)]))).toEqual({
    lock_timeout: 30_000,
    statement_timeout: 60_000,
    idle_in_transaction_session_timeout: 15_000,
  });
});

test.skipIf(!hasPostgres)("times out on an unresponsive server, and reconnects", async () => {
  const url = new URL((await postgres.create()).location);
  const serverPort = Number(url.port);
  const upstreams = [];
  const proxy = createServer((socket) => {
    const upstream = connect(serverPort, "127.0.0.1").on("error", () => {});
    socket.on("error", () => {}).on("close", () => upstream.destroy());
    socket.pipe(upstream).pipe(socket);
    upstreams.push(upstream);
  });
  url.port = await findFreePort();
  await new Promise((resolve) => proxy.listen(Number(url.port), "127.0.0.1", resolve));
  onTestFinished(() => void proxy.close());
  const db = openTestDatabase(url.href, { statementTimeoutMs: 2000 });
  await db.run(set("n", 1));
  upstreams[0].unpipe();
  await expect(db.run(getCounter("n"))).rejects.toMatchObject({ code: "DB_UNAVAILABLE" });
  expect(await db.run(getCounter("n"))).toBe(1);
  expect(upstreams.length).toBe(2);
});

test.skipIf(!hasPostgres)(
  "reports a write to a read-only server as DB_UNAVAILABLE, and still reads from it",
  async () => {
    const database = await postgres.create();
    await database.open().run(set("n", 1));
    const db = openTestDatabase(database.location + encodeURIComponent(" -c default_transaction_read_only=on"));
    await expect(db.run(set("n", 2))).rejects.toMatchObject({ code: "DB_UNAVAILABLE" });
    expect(await db.run(getCounter("n"))).toBe(1);
  },
);

test.skipIf(!hasPostgres)("opens at most ten pool connections and one listener connection", async () => {
  const database = await postgres.create();
  const name = crypto.randomUUID();
  const db = openTestDatabase(`${database.location}&application_name=${name}`);
  await db.run(set("n", 0));
  await new Promise((resolve) => db.listen("topic", resolve));
  async function countConnections() {
    await database.sql("select pg_stat_clear_snapshot()");
    return (await database.sql(`select 1 from pg_stat_activity where application_name = '${name}'`)).length;
  }
  await database.sql("begin");
  await database.sql("update counter set value = 0");
  const calls = Array.from({ length: 50 }, () => db.run(incrementCounter("n")));
  await expect.poll(countConnections, { timeout: 10_000 }).toBe(11);
  await database.sql("commit");
  await Promise.all(calls);
  expect(await countConnections()).toBe(11);
  expect(await db.run(getCounter("n"))).toBe(50);
});

test.skipIf(!hasPostgres)("executes a statement again after its first execution on the connection failed", async () => {
  const database = await postgres.create();
  const db = database.open({ maxConnections: 1 });
  await expect(db.run(set("n", null))).rejects.toThrow("not-null");
  await expect(db.run(queryMissingTable())).rejects.toThrow("missing_table");
  await database.sql("create table missing_table as select 1");
  expect(await db.run(set("n", 1))).toBe(1);
  expect(await db.run(queryMissingTable())).toEqual({ one: 1 });
});

test.skipIf(!hasPostgres)("rolls back a call that joined a transaction before its first statement", async () => {
  const db = (await postgres.create()).open();
  await db.run(set("n", 1));
  const failAfterWrite = schema.interactive(function* () {
    db.runSync(set("n", 2));
    throw new Error(`callback failed at ${yield* getCounter("n")}`);
  });
  await expect(db.run(failAfterWrite())).rejects.toThrow("callback failed at 2");
  expect(await db.run(getCounter("n"))).toBe(1);
});

test.skipIf(!hasPostgres)(
  "rejects with DB_UNAVAILABLE while the server is down, and recovers automatically",
  async () => {
    const server = await startPostgres();
    onTestFinished(server.destroy);
    const db = openTestDatabase(server.url);
    await db.run(incrementCounter("n"));
    await server.stop();
    await expect(db.run(incrementCounter("n"))).rejects.toMatchObject({ code: "DB_UNAVAILABLE" });
    await server.start();
    expect(db.runSync(incrementCounter("n"))).toBe(2);
  },
);

test.skipIf(!hasPostgres)("rejects a database whose encoding cannot represent all text", async () => {
  const database = await postgres.create();
  const name = `latin_${process.pid}`;
  await database.sql(`create database ${name} encoding 'LATIN1' locale 'C' template template0`);
  const db = openTestDatabase(Object.assign(new URL(database.location), { pathname: name, search: "" }).href);
  await expect(db.run(getCounter("n"))).rejects.toThrow(/encoding is LATIN1.*UTF8/);
});
