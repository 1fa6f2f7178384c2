import type { ImageBlock } from "@oc/core";
import type { TurnAdoptionLifecycle } from "@oc/ingress-drain";
import type { ModelChoice, ReplyPayload } from "./reply-payload.ts";

/** From `bindIngressLifecycleToReplyOptions`, or a plugin's own. `onDeferred` may return `false` to skip the turn. */
export type TurnLifecycle = Pick<TurnAdoptionLifecycle, "onAdopted"> & Partial<TurnAdoptionLifecycle>;

/** The options and progress callbacks of one turn. */
export interface ReplyOptions {
  /** Aborts the agent's run and cancels further deliveries. */
  abortSignal?: AbortSignal;
  /** Default: a random UUID. */
  runId?: string;
  /** The message's ingress claim, which the turn defers, adopts or cancels. */
  turnAdoptionLifecycle?: TurnLifecycle;
  /** Images for the model, in addition to the message's attachments. */
  images?: readonly ImageBlock[];
  /** Narrows the agent's skills to these names for the turn. An empty list allows none. */
  skillFilter?: readonly string[];
  /** Overrides the agent's run timeout. */
  timeoutOverrideSeconds?: number;
  /** If `false`, text that precedes a tool call is delivered as a block. Default: `agents.defaults.blockStreamingDefault` is not `on`. */
  disableBlockStreaming?: boolean;
  /** Runs the turn without delivering anything. */
  suppressDelivery?: boolean;
  /** Called before the agent runs, or at the time that `typingMode` selects, unless delivery is suppressed. */
  onReplyStart?(): unknown;
  onTypingCleanup?(): unknown;
  onAgentRunStart?(runId: string): unknown;
  onModelSelected?(choice: ModelChoice): unknown;
  /**
   * Receives streamed text. Not called if an outbound hook is registered, because it could cancel or rewrite the reply.
   */
  onPartialReply?(partial: { text: string; delta: string; replace?: true }): unknown;
  /** Receives streamed reasoning, under the same condition as `onPartialReply`. */
  onReasoningStream?(partial: { text: string }): unknown;
  onToolStart?(call: { name: string; phase: "start"; args?: unknown }): unknown;
  /** Receives the error of a failed agent run or command. It replaces the log line and the error reply. */
  onTurnError?(error: unknown): unknown;
}

/** The second argument of a `replyResolver`. */
export interface ResolverOptions extends ReplyOptions {
  onBlockReply(payload: ReplyPayload): Promise<void>;
  onToolResult(payload: ReplyPayload): Promise<void>;
}
