import type { IngressClaim, IngressEvent, IngressOrder, IngressQueue, IngressQueueOptions } from "@oc/ingress-queue";

/** The queue methods that a drain uses. A wrapper or a test double may implement them. */
export type DrainQueue<P = unknown, M = unknown> = Pick<
  IngressQueue<P, M>,
  "listPending" | "listClaims" | "claimNext" | "complete" | "release" | "fail" | "recoverStaleClaims"
> &
  Partial<Pick<IngressQueue<P, M>, "refreshClaim" | "claimLaneHeads" | "isEmpty" | "prune" | "watch">>;

export type DispatchResult =
  { kind: "completed" } | { kind: "deferred" } | { kind: "failed-retryable"; error: unknown };

/**
 * The methods with which a handler settles its claim. Only the first outcome takes effect. They do not depend on
 * `this`.
 */
export interface IngressLifecycle {
  /** Aborts when the claim is revoked. It never aborts after adoption. */
  readonly abortSignal: AbortSignal;
  /**
   * Completes the event, which another component now durably owns. If it rejects with `IngressAdoptionLostError`, drop
   * the turn.
   */
  onAdopted(): Promise<void>;
  /** Retains the claim after the handler returns, because the work is queued elsewhere. */
  onDeferred(): void;
  /**
   * Reports that the work has its position in an ordered queue. While it waits there, `runDrain` may dispatch the
   * lane's next events, unless `concurrency`, `deferredLaneOccupancy` or `shouldSupersedePending` is set.
   */
  onQueued?(): void;
  /**
   * Reports that the event waits for later events of its lane, with which it will be processed. `runDrain` dispatches
   * them immediately, unless `concurrency`, `shouldSupersedePending` or `deferredLaneOccupancy: "hold"` is set. The
   * events that pass the same `batch` are completed with the last of them, and are released if it ends otherwise.
   */
  onBuffered?(batch: object): void;
  /** Cancels the stall timer, because adoption is in progress. */
  onAdoptionFinalizing(): void;
  /** Releases the event, and counts an attempt. */
  onAbandoned(): Promise<void>;
  /** Reports that deferred work failed, with the same effect as a throw from the handler. */
  onFailed(error: unknown): Promise<void>;
  /** Releases the event without counting an attempt. */
  onCancelled(): Promise<void>;
  /** Restarts the stall timer. Call it every `deferredHeartbeatIntervalMs` while the work waits. */
  onDeferredHeartbeat(): void;
  readonly deferredHeartbeatIntervalMs: number;
}

/** An event becomes a dead letter only when it has both exhausted `maxAttempts` and reached `deadLetterMinAgeMs`. */
export interface RetryPolicy {
  /** Default 8. After this many attempts the event no longer blocks its lane. */
  maxAttempts: number;
  /** Default 24 hours. */
  deadLetterMinAgeMs: number;
  /** The first backoff, which doubles after each attempt. Default 1 s. */
  baseMs: number;
  /** The maximum backoff. Default 3 minutes, and 1 hour once the event has exhausted `maxAttempts`. */
  maxMs: number;
}

/** A function is called as a final synchronous check, immediately before the active event is superseded. */
type SupersedeDecision = boolean | (() => boolean);
// biome-ignore lint/suspicious/noConfusingVoidType: a handler may have no return statement
type HandlerResult = DispatchResult | void;

/** A failed attempt to handle an event. */
export interface DrainFailure<P = unknown, M = unknown> {
  /** Its `attempts` does not include this one. */
  event: IngressClaim<P, M>;
  outcome: "retry" | "dead-letter";
  message: string;
  /** The dead letter's `reason`. */
  reason?: string;
}

