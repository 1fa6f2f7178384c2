import { batchable, type Operation, type QueryCreator, type SqlBool, sql, together } from "@oc/db";
import type { Change, ChangePrecondition, Status } from "../port.ts";
import { createRow } from "../records.ts";
import { insertIntoLanes } from "./insert.ts";
import * as lanes from "./lanes.ts";
import { type Named, selectById, toClaimColumns } from "./queries.ts";
import { MIN_TIMESTAMP, SchedulingState, schema, type Tables } from "./schema.ts";

type ChangeOf<Kind extends Change["kind"]> = Change & { kind: Kind };
type Condition = { id: string; status: Status; expectedToken: string; updatedBy: number; at: number };
type Update<Fields = unknown> = Named & Condition & Fields;

const CONDITION_COLUMNS = { id: "text", status: "text", expectedToken: "text", updatedBy: "real", at: "real" } as const;
const UNCLAIMED = { token: null, owner_id: null, process: null };

const toTerminalColumns = (at: number) => ({ ...UNCLAIMED, gate: null, wake_at: null, updated_at: at, listed_at: at });

/** `coalesce` keeps the planner from choosing the index on `status`. */
const matchesCondition = ({ name, id, status, expectedToken, updatedBy }: Update) =>
  sql<SqlBool>`arrival = ${selectById(name, id)} and coalesce(status, '') = ${status}
    and coalesce(token, '') = ${expectedToken} and updated_at <= ${updatedBy}`;

const updateIfMatching = (db: QueryCreator<Tables>, update: Update) =>
  db.updateTable("ingress_event").where(matchesCondition(update));

const refreshRows = schema.rowQuery(CONDITION_COLUMNS, (db, update: Update) =>
  updateIfMatching(db, update).set({ updated_at: update.at, listed_at: update.at }),
);

/** The next pass computes the backoff, because the retry policy belongs to the drain. */
const releaseRows = schema.rowQuery(
  { ...CONDITION_COLUMNS, countsAttempt: "integer", lastError: "text" },
  (db, update: Update<{ countsAttempt: number; lastError: string | undefined }>) =>
    updateIfMatching(db, update).set({
      ...UNCLAIMED,
      status: "pending",
      gate: SchedulingState.BACKOFF,
      wake_at: MIN_TIMESTAMP,
      updated_at: update.at,
      listed_at: sql`received_at`,
      attempts: sql`attempts + ${update.countsAttempt}`,
      last_attempt_at: sql`case when ${update.countsAttempt} = 1 then ${update.at} else last_attempt_at end`,
      last_error: sql`coalesce(${update.lastError}, last_error)`,
    }),
);

const completeRows = schema.rowQuery(
  { ...CONDITION_COLUMNS, metadata: "text" },
  (db, update: Update<{ metadata: string | undefined }>) =>
    updateIfMatching(db, update).set({
      ...toTerminalColumns(update.at),
      status: "completed",
      payload: null,
      metadata: update.metadata,
      last_error: null,
    }),
);

const failRows = schema.rowQuery(
  { ...CONDITION_COLUMNS, reason: "text", message: "text", erases: "integer" },
  (db, update: Update<{ reason: string; message: string | undefined; erases: number }>) =>
    updateIfMatching(db, update).set({
      ...toTerminalColumns(update.at),
      status: "failed",
      reason: update.reason,
      last_error: update.message,
      payload: sql`case when ${update.erases} = 0 then payload end`,
      metadata: sql`case when ${update.erases} = 0 then metadata end`,
    }),
);

const claimRow = schema.query(
  (db, update: Update<Omit<ChangeOf<"claim">, "rivals"> & { rivals: readonly string[] }>, { oneOf }) =>
    updateIfMatching(db, update)
      .set({ ...toClaimColumns(update, update.at), token: update.token })
      .set({ lane_key: sql`coalesce(lane_key, ${update.laneKey})` })
      .where(sql<SqlBool>`(not_before is null or not_before <= ${update.at})`)
      .where(
        sql<SqlBool>`not exists (select 1 from ingress_event as holder where ${lanes.isInLane({ name: update.name, laneKey: update.laneKey })}
        and gate = ${sql.lit(SchedulingState.CLAIMED)} and ${oneOf("id", update.rivals)})`,
      ),
);

