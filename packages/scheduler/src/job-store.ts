import { isRecord, tryParseJson } from "@oc/core";
import { ChangeBatcher } from "./change-batcher.ts";
import { createCorruptJobError } from "./errors.ts";
import type { JobChange, JobRow, RunRow, SchedulerAdapter } from "./port.ts";
import type { Job, RunEntry } from "./types.ts";

const RECORD_PAUSE_MS = 10;

/** A host's lease on one run. */
export interface Claim {
  runId: string;
  runAtMs: number;
  expiresAt: number;
  isForced: boolean;
  /** The schedule or `enabled` was edited during the run, which therefore does not reschedule the job. */
  isEdited?: boolean;
}

/** The content of `JobRow.body`. */
export interface JobRecord {
  job: Job;
  /** The number of runs that have started. */
  runCount: number;
  /** A run that was requested and has not started. */
  request?: { runId: string; isForced: boolean };
  claim?: Claim;
}

export interface StoredJob extends JobRecord {
  revision: number;
}

export interface JobUpdate {
  /** `null` deletes the job. */
  next: JobRecord | null;
  run?: RunEntry;
}

/** Escapes a `NUL` or a lone surrogate in `sessionKey`, for an index. */
export const encodeKey = (sessionKey: string): string => JSON.stringify(sessionKey);

/** Returns `undefined` if the row is corrupt. */
export function tryParseRow({ id, body, revision }: JobRow): StoredJob | undefined {
  const record = tryParseJson(body) as JobRecord | null | undefined;
  if (record?.job?.id !== id) return undefined;
  const { schedule, payload, state } = record.job;
  return isRecord(schedule) && isRecord(payload) && isRecord(state) ? { ...record, revision } : undefined;
}

export function serializeRecord({ job, runCount, request, claim }: JobRecord): Pick<JobRow, "dueAt" | "body"> {
  const dueAt = claim?.expiresAt ?? (request ? 0 : job.state.nextRunAtMs) ?? null;
  return { dueAt, body: JSON.stringify({ job, runCount, request, claim }) };
}

export function toRunRow(run: RunEntry, sequence: number): RunRow {
  const { runId, status, ts: endedAt } = run;
  const sessionKey = run.sessionKey && encodeKey(run.sessionKey);
  return { sequence, runId, status, endedAt, sessionKey, body: JSON.stringify(run) };
}

/** Reads and writes jobs. Concurrent writes share one call of the adapter. */
export class JobStore {
  readonly #adapter: SchedulerAdapter;
  readonly #replacements: ChangeBatcher;
  /** Separate, so that a claim never waits for the longer transaction that ends other runs. */
  readonly #otherChanges: ChangeBatcher;

  constructor(adapter: SchedulerAdapter) {
    this.#adapter = adapter;
    this.#replacements = new ChangeBatcher(adapter);
    this.#otherChanges = new ChangeBatcher(adapter, RECORD_PAUSE_MS);
  }

  /** Rejects with `CRON_JOB_CORRUPT`. */
  async get(id: string): Promise<StoredJob | undefined> {
    const row = await this.#adapter.get(id);
    const stored = row && tryParseRow(row);
    if (row && !stored) throw createCorruptJobError(id);
    return stored;
  }

  /** Applies `update` if the job is still at `revision`, and returns whether it did. `null` is any revision. */
  write({ job, runCount }: JobRecord, revision: number | null, { next, run }: JobUpdate): Promise<boolean> {
    const change: JobChange = {
      id: job.id,
      revision,
      next: next && serializeRecord(next),
      run: run && toRunRow(run, runCount),
    };
    return (next && !run ? this.#replacements : this.#otherChanges).apply(change);
  }

  /**
   * Writes the result of `compute`, which is repeated after a conflict. `cached` saves the first read. Returns
   * `undefined` if the job does not exist or `compute` returns no update.
   */
  async modify<Update extends JobUpdate>(
    id: string,
    compute: (current: StoredJob) => Update | undefined,
    cached?: StoredJob,
  ): Promise<(Update & { previous: StoredJob }) | undefined> {
    for (let current = cached ?? (await this.get(id)); current; current = await this.get(id)) {
      const update = compute(current);
      if (!update) return undefined;
      if (await this.write(current, current.revision, update)) return { ...update, previous: current };
    }
    return undefined;
  }
}
