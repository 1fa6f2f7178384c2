import { type Expression, type SqlBool, sql } from "@oc/db";
import { isLeaseFree } from "@oc/lease/sql";
import { MAX_EVENTS } from "../limits.ts";
import type { Address, Head } from "../port.ts";
import { schema } from "./schema.ts";

export const isLive = ({ store, sessionId }: Address): Expression<SqlBool> =>
  sql`store = ${store} and session_id = ${sessionId} and archived_at is null`;

export const find = schema.query((db, address: Address) =>
  db
    .selectFrom("transcript")
    .select(["id", "generation", "length", "written_at as writtenAt", "state"])
    .where(isLive(address)),
);

export const list = schema.query((db, { store }: { store: string }) =>
  db
    .selectFrom("transcript")
    .select(["session_id as sessionId", "written_at as writtenAt"])
    .where("store", "=", store)
    .where("archived_at", "is", null),
);

export const insert = schema.query((db, { store, sessionId, generation, length, writtenAt, state }: Address & Head) =>
  db
    .insertInto("transcript")
    .values({ store, session_id: sessionId, generation, length, written_at: writtenAt, state })
    .onConflict((conflict) => conflict.doNothing()),
);

export const compareAndSet = schema.query((db, head: Address & Head & { oldGeneration: string; oldLength: number }) =>
  db
    .updateTable("transcript")
    .set({ generation: head.generation, length: head.length, written_at: head.writtenAt, state: head.state })
    .where(isLive(head))
    .where("generation", "=", head.oldGeneration)
    .where("length", "=", head.oldLength),
);

export const findIfLeaseFree = schema.query((db, { name, now }: { name: string; now?: number }, fragments) =>
  db.selectNoFrom(sql.lit(1).as("isFree")).where(isLeaseFree(name, now, fragments)),
);

export const lock = schema.query((db, address: Address, { locking }) =>
  locking(db.selectFrom("transcript").select("id").where(isLive(address))),
);

export const remove = schema.query((db, address: Address) =>
  db.deleteFrom("transcript").where(isLive(address)).returning("id"),
);

export const archive = schema.query((db, args: Address & { archivedAt: number }) =>
  db.updateTable("transcript").set({ archived_at: args.archivedAt }).where(isLive(args)),
);

export const listArchives = schema.query((db, { store }: { store: string }) =>
  db
    .selectFrom("transcript")
    .select(["id as archiveId", "session_id as sessionId", sql<number>`archived_at`.as("archivedAt"), "length"])
    .where("store", "=", store)
    .where("archived_at", "is not", null)
    .orderBy("id"),
);

export const removeArchive = schema.query((db, { archiveId }: { archiveId: number }) =>
  db.deleteFrom("transcript").where("id", "=", archiveId).where("archived_at", "is not", null),
);

export const listSizes = schema.query((db, _: object) =>
  db
    .selectFrom("transcript as head")
    .innerJoin("transcript_event as last", (join) =>
      join.on(sql<SqlBool>`last.slot = head.id * ${sql.lit(MAX_EVENTS)} + head.length - 1`),
    )
    .select([
      "head.id as archiveId",
      "head.store",
      "head.session_id as sessionId",
      "head.archived_at as archivedAt",
      "head.written_at as writtenAt",
      "last.log_bytes as bytes",
    ]),
);
