import { getErrorMessage, getMonotonicTime, LinkedAbort, withTimeout } from "@oc/core";
import { type LeaseDeps, STORAGE_TIMEOUT_MS } from "./deps.ts";
import { createAbortedError, createLeaseError, createLeaseLostError, toStorageError } from "./errors.ts";
import type { Claim, LeaseRecord } from "./port.ts";
import type { Lock } from "./types.ts";

/** One acquisition of a lease, from its claim until it is released or lost. */
export class Holder implements Lock {
  readonly name: string;
  readonly token: string;
  readonly #deps: LeaseDeps;
  readonly #claim: Claim;
  readonly #callerSignal: AbortSignal | undefined;
  readonly #onEnd: () => void;
  #expiresAt: number;
  #cancelTimer: () => void;
  #ended = false;
  #lostError: Error | undefined;
  #releasing: Promise<boolean> | undefined;
  /** Created on first use, because most callers never read `signal`. */
  #abortController: LinkedAbort | undefined;

  constructor(deps: LeaseDeps, claim: Claim, callerSignal: AbortSignal | undefined, onEnd: () => void) {
    this.name = claim.name;
    this.token = claim.token;
    this.#deps = deps;
    this.#claim = claim;
    this.#callerSignal = callerSignal;
    this.#onEnd = onEnd;
    this.#expiresAt = getMonotonicTime(deps.clock) + claim.leaseMs;
    this.#cancelTimer = this.#scheduleRenewal();
  }

  get signal(): AbortSignal {
    if (!this.#abortController) {
      this.#abortController = new LinkedAbort(this.#callerSignal);
      if (this.#lostError) this.#abortController.abort(this.#lostError);
      if (this.#ended) this.#abortController[Symbol.dispose]();
    }
    return this.#abortController.signal;
  }

  /** The error with which the work must stop, if that is known without a storage call. */
  get failure(): Error | undefined {
    return (
      this.#lostError ?? (this.#callerSignal?.aborted ? createAbortedError(this.name, this.#callerSignal) : undefined)
    );
  }

  assertOwned(): void {
    const { adapter, now } = this.#deps;
    this.#assertRunning();
    if (!adapter.sync) throw createLeaseError("SYNC_UNSUPPORTED", "This host's lease adapter has no synchronous form");
    try {
      this.#assertTokenMatches(adapter.sync.find(this.name, now));
    } catch (error) {
      throw toStorageError(this.name, error);
    }
  }

  async verify(): Promise<void> {
    const { adapter, now } = this.#deps;
    this.#assertRunning();
    this.#assertTokenMatches(
      await adapter.find(this.name, now).catch((error) => Promise.reject(toStorageError(this.name, error))),
    );
  }

  release(): Promise<boolean> {
    this.#releasing ??= this.#release();
    return this.#releasing;
  }

  forget(): void {
    this.#stopRenewal();
    this.#onEnd();
  }

  markLost(): Error {
    this.#lostError ??= createLeaseLostError(this.name);
    this.forget();
    this.#abortController?.abort(this.#lostError);
    return this.#lostError;
  }

  async #release(): Promise<boolean> {
    const { adapter, clock, logger } = this.#deps;
    const wasLive = !this.#lostError && this.#getRemainingMs() > 0;
    this.#stopRenewal();
    try {
      const createTimeoutError = (): Error => new Error("the database is locked");
      return (
        (await withTimeout(clock, STORAGE_TIMEOUT_MS, adapter.release(this.#claim), createTimeoutError)) && wasLive
      );
    } catch (error) {
      if (wasLive)
        logger.warn(`Could not release the lease "${this.name}", which will expire: ${getErrorMessage(error)}`);
      return wasLive;
    } finally {
      this.#onEnd();
    }
  }

  #stopRenewal(): void {
    this.#ended = true;
    this.#cancelTimer();
    this.#abortController?.[Symbol.dispose]();
  }

  #assertRunning(): void {
    const failure = this.failure ?? (this.#ended ? createLeaseLostError(this.name) : undefined);
    if (failure) throw failure;
  }

  #assertTokenMatches(record: LeaseRecord | undefined): void {
    if (record?.token !== this.token) throw this.markLost();
  }

  #getRemainingMs(): number {
    return this.#expiresAt - getMonotonicTime(this.#deps.clock);
  }

  #scheduleRenewal(): () => void {
    const intervalMs = Math.min(Math.max(Math.floor(this.#claim.leaseMs / 3), 250), 30_000);
    const delayMs = Math.max(Math.min(intervalMs, Math.ceil(this.#getRemainingMs())), 0);
    return this.#deps.clock.after(delayMs, () => void this.#renewLease(), { background: true });
  }

  async #renewLease(): Promise<void> {
    const { adapter, clock, logger, now } = this.#deps;
    if (this.#getRemainingMs() <= 0) {
      this.markLost();
      return;
    }
    // The renewal may block on a locked database, and `signal` must still abort at the expiry.
    this.#cancelTimer = clock.after(this.#getRemainingMs(), () => this.markLost(), { background: true });
    try {
      const renewed = await adapter.renew(this.#claim, now);
      if (renewed) this.#expiresAt = getMonotonicTime(clock) + this.#claim.leaseMs;
      else if (!this.#ended) this.markLost();
    } catch (error) {
      logger.warn(`Could not renew the lease "${this.name}": ${getErrorMessage(error)}`);
    }
    this.#cancelTimer();
    if (!this.#ended) this.#cancelTimer = this.#scheduleRenewal();
  }
}
