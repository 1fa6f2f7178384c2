import type { Message } from "@oc/core";

/** The parameters of `subagent.run`. */
export interface SubagentParams {
  /** A missing session is created, with the calling plugin as its owner. */
  sessionKey: string;
  message: string;
  /** `provider` and `model` require `plugins.entries.<id>.subagent.allowModelOverride`. */
  provider?: string;
  model?: string;
  /** Enables optional tools for this run. A tool that the caller did not register is rejected with `TOOL_NOT_OWNED`. */
  toolsAlsoAllow?: readonly string[];
  extraSystemPrompt?: string;
  /** Default: the session's level. */
  thinkLevel?: string;
  /** Default: the agent's timeout. */
  timeoutMs?: number;
  /** Omits the workspace files from the system prompt. */
  lightContext?: boolean;
  /** The concurrency pool. Default `subagent`. */
  lane?: string;
  /** The workspace directory. Default: the agent's. */
  cwd?: string;
  /** Sends the reply to the session's last route. */
  deliver?: boolean;
  /** Used as the `runId`. A repeated key starts no run while the first is active or less than 5 minutes old. */
  idempotencyKey?: string;
}

export interface SubagentRun {
  runId: string;
  /** The backend and model that are expected to run. Absent for a repeated `idempotencyKey`. */
  runtime?: { harness: string; provider: string; model: string };
}

/** `api.runtime.subagent` */
export interface PluginSubagents {
  /** Starts a background run. Resolves when the run is accepted, before any model call. */
  run(params: SubagentParams): Promise<SubagentRun>;
  /** Waits for a run. Returns `timeout` for an unknown `runId`, or after `timeoutMs` (default 30,000); the run continues. */
  waitForRun(params: {
    runId: string;
    timeoutMs?: number;
  }): Promise<{ status: "ok" | "error" | "timeout"; error?: string }>;
  /** Returns the latest `limit` messages (1 to 1,000; default 1,000) of any session, oldest first. */
  getSessionMessages(params: { sessionKey: string; limit?: number }): Promise<{ messages: Message[] }>;
  /** Aborts the session's runs and deletes it. Rejects with `INVALID_REQUEST` unless the caller created the session. */
  deleteSession(params: { sessionKey: string; deleteTranscript?: boolean }): Promise<void>;
}
