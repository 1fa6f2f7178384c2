import { getErrorMessage, InFlight, repeat, systemClock } from "@oc/core";
import { createCorruptJobError } from "./errors.ts";
import { createEvent } from "./events.ts";
import { JobRun, type JobRunDeps, recordRun } from "./job-run.ts";
import { type StoredJob, tryParseRow } from "./job-store.ts";
import type { JobRow, SchedulerAdapter } from "./port.ts";
import { createRunId } from "./run-id.ts";
import type { JobHandler, RunOutcome } from "./types.ts";

/** The number of rows that one poll reads. */
export const POLL_LIMIT = 256;
/** With fewer candidates the next poll starts, so that a backlog never waits for it. */
const MIN_CANDIDATES = 32;
/** Polling finds other processes' jobs and changes of the system time, so it uses real time under any clock. */
const POLL_INTERVAL_MS = 1500;
const CORRUPT_ROW_RETRY_MS = 3_600_000;

const EXPIRED: RunOutcome = {
  status: "error",
  error: "The run was interrupted: its host stopped renewing the lease",
  deliveryStatus: "unknown",
};
const skipRun: JobHandler = () => ({ status: "skipped", summary: "Missed while no host was running" });

export interface DispatcherDeps extends JobRunDeps {
  adapter: SchedulerAdapter;
  handler: JobHandler;
  concurrency: number;
  skipsMissedJobs(): boolean;
  setStorageTime(now: number): void;
}

/** Finds due jobs, claims them and runs up to `concurrency` at once. */
export class Dispatcher {
  readonly #deps: DispatcherDeps;
  readonly #tasks = new InFlight();
  readonly #runs = new Set<JobRun>();
  /** The jobs that this host is claiming, running or recording. */
  readonly #activeIds = new Set<string>();
  /** Due rows of the last poll. They are not claimed, and may be outdated. */
  #candidates: JobRow[] = [];
  #usedSlotCount = 0;
  #startedAt = 0;
  #subscriptions: DisposableStack | undefined;
  #cancelTimer: (() => void) | undefined;
  #needsPoll = false;
  #isPolling = false;
  #lastPollError: string | undefined;

  constructor(deps: DispatcherDeps) {
    this.#deps = deps;
  }

  get isStarted(): boolean {
    return this.#subscriptions !== undefined;
  }

