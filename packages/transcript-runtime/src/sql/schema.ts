import { defineSchema, type Generated } from "@oc/db";
import { leaseSchema } from "@oc/lease/sql";

export interface Tables {
  /** The head rows. Archiving only sets `archived_at`, so it is one small write for a log of any length. */
  transcript: {
    id: Generated<number>;
    store: string;
    session_id: string;
    archived_at: number | null;
    generation: string;
    length: number;
    written_at: number;
    state: string;
  };
  transcript_event: {
    /** `transcript_id * MAX_EVENTS + seq`, which orders each log in the primary key without a separate index. */
    slot: number;
    transcript_id: number;
    seq: number;
    id: string | null;
    parent_seq: number | null;
    parent_id: string | null;
    is_node: number;
    active: number;
    position: number;
    branch_bytes: number;
    log_bytes: number;
    role: string | null;
    idempotency_key: string | null;
    json: string;
  };
  /** It has its own table, because SQLite reads a whole long value to reach a later column. */
  transcript_outline: { event_slot: number; outline: string };
  pending_turn: {
    rank: Generated<number>;
    id: string;
    attempts: number;
    json: string;
    /** 1 for a dead letter. */
    failed: Generated<number>;
    /** The transcript whose removal deletes the record. Null in a record of format 1. */
    store: string | null;
    session_id: string | null;
  };
}

export const schema = defineSchema<Tables>({
  area: "transcript",
  requires: [leaseSchema],
  migrations: [
    ({ serial, text, integer }) => [
      `create table transcript (
        id ${serial},
        store ${text} not null,
        session_id ${text} not null,
        archived_at ${integer},
        generation ${text} not null,
        length ${integer} not null,
        written_at ${integer} not null,
        state ${text} not null
      )`,
      "create unique index transcript_live on transcript (store, session_id) where archived_at is null",
      "create index transcript_archived on transcript (store, id) where archived_at is not null",
      `create table transcript_event (
        slot ${integer} primary key,
        transcript_id ${integer} not null,
        seq ${integer} not null,
        id ${text},
        parent_seq ${integer},
        parent_id ${text},
        is_node ${integer} not null,
        active ${integer} not null,
        position ${integer} not null,
        branch_bytes ${integer} not null,
        log_bytes ${integer} not null,
        role ${text},
        idempotency_key ${text},
        json ${text} not null
      )`,
      "create index transcript_event_by_id on transcript_event (transcript_id, id)",
      "create index transcript_event_active on transcript_event (transcript_id, seq) where active = 1",
      `create index transcript_event_by_key on transcript_event (transcript_id, idempotency_key, seq)
        where idempotency_key is not null`,
      `create table pending_turn (rank ${serial}, id ${text} not null unique, attempts ${integer} not null, json ${text} not null)`,
    ],
    ({ text, integer }) => [
      `create table transcript_outline (event_slot ${integer} primary key, outline ${text} not null)`,
      `alter table pending_turn add column failed ${integer} not null default 0`,
      `alter table pending_turn add column store ${text}`,
      `alter table pending_turn add column session_id ${text}`,
      "create index pending_turn_by_state on pending_turn (failed, rank)",
      "create index pending_turn_by_transcript on pending_turn (session_id, store)",
    ],
  ],
});
