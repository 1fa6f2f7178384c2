import type { TurnLifecycle } from "../model/reply-options.ts";

/** A started flush. The next batch of its key waits for `admission`, and `drain` for `completion`. */
export interface DebounceFlush {
  admission: Promise<void>;
  completion: Promise<void>;
}

/**
 * Calls `dispatch` with `lifecycle`, extended to resolve `admission` once the turn is adopted, queued or abandoned.
 * If `dispatch` rejects before adoption, `lifecycle.onFailed` receives the error.
 */
export function createDebounceFlush({
  lifecycle,
  dispatch,
}: {
  lifecycle?: Partial<TurnLifecycle>;
  dispatch(lifecycle: TurnLifecycle): Promise<void>;
}): DebounceFlush {
  const { promise: admission, resolve: admit } = Promise.withResolvers<void>();
  let isSettled = false;
  async function settleAdmission(report: () => unknown): Promise<void> {
    await report();
    isSettled = true;
    admit();
  }
  const onFailed = (error: unknown): Promise<void> =>
    settleAdmission(() => (lifecycle?.onFailed ?? lifecycle?.onAbandoned)?.(error));
  const dispatching = Promise.try(dispatch, {
    abortSignal: new AbortController().signal,
    onAdoptionFinalizing() {},
    ...lifecycle,
    onAdopted: () => settleAdmission(() => lifecycle?.onAdopted?.()),
    onAbandoned: () => settleAdmission(() => lifecycle?.onAbandoned?.()),
    onFailed,
    onDeferred() {
      admit();
      return lifecycle?.onDeferred?.();
    },
  });
  const completion = dispatching.catch(async (error: unknown) => {
    if (!isSettled) await onFailed(error);
    throw error;
  });
  return { admission, completion: completion.finally(admit) };
}