  start(): void {
    if (this.#subscriptions) return;
    this.#startedAt = this.#deps.getNow();
    this.#subscriptions = new DisposableStack();
    this.#subscriptions.defer(repeat(systemClock, POLL_INTERVAL_MS, async () => this.wake()));
    this.#subscriptions.defer(this.#deps.adapter.watch?.(this.wake) ?? (() => {}));
    this.wake();
  }

  /** Starts no more runs. */
  stop(): void {
    this.#subscriptions?.dispose();
    this.#subscriptions = undefined;
    this.#cancelTimer?.();
    this.#candidates = [];
  }

  interruptRuns(): void {
    for (const run of this.#runs) run.interrupt();
  }

  waitUntilIdle(): Promise<void> {
    return this.#tasks.idle();
  }

  /** Polls as soon as the known candidates are started. */
  readonly wake = (): void => {
    this.#needsPoll = true;
    this.#startCandidates();
  };

  #startCandidates(): void {
    while (this.isStarted && this.#usedSlotCount < this.#deps.concurrency) {
      const row = this.#candidates.shift();
      if (!row) break;
      if (!this.#activeIds.has(row.id)) void this.#tasks.track(this.#processRow(row));
    }
    const isPollDue = this.#needsPoll && this.#candidates.length < MIN_CANDIDATES;
    if (isPollDue && this.isStarted && !this.#isPolling) void this.#tasks.track(this.#pollJobs());
  }

  async #pollJobs(): Promise<void> {
    const { adapter, clock, logger, getNow, setStorageTime } = this.#deps;
    this.#isPolling = true;
    // The caller, such as a starting host, continues before the storage is opened.
    await new Promise(setImmediate);
    this.#needsPoll = false;
    try {
      const rows = this.isStarted ? await adapter.listEarliest(POLL_LIMIT + this.#activeIds.size) : [];
      if (!this.isStarted) return;
      if (rows[0]?.now) setStorageTime(rows[0].now);
      const now = getNow();
      const available = rows.filter(({ id }) => !this.#activeIds.has(id));
      this.#candidates = available.filter(({ dueAt }) => Number(dueAt) <= now);
      const nextDueAt = available[this.#candidates.length]?.dueAt;
      this.#cancelTimer?.();
      if (nextDueAt) this.#cancelTimer = clock.after(nextDueAt - now, this.wake);
      this.#lastPollError = undefined;
    } catch (error) {
      const message = getErrorMessage(error);
      if (message !== this.#lastPollError) logger.error(`Cannot read the scheduled jobs: ${message}`);
      this.#lastPollError = message;
    } finally {
      this.#isPolling = false;
      this.#startCandidates();
    }
  }

  async #processRow(row: JobRow): Promise<void> {
    this.#activeIds.add(row.id);
    this.#usedSlotCount++;
    let holdsSlot = true;
    const releaseSlot = (): void => {
      if (holdsSlot) this.#usedSlotCount--;
      holdsSlot = false;
      this.#startCandidates();
    };
    try {
      const stored = tryParseRow(row);
      if (!stored) await this.#postponeCorruptRow(row);
      else if (stored.claim) await this.#endExpiredRun(stored);
      else await this.#claimAndRun(stored, releaseSlot);
      // After an error the next poll is the periodic one, so that a failing row causes no busy loop.
      this.#needsPoll = true;
    } catch (error) {
      this.#deps.logger.error(`Cannot process the job ${row.id}: ${getErrorMessage(error)}`);
    }
    this.#activeIds.delete(row.id);
    queueMicrotask(releaseSlot);
  }

  /** Retains the row's `body` for a repair, and moves the row behind the due jobs. */
  async #postponeCorruptRow({ id, revision, body }: JobRow): Promise<void> {
    const { adapter, logger, getNow } = this.#deps;
    logger.error(createCorruptJobError(id).message);
    await adapter.apply([{ id, revision, next: { dueAt: getNow() + CORRUPT_ROW_RETRY_MS, body } }]);
  }

  /** Takes the claim over under its revision, so that a concurrent renewal wins, and only one host reports the end. */
  async #endExpiredRun(stored: StoredJob): Promise<void> {
    const { store, getNow, leaseMs } = this.#deps;
    if (!stored.claim) return;
    const claim = { ...stored.claim, expiresAt: getNow() + leaseMs };
    const next = { ...stored, claim, revision: stored.revision + 1 };
    if (await store.write(stored, stored.revision, { next })) await recordRun(this.#deps, next, claim, EXPIRED);
  }

  async #claimAndRun(stored: StoredJob, releaseSlot: () => void): Promise<void> {
    const { store, handler, leaseMs, getNow, emit, skipsMissedJobs } = this.#deps;
    const { runId = createRunId(stored.job.id), isForced = false } = stored.request ?? {};
    const runAtMs = getNow();
    const claim = { runId, runAtMs, isForced, expiresAt: runAtMs + leaseMs };
    const job = { ...stored.job, state: { ...stored.job.state, runningAtMs: runAtMs } };
    const next = { job, claim, runCount: stored.runCount + 1, revision: stored.revision + 1 };
    if (!(await store.write(stored, stored.revision, { next }))) return;

    emit(createEvent("started", job, { runId, runAtMs }));
    const wasMissed = !stored.request && job.schedule.kind !== "at" && Number(job.state.nextRunAtMs) < this.#startedAt;
    const run = new JobRun(this.#deps, next, claim);
    this.#runs.add(run);
    const executing = run.execute(wasMissed && skipsMissedJobs() ? skipRun : handler);
    if (!this.isStarted) run.interrupt();
    const outcome = await executing;
    releaseSlot();
    // The next claims are sent first, so that the outcome is prepared while they wait for the database.
    if (this.#candidates.length > 0) await new Promise(setImmediate);
    await run.record(outcome).finally(() => this.#runs.delete(run));
  }
}
