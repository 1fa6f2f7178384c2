export interface QueueEntry {
  /** Resolves when the entry is first in its queue. Undefined if the queue was empty. */
  ready?: Promise<void>;
  /** Removes the entry, and wakes the next one. A second call has no effect. */
  remove(): void;
}

/** This process's callers of each lease, in arrival order. Only the first caller accesses storage. */
export class WaitQueues {
  readonly #queues = new Map<string, Set<{ wake?: () => void }>>();

  has(name: string): boolean {
    return this.#queues.has(name);
  }

  enqueue(name: string): QueueEntry {
    const queue = this.#queues.getOrInsertComputed(name, () => new Set());
    const waiter: { wake?: () => void } = {};
    const ready =
      queue.size === 0
        ? undefined
        : new Promise<void>((resolve) => {
            waiter.wake = resolve;
          });
    queue.add(waiter);
    const removeWaiter = (): void => {
      if (!queue.delete(waiter)) return;
      const [firstWaiter] = queue;
      if (firstWaiter) firstWaiter.wake?.();
      else this.#queues.delete(name);
    };
    return { ready, remove: removeWaiter };
  }
}
