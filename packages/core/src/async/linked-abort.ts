/**
 * A controller that also aborts when one of its parent signals does, until it is disposed. Dispose of it if a parent
 * outlives it. Hot paths use it instead of `AbortSignal.any`, whose weak references lengthen garbage collection pauses.
 */
export class LinkedAbort extends AbortController implements Disposable {
  readonly #parents: (AbortSignal | undefined)[];
  readonly #onParentAbort = (event: Event): void => this.abort((event.target as AbortSignal).reason);

  constructor(...parents: (AbortSignal | undefined)[]) {
    super();
    this.#parents = parents;
    const aborted = parents.find((parent) => parent?.aborted);
    if (aborted) this.abort(aborted.reason);
    else for (const parent of parents) parent?.addEventListener("abort", this.#onParentAbort);
  }

  [Symbol.dispose](): void {
    for (const parent of this.#parents) parent?.removeEventListener("abort", this.#onParentAbort);
  }
}
