import { type QueryCreator, type SqlBool, sql } from "@oc/db";
import type { JobChange, JobRow, RunQuery } from "../port.ts";
import { schema, type Tables } from "./schema.ts";

type Db = QueryCreator<Tables>;

type Revision = { id: string; revision: number | null };

const selectJobs = (db: Db) =>
  db.selectFrom("cron_job").select(["job_id as id", "revision", "due_at as dueAt", "owner_key as ownerKey", "body"]);

export const insertJob = schema.query((db, { id, revision, dueAt, ownerKey, body }: JobRow) =>
  db.insertInto("cron_job").values({ job_id: id, revision, due_at: dueAt, owner_key: ownerKey, body }),
);

export const getJob = schema.query((db, { id }: { id: string }) => selectJobs(db).where("job_id", "=", id));

export const listJobsAfter = schema.query((db, { afterId, limit }: { afterId: string; limit: number }) =>
  selectJobs(db).where("job_id", ">", afterId).orderBy("job_id").limit(limit),
);

export const listOwnedJobs = schema.query((db, { ownerKey }: { ownerKey: string }) =>
  selectJobs(db).where("owner_key", "=", ownerKey),
);

export const countJobs = schema.query((db, _: object) =>
  db.selectFrom("cron_job").select(sql<number>`count(*)`.as("total")),
);

export const countScheduledJobs = schema.query((db, _: object) =>
  db.selectFrom("cron_job").select(sql<number>`count(*)`.as("total")).where("due_at", "is not", null),
);

export const listScheduled = schema.query((db, { limit }: { limit: number }) =>
  selectJobs(db).where("due_at", "is not", null).orderBy("due_at").orderBy("job_id").limit(limit),
);

export const listUnscheduled = schema.query((db, { limit }: { limit: number }) =>
  selectJobs(db).where("due_at", "is", null).orderBy("job_id").limit(limit),
);

export const listEarliest = schema.query((db, { limit }: { limit: number }, { now }) =>
  selectJobs(db).select(now.as("now")).where("due_at", ">=", sql.lit(0)).orderBy("due_at").limit(limit),
);

export const replaceJobs = schema.rowQuery(
  { id: "text", revision: "integer", dueAt: "integer", body: "text" },
  (db, job: Revision & Pick<JobRow, "dueAt" | "body">) =>
    db
      .updateTable("cron_job")
      .set({ revision: sql`revision + 1`, due_at: job.dueAt, body: job.body })
      .where("job_id", "=", job.id)
      .where("revision", "=", job.revision as number),
);

export const deleteJobs = schema.rowQuery({ id: "text", revision: "integer" }, (db, { id, revision }: Revision) =>
  db
    .deleteFrom("cron_job")
    .where("job_id", "=", id)
    .where("revision", "=", revision as number),
);

export const insertRuns = schema.rowQuery(
  {
    id: "text",
    sequence: "integer",
    runId: "text",
    status: "text",
    endedAt: "integer",
    body: "text",
    sessionKey: "text",
  },
  (db, run: { id: string } & NonNullable<JobChange["run"]>) =>
    db
      .insertInto("cron_run")
      .values({
        job_id: run.id,
        sequence: run.sequence,
        run_id: run.runId,
        status: run.status,
        ended_at: run.endedAt,
        body: run.body,
        session_key: run.sessionKey,
      })
      .onConflict((conflict) => conflict.doNothing()),
);

export const pruneRuns = schema.query((db, { id, sequence }: { id: string; sequence: number }) =>
  db.deleteFrom("cron_run").where("job_id", "=", id).where("sequence", "<=", sequence),
);

/** Returns the greatest job id among the `limit` runs that follow `afterId`. */
export const findLastRunJob = schema.query((db, { afterId, limit }: { afterId: string; limit: number }) =>
  db
    .selectFrom(
      db
        .selectFrom("cron_run")
        .select("job_id")
        .where("job_id", ">", afterId)
        .orderBy("job_id")
        .limit(limit)
        .as("runs"),
    )
    .select(sql<string | null>`max(job_id)`.as("lastId")),
);

/** The addition prevents the use of `cron_run_ended`, which would read the old runs of every job. */
export const deleteOrphanedRuns = schema.query(
  (db, { afterId, lastId, endedBefore }: { afterId: string; lastId: string; endedBefore: number }, { inResults }) =>
    db
      .deleteFrom("cron_run")
      .where(sql<SqlBool>`ended_at + 0 < ${endedBefore}`)
      .where(
        inResults(
          "job_id",
          sql`(select job_id from (select distinct job_id from cron_run where job_id > ${afterId} and job_id <= ${lastId}) as ids
            where (select 1 from cron_job where cron_job.job_id = ids.job_id) is null)`,
        ),
      ),
);

export const deleteSessionRuns = schema.query((db, { sessionKey }: { sessionKey: string }) =>
  db.deleteFrom("cron_run").where("session_key", "=", sessionKey),
);

/** The condition of the index `cron_run_unsuccessful`. */
const IS_UNSUCCESSFUL = "status <> 'ok'";

export const countUnsuccessfulRuns = schema.query((db, _: object) =>
  db.selectFrom("cron_run").select(sql<number>`count(*)`.as("total")).where(sql.raw<SqlBool>(IS_UNSUCCESSFUL)),
);

/** `indexedField` is the argument that selects a range of an index. */
function defineRunQueries(indexedField?: "jobId" | "status") {
  const selectRuns = (db: Db, { jobId = "", status = "error" }: RunQuery) =>
    db
      .selectFrom("cron_run")
      .$if(indexedField === "jobId", (select) => select.where("job_id", "=", jobId))
      .$if(indexedField === "status", (select) =>
        select.where(sql.raw<SqlBool>(IS_UNSUCCESSFUL)).where("status", "=", status),
      );
  const selectMatches = (db: Db, query: RunQuery) =>
    selectRuns(db, query).where(
      sql<SqlBool>`run_id = coalesce(${query.runId}, run_id) and status = coalesce(${query.status}, status)`,
    );
  return {
    /** Ignores the other arguments, and so reads only an index. */
    countAll: schema.query((db, query: RunQuery) => selectRuns(db, query).select(sql<number>`count(*)`.as("total"))),
    count: schema.query((db, query: RunQuery) => selectMatches(db, query).select(sql<number>`count(*)`.as("total"))),
    list: schema.query((db, query: RunQuery) =>
      selectMatches(db, query)
        .select("body")
        .$if(indexedField !== "jobId", (select) => select.orderBy("ended_at", "desc"))
        .orderBy("sequence", "desc")
        .limit(query.limit)
        .offset(query.offset),
    ),
  };
}

export const runsOfJob = defineRunQueries("jobId");
export const unsuccessfulRuns = defineRunQueries("status");
export const runsOfAllJobs = defineRunQueries();