const deleteRow = schema.query((db, update: Update) =>
  db
    .deleteFrom("ingress_event")
    .where(matchesCondition(update))
    .returning(["payload", "metadata", "lane_key as laneKey"]),
);

function* lockLanes(name: string, updates: Condition[], fallbackKey?: string) {
  yield* lanes.shareQueue.send({ name });
  yield* lanes.lockByIds.send({ name, fallbackKey, ids: updates.map(({ id }) => id) });
}

/** Defines the operation that applies `query` to events of one queue, and then makes the next event of each lane ready. */
function defineLaneUpdate<Input extends Update>(
  query: { run(args: Named, rows: Input[]): ReturnType<typeof refreshRows.run> },
  { addsHolder = false } = {},
) {
  return schema.pipeline(function* (updates: Input[]) {
    const { name } = updates[0] as Input;
    yield* lockLanes(name, updates);
    const [changed] = yield* together(
      query.run({ name }, updates),
      lanes.demoteById.send({ name }, addsHolder ? updates : []),
      lanes.promoteById.send({ name }, updates),
    );
    return changed;
  });
}

type InputOf<Query> = Query extends { run(args: never, rows: readonly (infer Input)[]): unknown }
  ? Input & Named
  : never;

const releaseAll = defineLaneUpdate<InputOf<typeof releaseRows>>(releaseRows, { addsHolder: true });
const completeAll = defineLaneUpdate<InputOf<typeof completeRows>>(completeRows);
const failAll = defineLaneUpdate<InputOf<typeof failRows>>(failRows);

/** The locks prevent a deadlock with another statement that updates several of the rows. */
const refreshAll = schema.pipeline(function* (updates: Update[]) {
  const { name } = updates[0] as Update;
  yield* lockLanes(name, updates);
  return yield* refreshRows.run({ name }, updates);
});

const claim = schema.pipeline(function* (update: Update, change: ChangeOf<"claim">) {
  const lane = { name: update.name, fallbackKey: change.laneKey };
  yield* lockLanes(update.name, [update], change.laneKey);
  yield* lanes.demoteById.send(lane, [update]);
  const [changedCount] = yield* together(
    claimRow.run({ ...update, ...change, rivals: change.rivals ?? [] }),
    lanes.promoteById.send(lane, [update]),
  );
  return changedCount > 0;
});

const remove = schema.transaction(function* (update: Update, { kind }: ChangeOf<"delete" | "resubmit">) {
  const { name, id, at } = update;
  yield* lockLanes(name, [update]);
  const removed = yield* deleteRow.first(update);
  if (!removed) return false;
  if (kind === "delete") yield* lanes.promoteByKey.send({ name }, lanes.toLanes([removed]));
  else yield* insertIntoLanes(name, [{ name, row: { ...createRow(id, at, at), ...removed }, atEnd: false }]);
  return true;
});

const combineWith = <Item extends Update>(
  combine: (items: Item[]) => Operation<boolean[]>,
  item: Item,
  bytes: number,
) => batchable({ combine, item, key: item.id, bytes });

/**
 * Returns the operation that applies `change` if the row matches `expected`, and returns whether it did. `rowBytes`, the
 * size of the stored row, bounds its batch.
 */
export function changeEvent(
  name: string,
  expected: ChangePrecondition,
  change: Change,
  rowBytes: number,
): Operation<boolean> {
  const { id, status, token: expectedToken = "", updatedBy = Number.MAX_VALUE } = expected;
  const { at } = change;
  // This is the hot path, and a spread would double its cost.
  if (change.kind === "complete") {
    const { metadata } = change;
    return combineWith(
      completeAll,
      { name, id, status, expectedToken, updatedBy, at, metadata },
      rowBytes + (metadata?.length ?? 0),
    );
  }
  const update = { name, id, status, expectedToken, updatedBy, at };
  switch (change.kind) {
    case "claim":
      return claim(update, change);
    case "refresh":
      return combineWith(refreshAll, update, rowBytes);
    case "release":
      return combineWith(
        releaseAll,
        { ...update, countsAttempt: +change.countsAttempt, lastError: change.lastError },
        rowBytes,
      );
    case "fail":
      return combineWith(
        failAll,
        {
          ...update,
          reason: change.reason,
          message: change.message,
          erases: +change.erases,
        },
        rowBytes,
      );
    default:
      return remove(update, change);
  }
}
