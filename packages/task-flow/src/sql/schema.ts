import { defineSchema, type Generated } from "@oc/db";

interface Row {
  /** Insertion order. */
  seq: Generated<number>;
  id: string;
  owner_key: string;
  created_at: number;
  ended_at: number | null;
  json: string;
}

export interface Tables {
  task_flow: Row & { version: number; cancelling: number };
  task: Row & { flow_id: string; run_id: string | null; child_key: string | null; seen_at: number | null };
}

export const schema = defineSchema<Tables>({
  area: "task-flow",
  migrations: [
    ({ serial, text, integer, real }) => [
      `create table task_flow (
        seq ${serial},
        id ${text} not null unique,
        owner_key ${text} not null,
        version ${integer} not null,
        cancelling ${integer} not null,
        created_at ${real} not null,
        ended_at ${real},
        json ${text} not null
      )`,
      "create index task_flow_by_owner on task_flow (owner_key, created_at, seq)",
      "create index task_flow_cancelling on task_flow (cancelling) where cancelling = 1",
      "create index task_flow_by_end on task_flow (ended_at) where ended_at is not null",
      `create table task (
        seq ${serial},
        id ${text} not null unique,
        flow_id ${text} not null,
        owner_key ${text} not null,
        run_id ${text},
        child_key ${text},
        created_at ${real} not null,
        ended_at ${real},
        seen_at ${real},
        json ${text} not null
      )`,
      "create index task_by_flow on task (flow_id, created_at, seq)",
      "create index task_active_by_flow on task (flow_id, created_at, seq) where ended_at is null",
      "create index task_by_owner on task (owner_key, created_at, seq)",
      "create index task_by_run on task (run_id, created_at, seq) where run_id is not null",
      "create index task_by_child on task (child_key, created_at, seq) where child_key is not null",
      "create index task_by_sighting on task (seen_at) where seen_at is not null",
      "create index task_by_end on task (ended_at) where ended_at is not null",
    ],
  ],
});
