import type { ActiveClaim, ClaimObserver } from "./active-claim.ts";
import { type ClaimOutcome, RELEASE_WITHOUT_ATTEMPT } from "./decisions.ts";
import type { Drain } from "./drain.ts";

const MAX_RECENT_HANDLERS = 32;
const MAX_HANDLERS = 1024;
/** A handler that runs longer is assumed to wait, for example for a model or for its session's previous turn. */
const RECENT_HANDLER_MS = 250;
const MAX_YIELDED_CLAIMS_PER_LANE = 128;

/**
 * The default concurrency of `runDrain`. It limits the handlers that started recently, and lets later events pass a
 * handler that waits, so that an event such as `/stop` is dispatched behind a backlog.
 */
export class AdaptiveConcurrency implements ClaimObserver {
  readonly #drain: Drain;
  /** The unsettled claims whose handler started recently, each with the function that cancels its timer. */
  readonly #recentClaims = new Map<ActiveClaim, () => void>();
  readonly #queuedClaims = new WeakSet<ActiveClaim>();
  /** By lane, in dispatch order, the unsettled claims that no longer block it. */
  readonly #yieldedClaims = new Map<string, ActiveClaim[]>();
  /** The lanes whose claims are being released, each with whether all writes have ended. */
  readonly #resettingLanes = new Map<string, { isWritten: boolean }>();

  constructor(drain: Drain) {
    this.#drain = drain;
  }

  get availableSlotCount(): number {
    return Math.min(MAX_RECENT_HANDLERS - this.#recentClaims.size, MAX_HANDLERS - this.#drain.running.size);
  }

  onDispatch(activeClaim: ActiveClaim): void {
    const onTimeout = (): void => {
      this.#recentClaims.delete(activeClaim);
      if (this.#queuedClaims.has(activeClaim)) this.#yieldLane(activeClaim);
      this.#drain.onFreed?.();
    };
    const cancelTimer = this.#drain.settings.clock.after(RECENT_HANDLER_MS, onTimeout, { background: true });
    this.#recentClaims.set(activeClaim, cancelTimer);
  }

  onQueued(activeClaim: ActiveClaim): void {
    if (this.#drain.settings.options.deferredLaneOccupancy) return;
    this.#queuedClaims.add(activeClaim);
    if (!this.#recentClaims.has(activeClaim) || this.#yieldedClaims.has(activeClaim.lane)) this.#yieldLane(activeClaim);
  }

  onBuffered(activeClaim: ActiveClaim): void {
    if (this.#drain.settings.options.deferredLaneOccupancy !== "hold") this.#yieldLane(activeClaim);
  }

  onYielded(activeClaim: ActiveClaim): void {
    this.#yieldedClaims.getOrInsert(activeClaim.lane, []).push(activeClaim);
  }

  onOutcome(activeClaim: ActiveClaim, outcome: ClaimOutcome | undefined): void {
    this.#recentClaims.get(activeClaim)?.();
    this.#recentClaims.delete(activeClaim);
    const { lane } = activeClaim;
    const yielded = this.#yieldedClaims.get(lane);
    if (!yielded?.includes(activeClaim)) return;

    const index = yielded.indexOf(activeClaim);
    const isRetried = outcome?.kind === "release";
    const removed = yielded.splice(index, isRetried ? yielded.length : 1);
    if (yielded.length === 0) this.#yieldedClaims.delete(lane);
    // The later events of the lane are released too, so that they cannot precede the retry.
    if (isRetried) void this.#resetLane(lane, [...removed, this.#drain.lanes.get(lane) ?? []].flat());
  }

  listResettingLanes(): string[] {
    for (const [lane, { isWritten }] of this.#resettingLanes) if (isWritten) this.#resettingLanes.delete(lane);
    return [...this.#resettingLanes.keys()];
  }

  isResetting(lane: string): boolean {
    return this.#resettingLanes.has(lane);
  }

  #yieldLane(activeClaim: ActiveClaim): void {
    const { lanes, running, settings } = this.#drain;
    const { lane } = activeClaim;
    if (settings.options.shouldSupersedePending || !activeClaim.isOpen || lanes.get(lane) !== activeClaim) return;
    const yieldedCount = this.#yieldedClaims.get(lane)?.length ?? 0;
    // Half of the handlers are reserved for the first event of other lanes.
    if (yieldedCount >= MAX_YIELDED_CLAIMS_PER_LANE || running.size >= MAX_HANDLERS / 2) return;
    this.onYielded(activeClaim);
    this.#drain.freeLane(activeClaim);
  }

  async #resetLane(lane: string, claims: ActiveClaim[]): Promise<void> {
    const state = { isWritten: false };
    this.#resettingLanes.set(lane, state);
    await Promise.all(
      claims.map(
        (claim) => claim.revoke("reclaimed", RELEASE_WITHOUT_ATTEMPT) ?? claim.settle(RELEASE_WITHOUT_ATTEMPT),
      ),
    );
    state.isWritten = true;
    this.#drain.onFreed?.();
  }
}
