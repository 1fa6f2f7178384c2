import { omitUndefined } from "@oc/core";
import type { Job, JobEvent } from "./types.ts";

export function createEvent(action: JobEvent["action"], job: Job, fields?: Partial<JobEvent>): JobEvent {
  const { id: jobId, agentId, sessionTarget, state } = job;
  return omitUndefined({ action, jobId, job, agentId, sessionTarget, nextRunAtMs: state.nextRunAtMs, ...fields });
}
