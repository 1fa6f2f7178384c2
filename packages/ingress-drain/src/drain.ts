import { repeat } from "@oc/core";
import type { ClaimDetails, IngressClaim, LaneHeads, LaneHeadsOptions } from "@oc/ingress-queue";
import { ActiveClaim, type ActiveClaimOwner, type ClaimObserver } from "./active-claim.ts";
import { claimHeadsByListing } from "./claim-heads-by-listing.ts";
import { getMaxBackoffMs, planRetry, RELEASE_WITHOUT_ATTEMPT } from "./decisions.ts";
import { activeDrains } from "./owners.ts";
import { type ClaimAgeTracker, recoverOrphans } from "./recovery.ts";
import type { DrainSettings } from "./settings.ts";
import { trySupersede } from "./supersede.ts";

interface PassOptions {
  limit: number;
  shouldRecover: boolean;
  trackClaimAge?: ClaimAgeTracker;
  shouldStop?: () => boolean;
}

/** Owns one drain's active claims, and runs the passes that acquire more. */
export class Drain implements ActiveClaimOwner {
  readonly settings: DrainSettings;
  /** Every active claim, by token. */
  readonly activeClaims = new Map<string, ActiveClaim>();
  readonly lanes = new Map<string, ActiveClaim>();
  readonly running = new Set<ActiveClaim>();
  readonly batchTails = new WeakMap<object, ActiveClaim>();
  /** Called when a lane or a concurrency slot becomes free. */
  onFreed: (() => void) | undefined;
  observer: ClaimObserver | undefined;
  readonly #stop = new AbortController();
  readonly stopped: AbortSignal = this.#stop.signal;
  #lastPass: Promise<unknown> = Promise.resolve();
  #claiming = false;
  #stopRefreshing: (() => void) | undefined;

