import { defineSchema } from "@oc/db";

export interface Tables {
  blob_entry: {
    space: string;
    version: number;
    key: string;
    size_bytes: number;
    created_at: number;
    expires_at: number | null;
    json: string;
    /** The last column, so that SQLite can read the others without loading it. */
    bytes: Uint8Array;
  };
  /** Stored totals and a change counter: one row per namespace, and one per plugin with the id `<pluginId>/`. */
  blob_usage: { space: string; entries: number; bytes: number; changes: number };
}

export const schema = defineSchema<Tables>({
  area: "blob-store",
  backup: {
    omit: { blob_entry: "expires_at is not null" },
    repair: [
      `update blob_usage set (entries, bytes) =
        (select count(*), coalesce(sum(size_bytes), 0) from blob_entry where blob_entry.space = blob_usage.space)`,
      // The id of a namespace row is its plugin row's id followed by the namespace name.
      `update blob_usage set (entries, bytes) = (
        select coalesce(sum(entries), 0), coalesce(sum(bytes), 0) from blob_usage as part
        where rtrim(part.space, replace(part.space, '/', '')) = blob_usage.space and part.space <> blob_usage.space
      ) where space like '%/'`,
    ],
  },
  migrations: [
    ({ text, integer, bytes }) => [
      `create table blob_entry (
        space ${text} not null,
        version ${integer} not null,
        key ${text} not null,
        size_bytes ${integer} not null,
        created_at ${integer} not null,
        expires_at ${integer},
        json ${text} not null,
        bytes ${bytes} not null,
        primary key (space, key)
      )`,
      "create index blob_entry_by_age on blob_entry (space, version, expires_at, size_bytes)",
      "create index blob_entry_by_expiry on blob_entry (space, expires_at) where expires_at is not null",
      `create table blob_usage (
        space ${text} primary key,
        entries ${integer} not null,
        bytes ${integer} not null,
        changes ${integer} not null
      )`,
    ],
  ],
});
