import { type Clock, getErrorMessage, type Logger, repeat, sleep, systemClock } from "@oc/core";
import { createEvent } from "./events.ts";
import { type FinishedRun, finishRun } from "./finish-run.ts";
import type { Claim, JobStore, StoredJob } from "./job-store.ts";
import type { JobEvent, JobHandler, RunOutcome } from "./types.ts";

const DEFAULT_TIMEOUT_SECONDS = 3600;
/** How long a handler may continue after the scheduler closes. */
const CLOSE_TIMEOUT_MS = 5000;
const RECORD_RETRY_MS = 1000;

export interface JobRunDeps {
  store: JobStore;
  clock: Clock;
  logger: Logger;
  leaseMs: number;
  /** Returns the time that all hosts share. */
  getNow(): number;
  emit(event: JobEvent): void;
}

const createAbortReason = (message: string, isTransient: boolean): Error =>
  Object.assign(new Error(message), { isTransient });

/** Ends the run `claim` with `outcome`, unless another host has ended it. */
export async function recordRun(
  { store, getNow, emit, logger }: JobRunDeps,
  stored: StoredJob,
  claim: Claim,
  outcome: RunOutcome,
): Promise<void> {
  const { id, name } = stored.job;
  const computeFinishedRun = (current: StoredJob): FinishedRun | undefined =>
    current.claim?.runId === claim.runId ? finishRun(current, current.claim, outcome, getNow()) : undefined;
  const finished = await store.modify(id, computeFinishedRun, stored);
  const { run, job } = finished ?? finishRun(stored, { ...claim, isEdited: true }, outcome, getNow());
  if (!finished) {
    if (await store.get(id)) return;
    // The job was removed during the run.
    delete run.nextRunAtMs;
    await store.write(stored, null, { next: null, run });
  }
  if (run.status === "error") logger.warn(`The job "${name}" (${id}) failed: ${run.error}`);
  const { ts, ...event } = run;
  emit({ ...event, job });
  if (!finished) return;
  if (!finished.next) emit(createEvent("removed", job));
  else if (job.state.nextRunAtMs !== finished.previous.job.state.nextRunAtMs) emit(createEvent("scheduled", job));
}

/** One claimed run: it calls the handler, renews the lease and records the outcome. */
export class JobRun {
  readonly #deps: JobRunDeps;
  readonly #claim: Claim;
  /** Aborts the handler's signal. */
  readonly #handlerAbort = new AbortController();
  /** Ends the run without the handler's cooperation. */
  readonly #runAbort = Promise.withResolvers<never>();
  readonly #timers = new DisposableStack();
  #stored: StoredJob;
  #cancelExpiry: (() => void) | undefined;
  #isClosing = false;

  constructor(deps: JobRunDeps, stored: StoredJob, claim: Claim) {
    this.#deps = deps;
    this.#stored = stored;
    this.#claim = claim;
  }

  /** Calls `handler`, and returns its outcome. It never rejects. */
  async execute(handler: JobHandler): Promise<RunOutcome> {
    const { clock, leaseMs } = this.#deps;
    const { job } = this.#stored;
    const { runId, runAtMs } = this.#claim;
    const { signal } = this.#handlerAbort;
    const timeoutSeconds =
      ("message" in job.payload ? job.payload.timeoutSeconds : undefined) ?? DEFAULT_TIMEOUT_SECONDS;
    using timers = this.#timers;
    const onTimeout = (): void =>
      this.#abortRun(createAbortReason(`The run timed out after ${timeoutSeconds} s`, true));
    if (timeoutSeconds > 0) timers.defer(clock.after(timeoutSeconds * 1000, onTimeout));
    timers.defer(repeat(clock, leaseMs / 3, () => this.#renewLease()));
    timers.defer(() => this.#cancelExpiry?.());
    this.#scheduleExpiry();
    try {
      const work = Promise.try(handler, JSON.parse(JSON.stringify(job)), { runId, runAtMs, signal });
      return { ...((await Promise.race([this.#runAbort.promise, work])) as RunOutcome | undefined) };
    } catch (thrown) {
      const error = signal.aborted ? signal.reason : thrown;
      return { status: "error", error: getErrorMessage(error), isTransient: error?.isTransient === true };
    }
  }

  /** Stores `outcome`. After a storage error it retries for the length of a lease. */
  async record(outcome: RunOutcome): Promise<void> {
    const { logger, leaseMs } = this.#deps;
    for (let remainingMs = leaseMs; ; remainingMs -= RECORD_RETRY_MS) {
      try {
        return await recordRun(this.#deps, this.#stored, this.#claim, outcome);
      } catch (error) {
        if (this.#isClosing || remainingMs <= 0) throw error;
        logger.warn(`Cannot record the run of the job ${this.#stored.job.id}, retrying: ${getErrorMessage(error)}`);
        await sleep(systemClock, RECORD_RETRY_MS);
      }
    }
  }

  /** Aborts the handler's signal, and ends the run after `CLOSE_TIMEOUT_MS` at the latest. */
  interrupt(): void {
    this.#isClosing = true;
    if (this.#timers.disposed) return;
    const reason = createAbortReason("The run was interrupted because its host closed", true);
    this.#timers.defer(systemClock.after(CLOSE_TIMEOUT_MS, () => this.#abortRun(reason)));
    this.#handlerAbort.abort(reason);
  }

  #abortRun(reason: Error): void {
    this.#handlerAbort.abort(reason);
    this.#runAbort.reject(reason);
  }

  readonly #onLeaseLost = (): void => this.#abortRun(createAbortReason("The run's lease was lost", false));

  /** Stops the run before another host may take it over. An injected clock can outrun the renewals, so it is exempt. */
  #scheduleExpiry(): void {
    const { clock, leaseMs } = this.#deps;
    this.#cancelExpiry?.();
    if (clock === systemClock && !this.#timers.disposed)
      this.#cancelExpiry = clock.after(leaseMs * 0.9, this.#onLeaseLost, { background: true });
  }

  async #renewLease(): Promise<void> {
    const { store, logger, leaseMs, getNow } = this.#deps;
    const { id } = this.#stored.job;
    const extendClaim = ({ claim, ...record }: StoredJob) =>
      claim?.runId === this.#claim.runId
        ? { next: { ...record, claim: { ...claim, expiresAt: getNow() + leaseMs } } }
        : undefined;
    try {
      const renewed = await store.modify(id, extendClaim, this.#stored);
      if (renewed) this.#stored = { ...renewed.next, revision: renewed.previous.revision + 1 };
      // A removed job's run may finish.
      if (renewed || !(await store.get(id))) this.#scheduleExpiry();
      else this.#onLeaseLost();
    } catch (error) {
      logger.warn(`Cannot renew the lease of the job ${id}: ${getErrorMessage(error)}`);
    }
  }
}
