import { type Expression, type SqlBool, type Statements, sql, together } from "@oc/db";
import type { StoredEvent } from "../port.ts";
import { isDelayed } from "../records.ts";
import * as lanes from "./lanes.ts";
import { addQueue, type Named, read, selectQueueNumber } from "./queries.ts";
import { SchedulingState, schema } from "./schema.ts";

const { READY, WAITING, NONBLOCKING_BACKOFF } = SchedulingState;

export interface Insertion extends Named {
  row: StoredEvent;
  atEnd: boolean;
}

/** The stored time of a new row, or the existing row. It is `undefined` if another host has just inserted the id into a different lane. */
type InsertionResult = StoredEvent | { receivedAt: number } | undefined;

const INPUT_COLUMNS = {
  id: "text",
  status: "text",
  laneKey: "text",
  receivedAt: "real",
  updatedAt: "real",
  payload: "text",
  metadata: "text",
  notBefore: "real",
  traceParent: "text",
  /** The state, unless it depends on the stored rows of the lane. */
  state: "integer",
  wakeAt: "real",
  atEnd: "integer",
} as const;

type Input = Pick<StoredEvent, keyof typeof INPUT_COLUMNS & keyof StoredEvent> & {
  state: number | null;
  wakeAt: number | null;
  atEnd: number;
};

/** Selects `columns` of the lane's last row, except for those in a nonblocking backoff. */
const selectLastInLane = (
  lane: Named & { laneKey: string | null },
  columns: Expression<unknown>,
): Expression<number | null> =>
  sql`(select ${columns} from ingress_event where ${lanes.isInLane(lane)} and gate <= ${sql.lit(WAITING)}
    order by gate desc, aside desc, place desc, received_at desc limit 1)`;

