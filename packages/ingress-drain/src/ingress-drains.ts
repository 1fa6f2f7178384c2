import type { PluginScope } from "@oc/core";
import type { IngressQueues } from "@oc/ingress-queue";
import { Drain } from "./drain.ts";
import { recoverOrphans } from "./recovery.ts";
import { runDrain } from "./run-drain.ts";
import { type DrainDeps, resolveDrainSettings } from "./settings.ts";
import type { DrainOptions, DrainQueue, IngressDrain, PluginIngressDrains, WithDefaultQueue } from "./types.ts";

/**
 * Creates a drain without a loop: only `drainOnce` starts handlers. Throws `INGRESS_INVALID_INPUT` for invalid options.
 */
export function createChannelIngressDrain<P, M = unknown>(
  options: DrainOptions<P, M>,
  deps: DrainDeps = {},
): IngressDrain {
  const settings = resolveDrainSettings(options as DrainOptions, deps);
  const drain = new Drain(settings);
  return {
    async drainOnce(pass) {
      const { started } = await drain.runPass({
        limit: settings.startLimit,
        shouldRecover: true,
        shouldStop: pass?.shouldStop,
      });
      return { started };
    },
    recoverStaleClaims: () => recoverOrphans(settings),
    activeLaneKeys: () => new Set(drain.lanes.keys()),
    waitForIdle: () => drain.waitForIdle(),
    dispose: () => drain.dispose(),
  };
}

export interface IngressDrains {
  forPlugin(scope: PluginScope): PluginIngressDrains;
  /** Stops every drain that plugins have left open. */
  close(): Promise<void>;
}

/** Creates the service behind the drain members of `api.runtime.state`. */
export function createIngressDrains(deps: DrainDeps & { queues: Pick<IngressQueues, "forPlugin"> }): IngressDrains {
  const stopFunctions = new Set<() => unknown>();
  let closed = false;

  /** Returns a function that calls `stop` and untracks the drain. `signal` and `close` also stop it. */
  function trackDrain<Result>(stop: () => Result, signal: AbortSignal | undefined): () => Result {
    const removeDrain = (): void => {
      stopFunctions.delete(stop);
      signal?.removeEventListener("abort", stopDrain);
    };
    const stopDrain = (): Result => {
      const result = stop();
      void Promise.resolve(result).then(removeDrain);
      return result;
    };
    stopFunctions.add(stop);
    if (closed || signal?.aborted) stopDrain();
    else signal?.addEventListener("abort", stopDrain);
    return stopDrain;
  }

  function forPlugin(scope: PluginScope): PluginIngressDrains {
    const resolveQueue = <P, M>(options: WithDefaultQueue<DrainOptions<P, M>>): DrainQueue<P, M> =>
      options?.queue ?? deps.queues.forPlugin(scope).openChannelIngressQueue<P, M>(options);
    return {
      openChannelIngressDrain(options) {
        const drain = createChannelIngressDrain({ ...options, queue: resolveQueue(options) }, deps);
        // An aborted drain has stopped already, and unlike a disposed one it still writes explicit outcomes.
        const untrack = trackDrain(() => options.abortSignal?.aborted || drain.dispose(), options.abortSignal);
        return {
          ...drain,
          dispose() {
            drain.dispose();
            untrack();
          },
        };
      },
      runChannelIngressDrain(options) {
        const running = runDrain({ ...options, queue: resolveQueue(options) }, deps);
        return { ...running, stop: trackDrain(running.stop, options.abortSignal) };
      },
    };
  }

  async function close(): Promise<void> {
    closed = true;
    await Promise.all([...stopFunctions].map((stop) => stop()));
    stopFunctions.clear();
  }

  return { forPlugin, close };
}
