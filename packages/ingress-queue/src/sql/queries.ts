import { type AliasedExpression, type Expression, type Fragments, type QueryCreator, type SqlBool, sql } from "@oc/db";
import { MAX_PAGE_BYTES } from "../page-size.ts";
import type { ClaimOwner, Status } from "../port.ts";
import { SchedulingState, schema, type Tables } from "./schema.ts";

export type Named = { name: string };
type At = { arrival: number; at: number };
type Listing = Named & { status: Status; limit: number };

export const COLUMNS = [
  "arrival",
  "id",
  "status",
  "payload",
  "metadata",
  "lane_key as laneKey",
  "received_at as receivedAt",
  "updated_at as updatedAt",
  "attempts",
  "last_attempt_at as lastAttemptAt",
  "last_error as lastError",
  "reason",
  "token",
  "owner_id as ownerId",
  "process",
  "not_before as notBefore",
  "trace_parent as traceParent",
] as const;

export const selectQueueNumber = (name: string): Expression<number> =>
  sql`(select queue from ingress_queue where name = ${name})`;

export const isInQueue = (name: string): Expression<SqlBool> => sql`queue = ${selectQueueNumber(name)}`;

/**
 * Selects `column` of the event `id`. As a subquery it is one index lookup, whereas PostgreSQL may plan a join or a list
 * of ids as a scan of the queue while the table is small.
 */
export const selectById = (name: string, id: unknown, column: Expression<unknown> = sql`arrival`): Expression<number> =>
  sql`(select ${column} from ingress_event as event where ${isInQueue(name)} and event.id = ${id})`;

export const hasOneOfIds = ({ name, ids }: Named & { ids: readonly string[] }, { inResults, mapValues }: Fragments) =>
  inResults(
    "arrival",
    mapValues(ids, (id) => selectById(name, id)),
  );

/** The input columns of `limitPageBytes`. Neither engine reads a value to compute its `octet_length`. */
export const SIZE_COLUMNS: readonly ["arrival", AliasedExpression<number, "bytes">] = [
  "arrival",
  sql<number>`coalesce(octet_length(payload), 0) + coalesce(octet_length(metadata), 0)`.as("bytes"),
];

/** Selects the `arrival` of the first of the ordered `rows`, up to the one that reaches `MAX_PAGE_BYTES`. */
export const limitPageBytes = (rows: Expression<unknown>): Expression<number> =>
  sql`(select arrival from (
    select arrival, sum(bytes) over (rows unbounded preceding) - bytes as preceding_bytes from ${rows} as candidate
  ) as measured where preceding_bytes < ${sql.lit(MAX_PAGE_BYTES)})`;

export const toClaimColumns = ({ ownerId, process }: ClaimOwner, at: number) =>
  ({
    status: "claimed",
    gate: SchedulingState.CLAIMED,
    wake_at: null,
    owner_id: ownerId,
    process,
    updated_at: at,
    listed_at: at,
  }) as const;

export const addQueue = schema.query((db, { name }: Named) =>
  db
    .insertInto("ingress_queue")
    .values({ name, by_id: 0 })
    .onConflict((conflict) => conflict.doNothing()),
);

/** The comparison of `id` selects the partial index. SQLite would discard `id is not null`, and scan all events. */
export const listQueues = schema.query((db, _: object) =>
  db
    .selectFrom("ingress_queue")
    .select("name")
    .where(
      sql<SqlBool>`(select 1 from ingress_event where queue = ingress_queue.queue and id >= '' order by id limit 1) is not null`,
    )
    .orderBy("name"),
);

export const listNonEmptyQueues = schema.query((db, { names }: { names: string[] }, { oneOf }) =>
  db
    .selectFrom("ingress_queue")
    .select("name")
    .where(oneOf("name", names))
    .where(
      sql<SqlBool>`(select 1 from ingress_event where queue = ingress_queue.queue and gate is not null order by lane_key limit 1) is not null`,
    ),
);

export const read = schema.query((db, args: Named & { ids: readonly string[] }, fragments) =>
  db.selectFrom("ingress_event").select(COLUMNS).where(hasOneOfIds(args, fragments)),
);

export const countByStatus = schema.query((db, { name }: Named) => {
  const aggregate = (expression: Expression<unknown>, status: Status) =>
    sql<number>`(select ${expression} from ingress_event where status = ${status} and ${isInQueue(name)})`;
  return db.selectNoFrom([
    ...(["pending", "claimed", "failed"] as const).map((status) => aggregate(sql`count(*)`, status).as(status)),
    aggregate(sql`min(listed_at)`, "pending").as("oldestPendingAt"),
  ]);
});

/** Selects the rows of `limitPageBytes(rows)`, in any order. */
const selectPage = (db: QueryCreator<Tables>, { inResults }: Fragments, rows: Expression<unknown>) =>
  db
    .selectFrom("ingress_event")
    .select(COLUMNS)
    .where(inResults("arrival", limitPageBytes(rows)));

const selectSizesByStatus = (db: QueryCreator<Tables>, name: string, status: Status) =>
  db.selectFrom("ingress_event").select(SIZE_COLUMNS).where(isInQueue(name)).where("status", "=", status);

export const listByTime = schema.query((db, { name, status, limit, at, arrival }: Listing & At, fragments) =>
  selectPage(
    db,
    fragments,
    selectSizesByStatus(db, name, status)
      .where(sql<SqlBool>`(listed_at, arrival) > (${at}, ${arrival})`)
      .orderBy("listed_at")
      .orderBy("arrival")
      .limit(limit),
  ),
);

export const listById = schema.query((db, { name, status, limit, id }: Listing & { id: string }, fragments) =>
  selectPage(db, fragments, selectSizesByStatus(db, name, status).where("id", ">", id).orderBy("id").limit(limit)),
);

function createPruneQueries(column: "listed_at" | "updated_at") {
  const isAtOrBefore = ({ at, arrival }: At): Expression<SqlBool> =>
    sql`(${sql.ref(column)}, arrival) <= (${at}, ${arrival})`;
  return {
    /** Finds the newest row that is not among the `limit` newest. */
    findSurplus: schema.query((db, { name, status, limit }: Listing) =>
      db
        .selectFrom("ingress_event")
        .select(["arrival", sql.ref<number>(column).as("at")])
        .where(isInQueue(name))
        .where("status", "=", status)
        .orderBy(column, "desc")
        .orderBy("arrival", "desc")
        .limit(1)
        .offset(limit),
    ),
    removeUpTo: schema.query((db, args: Listing & At & { protectIds: readonly string[] }, { oneOf, inResults }) => {
      const batch = db
        .selectFrom("ingress_event")
        .select("arrival")
        .where(isInQueue(args.name))
        .where("status", "=", args.status)
        .where(isAtOrBefore(args))
        .where(({ not }) => not(oneOf("id", args.protectIds)))
        .limit(args.limit);
      return db.deleteFrom("ingress_event").where(inResults("arrival", batch)).returning("lane_key as laneKey");
    }),
  };
}

export const PRUNE_QUERIES = {
  pending: createPruneQueries("updated_at"),
  completed: createPruneQueries("listed_at"),
  failed: createPruneQueries("listed_at"),
};
