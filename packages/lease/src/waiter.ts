import { getMonotonicTime, isProcessAlive, sleep } from "@oc/core";
import { type LeaseDeps, STORAGE_TIMEOUT_MS } from "./deps.ts";
import { createAbortedError, createLeaseError, toStorageError } from "./errors.ts";
import type { Claim, LeaseRecord } from "./port.ts";

const MAX_POLL_MS = 100;
/** Longer than several polls, so that a reservation expires only after its waiter has stopped. */
const RESERVATION_MS = 1000;

/** Releases the lease if its holder's process is known to be dead. Returns whether it did. */
export async function releaseIfDead({ adapter }: LeaseDeps, record: LeaseRecord): Promise<boolean> {
  if (isProcessAlive(record.process) !== false) return false;
  await adapter.release(record);
  return true;
}

/** One caller's wait for a lease: first in this process's queue, then by polling against other processes. */
export class Waiter {
  readonly #deps: LeaseDeps;
  readonly #claim: Claim;
  readonly #waitMs: number;
  readonly #signal: AbortSignal | undefined;
  readonly #startedAt: number;
  #interrupt: ((error: unknown) => void) | undefined;
  #cancelError: Error | undefined;

  constructor(deps: LeaseDeps, claim: Claim, waitMs: number, signal: AbortSignal | undefined) {
    this.#deps = deps;
    this.#claim = claim;
    this.#waitMs = waitMs;
    this.#signal = signal;
    this.#startedAt = getMonotonicTime(deps.clock);
  }

  /** Resolves when the lease is claimed. `minTimeoutMs` is the minimum timeout of a claim's storage call. */
  async claim(ready: Promise<void> | undefined, minTimeoutMs = STORAGE_TIMEOUT_MS): Promise<void> {
    const { adapter, now } = this.#deps;
    const { name } = this.#claim;
    const signal = this.#signal;
    if (signal?.aborted) throw createAbortedError(name, signal);
    const onAbort = signal && ((): void => this.cancel(createAbortedError(name, signal)));
    if (onAbort) signal.addEventListener("abort", onAbort);
    let attempt: Promise<boolean> | undefined;
    try {
      if (ready) await this.#runWithDeadline(() => ready);
      const attemptClaim = (): Promise<boolean> => {
        attempt = adapter.claim(this.#claim, now);
        return attempt;
      };
      while (!(await this.#runWithDeadline(attemptClaim, minTimeoutMs))) await this.#reserveAndSleep();
    } catch (error) {
      // An abandoned attempt may still succeed, and a reservation would delay other
      // waiters. If this fails, both expire.
      attempt?.then(() => adapter.release(this.#claim)).catch(() => {});
      throw toStorageError(name, error);
    } finally {
      if (onAbort) signal.removeEventListener("abort", onAbort);
    }
  }

  cancel(error: Error): void {
    this.#cancelError = error;
    this.#interrupt?.(error);
  }

  async #reserveAndSleep(): Promise<void> {
    const { adapter, clock, now } = this.#deps;
    const record = await this.#runWithDeadline(() => adapter.find(this.#claim.name, now), STORAGE_TIMEOUT_MS);
    if (record && (await this.#runWithDeadline(() => releaseIfDead(this.#deps, record), STORAGE_TIMEOUT_MS))) return;
    const waitedMs = Math.round(getMonotonicTime(clock) - this.#startedAt);
    await this.#runWithDeadline(() => adapter.reserve(this.#claim, waitedMs, RESERVATION_MS, now));
    const sleepController = new AbortController();
    const delayMs = Math.ceil(Math.min(2 + waitedMs / 8, MAX_POLL_MS) * (0.75 + Math.random() / 2));
    await this.#runWithDeadline(() => sleep(clock, delayMs, sleepController.signal)).finally(() =>
      sleepController.abort(),
    );
  }

  /** Runs `work`, and rejects at the deadline or on cancellation. */
  #runWithDeadline<Result>(work: () => Promise<Result>, minTimeoutMs = 0): Promise<Result> {
    const { clock } = this.#deps;
    const remainingMs = Math.max(this.#startedAt + this.#waitMs - getMonotonicTime(clock), minTimeoutMs);
    return new Promise((resolve, reject) => {
      if (this.#cancelError || remainingMs <= 0) throw this.#cancelError ?? this.#createTimeoutError();
      const pendingWork = work();
      const onError = (error: unknown): void => {
        cancelTimer?.();
        reject(error);
      };
      const cancelTimer =
        remainingMs === Infinity
          ? undefined
          : clock.after(Math.ceil(remainingMs), () => reject(this.#createTimeoutError()));
      this.#interrupt = onError;
      pendingWork.then((result) => {
        cancelTimer?.();
        resolve(result);
      }, onError);
    });
  }

  #createTimeoutError(): Error {
    const message = `Timed out after ${this.#waitMs} ms (waitMs) waiting for the lease "${this.#claim.name}": retry, or increase waitMs`;
    return createLeaseError("TIMEOUT", message);
  }
}
