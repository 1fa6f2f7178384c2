import type { InjectionRequest, InjectionResult } from "@oc/agent";

export type SessionTurnParams = {
  sessionKey: string;
  message: string;
  agentId?: string;
  name?: string;
  /** For `unscheduleSessionTurnsByTag`. It cannot contain a colon. */
  tag?: string;
  /** Default `"announce"`: the reply is sent along the session's last route. */
  deliveryMode?: "announce" | "none";
  /** Default `true` for a one-shot turn. It cannot be `true` with `cron`. */
  deleteAfterRun?: boolean;
} & ({ at: string | number | Date } | { delayMs: number } | { cron: string; tz?: string });

export interface SessionJobHandle {
  id: string;
  pluginId: string;
  sessionKey: string;
  kind: string;
}

export interface SessionJobParams {
  id: string;
  sessionKey: string;
  kind: string;
  description?: string;
  /** Called once: when the session is reset or deleted, or the plugin is unloaded (`restart`). */
  cleanup?(context: { reason: "reset" | "delete" | "restart"; sessionKey: string; jobId: string }): unknown;
}

export interface AttachmentParams {
  sessionKey: string;
  /** 1 to 10 regular files. A path is relative to the agent's workspace. */
  files: { path: string }[];
  text?: string;
  threadId?: string | number;
  /** The maximum size of each file. Default and maximum 25 MiB. */
  maxBytes?: number;
}

export type AttachmentResult =
  { ok: true; channel: string; deliveredTo: string; count: number } | { ok: false; error: string };

/** `api.session.workflow`. Its methods report invalid input in their result. */
export interface SessionWorkflow {
  /** Stores a job that runs a turn in the session. For invalid input it logs a warning and returns `undefined`. */
  scheduleSessionTurn(params: SessionTurnParams): Promise<SessionJobHandle | undefined>;
  /** Removes this plugin's scheduled turns with this session and tag. */
  unscheduleSessionTurnsByTag(params: {
    sessionKey: string;
    tag: string;
  }): Promise<{ removed: number; failed: number }>;
  /** Stores text that the session's next turn adds to its prompt. */
  enqueueNextTurnInjection(params: InjectionRequest): Promise<InjectionResult>;
  /** Registers `cleanup` for a timer that the plugin owns. It schedules nothing. */
  registerSessionSchedulerJob(params: SessionJobParams): SessionJobHandle | undefined;
  /** Sends files along the session's last route. It requires a trusted plugin. */
  sendSessionAttachment(params: AttachmentParams): Promise<AttachmentResult>;
}
