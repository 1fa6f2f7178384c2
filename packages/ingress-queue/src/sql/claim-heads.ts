import { type Expression, type SqlBool, sql, together } from "@oc/db";
import type { ClaimOwner, HeadsRequest } from "../port.ts";
import * as lanes from "./lanes.ts";
import {
  COLUMNS,
  hasOneOfIds,
  isInQueue,
  limitPageBytes,
  type Named,
  SIZE_COLUMNS,
  toClaimColumns,
} from "./queries.ts";
import { SchedulingState, schema } from "./schema.ts";

const { CLAIMED, READY } = SchedulingState;

type ClaimArgs = Named &
  ClaimOwner &
  Pick<HeadsRequest, "limit" | "now" | "policyKey" | "blockedLaneKeys"> & { byId: number; isPrepared: number };

const selectWithoutLaneKey = (name: string): Expression<number | null> =>
  sql`(select 1 from ingress_event where ${isInQueue(name)} and lane_key is null and gate is not null order by lane_key limit 1)`;

const selectNextDue = (name: string, column: string): Expression<number | null> =>
  sql`(select ${sql.ref(column)} from ingress_event where ${isInQueue(name)} and wake_at is not null order by wake_at limit 1)`;

/** Unless `isPrepared` is 1, it claims nothing while the queue needs one of the steps in `prepare-pass.ts`. */
const claimReady = schema.query((db, args: ClaimArgs, { oneOf, inResults, skippingLocked }) => {
  const { name } = args;
  const needsNoPreparation = sql`(select 1 from ingress_queue where name = ${name} and by_id = ${args.byId} and policy = ${args.policyKey}) = 1
    and ${selectWithoutLaneKey(name)} is null and coalesce(${selectNextDue(name, "wake_at")} > ${args.now}, true)`;
  const heads = db
    .selectFrom("ingress_event")
    .select(SIZE_COLUMNS)
    .where(isInQueue(name))
    .where("gate", "=", sql.lit(READY))
    .where(sql<SqlBool>`length(lane_key) > 0 and not ${oneOf("lane_key", args.blockedLaneKeys)}`)
    .orderBy(lanes.LANE_ORDER)
    .limit(sql<number>`case when ${args.isPrepared} = 1 or (${needsNoPreparation}) then ${args.limit} else 0 end`);
  return db
    .updateTable("ingress_event")
    .set({ ...toClaimColumns(args, args.now), token: sql`${args.token} || '-' || arrival` })
    .where(inResults("arrival", limitPageBytes(skippingLocked(heads))))
    .returning([...COLUMNS, "aside"]);
});

const readStatus = schema.query((db, { name }: Named) =>
  db
    .selectFrom("ingress_queue")
    .select([
      "by_id as byId",
      "policy",
      sql<number | null>`${selectWithoutLaneKey(name)}`.as("lacksLaneKey"),
      sql<number | null>`${selectNextDue(name, "wake_at")}`.as("dueAt"),
      sql<number | null>`${selectNextDue(name, "gate")}`.as("dueState"),
      sql<number | null>`${selectNextDue(name, "attempts")}`.as("dueAttempts"),
    ])
    .where("name", "=", name),
);

const listLaneKeys = schema.query((db, args: Named & { ids: readonly string[] }, fragments) =>
  db.selectFrom("ingress_event").select("lane_key as laneKey").where(hasOneOfIds(args, fragments)),
);

const listWaitingRows = schema.query((db, args: Named & { laneKeys: readonly string[] }, { oneOf }) =>
  db
    .selectFrom("ingress_event")
    .select(COLUMNS)
    .where(isInQueue(args.name))
    .where(oneOf("lane_key", args.laneKeys))
    .where("gate", ">", sql.lit(CLAIMED))
    .orderBy(sql`place, received_at, arrival`),
);

export const listLanesOf = schema.read(function* (name: string, ids: readonly string[]) {
  return lanes.toLanes(yield* listLaneKeys.all({ name, ids }));
});

export const listWaiting = schema.read((name: string, laneKeys: readonly string[]) =>
  listWaitingRows.all({ name, laneKeys }),
);

/** Claims `READY` rows in one round trip. It takes no exclusive lock, except on the lanes that the caller has yielded. */
export const claimReadyRows = schema.pipeline(function* (
  name: string,
  request: HeadsRequest,
  { yieldedLanes, isPrepared }: { yieldedLanes: { laneKey: string }[]; isPrepared: boolean },
) {
  yield* lanes.shareQueue.send({ name });
  if (yieldedLanes.length > 0) {
    yield* lanes.lockByKeys.send({ name, laneKeys: yieldedLanes.map(({ laneKey }) => laneKey) });
    yield* lanes.promoteBehindYielded.send({ name, yieldedIds: request.yieldedIds }, yieldedLanes);
  }
  const [claimed, status] = yield* together(
    claimReady.all({ ...request, name, byId: +(request.orderBy === "id"), isPrepared: +isPrepared }),
    readStatus.first({ name }),
    lanes.demoteByKey.send({ name }, yieldedLanes),
    lanes.promoteByKey.send({ name }, yieldedLanes),
  );
  return { claimed, status };
});
