import type { MaybePromise, Message, ToolResultMessage, Usage } from "@oc/core";
import type { JobEvent } from "@oc/scheduler";
import type { SessionEntry } from "@oc/session-store";
import type { ReplyPayload } from "../messages/reply-payload.ts";
import type {
  AgentHookContext,
  ChatRoute,
  FinalizeDecision,
  GatewayHookContext,
  MessageHookContext,
  PromptChanges,
  QueuedInjection,
  ReplyCounts,
  ReplyDispatchContext,
  SessionHookContext,
  SubagentHookContext,
  ToolCallDecision,
} from "./types.ts";

type Fields = Record<string, unknown>;
type ToolResult = Pick<ToolResultMessage, "content" | "details"> & { isError?: boolean };
type Hook<Event, Context, Result = never> = { event: Event; context: Context; result: Result };
type AgentHook<Event, Result = never> = Hook<Event, AgentHookContext, Result>;
type MessageHook<Event, Result = never> = Hook<Event, MessageHookContext, Result>;
type InboundEvent = { content: string; sessionKey: string; senderId?: string; messageId?: string; timestamp?: number };
type ToolHook<Event, Result = never> = Hook<
  Event & { toolName: string; params: Fields; toolCallId?: string; runId?: string },
  AgentHookContext & { toolName: string },
  Result
>;

type ModelCall = { runId: string; sessionId: string; provider: string; model: string };
type ModelRequest = ModelCall & { callId: string; sessionKey: string; api: string };
type AddedContext = Pick<PromptChanges, "prependContext" | "appendContext">;

