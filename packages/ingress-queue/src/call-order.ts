/**
 * Preserves the call order of one queue. An adapter orders its own calls, and may commit them together,
 * so only a method that makes several adapter calls has to block later methods.
 */
export class CallOrder {
  #barrier: Promise<unknown> = Promise.resolve();
  #blockedCount = 0;

  /** Runs `work`, which makes one adapter call, after any earlier `runExclusive`. */
  run<T>(work: () => Promise<T>): Promise<T> {
    if (this.#blockedCount === 0) return work();
    this.#blockedCount++;
    return this.#barrier.then(() => {
      this.#blockedCount--;
      return work();
    });
  }

  /** Runs `work`, which makes several adapter calls, and blocks later calls until it settles. */
  runExclusive<T>(work: () => Promise<T>): Promise<T> {
    const result = this.run(work);
    const unblock = (): void => {
      this.#blockedCount--;
    };
    this.#blockedCount++;
    this.#barrier = result.then(unblock, unblock);
    return result;
  }
}
