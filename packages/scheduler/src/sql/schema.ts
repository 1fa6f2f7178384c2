import { defineSchema } from "@oc/db";

export interface Tables {
  cron_job: { job_id: string; revision: number; due_at: number | null; owner_key: string | null; body: string };
  cron_run: {
    job_id: string;
    sequence: number;
    run_id: string;
    status: string;
    ended_at: number;
    session_key: string | null;
    body: string;
  };
}

/** The scheduler's tables, for backups. */
export const schema = defineSchema<Tables>({
  area: "scheduler",
  migrations: [
    ({ text, integer }) => [
      `create table cron_job (
        job_id ${text} not null primary key,
        revision ${integer} not null,
        due_at ${integer},
        owner_key ${text},
        body ${text} not null
      )`,
      "create index cron_job_due on cron_job (due_at) where due_at is not null",
      "create index cron_job_owner on cron_job (owner_key) where owner_key is not null",
      `create table cron_run (
        job_id ${text} not null,
        sequence ${integer} not null,
        run_id ${text} not null,
        status ${text} not null,
        ended_at ${integer} not null,
        session_key ${text},
        body ${text} not null,
        primary key (job_id, sequence)
      )`,
      "create index cron_run_ended on cron_run (ended_at, sequence)",
      "create index cron_run_unsuccessful on cron_run (status, ended_at, sequence) where status <> 'ok'",
      "create index cron_run_session on cron_run (session_key) where session_key is not null",
    ],
  ],
});
