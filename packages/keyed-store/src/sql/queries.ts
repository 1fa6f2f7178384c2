import { type Expression, type Fragments, type QueryCreator, type SqlBool, sql } from "@oc/db";
import type { KeyRange, Quota, StoredEntry } from "../port.ts";
import { schema, type Tables } from "./schema.ts";

type NamespaceArgs = { namespaceId: string };
type TimedArgs = NamespaceArgs & { now: number };

/** `total` is the id of the plugin's usage row. */
export type UsageArgs = NamespaceArgs & { total: string };

const selectUsage = (space: string): Expression<number> =>
  sql`(select entries from keyed_usage as usage where usage.space = ${space})`;

const buildUsageUpdate = (db: QueryCreator<Tables>, { namespaceId, total }: UsageArgs, added: Expression<unknown>) =>
  db
    .updateTable("keyed_usage")
    .set({ entries: sql`entries + ${added}` })
    .where("space", "in", [namespaceId, total]);

const isLive = (now: number): Expression<SqlBool> => sql`(expires_at is null or expires_at > ${now})`;

export const findLive = schema.query((db, { namespaceId, key, now }: TimedArgs & { key: string }) =>
  db
    .selectFrom("keyed_entry")
    .select("json")
    .where("space", "=", namespaceId)
    .where("key", "=", key)
    .where(isLive(now)),
);

export const findManyLive = schema.query(
  (db, { namespaceId, keys, now }: TimedArgs & { keys: readonly string[] }, { oneOf }) =>
    db
      .selectFrom("keyed_entry")
      .select(["key", "json"])
      .where("space", "=", namespaceId)
      .where(oneOf("key", keys))
      .where(isLive(now)),
);

const selectLive = (db: QueryCreator<Tables>, { namespaceId, now }: TimedArgs) =>
  db
    .selectFrom("keyed_entry")
    .select(["key", "json", "created_at as createdAt", "expires_at as expiresAt"])
    .where("space", "=", namespaceId)
    .where(isLive(now));

export const listLive = schema.query((db, args: TimedArgs) => selectLive(db, args).orderBy("rank"));

const defineRangeQuery = (order: KeyRange["order"]) =>
  schema.query((db, args: TimedArgs & Omit<KeyRange, "order">) =>
    selectLive(db, args)
      .where("key", ">=", args.keyStartInclusive)
      .where("key", "<", args.keyEndExclusive)
      .orderBy("key", order)
      .limit(args.limit),
  );

export const listLiveRange = { asc: defineRangeQuery("asc"), desc: defineRangeQuery("desc") };

export const countLive = schema.query((db, { namespaceId, now }: TimedArgs) => {
  const expired = db
    .selectFrom("keyed_entry")
    .select(sql`count(*)`.as("n"))
    .where("space", "=", namespaceId)
    .where("expires_at", "<=", now);
  return db
    .selectFrom("keyed_usage")
    .select(sql<number>`entries - ${expired}`.as("entries"))
    .where("space", "=", namespaceId);
});

/** Selects the state that a write needs in one round trip. It returns no row for a namespace that was never written. */
export const findKeyState = schema.query((db, { namespaceId, key }: NamespaceArgs & { key: string }) =>
  db
    .selectFrom("keyed_usage as usage")
    .leftJoin("keyed_entry as entry", (join) => join.onRef("entry.space", "=", "usage.space").on("entry.key", "=", key))
    .select(["usage.entries", "entry.id", "entry.json", "entry.expires_at as expiresAt"])
    .select(
      db
        .selectFrom("keyed_entry")
        .select((row) => row.fn.min("expires_at").as("first"))
        .where("space", "=", namespaceId)
        .where("expires_at", "is not", null)
        .as("firstExpiry"),
    )
    .where("usage.space", "=", namespaceId),
);

const selectOldestId = (namespaceId: string): Expression<number> =>
  sql`(select id from keyed_entry where space = ${namespaceId} order by rank limit 1)`;

const selectNextRank = (namespaceId: string): Expression<number> =>
  sql`(select coalesce(max(rank), 0) + 1 from keyed_entry where space = ${namespaceId})`;

