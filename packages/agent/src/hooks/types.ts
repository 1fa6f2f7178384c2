import type { Config } from "@oc/config";
import type { Json } from "@oc/core";
import type { Job, JobInput, JobPatch } from "@oc/scheduler";
import type { ApprovalRequirement } from "../approvals/types.ts";
import type { ReplyPayload } from "../messages/reply-payload.ts";

/** The second argument of the session hooks. */
export interface SessionHookContext {
  agentId: string;
  sessionKey: string;
  sessionId: string;
}

/** The second argument of the hooks that fire during a turn. */
export interface AgentHookContext extends SessionHookContext {
  runId?: string;
  workspaceDir: string;
  trigger?: string;
  /** The scheduled job that started the run. */
  jobId?: string;
  channelId?: string;
  messageProvider?: string;
  senderId?: string;
}

/** The second argument of the channel message hooks. */
export interface MessageHookContext {
  channelId: string;
  accountId?: string;
  conversationId?: string;
  sessionKey?: string;
}

/** The address of a chat. */
export interface ChatRoute {
  channel: string;
  to: string;
  accountId?: string;
  threadId?: string | number;
}

/** The result of `before_tool_call`. */
export interface ToolCallDecision {
  params?: Record<string, unknown>;
  block?: boolean;
  blockReason?: string;
  /** Suspends the call until a person decides. The first request wins, and other plugins can then only block. */
  requireApproval?: ApprovalRequirement;
}

/** The result of `before_agent_finalize`. `finalize` from any handler accepts the reply. */
export interface FinalizeDecision {
  action?: "continue" | "revise" | "finalize";
  /** With `revise`, the model receives `reason` and then `retry.instruction`. */
  reason?: string;
  /** A run makes `maxAttempts` (default 1) revisions for each `idempotencyKey` (default: `instruction`), and 3 in all. */
  retry?: { instruction: string; idempotencyKey?: string; maxAttempts?: number };
}

export type ReplyCounts = Record<"tool" | "block" | "final", number>;

/** The second argument of `reply_dispatch`. */
export interface ReplyDispatchContext {
  cfg: Config;
  /** Sends to the message's chat, subject to the send policy and the outbound hooks. */
  dispatcher: Record<"sendFinalReply" | "sendBlockReply" | "sendToolResult", (payload: ReplyPayload) => boolean> & {
    getQueuedCounts(): ReplyCounts;
    waitForIdle(): Promise<void>;
  };
  abortSignal: AbortSignal;
  /** Starts the channel's typing indicator. */
  onReplyStart?(): unknown;
  /** Writes a debug line to the log, as does `markIdle`. */
  recordProcessed(outcome: string, options?: { reason?: string; error?: string }): void;
  markIdle(reason: string): void;
}

export interface SubagentHookContext {
  runId: string;
  childSessionKey: string;
  requesterSessionKey?: string;
}

/** The result of `ctx.getCron()`. It remains usable after the hook returns. Invalid input rejects with `CRON_INVALID_INPUT`. */
export interface CronService {
  list(options?: { includeDisabled?: boolean }): Promise<Job[]>;
  add(input: JobInput): Promise<Job>;
  update(id: string, patch: JobPatch): Promise<Job>;
  remove(id: string): Promise<{ ok: true; removed: boolean }>;
}

/** Text that `enqueueNextTurnInjection` stored for a turn. */
export interface QueuedInjection {
  id: string;
  pluginId: string;
  text: string;
  placement: "prepend_context" | "append_context";
  createdAt: number;
  idempotencyKey?: string;
  ttlMs?: number;
  metadata?: Json;
}

export interface GatewayHookContext {
  /** The host binds it to the plugin that registered the handler. */
  getCron?(): CronService;
  config: Config;
  port?: number;
  workspaceDir?: string;
}

/** `*Context` wraps the user's prompt, and `*SystemContext` wraps the system prompt. Neither is stored. */
export interface PromptChanges {
  systemPrompt?: string;
  prependContext?: string;
  appendContext?: string;
  prependSystemContext?: string;
  appendSystemContext?: string;
}
