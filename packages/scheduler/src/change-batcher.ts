import { sleep, systemClock } from "@oc/core";
import type { JobChange, SchedulerAdapter } from "./port.ts";

const MAX_BATCH_SIZE = 512;

/** Applies concurrent changes in shared calls of the adapter, one call at a time. */
export class ChangeBatcher {
  readonly #adapter: Pick<SchedulerAdapter, "apply">;
  readonly #queue = new Set<{ change: JobChange } & PromiseWithResolvers<boolean>>();
  readonly #pauseMs: number;
  #isFlushing = false;

  /** `pauseMs` separates consecutive batches, so that they are fewer and larger under load. */
  constructor(adapter: Pick<SchedulerAdapter, "apply">, pauseMs = 0) {
    this.#pauseMs = pauseMs;
    this.#adapter = adapter;
  }

  /** Returns whether `change` was applied. */
  apply(change: JobChange): Promise<boolean> {
    const result = Promise.withResolvers<boolean>();
    this.#queue.add({ change, ...result });
    if (!this.#isFlushing) void this.#flushQueue();
    return result.promise;
  }

  /** Takes the oldest changes, and at most one of each job. */
  #takeBatch() {
    const ids = new Set<string>();
    const batch = this.#queue
      .values()
      .filter(({ change }) => !ids.has(change.id) && ids.add(change.id))
      .take(MAX_BATCH_SIZE)
      .toArray();
    for (const entry of batch) this.#queue.delete(entry);
    return batch;
  }

  async #flushQueue(): Promise<void> {
    this.#isFlushing = true;
    while (this.#queue.size > 0) {
      // The callers of the previous batch can add their next changes first.
      await new Promise(setImmediate);
      const batch = this.#takeBatch();
      try {
        const appliedIds = new Set(await this.#adapter.apply(batch.map(({ change }) => change)));
        for (const { change, resolve } of batch) resolve(appliedIds.has(change.id));
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
      if (this.#pauseMs > 0 && this.#queue.size > 0) await sleep(systemClock, this.#pauseMs);
    }
    this.#isFlushing = false;
  }
}
