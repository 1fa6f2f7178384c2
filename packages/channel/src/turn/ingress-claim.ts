import { type Clock, type Logger, repeat } from "@oc/core";
import { invokeCallback } from "../invoke-callback.ts";
import type { TurnLifecycle } from "../model/reply-options.ts";

interface IngressClaimDeps {
  clock: Clock;
  logger: Logger;
  /** Called as soon as the claim is lost, because the message may be redelivered before this turn has ended. */
  onLost(): void;
}

/** Reports a turn's progress to the message's ingress claim, if it has one. Only the first outcome takes effect. */
export class IngressClaim {
  #state: "active" | "deferred" | "adopted" | "lost" = "active";
  readonly #lifecycle: TurnLifecycle | undefined;
  readonly #logger: Logger;
  readonly #onLost: () => void;
  readonly #stopHeartbeat: (() => void) | undefined;

  constructor(lifecycle: TurnLifecycle | undefined, { clock, logger, onLost }: IngressClaimDeps) {
    this.#lifecycle = lifecycle;
    this.#logger = logger;
    this.#onLost = onLost;
    lifecycle?.abortSignal?.addEventListener("abort", onLost, { once: true });
    const intervalMs = lifecycle?.deferredHeartbeatIntervalMs;
    // Starts before any deferral: the turn may also wait for the agent's concurrency limit or for another host.
    if (intervalMs) {
      this.#stopHeartbeat = repeat(clock, intervalMs, () => invokeCallback(logger, lifecycle.onDeferredHeartbeat));
    }
  }

  /** Aborts if the drain revokes the claim. */
  get signal(): AbortSignal | undefined {
    return this.#lifecycle?.abortSignal;
  }

  /** Whether a queue delivers the message again after `cancel`. A plugin's own lifecycle may only deduplicate. */
  get isDurable(): boolean {
    return Boolean(this.#lifecycle?.onCancelled ?? this.signal);
  }

  /** Whether the claim ended without adoption, so that a redelivery of the message is not a duplicate. */
  get isLost(): boolean {
    return this.#state === "lost";
  }

  get isAdopted(): boolean {
    return this.#state === "adopted";
  }

  get #isOpen(): boolean {
    return this.#state === "active" || this.#state === "deferred";
  }

  /** Reports that the turn is queued behind another. Returns `false` if `onDeferred` declines the wait. */
  defer(): boolean {
    const isDeclined = (this.#lifecycle?.onDeferred?.() as unknown) === false;
    if (isDeclined) this.#detachClaim();
    else this.#state = "deferred";
    return !isDeclined;
  }

  /** Reports that the turn is in its session's queue, so that the drain may dispatch a stop request that follows it. */
  markQueued(): void {
    if (this.#isOpen) void invokeCallback(this.#logger, this.#lifecycle?.onQueued);
  }

  /** Completes the ingress event. If it rejects, the caller must drop the turn. */
  async adopt(): Promise<void> {
    if (!this.#isOpen) return;
    this.#detachClaim();
    try {
      await this.#lifecycle?.onAdopted();
    } catch (error) {
      this.#onLost();
      throw error;
    }
    this.#state = "adopted";
  }

  /** Releases the ingress event without counting an attempt. */
  async cancel(): Promise<void> {
    if (!this.#isOpen) return;
    this.#detachClaim();
    await invokeCallback(this.#logger, this.#lifecycle?.onCancelled ?? this.#lifecycle?.onAbandoned);
  }

  /** Reports `error` only for a deferred claim. For any other, the drain receives it as the handler's rejection. */
  async fail(error: unknown): Promise<void> {
    const { onFailed, onAbandoned } = (this.#state === "deferred" && this.#lifecycle) || {};
    if (this.#isOpen) this.#detachClaim();
    await invokeCallback(this.#logger, onFailed ? () => onFailed(error) : onAbandoned);
  }

  #detachClaim(): void {
    this.#state = "lost";
    this.#stopHeartbeat?.();
    this.signal?.removeEventListener("abort", this.#onLost);
  }
}
