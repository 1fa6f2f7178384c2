import type { MaybePromise } from "./steps.ts";

/** Runs the tasks of one key one at a time, in call order. Keys do not wait for each other. */
export class KeyedQueue {
  readonly #tails = new Map<string, Promise<void>>();

  run<T>(key: string, task: () => MaybePromise<T>): Promise<T> {
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(task);
    const deleteTail = (): void => {
      if (this.#tails.get(key) === tail) this.#tails.delete(key);
    };
    const tail: Promise<void> = result.then(deleteTail, deleteTail);
    this.#tails.set(key, tail);
    return result;
  }

  /** Whether a task of `key` is running or queued. */
  has(key: string): boolean {
    return this.#tails.has(key);
  }

  /** Resolves when no task is running or queued. */
  async idle(): Promise<void> {
    while (this.#tails.size > 0) await Promise.all(this.#tails.values());
  }
}