type UpsertArgs = TimedArgs & Omit<StoredEntry, "createdAt"> & { offset: number; replacesLive: number };

/** With `replacesLive: 0`, it leaves a live entry unchanged. */
const buildUpsert = (db: QueryCreator<Tables>, args: UpsertArgs) =>
  db
    .insertInto("keyed_entry")
    .values({
      space: args.namespaceId,
      rank: sql`${selectNextRank(args.namespaceId)} + ${args.offset}`,
      key: args.key,
      json: args.json,
      created_at: args.now,
      expires_at: args.expiresAt,
    })
    .onConflict((conflict) =>
      conflict
        .columns(["space", "key"])
        .doUpdateSet(({ ref }) => ({
          rank: ref("excluded.rank"),
          json: ref("excluded.json"),
          created_at: ref("excluded.created_at"),
          expires_at: ref("excluded.expires_at"),
        }))
        .where(sql<SqlBool>`(${args.replacesLive} = 1 or keyed_entry.expires_at <= ${args.now})`),
    );

const ENTRY_COLUMNS = { key: "text", json: "text", expiresAt: "integer", offset: "integer" } as const;

export const upsertEntries = schema.rowQuery(ENTRY_COLUMNS, buildUpsert);

export const upsertEntriesReturningKeys = schema.rowQuery(ENTRY_COLUMNS, (db, args: UpsertArgs) =>
  buildUpsert(db, args).returning("key"),
);

/** Overwrites the row with `id` or, if `id` is null, the oldest row. */
export const overwriteEntry = schema.query(
  (db, entry: TimedArgs & Omit<StoredEntry, "createdAt"> & { id: number | null }) =>
    db
      .updateTable("keyed_entry")
      .set({
        rank: selectNextRank(entry.namespaceId),
        key: entry.key,
        json: entry.json,
        created_at: entry.now,
        expires_at: entry.expiresAt,
      })
      .where("id", "=", sql<number>`coalesce(${entry.id}, ${selectOldestId(entry.namespaceId)})`),
);

export const deleteEntry = schema.query((db, { id }: { id: number }) =>
  db.deleteFrom("keyed_entry").where("id", "=", id),
);

/** Defines the statements that delete the rows of `selectIds` and, before that, subtract their count from the usage. */
function defineRemoval<Args extends UsageArgs>(selectIds: (args: Args, fragments: Fragments) => Expression<unknown>) {
  return {
    subtractUsage: schema.query((db, args: Args, fragments) =>
      buildUsageUpdate(db, args, sql`-(select count(*) from ${selectIds(args, fragments)} as removed)`),
    ),
    deleteRows: schema.query((db, args: Args, fragments) =>
      db.deleteFrom("keyed_entry").where(fragments.inResults("id", selectIds(args, fragments))),
    ),
    deleteRowsReturningKeys: schema.query((db, args: Args, fragments) =>
      db
        .deleteFrom("keyed_entry")
        .where(fragments.inResults("id", selectIds(args, fragments)))
        .returning("key"),
    ),
  };
}

const PURGE_BATCH_SIZE = 256;

export const expiredEntries = defineRemoval(
  ({ namespaceId, now }: UsageArgs & TimedArgs) =>
    sql`(select id from keyed_entry where space = ${namespaceId} and expires_at <= ${now} order by expires_at limit ${sql.lit(PURGE_BATCH_SIZE)})`,
);

export const liveEntries = defineRemoval(
  ({ namespaceId, now, keys }: UsageArgs & TimedArgs & { keys: readonly string[] }, { oneOf }) =>
    sql`(select id from keyed_entry where space = ${namespaceId} and ${oneOf("key", keys)} and ${isLive(now)})`,
);

type ExcessArgs = UsageArgs & { keepCount: number };

const selectExcessCount = ({ namespaceId, keepCount }: ExcessArgs, { greatest }: Fragments): Expression<number> =>
  greatest(sql`${selectUsage(namespaceId)} - ${keepCount}`, sql.lit(0));

export const deleteExcess = schema.query((db, args: ExcessArgs, fragments) => {
  const oldest = sql`(select id from keyed_entry where space = ${args.namespaceId} order by rank limit ${selectExcessCount(args, fragments)})`;
  return db.deleteFrom("keyed_entry").where(fragments.inResults("id", oldest));
});

