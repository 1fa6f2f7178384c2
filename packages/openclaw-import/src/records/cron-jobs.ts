import { omitUndefined } from "@oc/core";
import { createSqlSchedulerAdapter, insertImportedJob, type Job, MAX_RUNS_PER_JOB, type RunEntry } from "@oc/scheduler";
import type { RecordWriter } from "../record-writer.ts";
import type { Reporter } from "../reporter.ts";
import { parseObject } from "../source/parse-json.ts";
import type { SourceDatabase } from "../source/source-database.ts";
import { convertJob, type JobRow } from "./convert-job.ts";
import type { TaskRow } from "./flows.ts";

const FINISHED_RUNS =
  "WHERE runtime = 'cron' AND source_id = ? AND ended_at IS NOT NULL ORDER BY ended_at DESC LIMIT ?";

function toRunEntry(job: Job, row: TaskRow): RunEntry {
  const detail = parseObject<Partial<RunEntry>>(row.detail_json ?? "{}");
  const { delivered, deliveryStatus, deliveryError, sessionId, durationMs, nextRunAtMs, model, provider } = detail;
  return omitUndefined({
    action: "finished",
    jobId: job.id,
    agentId: job.agentId,
    runId: detail.runId ?? row.run_id ?? row.task_id,
    ts: row.ended_at ?? row.created_at,
    runAtMs: detail.runAtMs ?? row.started_at ?? undefined,
    status: detail.status ?? (row.status === "succeeded" ? "ok" : "error"),
    error: detail.error ?? row.error ?? undefined,
    summary: detail.summary ?? row.terminal_summary ?? undefined,
    sessionKey: row.child_session_key ?? undefined,
    ...{ delivered, deliveryStatus, deliveryError, sessionId, durationMs, nextRunAtMs, model, provider },
  });
}

/** Returns the job's history, oldest first. */
function readRuns(reporter: Reporter, source: SourceDatabase, job: Job): RunEntry[] {
  const runs: RunEntry[] = [];
  for (const row of source.select<TaskRow>("task_runs", FINISHED_RUNS, [job.id, MAX_RUNS_PER_JOB])) {
    try {
      runs.push(toRunEntry(job, row));
    } catch (error) {
      reporter.skipOrRethrow("cronRuns", row.task_id, error);
    }
  }
  return runs.reverse();
}

/** Imports the cron jobs with their ids, state and history, and lists the enabled ones in the report. */
export async function importCronJobs(writer: RecordWriter, source: SourceDatabase): Promise<void> {
  const { reporter } = writer;
  const adapter = createSqlSchedulerAdapter(writer.database);
  for (const row of source.select<JobRow>("cron_jobs", "ORDER BY sort_order")) {
    await writer.importRecord("cronJobs", row.job_id, async () => {
      if (await adapter.get(row.job_id)) return "existing";
      const now = Date.now();
      const { job, warning } = convertJob(row, now);
      const { nextRunAtMs } = job.state;
      const runs = readRuns(reporter, source, job);
      if (warning) reporter.warn(warning);
      if (job.enabled)
        reporter.findings.enabledJobs.push({
          id: job.id,
          name: job.name,
          nextRunAtMs,
          isOverdue: (nextRunAtMs ?? Infinity) <= now,
        });
      reporter.count("cronRuns", "imported", runs.length);
      return () => insertImportedJob(adapter, job, runs);
    });
  }
}