/** The hooks that this host fires. Unless stated otherwise, a handler that throws or exceeds 30 s is skipped. */
export interface HookMap {
  /** Overrides the turn's model. The first handler to set a field wins. Requires `allowConversationAccess`. */
  before_model_resolve: AgentHook<{ prompt: string }, { providerOverride?: string; modelOverride?: string }>;
  /** Can block a run before its message is stored. A throw or a 15 s timeout blocks. Requires `allowConversationAccess`. */
  before_agent_run: AgentHook<{ prompt: string }, { outcome?: "pass" | "block"; reason?: string; message?: string }>;
  /** With `handled`, `reply` replaces the model's reply. Timeout 120 s. Requires `allowConversationAccess`. */
  before_agent_reply: AgentHook<{ cleanedBody: string }, { handled?: boolean; reply?: ReplyPayload }>;
  /** Adds context or replaces the system prompt. Timeout 15 s. Disabled by `allowPromptInjection: false`. */
  before_prompt_build: AgentHook<{ prompt: string; messages: Message[] }, PromptChanges>;
  /** Adds context before `before_prompt_build`. Timeout 15 s. Disabled by `allowPromptInjection: false`. */
  agent_turn_prepare: AgentHook<
    { prompt: string; messages: Message[]; queuedInjections: QueuedInjection[] },
    AddedContext
  >;
  /** Adds context to heartbeat turns only. Timeout 15 s. Disabled by `allowPromptInjection: false`. */
  heartbeat_prompt_contribution: AgentHook<{ agentId: string; sessionKey: string }, AddedContext>;
  /** Fires before each model request of the built-in loop. The event has no message content. */
  model_call_started: AgentHook<ModelRequest>;
  /** Fires after each model request of the built-in loop. `errorCategory` is the `FailoverError` reason. */
  model_call_ended: AgentHook<
    ModelRequest & { outcome: "completed" | "error"; errorCategory?: string; durationMs: number }
  >;
  /** Fires once per attempted model, with its input. Requires `allowConversationAccess`. */
  llm_input: AgentHook<ModelCall & { systemPrompt: string; prompt: string; historyMessages: Message[] }>;
  /** Fires at the end of a turn in which a model replied. Requires `allowConversationAccess`. */
  llm_output: AgentHook<ModelCall & { assistantTexts: string[]; usage?: Usage }>;
  /** Fires when a turn succeeds, fails or is aborted. Requires `allowConversationAccess`. */
  agent_end: AgentHook<{ messages: Message[]; success: boolean; error?: string; durationMs: number; runId: string }>;
  /** Can have the built-in loop revise a final reply. Timeout 15 s. Requires `allowConversationAccess`. */
  before_agent_finalize: AgentHook<
    Omit<ModelCall, "runId"> & {
      runId?: string;
      sessionKey: string;
      cwd: string;
      /** Whether this reply is itself a revision. */
      stopHookActive: boolean;
      lastAssistantMessage: string;
      messages: Message[];
    },
    FinalizeDecision
  >;
  /** Changes `params`, blocks the call or requires approval. A throw and a timeout also block it. */
  before_tool_call: ToolHook<unknown, ToolCallDecision>;
  /** Fires after every tool call, including a blocked or failed one. */
  after_tool_call: ToolHook<{ result: Pick<ToolResult, "content" | "details">; error?: string; durationMs: number }>;
  /** Replaces the stored copy of a tool result. The current turn continues with the original. */
  tool_result_persist: AgentHook<
    { message: ToolResultMessage; toolName: string; toolCallId: string },
    { message?: Message }
  >;
  /** Replaces the stored copy of a message. With `block`, a placeholder is stored instead. */
  before_message_write: AgentHook<
    { message: Message; agentId: string; sessionKey: string },
    { message?: Message; block?: boolean }
  >;
  /** Fires before a session is compacted, with its history. */
  before_compaction: AgentHook<{ messageCount: number; tokenCount?: number; messages?: Message[] }>;
  /** Fires after a compaction. `messageCount` messages remain, and a summary replaces `compactedCount`. */
  after_compaction: AgentHook<{ messageCount: number; tokenCount?: number; compactedCount: number }>;
  /** Fires on a session reset, with the latest 10,000 messages of the previous transcript. */
  before_reset: AgentHook<{ messages: Message[]; reason: string }>;
  /** Fires when a turn stores the first message of a transcript. */
  session_start: Hook<{ sessionId: string; sessionKey: string; resumedFrom?: string }, SessionHookContext>;
  /** Fires when a session is reset or deleted. */
  session_end: Hook<
    { sessionId: string; sessionKey: string; messageCount: number; reason: string; durationMs?: number },
    SessionHookContext
  >;
  /** Fires when `subagent.run` accepts a run. */
  subagent_spawned: Hook<
    { runId: string; childSessionKey: string; agentId: string; mode: "run"; threadRequested: false },
    SubagentHookContext
  >;
  /** Fires when a subagent run ends. */
  subagent_ended: Hook<
    {
      targetSessionKey: string;
      targetKind: "subagent";
      reason: string;
      runId: string;
      outcome: "ok" | "error" | "timeout" | "killed";
      error?: string;
    },
    SubagentHookContext
  >;
  /** Fires when a subagent run is accepted, and when it ends. `requester` is the last route of the calling session. */
  subagent_progress: Hook<
    { runId: string; childSessionKey: string; requester?: Partial<ChatRoute> } & (
      | { phase: "started" }
      | { phase: "ended"; outcome: "ok" | "error" | "timeout" | "killed" }
    ),
    SubagentHookContext
  >;
  /** Fires before the reply of a subagent with `deliver` is sent. The first `origin` replaces the route. */
  subagent_delivery_target: Hook<
    {
      childSessionKey: string;
      requesterSessionKey: string;
      requesterOrigin?: Partial<ChatRoute>;
      childRunId: string;
      spawnMode: "run";
      expectsCompletionMessage: boolean;
    },
    SubagentHookContext,
    { origin?: ChatRoute }
  >;
  /** Fires for each inbound channel message. */
  message_received: MessageHook<
    InboundEvent & {
      from: string;
      metadata: {
        provider?: string;
        to?: string;
        threadId?: string | number;
        messageId?: string;
        senderId?: string;
        senderName?: string;
      };
    }
  >;
  /** With `handled`, the agent does not run, and `text` is the reply. Timeout 120 s. */
  before_dispatch: MessageHook<
    InboundEvent & { body: string; channel?: string; isGroup: boolean },
    { handled?: boolean; text?: string }
  >;
  /** Fires after `before_dispatch`, in the session's order. With `handled`, no command or model runs. Timeout 120 s. */
  reply_dispatch: Hook<
    {
      /** The channel's finalized `MsgContext`. */
      ctx: { Body: string; CommandAuthorized: boolean } & Fields;
      sessionKey: string;
      runId?: string;
      inboundAudio: boolean;
      /** Always `false`: `dispatcher` reaches the originating chat. */
      shouldRouteToOriginating: boolean;
      originatingChannel?: string;
      originatingTo?: string;
      sendPolicy: "allow" | "deny";
    },
    ReplyDispatchContext,
    { handled?: boolean; queuedFinal?: boolean; counts?: ReplyCounts }
  >;
  /** Replaces or cancels an outbound reply payload. Timeout 15 s. */
  reply_payload_sending: MessageHook<
    { payload: ReplyPayload; kind: keyof ReplyCounts; channel?: string; sessionKey?: string },
    { payload?: ReplyPayload; cancel?: boolean }
  >;
  /** Replaces the text of an outbound message, or cancels it. Timeout 15 s. */
  message_sending: MessageHook<
    { to: string; content: string; replyToId?: string; threadId?: string | number },
    { content?: string; cancel?: boolean }
  >;
  /** Fires after each delivery attempt. */
  message_sent: MessageHook<{ to: string; content: string; success: boolean; error?: string }>;
  /** Fires when a pairing request is created for an unpaired sender. */
  channel_pairing_requested: MessageHook<{
    channel: string;
    accountId: string;
    senderId: string;
    code: string;
    metadata?: Record<string, string | undefined>;
  }>;
  /** Fires when the host starts, and when the `cron` config changes. `abortSignal` aborts at the next change or on close. */
  cron_reconciled: Hook<
    { reason: "startup" | "reload"; enabled: boolean },
    GatewayHookContext & { abortSignal: AbortSignal }
  >;
  /** Fires after this host has changed a job, or started or finished its run. */
  cron_changed: Hook<JobEvent, GatewayHookContext>;
  /** Fires in `oc plugins install`, once the files are at `sourcePath` and before the config changes. A throw blocks. */
  before_install: Hook<
    {
      targetType: "plugin";
      targetName: string;
      sourcePath: string;
      sourcePathKind: "directory";
      request: { kind: "plugin-npm" | "plugin-archive"; mode: "install" | "update"; requestedSpecifier: string };
      plugin: { pluginId: string; contentType: "package"; packageName: string; manifestId: string; version?: string };
    },
    { targetType: "plugin"; requestKind: string },
    {
      block?: boolean;
      blockReason?: string;
      findings?: {
        ruleId: string;
        severity: "info" | "warn" | "critical";
        file: string;
        line: number;
        message: string;
      }[];
    }
  >;
  /** Fires when the host starts. */
  gateway_start: Hook<{ port?: number }, GatewayHookContext>;
  /** Fires when the host stops. Timeout 5 s. `restartExpectedMs` is the option of `host.close`. */
  gateway_stop: Hook<{ reason?: string; restartExpectedMs?: number }, GatewayHookContext>;
}