export const subtractExcess = schema.query((db, args: ExcessArgs, fragments) =>
  buildUsageUpdate(db, args, sql`-(select ${selectExcessCount(args, fragments)})`),
);

const countPresentKeys = (namespaceId: string, keys: readonly string[], { oneOf }: Fragments): Expression<number> =>
  sql`(select count(*) from keyed_entry where space = ${namespaceId} and ${oneOf("key", keys)})`;

export const addAbsentKeys = schema.query(
  (db, args: UsageArgs & { keys: readonly string[]; keyCount: number }, fragments) =>
    buildUsageUpdate(
      db,
      args,
      sql`(select ${args.keyCount} - ${countPresentKeys(args.namespaceId, args.keys, fragments)})`,
    ),
);

/**
 * Matches if the plugin is within its limit, and the namespace either is too or can evict. It cannot while it has an
 * expired entry. Nor can it for `conditionalKeys` if one of them is among the oldest, or if it was already over its limit.
 */
export const findIfWithinQuota = schema.query(
  (
    db,
    args: UsageArgs &
      TimedArgs &
      Omit<Quota, "evict"> & { evicts: number; conditionalKeys: readonly string[]; conditionalCount: number },
    fragments,
  ) => {
    const { namespaceId } = args;
    const excessCount = selectExcessCount({ namespaceId, total: args.total, keepCount: args.maxInSpace }, fragments);
    const oldest = sql`(select key from keyed_entry where space = ${namespaceId} order by rank limit ${excessCount})`;
    const evictsConditionalKey = sql`exists (select 1 from ${oldest} as oldest where ${fragments.oneOf("key", args.conditionalKeys)})`;
    const addedCount = sql`${args.conditionalCount} - ${countPresentKeys(namespaceId, args.conditionalKeys, fragments)}`;
    const wasWithinLimit = sql`(${args.conditionalCount} = 0 or entries - (${addedCount}) <= ${args.maxInSpace})`;
    return db
      .selectFrom("keyed_usage")
      .select("entries")
      .where("space", "=", namespaceId)
      .where(sql<SqlBool>`${selectUsage(args.total)} <= ${args.maxInPlugin}`)
      .where(
        sql<SqlBool>`(entries <= ${args.maxInSpace} or (${args.evicts} = 1 and not ${hasExpired(args.now)} and not ${evictsConditionalKey} and ${wasWithinLimit}))`,
      );
  },
);

export const deleteAll = schema.query((db, { namespaceId }: NamespaceArgs) =>
  db.deleteFrom("keyed_entry").where("space", "=", namespaceId),
);

export const lockUsage = schema.query((db, { namespaceId }: NamespaceArgs, { locking }) =>
  locking(db.selectFrom("keyed_usage").select("entries").where("space", "=", namespaceId)),
);

export const insertUsage = schema.query((db, { namespaceId, total, pluginId }: UsageArgs & { pluginId: string }) =>
  db
    .insertInto("keyed_usage")
    .values([total, namespaceId].map((space) => ({ space, plugin_id: pluginId, entries: 0 })))
    .onConflict((conflict) => conflict.doNothing()),
);

export const addUsage = schema.query((db, args: UsageArgs & { added: number }) =>
  buildUsageUpdate(db, args, sql`${args.added}`),
);

const hasExpired = (now: number): Expression<SqlBool> =>
  sql`exists (select 1 from keyed_entry where keyed_entry.space = keyed_usage.space and expires_at <= ${now})`;

export const findSiblingWithExpired = schema.query((db, { pluginId, now }: { pluginId: string; now: number }) =>
  db
    .selectFrom("keyed_usage")
    .select(["space as id", "plugin_id as pluginId"])
    .where("plugin_id", "=", pluginId)
    .where(hasExpired(now))
    .limit(sql.lit(1)),
);

export const listNamespacesWithExpired = schema.query((db, { now }: { now: number }) =>
  db.selectFrom("keyed_usage").select(["space as id", "plugin_id as pluginId"]).where(hasExpired(now)),
);
