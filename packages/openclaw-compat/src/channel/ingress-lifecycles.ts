// Carries ingress claims through a channel's own batching and queues.
import { KeyedQueue } from "@oc/core";
import type { IngressLifecycle } from "@oc/ingress-drain";

/**
 * Combines the claims of the messages that form one turn. The first outcome applies to all of them. `settle`, `abandon`
 * and `cancel` end the claims of a batch whose turn did not take them.
 */
export function fanInChannelIngressLifecycles(inputs: readonly (IngressLifecycle | undefined)[]) {
  const lifecycles = inputs.filter((lifecycle) => lifecycle !== undefined);
  let hasOutcome = false;
  const notifyAll = (method: "onDeferredHeartbeat" | "onAdoptionFinalizing" | "onQueued") => (): void => {
    for (const lifecycle of lifecycles) lifecycle[method]?.();
  };
  async function reportOutcome(report: (lifecycle: IngressLifecycle) => unknown): Promise<void> {
    hasOutcome = true;
    await Promise.all(lifecycles.map(report));
  }

  const combined: IngressLifecycle = {
    abortSignal: AbortSignal.any(lifecycles.flatMap(({ abortSignal }) => abortSignal ?? [])),
    deferredHeartbeatIntervalMs: lifecycles[0]?.deferredHeartbeatIntervalMs ?? 0,
    onDeferredHeartbeat: notifyAll("onDeferredHeartbeat"),
    onAdoptionFinalizing: notifyAll("onAdoptionFinalizing"),
    onQueued: notifyAll("onQueued"),
    onDeferred: () => void reportOutcome((lifecycle) => lifecycle.onDeferred()),
    onAdopted: () => reportOutcome((lifecycle) => lifecycle.onAdopted()),
    onAbandoned: () => reportOutcome((lifecycle) => lifecycle.onAbandoned()),
    onCancelled: () => reportOutcome((lifecycle) => (lifecycle.onCancelled ?? lifecycle.onAbandoned)()),
    onFailed: (error) => reportOutcome((lifecycle) => (lifecycle.onFailed ?? lifecycle.onAbandoned)(error)),
  };
  return {
    lifecycle: lifecycles.length > 0 ? combined : undefined,
    settle: async (): Promise<void> => (hasOutcome ? undefined : combined.onAdopted()),
    cancel: async (): Promise<void> => (hasOutcome ? undefined : combined.onCancelled()),
    async abandon(error?: unknown): Promise<void> {
      if (!hasOutcome) await (error === undefined ? combined.onAbandoned() : combined.onFailed(error));
    },
  };
}

/** Runs tasks in order for each key, and reports the number of running ones in the account's status. */
export function createChannelRunQueue({
  setStatus,
  abortSignal,
  onError,
}: {
  setStatus?(patch: object): void;
  abortSignal?: AbortSignal;
  onError?(error: unknown): void;
}) {
  const queue = new KeyedQueue();
  let activeRuns = 0;
  let isActive = true;
  const canRun = (): boolean => isActive && !abortSignal?.aborted;
  function countRuns(change: number): void {
    activeRuns += change;
    if (canRun()) setStatus?.({ activeRuns, busy: activeRuns > 0, lastRunActivityAt: Date.now() });
  }
  return {
    enqueue(key: string, task: (context: { lifecycleSignal?: AbortSignal }) => Promise<void>): void {
      async function runTask(): Promise<void> {
        if (!canRun()) return;
        countRuns(1);
        await Promise.try(task, { lifecycleSignal: abortSignal }).finally(() => countRuns(-1));
      }
      queue.run(key, runTask).catch((error) => onError?.(error));
    },
    deactivate(): void {
      isActive = false;
    },
  };
}