export type HookName = keyof HookMap;

/** The hooks behind other registrations, such as tool policies and `registerHook`. `api.on` does not accept them. */
export interface HostHookMap {
  trusted_tool_policy: Hook<
    HookMap["before_tool_call"]["event"],
    HookMap["before_tool_call"]["context"] & { entry: SessionEntry | null | undefined },
    ToolCallDecision
  >;
  tool_result_middleware: AgentHook<
    { toolCallId: string; toolName: string; args: Fields; isError: boolean; result: ToolResult },
    { result: ToolResult }
  >;
  command_stop: MessageHook<{ senderId?: string; commandSource?: string }>;
  message_transcribed: MessageHook<{ transcript: string } & Fields>;
  message_preprocessed: MessageHook<{ bodyForAgent: string } & Fields>;
  session_patch: Hook<{ sessionEntry: SessionEntry; patch: Fields }, { agentId: string; sessionKey: string }>;
}

/** The first argument of a handler of the hook `Name`. */
export type HookEvent<Name extends HookName> = HookMap[Name]["event"];

/** The handler type of the hook `Name`. */
export type HookHandler<Name extends HookName> = (
  event: HookMap[Name]["event"],
  context: HookMap[Name]["context"],
) => [HookMap[Name]["result"]] extends [never]
  ? unknown
  : // biome-ignore lint/suspicious/noConfusingVoidType: a handler with no return statement must fit
    MaybePromise<HookMap[Name]["result"] | void>;

/** The options of `api.on`. */
export interface HookOptions {
  /** Higher runs first. Default 0. */
  priority?: number;
  /** Overrides the hook's default timeout. 0 disables the timeout. */
  timeoutMs?: number;
}
