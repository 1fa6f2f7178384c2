import type { Config } from "@oc/config";
import type { MaybePromise, Message } from "@oc/core";
import type { PluginLlm } from "@oc/llm-host";
import type { CompactionResult } from "../compaction-types.ts";

/** Identifies the session in every context engine call. */
export interface EngineSession {
  sessionId: string;
  sessionKey: string;
  /** A marker that names the transcript. It is not a path. */
  sessionFile: string;
  /** `llm.complete` is bound to the session's agent. */
  runtimeContext: {
    llm: Pick<PluginLlm, "complete">;
    /** Present in `compact`. Runs the built-in compaction, once, under the lease that the turn already holds. */
    delegateCompaction?(params?: { customInstructions?: string }): Promise<CompactionResult>;
  };
}

/** The result of `ContextEngine.assemble`. */
export interface AssembleResult {
  messages: Message[];
  /** Compared with `tokenBudget` to decide on compaction. Default: estimated from `messages`. */
  estimatedTokens?: number;
  /** Appended to the system prompt. */
  systemPromptAddition?: string;
}

/** Selects the messages that a model receives. `plugins.slots.contextEngine` enables one engine by id. */
export interface ContextEngine {
  /** `ownsCompaction` disables compaction at the host's threshold, and the built-in summary after `compact` fails. */
  info: { id: string; name: string; version?: string; ownsCompaction?: boolean };
  /** Called before this process's first turn in a session. */
  bootstrap?(session: EngineSession): MaybePromise<unknown>;
  /** Returns the model input. `messages` is the history that fits `tokenBudget`, followed by the user message. */
  assemble(
    params: EngineSession & { messages: Message[]; tokenBudget: number; model: string; prompt: string },
  ): MaybePromise<AssembleResult>;
  /** After a turn, the host calls the first of `afterTurn`, `ingestBatch` and `ingest` that the engine implements. */
  afterTurn?(
    params: EngineSession & {
      messages: Message[];
      prePromptMessageCount: number;
      tokenBudget?: number;
      isHeartbeat: boolean;
    },
  ): MaybePromise<unknown>;
  /** Receives the messages of a completed turn in one call. */
  ingestBatch?(params: EngineSession & { messages: Message[] }): MaybePromise<unknown>;
  /** Receives each message of a completed turn. */
  ingest?(params: EngineSession & { message: Message }): MaybePromise<unknown>;
  /**
   * Called instead of the built-in compaction, and when the result of `assemble` exceeds `tokenBudget`. `force` is set
   * for an overflow and a manual compaction. If it returns `compacted`, `assemble` runs again.
   */
  compact?(
    params: EngineSession & {
      tokenBudget: number;
      force: boolean;
      currentTokenCount: number;
      customInstructions?: string;
      abortSignal: AbortSignal;
    },
  ): MaybePromise<CompactionResult>;
  /** Called when the engine is unregistered or the host closes. The host waits at most 5 s. */
  dispose?(): unknown;
}

/** Creates the engine of one agent. It is called once per agent, and again on the next turn if it fails. */
export type ContextEngineFactory = (context: {
  config: Config;
  agentDir: string;
  workspaceDir: string;
}) => MaybePromise<ContextEngine>;
