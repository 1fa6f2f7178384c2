import { createScheduler } from "@oc/scheduler";
import { expect } from "vitest";
import { filterJournal } from "../../src/audit.ts";
import { pollValue, startLoop } from "./timing.ts";

/** Adds a one-shot job every 500 ms, whose turn calls the MCP tool and replies to the chat `jobs`. */
export function startJobs(db, channel) {
  const scheduler = createScheduler({ db });
  const addedIds = [];
  let jobCount = 0;
  const stopJobs = startLoop(500, async () => {
    const name = `job${jobCount++}`;
    try {
      const { id } = await scheduler.add({
        name,
        schedule: { kind: "at", at: new Date(Date.now() + 1000).toJSON() },
        payload: { kind: "agentTurn", message: `<${name}> with tool` },
        delivery: { mode: "announce", channel: channel.id, to: channel.getRecipient("jobs") },
        deleteAfterRun: false,
      });
      addedIds.push(id);
    } catch (error) {
      expect(error.code).toBe("DB_UNAVAILABLE");
    }
  });
  return { scheduler, addedIds, stopJobs };
}

export async function expectJobsStartedOnce({ scheduler, addedIds }, journal) {
  const listJobs = () => scheduler.list({ includeDisabled: true });
  const listUnstartedJobs = async () =>
    (await listJobs()).filter(({ state }) => !state.runningAtMs && !state.lastRunAtMs);
  await pollValue(listUnstartedJobs).toEqual([]);
  const listSuccessfulNames = async () =>
    (await listJobs()).flatMap(({ name, state }) => (state.lastRunStatus === "ok" ? name : []));
  await pollValue(listSuccessfulNames).not.toEqual([]);
  const successfulNames = await listSuccessfulNames();
  const listReplyIds = () => filterJournal(journal, "reply").flatMap(({ chat, id }) => (chat === "jobs" ? id : []));
  await pollValue(listReplyIds).toEqual(expect.arrayContaining(successfulNames));

  expect((await listJobs()).map(({ id }) => id)).toEqual(expect.arrayContaining(addedIds));
  const startedIds = filterJournal(journal, "jobStarted").map(({ jobId }) => jobId);
  for (const [jobId, starts] of Map.groupBy(startedIds, (id) => id)) {
    const { entries } = await scheduler.listRuns({ jobId, status: "error" });
    const outageCount = entries.filter(({ error }) => /database|PostgreSQL|lease "/.test(error)).length;
    expect(starts.length, "one start, and a retry after each outage").toBeLessThanOrEqual(1 + outageCount);
  }
  expect(listReplyIds(), "jobs that replied twice").toEqual([...new Set(listReplyIds())]);
}
