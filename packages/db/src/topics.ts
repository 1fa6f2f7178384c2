/** A driver's topic listeners. The cross-process watcher that `watch` starts runs only while there are listeners. */
export class Topics {
  readonly #listeners = new Set<{ topic: string; wake(): void }>();
  readonly #watch: () => () => void;
  #unwatch: (() => void) | undefined;
  #closed = false;

  constructor(watch: () => () => void) {
    this.#watch = watch;
  }

  get hasListeners(): boolean {
    return this.#listeners.size > 0;
  }

  readonly listen = (topic: string, wake: () => void): (() => void) => {
    const listener = { topic, wake };
    if (!this.#closed) {
      this.#listeners.add(listener);
      this.#unwatch ??= this.#watch();
    }
    return () => {
      if (!this.#listeners.delete(listener) || this.hasListeners) return;
      this.#unwatch?.();
      this.#unwatch = undefined;
    };
  };

  // Listeners run in their own microtask, so that they cannot fail the caller's write.
  readonly wake = (topic: string): void => {
    for (const listener of this.#listeners) if (listener.topic === topic) queueMicrotask(listener.wake);
  };

  readonly wakeAll = (): void => {
    for (const { wake } of this.#listeners) queueMicrotask(wake);
  };

  close(): void {
    this.#closed = true;
    this.#listeners.clear();
    this.#unwatch?.();
  }
}
