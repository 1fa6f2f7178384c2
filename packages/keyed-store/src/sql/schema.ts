import { defineSchema, type Generated } from "@oc/db";

export interface Tables {
  keyed_entry: {
    id: Generated<number>;
    /** The write order within the namespace. A rewritten entry gets a new rank. */
    rank: number;
    space: string;
    key: string;
    created_at: number;
    expires_at: number | null;
    json: string;
  };
  /** Entry counts, including expired entries: one row per namespace, and one per plugin with the id `<pluginId>/`. */
  keyed_usage: { space: string; plugin_id: string; entries: number };
}

export const schema = defineSchema<Tables>({
  area: "keyed-store",
  migrations: [
    ({ serial, text, integer }) => [
      `create table keyed_entry (
        id ${serial},
        rank ${integer} not null,
        space ${text} not null,
        key ${text} not null,
        created_at ${integer} not null,
        expires_at ${integer},
        json ${text} not null
      )`,
      "create unique index keyed_entry_by_key on keyed_entry (space, key)",
      "create index keyed_entry_by_age on keyed_entry (space, rank)",
      "create index keyed_entry_by_expiry on keyed_entry (space, expires_at) where expires_at is not null",
      `create table keyed_usage (space ${text} primary key, plugin_id ${text} not null, entries ${integer} not null)`,
      "create index keyed_usage_by_plugin on keyed_usage (plugin_id)",
    ],
  ],
});
