import { type Expression, type QueryCreator, type SqlBool, type Statements, sql } from "@oc/db";
import { MAX_EVENTS } from "../limits.ts";
import type { ActiveRange, Address, StoredEvent } from "../port.ts";
import { isLive } from "./heads.ts";
import { schema, type Tables } from "./schema.ts";

type SlotRange = { from: number; to: number };
type TranscriptArgs = { transcriptId: number };
export type Flags = { isNode: number; active: number };

/** Returns the range of the primary key `slot` for a transcript's events from `fromSeq` to `toSeq`. */
export function getSlotRange(transcriptId: number, fromSeq = 0, toSeq = MAX_EVENTS): SlotRange {
  const first = transcriptId * MAX_EVENTS;
  return { from: first + fromSeq, to: first + Math.min(toSeq, MAX_EVENTS - 1) };
}

const isInRange = ({ from, to }: SlotRange): Expression<SqlBool> => sql`slot between ${from} and ${to}`;
const selectTranscriptId = (address: Address): Expression<number> =>
  sql`(select id from transcript where ${isLive(address)})`;
const belongsToTranscript = (address: Address): Expression<SqlBool> =>
  sql`transcript_id = ${selectTranscriptId(address)}`;
const isActive = sql<SqlBool>`active = 1`;

const selectLinks = (db: QueryCreator<Tables>) =>
  db
    .selectFrom("transcript_event")
    .select(["seq", "id", "parent_seq as parentSeq", "is_node as isNode", "active", "position"])
    .select(["branch_bytes as branchBytes", "log_bytes as logBytes"]);

const selectVisible = (db: QueryCreator<Tables>) =>
  db
    .selectFrom("transcript_event")
    .select(["seq", "position", "parent_id as parentId"])
    .where(isActive)
    .where("role", "is not", null);

export const listLinks = schema.query((db, range: SlotRange) => selectLinks(db).where(isInRange(range)));

export const findById = schema.query((db, args: Address & { id: string }) =>
  selectLinks(db).select("json").where(belongsToTranscript(args)).where("id", "=", args.id),
);

/** A subquery for each id, because PostgreSQL may plan a list of ids as a scan of the transcript. */
export const filterStoredIds = schema.query(
  (db, args: Address & { ids: readonly string[] }, { inResults, mapValues }) => {
    const selectSlot = (id: unknown) =>
      sql`(select slot from transcript_event where ${belongsToTranscript(args)} and id = ${id} limit 1)`;
    return db
      .selectFrom("transcript_event")
      .select("id")
      .where(inResults("slot", mapValues(args.ids, selectSlot)));
  },
);

export const findByKey = schema.query((db, args: Address & { key: string; role?: string }) =>
  db
    .selectFrom("transcript_event")
    .select("json")
    .where(belongsToTranscript(args))
    .where("idempotency_key", "=", args.key)
    .where(sql<SqlBool>`coalesce(role, '') = coalesce(${args.role}, role, '')`)
    .orderBy("seq")
    .limit(1),
);

/** Selects NULL instead of the JSON of rows past the byte limit, so that a page loads no more than it may return. */
const selectJsonWithinLimit = (column: string, maxTotal: number) =>
  sql<string | null>`case when ${sql.ref(column)} <= ${maxTotal} then json end`.as("json");

export const readLogChunk = schema.query((db, args: SlotRange & { maxTotal: number }) =>
  db
    .selectFrom("transcript_event")
    .select([selectJsonWithinLimit("log_bytes", args.maxTotal), "log_bytes as total"])
    .where(isInRange(args))
    .orderBy("slot"),
);

export const readBranchChunk = schema.query(
  (db, args: TranscriptArgs & { afterSeq: number; limit: number; maxTotal: number }) =>
    selectVisible(db)
      .select([selectJsonWithinLimit("branch_bytes", args.maxTotal), "branch_bytes as total"])
      .where("transcript_id", "=", args.transcriptId)
      .where("seq", ">", args.afterSeq)
      .orderBy("seq")
      .limit(args.limit),
);

