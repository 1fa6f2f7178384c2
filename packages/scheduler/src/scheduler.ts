import {
  type Clock,
  createListeners,
  errorCode,
  InFlight,
  isRecord,
  type Listener,
  type Logger,
  omitUndefined,
  silentLogger,
  systemClock,
  tryParseJson,
} from "@oc/core";
import type { Database } from "@oc/db";
import { Dispatcher, POLL_LIMIT } from "./dispatcher.ts";
import { createNotFoundError } from "./errors.ts";
import { createEvent } from "./events.ts";
import { encodeKey, JobStore, type StoredJob, serializeRecord, tryParseRow } from "./job-store.ts";
import { getSortTime, listJobPage, listJobs } from "./list-jobs.ts";
import { computeFirstRun, computeNextRun } from "./next-run.ts";
import type { RunQuery, SchedulerAdapter } from "./port.ts";
import { createRunId, extractJobId } from "./run-id.ts";
import { createSqlSchedulerAdapter } from "./sql/adapter.ts";
import type {
  Job,
  JobEvent,
  JobFilter,
  JobHandler,
  JobInput,
  JobOwner,
  JobPage,
  JobPageQuery,
  JobPatch,
  RunEntry,
  RunRequestResult,
} from "./types.ts";
import { parseSettings, patchSettings } from "./validation.ts";

const ORPHANED_RUN_RETENTION_MS = 30 * 86_400_000;
/** A smaller difference from the storage's time is mostly the latency of the query. */
const MIN_CLOCK_SKEW_MS = 1000;

export type SchedulerDeps = ({ db: Database; adapter?: SchedulerAdapter } | { adapter: SchedulerAdapter }) & {
  /** Without it, the scheduler only manages jobs, and `start` has no effect. */
  handler?: JobHandler;
  /** The maximum number of concurrent runs on this host. Default 8. */
  concurrency?: number;
  /** The time after which the run of a dead host ends as an error. Default 30,000. */
  leaseMs?: number;
  /** Whether a recurring job that was overdue at `start` records a skip instead of running. Default: it runs once. */
  skipsMissedJobs?(): boolean;
  /** Default: the system clock, corrected to the database's time. */
  clock?: Clock;
  logger?: Logger;
};

export interface WriteOptions {
  /** Receives the job before it is stored. It may adjust `payload` and `delivery`, or throw to reject the call. */
  prepare?(job: Job): void;
}

/** Stores jobs, and runs them between `start` and `close`. Invalid input rejects with `CRON_INVALID_INPUT`. */
export interface Scheduler extends AsyncDisposable {
  add(input: JobInput, options?: WriteOptions & { owner?: JobOwner }): Promise<Job>;
  /** Rejects with `CRON_JOB_NOT_FOUND`. */
  update(id: string, patch: JobPatch, options?: WriteOptions): Promise<Job>;
  /** Returns whether the job existed. A run in progress finishes. It also removes a corrupt job. */
  remove(id: string): Promise<boolean>;
  /** Rejects with `CRON_JOB_CORRUPT`, as `update` and `requestRun` do. */
  get(id: string): Promise<Job | undefined>;
  /** Returns the matching jobs by `nextRunAtMs`. It logs and skips a corrupt job. */
  list(filter?: JobFilter): Promise<Job[]>;
  /** Returns a page of `list`. Without `matches`, a page among the first 1,000 jobs is usually read from an index. */
  listPage(query: JobPageQuery): Promise<JobPage>;
  /** Queues a run for any started scheduler. `"force"`, the default, leaves `nextRunAtMs` unchanged. */
  requestRun(id: string, mode?: "force" | "due"): Promise<RunRequestResult>;
  /**
   * Returns a page of the history, newest first. `limit` defaults to 50. Rejects with `CRON_JOB_NOT_FOUND` if `jobId` has
   * neither a job nor a history.
   */
  listRuns(query?: Partial<RunQuery>): Promise<{ entries: RunEntry[]; total: number }>;
  /** `enabled` is whether this scheduler starts runs. */
  getStatus(): Promise<{ enabled: boolean; jobs: number; nextWakeAtMs: number | null }>;
  /** Deletes the history entries whose outcome has this `sessionKey`. */
  deleteSessionRuns(sessionKey: string): Promise<void>;
  /** Deletes the history of deleted jobs after 30 days. */
  sweep(): Promise<void>;
  /** Calls `listener` after each change that this scheduler commits. Returns the function that unsubscribes. */
  onEvent(listener: Listener<JobEvent>): () => void;
  /** Starts running due jobs, beginning with the overdue ones. */
  start(): void;
  /** Starts no more runs until the next `start`. */
  stop(): void;
  /** Resolves when no job is due or running on this scheduler. */
  waitUntilIdle(): Promise<void>;
  /** Stops, aborts the runs in progress and records them. It does not close the database. */
  close(): Promise<void>;
}

