import type { RunParams } from "../run-types.ts";

/** Selects the session of a heartbeat and the destination of its reply. */
export interface HeartbeatOptions {
  /** Written to the debug log. */
  reason?: string;
  agentId?: string;
  /** Default: the agent's main session. */
  sessionKey?: string;
  /** `"last"` (the session's last route), `"owner"`, a channel id or `"none"`. Default: `heartbeat.target` in the config, else `"none"`. */
  heartbeat?: { target?: string };
}

export interface HeartbeatRequest extends HeartbeatOptions {
  source: string;
  /** The priority when requests are coalesced: `scheduled` is lowest, and `immediate` and `manual` are highest. */
  intent: "scheduled" | "task" | "event" | "immediate" | "manual";
  /** Requests for one session within this many milliseconds are coalesced into one run. Default 250. */
  coalesceMs?: number;
}

/** The `reason` for `skipped` is `disabled`, `quiet-hours` or `requests-in-flight`. */
export type HeartbeatResult = { status: "ran"; durationMs: number } | { status: "skipped" | "failed"; reason: string };

/** The heartbeat members of `api.runtime.system`. */
export interface PluginHeartbeats {
  /** Schedules a heartbeat after `coalesceMs`. If the session is busy, it is retried every second. */
  requestHeartbeat(request: HeartbeatRequest): void;
  /** @deprecated Use `requestHeartbeat`. */
  requestHeartbeatNow(request?: Partial<HeartbeatRequest>): void;
  /** Runs a heartbeat immediately. A failure resolves with `status: "failed"`. */
  runHeartbeatOnce(options?: HeartbeatOptions): Promise<HeartbeatResult>;
}

/** The run parameters of a heartbeat that a scheduled job starts. */
export type JobHeartbeatParams = Pick<RunParams, "runId" | "jobId" | "abortSignal">;
