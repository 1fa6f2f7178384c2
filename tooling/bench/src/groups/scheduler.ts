import { setTimeout as sleep } from "node:timers/promises";
import type { Database, Trace } from "@oc/db";
import type { JobHandler, JobInput, Scheduler } from "@oc/scheduler";
import type { Group } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

const BURST_SIZE = 10_000;
const CONCURRENCY = 8;
const IDLE_SECONDS = 6;
const HOUR_MS = 3_600_000;

function createInput(delayMs: number): JobInput {
  const at = new Date(Date.now() + delayMs).toJSON();
  return { name: "bench", schedule: { kind: "at", at }, payload: { kind: "systemEvent", text: "tick" } };
}

/** Opens an empty database of the engine under test. On PostgreSQL it is a new schema. */
async function openDatabase(trace?: Trace): Promise<Database> {
  const name = `bench_${crypto.randomUUID().replaceAll("-", "")}`;
  const url = process.env.OC_DATABASE_URL;
  if (!url) return (await import("@oc/db")).openSqlite(`${name}.sqlite`, { trace });
  const client = new (await import("pg")).Client(url);
  await client.connect();
  await client.query(`create schema ${name}`).finally(() => client.end());
  const schemaUrl = new URL(url);
  schemaUrl.searchParams.set("options", `-c search_path=${name}`);
  return (await import("@oc/db-postgres")).openPostgres(schemaUrl.href, { trace });
}

async function addJobs(scheduler: Scheduler, count: number, delayMs: number): Promise<void> {
  for (let added = 0; added < count; added += 500)
    await Promise.all(Array.from({ length: Math.min(500, count - added) }, () => scheduler.add(createInput(delayMs))));
}

async function openScheduler(db: Database, handler: JobHandler): Promise<Scheduler> {
  return (await import("@oc/scheduler")).createScheduler({ db, handler, concurrency: CONCURRENCY });
}

/** Returns the time to add a due job and run it, in microseconds, beside `storedCount` future jobs. */
async function timeAddAndRun(storedCount: number): Promise<number> {
  await using db = await openDatabase();
  let started = Promise.withResolvers<void>();
  await using scheduler = await openScheduler(db, () => started.resolve());
  await addJobs(scheduler, storedCount, HOUR_MS);
  scheduler.start();
  return await timeEach(async () => {
    started = Promise.withResolvers();
    await Promise.all([scheduler.add(createInput(0)), started.promise]);
  });
}

/** Returns the milliseconds from `start` until its callback has been called `BURST_SIZE` times. */
async function timeBurst(start: (onJob: () => void) => unknown): Promise<number> {
  const finished = Promise.withResolvers<void>();
  let jobCount = 0;
  const startedAt = performance.now();
  await start(() => void (++jobCount === BURST_SIZE && finished.resolve()));
  await finished.promise;
  return performance.now() - startedAt;
}

async function timeOurBurst(): Promise<number> {
  await using db = await openDatabase();
  let handler = (): void => {};
  await using scheduler = await openScheduler(db, () => handler());
  await addJobs(scheduler, BURST_SIZE, 0);
  const elapsedMs = await timeBurst((onJob) => {
    handler = onJob;
    scheduler.start();
  });
  await scheduler.waitUntilIdle();
  assertEqual((await scheduler.listRuns({ status: "ok" })).total, BURST_SIZE);
  return elapsedMs;
}

/** Graphile Worker has its default settings, at the same concurrency. */
async function timeGraphileBurst(): Promise<number> {
  const { Logger, makeWorkerUtils, run } = await import("graphile-worker");
  const options = { connectionString: process.env.OC_DATABASE_URL, logger: new Logger(() => () => {}) };
  await using stack = new AsyncDisposableStack();
  const utils = stack.adopt(await makeWorkerUtils(options), async (opened) => opened.release());
  await utils.addJobs(Array.from({ length: BURST_SIZE }, () => ({ identifier: "bench", payload: createInput(0) })));
  return await timeBurst(async (bench) => {
    const runner = await run({ ...options, concurrency: CONCURRENCY, noHandleSignals: true, taskList: { bench } });
    stack.defer(() => runner.stop());
  });
}

export default {
  usesDatabase: true,
  rows: [
    {
      name: "cron-growth",
      title: "Scheduler, add and start a job: time with 100,000 stored jobs ÷ with 1,000",
      unit: "ratio",
      limit: 1.5,
      run: async () => (await timeAddAndRun(100_000)) / (await timeAddAndRun(1000)),
    },
    {
      name: "cron-latency",
      title: "Scheduler, longest delay of 20 due jobs",
      unit: "ms",
      limit: 50,
      async run() {
        await using db = await openDatabase();
        const delays: number[] = [];
        await using scheduler = await openScheduler(
          db,
          ({ state }) => void delays.push(Date.now() - Number(state.nextRunAtMs)),
        );
        await scheduler.getStatus();
        scheduler.start();
        for (let index = 1; index <= 20; index++) await scheduler.add(createInput(200 + index * 50));
        while (delays.length < 20) await sleep(100);
        return Math.max(...delays);
      },
    },
    {
      name: "cron-idle",
      title: "Scheduler, idle statements per second",
      unit: "count",
      limit: 0.99,
      async run() {
        let statementCount = 0;
        await using db = await openDatabase(() => statementCount++);
        await using scheduler = await openScheduler(db, () => {});
        await scheduler.add(createInput(HOUR_MS));
        scheduler.start();
        await sleep(500);
        statementCount = 0;
        await sleep(IDLE_SECONDS * 1000);
        return statementCount / IDLE_SECONDS;
      },
    },
    { name: "cron-burst", title: "Scheduler, start 10,000 due jobs", unit: "ms", run: timeOurBurst },
    {
      name: "cron-burst-graphile",
      title: "Scheduler, start 10,000 due jobs on PostgreSQL",
      unit: "ms",
      requiresPostgres: true,
      library: "Graphile Worker",
      libraryTarget: 2,
      runOurs: timeOurBurst,
      runLibrary: timeGraphileBurst,
    },
  ],
} satisfies Group;