  constructor(settings: DrainSettings) {
    this.settings = settings;
    // Each write that is waiting for a retry adds a listener.
    process.getBuiltinModule("node:events").setMaxListeners(0, this.stopped);
    const { abortSignal } = settings.options;
    if (abortSignal?.aborted) this.#abort();
    else abortSignal?.addEventListener("abort", this.#abort, { signal: this.stopped });
  }

  /** Recovers, supersedes, claims and starts events. Passes run one at a time. */
  runPass(options: PassOptions): Promise<{ started: number; nextDueAt?: number }> {
    const pass = this.#lastPass.then(() => this.#executePass(options));
    this.#lastPass = pass.catch(() => {});
    return pass;
  }

  /** A claim is committed before its token is known here, so during a pass the `ownerId` identifies it. */
  ownsClaim({ token, ownerId }: ClaimDetails): boolean {
    return this.activeClaims.has(token) || (this.#claiming && ownerId === this.settings.ownerId);
  }

  readonly freeLane = (activeClaim: ActiveClaim): void => {
    if (this.lanes.get(activeClaim.lane) === activeClaim) this.lanes.delete(activeClaim.lane);
    this.onFreed?.();
  };

  readonly removeClaim = (activeClaim: ActiveClaim): void => {
    this.activeClaims.delete(activeClaim.claim.claim.token);
    this.freeLane(activeClaim);
    this.#updateActivity();
  };

  async waitForIdle(): Promise<void> {
    await Promise.all([...this.lanes.values()].map((activeClaim) => activeClaim.waitForIdle()));
  }

  dispose(): void {
    for (const activeClaim of this.activeClaims.values()) void activeClaim.revoke("reclaimed");
    this.#abort();
  }

  readonly #abort = (): void => {
    this.#stop.abort();
    this.#updateActivity();
    for (const activeClaim of this.activeClaims.values()) {
      activeClaim.cancelStallTimer();
      if (activeClaim.isOpen) activeClaim.controller.abort(this.settings.options.abortSignal?.reason);
    }
  };

  /** While it has claims, a drain refreshes them and is registered in `activeDrains`. */
  #updateActivity(): void {
    const busy = !this.stopped.aborted && (this.#claiming || this.activeClaims.size > 0);
    if (busy) {
      activeDrains.add(this);
      this.#stopRefreshing ??= repeat(this.settings.clock, this.settings.leaseMs / 3, async () => {
        await Promise.all([...this.activeClaims.values()].map((activeClaim) => activeClaim.refresh()));
      });
      return;
    }
    activeDrains.delete(this);
    this.#stopRefreshing?.();
    this.#stopRefreshing = undefined;
  }

  async #executePass({
    limit,
    shouldRecover,
    trackClaimAge,
    shouldStop,
  }: PassOptions): Promise<{ started: number; nextDueAt?: number }> {
    const { options, invokeCallback } = this.settings;
    const mustStop = (): boolean => this.stopped.aborted || Boolean(invokeCallback("shouldStop", () => shouldStop?.()));
    if (shouldRecover && !this.stopped.aborted) await recoverOrphans(this.settings, trackClaimAge);
    if (options.shouldSupersedePending && !this.stopped.aborted) await this.#supersedeClaims();
    if (limit === 0 || mustStop()) return { started: 0 };

    const releases: Promise<void>[] = [];
    let heads: LaneHeads;
    this.#claiming = true;
    this.#updateActivity();
    try {
      heads = await this.#claimHeads(limit, []);
      for (const claim of heads.claims) {
        const activeClaim = this.#addClaim(claim);
        if (releases.length > 0 || mustStop()) releases.push(activeClaim.settle(RELEASE_WITHOUT_ATTEMPT));
        else if (this.observer?.isResetting(activeClaim.lane)) void activeClaim.settle(RELEASE_WITHOUT_ATTEMPT);
        else this.#startHandler(activeClaim);
      }
    } finally {
      this.#claiming = false;
      this.#updateActivity();
    }
    await Promise.all(releases);
    return { started: heads.claims.length - releases.length, nextDueAt: heads.nextDueAt };
  }

  async #supersedeClaims(): Promise<void> {
    const openClaims = new Map([...this.lanes].filter(([, activeClaim]) => activeClaim.isOpen));
    if (openClaims.size === 0) return;
    for (const next of (await this.#claimHeads(0, [...openClaims.keys()])).waiting) {
      const activeClaim = openClaims.get(this.settings.getLaneKey(next));
      if (activeClaim && !this.stopped.aborted) await trySupersede(this.settings, next, activeClaim);
    }
  }

  #claimHeads(limit: number, inspectLaneKeys: string[]): Promise<LaneHeads> {
    const { queue, ownerId, orderBy, scanLimit, getLaneKey, policy } = this.settings;
    const now = this.settings.now();
    const yielded = [...this.activeClaims.values()].filter(
      (activeClaim) => this.lanes.get(activeClaim.lane) !== activeClaim,
    );
    const options: LaneHeadsOptions = {
      ownerId,
      limit,
      now,
      orderBy,
      scanLimit,
      getLaneKey,
      planRetry: (event) => planRetry(event, policy, now),
      maxBackoffMs: getMaxBackoffMs(policy.exhaustedMaxMs ?? policy.maxMs),
      maxBlockingBackoffMs: getMaxBackoffMs(policy.maxMs),
      policyKey: `${policy.maxAttempts} ${policy.baseMs} ${policy.maxMs}`,
      blockedLaneKeys: [...this.lanes.keys(), ...(this.observer?.listResettingLanes() ?? [])],
      yieldedIds: yielded.map(({ claim }) => claim.id),
      inspectLaneKeys,
    };
    return queue.claimLaneHeads?.(options) ?? claimHeadsByListing(queue, options);
  }

  #addClaim(claim: IngressClaim): ActiveClaim {
    const activeClaim = new ActiveClaim(this, claim, this.settings.getLaneKey(claim));
    this.activeClaims.set(claim.claim.token, activeClaim);
    this.lanes.set(activeClaim.lane, activeClaim);
    return activeClaim;
  }

  #startHandler(activeClaim: ActiveClaim): void {
    this.running.add(activeClaim);
    activeClaim.handled = activeClaim.dispatch().then(() => {
      this.running.delete(activeClaim);
      this.onFreed?.();
    });
  }
}
