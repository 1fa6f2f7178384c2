export interface IngressBase {
  id: string;
  /** The plugin's id. */
  channelId: string;
  accountId: string;
  queueName: string;
}

interface EventFields<M> extends IngressBase {
  /** The time before which the event is not claimed. */
  notBefore?: number;
  /** The W3C `traceparent` of the enqueue, if tracing was on. */
  traceParent?: string;
  metadata?: M;
  laneKey?: string;
  receivedAt: number;
  updatedAt: number;
  attempts: number;
  lastAttemptAt?: number;
}

/** A pending event. `P` is the type of its payload, and `M` of its metadata. */
export interface IngressEvent<P = unknown, M = unknown> extends EventFields<M> {
  payload: P;
  lastError?: string;
}

export interface ClaimDetails {
  token: string;
  ownerId: string;
  claimedAt: number;
  /** The owner's `getProcessIdentity()`. A third-party queue may omit it. */
  process?: string;
}

/** A claimed event. Pass it to `complete`, `release` or `fail`. */
export interface IngressClaim<P = unknown, M = unknown> extends IngressEvent<P, M> {
  claim: ClaimDetails;
}

export interface CorruptClaim extends IngressBase {
  laneKey?: string;
  reason: "corrupt_payload";
  claim: ClaimDetails;
}

export interface CompletedEvent<C = unknown> extends IngressBase {
  completedAt: number;
  metadata?: C;
}

/** A dead letter. */
export interface FailedEvent<P = unknown, M = unknown> extends EventFields<M> {
  payload?: P;
  failedAt: number;
  reason: string;
  message?: string;
}

/** With `claim.token`, it matches only the row claimed with that token. Without it, it matches only a pending row. */
export type IngressRef = string | { id: string; claim?: { token: string } };

/** `received` breaks ties by arrival. `id` is bytewise, so "10" comes before "9". */
export type IngressOrder = "received" | "id";

export type EnqueueResult<P, M, C> =
  | { kind: "accepted"; duplicate: false; record: IngressEvent<P, M> }
  | { kind: "pending"; duplicate: true; record: IngressEvent<P, M> }
  | { kind: "claimed"; duplicate: true; record: IngressClaim<P, M> }
  | { kind: "completed"; duplicate: true; record: CompletedEvent<C> }
  | { kind: "failed"; duplicate: true; record: FailedEvent<P, M> };

export type ResubmitResult<P, M, C> =
  | { kind: "resubmitted"; record: IngressEvent<P, M>; previous: FailedEvent<P, M> }
  | { kind: "not-found" }
  | { kind: "active"; status: "pending" | "claimed" }
  | { kind: "completed"; record: CompletedEvent<C> }
  | { kind: "unrecoverable"; record: FailedEvent<P, M> };

export interface IngressCounts {
  /** Including those that wait for a retry or for `notBefore`. */
  pending: number;
  claimed: number;
  /** The dead letters. */
  failed: number;
  /** The earliest `receivedAt` of a pending event. */
  oldestPendingAt?: number;
}

export interface ClaimNextOptions<P = unknown, M = unknown> {
  /** Default: the process id. */
  ownerId?: string;
  /** Default `received`. */
  orderBy?: IngressOrder;
  /** Events in these lanes are skipped. */
  blockedLaneKeys?: Iterable<string>;
  /** Restricts the search to these ids. The lane of each one that is already claimed is blocked. */
  candidateIds?: Iterable<string>;
  /** Returns the lane of an event that has no `laneKey`. */
  deriveLaneKey?(event: IngressEvent<P, M>): string | undefined;
  /** First recovers the claims that have not been refreshed for this long. */
  staleMs?: number;
  /** The maximum size of the first page of rows. The search continues beyond it. */
  scanLimit?: number;
}

export interface RecoverOptions<P = unknown, M = unknown> {
  /** Considers the claims that have not been refreshed for this long. Default 0. */
  staleMs?: number;
  /** Ignores `staleMs` and considers every claim, including one whose timestamp is in the future. */
  anyAge?: boolean;
  now?: number;
  /** Return `false` to leave a stale claim unchanged. */
  shouldRecover?(claim: IngressClaim<P, M>): boolean | Promise<boolean>;
  /** Whether to quarantine a claim whose payload does not parse. Default: only if `shouldRecover` is absent too. */
  shouldRecoverCorrupt?(claim: CorruptClaim): boolean | Promise<boolean>;
}

/**
 * Limits for each status: `<status>TtlMs` by age, and `<status>MaxEntries` by count. `protectIds` are never deleted.
 */
export type PruneOptions = {
  [Name in `${"pending" | "completed" | "failed"}${"TtlMs" | "MaxEntries"}`]?: number;
} & { protectIds?: Iterable<string>; now?: number };

/** When a previously attempted event is due, and whether it blocks its lane until then. */
export interface RetryPlan {
  dueAt?: number;
  holdsLane: boolean;
}

export type AttemptHistory = Pick<IngressEvent, "attempts" | "lastAttemptAt" | "lastError">;

