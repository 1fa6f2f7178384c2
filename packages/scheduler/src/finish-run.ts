import { omitUndefined } from "@oc/core";
import { createEvent } from "./events.ts";
import type { Claim, JobRecord, JobUpdate } from "./job-store.ts";
import { computeNextRun } from "./next-run.ts";
import type { Job, RunEntry, RunOutcome } from "./types.ts";

/** By the number of consecutive errors. */
const BACKOFF_MS = [30_000, 60_000, 300_000, 900_000];
const MAX_BACKOFF_MS = 3_600_000;
const MAX_ONE_SHOT_RETRIES = 3;

export interface FinishedRun extends JobUpdate {
  /** The job after the run, even if `next` deletes it. */
  job: Job;
  run: RunEntry;
}

/** Returns the job's next run, or `undefined` to disable it. */
function computeRunAfter(
  job: Job,
  claim: Claim,
  outcome: RunOutcome,
  errorCount: number,
  now: number,
): number | undefined {
  const { schedule, state } = job;
  const { nextRunAtMs = 0 } = state;
  if (claim.isForced || claim.isEdited) {
    const passedDuringRun = schedule.kind !== "at" && nextRunAtMs > claim.runAtMs && nextRunAtMs <= now;
    return passedDuringRun ? computeNextRun(job, now) : state.nextRunAtMs;
  }
  const retryAt = errorCount > 0 ? now + (BACKOFF_MS[errorCount - 1] ?? MAX_BACKOFF_MS) : 0;
  const isRetried = errorCount > 0 && outcome.isTransient === true;
  if (schedule.kind === "at") return isRetried && errorCount <= MAX_ONE_SHOT_RETRIES ? retryAt : undefined;
  if (isRetried) return retryAt;
  const afterInterval = schedule.kind === "every" ? claim.runAtMs + schedule.everyMs : 0;
  const occurrence = afterInterval > now ? afterInterval : computeNextRun(job, Math.max(now, nextRunAtMs));
  return occurrence && Math.max(occurrence, retryAt);
}

/** Computes the job's state and history entry for a run that ended at `now`. */
export function finishRun(
  { job: previous, runCount }: JobRecord,
  claim: Claim,
  outcome: RunOutcome,
  now: number,
): FinishedRun {
  const { isTransient, status = "ok", deliveryStatus = "not-requested", ...details } = outcome;
  const { runId, runAtMs } = claim;
  const durationMs = Math.max(0, now - runAtMs);
  const consecutiveErrors = status === "error" ? (previous.state.consecutiveErrors ?? 0) + 1 : 0;
  const nextRunAtMs = computeRunAfter(previous, claim, outcome, consecutiveErrors, now);
  const state = omitUndefined({
    nextRunAtMs,
    lastRunAtMs: runAtMs,
    lastRunStatus: status,
    lastError: outcome.error,
    lastDurationMs: durationMs,
    consecutiveErrors,
    lastDelivered: outcome.delivered,
    lastDeliveryStatus: deliveryStatus,
    lastDeliveryError: outcome.deliveryError,
  });
  const job = { ...previous, enabled: nextRunAtMs !== undefined, state };
  const isDeleted =
    job.deleteAfterRun && status === "ok" && !outcome.deliveryError && !claim.isForced && !claim.isEdited;
  const { job: _, ...event } = createEvent("finished", job, { ...details, deliveryStatus, runAtMs, durationMs });
  return { job, next: isDeleted ? null : { job, runCount }, run: { ...event, runId, status, ts: now } };
}
