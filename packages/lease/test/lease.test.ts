import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock, sleep } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createLeases, createSqlLeaseAdapter } from "@oc/lease";
import { testLeaseAdapter } from "@oc/lease/conformance";
import {
  createTempDirectory,
  describeEngines,
  findUnboundedQueryPlans,
  runNode,
  sqlite,
  startNode,
} from "@oc/test-kit";
import { expect, test } from "vitest";

const options = { namespace: "jobs", key: "sync", database: { scope: "shared" }, leaseMs: 1000, waitMs: 0 };
const matchError = (code, fields = {}) =>
  expect.objectContaining({ name: "PluginStateLeaseError", code: `PLUGIN_STATE_LEASE_${code}`, ...fields });
const flushEventLoop = () => new Promise(setImmediate);
const contender = join(import.meta.dirname, "contender.ts");

function setUp(overrides = {}, db = openSqlite(":memory:")) {
  const clock = createManualClock();
  const adapter = { ...createSqlLeaseAdapter(db), ...overrides };
  const leases = createLeases({ adapter, clock });
  return { clock, adapter, leases, withLease: leases.forPlugin({ id: "plugin" }).withLease };
}

test.each([
  { leaseMs: 999 },
  { waitMs: undefined },
  { waitMs: 2 ** 31 },
  { key: " " },
  { namespace: "a/b" },
  { database: { scope: "agent" } },
])("rejects %j", async (invalidOptions) => {
  await expect(setUp().withLease({ ...options, ...invalidOptions }, async () => 1)).rejects.toEqual(
    matchError("INVALID_INPUT"),
  );
});

test("isolates plugins, scopes and agents, and is not re-entrant", async () => {
  const { leases, withLease } = setUp();
  const createAgentOptions = (agentId) => ({ ...options, database: { scope: "agent", agentId } });
  await withLease(createAgentOptions("Ops"), async () => {
    await expect(withLease(createAgentOptions("ops"), async () => 1)).rejects.toEqual(matchError("TIMEOUT"));
    expect(await withLease(createAgentOptions("main"), async () => 1)).toBe(1);
    expect(await withLease(options, async () => 2)).toBe(2);
    expect(await leases.forPlugin({ id: "other" }).withLease(createAgentOptions("ops"), async () => 3)).toBe(3);
  });
});

test("rejects a reserved plugin id, and isolates plugin ids that contain a slash", async () => {
  const { leases, withLease } = setUp();
  const reserved = leases.forPlugin({ id: "core:x" }).withLease(options, async () => 1);
  await expect(reserved).rejects.toEqual(matchError("INVALID_INPUT"));
  const nested = leases.forPlugin({ id: "plugin/shared/jobs" });
  const result = withLease({ ...options, key: "shared/jobs/sync" }, () => nested.withLease(options, async () => 2));
  expect(await result).toBe(2);
});

test("serves one process's waiters in arrival order, with no timer", async () => {
  const { withLease } = setUp();
  const order = [];
  await Promise.all([0, 1, 2, 3, 4].map((n) => withLease({ ...options, waitMs: 10 }, async () => order.push(n))));
  expect(order).toEqual([0, 1, 2, 3, 4]);
});

test("renewal lets run take longer than leaseMs, and the lease ends with run", async () => {
  const { clock, withLease } = setUp();
  const pendingCall = withLease(options, async (lease) => {
    await sleep(clock, 5000);
    lease.assertOwned();
    return lease;
  });
  await flushEventLoop();
  await clock.advance(5000);
  expect((await pendingCall).assertOwned).toThrow(matchError("LOST"));
});

test.each([
  ["fails", () => Promise.reject(new Error("down"))],
  ["hangs", () => new Promise(() => {})],
])("a renewal that %s is tolerated until the lease expires", async (_, renew) => {
  const { clock, leases } = setUp({ renew });
  const lock = await leases.acquire("test/a", { leaseMs: 1000 });
  await clock.advance(999);
  expect(lock.signal.aborted).toBe(false);
  await clock.advance(1);
  expect(lock.signal.reason).toEqual(matchError("LOST"));
});