const insertRows = schema.rowQuery(INPUT_COLUMNS, (db, input: Named & Input, { greatest }) => {
  const isOrderedById = sql<SqlBool>`(select by_id from ingress_queue where name = ${input.name}) = 1`;
  const selectLast = (columns: Expression<unknown>) => selectLastInLane(input, columns);
  const receivedAt = sql<number>`case when ${input.atEnd} = 1 and not ${isOrderedById}
    then coalesce(${selectLast(greatest(sql`received_at`, input.receivedAt))}, ${input.receivedAt}) else ${input.receivedAt} end`;
  return db
    .insertInto("ingress_event")
    .values({
      queue: selectQueueNumber(input.name),
      id: input.id,
      status: input.status,
      listed_at: receivedAt,
      gate: sql`case when ${input.status} = 'pending' then coalesce(${input.state}, ${selectLast(sql.lit(WAITING))}, ${sql.lit(READY)}) end`,
      aside: sql.lit(0),
      place: sql`case when ${isOrderedById} then ${input.id} else '' end`,
      lane_key: input.laneKey,
      received_at: receivedAt,
      updated_at: input.updatedAt,
      attempts: sql.lit(0),
      metadata: input.metadata,
      payload: input.payload,
      not_before: input.notBefore,
      trace_parent: input.traceParent,
      wake_at: input.wakeAt,
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning(["id", "received_at as receivedAt"]);
});

/** A row does not see the earlier rows of its own statement, so their effect on its state and time is applied here. */
function toInputs(insertions: Insertion[]): Input[] {
  const latestTimeByLane = new Map<string | null, number>();
  return insertions.map(({ row, atEnd }) => {
    const { id, status, laneKey, updatedAt, payload, metadata, notBefore, traceParent } = row;
    const wakeAt = isDelayed(row, updatedAt) ? (notBefore as number) : null;
    const joinsLane = wakeAt === null && laneKey !== null;
    const latestTime = joinsLane ? latestTimeByLane.get(laneKey) : undefined;
    const receivedAt = atEnd ? Math.max(row.receivedAt, latestTime ?? -Infinity) : row.receivedAt;
    if (joinsLane) latestTimeByLane.set(laneKey, Math.max(receivedAt, latestTime ?? -Infinity));
    const state = wakeAt !== null ? NONBLOCKING_BACKOFF : latestTime === undefined ? null : WAITING;
    return {
      id,
      status,
      laneKey,
      receivedAt,
      updatedAt,
      payload,
      metadata,
      notBefore,
      traceParent,
      state,
      wakeAt,
      atEnd: +(atEnd && joinsLane),
    };
  });
}

/** Inserts rows under the locks of their lanes, in one round trip. Returns the id and time of each that was new. */
export function* insertIntoLanes(
  name: string,
  insertions: Insertion[],
): Statements<{ id: string; receivedAt: number }[]> {
  const changedLanes = lanes.toLanes(insertions.map(({ row }) => row));
  const [inserted] = yield* together(
    insertRows.all({ name }, toInputs(insertions)),
    lanes.demoteIfOvertaken.send({ name }, changedLanes),
    lanes.promoteByKey.send({ name }, changedLanes),
  );
  return inserted;
}

/** The ids must be distinct. */
export const insertAll = schema.pipeline(function* (insertions: (Insertion & { mayBeFirst: boolean })[]) {
  const { name, mayBeFirst } = insertions[0] as (typeof insertions)[number];
  if (mayBeFirst) yield* addQueue.send({ name });
  yield* lanes.shareQueue.send({ name });
  yield* lanes.lockByKeys.send({ name, laneKeys: insertions.map(({ row }) => row.laneKey ?? row.id) });
  const [duplicates, inserted] = yield* together(
    read.all({ name, ids: insertions.map(({ row }) => row.id) }),
    insertIntoLanes(name, insertions),
  );
  const rowsById = new Map<string, InsertionResult>([...duplicates, ...inserted].map((row) => [row.id, row]));
  return insertions.map(({ row }) => rowsById.get(row.id));
});

/** Stands for the time of a row that has exhausted its attempts, and so sorts after every new one. */
const EXHAUSTED_AT = Number.MAX_VALUE;

const findLaneEnd = schema.query((db, lane: Named & { laneKey: string | null }) =>
  db
    .selectFrom("ingress_queue")
    .select([
      "queue",
      sql<
        number | null
      >`${selectLastInLane(lane, sql`case when aside = 0 then received_at else ${EXHAUSTED_AT} end`)}`.as("lastAt"),
    ])
    .where("name", "=", lane.name)
    .where("by_id", "=", 0),
);

const appendRow = schema.query(
  (db, row: Omit<Input, "status" | "notBefore" | "wakeAt" | "atEnd"> & { queue: number }) =>
    db
      .insertInto("ingress_event")
      .values({
        queue: row.queue,
        id: row.id,
        status: "pending",
        listed_at: row.receivedAt,
        gate: row.state,
        aside: 0,
        place: "",
        lane_key: row.laneKey,
        received_at: row.receivedAt,
        updated_at: row.updatedAt,
        attempts: 0,
        metadata: row.metadata,
        payload: row.payload,
        trace_parent: row.traceParent,
      })
      .onConflict((conflict) => conflict.doNothing()),
);

/**
 * `insertAll` for one row, with a shortcut for the usual case: a new event that follows all others of its lane. Where a
 * statement costs no round trip, that halves the time of an enqueue.
 */
export const insertOne = schema.transaction(function* (
  insertion: Insertion & { mayBeFirst: boolean },
): Statements<InsertionResult> {
  const { name, row, atEnd } = insertion;
  const { id, laneKey, updatedAt, metadata, payload, traceParent } = row;
  if (atEnd && row.notBefore == null) {
    yield* lanes.shareQueue.send({ name });
    yield* lanes.lockByKeys.send({ name, laneKeys: [laneKey ?? id] });
    const end = yield* findLaneEnd.first({ name, laneKey });
    if (end && end.lastAt !== EXHAUSTED_AT) {
      const receivedAt = Math.max(row.receivedAt, end.lastAt ?? -Infinity);
      const state = end.lastAt === null ? READY : WAITING;
      const values = { queue: end.queue, id, laneKey, receivedAt, updatedAt, metadata, payload, traceParent, state };
      if (yield* appendRow.run(values)) return { receivedAt };
    }
  }
  return (yield* insertAll([insertion]))[0];
});
