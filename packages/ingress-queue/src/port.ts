import type { IngressCounts, IngressOrder, LaneHeadsOptions } from "./types.ts";

export type Status = "pending" | "claimed" | "completed" | "failed";

/** A row. `payload` and `metadata` are JSON strings, which an adapter treats as opaque. */
export interface StoredEvent {
  id: string;
  status: Status;
  payload: string | null;
  metadata: string | null;
  laneKey: string | null;
  receivedAt: number;
  /** Also the time of the claim, completion or failure. */
  updatedAt: number;
  attempts: number;
  lastAttemptAt: number | null;
  /** For a failed row, its message. */
  lastError: string | null;
  reason: string | null;
  token: string | null;
  ownerId: string | null;
  process: string | null;
  /** The time before which the row is not claimed. See `IngressAdapter.supportsNotBefore`. */
  notBefore?: number | null;
  /** The W3C `traceparent` of the enqueue. If an adapter does not store it, each attempt starts a new trace. */
  traceParent?: string | null;
}

/** `arrival` is greater than that of every row that existed when this one was inserted or resubmitted. */
export type NumberedEvent = StoredEvent & { arrival: number };

export interface ClaimOwner {
  token: string;
  ownerId: string;
  process: string;
}

/** A state transition. Each sets `updatedAt` to `at`, and all except `claim` and `refresh` clear the claim's fields. */
export type Change = { at: number } & (
  | ({
      /** Sets the status `claimed` and the owner's fields. */
      kind: "claim";
      /** Stored if the row has no lane key. */
      laneKey?: string;
      /** The change fails if one of these ids is claimed in `laneKey`. */
      rivals?: readonly string[];
    } & ClaimOwner)
  | { kind: "refresh" }
  | {
      /** Sets the status `pending`. */
      kind: "release";
      /** Whether to increment `attempts` and set `lastAttemptAt` to `at`. */
      countsAttempt: boolean;
      /** If absent, the row keeps its `lastError`. */
      lastError?: string;
    }
  | {
      /** Sets the status `completed`, clears `payload` and `lastError`, and replaces `metadata`. */
      kind: "complete";
      metadata?: string;
    }
  | {
      /** Sets the status `failed` and `reason`, and replaces `lastError` with `message`. */
      kind: "fail";
      reason: string;
      message?: string;
      /** Whether to clear `payload` and `metadata`. */
      erases: boolean;
    }
  | {
      /** Replaces the row with a pending one that is received at `at`, and keeps only its payload, metadata and lane. */
      kind: "resubmit";
    }
  | { kind: "delete" }
);

/** The state that a row must have for a change to apply. */
export interface ChangePrecondition {
  id: string;
  status: Status;
  /** If absent, the row must have none. */
  token?: string;
  /** The latest allowed `updatedAt`. */
  updatedBy?: number;
}

export interface Page {
  status: Exclude<Status, "completed">;
  /** `received` sorts pending rows by `receivedAt` and others by `updatedAt`, with `arrival` as the tie-breaker. */
  orderBy: IngressOrder;
  after?: NumberedEvent;
  limit: number;
}

export interface PruneRequest {
  status: Exclude<Status, "claimed">;
  /** Deletes rows updated before this time, and all except the `keep` most recently updated. */
  before?: number;
  keep?: number;
  protectIds: readonly string[];
}

export interface HeadsRequest extends Omit<LaneHeadsOptions, "getLaneKey">, ClaimOwner {
  laneOf(row: StoredEvent): string;
}

export interface HeadsStep {
  /** Each row has a distinct token, which starts with the request's token. */
  claimed: StoredEvent[];
  waiting: StoredEvent[];
  nextDueAt?: number;
  /** Whether the step stopped at `scanLimit` rows or at a size limit, so that another step may find more. */
  more: boolean;
}

/** The storage port of ingress queues. Each call is atomic, and the calls on one queue take effect in call order. */
export interface IngressAdapter {
  /** Whether it stores `notBefore`, and a `claim` and `claimHeads` skip the row until then. Without it, `enqueue` rejects that option. */
  supportsNotBefore?: boolean;
  /**
   * Inserts `row`. If its id exists, returns the existing row and changes nothing. If `atEnd` is set, raises
   * `row.receivedAt` to that of the last row in its lane, so that clock skew cannot reorder the lane.
   */
  insert(queue: string, row: StoredEvent, atEnd?: boolean): Promise<StoredEvent | undefined>;
  /** Returns the rows of `ids` that exist, in any order. */
  read(queue: string, ids: readonly string[]): Promise<NumberedEvent[]>;
  /**
   * Returns the first `page.limit` rows of `page.status` that sort after `page.after`. Ids sort by their UTF-8 bytes.
   * It may return fewer if their payloads and metadata total at least 512 KiB.
   */
  list(queue: string, page: Page): Promise<NumberedEvent[]>;
  /** Applies `change` if the row matches `expected`, and returns whether it did. */
  change(queue: string, expected: ChangePrecondition, change: Change): Promise<boolean>;
  /** Deletes the rows that `pruning` selects, except `protectIds`, and returns their count. */
  prune(queue: string, pruning: PruneRequest): Promise<number>;
  /** Returns the name of every queue that has an event, of any status. It may include empty queues. */
  listQueues(): Promise<string[]>;
  /**
   * Claims the first event of each free lane. It may overtake the completion of a claim. Without it, a drain reads the
   * whole backlog on each pass.
   */
  claimHeads?(queue: string, request: HeadsRequest): Promise<HeadsStep>;
  /** Counts the rows by status. Without it, `getCounts` reads them through `list`. */
  count?(queue: string): Promise<IngressCounts>;
  /** Whether the queue has no pending or claimed row. Without it, an idle drain runs a whole pass at each poll. */
  isEmpty?(queue: string): Promise<boolean>;
  /**
   * Calls `wake` after any process has inserted a row or ended a claim, and returns the function that unsubscribes.
   * Without it, `runDrain` finds new events only by polling.
   */
  watch?(queue: string, wake: () => void): () => void;
}
