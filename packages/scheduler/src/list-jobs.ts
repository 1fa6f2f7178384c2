import type { Logger } from "@oc/core";
import { createCorruptJobError } from "./errors.ts";
import { encodeKey, tryParseRow } from "./job-store.ts";
import type { JobRow, SchedulerAdapter } from "./port.ts";
import type { Job, JobFilter, JobPage, JobPageQuery } from "./types.ts";

/** The number of rows that are parsed without yielding to the event loop. */
const BATCH_SIZE = 1000;
/** Merging this many jobs into the sorted ones does not block the event loop, as sorting all at once would. */
const MAX_UNSORTED_JOBS = 5000;
/** With more rows that may be queued or running, a page requires a scan. */
const MAX_DUE_ROWS = 100;

interface ListDeps {
  adapter: SchedulerAdapter;
  logger: Logger;
}

type Selection = Pick<JobPageQuery, "includeDisabled" | "matches">;

/** Returns the time of the job's next run. That of a disabled job is after all others. */
export const getSortTime = ({ state }: Job): number => state.nextRunAtMs ?? Number.MAX_SAFE_INTEGER;

const compareJobs = (a: Job, b: Job): number => getSortTime(a) - getSortTime(b) || (a.id < b.id ? -1 : 1);

/** Logs and skips a corrupt row. */
function parseJobs(rows: JobRow[], logger: Logger): Job[] {
  return rows.flatMap((row) => {
    const stored = tryParseRow(row);
    if (!stored) logger.warn(createCorruptJobError(row.id).message);
    return stored?.job ?? [];
  });
}

function selectJobs(jobs: Job[], { includeDisabled, matches }: Selection): Job[] {
  return jobs.filter((job) => (job.enabled || includeDisabled) && (matches?.(job) ?? true)).sort(compareJobs);
}

/** Reads every job in batches, and returns the number of matches and at least the first `count` of them. */
async function scanJobs({ adapter, logger }: ListDeps, selection: Selection, count = Infinity): Promise<JobPage> {
  const jobs: Job[] = [];
  let total = 0;
  let sortedCount = 0;
  for (let afterId = ""; ;) {
    const rows = await adapter.listAfter(afterId, BATCH_SIZE);
    const batch = selectJobs(parseJobs(rows, logger), selection);
    total += batch.length;
    jobs.push(...batch);
    if (jobs.length - sortedCount > MAX_UNSORTED_JOBS) {
      jobs.sort(compareJobs).splice(count);
      sortedCount = jobs.length;
    }
    const lastRow = rows[BATCH_SIZE - 1];
    if (!lastRow) return { jobs: jobs.sort(compareJobs), total };
    afterId = lastRow.id;
    await new Promise(setImmediate);
  }
}

/**
 * As `scanJobs`, from the index, or `undefined` if that is insufficient. A row's `dueAt` is its job's next run, unless
 * the job is queued or running. Those rows are due by `maxLeaseEnd`, so they are all parsed, and `count` others.
 */
async function readLeadingJobs(
  { adapter, logger }: ListDeps,
  { includeDisabled = false, matches }: Selection,
  count: number,
  maxLeaseEnd: number,
): Promise<JobPage | undefined> {
  if (matches || count > BATCH_SIZE || !adapter.listLeading) return undefined;
  const leading = await adapter.listLeading({ limit: count + MAX_DUE_ROWS, includeUnscheduled: includeDisabled });
  const dueCount = leading.rows.filter(({ dueAt }) => dueAt !== null && dueAt <= maxLeaseEnd).length;
  if (dueCount > MAX_DUE_ROWS) return undefined;
  const rows = leading.rows.slice(0, dueCount + count);
  const parsed = parseJobs(rows, logger);
  if (parsed.length < rows.length) return undefined;
  const jobs = selectJobs(parsed, { includeDisabled });
  return { jobs, total: jobs.length + leading.total - rows.length };
}

/** Implements `Scheduler.list`. */
export async function listJobs(deps: ListDeps, { includeDisabled, ownerSessionKey }: JobFilter = {}): Promise<Job[]> {
  if (ownerSessionKey === undefined) return (await scanJobs(deps, { includeDisabled })).jobs;
  const rows = await deps.adapter.listOwned(encodeKey(ownerSessionKey));
  return selectJobs(parseJobs(rows, deps.logger), { includeDisabled });
}

/** Implements `Scheduler.listPage`. */
export async function listJobPage(deps: ListDeps, query: JobPageQuery, maxLeaseEnd: number): Promise<JobPage> {
  const { offset = 0, limit } = query;
  const count = offset + limit;
  const { jobs, total } =
    (await readLeadingJobs(deps, query, count, maxLeaseEnd)) ?? (await scanJobs(deps, query, count));
  return { jobs: jobs.slice(offset, count), total };
}
