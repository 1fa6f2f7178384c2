import { raceWithSignal } from "@oc/core";
import type { TurnPermit } from "../turn/types.ts";
import type { ConcurrencyLimiter, PermitRequest } from "./concurrency-limiter.ts";

/** A turn's permit to run in its lane. The runs that the turn starts in the same lane share it. */
export class LanePermit implements TurnPermit, Disposable {
  readonly #limiter: ConcurrencyLimiter;
  readonly #lane: string;
  /** Absent during a wait, and after disposal. */
  #request: PermitRequest | undefined;
  #waitCount = 0;
  #disposed = false;

  constructor(limiter: ConcurrencyLimiter, lane: string) {
    this.#limiter = limiter;
    this.#lane = lane;
  }

  /** Resolves when the permit is granted. Rejects with the reason of `signal`. */
  acquire(signal: AbortSignal): Promise<void> {
    this.#request = this.#limiter.requestPermit(this.#lane);
    return raceWithSignal(this.#request.settled, signal);
  }

  /**
   * Releases the permit until `wait` settles, then reacquires it ahead of the runs that have not started. An abort of
   * `signal` ends the reacquisition, but does not change the outcome of `wait`.
   */
  async releaseDuring<Result>(wait: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    this.#waitCount++;
    this.#release();
    try {
      return await wait();
    } finally {
      if (--this.#waitCount === 0 && !this.#disposed) {
        this.#request = this.#limiter.requestPermit(this.#lane, { hasPriority: true });
        await raceWithSignal(this.#request.settled, signal).catch(() => {});
      }
    }
  }

  [Symbol.dispose](): void {
    this.#disposed = true;
    this.#release();
  }

  #release(): void {
    this.#request?.release();
    this.#request = undefined;
  }
}
