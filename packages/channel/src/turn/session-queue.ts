import { errorCode, KeyedQueue, LinkedAbort, raceWithSignal } from "@oc/core";
import { ChannelError } from "../errors.ts";
import { getSessionQueueKey, type TurnTarget } from "../model/turn-target.ts";

/** Whether `SessionQueue.close` was the first cause of the abort of `signal`. */
export const isAbortedByClose = (signal: AbortSignal): boolean => errorCode(signal.reason) === "CHANNEL_CLOSED";

/** Serializes each session's turns in this process. Unlike the agent's own queue, it covers commands and delivery. */
export class SessionQueue {
  readonly #queue = new KeyedQueue();
  /** The controllers of all queued and running tasks. */
  readonly #controllers = new Set<AbortController>();
  readonly #runningByKey = new Map<string, AbortController>();
  #closeError: ChannelError | undefined;

  isBusy(target: TurnTarget): boolean {
    return this.#queue.has(getSessionQueueKey(target));
  }

  /** Enqueues `task` synchronously. Rejects if `cancelSignal` aborts or the queue closes before `task` starts. */
  run<Result>(
    target: TurnTarget,
    task: (signal: AbortSignal) => Promise<Result>,
    cancelSignal?: AbortSignal,
  ): Promise<Result> {
    const key = getSessionQueueKey(target);
    const controller = new LinkedAbort(cancelSignal);
    const { signal } = controller;
    if (this.#closeError) controller.abort(this.#closeError);
    this.#controllers.add(controller);
    const mustWait = this.#queue.has(key);
    let started = false;

    const result = this.#queue.run(key, async () => {
      try {
        signal.throwIfAborted();
        started = true;
        this.#runningByKey.set(key, controller);
        return await task(signal);
      } finally {
        this.#runningByKey.delete(key);
        this.#controllers.delete(controller);
        controller[Symbol.dispose]();
      }
    });
    if (!mustWait) return result;
    return raceWithSignal(result, signal).catch((error: unknown) => (started ? result : Promise.reject(error)));
  }

  /** Aborts the session's running task, and returns whether there was one. */
  abortRunning(target: TurnTarget): boolean {
    const controller = this.#runningByKey.get(getSessionQueueKey(target));
    controller?.abort();
    return controller !== undefined;
  }

  /** Aborts every current and future task with `CHANNEL_CLOSED`, and resolves when the current ones have ended. */
  close(): Promise<void> {
    this.#closeError ??= new ChannelError("CHANNEL_CLOSED", "Cannot run a turn: the host is closing");
    for (const controller of this.#controllers) controller.abort(this.#closeError);
    return this.#queue.idle();
  }
}
