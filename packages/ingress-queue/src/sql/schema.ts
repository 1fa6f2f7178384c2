import { defineSchema, type Generated, type Operation } from "@oc/db";
import type { Status } from "../port.ts";

/**
 * The scheduling state of a pending or claimed event, stored in the column `gate`. A `CLAIMED` or `BACKOFF` row is a
 * holder of its lane.
 *
 * Invariant: a lane without a holder has its first row `READY`, and every other row in it or behind a holder is
 * `WAITING`. So any `READY` row can be claimed without a look at its lane, at a cost independent of the backlog.
 */
export const SchedulingState = {
  CLAIMED: 0,
  /** Released, and blocking its lane until `wake_at`. */
  BACKOFF: 1,
  READY: 2,
  /** Waiting for an earlier row of its lane. */
  WAITING: 3,
  /** Waiting for `wake_at` without blocking its lane. */
  NONBLOCKING_BACKOFF: 4,
} as const;

/** A timestamp earlier than any clock value. */
export const MIN_TIMESTAMP = -1e300;

export type RunOperation = <Result>(operation: Operation<Result>) => Promise<Result>;

export interface Tables {
  /**
   * One row for each queue, with the last drain's order and retry policy.
   * Events reference its number: with the name in each index, an enqueue took 10% longer.
   */
  ingress_queue: { queue: Generated<number>; name: string; by_id: number; policy: string | null };
  ingress_event: {
    arrival: Generated<number>;
    queue: number;
    id: string;
    status: Status;
    /** `received_at` while pending and `updated_at` otherwise, so that one index serves every list. */
    listed_at: number;
    /** A `SchedulingState`, or `null` for a completed or failed row. */
    gate: number | null;
    /** 1 for an event that has exhausted `maxAttempts`, and so sorts after the others. */
    aside: number;
    /** The sort key: the id if the queue is drained in id order, else empty. */
    place: string;
    wake_at: number | null;
    not_before: number | null;
    trace_parent: string | null;
    lane_key: string | null;
    received_at: number;
    updated_at: number;
    attempts: number;
    last_attempt_at: number | null;
    last_error: string | null;
    reason: string | null;
    token: string | null;
    owner_id: string | null;
    process: string | null;
    metadata: string | null;
    payload: string | null;
  };
}

export const schema = defineSchema<Tables>({
  area: "ingress-queue",
  migrations: [
    ({ serial, text, integer, real }) => [
      `create table ingress_queue (queue ${serial}, name ${text} not null unique, by_id ${integer} not null, policy ${text})`,
      `create table ingress_event (
        arrival ${serial},
        queue ${integer} not null,
        id ${text} not null,
        status ${text} not null,
        listed_at ${real} not null,
        gate ${integer},
        aside ${integer} not null,
        place ${text} not null,
        wake_at ${real},
        lane_key ${text},
        received_at ${real} not null,
        updated_at ${real} not null,
        attempts ${integer} not null,
        last_attempt_at ${real},
        last_error ${text},
        reason ${text},
        token ${text},
        owner_id ${text},
        process ${text},
        metadata ${text},
        payload ${text}
      )`,
      "create unique index ingress_by_id on ingress_event (queue, id)",
      // With `queue` as the first column, PostgreSQL would use this index for id lookups until it has statistics.
      "create index ingress_by_status on ingress_event (status, queue, listed_at, arrival)",
      `create index ingress_by_lane on ingress_event (queue, lane_key, gate, aside, place, received_at, arrival)
        where gate is not null`,
      `create index ingress_ready on ingress_event (queue, aside, place, received_at, arrival)
        where gate = ${SchedulingState.READY}`,
      "create index ingress_by_wake on ingress_event (queue, wake_at) where wake_at is not null",
    ],
    ({ real }) => [`alter table ingress_event add column not_before ${real}`],
    () => [
      // These conditions are always true. They restrict each index to the queries that compare its column: without
      // statistics, PostgreSQL considers any index with `queue` as good as the intended one.
      "drop index ingress_by_id",
      "create unique index ingress_by_id on ingress_event (queue, id) where id is not null",
      "drop index ingress_by_status",
      "create index ingress_by_status on ingress_event (status, queue, listed_at, arrival) where status is not null",
      // Until this version, a lane could have several `READY` rows, or one beside a holder.
      `update ingress_event set gate = ${SchedulingState.WAITING} where gate = ${SchedulingState.READY} and lane_key is not null
        and arrival <> (
          select arrival from ingress_event as first
          where queue = ingress_event.queue and lane_key = ingress_event.lane_key and gate <= ${SchedulingState.READY}
          order by gate, aside, place, received_at, arrival limit 1
        )`,
    ],
    ({ text }) => [`alter table ingress_event add column trace_parent ${text}`],
  ],
});