test("detects a lease that was lost in storage, also at release", async () => {
  const { adapter, leases } = setUp();
  await expect(leases.withLock("test/a", {}, (lock) => adapter.release(lock))).rejects.toEqual(matchError("LOST"));
  const lock = await leases.acquire("test/a");
  await adapter.release(lock);
  expect(() => lock.assertOwned()).toThrow(matchError("LOST"));
});

test("an abort cancels a wait, overrides the error of run, and does not release the lease early", async () => {
  const { withLease } = setUp();
  const controller = new AbortController();
  const abortable = { ...options, waitMs: 5000, signal: controller.signal };
  const aborted = matchError("ABORTED", { cause: "stop" });
  const observedErrors = [];
  const pendingCall = withLease(abortable, async ({ signal }) => {
    const waiting = withLease(abortable, async () => 1);
    controller.abort("stop");
    observedErrors.push(signal.reason, await waiting.catch((error) => error));
    observedErrors.push(await withLease(options, async () => 1).catch((error) => error));
    throw new Error("own");
  });
  await expect(pendingCall).rejects.toEqual(aborted);
  expect(observedErrors).toEqual(["stop", aborted, matchError("TIMEOUT")]);
  await expect(withLease(options, () => Promise.reject("own"))).rejects.toBe("own");
});

test("a wait on a locked database times out, and leaves no claim behind", async () => {
  const database = await sqlite.create();
  const { clock, withLease } = setUp({}, database.open());
  await withLease(options, async () => 1);
  await database.sql("begin immediate");
  const rejection = expect(withLease({ ...options, waitMs: 3000 }, async () => 1)).rejects.toEqual(
    matchError("TIMEOUT"),
  );
  await clock.advance(3000);
  await rejection;
  await database.sql("commit");
  await new Promise((resolve) => setTimeout(resolve, 50));
  await expect.poll(() => database.sql("select * from lease")).toEqual([]);
});

test("close rejects the waiters and releases the locks", async () => {
  const { adapter, clock, leases } = setUp();
  const lock = await leases.acquire("test/a");
  const rejection = expect(leases.acquire("test/a")).rejects.toEqual(matchError("STORAGE_FAILED"));
  await leases.close();
  await rejection;
  expect(lock.signal.aborted).toBe(true);
  expect(await createLeases({ adapter, clock }).isHeld("test/a")).toBe(false);
});

test("runs no statement whose cost grows with the table", async () => {
  const runQueries = (db) => {
    const leases = createLeases({ db });
    return leases.withLock("test/a", {}, () => Promise.all([leases.listHeld("test/"), leases.isHeld("test/a")]));
  };
  expect(await findUnboundedQueryPlans(runQueries)).toEqual([]);
});

describeEngines((engine) => {
  testLeaseAdapter({ test, createAdapter: async () => createSqlLeaseAdapter((await engine.create()).open()) });

  test("four busy processes never overlap, and none starves", { timeout: 60_000 }, async () => {
    const { location } = await engine.create();
    const log = join(createTempDirectory({ log: "" }), "log");
    const results = await Promise.all([1, 2, 3, 4].map(() => runNode([contender, "race", location, log])));
    expect(results.map(({ stderr }) => stderr).join("")).toBe("");
    expect(readFileSync(log, "utf8").replace(/in (\d+)\nout \1\n/g, "")).toBe("");
  });

  test("a killed holder is replaced immediately, and a live one is not", { timeout: 30_000 }, async () => {
    const database = await engine.create();
    const leases = createLeases({ db: database.open() });
    const { child, exited } = startNode([contender, "hold", database.location]);
    await once(child.stdout, "data");
    expect(await leases.tryAcquire("test/lock")).toBeUndefined();
    child.kill("SIGKILL");
    await exited;
    expect(await leases.withLock("test/lock", { waitMs: 0 }, async () => "taken")).toBe("taken");
  });
});