export interface LaneHeadsOptions<P = unknown, M = unknown> {
  ownerId: string;
  /** The maximum number of claims. It may be 0. */
  limit: number;
  now: number;
  orderBy: IngressOrder;
  scanLimit: number;
  /** Returns the lane of an event that has no `laneKey`. The result is stored. */
  getLaneKey(event: IngressEvent<P, M>): string;
  planRetry(event: AttemptHistory): RetryPlan;
  /** Identifies the policy of `planRetry`, whose results are stored until this key changes. */
  policyKey: string;
  /** The longest delay that `planRetry` returns. A longer stored one indicates a clock change, and is recomputed. */
  maxBackoffMs?: number;
  /** The same bound for the events that hold their lane, if it is lower. */
  maxBlockingBackoffMs?: number;
  blockedLaneKeys: readonly string[];
  /** The ids of claims that do not block their lanes for this caller. */
  yieldedIds: readonly string[];
  /** The lanes whose pending events are returned in `waiting`. */
  inspectLaneKeys: readonly string[];
}

export interface LaneHeads<P = unknown, M = unknown> {
  claims: IngressClaim<P, M>[];
  /** The pending events of `inspectLaneKeys`, in order. */
  waiting: IngressEvent<P, M>[];
  /** The time at which the next backoff ends. */
  nextDueAt?: number;
}

/**
 * One account's inbound events. Every method is atomic across processes, and rejects instead of throwing:
 * with `INGRESS_INVALID_INPUT`, `INGRESS_LIMIT_EXCEEDED` or a `DB_` code.
 */
export interface IngressQueue<P = unknown, M = unknown, C = unknown> {
  /**
   * Stores an event durably. For an existing `id` it changes nothing, and reports the state of that row. Until
   * `notBefore`, in epoch milliseconds, the event is not claimed and does not block its lane.
   */
  enqueue(
    id: string,
    payload: P,
    options?: { metadata?: M; receivedAt?: number; laneKey?: string; notBefore?: number },
  ): Promise<EnqueueResult<P, M, C>>;
  /** Returns pending events. The default `limit` is 100. */
  listPending(options?: { limit?: number | "all"; orderBy?: IngressOrder }): Promise<IngressEvent<P, M>[]>;
  /** Returns all claimed events. */
  listClaims(): Promise<IngressClaim<P, M>[]>;
  /** Returns dead letters, oldest first. The default `limit` is 100. */
  listFailed(options?: { limit?: number | "all" }): Promise<FailedEvent<P, M>[]>;
  /** Counts the events by status, without reading their payloads. Its cost grows with those counts. */
  getCounts(): Promise<IngressCounts>;
  /** Claims a pending event regardless of its lane. Resolves to `null` if it is not pending. */
  claim(id: string, options?: { ownerId?: string }): Promise<IngressClaim<P, M> | null>;
  /** Claims the first pending event whose lane is not blocked. It ignores retry backoff. */
  claimNext(options?: ClaimNextOptions<P, M>): Promise<IngressClaim<P, M> | null>;
  /**
   * Claims the first event of each free lane, at a cost independent of the backlog. Absent if the adapter lacks
   * `claimHeads`.
   */
  claimLaneHeads?(options: LaneHeadsOptions<P, M>): Promise<LaneHeads<P, M>>;
  /** Updates the claim's timestamp. Resolves to `false` if the token is no longer current. */
  refreshClaim(claim: { id: string; claim: { token: string } }, options?: { refreshedAt?: number }): Promise<boolean>;
  /** Erases the payload and leaves a tombstone, also for a bare id that is unknown. */
  complete(ref: IngressRef, options?: { metadata?: C; completedAt?: number }): Promise<boolean>;
  /** Returns the event to its original queue position. It counts an attempt unless `recordAttempt` is `false`. */
  release(
    ref: IngressRef,
    options?: { lastError?: string; releasedAt?: number; recordAttempt?: boolean },
  ): Promise<boolean>;
  /** Makes the event a dead letter. */
  fail(ref: IngressRef, options: { reason: string; message?: string; failedAt?: number }): Promise<boolean>;
  /** Deletes the row without a tombstone, so that the id can be enqueued again. */
  delete(ref: IngressRef): Promise<boolean>;
  /** Moves a dead letter to the end of the queue, and resets its attempt count. */
  resubmit(id: string, options?: { resubmittedAt?: number }): Promise<ResubmitResult<P, M, C>>;
  /** Releases stale claims, which counts an attempt. Resolves to the number released or quarantined. */
  recoverStaleClaims(options?: RecoverOptions<P, M>): Promise<number>;
  /** Deletes old rows, except claimed ones. Resolves to the number deleted. */
  prune(options?: PruneOptions): Promise<number>;
  /** Resolves to whether no event is pending or claimed. Concurrent calls on any queues share one statement. */
  isEmpty?(): Promise<boolean>;
  /** Calls `wake` when any process may have made an event claimable. Returns the function that unsubscribes. */
  watch?(wake: () => void): () => void;
}

export interface IngressQueueOptions {
  /** Blank means "default". */
  accountId?: string;
  /** The source of every default timestamp. */
  now?: () => number;
  /** Ignored: the host selects the storage. */
  stateDir?: string;
}

export interface PluginIngressQueues {
  /** Opens an account's durable inbound queue. `P` is the type of a payload, and `M` of its metadata. */
  openChannelIngressQueue<P, M = unknown, C = unknown>(options?: IngressQueueOptions): IngressQueue<P, M, C>;
}
