import { type Expression, type QueryCreator, type SqlBool, sql } from "@oc/db";
import type { StorageUsage, StoredBlob } from "../port.ts";
import { schema, type Tables } from "./schema.ts";

type NamespaceArgs = { namespaceId: string };
type TimedArgs = NamespaceArgs & { now: number };

const isLive = (now: number): Expression<SqlBool> => sql`(expires_at is null or expires_at > ${now})`;

const selectBlobs = (db: QueryCreator<Tables>, namespaceId: string) =>
  db
    .selectFrom("blob_entry")
    .select(["key", "json", "version", "size_bytes as sizeBytes", "created_at as createdAt", "expires_at as expiresAt"])
    .where("space", "=", namespaceId);

export const findInfo = schema.query((db, { namespaceId, key }: NamespaceArgs & { key: string }) =>
  selectBlobs(db, namespaceId).where("key", "=", key),
);

export const findLive = schema.query((db, { namespaceId, key, now }: TimedArgs & { key: string }) =>
  selectBlobs(db, namespaceId).select("bytes").where("key", "=", key).where(isLive(now)),
);

export const listLive = schema.query((db, { namespaceId, now }: TimedArgs) =>
  selectBlobs(db, namespaceId).where(isLive(now)).orderBy("version"),
);

export const listExpired = schema.query((db, { namespaceId, now }: TimedArgs) =>
  selectBlobs(db, namespaceId).where("expires_at", "<=", now),
);

export const findNextOldestLive = schema.query((db, { namespaceId, now, after }: TimedArgs & { after: number }) =>
  db
    .selectFrom("blob_entry")
    .select(["version", "size_bytes as sizeBytes"])
    .where("space", "=", namespaceId)
    .where("version", ">", after)
    .where(isLive(now))
    .orderBy("version")
    .limit(sql.lit(1)),
);

export const insertBlob = schema.query((db, blob: NamespaceArgs & StoredBlob & { bytes: Uint8Array }) =>
  db.insertInto("blob_entry").values({
    space: blob.namespaceId,
    version: blob.version,
    key: blob.key,
    size_bytes: blob.sizeBytes,
    created_at: blob.createdAt,
    expires_at: blob.expiresAt,
    json: blob.json,
    bytes: blob.bytes,
  }),
);

export const deleteVersions = schema.query(
  (db, { namespaceId, versions }: NamespaceArgs & { versions: readonly number[] }, { oneOf }) =>
    db
      .deleteFrom("blob_entry")
      .where("space", "=", namespaceId)
      .where(oneOf("version", versions))
      .returning(["version", "size_bytes as sizeBytes"]),
);

export const deleteAll = schema.query((db, { namespaceId }: NamespaceArgs) =>
  db.deleteFrom("blob_entry").where("space", "=", namespaceId),
);

/** Creates or increments a usage row, which locks it, and returns the updated row. */
export const addUsage = schema.query((db, { namespaceId, entries, bytes }: NamespaceArgs & StorageUsage) =>
  db
    .insertInto("blob_usage")
    .values({ space: namespaceId, entries, bytes, changes: 1 })
    .onConflict((conflict) =>
      conflict.column("space").doUpdateSet((row) => ({
        entries: row("blob_usage.entries", "+", entries),
        bytes: row("blob_usage.bytes", "+", bytes),
        changes: row("blob_usage.changes", "+", 1),
      })),
    )
    .returning(["entries", "bytes", "changes"]),
);
