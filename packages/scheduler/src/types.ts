import type { MaybePromise } from "@oc/core";

export type Schedule =
  /** Once, at an ISO 8601 time. Without an offset it is UTC. */
  | { kind: "at"; at: string }
  /** Every `everyMs`, from `anchorMs` (default: the job's creation). */
  | { kind: "every"; everyMs: number; anchorMs?: number }
  /** 5 fields, or 6 with seconds first, in the IANA zone `tz` (default: the host's), plus a fixed offset below `staggerMs`. */
  | { kind: "cron"; expr: string; tz?: string; staggerMs?: number };

export type ScheduleInput =
  | Schedule
  /** `at` may also be a delay such as `"+20m"`, epoch milliseconds, or a wall time in `tz`. It is stored as ISO 8601. */
  | { kind: "at"; at: string | number; tz?: string };

export interface AgentTurnPayload {
  kind: "agentTurn";
  message: string;
  model?: string;
  fallbacks?: string[];
  thinking?: string;
  /** Default 3,600. 0 is unlimited. */
  timeoutSeconds?: number;
  /** Omits the workspace files from the system prompt. */
  lightContext?: boolean;
  toolsAllow?: string[];
}

export type JobPayload = { kind: "systemEvent"; text: string } | AgentTurnPayload;

export interface JobDelivery {
  mode: "none" | "announce" | "webhook";
  /** Default `"last"`: the channel of the session's last route. */
  channel?: string;
  /** The recipient, or the webhook's URL. */
  to?: string;
  accountId?: string;
  threadId?: string | number;
  /** A failed delivery does not make the run an `error`. */
  bestEffort?: boolean;
}

export type RunStatus = "ok" | "error" | "skipped";
export type DeliveryStatus = "delivered" | "not-delivered" | "unknown" | "not-requested";

export interface JobState {
  /** Absent while the job is disabled. */
  nextRunAtMs?: number;
  runningAtMs?: number;
  /** The start of the last run. */
  lastRunAtMs?: number;
  lastRunStatus?: RunStatus;
  lastError?: string;
  lastDurationMs?: number;
  consecutiveErrors?: number;
  lastDelivered?: boolean;
  lastDeliveryStatus?: DeliveryStatus;
  lastDeliveryError?: string;
}

/** The plugin that added a job. With `sessionKey`, the job ends with that session. */
export interface JobOwner {
  pluginId: string;
  sessionKey?: string;
  tag?: string;
}

export interface Job {
  id: string;
  name: string;
  description?: string;
  enabled: boolean;
  agentId?: string;
  sessionKey?: string;
  /** Deletes an `at` job after it succeeds. Default `true` for those. */
  deleteAfterRun?: boolean;
  createdAtMs: number;
  updatedAtMs: number;
  schedule: Schedule;
  sessionTarget: "main" | "isolated" | "current" | `session:${string}`;
  wakeMode: "now" | "next-heartbeat";
  payload: JobPayload;
  delivery?: JobDelivery;
  owner?: JobOwner;
  state: JobState;
}

/** The fields of a job that a caller sets. */
export type JobSettings = Omit<Job, "id" | "createdAtMs" | "updatedAtMs" | "owner" | "state">;
export type JobInput = Partial<Omit<JobSettings, "schedule">> &
  Pick<Job, "name" | "payload"> & { schedule: ScheduleInput };

type Patch<Fields> = { [Key in keyof Fields]?: Fields[Key] | null };

/** `delivery` and a `payload` of the same kind are merged field by field. `null` clears an optional field. */
export type JobPatch = Patch<Omit<JobInput, "payload" | "delivery">> & {
  payload?: Patch<JobPayload>;
  delivery?: Patch<JobDelivery> | null;
};

/** The outcome of a run, as its handler reports it. */
export interface RunOutcome {
  /** Default `"ok"`. */
  status?: RunStatus;
  error?: string;
  /** Whether the error may not recur, so that the run is retried. */
  isTransient?: boolean;
  summary?: string;
  delivered?: boolean;
  deliveryStatus?: DeliveryStatus;
  deliveryError?: string;
  sessionId?: string;
  sessionKey?: string;
  model?: string;
  provider?: string;
}

export interface RunContext {
  runId: string;
  runAtMs: number;
  /** Aborts on timeout, when the lease is lost, and when the scheduler closes. */
  signal: AbortSignal;
}

/** Executes one run. A throw is an `error`, which is transient if the thrown value has `isTransient: true`. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler with no return statement must fit
export type JobHandler = (job: Job, context: RunContext) => MaybePromise<RunOutcome | void>;

/** A committed change. */
export interface JobEvent extends Omit<RunOutcome, "isTransient"> {
  action: "added" | "updated" | "removed" | "started" | "finished" | "scheduled";
  jobId: string;
  job?: Job;
  agentId?: string;
  sessionTarget?: Job["sessionTarget"];
  nextRunAtMs?: number;
  runId?: string;
  runAtMs?: number;
  durationMs?: number;
}

/** An entry of the run history: the `finished` event, with the time at which the run ended. */
export type RunEntry = Omit<JobEvent, "job"> & { ts: number; runId: string; status: RunStatus };

export type RunRequestResult =
  { ok: true; enqueued: true; runId: string } | { ok: true; ran: false; reason: "not-due" | "already-running" };

export interface JobPageQuery extends Pick<JobFilter, "includeDisabled"> {
  /** Default 0. */
  offset?: number;
  limit: number;
  /** Selects jobs. It requires reading all of them. */
  matches?(job: Job): boolean;
}

export interface JobPage {
  jobs: Job[];
  /** The number of matching jobs on all pages. */
  total: number;
}

export interface JobFilter {
  /** Default `false`. */
  includeDisabled?: boolean;
  /** Only the jobs with this `owner.sessionKey`. */
  ownerSessionKey?: string;
}
