import {
  KeyedQueue,
  MAX_TIMER_MS,
  OcError,
  sleep as sleepWithClock,
  systemClock,
  withTimeout as withClockTimeout,
} from "@oc/core";

export const sleep = (ms: number, signal?: AbortSignal): Promise<void> => sleepWithClock(systemClock, ms, signal);

export { sleep as sleepWithAbort };

/** Runs `work` asynchronously, after the webhook handler has returned. */
export const runDetachedWebhookWork = <Result>(work: () => Result): Promise<Result> => Promise.resolve().then(work);

export const createDeferred = (): PromiseWithResolvers<unknown> => Promise.withResolvers();

/** Rejects with `TIMEOUT` after `ms`. A non-positive or infinite `ms` disables the timeout. */
export async function withTimeout<Value>(
  work: Promise<Value>,
  ms: number,
  options: string | { label?: string; message?: string; createError?(): Error } = {},
): Promise<Value> {
  const { label = "The operation", message, createError } = typeof options === "string" ? { label: options } : options;
  const createTimeoutError =
    createError ?? (() => new OcError("TIMEOUT", message ?? `${label} timed out after ${ms}ms`));
  return ms > 0 && Number.isFinite(ms) ? withClockTimeout(systemClock, ms, work, createTimeoutError) : work;
}

export class KeyedAsyncQueue extends KeyedQueue {
  enqueue<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    return this.run(key, task);
  }
}

export function createAsyncLock(): <Result>(task: () => Promise<Result>) => Promise<Result> {
  const queue = new KeyedQueue();
  return (task) => queue.run("", task);
}

/** Runs `task` after the last task of `key` in the caller's `tails`. */
export function enqueueKeyedTask<Result>({
  tails,
  key,
  task,
}: {
  tails: Map<string, Promise<unknown>>;
  key: string;
  task(): Promise<Result>;
}): Promise<Result> {
  const result = Promise.resolve(tails.get(key)).then(task);
  const tail: Promise<unknown> = Promise.allSettled([result]).then(() => tails.get(key) === tail && tails.delete(key));
  tails.set(key, tail);
  return result;
}

/** Runs at most `limit` tasks at a time. Each result has the index of its task. */
export async function runTasksWithConcurrency<Result>(params: {
  tasks: (() => Promise<Result>)[];
  limit: number;
  errorMode?: "continue" | "stop";
  throwOnError?: boolean;
  onTaskError?(error: unknown, index: number): void;
}): Promise<{ results: Result[]; firstError: unknown; hasError: boolean }> {
  const results = new Array<Result>(params.tasks.length);
  const errors: unknown[] = [];
  const pendingTasks = params.tasks.entries();
  async function runWorker(): Promise<void> {
    for (const [index, task] of pendingTasks) {
      if (errors.length > 0 && params.errorMode === "stop") return;
      try {
        results[index] = await task();
      } catch (error) {
        errors.push(error);
        params.onTaskError?.(error, index);
        if (params.throwOnError) throw error;
      }
    }
  }
  await Promise.all(params.tasks.slice(0, Math.max(1, params.limit || 1)).map(runWorker));
  return { results, firstError: errors[0], hasError: errors.length > 0 };
}

/** Returns a signal that aborts with `signal`, or `timeoutMs` after the last `refresh`. */
export function buildTimeoutAbortSignal({ timeoutMs, signal }: { timeoutMs?: number; signal?: AbortSignal }) {
  if (!timeoutMs) return { signal, cleanup() {}, refresh() {} };
  const controller = new AbortController();
  const abortWithTimeout = () =>
    controller.abort(new DOMException(`The request timed out after ${timeoutMs} ms`, "TimeoutError"));
  const timer = setTimeout(abortWithTimeout, Math.min(timeoutMs, MAX_TIMER_MS));
  return {
    signal: signal ? AbortSignal.any([signal, controller.signal]) : controller.signal,
    cleanup: (): void => clearTimeout(timer),
    refresh: (): void => void timer.refresh(),
  };
}

/** Runs `probe`, and adds `elapsedMs` to its result or to the result of `onError`. */
export async function runChannelProbe(
  timeoutMs: number | undefined,
  probe: (timing: { startedAt: number; elapsedMs(): number }) => Promise<object>,
  onError?: (error: unknown) => object,
): Promise<object> {
  const startedAt = Date.now();
  const elapsedMs = (): number => Date.now() - startedAt;
  const result = await withTimeout(Promise.try(probe, { startedAt, elapsedMs }), timeoutMs ?? 0, "The probe").catch(
    onError,
  );
  return { elapsedMs: elapsedMs(), ...result };
}
