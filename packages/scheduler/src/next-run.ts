import { findNextOccurrence } from "./cron-expression.ts";
import { createInputError } from "./errors.ts";
import { assertUnambiguousZone, parseInstant } from "./parse-time.ts";
import type { Job } from "./types.ts";

const DEFAULT_STAGGER_MS = 300_000;
const MAX_PAST_MS = 60_000;
const MAX_FUTURE_MS = 10 * 365.25 * 86_400_000;
/** Minute 0 of a wildcard hour, with or without a seconds field. */
const TOP_OF_HOUR = /^(?:0+\s+)?0+\s+\*(?:\/\d+)?(?:\s+\S+){3}$/;

type ScheduledJob = Pick<Job, "id" | "createdAtMs" | "schedule">;

/** Returns the first occurrence of the job's schedule after `afterMs`. For `at` it is that time, even if it is past. */
export function computeNextRun({ id, createdAtMs, schedule }: ScheduledJob, afterMs: number): number | undefined {
  if (schedule.kind === "at") return parseInstant(schedule.at);
  if (schedule.kind === "every") {
    const { everyMs, anchorMs = createdAtMs } = schedule;
    return anchorMs + Math.max(0, Math.floor((afterMs - anchorMs) / everyMs) + 1) * everyMs;
  }
  const {
    expr,
    tz = Temporal.Now.timeZoneId(),
    staggerMs = TOP_OF_HOUR.test(expr) ? DEFAULT_STAGGER_MS : 0,
  } = schedule;
  // The first 8 digits of a UUID are random. The id of an imported job may have none.
  const offset = staggerMs > 0 ? (Number.parseInt(id.slice(0, 8), 16) || 0) % staggerMs : 0;
  const occurrence = findNextOccurrence(expr, tz, afterMs - offset);
  return occurrence === undefined ? undefined : occurrence + offset;
}

/** Returns the first run of a new schedule. Throws `CRON_INVALID_INPUT` if there is none within the limits. */
export function computeFirstRun(job: ScheduledJob, now: number): number {
  if (job.schedule.kind === "cron") assertUnambiguousZone(job.schedule.tz);
  const firstRun = computeNextRun(job, now);
  if (firstRun === undefined) throw createInputError("schedule.expr", "the expression has no future occurrence");
  if (job.schedule.kind !== "at") return firstRun;
  if (firstRun < now - MAX_PAST_MS)
    throw createInputError("schedule.at", `${job.schedule.at} is in the past: it is now ${new Date(now).toJSON()}`);
  if (firstRun > now + MAX_FUTURE_MS) throw createInputError("schedule.at", "it is more than 10 years ahead");
  return firstRun;
}
