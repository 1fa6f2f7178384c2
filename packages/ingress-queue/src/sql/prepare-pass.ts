// The steps that precede a claim when a drain's settings or callbacks must first be applied to the rows. The callbacks
// run between two operations, so that no lock is held meanwhile.
import { type SqlBool, sql } from "@oc/db";
import type { HeadsRequest } from "../port.ts";
import { isDelayed } from "../records.ts";
import * as lanes from "./lanes.ts";
import { addQueue, COLUMNS, isInQueue, type Named } from "./queries.ts";
import { MIN_TIMESTAMP, type RunOperation, SchedulingState, schema } from "./schema.ts";

/** Bounds the duration of one transaction, regardless of `scanLimit`. */
const MAX_ROWS = 500;
/** These rows are read with their payloads. */
const MAX_ROWS_WITHOUT_LANE_KEY = 64;

const { CLAIMED, BACKOFF, READY, WAITING, NONBLOCKING_BACKOFF } = SchedulingState;

type Listing = Named & { limit: number; now: number };
type RowInLane = { arrival: number; laneKey: string };
type Schedule = RowInLane & { updatedAt: number; state: number; wakeAt: number | null; aside: number };

const demoteReady = sql<number>`case when gate = ${sql.lit(READY)} then ${sql.lit(WAITING)} else gate end`;

const saveSettings = schema.query((db, { name, byId, policy }: Named & { byId: number; policy: string }) =>
  db.updateTable("ingress_queue").set({ by_id: byId, policy }).where("name", "=", name),
);

const reorderRows = schema.query((db, { name, byId }: Named & { byId: number }) =>
  db
    .updateTable("ingress_event")
    .set({
      place: sql`case when ${byId} = 1 then id else '' end`,
      gate: sql`case when lane_key is null then gate else ${demoteReady} end`,
    })
    .where(isInQueue(name))
    .where("gate", "<=", sql.lit(NONBLOCKING_BACKOFF)),
);

const resetBackoffRows = schema.query((db, { name }: Named) =>
  db
    .updateTable("ingress_event")
    .set({ gate: BACKOFF, wake_at: MIN_TIMESTAMP })
    .where(isInQueue(name))
    .where("gate", ">", sql.lit(CLAIMED))
    .where("attempts", ">", 0),
);

const listRowsWithoutLaneKey = schema.query((db, { name, limit }: Listing) =>
  db
    .selectFrom("ingress_event")
    .select(COLUMNS)
    .where(isInQueue(name))
    .where(sql<SqlBool>`lane_key is null and gate is not null`)
    .orderBy("lane_key")
    .limit(limit),
);

const setLaneKeys = schema.rowQuery({ arrival: "integer", laneKey: "text" }, (db, { arrival, laneKey }: RowInLane) =>
  db
    .updateTable("ingress_event")
    .set({ lane_key: laneKey, gate: demoteReady })
    .where("arrival", "=", arrival)
    .where(sql<SqlBool>`coalesce(lane_key, '') = ''`),
);

const listDueRows = schema.query((db, { name, now, limit }: Listing) =>
  db
    .selectFrom("ingress_event")
    .select(["arrival", "lane_key as laneKey", "updated_at as updatedAt", "not_before as notBefore"])
    .select(["attempts", "last_attempt_at as lastAttemptAt", "last_error as lastError"])
    .where(isInQueue(name))
    .where("wake_at", "<=", now)
    .orderBy("wake_at")
    .limit(limit),
);

/** It skips a row that was claimed or changed after it was read. */
const setSchedules = schema.rowQuery(
  { arrival: "integer", updatedAt: "real", state: "integer", wakeAt: "real", aside: "integer" },
  (db, row: Omit<Schedule, "laneKey">) =>
    db
      .updateTable("ingress_event")
      .set({ gate: row.state, wake_at: row.wakeAt, aside: row.aside })
      .where("arrival", "=", row.arrival)
      .where("updated_at", "=", row.updatedAt)
      .where(sql<SqlBool>`case when wake_at is null then false else true end`),
);

export const resetBackoffs = schema.pipeline(function* (name: string) {
  yield* lanes.lockQueue.send({ name });
  yield* resetBackoffRows.send({ name });
});

/** Updates the rows' scheduling columns for a drain whose order or retry policy differs from the `saved` one. */
export const applySettings = schema.pipeline(function* (
  name: string,
  { orderBy, policyKey: policy }: HeadsRequest,
  saved: { byId: number; policy: string | null } | undefined,
) {
  const byId = +(orderBy === "id");
  yield* addQueue.send({ name });
  yield* lanes.lockQueue.send({ name });
  if (saved?.byId !== byId) {
    yield* reorderRows.send({ name, byId });
    yield* lanes.promoteAll.send({ name });
  }
  if (saved?.policy && saved.policy !== policy) yield* resetBackoffRows.send({ name });
  yield* saveSettings.send({ name, byId, policy });
});

const listWithoutLaneKey = schema.read((listing: Listing) => listRowsWithoutLaneKey.all(listing));
const listDue = schema.read((listing: Listing) => listDueRows.all(listing));

const updateLanes = schema.pipeline(function* (
  name: string,
  rows: RowInLane[],
  update: () => ReturnType<typeof setLaneKeys.send>,
) {
  const changedLanes = lanes.toLanes(rows);
  yield* lanes.lockQueue.send({ name });
  yield* update();
  yield* lanes.demoteByKey.send({ name }, changedLanes);
  yield* lanes.promoteByKey.send({ name }, changedLanes);
});

/** Assigns a lane key to rows that were enqueued without one. Resolves to whether more may remain. */
export async function assignLaneKeys(run: RunOperation, name: string, request: HeadsRequest): Promise<boolean> {
  const limit = Math.min(request.scanLimit, MAX_ROWS_WITHOUT_LANE_KEY);
  const rows = await run(listWithoutLaneKey({ name, limit, now: request.now }));
  const assigned = rows.map((row) => ({ arrival: row.arrival, laneKey: request.laneOf(row) }));
  if (rows.length > 0) await run(updateLanes(name, assigned, () => setLaneKeys.send({}, assigned)));
  return rows.length === limit;
}

/** Applies `planRetry` to rows that were just released or whose backoff has ended. Resolves to whether more may remain. */
export async function rescheduleDueRows(run: RunOperation, name: string, request: HeadsRequest): Promise<boolean> {
  const { now, planRetry } = request;
  const limit = Math.min(request.scanLimit, MAX_ROWS);
  const rows = await run(listDue({ name, limit, now }));
  const schedules = rows.flatMap((row): Schedule | [] => {
    const { arrival, laneKey, updatedAt, attempts, lastAttemptAt, lastError } = row;
    // It arrived after `assignLaneKeys`, and the next pass handles it.
    if (laneKey === null) return [];
    const { dueAt = now, holdsLane } = isDelayed(row, now)
      ? { dueAt: row.notBefore as number, holdsLane: false }
      : planRetry({ attempts, lastAttemptAt: lastAttemptAt ?? undefined, lastError: lastError ?? undefined });
    const state = dueAt <= now ? WAITING : holdsLane ? BACKOFF : NONBLOCKING_BACKOFF;
    return { arrival, laneKey, updatedAt, state, wakeAt: dueAt > now ? dueAt : null, aside: +!holdsLane };
  });
  if (schedules.length > 0) await run(updateLanes(name, schedules, () => setSchedules.send({}, schedules)));
  return rows.length === limit;
}