export const readTail = schema.query((db, args: Address & { beforeSeq: number; limit: number }) =>
  selectVisible(db)
    .select("json")
    .where(belongsToTranscript(args))
    .where("seq", "<", args.beforeSeq)
    .orderBy("seq", "desc")
    .limit(args.limit),
);

export const readActiveTail = schema.query(
  (db, args: Address & Omit<ActiveRange, "prefersOutline"> & { prefersOutline: number }) =>
    db
      .selectFrom("transcript_event")
      .leftJoin("transcript_outline", (join) =>
        join.on(sql<SqlBool>`event_slot = case when ${args.prefersOutline} = 1 then slot end`),
      )
      .select(["seq", "parent_seq as parentSeq"])
      .select(sql<string>`coalesce(outline, json)`.as("json"))
      .select(sql<number>`case when outline is null then 0 else 1 end`.as("isOutline"))
      .select(sql<string>`(select generation from transcript where ${isLive(args)})`.as("generation"))
      .where(belongsToTranscript(args))
      .where(isActive)
      .where("seq", ">", args.afterSeq)
      .where("seq", "<", args.beforeSeq)
      .orderBy("seq", "desc")
      .limit(args.limit),
);

export const listJson = schema.query((db, range: SlotRange) =>
  db.selectFrom("transcript_event").select("json").where(isInRange(range)).orderBy("slot"),
);

export type EventRow = Omit<StoredEvent, keyof Flags> & Flags;

const EVENT_COLUMNS = {
  seq: "integer",
  id: "text",
  parentSeq: "integer",
  parentId: "text",
  isNode: "integer",
  active: "integer",
  position: "integer",
  branchBytes: "integer",
  logBytes: "integer",
  role: "text",
  idempotencyKey: "text",
  json: "text",
} as const;

const selectSlot = (event: Address & { seq: number }): Expression<number> =>
  sql`${selectTranscriptId(event)} * ${sql.lit(MAX_EVENTS)} + ${event.seq}`;

export const insertOutlines = schema.rowQuery(
  { seq: "integer", outline: "text" },
  (db, event: Address & { seq: number; outline: string }) =>
    db.insertInto("transcript_outline").values({ event_slot: selectSlot(event), outline: event.outline }),
);

export const insert = schema.rowQuery(EVENT_COLUMNS, (db, event: Address & EventRow) =>
  db.insertInto("transcript_event").values({
    slot: selectSlot(event),
    transcript_id: selectTranscriptId(event),
    seq: event.seq,
    id: event.id,
    parent_seq: event.parentSeq,
    parent_id: event.parentId,
    is_node: event.isNode,
    active: event.active,
    position: event.position,
    branch_bytes: event.branchBytes,
    log_bytes: event.logBytes,
    role: event.role,
    idempotency_key: event.idempotencyKey,
    json: event.json,
  }),
);

export const deactivateAfter = schema.query((db, { transcriptId, seq }: TranscriptArgs & { seq: number }) =>
  db
    .updateTable("transcript_event")
    .set({ active: 0 })
    .where("transcript_id", "=", transcriptId)
    .where("seq", ">", seq)
    .where(isActive),
);

export const activateSlots = schema.query((db, { revived }: { revived: number[] }, { oneOf }) =>
  db.updateTable("transcript_event").set({ active: 1 }).where(oneOf("slot", revived)),
);

const removeEvents = schema.query((db, range: SlotRange) => db.deleteFrom("transcript_event").where(isInRange(range)));

const removeOutlines = schema.query((db, { from, to }: SlotRange) =>
  db.deleteFrom("transcript_outline").where(sql<SqlBool>`event_slot between ${from} and ${to}`),
);

export function* removeRange(range: SlotRange): Statements<void> {
  yield* removeEvents.send(range);
  yield* removeOutlines.send(range);
}