export interface DrainOptions<P = unknown, M = unknown> {
  queue: DrainQueue<P, M>;
  /** Handles one event. Returning completes it, and throwing schedules a retry. */
  dispatchClaimedEvent(event: IngressClaim<P, M>, lifecycle: IngressLifecycle): HandlerResult | Promise<HandlerResult>;
  /** Returns the lane of an event that has no `laneKey`. Default: the event's id. */
  deriveLaneKey?(event: IngressEvent<P, M>): string | undefined;
  /** Return a reason to make the event a dead letter without a retry. */
  resolveNonRetryableFailure?(error: unknown): { reason: string; message: string } | null;
  /** Return `true` to complete the lane's unadopted `active` event and abort its signal, in favour of `next`. */
  shouldSupersedePending?(
    next: IngressEvent<P, M>,
    active: IngressClaim<P, M>,
  ): SupersedeDecision | Promise<SupersedeDecision>;
  retryPolicy?: Partial<RetryPolicy>;
  /** The time without adoption or a heartbeat after which an event becomes a dead letter. Default 5 minutes. */
  adoptionStallTimeoutMs?: number;
  /**
   * The time without a refresh after which another machine's claim is recovered. Default 30 minutes; 1 in `runDrain`.
   */
  claimLeaseMs?: number;
  /** `release` frees the lane of a deferred event and keeps its claim. Default `hold`. */
  deferredLaneOccupancy?: "hold" | "release";
  /** The maximum number of events that one pass starts. Default 32. */
  startLimit?: number;
  /** The number of rows read in one step. Default 100. */
  scanLimit?: number;
  /** Default `received`. */
  orderBy?: IngressOrder;
  /** Stored with each claim. Default: unique to this drain. */
  ownerId?: string;
  /** Stops the drain. */
  abortSignal?: AbortSignal;
  /** Returns epoch milliseconds. Default: the clock's time. */
  now?: () => number;
  /** Returns the `lastError` to store. Default: the error's message. */
  formatError?(error: unknown): string;
  /** Called after a failed attempt of this drain has been stored: a throw, an abandoned event, a stall or a dead letter. */
  onFailure?(failure: DrainFailure<P, M>): void;
  /** Receives warnings instead of the logger. */
  onLog?(message: string): void;
}

export interface IngressDrain {
  /** Claims the first event of each free lane. Resolves when each handler has been called, without awaiting it. */
  drainOnce(options?: { shouldStop?: () => boolean }): Promise<{ started: number }>;
  /** Releases the claims that have no live owner, and resolves to their count. */
  recoverStaleClaims(): Promise<number>;
  /** Returns the lanes that this drain's claims block. */
  activeLaneKeys(): ReadonlySet<string>;
  /** Waits for the handlers of the lanes that are active now, and their final writes. It never rejects. */
  waitForIdle(): Promise<void>;
  /** Aborts unadopted events and leaves their rows claimed, for the next drain to recover. */
  dispose(): void;
}

export interface RunDrainOptions<P = unknown, M = unknown> extends DrainOptions<P, M> {
  /**
   * The maximum number of concurrent handlers, excluding stalled ones. Default: 1,024, of which at most 32 are
   * unadopted and started in the last 250 ms.
   */
  concurrency?: number;
  /** The interval of the scan for orphaned claims, and for events that caused no notification. Default 5 s. */
  pollIntervalMs?: number;
  /** How long a completed id is retained for duplicate detection. Default 7 days. */
  completedTtlMs?: number;
  /** How long `stop` waits for unadopted handlers. Default 5 s. */
  stopTimeoutMs?: number;
}

export interface RunningDrain {
  /** Returns the lanes that this drain's claims block. */
  activeLaneKeys(): ReadonlySet<string>;
  /** Releases unstarted and deferred events without an attempt, and waits for running handlers. It never rejects. */
  stop(): Promise<void>;
}

/** Without a `queue`, the plugin's own queue for `accountId` is drained. */
export type WithDefaultQueue<Options extends { queue: unknown }> = Omit<Options, "queue"> &
  Partial<Pick<Options, "queue">> &
  IngressQueueOptions;

export interface PluginIngressDrains {
  /** Creates a drain that starts handlers only in `drainOnce()`. `queue` defaults to the plugin's own. */
  openChannelIngressDrain<P, M = unknown>(options: WithDefaultQueue<DrainOptions<P, M>>): IngressDrain;
  /** Starts a drain that runs until `stop()` or until the host closes. `queue` defaults to the plugin's own. */
  runChannelIngressDrain<P, M = unknown>(options: WithDefaultQueue<RunDrainOptions<P, M>>): RunningDrain;
}
