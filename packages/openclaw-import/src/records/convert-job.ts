import { isRecord, omitUndefined } from "@oc/core";
import { type Job, type JobOwner, type JobState, parseImportedJob } from "@oc/scheduler";
import { SkipError } from "../errors.ts";
import { parseObject } from "../source/parse-json.ts";

export interface JobRow {
  job_id: string;
  name: string;
  job_json: string;
  state_json: string | null;
  runtime_updated_at_ms: number | null;
}

type Fields = Record<string, unknown>;

const createFieldSet = (names: string): Set<string> => new Set(names.split(/\s+/));

const JOB_FIELDS = createFieldSet(`id name description enabled agentId sessionKey deleteAfterRun createdAtMs updatedAtMs
  schedule sessionTarget wakeMode payload delivery state`);
const PAYLOAD_FIELDS = createFieldSet(
  "kind text message model fallbacks thinking timeoutSeconds lightContext toolsAllow",
);
const DELIVERY_FIELDS = createFieldSet("mode channel to accountId threadId bestEffort");
const STATE_FIELDS = createFieldSet(`nextRunAtMs lastRunAtMs lastRunStatus lastError lastDurationMs consecutiveErrors
  lastDelivered lastDeliveryStatus lastDeliveryError`);
/** OpenClaw's fields that only describe a job, and are dropped without a warning. */
const DESCRIPTIVE_FIELDS = createFieldSet(
  "displayName owner createdActor toolsAllowProvenance payload.toolsAllowIsDefault",
);
/** Its fields that restrict nothing. Any other unsupported field might, so such a job is imported as disabled. */
const NON_RESTRICTING_FIELDS = createFieldSet(`failureAlert delivery.failureDestination delivery.completionDestination
  payload.allowUnsafeExternalContent`);
const PLUGIN_JOB_NAME = /^plugin:([^:]+)(?::tag:([^:]+))?:/;

/** Returns the `supported` fields of `value`, and adds the paths of the others to `droppedPaths`. */
function pickFields(
  value: unknown,
  supported: Set<string>,
  prefix = "",
  droppedPaths: string[] = [],
): Fields | undefined {
  if (!isRecord(value)) return undefined;
  const entries = Object.entries(value).filter(([, field]) => field !== null);
  droppedPaths.push(...entries.filter(([key]) => !supported.has(key)).map(([key]) => prefix + key));
  return Object.fromEntries(entries.filter(([key]) => supported.has(key)));
}

/** OpenClaw records the plugin that scheduled a turn only in the job's name. */
function findOwner({ name, sessionTarget }: Fields): JobOwner | undefined {
  const [, pluginId, tag] = PLUGIN_JOB_NAME.exec(String(name)) ?? [];
  const sessionKey = /^session:(.+)/s.exec(String(sessionTarget))?.[1];
  return pluginId && sessionKey ? omitUndefined({ pluginId, sessionKey, tag }) : undefined;
}

function assertSupported({ payload, schedule, trigger, pacing }: Partial<Job> & Fields): void {
  const kind: unknown = payload?.kind;
  if (kind === "heartbeat") throw new SkipError("oc schedules heartbeats from the config");
  if (kind !== "agentTurn" && kind !== "systemEvent")
    throw new SkipError(`The payload kind "${kind}" is not supported`);
  if (!["at", "every", "cron"].includes(String(schedule?.kind)))
    throw new SkipError(`The schedule kind "${schedule?.kind}" is not supported`);
  if (trigger || pacing) throw new SkipError(`The field ${trigger ? "trigger" : "pacing"} is not supported`);
}

/** Converts a row to a valid job. `warning` names the fields that were dropped. */
export function convertJob(row: JobRow, now: number): { job: Job; warning?: string } {
  const input = parseObject<Partial<Job> & Fields>(row.job_json);
  assertSupported(input);
  const droppedPaths: string[] = [];
  const { scheduledToolPolicy: toolPolicy, ...withoutToolPolicy } = input;
  const isTrusted = isRecord(toolPolicy) && toolPolicy.mode === "trusted";
  const fields = pickFields(isTrusted ? withoutToolPolicy : input, JOB_FIELDS, "", droppedPaths);
  const payload = pickFields(input.payload, PAYLOAD_FIELDS, "payload.", droppedPaths);
  const delivery = pickFields(input.delivery, DELIVERY_FIELDS, "delivery.", droppedPaths);
  const lostPaths = droppedPaths.filter((path) => !DESCRIPTIVE_FIELDS.has(path));
  const isDisabled = lostPaths.some((path) => !NON_RESTRICTING_FIELDS.has(path));

  const job = parseImportedJob(
    {
      ...fields,
      id: row.job_id,
      enabled: input.enabled !== false && !isDisabled,
      deleteAfterRun: input.schedule?.kind === "at" ? input.deleteAfterRun : undefined,
      createdAtMs: input.createdAtMs ?? now,
      updatedAtMs: row.runtime_updated_at_ms ?? input.updatedAtMs ?? now,
      payload,
      // In OpenClaw, `none` does not suppress the reply of the heartbeat that handles a system event.
      delivery: payload?.kind === "systemEvent" && delivery?.mode === "none" ? undefined : delivery,
      owner: findOwner(input),
      state: pickFields(parseObject(row.state_json ?? "{}"), STATE_FIELDS) as JobState,
    },
    now,
  );
  if (lostPaths.length === 0) return { job };
  const consequence = isDisabled ? ". That may remove a restriction, so it is imported as disabled" : "";
  return { job, warning: `The cron job "${job.name}" (${job.id}) loses ${lostPaths.join(", ")}${consequence}` };
}
