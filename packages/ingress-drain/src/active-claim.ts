import { getErrorMessage } from "@oc/core";
import type { IngressClaim } from "@oc/ingress-queue";
import { type ClaimOutcome, RELEASE_WITHOUT_ATTEMPT, resolveAttemptOutcome } from "./decisions.ts";
import { type AdoptionLostCode, IngressAdoptionLostError } from "./errors.ts";
import { describeFailure, resolveFailureOutcome, writeOutcomeWithRetry } from "./outcomes.ts";
import type { DrainSettings } from "./settings.ts";
import type { DispatchResult, IngressLifecycle } from "./types.ts";

const BACKGROUND = { background: true };
const COMPLETE: ClaimOutcome = { kind: "complete" };
const ignoreResult = (): void => {};

/** Follows each claim of a drain, and decides when a lane may have several. */
export interface ClaimObserver {
  onDispatch(activeClaim: ActiveClaim): void;
  onQueued(activeClaim: ActiveClaim): void;
  onBuffered(activeClaim: ActiveClaim): void;
  /** Called before the claim frees its lane, while it remains unsettled. */
  onYielded(activeClaim: ActiveClaim): void;
  /** `outcome` is `undefined` if the claim was revoked without a write. */
  onOutcome(activeClaim: ActiveClaim, outcome: ClaimOutcome | undefined): void;
  /** Returns the lanes whose claims are being released. Call it before each claim query. */
  listResettingLanes(): string[];
  /** Whether a claim that the last query returned for `lane` may be out of order. */
  isResetting(lane: string): boolean;
}

/** The part of its drain that an `ActiveClaim` uses. */
export interface ActiveClaimOwner {
  settings: DrainSettings;
  stopped: AbortSignal;
  /** The claims whose handler has neither returned nor stalled, including adopted ones. */
  running: Set<ActiveClaim>;
  lanes: ReadonlyMap<string, ActiveClaim>;
  /** The last claim of each batch that was passed to `onBuffered`. */
  batchTails: WeakMap<object, ActiveClaim>;
  observer?: ClaimObserver;
  freeLane(activeClaim: ActiveClaim): void;
  /** Removes a claim that the drain no longer owns. */
  removeClaim(activeClaim: ActiveClaim): void;
}

/** One claim, from its dispatch to its outcome. Only the first outcome takes effect. */
export class ActiveClaim {
  readonly claim: IngressClaim;
  readonly lane: string;
  /** Read `signal` only when needed: the controller creates it lazily, and that is slow. */
  readonly controller = new AbortController();
  isDeferred = false;
  isBuffered = false;
  /** Settles when the handler has returned. */
  handled: Promise<void> | undefined;
  readonly #drain: ActiveClaimOwner;
  /** Resolves to whether the outcome's write changed the row. */
  #written: Promise<boolean> | undefined;
  #lostCode: AdoptionLostCode | undefined;
  /** The previous claim of the same batch, which ends with this one. */
  #predecessor: ActiveClaim | undefined;
  #revoked: PromiseWithResolvers<void> | undefined;
  #cancelStallTimer: (() => void) | undefined;

  constructor(drain: ActiveClaimOwner, claim: IngressClaim, lane: string) {
    this.#drain = drain;
    this.claim = claim;
    this.lane = lane;
  }

  get isOpen(): boolean {
    return !this.#written;
  }

  async dispatch(): Promise<void> {
    const { settings, stopped } = this.#drain;
    this.#startStallTimer();
    this.#drain.observer?.onDispatch(this);
    let result: DispatchResult | undefined;
    try {
      const { channelId, accountId, id: eventId, attempts: attemptCount, traceParent } = this.claim;
      const callHandler = () =>
        settings.options.dispatchClaimedEvent(this.claim, createLifecycle(this, settings.stallMs));
      const input = { channelId, accountId, eventId, attemptCount, traceParent };
      result = (await settings.observer.observe("dispatch", input, callHandler)) ?? undefined;
    } catch (error) {
      if (!stopped.aborted) void this.fail(error);
      return;
    }
    if (result?.kind === "deferred") this.defer();
    else if (result?.kind === "failed-retryable") void this.fail(result.error);
    else if (!this.isDeferred && (result?.kind === "completed" || !stopped.aborted)) void this.settle(COMPLETE);
  }

