import { once } from "node:events";
import { createManualClock, silentLogger } from "@oc/core";
import { createScheduler, createSqlSchedulerAdapter } from "@oc/scheduler";
import { testSchedulerAdapter } from "@oc/scheduler/conformance";
import { describeEngines, findUnboundedQueryPlans, sqlite } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const START = Date.UTC(2030, 0, 1);
const payload = { kind: "systemEvent", text: "tick" };
const createInput = (schedule, fields?) => ({ name: "job", schedule, payload, ...fields });
const createOneShot = (delayMs, fields?) => createInput({ kind: "at", at: new Date(START + delayMs).toJSON() }, fields);
const createInterval = (everyMs, fields?) => createInput({ kind: "every", everyMs }, fields);

function setUp(db, handler = (..._args): unknown => {}, deps = {}) {
  const clock = createManualClock(START);
  const scheduler = createScheduler({ db, clock, handler, ...deps });
  onTestFinished(() => scheduler.close());
  const events = [];
  scheduler.onEvent((event) => events.push(event));
  async function advance(ms) {
    await scheduler.waitUntilIdle();
    await clock.advance(ms);
    await scheduler.waitUntilIdle();
  }
  return { scheduler, clock, events, advance, listActions: () => events.map(({ action }) => action) };
}

describeEngines((engine) => {
  const openDatabase = async () => (await engine.create()).open();
  testSchedulerAdapter({ test, createAdapter: async () => createSqlSchedulerAdapter(await openDatabase()) });

  test("runs a one-shot job at its time, deletes it and retains its history", async () => {
    const { scheduler, advance, listActions } = setUp(await openDatabase(), () => ({ summary: "a\0b" }));
    scheduler.start();
    const { id } = await scheduler.add(createInput({ kind: "at", at: "2030-01-01T00:01" }));
    await advance(59_999);
    expect(listActions()).toEqual(["added"]);
    await advance(1);
    expect(listActions()).toEqual(["added", "started", "finished", "removed"]);
    expect((await scheduler.listRuns({ jobId: id })).entries).toMatchObject([{ status: "ok", summary: "a\0b" }]);
  });

  test.for([
    [false, "ok"],
    [true, "skipped"],
  ])("handles missed occurrences once, with skipsMissedJobs %s", async ([skips, status]) => {
    const { scheduler, advance } = setUp(await openDatabase(), undefined, { skipsMissedJobs: () => skips });
    const { id } = await scheduler.add(createInterval(1000));
    await advance(10_500);
    scheduler.start();
    await advance(0);
    expect((await scheduler.listRuns()).entries).toMatchObject([{ status }]);
    expect((await scheduler.get(id)).state.nextRunAtMs).toBe(START + 11_500);
  });

  test("retries a one-shot job 3 times after transient errors, and never after a permanent one", async () => {
    const { scheduler, advance } = setUp(await openDatabase(), ({ name }) => {
      throw Object.assign(new Error("failed"), { isTransient: name === "transient" });
    });
    await scheduler.add(createOneShot(0, { name: "transient" }));
    await scheduler.add(createOneShot(0, { name: "permanent" }));
    scheduler.start();
    for (const delayMs of [30_000, 60_000, 300_000, 3_600_000]) await advance(delayMs);
    const jobs = await scheduler.list({ includeDisabled: true });
    expect(Object.fromEntries(jobs.map(({ name, state }) => [name, state.consecutiveErrors]))).toEqual({
      transient: 4,
      permanent: 1,
    });
    expect(await scheduler.list()).toEqual([]);
  });

  test("ends a hung run at its timeout while other jobs run", async () => {
    const { scheduler, clock, events } = setUp(
      await openDatabase(),
      ({ name }) => name === "hung" && new Promise(() => {}),
    );
    const turn = { kind: "agentTurn", message: "hello", timeoutSeconds: 5 };
    const { id } = await scheduler.add(createOneShot(0, { name: "hung", payload: turn }));
    await scheduler.add(createOneShot(0));
    scheduler.start();
    await expect.poll(() => events.at(-1).action).toBe("removed");
    expect(await scheduler.requestRun(id)).toMatchObject({ ran: false, reason: "already-running" });
    await clock.advance(5000);
    await scheduler.waitUntilIdle();
    const { state } = await scheduler.get(id);
    expect(state).toMatchObject({ lastError: "The run timed out after 5 s", nextRunAtMs: START + 35_000 });
    expect(state).not.toHaveProperty("runningAtMs");
  });

  test("keeps an edit or a removal made during a run, and the next run after a forced one", async () => {
    const { scheduler, advance } = setUp(await openDatabase(), async ({ id, name }) => {
      if (name === "edited") await scheduler.update(id, { schedule: { kind: "every", everyMs: 7000 } });
      if (name === "removed") await scheduler.remove(id);
    });
    await scheduler.add(createOneShot(0, { name: "edited" }));
    await scheduler.add(createOneShot(0, { name: "removed" }));
    const { id } = await scheduler.add(createInterval(9000));
    await advance(500);
    expect(await scheduler.requestRun(id, "due")).toMatchObject({ reason: "not-due" });
    await scheduler.requestRun(id);
    scheduler.start();
    await advance(0);
    expect((await scheduler.list()).map(({ state }) => state.nextRunAtMs - START)).toEqual([7000, 9000]);
    expect((await scheduler.listRuns()).total).toBe(3);
  });

  test("pages in the order of list, while disabled and later jobs are running or queued", async () => {
    const database = await engine.create();
    const started = Promise.withResolvers();
    const { scheduler } = setUp(database.open(), (_, { signal }) => {
      started.resolve(undefined);
      return once(signal, "abort");
    });
    const inputs = [1, 9, 9, 9, 5, 7, 3, 8].map((hours, index) =>
      createInterval(hours * 3_600_000, { enabled: index < 6 }),
    );
    const jobs = await Promise.all(inputs.map((input) => scheduler.add(input)));
    await scheduler.requestRun(jobs[1].id);
    scheduler.start();
    await started.promise;
    scheduler.stop();
    await scheduler.requestRun(jobs[7].id);
    for (const includeDisabled of [false, true]) {
      const listed = await scheduler.list({ includeDisabled });
      for (const offset of [0, 2, 4, 6, 8]) {
        const expected = { jobs: listed.slice(offset, offset + 2), total: includeDisabled ? 8 : 6 };
        expect(await scheduler.listPage({ includeDisabled, offset, limit: 2 })).toEqual(expected);
      }
    }
  });

  test("parses no job after the requested page", async () => {
    const database = await engine.create();
    const { scheduler } = setUp(database.open());
    const first = await scheduler.add(createInterval(3_600_000));
    const { id } = await scheduler.add(createInterval(7_200_000));
    await database.sql(`update cron_job set body = 'not JSON' where job_id = '${id}'`);
    expect(await scheduler.listPage({ limit: 1 })).toEqual({ jobs: [first], total: 2 });
  });

  test("pages through more jobs than one batch, of which many are due", async () => {
    const { scheduler } = setUp(await openDatabase());
    const inputs = Array.from({ length: 1100 }, (_, index) => createInterval(1 + ((index * 7919) % 200_000)));
    await Promise.all(inputs.map((input) => scheduler.add(input)));
    const jobs = await scheduler.list();
    const expectedTimes = inputs.map(({ schedule }) => START + schedule.everyMs).sort();
    expect(jobs.map(({ state }) => state.nextRunAtMs)).toEqual(expectedTimes);
    await scheduler.requestRun(jobs[1099].id);
    for (const offset of [0, 1098])
      expect(await scheduler.listPage({ offset, limit: 3 })).toEqual({
        jobs: jobs.slice(offset, offset + 3),
        total: 1100,
      });
    const matches = ({ schedule }) => schedule.everyMs % 2 === 0;
    expect(await scheduler.listPage({ limit: 3, matches })).toEqual({
      jobs: jobs.filter(matches).slice(0, 3),
      total: 550,
    });
  });

  test.for(["not JSON", "null", '{"job":{}}'])(
    "a job whose row is %s affects no other, and can be removed",
    async (body) => {
      const database = await engine.create();
      const errors = [];
      const logger = { ...silentLogger, error: (message) => errors.push(message) };
      const { scheduler, advance } = setUp(database.open(), undefined, { logger });
      const { id } = await scheduler.add(createInterval(100_000));
      const intact = await scheduler.add(createInterval(200_000));
      await database.sql(`update cron_job set body = '${body}' where job_id = '${id}'`);
      expect(await scheduler.list()).toEqual([intact]);
      expect(await scheduler.listPage({ limit: 1 })).toEqual({ jobs: [intact], total: 1 });
      expect(await scheduler.getStatus()).toMatchObject({ nextWakeAtMs: START + 200_000 });
      await expect(scheduler.get(id)).rejects.toMatchObject({ code: "CRON_JOB_CORRUPT" });
      scheduler.start();
      for (const delayMs of [200_000, 200_000]) await advance(delayMs);
      expect(errors).toEqual([expect.stringContaining(id)]);
      await database.sql(`update cron_run set body = 'not JSON' where sequence = 1`);
      expect((await scheduler.listRuns()).entries).toMatchObject([{ jobId: intact.id }]);
      expect(await scheduler.remove(id)).toBe(true);
      expect(await scheduler.getStatus()).toMatchObject({ jobs: 1 });
    },
  );

  test("sweeps the old history of deleted jobs in several batches", async () => {
    const database = await engine.create();
    const { scheduler } = setUp(database.open());
    const { id } = await scheduler.add(createInterval(1000));
    await database.sql(`with recursive series (n) as (select 1 union all select n + 1 from series where n < 4500)
      insert into cron_run (job_id, sequence, run_id, status, ended_at, body)
      select case when n <= 10 then '${id}' else 'deleted' || (n % 7) end, n, 'run', 'ok', 1, '{}' from series`);
    await scheduler.sweep();
    expect(await scheduler.listRuns()).toMatchObject({ total: 10 });
  });

  test("runs 8 jobs at once, and close records them for a retry after a restart", async () => {
    const database = await engine.create();
    const first = setUp(database.open(), (_, { signal }) => once(signal, "abort").then(() => signal.throwIfAborted()));
    for (let index = 0; index < 9; index++) await first.scheduler.add(createOneShot(0));
    first.scheduler.start();
    await expect.poll(() => first.listActions().filter((action) => action === "started")).toHaveLength(8);
    await first.scheduler.close();
    const second = setUp(database.open());
    expect(await second.scheduler.listRuns({ status: "error" })).toMatchObject({ total: 8 });
    second.scheduler.start();
    await second.advance(30_000);
    expect(await second.scheduler.listRuns({ status: "ok" })).toMatchObject({ total: 9 });
  });

  test("a running scheduler finds a job that another one adds", async () => {
    const database = await engine.create();
    const { scheduler, listActions } = setUp(database.open());
    scheduler.start();
    await scheduler.waitUntilIdle();
    await createScheduler({ db: database.open(), clock: createManualClock(START) }).add(createOneShot(0));
    await expect.poll(listActions, { timeout: 10_000 }).toContain("finished");
  });

  test("repeats no occurrence when the clock moves back during a run", async () => {
    const clock = createManualClock(START);
    let shiftMs = 0;
    const shiftedClock = { ...clock, now: () => clock.now() + shiftMs };
    function rewindClock() {
      shiftMs = -3_600_000;
    }
    const { scheduler } = setUp(await openDatabase(), rewindClock, { clock: shiftedClock });
    const { id } = await scheduler.add(createInput({ kind: "cron", expr: "1 0 * * *", tz: "UTC" }));
    await clock.advance(60_000);
    scheduler.start();
    await scheduler.waitUntilIdle();
    expect((await scheduler.get(id)).state).toMatchObject({ lastDurationMs: 0, nextRunAtMs: START + 86_460_000 });
  });

  test("a patch changes only its fields, and clears deleteAfterRun of a job that it makes recurring", async () => {
    const { scheduler, advance } = setUp(await openDatabase());
    const { id } = await scheduler.add(createInput({ kind: "at", at: "+1m" }));
    await advance(600_000);
    const renamed = await scheduler.update(id, { name: "new", schedule: null, payload: { text: null } });
    expect(renamed).toMatchObject({ payload, deleteAfterRun: true, state: { nextRunAtMs: START + 60_000 } });
    await scheduler.update(id, { enabled: false });
    const recurring = await scheduler.update(id, {
      name: null,
      enabled: null,
      schedule: { kind: "every", everyMs: 5 },
    });
    expect(recurring).toMatchObject({ name: "new", enabled: false });
    expect(recurring).not.toHaveProperty("deleteAfterRun");
  });

  test("a recurring job backs off after errors, until it succeeds", async () => {
    let status = "error";
    const { scheduler, clock, advance } = setUp(await openDatabase(), () => ({ status }));
    const { id } = await scheduler.add(createInterval(1000));
    scheduler.start();
    await advance(1000);
    for (const delayMs of [30_000, 60_000, 300_000, 900_000, 3_600_000]) {
      expect((await scheduler.get(id)).state.nextRunAtMs).toBe(clock.now() + delayMs);
      if (delayMs === 3_600_000) status = "ok";
      await advance(delayMs);
    }
    expect((await scheduler.get(id)).state).toMatchObject({ consecutiveErrors: 0, nextRunAtMs: clock.now() + 1000 });
  });

  test("rejects a request for the history of an id that has neither a job nor a run", async () => {
    const { scheduler, advance } = setUp(await openDatabase());
    const { id } = await scheduler.add(createOneShot(1));
    await expect(scheduler.listRuns({ jobId: "unknown" })).rejects.toMatchObject({ code: "CRON_JOB_NOT_FOUND" });
    expect(await scheduler.listRuns({ jobId: id })).toMatchObject({ total: 0 });
    scheduler.start();
    await advance(1);
    expect(await scheduler.listRuns({ jobId: id, status: "error" })).toMatchObject({ total: 0 });
  });

  test("starts each job once on three schedulers", async () => {
    const database = await engine.create();
    const startedIds = [];
    const schedulers = [0, 1, 2].map(() => setUp(database.open(), ({ id }) => void startedIds.push(id)).scheduler);
    const jobs = await Promise.all(Array.from({ length: 200 }, () => schedulers[0].add(createOneShot(0))));
    for (const scheduler of schedulers) scheduler.start();
    await Promise.all(schedulers.map((scheduler) => scheduler.waitUntilIdle()));
    expect(startedIds.sort()).toEqual(jobs.map(({ id }) => id).sort());
  });

  test("ends a run whose lease expired, and aborts it on its host", async () => {
    const database = await engine.create();
    const started = Promise.withResolvers();
    const frozen = setUp(database.open(), (_, { signal }) => new Promise(() => started.resolve(signal)));
    const survivor = setUp(database.open());
    await frozen.scheduler.add(createOneShot(0));
    frozen.scheduler.start();
    const signal = await started.promise;
    survivor.scheduler.start();
    await survivor.advance(30_000);
    await frozen.clock.advance(10_000);
    await frozen.scheduler.waitUntilIdle();
    expect(signal.aborted).toBe(true);
    expect((await survivor.scheduler.listRuns()).entries).toMatchObject([
      { status: "error", error: expect.stringContaining("interrupted") },
    ]);
  });

  test("merges a patch, and rejects invalid input by field without storing it", async () => {
    const { scheduler } = setUp(await openDatabase());
    for (const [field, input] of [
      ["schedule.expr", createInput({ kind: "cron", expr: "61 * * * *" })],
      ["schedule.expr", createInput({ kind: "cron", expr: "0 0 30 2 *" })],
      ["schedule.expr", createInput({ kind: "cron", expr: "2031-01-01T00:00:00" })],
      ["schedule.tz", createInput({ kind: "cron", expr: "* * * * *", tz: "Mars/Olympus" })],
      ["schedule.at", createInput({ kind: "at", at: "2030-02-30T00:00" })],
      ["schedule.at", createOneShot(-61_000)],
      ["schedule.kind", createInput({ kind: "on-exit" })],
      ["schedule.everyMs", createInterval(0)],
      ["deleteAfterRun", createInterval(1, { deleteAfterRun: true })],
      ["sessionTarget", createInterval(1, { sessionTarget: "isolated" })],
      ["pacing", createInterval(1, { pacing: {} })],
    ])
      await expect(scheduler.add(input)).rejects.toMatchObject({ code: "CRON_INVALID_INPUT", field });
    expect((await scheduler.getStatus()).jobs).toBe(0);
    const { id } = await scheduler.add(createOneShot(0, { payload: { kind: "agentTurn", message: "a", model: "m" } }));
    const job = await scheduler.update(id, { enabled: false, payload: { model: null }, delivery: { to: "ada" } });
    expect(job.payload).toEqual({ kind: "agentTurn", message: "a" });
    expect(job.delivery).toEqual({ mode: "announce", to: "ada" });
    expect(job.state).toStrictEqual({});
  });
});

test("no statement of adding or running a job reads a whole table", async () => {
  const plans = await findUnboundedQueryPlans(async (db) => {
    const { scheduler, advance } = setUp(db);
    await scheduler.add(createOneShot(0));
    await scheduler.list({ ownerSessionKey: "key" });
    scheduler.start();
    await advance(0);
  });
  // `batch` is the statement's argument.
  expect(plans.filter((plan) => !plan.startsWith("SCAN batch"))).toEqual([]);
});

test("finding a run by its id or by an error reads no other history", async () => {
  const database = await sqlite.create();
  const { scheduler, advance } = setUp(database.open());
  const { runId } = await scheduler.requestRun((await scheduler.add(createInterval(1000))).id);
  scheduler.start();
  await advance(1000);
  expect(await scheduler.listRuns({ runId })).toMatchObject({ entries: [{ runId }], total: 1 });
  const plans = await findUnboundedQueryPlans(async (db) => {
    const reader = createScheduler({ db });
    await reader.listRuns({ runId });
    await reader.listRuns({ status: "error" });
  });
  expect(plans).toEqual([]);
});
