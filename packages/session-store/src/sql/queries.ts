import { type Expression, type QueryCreator, type SqlBool, sql } from "@oc/db";
import type { LeaseToken } from "@oc/lease";
import { isLeaseHeld } from "@oc/lease/sql";
import type { IndexedFields, RowAddress } from "../port.ts";
import { schema, type Tables } from "./schema.ts";

type StoreArgs = { store: string };
type Content = RowAddress & { json: string; activeAt: number };

const matchesAddress = ({ store, key }: RowAddress): Expression<SqlBool> => sql`store = ${store} and key = ${key}`;

const selectPrunableRows = (db: QueryCreator<Tables>, store: string) =>
  db.selectFrom("session").where("store", "=", store).where("prunable", "=", sql.lit(1)).orderBy("active_at");

export const get = schema.query((db, address: RowAddress) =>
  db.selectFrom("session").select("json").where(matchesAddress(address)),
);

export const getBinding = schema.query((db, address: RowAddress) =>
  db.selectFrom("session").select("binding").where(matchesAddress(address)),
);

export const getIndexedFields = schema.query((db, address: RowAddress) =>
  db
    .selectFrom("session")
    .select(["session_id as sessionId", "previous_session_id as previousSessionId", "label", "prunable"])
    .where(matchesAddress(address)),
);

export const listStores = schema.query((db) => db.selectFrom("session").select("store").distinct());

export const list = schema.query((db, { store }: StoreArgs) =>
  db.selectFrom("session").select(["key", "json"]).where("store", "=", store).orderBy("key"),
);

export const listNewest = schema.query(
  (db, { store, prunable, limit }: StoreArgs & { prunable: number; limit: number }) =>
    db
      .selectFrom("session")
      .select(["key", "json"])
      .where("store", "=", store)
      .where("prunable", "=", prunable)
      .orderBy("active_at", "desc")
      .limit(limit),
);

const createFindQuery = (column: "session_id" | "previous_session_id" | "label") =>
  schema.query((db, { store, value }: StoreArgs & { value: string }) =>
    db.selectFrom("session").select(["key", "json"]).where("store", "=", store).where(column, "=", value),
  );

export const findBy = {
  sessionId: createFindQuery("session_id"),
  previousSessionId: createFindQuery("previous_session_id"),
  label: createFindQuery("label"),
};

export const upsert = schema.query(
  (db, row: Content & Omit<IndexedFields, "prunable"> & { prunable: number; binding?: string }) => {
    const { store, key, label, prunable, json } = row;
    const ids = { session_id: row.sessionId, previous_session_id: row.previousSessionId };
    const mutableColumns = { ...ids, label, prunable, active_at: row.activeAt };
    return db
      .insertInto("session")
      .values({ store, key, binding: row.binding, json, ...mutableColumns })
      .onConflict((conflict) =>
        conflict
          .columns(["store", "key"])
          .doUpdateSet(({ ref }) => ({ ...mutableColumns, json: ref("excluded.json") })),
      );
  },
);

/** Sets no other column, because SQLite rewrites the index of every column that an update sets. */
export const updateContent = schema.query((db, row: Content) =>
  db.updateTable("session").set({ json: row.json, active_at: row.activeAt }).where(matchesAddress(row)),
);

export const replaceContent = schema.query((db, row: Content & LeaseToken & { expectedJson: string }) =>
  db
    .updateTable("session")
    .set({ json: row.json, active_at: row.activeAt })
    .where(matchesAddress(row))
    .where("json", "=", row.expectedJson)
    .where(isLeaseHeld(row)),
);

export const markActive = schema.query((db, row: RowAddress & { activeAt: number }) =>
  db
    .updateTable("session")
    .set({ active_at: row.activeAt })
    .where(matchesAddress(row))
    .where("active_at", "<", row.activeAt),
);

export const remove = schema.query((db, address: RowAddress) =>
  db.deleteFrom("session").where(matchesAddress(address)),
);

export const addPast = schema.query((db, { store, key, sessionId }: RowAddress & { sessionId: string }) =>
  db
    .insertInto("session_past")
    .values({ store, key, session_id: sessionId })
    .onConflict((conflict) => conflict.doNothing()),
);

export const listPast = schema.query((db, address: RowAddress) =>
  db.selectFrom("session_past").select("session_id as sessionId").where(matchesAddress(address)),
);

export const removePast = schema.query((db, address: RowAddress) =>
  db.deleteFrom("session_past").where(matchesAddress(address)),
);

export const addUsage = schema.query((db, { store, prunable }: StoreArgs & { prunable: number }) =>
  db
    .insertInto("session_usage")
    .values({ store, prunable })
    .onConflict((conflict) =>
      conflict.column("store").doUpdateSet((row) => ({ prunable: row("session_usage.prunable", "+", prunable) })),
    ),
);

export const getUsage = schema.query((db, { store }: StoreArgs) =>
  db
    .selectFrom("session_usage")
    .select(["prunable", selectPrunableRows(db, store).select("active_at").limit(sql.lit(1)).as("oldestAt")])
    .where("store", "=", store),
);

export const listOldest = schema.query((db, { store, limit }: StoreArgs & { limit: number }) =>
  selectPrunableRows(db, store).select(["key", "session_id as sessionId", "active_at as activeAt"]).limit(limit),
);