  /** Resolves when the handler has returned or the claim is revoked, and any outcome is written. */
  async waitForIdle(): Promise<void> {
    this.#revoked ??= Promise.withResolvers();
    if (this.isOpen || !this.controller.signal.aborted) await Promise.race([this.handled, this.#revoked.promise]);
    await this.#written?.catch(ignoreResult);
  }

  async adopt(): Promise<void> {
    void this.settle(COMPLETE);
    if (this.#lostCode || !(await this.#written)) throw new IngressAdoptionLostError(this.#lostCode ?? "reclaimed");
  }

  defer(): void {
    if (!this.isOpen) return;
    const mustYield = !this.isDeferred && this.#drain.settings.options.deferredLaneOccupancy === "release";
    this.isDeferred = true;
    if (!mustYield || this.#drain.lanes.get(this.lane) !== this) return;
    this.#drain.observer?.onYielded(this);
    this.#drain.freeLane(this);
  }

  markQueued(): void {
    this.#drain.observer?.onQueued(this);
  }

  joinBatch(batch: object): void {
    if (!this.isOpen || this.isBuffered) return;
    const { batchTails, observer } = this.#drain;
    this.isBuffered = true;
    this.#predecessor = batchTails.get(batch);
    batchTails.set(batch, this);
    if (this.#predecessor) {
      // A handler may return before the batch is adopted, and may send heartbeats only for the last event.
      this.#predecessor.isDeferred = true;
      this.#predecessor.cancelStallTimer();
    }
    observer?.onBuffered(this);
  }

  cancelStallTimer(): void {
    this.#cancelStallTimer?.();
    this.#cancelStallTimer = undefined;
  }

  restartStallTimer(): void {
    if (this.#cancelStallTimer) this.#startStallTimer();
  }

  fail(error: unknown): Promise<void> {
    const { settings } = this.#drain;
    if (this.isOpen) return this.#settleFailure(resolveFailureOutcome(settings, this.claim, error));
    // The handler of a revoked claim is expected to fail.
    if (!this.#lostCode)
      settings.log(
        `The handler of the adopted ingress event ${JSON.stringify(this.claim.id)} failed: ${getErrorMessage(error)}`,
      );
    return this.settle(RELEASE_WITHOUT_ATTEMPT);
  }

  abandon(lastError?: string): Promise<void> {
    const { policy, now } = this.#drain.settings;
    return this.#settleFailure(resolveAttemptOutcome(this.claim, lastError, policy, now()));
  }

  /**
   * Writes `outcome` unless the claim has one. If every write fails, the claim and its lane remain held. It never
   * rejects.
   */
  settle(outcome: ClaimOutcome): Promise<void> {
    if (this.#written) return this.#written.then(ignoreResult, ignoreResult);
    const { settings, stopped, removeClaim } = this.#drain;
    if (outcome.kind !== "complete") this.#lostCode ??= "reclaimed";
    this.cancelStallTimer();
    this.#written = writeOutcomeWithRetry(settings, this.claim, outcome, stopped);
    const settled = this.#written.then(() => removeClaim(this), ignoreResult);
    this.#drain.observer?.onOutcome(this, outcome);
    const predecessorSettled =
      outcome.kind === "complete" ? this.#predecessor?.settle(COMPLETE) : this.#releasePredecessor();
    return predecessorSettled ? predecessorSettled.then(() => settled) : settled;
  }

  /** Aborts the handler's signal with `code`. Without `outcome`, the row is left unchanged. */
  revoke(code: AdoptionLostCode, outcome?: ClaimOutcome): Promise<void> | undefined {
    if (!this.isOpen) return undefined;
    this.#lostCode = code;
    const settled = outcome && this.settle(outcome);
    if (!outcome) {
      this.cancelStallTimer();
      this.#written = Promise.resolve(false);
      this.#drain.observer?.onOutcome(this, undefined);
      this.#drain.removeClaim(this);
      void this.#releasePredecessor();
    }
    this.controller.abort(new IngressAdoptionLostError(code));
    this.#revoked?.resolve();
    return settled;
  }

  async refresh(): Promise<void> {
    const { queue, now, log } = this.#drain.settings;
    try {
      if ((await queue.refreshClaim?.(this.claim, { refreshedAt: now() })) === false) void this.revoke("guillotined");
    } catch (error) {
      log(
        `Could not refresh the claim on the ingress event ${JSON.stringify(this.claim.id)}: ${getErrorMessage(error)}`,
      );
    }
  }

  #releasePredecessor(): Promise<void> | undefined {
    return this.#predecessor?.revoke("reclaimed", RELEASE_WITHOUT_ATTEMPT);
  }

  #settleFailure(outcome: ClaimOutcome): Promise<void> {
    if (this.isOpen) this.#drain.settings.log(describeFailure(this.claim, outcome));
    return this.settle(outcome);
  }

  #startStallTimer(): void {
    const { clock, stallMs, log } = this.#drain.settings;
    const onStall = (): void => {
      const message = `The ingress event ${JSON.stringify(this.claim.id)} was not adopted within ${stallMs} ms`;
      log(message);
      this.#drain.running.delete(this);
      void this.revoke("guillotined", { kind: "fail", reason: "handler-timeout", message });
    };
    this.cancelStallTimer();
    this.#cancelStallTimer = clock.after(stallMs, onStall, BACKGROUND);
  }
}

/** Every member is an own property, so that a plugin can spread the result. */
function createLifecycle(activeClaim: ActiveClaim, stallMs: number): IngressLifecycle {
  return {
    get abortSignal() {
      return activeClaim.controller.signal;
    },
    onAdopted: () => activeClaim.adopt(),
    onDeferred: () => activeClaim.defer(),
    onQueued: () => activeClaim.markQueued(),
    onBuffered: (batch) => activeClaim.joinBatch(batch),
    onAdoptionFinalizing: () => activeClaim.cancelStallTimer(),
    onAbandoned: () => activeClaim.abandon("turn-abandoned"),
    onFailed: (error) => activeClaim.fail(error),
    onCancelled: () => activeClaim.settle(RELEASE_WITHOUT_ATTEMPT),
    onDeferredHeartbeat: () => activeClaim.restartStallTimer(),
    deferredHeartbeatIntervalMs: Math.ceil(stallMs / 3),
  };
}