function editRecord(current: StoredJob, patch: JobPatch, now: number): StoredJob {
  const { id, createdAtMs, owner, state, schedule, enabled } = current.job;
  const settings = patchSettings(current.job, patch, now);
  const job = omitUndefined({ id, ...settings, createdAtMs, updatedAtMs: now, owner, state });
  const hasNewSchedule = JSON.stringify(job.schedule) !== JSON.stringify(schedule);
  if (!hasNewSchedule && job.enabled === enabled) return { ...current, job };
  const nextRunAtMs = hasNewSchedule ? computeFirstRun(job, now) : computeNextRun(job, now);
  return {
    ...current,
    job: { ...job, state: omitUndefined({ ...state, nextRunAtMs: job.enabled ? nextRunAtMs : undefined }) },
    request: job.enabled ? current.request : undefined,
    claim: current.claim && { ...current.claim, isEdited: true },
  };
}

/** Creates a scheduler on `deps.adapter`, or else on `deps.db`. It opens no storage until it is used. */
export function createScheduler(deps: SchedulerDeps): Scheduler {
  const { handler, clock = systemClock, logger = silentLogger } = deps;
  const { concurrency = 8, leaseMs = 30_000, skipsMissedJobs = () => false } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlSchedulerAdapter(deps.db)) : deps.adapter;
  const store = new JobStore(adapter);
  const listeners = createListeners<JobEvent>("scheduler events", logger);
  const calls = new InFlight();
  let clockSkewMs = 0;
  let listenerCount = 0;
  const getNow = (): number => clock.now() + clockSkewMs;

  /** Listeners receive a copy, because the job is written again when its run ends. */
  function emit(event: JobEvent): void {
    if (listenerCount > 0) listeners.emit(structuredClone(event));
  }

  function setStorageTime(now: number): void {
    const skewMs = now - clock.now();
    if (clock === systemClock) clockSkewMs = Math.abs(skewMs) < MIN_CLOCK_SKEW_MS ? 0 : skewMs;
  }

  const runDeps = {
    adapter,
    store,
    clock,
    logger,
    concurrency,
    leaseMs,
    skipsMissedJobs,
    getNow,
    setStorageTime,
    emit,
  };
  const dispatcher = handler && new Dispatcher({ ...runDeps, handler });

  function announceChange(event?: JobEvent): void {
    if (event) emit(event);
    dispatcher?.wake();
    adapter.notify?.();
  }

  async function addJob(input: JobInput, { owner, prepare }: WriteOptions & { owner?: JobOwner } = {}): Promise<Job> {
    const now = getNow();
    const fields = { id: crypto.randomUUID(), ...parseSettings(input, now), createdAtMs: now, updatedAtMs: now };
    const nextRunAtMs = computeFirstRun(fields, now);
    const job = { ...fields, ...(owner && { owner }), state: fields.enabled ? { nextRunAtMs } : {} };
    prepare?.(job);
    const ownerKey = owner?.sessionKey ? encodeKey(owner.sessionKey) : null;
    await adapter.insert({ id: job.id, revision: 1, ownerKey, ...serializeRecord({ job, runCount: 0 }) });
    announceChange(createEvent("added", job));
    return job;
  }

  async function updateJob(id: string, patch: JobPatch, { prepare }: WriteOptions = {}): Promise<Job> {
    const updated = await store.modify(id, (current) => {
      const next = editRecord(current, patch, getNow());
      prepare?.(next.job);
      return { next };
    });
    if (!updated) throw createNotFoundError(id);
    announceChange(createEvent("updated", updated.next.job));
    return updated.next.job;
  }

  async function removeJob(id: string): Promise<boolean> {
    try {
      const removed = await store.modify(id, () => ({ next: null }));
      if (removed) announceChange(createEvent("removed", removed.previous.job));
      return removed !== undefined;
    } catch (error) {
      if (errorCode(error) !== "CRON_JOB_CORRUPT") throw error;
      const row = await adapter.get(id);
      const isRemoved = row && (await adapter.apply([{ id, revision: row.revision, next: null }])).length > 0;
      if (!isRemoved) return removeJob(id);
      announceChange({ action: "removed", jobId: id });
      return true;
    }
  }

  async function requestRun(id: string, mode = "force"): Promise<RunRequestResult> {
    const request = { runId: createRunId(id), isForced: mode === "force" };
    let reason: "not-due" | "already-running" | undefined;
    const requested = await store.modify(id, (current) => {
      const isDue = request.isForced || getSortTime(current.job) <= getNow();
      reason = current.claim || current.request ? "already-running" : isDue ? undefined : "not-due";
      return reason ? undefined : { next: { ...current, request } };
    });
    if (reason) return { ok: true, ran: false, reason };
    if (!requested) throw createNotFoundError(id);
    announceChange();
    return { ok: true, enqueued: true, runId: request.runId };
  }

  /** The job is read first, because a one-shot job is deleted when its run is recorded. */
  async function hasJobOrHistory(jobId: string): Promise<boolean> {
    return Boolean(await adapter.get(jobId)) || (await adapter.listRuns({ jobId, limit: 1, offset: 0 })).total > 0;
  }

  async function listRuns({
    limit = 50,
    offset = 0,
    ...filter
  }: Partial<RunQuery> = {}): ReturnType<Scheduler["listRuns"]> {
    const { jobId, runId = "" } = filter;
    const { bodies, total } = await adapter.listRuns({ ...filter, jobId: jobId ?? extractJobId(runId), limit, offset });
    if (total === 0 && jobId !== undefined && !(await hasJobOrHistory(jobId))) throw createNotFoundError(jobId);
    const entries = bodies.map(tryParseJson).filter(isRecord) as unknown as RunEntry[];
    if (entries.length < bodies.length)
      logger.warn(`Skipped ${bodies.length - entries.length} corrupt history entries`);
    return { entries, total };
  }

  async function close(): Promise<void> {
    dispatcher?.stop();
    dispatcher?.interruptRuns();
    await dispatcher?.waitUntilIdle();
    await calls.idle();
  }

  return {
    add: (input, options) => calls.track(addJob(input, options)),
    update: (id, patch, options) => calls.track(updateJob(id, patch, options)),
    remove: (id) => calls.track(removeJob(id)),
    requestRun: (id, mode) => calls.track(requestRun(id, mode)),
    get: async (id) => (await store.get(id))?.job,
    list: (filter) => listJobs({ adapter, logger }, filter),
    // The second lease period allows for another host's clock.
    listPage: (query) => listJobPage({ adapter, logger }, query, getNow() + 2 * leaseMs),
    listRuns,
    async getStatus() {
      const [jobs, rows] = await Promise.all([adapter.count(), adapter.listEarliest(POLL_LIMIT)]);
      const isWaiting = (stored?: StoredJob): boolean => stored !== undefined && !stored.claim;
      const dueAt = rows.find((row) => isWaiting(tryParseRow(row)))?.dueAt ?? null;
      return { enabled: dispatcher?.isStarted ?? false, jobs, nextWakeAtMs: dueAt === 0 ? getNow() : dueAt };
    },
    deleteSessionRuns: (sessionKey) => calls.track(adapter.deleteSessionRuns(encodeKey(sessionKey))),
    sweep: () => calls.track(adapter.deleteOrphanedRuns(getNow() - ORPHANED_RUN_RETENTION_MS)),
    onEvent(listener) {
      listenerCount++;
      return listeners.add(listener);
    },
    start: () => dispatcher?.start(),
    stop: () => dispatcher?.stop(),
    async waitUntilIdle() {
      await calls.idle();
      await dispatcher?.waitUntilIdle();
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}
