import type { IngressLifecycle } from "./types.ts";

/** The lifecycle that a reply pipeline receives. `exclusive` means that the turn is never merged with others. */
export type TurnAdoptionLifecycle = { admission: "exclusive" } & Omit<
  IngressLifecycle,
  "onAdoptionFinalizing" | "onBuffered"
>;

/** Returns the `replyOptions` through which a turn adopts, defers or releases the event of `lifecycle`. */
export function bindIngressLifecycleToReplyOptions(lifecycle: IngressLifecycle): {
  turnAdoptionLifecycle: TurnAdoptionLifecycle;
} {
  const { abortSignal, onAdopted, onDeferred, onAbandoned, onFailed, onCancelled } = lifecycle;
  const { onQueued, onDeferredHeartbeat, deferredHeartbeatIntervalMs } = lifecycle;
  return {
    turnAdoptionLifecycle: {
      admission: "exclusive",
      abortSignal,
      onAdopted,
      onDeferred,
      onQueued,
      onAbandoned,
      onFailed,
      onCancelled,
      onDeferredHeartbeat,
      deferredHeartbeatIntervalMs,
    },
  };
}
