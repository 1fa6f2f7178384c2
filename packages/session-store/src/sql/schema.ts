import { defineSchema } from "@oc/db";
import { leaseSchema } from "@oc/lease/sql";
import { transcriptSchema } from "@oc/transcript-runtime/sql";

export interface Tables {
  session: {
    store: string;
    key: string;
    session_id: string;
    previous_session_id: string | null;
    label: string | null;
    prunable: number;
    active_at: number;
    binding: string | null;
    json: string;
  };
  /** The previous `sessionId`s of each key. */
  session_past: { store: string; key: string; session_id: string };
  session_usage: { store: string; prunable: number };
}

export const schema = defineSchema<Tables>({
  area: "session",
  requires: [leaseSchema, transcriptSchema],
  migrations: [
    ({ text, integer, real, keyedTable }) => [
      `create table session (
        store ${text} not null,
        key ${text} not null,
        session_id ${text} not null,
        previous_session_id ${text},
        label ${text},
        prunable ${integer} not null,
        active_at ${real} not null,
        binding ${text},
        json ${text} not null,
        primary key (store, key)
      )`,
      "create index session_by_id on session (store, session_id)",
      "create index session_by_previous on session (store, previous_session_id) where previous_session_id is not null",
      "create index session_by_label on session (store, label) where label is not null",
      "create index session_by_age on session (store, prunable, active_at)",
      `create table session_past (
        store ${text} not null,
        key ${text} not null,
        session_id ${text} not null,
        primary key (store, key, session_id)
      ) ${keyedTable}`,
      `create table session_usage (store ${text} primary key, prunable ${integer} not null) ${keyedTable}`,
    ],
  ],
});
