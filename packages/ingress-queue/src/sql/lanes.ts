// The locks of a queue, and the statements that restore the invariant of `SchedulingState` under them.
import { type Expression, type QueryCreator, type SqlBool, sql } from "@oc/db";
import { isInQueue, type Named, selectById } from "./queries.ts";
import { SchedulingState, schema, type Tables } from "./schema.ts";

/** `laneKey` is a value or an expression. */
type Lane = Named & { laneKey: unknown };
type InLane = Named & { laneKey: string };
/** The lane of the event `id`. If it has none, `fallbackKey`. */
type EventLane = Named & { id: string; fallbackKey?: string };

const { CLAIMED, BACKOFF, READY, WAITING } = SchedulingState;

export const LANE_ORDER: Expression<unknown> = sql`aside, place, received_at, arrival`;

/** For a change of many lanes, or of the lane that a row belongs to. */
export const lockQueue = schema.lock((_, { name }: Named) => ({ scope: name }));

/** Every other write starts with this. It excludes only `lockQueue`. */
export const shareQueue = schema.lock((_, { name }: Named) => ({ scope: name, isShared: true }));

export const lockByKeys = schema.lock((_, { name, laneKeys }: Named & { laneKeys: string[] }) => ({
  scope: name,
  keys: laneKeys,
}));

const selectLaneKey = (name: string, id: unknown, fallbackKey: unknown): Expression<unknown> =>
  selectById(name, id, sql`coalesce(lane_key, ${fallbackKey})`);

/** An event without a lane is locked by its id. */
export const lockByIds = schema.lock(
  (_, { name, ids, fallbackKey }: Omit<EventLane, "id"> & { ids: string[] }, { mapValues }) => ({
    scope: name,
    keys: mapValues(ids, (id) => sql`coalesce(${selectLaneKey(name, id, fallbackKey)}, ${id})`),
  }),
);

export const isInLane = ({ name, laneKey }: Lane): Expression<SqlBool> =>
  sql`${isInQueue(name)} and lane_key = ${laneKey}`;

const resolveEventLane = ({ name, id, fallbackKey }: EventLane): Lane => ({
  name,
  laneKey: selectLaneKey(name, id, fallbackKey),
});

/** Selects the lane's holder or `READY` row if it has one, and otherwise its first `WAITING` row. */
const selectFirst = (lane: Lane): Expression<number> =>
  sql`(select arrival from ingress_event as first where ${isInLane(lane)} and gate <= ${sql.lit(WAITING)} order by gate, ${LANE_ORDER} limit 1)`;

/** The range keeps the planner from choosing the index of all `READY` rows. */
const selectReady = (lane: Lane): Expression<number> =>
  sql`(select arrival from ingress_event as ready where ${isInLane(lane)} and gate > ${sql.lit(BACKOFF)} and gate < ${sql.lit(WAITING)} limit 1)`;

const selectFirstWaiting = (lane: Lane, columns: Expression<unknown>): Expression<number> =>
  sql`(select ${columns} from ingress_event as waiting where ${isInLane(lane)} and gate = ${sql.lit(WAITING)} order by ${LANE_ORDER} limit 1)`;

/** `coalesce` keeps PostgreSQL from scanning the partial indexes on `gate` in place of the intended index. */
const changeState = (db: QueryCreator<Tables>, from: number, to: number) =>
  db
    .updateTable("ingress_event")
    .set({ gate: sql.lit(to) })
    .where(sql<SqlBool>`coalesce(gate, -1) = ${sql.lit(from)}`);

/** Marks the first `WAITING` row of a lane `READY`, unless the lane has a holder or a `READY` row. */
const buildPromotion = (db: QueryCreator<Tables>, lane: Lane) =>
  changeState(db, WAITING, READY).where("arrival", "=", selectFirst(lane));

/** Marks the `READY` row `WAITING`. It waits for a concurrent claim of that row, which the next statement then sees. */
const buildDemotion = (db: QueryCreator<Tables>, lane: Lane) =>
  changeState(db, READY, WAITING).where("arrival", "=", selectReady(lane));

const BY_KEY = { laneKey: "text" } as const;
const BY_ID = { id: "text" } as const;

export const promoteByKey = schema.rowQuery(BY_KEY, (db, lane: InLane) => buildPromotion(db, lane));
export const demoteByKey = schema.rowQuery(BY_KEY, (db, lane: InLane) => buildDemotion(db, lane));
export const promoteById = schema.rowQuery(BY_ID, (db, lane: EventLane) => buildPromotion(db, resolveEventLane(lane)));
export const demoteById = schema.rowQuery(BY_ID, (db, lane: EventLane) => buildDemotion(db, resolveEventLane(lane)));

export const promoteAll = schema.query((db, { name }: Named) =>
  buildPromotion(db, { name, laneKey: sql`ingress_event.lane_key` }).where(isInQueue(name)),
);

export const demoteIfOvertaken = schema.rowQuery(BY_KEY, (db, lane: InLane) =>
  buildDemotion(db, lane).where(sql<SqlBool>`(${LANE_ORDER}) > ${selectFirstWaiting(lane, LANE_ORDER)}`),
);

/** A promotion for a caller that ignores the claims `yieldedIds`. Demote the lane again in the same transaction. */
export const promoteBehindYielded = schema.rowQuery(
  BY_KEY,
  (db, args: InLane & { yieldedIds: readonly string[] }, { oneOf }) =>
    changeState(db, WAITING, READY)
      .where("arrival", "=", selectFirstWaiting(args, sql`arrival`))
      .where(
        sql<SqlBool>`(select 1 from ingress_event as holder where ${isInLane(args)} and gate <= ${sql.lit(READY)}
          and not (gate = ${sql.lit(CLAIMED)} and ${oneOf("id", args.yieldedIds)}) limit 1) is null`,
      ),
);

/** Returns the distinct lanes of `rows`, as the input of a `...ByKey` statement. */
export function toLanes(rows: { laneKey: string | null }[]): { laneKey: string }[] {
  return Array.from(new Set(rows.flatMap(({ laneKey }) => laneKey ?? [])), (laneKey) => ({ laneKey }));
}
