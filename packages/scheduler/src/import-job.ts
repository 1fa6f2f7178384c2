import { omitUndefined } from "@oc/core";
import { encodeKey, serializeRecord, toRunRow } from "./job-store.ts";
import { computeNextRun } from "./next-run.ts";
import type { SchedulerAdapter } from "./port.ts";
import type { Job, JobSettings, RunEntry } from "./types.ts";
import { parseSettings } from "./validation.ts";

/**
 * Validates the settings of a job from another host. Unlike `Scheduler.add`, it keeps the id, times and state, and
 * accepts an overdue job. Throws `CRON_INVALID_INPUT`.
 */
export function parseImportedJob(input: Omit<Job, keyof JobSettings> & Record<string, unknown>, now: number): Job {
  const { id, createdAtMs, updatedAtMs, owner, state, ...settings } = input;
  const fields = { id, ...parseSettings(settings, now), createdAtMs, updatedAtMs };
  const scheduledAtMs = computeNextRun(fields, now);
  const hasRunOnce = fields.schedule.kind === "at" && (state.lastRunAtMs ?? -Infinity) >= Number(scheduledAtMs);
  const nextRunAtMs = fields.enabled ? (state.nextRunAtMs ?? (hasRunOnce ? undefined : scheduledAtMs)) : undefined;
  const enabled = nextRunAtMs !== undefined;
  return omitUndefined({ ...fields, enabled, owner, state: omitUndefined({ ...state, nextRunAtMs }) });
}

/** Stores a job from `parseImportedJob`, whose id must be new, with its history, oldest run first. */
export async function insertImportedJob(adapter: SchedulerAdapter, job: Job, runs: readonly RunEntry[]): Promise<void> {
  // The history comes first, so that an interrupted call can be repeated.
  const { total: storedCount } = await adapter.listRuns({ jobId: job.id, limit: 1, offset: 0 });
  for (const [index, run] of runs.entries())
    if (index >= storedCount)
      await adapter.apply([{ id: job.id, revision: null, next: null, run: toRunRow(run, index + 1) }]);
  const ownerKey = job.owner?.sessionKey ? encodeKey(job.owner.sessionKey) : null;
  await adapter.insert({ id: job.id, revision: 1, ownerKey, ...serializeRecord({ job, runCount: runs.length }) });
}
