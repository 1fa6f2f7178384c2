import type { Clock, TimerOptions } from "./clock.ts";
import type { MaybePromise } from "./steps.ts";

/** Calls `cleanUp` and settles with `work`. `finally` would create three more promises, which shows in a turn's CPU time. */
function settleWith<T>(work: MaybePromise<T>, { resolve, reject }: PromiseWithResolvers<T>, cleanUp: () => void): void {
  Promise.resolve(work).then(
    (value) => {
      cleanUp();
      resolve(value);
    },
    (error: unknown) => {
      cleanUp();
      reject(error);
    },
  );
}

/** Settles as `work` does, or rejects with `signal.reason` if `signal` aborts first. `work` is not cancelled. */
export function raceWithSignal<T>(work: MaybePromise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return Promise.resolve(work);
  const race = Promise.withResolvers<T>();
  const onAbort = (): void => race.reject(signal.reason);
  if (signal.aborted) onAbort();
  else signal.addEventListener("abort", onAbort);
  settleWith(work, race, () => signal.removeEventListener("abort", onAbort));
  return race.promise;
}

/**
 * Settles as `work` does, or rejects with `createTimeoutError()` after `timeoutMs`. `work` is not cancelled.
 * The default error has the message `timed out after <timeoutMs> ms`.
 */
export function withTimeout<T>(
  clock: Clock,
  timeoutMs: number,
  work: MaybePromise<T>,
  createTimeoutError: () => Error = () => new Error(`timed out after ${timeoutMs} ms`),
  options?: TimerOptions,
): Promise<T> {
  const race = Promise.withResolvers<T>();
  const cancelTimer = clock.after(timeoutMs, () => race.reject(createTimeoutError()), options);
  settleWith(work, race, cancelTimer);
  return race.promise;
}

/** Resolves after `delayMs`, or rejects with `signal.reason` if `signal` aborts first. */
export function sleep(clock: Clock, delayMs: number, signal?: AbortSignal): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  return raceWithSignal(promise, signal).finally(clock.after(delayMs, resolve));
}
