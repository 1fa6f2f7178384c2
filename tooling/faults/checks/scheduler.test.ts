import { setTimeout as sleep } from "node:timers/promises";
import { createScheduler } from "@oc/scheduler";
import { hasPostgres, postgres, writePlugin } from "@oc/test-kit";
import { expect, test } from "vitest";
import { filterJournal } from "../src/audit.ts";
import { createDeployment } from "../src/deployment.ts";
import { startModel } from "../src/model.ts";

const JOB_COUNT = 12;
const KILL_COUNT = 3;

/** Writes the start of each run to the journal. `dueAt` identifies the occurrence. */
const JOURNAL_PLUGIN = `export default (api) => api.on("cron_changed", ({ action, jobId, runId, nextRunAtMs: dueAt }) => {
  if (action === "started") process.stdout.write(JSON.stringify({ kind: "cronStarted", jobId, runId, dueAt }) + "\\n");
});`;

test.skipIf(!hasPostgres)(
  "three hosts with kills start each occurrence once, and record each interrupted run",
  async () => {
    const database = await postgres.create();
    const model = await startModel();
    const journal = [];
    const plugins = [writePlugin("cron-journal", JOURNAL_PLUGIN)];
    const launchHost = () =>
      createDeployment({ model, location: database.location, journal, plugins }).launch().waitFor("running");
    const hosts = await Promise.all([launchHost(), launchHost(), launchHost()]);
    // Each turn is longer than the interval, so that occurrences pass during it and a kill interrupts one.
    model.onRequest = () => sleep(500);
    const scheduler = createScheduler({ db: database.open() });
    const jobIds = [];
    for (let index = 0; index < JOB_COUNT; index++) {
      const payload = { kind: "agentTurn", message: `<job${index}>` };
      const input = {
        name: `job${index}`,
        schedule: { kind: "every", everyMs: 200 },
        payload,
        delivery: { mode: "none" },
      };
      jobIds.push((await scheduler.add(input)).id);
    }
    const listStarts = () => filterJournal(journal, "cronStarted");

    for (let index = 0; index < KILL_COUNT; index++) {
      await hosts[index].waitForEntries(1);
      await hosts[index].kill();
      hosts[index] = await launchHost();
    }
    for (const id of jobIds) await scheduler.update(id, { enabled: false });
    const listRunningJobs = async () =>
      (await scheduler.list({ includeDisabled: true })).filter(({ state }) => state.runningAtMs);
    await expect.poll(listRunningJobs, { interval: 500 }).toEqual([]);

    const starts = listStarts();
    const { entries } = await scheduler.listRuns({ limit: 10_000 });
    expect(new Set(starts.map(({ jobId, dueAt }) => `${jobId} ${dueAt}`)).size).toBe(starts.length);
    expect(entries.map(({ runId }) => runId)).toEqual(expect.arrayContaining(starts.map(({ runId }) => runId)));
    const errors = entries.filter(({ status }) => status === "error").map(({ error }) => error);
    expect(new Set(errors)).toEqual(new Set(["The run was interrupted: its host stopped renewing the lease"]));
    for (const runs of Map.groupBy(entries, ({ jobId }) => jobId).values())
      for (const [index, earlier] of runs.slice(1).entries())
        expect(earlier.ts).toBeLessThanOrEqual(runs[index].runAtMs);
    console.log(`${entries.length} runs, of which ${errors.length} were interrupted`);
  },
);
