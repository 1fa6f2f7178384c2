import { type Clock, computeBackoff, getMonotonicTime } from "@oc/core";
import { FailoverError, type FailoverReason } from "@oc/llm-host";

const BACKOFF = { initialMs: 500, maxMs: 30_000, jitter: 0.25 };
const DEFAULT_MAX_RETRIES = 5;
/** Rate limits are commonly per minute. A timeout is slow, and an empty reply is billed. */
const MAX_RETRIES: Partial<Record<FailoverReason, number>> = { rate_limit: 7, timeout: 2, empty_response: 2 };
/** No retry starts later than this after the first failure. */
const RETRY_WINDOW_MS = 600_000;

/** Decides when each model of a turn is attempted again, for one model call. */
export class RetrySchedule<Model> {
  readonly #entries = new Map<Model, { failureCounts: Map<FailoverReason, number>; retryAt?: number }>();
  readonly #clock: Clock;
  #deadline: number | undefined;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** Schedules a retry of `model` if `error` is transient and the limits allow one. */
  recordFailure(model: Model, error: unknown): void {
    const entry = this.#entries.getOrInsertComputed(model, () => ({ failureCounts: new Map() }));
    entry.retryAt = undefined;
    if (!(error instanceof FailoverError && error.isTransient)) return;
    const now = getMonotonicTime(this.#clock);
    this.#deadline ??= now + RETRY_WINDOW_MS;
    let delayMs = error.retryAfterMs ?? 0;
    // Waiting for a cooldown that another turn started uses no retry.
    if (!error.isCooldown) {
      const failureCount = (entry.failureCounts.get(error.reason) ?? 0) + 1;
      if (failureCount > (MAX_RETRIES[error.reason] ?? DEFAULT_MAX_RETRIES)) return;
      entry.failureCounts.set(error.reason, failureCount);
      const totalCount = entry.failureCounts.values().reduce((total, count) => total + count);
      // An empty reply does not indicate load, so a delay would not help.
      if (error.reason !== "empty_response") delayMs = Math.max(delayMs, computeBackoff(BACKOFF, totalCount));
    }
    if (now + delayMs <= this.#deadline) entry.retryAt = now + delayMs;
  }

  /** Restores the full number of retries. Call it when the turn has made progress. */
  resetLimits(): void {
    this.#deadline = undefined;
    for (const { failureCounts } of this.#entries.values()) failureCounts.clear();
  }

  /** Returns the model whose retry is due first, or `undefined` if none is scheduled. */
  findNext(): { model: Model; delayMs: number } | undefined {
    const now = getMonotonicTime(this.#clock);
    const retries = [...this.#entries].flatMap(([model, { retryAt }]) =>
      retryAt === undefined ? [] : { model, delayMs: Math.max(0, Math.ceil(retryAt - now)) },
    );
    return retries.sort((a, b) => a.delayMs - b.delayMs)[0];
  }
}
