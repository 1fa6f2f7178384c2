import { omitUndefined, parseDuration } from "@oc/core";
import type { Storage } from "@oc/host/storage";
import {
  createInputError,
  createNotFoundError,
  createScheduler,
  type Job,
  type JobPayload,
  type Schedule,
  type ScheduleInput,
  type Scheduler,
} from "@oc/scheduler";
import { formatTable, formatTime, type OutputOptions, printResult } from "../output.ts";
import { consoleLogger, resolveAgentOption, withService } from "../with-service.ts";

type TextOption = "at" | "every" | "cron" | "tz" | "message" | "systemEvent" | "agent" | "channel" | "to";

interface AddOptions extends OutputOptions, Partial<Record<TextOption, string>> {
  name: string;
  session?: Job["sessionTarget"];
  deliver: boolean;
}

const openScheduler = ({ database }: Storage): Scheduler => createScheduler({ db: database, logger: consoleLogger });

function parseSchedule({ at, every = "", cron, tz }: AddOptions): ScheduleInput {
  if ([at, every, cron].filter(Boolean).length !== 1)
    throw createInputError("schedule", "pass exactly one of --at, --every and --cron");
  if (cron) return { kind: "cron", expr: cron, tz };
  if (at) return { kind: "at", at, tz };
  if (tz !== undefined) throw createInputError("--tz", "it requires --cron or --at");
  // A number without a unit is ambiguous, so it is not a duration.
  const everyMs = /[a-z]\s*$/i.test(every) ? parseDuration(every, "ms") : undefined;
  if (everyMs === undefined) throw createInputError("--every", "it must be a duration such as 90s, 30m or 1d");
  return { kind: "every", everyMs };
}

function parsePayload({ message, systemEvent }: AddOptions): JobPayload {
  if (message !== undefined && systemEvent === undefined) return { kind: "agentTurn", message };
  if (systemEvent !== undefined && message === undefined) return { kind: "systemEvent", text: systemEvent };
  throw createInputError("payload", "pass exactly one of --message and --system-event");
}

function formatSchedule(schedule: Schedule): string {
  if (schedule.kind === "at") return `at ${schedule.at}`;
  return schedule.kind === "every" ? `every ${schedule.everyMs / 1000}s` : `${schedule.expr} ${schedule.tz ?? ""}`;
}

export function listJobs(options: OutputOptions & { all?: boolean }): Promise<void> {
  return withService(openScheduler, async (scheduler) => {
    const jobs = await scheduler.list({ includeDisabled: options.all });
    const rows = jobs.map(({ id, name, schedule, state }) => [
      id,
      formatSchedule(schedule),
      formatTime(state.nextRunAtMs) ?? "disabled",
      state.lastRunStatus,
      name,
    ]);
    printResult(jobs, options, () =>
      formatTable(["ID", "SCHEDULE", "NEXT RUN", "LAST RUN", "NAME"], rows, "There are no jobs."),
    );
  });
}

export function addJob(options: AddOptions): Promise<void> {
  return withService(openScheduler, async (scheduler, storage) => {
    const { name, session: sessionTarget, channel, to, deliver } = options;
    const mode = deliver ? "announce" : "none";
    const job = await scheduler.add({
      name,
      sessionTarget,
      agentId: options.agent && resolveAgentOption(storage, options),
      schedule: parseSchedule(options),
      payload: parsePayload(options),
      delivery: channel || to || !deliver ? omitUndefined({ mode, channel, to }) : undefined,
    });
    printResult(
      job,
      options,
      ({ id, state }) => `Added the job ${id}. Its first run is at ${formatTime(state.nextRunAtMs)}.`,
    );
  });
}

export function removeJob(id: string, options: OutputOptions): Promise<void> {
  return withService(openScheduler, async (scheduler) => {
    if (!(await scheduler.remove(id))) throw createNotFoundError(id);
    printResult({ ok: true, removed: true }, options, () => `Removed the job ${id}.`);
  });
}

export function requestRun(id: string, options: OutputOptions & { due?: boolean }): Promise<void> {
  return withService(openScheduler, async (scheduler) => {
    printResult(await scheduler.requestRun(id, options.due ? "due" : "force"), options, (result) =>
      "runId" in result ? `Queued the run ${result.runId}. A running host starts it.` : `Not queued: ${result.reason}.`,
    );
  });
}

export function listRuns(jobId: string | undefined, options: OutputOptions & { limit: number }): Promise<void> {
  return withService(openScheduler, async (scheduler) => {
    const { entries } = await scheduler.listRuns({ jobId, limit: options.limit });
    const rows = entries.map((run) => [
      formatTime(run.runAtMs),
      run.jobId,
      run.status,
      run.deliveryStatus,
      run.error ?? run.summary,
    ]);
    printResult(entries, options, () =>
      formatTable(["STARTED", "JOB", "STATUS", "DELIVERY", "RESULT"], rows, "There are no runs."),
    );
  });
}
