import { sql } from "@oc/db";
import type { LeaseToken } from "@oc/lease";
import { requireLease } from "@oc/lease/sql";
import type { Address, PendingChange } from "../port.ts";
import { schema } from "./schema.ts";

export const insertPending = schema.query(
  (db, { id, json, store, sessionId }: Address & { id: string; json: string }) =>
    db
      .insertInto("pending_turn")
      .values({ id, json, attempts: 1, store, session_id: sessionId })
      .onConflict((conflict) => conflict.doNothing()),
);

export const removePendingByTranscript = schema.query((db, { store, sessionId }: Address) =>
  db.deleteFrom("pending_turn").where("session_id", "=", sessionId).where("store", "=", store),
);

const list = schema.query((db, { failed }: { failed: number }) =>
  db.selectFrom("pending_turn").select(["id", "json", "attempts"]).where("failed", "=", failed).orderBy("rank"),
);

const countFailed = schema.query((db, _: object) =>
  db.selectFrom("pending_turn").select(sql<number>`count(*)`.as("total")).where("failed", "=", 1),
);

const listBetween = schema.query((db, { from, to }: { from: string; to: string }) =>
  db.selectFrom("pending_turn").selectAll().where("id", ">=", from).where("id", "<", to),
);

const incrementAttempts = schema.query((db, { id }: { id: string }) =>
  db
    .updateTable("pending_turn")
    .set((row) => ({ attempts: row("attempts", "+", 1) }))
    .where("id", "=", id)
    .where("failed", "!=", 1)
    .returning(["id", "json", "attempts"]),
);

const update = schema.query((db, { id, json, failed }: { id: string; json: string; failed: number }) =>
  db.updateTable("pending_turn").set({ json, failed }).where("id", "=", id),
);

const resubmit = schema.query((db, { id }: { id: string }) =>
  db.updateTable("pending_turn").set({ failed: 0 }).where("id", "=", id).where("failed", "!=", 0),
);

const remove = schema.query((db, { id }: { id: string }) => db.deleteFrom("pending_turn").where("id", "=", id));

export const listPending = schema.read(function* (prefix: string | undefined) {
  if (prefix === undefined) return yield* list.all({ failed: 0 });
  // "0" follows "/".
  const rows = yield* listBetween.all({ from: prefix, to: `${prefix.slice(0, -1)}0` });
  return rows.filter(({ failed }) => !failed).sort((a, b) => a.rank - b.rank);
});

export const listFailedPending = schema.read(() => list.all({ failed: 1 }));

export const countFailedPending = schema.read(function* () {
  return (yield* countFailed.first({}))?.total ?? 0;
});

export const savePending = schema.transaction(function* (
  { id, json, failed, address }: PendingChange,
  held: LeaseToken,
) {
  yield* requireLease(held);
  if (address) yield* insertPending.send({ ...address, id, json });
  yield* update.send({ id, json, failed: +failed });
});

export const resubmitPending = schema.write(function* (id: string) {
  return (yield* resubmit.run({ id })) > 0;
});

export const retryPending = schema.write((id: string) => incrementAttempts.first({ id }));

export const clearPending = schema.transaction(function* (id: string, held: LeaseToken) {
  yield* requireLease(held);
  yield* remove.send({ id });
});
