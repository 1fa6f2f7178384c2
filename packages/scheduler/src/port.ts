import type { RunStatus } from "./types.ts";

/** A stored job. Only `body` has content; the other fields are its indexes. */
export interface JobRow {
  id: string;
  /** 1 when inserted. Each replacement adds 1. */
  revision: number;
  /** When the row next requires work: a run starts, or a lease expires. */
  dueAt: number | null;
  /** It never changes. */
  ownerKey: string | null;
  /** JSON text. */
  body: string;
}

export interface RunRow {
  /** The 1-based index among the job's runs. */
  sequence: number;
  runId: string;
  status: RunStatus;
  endedAt: number;
  /** The session in which the run took place, if any. */
  sessionKey?: string;
  /** JSON text. */
  body: string;
}

/** A compare-and-set of one job. */
export interface JobChange {
  id: string;
  /** The expected revision. `null` applies the change unconditionally, to add the `run` of a deleted job. */
  revision: number | null;
  /** `null` deletes the job. */
  next: Pick<JobRow, "dueAt" | "body"> | null;
  /** Added to the history, atomically with the change. */
  run?: RunRow;
}

export interface RunQuery {
  jobId?: string;
  runId?: string;
  status?: RunStatus;
  limit: number;
  offset: number;
}

export interface LeadingRowsQuery {
  limit: number;
  /** Whether rows without a `dueAt` match. They are last. */
  includeUnscheduled: boolean;
}

/** The number of runs that the history retains for each job. */
export const MAX_RUNS_PER_JOB = 2000;

/** The storage port of the scheduler. */
export interface SchedulerAdapter {
  /** Stores a new job. Its id is unused. */
  insert(row: JobRow): Promise<void>;
  /** Returns the job, or `undefined` if there is none. */
  get(id: string): Promise<JobRow | undefined>;
  /** Returns the rows with this `ownerKey`, in any order. */
  listOwned(ownerKey: string): Promise<JobRow[]>;
  /** Returns the first `limit` rows whose `id` is greater than `afterId`, in order of `id`. */
  listAfter(afterId: string, limit: number): Promise<JobRow[]>;
  /**
   * Returns the first matching rows in order of `dueAt` and `id`, and the number of all matches. Without it, each page
   * of jobs requires reading all rows.
   */
  listLeading?(query: LeadingRowsQuery): Promise<{ rows: JobRow[]; total: number }>;
  /** Returns the number of jobs. */
  count(): Promise<number>;
  /** Returns the `limit` rows with the lowest `dueAt`, past or future, in order. `now` is the storage's time, if it has one. */
  listEarliest(limit: number): Promise<(JobRow & { now?: number })[]>;
  /**
   * Applies each change whose revision matches, and returns their ids. The ids are distinct. Adding a run deletes the
   * job's runs that are `MAX_RUNS_PER_JOB` or more behind it.
   */
  apply(changes: readonly JobChange[]): Promise<string[]>;
  /** Returns a page of the matching runs' bodies, newest first, and the number of matches. */
  listRuns(query: RunQuery): Promise<{ bodies: string[]; total: number }>;
  /** Deletes the runs of deleted jobs that ended before `endedBefore`. */
  deleteOrphanedRuns(endedBefore: number): Promise<void>;
  /** Deletes the runs with this `sessionKey`. */
  deleteSessionRuns(sessionKey: string): Promise<void>;
  /** Tells other processes that a job may be due earlier. Without `notify` and `watch`, they find it by polling. */
  notify?(): void;
  /** Calls `wake` after `notify`. Returns the function that unsubscribes. */
  watch?(wake: () => void): () => void;
}
