import type { Config } from "@oc/config";
import type { ImageBlock, MaybePromise, Usage } from "@oc/core";
import type { StreamParams } from "@oc/llm-host";
import type { Conversation } from "@oc/tool-policy";
import type { PendingTurn } from "@oc/transcript-runtime";
import type { ApprovalRoute } from "./approvals/types.ts";
import type { CompactionResult } from "./compaction-types.ts";
import type { RunEventCallbacks } from "./events/types.ts";
import type { ReplyPayload } from "./messages/reply-payload.ts";
import type { ToolContext, ToolResultEvent } from "./tools/types.ts";

/** The parameters of `runEmbeddedAgent`. Unknown fields are ignored. */
export interface RunParams extends RunEventCallbacks {
  /** The transcript that the turn continues. */
  sessionId: string;
  /** Identifies the run in events, hooks and tasks. */
  runId: string;
  workspaceDir: string;
  prompt: string;
  /** Measured from the start of the turn, so time in the queue is excluded. 0 is unlimited. */
  timeoutMs: number;
  /** Default: the agent in `sessionKey`, else the default agent. */
  agentId?: string;
  /** Default: the key of the entry with this `sessionId`, else `agent:<agentId>:<sessionId>`. A missing entry is created. */
  sessionKey?: string;
  /** Must match a stored session entry and the fields above. Otherwise the run rejects with `AGENT_TARGET_MISMATCH`. */
  sessionTarget?: { agentId?: string; sessionId?: string; sessionKey?: string; storePath?: string };
  /** Default: the current snapshot. */
  config?: Config;
  agentDir?: string;
  /** With `model`, overrides the session entry's model selection and the agent's model. */
  provider?: string;
  model?: string;
  /** The only auth profile to use for the model's provider. */
  authProfileId?: string;
  /** Replaces the agent's fallback models. */
  modelFallbacksOverride?: readonly string[];
  /** Default: the session entry's `thinkingLevel`, else the agent's or the model's default. */
  thinkLevel?: string;
  streamParams?: StreamParams;
  /** Appended to the system prompt. */
  extraSystemPrompt?: string;
  images?: readonly ImageBlock[];
  /** `"lightweight"` omits the workspace files from the system prompt. */
  bootstrapContextMode?: "full" | "lightweight";
  /** Narrows the agent's skills to these names. An empty list allows none. */
  skillFilter?: readonly string[];
  /** The skill that the user requested. `read` can open it even if the system prompt does not list it. */
  invokedSkill?: string;
  /** `group` and `channel` omit `MEMORY.md` from the system prompt. */
  chatType?: "direct" | "group" | "channel";
  disableTools?: boolean;
  /** Restricts the run to these tools. An empty list allows none. */
  toolsAllow?: readonly string[];
  /** Before the turn starts, an abort rejects with an `AbortError`. Afterwards the run resolves with `meta.aborted`. */
  abortSignal?: AbortSignal;
  /** The concurrency pool. Default `main`. `subagent` has its own limit; every other name has the limit of `main`. */
  lane?: string;
  /** Selects a harness. `agentHarnessRuntimeOverride` takes precedence, and `openclaw` is the built-in loop. */
  agentHarnessId?: string;
  agentHarnessRuntimeOverride?: string;
  modelSelectionLocked?: boolean;
  /** Uses a CLI backend only if the credential is not an API key. */
  cliBackendDispatch?: "subscription-auth";
  messageChannel?: string;
  messageProvider?: string;
  agentAccountId?: string;
  /** With the next three fields, selects the entries of `toolsBySender`. */
  senderId?: string;
  senderE164?: string;
  senderUsername?: string;
  senderName?: string;
  /** The id, name and guild or team of the group whose `tools` settings apply. Default: the group in `sessionKey`. */
  groupId?: string;
  groupChannel?: string;
  groupSpace?: string;
  /** The tool restrictions that the plugin of `messageChannel` supplies for this conversation. */
  conversationTools?: Conversation["tools"];
  /** Passed to tool factories, which use it to restrict owner-only tools. */
  senderIsOwner?: boolean;
  /** The session key that decides whether the run is sandboxed. Default: `sessionKey`. */
  sandboxSessionKey?: string;
  trigger?: string;
  /** The scheduled job that started the run. Hooks and tool factories receive it. */
  jobId?: string;
  /** Called and awaited after each assistant message with text or media is stored, including the final one. */
  onBlockReply?(block: ReplyPayload & { text: string }): unknown;
  /** Called and awaited after each assistant message, following `onBlockReply`. */
  onBlockReplyFlush?(): unknown;
  /** Called with the result of each tool call. */
  onAgentToolResult?(event: ToolResultEvent): unknown;
}

