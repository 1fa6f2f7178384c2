import type { Agent } from "@oc/agent";
import { type ConfigService, qualifySession } from "@oc/config";
import { normalizeAgentId, omitNullish } from "@oc/core";
import {
  createNotFoundError,
  type Job,
  type JobInput,
  type JobPage,
  type JobPatch,
  parseFields,
  type Scheduler,
} from "@oc/scheduler";
import type { System } from "@oc/system";
import * as v from "valibot";
import { resolveJobSession } from "./run-job.ts";

const MAX_PAGE_SIZE = 200;

export interface MethodsDeps {
  scheduler: Scheduler;
  agent: Pick<Agent, "heartbeats">;
  config: Pick<ConfigService, "current">;
  system: Pick<System, "forPlugin">;
}

export type CronAction = "add" | "update" | "remove" | "get" | "list" | "run" | "runs" | "status" | "wake";
export type CronMethods = Record<CronAction, (params: Record<string, unknown>) => Promise<unknown>>;

/** Restricts a caller to some jobs. */
export interface JobAccess {
  isVisible(job: Job): boolean;
  /** Completes `job` before it is stored, or throws if the caller may not store it. */
  prepare(job: Job): void;
}

const defineCount = (min: number) => v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(min)));
const optionalText = v.optional(v.string());
const pageFields = { limit: defineCount(1), offset: defineCount(0) };
const idSchema = v.object({ id: v.string() });
const runSchema = v.object({ mode: v.optional(v.picklist(["force", "due"])) });
const listSchema = v.object({
  ...pageFields,
  includeDisabled: v.optional(v.boolean()),
  agentId: optionalText,
  query: optionalText,
});
const runsSchema = v.object({
  ...pageFields,
  id: optionalText,
  jobId: optionalText,
  runId: optionalText,
  status: v.optional(v.picklist(["ok", "error", "skipped"])),
});
const wakeSchema = v.object({
  mode: v.picklist(["now", "next-heartbeat"]),
  text: v.pipe(v.string(), v.trim(), v.nonEmpty()),
  sessionKey: optionalText,
  agentId: optionalText,
});

type JobSearch = v.InferOutput<typeof listSchema> & { offset: number; limit: number };

const parseJobId = ({ id, jobId }: Record<string, unknown>): string => parseFields(idSchema, { id: id ?? jobId }).id;

function describePage(total: number, offset: number, limit: number): object {
  const hasMore = offset + limit < total;
  return { total, offset, limit, hasMore, nextOffset: hasMore ? offset + limit : null };
}

/** Creates the operations that the gateway and the `cron` tool share. They reject with a `SchedulerError`. */
export function createCronMethods({ scheduler, agent, config, system }: MethodsDeps, access?: JobAccess): CronMethods {
  async function getJob(params: Record<string, unknown>): Promise<Job> {
    const id = parseJobId(params);
    const job = await scheduler.get(id);
    if (!job || access?.isVisible(job) === false) throw createNotFoundError(id);
    return job;
  }

  /** Without `access` it does not read the job, which may be corrupt. */
  const resolveJobId = async (params: Record<string, unknown>): Promise<string> =>
    access ? (await getJob(params)).id : parseJobId(params);

  /** No index covers `access`, `agentId` or `query`, so each of them requires reading all jobs. */
  function findJobs({ agentId, query, ...page }: JobSearch): Promise<JobPage> {
    if (!access && !agentId && !query) return scheduler.listPage(page);
    const requestedAgentId = agentId && normalizeAgentId(agentId);
    const searchText = query?.toLowerCase();
    const matches = (job: Job): boolean =>
      (!searchText || [job.id, job.name, job.description].some((text) => text?.toLowerCase().includes(searchText))) &&
      (!requestedAgentId || resolveJobSession(config, job).agentId === requestedAgentId) &&
      access?.isVisible(job) !== false;
    return scheduler.listPage({ ...page, matches });
  }

  return {
    get: getJob,
    status: () => scheduler.getStatus(),
    add: (params) => scheduler.add(params as JobInput, { prepare: access?.prepare }),
    update: async (params) =>
      scheduler.update(await resolveJobId(params), params.patch as JobPatch, { prepare: access?.prepare }),
    async remove(params) {
      const id = await resolveJobId(params);
      if (!(await scheduler.remove(id))) throw createNotFoundError(id);
      return { ok: true, removed: true };
    },
    run: async (params) =>
      scheduler.requestRun(await resolveJobId(params), parseFields(runSchema, omitNullish(params)).mode),
    async list(params) {
      const { offset = 0, limit = MAX_PAGE_SIZE, ...filter } = parseFields(listSchema, omitNullish(params));
      const pageSize = Math.min(limit, MAX_PAGE_SIZE);
      const { jobs, total } = await findJobs({ ...filter, offset, limit: pageSize });
      return { jobs, ...describePage(total, offset, pageSize) };
    },
    async runs(params) {
      const { id, jobId: alias, offset = 0, limit = 50, ...filter } = parseFields(runsSchema, omitNullish(params));
      const jobId = access ? await resolveJobId(params) : (id ?? alias);
      const pageSize = Math.min(limit, MAX_PAGE_SIZE);
      const { entries, total } = await scheduler.listRuns({ ...filter, jobId, offset, limit: pageSize });
      return { entries, ...describePage(total, offset, pageSize) };
    },
    async wake(params) {
      const { mode, text, ...selector } = parseFields(wakeSchema, omitNullish(params));
      const session = qualifySession(config.current(), selector);
      system.forPlugin().enqueueSystemEvent(text, { sessionKey: session.sessionKey });
      if (mode === "now")
        agent.heartbeats
          .forPlugin()
          .requestHeartbeat({ ...session, source: "cron", intent: "immediate", reason: "wake" });
      return { ok: true };
    },
  };
}
