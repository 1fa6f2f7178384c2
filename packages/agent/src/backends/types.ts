import type { AssistantMessage, Message, Usage, UserMessage } from "@oc/core";
import type { ModelCandidate, ThinkingLevel, ToolDeclaration } from "@oc/llm-host";
import type { SessionEntry } from "@oc/session-store";
import type { RunEventEmitter } from "../events/run-event-emitter.ts";
import type { AgentHookContext } from "../hooks/types.ts";
import type { HostRunParams } from "../run-types.ts";
import type { RunSession } from "../settings/run-session.ts";
import type { ToolExecutor } from "../tools/tool-executor.ts";
import type { Tool } from "../tools/types.ts";

/** The id of the built-in model loop, as OpenClaw names it. */
export const BUILT_IN_BACKEND_ID = "openclaw";

/** A final reply that the built-in loop did not generate. */
export interface TextReply {
  text: string;
  /** The backend id, or `hook`. It is stored as the message's `api`. */
  source: string;
  /** Absent for a hook's reply. */
  candidate?: Pick<ModelCandidate, "provider" | "model">;
  usage?: Partial<Usage>;
  mediaUrls?: string[];
  /** Whether `text` was cut at the output token limit. */
  isTruncated?: boolean;
  /** Whether `text` has already been emitted on the `assistant` stream. */
  isStreamed?: boolean;
}

/** A backend's access to the messages of its turn. */
export interface AttemptTranscript {
  /** The turn's messages, starting with the user message. It includes those of previous attempts and interrupted runs. */
  readonly messages: readonly Message[];
  /** Whether a previous run started this turn. */
  readonly isResumed: boolean;
  /** Stores an assistant message or a tool result, and appends it to `messages`. */
  addMessage(message: Message): Promise<void>;
  /** Stores `reply` as the final assistant message, and returns that message. */
  addTextReply(reply: TextReply): Promise<AssistantMessage>;
}

/** The state of a turn that is the same for each of its attempts. */
export interface AttemptScope {
  readonly params: Readonly<HostRunParams & { runId: string }>;
  readonly session: RunSession;
  /** The session entry as it was read at the start of the turn. */
  readonly entry: SessionEntry;
  readonly hookContext: AgentHookContext;
  readonly timeoutMs: number;
  /** Aborts when the run is aborted or times out, the session is reset or deleted, or the turn lease is lost. */
  readonly signal: AbortSignal;
  readonly events: RunEventEmitter;
  readonly transcript: AttemptTranscript;
  readonly toolExecutor: ToolExecutor;
  /** Runs `wait`, such as a tool call, an approval or a backoff, while other turns use this turn's lane permit. */
  releasePermitDuring<Result>(wait: () => Promise<Result>): Promise<Result>;
  /** Returns `true` if a hook rejects the final `reply`. `transcript.messages` then ends with the request to revise it. */
  requestRevision(reply: AssistantMessage): Promise<boolean>;
  /** Aborts `signal`, so that the run resolves with this `stopReason`. */
  /** Whether a waiting message should take over from this turn. */
  isSteered(): boolean;
  abort(stopReason: "aborted" | "timeout"): void;
}

/** The prompt and history of an attempt. Hooks and the context engine have been applied. */
export interface AttemptInput {
  readonly systemPrompt: string;
  readonly history: readonly Message[];
  /** Whether `history` lacks earlier messages that no summary replaces. */
  readonly isHistoryPartial: boolean;
  readonly userMessage: UserMessage;
}

/** One model's attempt at a turn. */
export interface AttemptContext {
  readonly turn: AttemptScope;
  readonly candidate: ModelCandidate;
  readonly thinkLevel: ThinkingLevel;
  /** Only `compact` replaces it. */
  input: AttemptInput;
  /** The maximum size of a request, including the system prompt and the tool declarations. */
  readonly budgetBytes: number;
  /** The maximum number of characters of one tool result in a request. */
  readonly maxResultLength: number;
  /** Empty except for the built-in loop. */
  readonly declarations: readonly ToolDeclaration[];
  /** The size of `declarations` as JSON. */
  readonly toolBytes: number;
  /**
   * Compacts the session, because the provider rejected a request of `rejectedBytes` as too long, or without it,
   * because the turn has outgrown the budget. Resolves to whether it replaced `input`.
   */
  compact(rejectedBytes?: number): Promise<boolean>;
  /** Returns the tools that the turn may use. The tool factories run on the first call. */
  getTools(): readonly Tool[];
}

export interface AttemptOutcome {
  /** The final assistant message, which is already stored. */
  reply: AssistantMessage;
  /** The session id that a harness reports. */
  sessionIdUsed?: string;
}

/** Produces a turn's reply: the built-in loop, a plugin's harness or a CLI backend. */
export interface Backend {
  readonly id: string;
  /** Whether it has tools that the host cannot filter. If so, it runs no turn whose file, shell or web tools are restricted. */
  readonly hasNativeTools?: boolean;
  /** Rejects with `ModelFailure` if a retry or a fallback model may follow. Any other rejection fails the run. */
  runAttempt(attempt: AttemptContext): Promise<AttemptOutcome>;
}

/** Wraps, as `cause`, the failure of a model request. */
export class ModelFailure extends Error {}