/**
 * The parameters of `Agent.run`, which requires only `prompt` and `sessionKey`. `sessionId` defaults to the key's
 * session when the turn starts. `workspaceDir` and `timeoutMs` default to the agent's settings.
 */
export type HostRunParams = Partial<RunParams> & Pick<RunParams, "prompt">;

/** Describes the stored user message. See `TurnOptions.onAdopted`. */
export interface Adoption {
  sessionId: string;
  messageId: string;
  /** The message was already stored, so the turn is resumed and `pendingTurn` was not written. */
  replayed: boolean;
}

/** Run options that are available to hosts only. */
export interface TurnOptions {
  /**
   * Stores the user message at most once. If the key is already stored, the run resumes that turn: no tool call is
   * repeated, and a completed turn returns its stored reply.
   */
  idempotencyKey?: string;
  /** Resumes without using `prompt`. Rejects with `AGENT_NOTHING_TO_RESUME` if `idempotencyKey` is not stored. */
  resume?: boolean;
  /** Sent to the model as labelled, untrusted data, and stored separately from the user's text. */
  context?: readonly { label: string; data: unknown }[];
  /** Dequeues the session's system events and prepends them to the prompt. */
  takeSystemEvents?: boolean;
  /** From `transcripts.pendingTurns.open`. It is written unread, atomically with the user message. The caller clears it. */
  pendingTurn?: MaybePromise<Pick<PendingTurn, "id" | "data">>;
  /** Awaited after the user message is stored and before any model call. If it rejects, the run rejects. */
  onAdopted?(adoption: Adoption): unknown;
  /** Called for each attempted model, including fallbacks. */
  onModelSelected?(choice: { provider: string; model: string; thinkLevel: string }): unknown;
  /** Presents an approval request in the turn's chat, and returns whether it was sent. */
  onApprovalRequest?: ApprovalRoute["onRequested"];
  /** The model that the config assigns to this kind of run. `modelPolicy` does not restrict it. */
  configuredModel?: { primary?: string; fallbacks?: readonly string[] };
  /** The session on whose behalf this isolated one runs. Its tool policy and system events apply. */
  isolatedFrom?: string;
  /** Polled around each tool call. If `true`, the remaining calls are skipped, and the run resolves with `meta.aborted`. */
  isSteered?(): boolean;
  /** Enables these optional tools. */
  toolsAlsoAllow?: readonly string[];
  /** Applies `tools.subagents.tools`, even if the session key is not a subagent's. */
  isSubagent?: boolean;
  deliveryContext?: ToolContext["deliveryContext"];
  /** Default: the agent's session store. */
  storePath?: string;
  /** Compacts the session instead of running a turn. `Agent.compactSession` sets it. */
  compaction?: { instructions?: string };
  /** The calling plugin, which must be authorized to run the session. */
  pluginId?: string;
}

/** The outcome of a turn that completed or was aborted. A failed turn rejects instead. */
export interface RunResult {
  /** The final assistant message with the tools' media. Empty if the reply is empty or `NO_REPLY`. */
  payloads: ReplyPayload[];
  meta: {
    durationMs: number;
    aborted: boolean;
    stopReason: string;
    finalAssistantVisibleText?: string;
    toolSummary?: { calls: number; tools: string[]; failures: number };
    /** A previous run completed the turn, and the reply was read from the transcript. */
    replayed?: true;
    /** The outcome of a run with `TurnOptions.compaction`. */
    compaction?: CompactionResult;
    agentMeta: {
      sessionId: string;
      provider?: string;
      model?: string;
      agentHarnessId?: string;
      /** Summed over the run's model calls. */
      usage?: Usage;
      lastCallUsage?: Usage;
    };
  };
}

/** A turn that has started in this process. */
export interface RunningTurn {
  runId: string;
  agentId: string;
  sessionKey: string;
  trigger?: string;
  startedAt: number;
}
