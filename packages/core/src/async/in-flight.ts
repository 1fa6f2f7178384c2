/** Counts calls in progress, so that `close()` can wait for them. */
export class InFlight {
  #count = 0;
  #drained: PromiseWithResolvers<void> | undefined;

  readonly track = <Result>(call: Promise<Result>): Promise<Result> => {
    this.#count++;
    return call.finally(this.#onSettled);
  };

  /** Resolves when no call is in progress, including a call that its caller starts directly after another. */
  async idle(): Promise<void> {
    while (this.#count > 0) {
      this.#drained ??= Promise.withResolvers();
      await this.#drained.promise;
      await new Promise(setImmediate);
    }
  }

  readonly #onSettled = (): void => {
    if (--this.#count > 0) return;
    this.#drained?.resolve();
    this.#drained = undefined;
  };
}
