import type { MaybePromise } from "@oc/core";
import type { HumanDelay } from "../config/reply.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import type { PrepareOptions, SkipReason } from "./prepare-payload.ts";

export type ReplyKind = "tool" | "block" | "final";
export type ReplyCounts = Record<ReplyKind, number>;

export interface ReplyInfo {
  kind: ReplyKind;
}

export interface TypingCallbacks {
  /** Called when the agent starts a run whose reply will be delivered. */
  onReplyStart?(): unknown;
  /** Called when the dispatcher is complete and has delivered every payload. */
  onIdle?(): unknown;
  /** Called once, when the turn has ended. */
  onCleanup?(): unknown;
}

export interface DispatcherOptions extends PrepareOptions, TypingCallbacks {
  /**
   * Sends one payload, and chunks it if necessary. Calls never overlap. If the result has a `finalization` promise, that
   * decides the delivery's outcome.
   */
  deliver(payload: ReplyPayload, info: ReplyInfo): Promise<unknown>;
  /** Sends what `deliver` has buffered. Called before any `finalization` is awaited, and when the dispatcher is settled. */
  onSettled?(): unknown;
  /** Called after each `onSettled`. */
  onFreshSettledDelivery?(): unknown;
  /** Returns the payload to send, or `null` to cancel it. After 15 s the delivery fails with `CHANNEL_TIMEOUT`. */
  beforeDeliver?(payload: ReplyPayload, info: ReplyInfo): MaybePromise<ReplyPayload | null>;
  /** Receives each delivery error. By default it is logged. */
  onError?(error: unknown, info: ReplyInfo): unknown;
  /** Receives each payload that has no visible content. */
  onSkip?(payload: ReplyPayload, info: ReplyInfo & { reason: SkipReason }): void;
  humanDelay?: HumanDelay;
  /** Defaults for `onReplyStart`, `onIdle` and `onCleanup`. */
  typingCallbacks?: TypingCallbacks;
}

/** Runs the outbound hooks between the channel's `beforeDeliver` and its `deliver`. */
export interface OutboundHookFilter {
  /** Resolves to the payload to send, or to `null` if it is cancelled. */
  apply(payload: ReplyPayload, info: ReplyInfo): Promise<ReplyPayload | null>;
  /** Reports the outcome of a delivery. */
  reportOutcome(payload: ReplyPayload, outcome: { result: unknown } | { error: unknown }): void;
}

/** Delivers all three kinds of payload in call order. A send returns `false` if the payload has no visible content. */
export interface ReplyDispatcher {
  sendToolResult(payload: ReplyPayload): boolean;
  sendBlockReply(payload: ReplyPayload): boolean;
  sendFinalReply(payload: ReplyPayload): boolean;
  /** Queues `payload` with the host's hook filter. A dispatcher that a plugin implements may omit it. */
  sendFiltered?(hookFilter: OutboundHookFilter, kind: ReplyKind, payload: ReplyPayload): boolean;
  /** Resolves when the queue is empty and each `finalization` has settled. It never rejects. */
  waitForIdle(): Promise<void>;
  /** Declares that no more payloads follow, so that `onIdle` can be called. */
  markComplete(): void;
  getQueuedCounts(): ReplyCounts;
  getFailedCounts(): ReplyCounts;
  getCancelledCounts(): ReplyCounts;
}

export interface TypingDispatcher {
  dispatcher: ReplyDispatcher;
  /** Spread these into the turn's `replyOptions`. */
  replyOptions: { onReplyStart?(): unknown; onTypingCleanup?(): unknown };
  /** Calls `onIdle`. */
  markDispatchIdle(): void;
  /** Calls `onCleanup`, once. */
  markRunComplete(): void;
}

/** What a turn delivered. */
export interface DispatchResult {
  /** Whether a final payload was delivered. */
  queuedFinal: boolean;
  /** Excludes the payloads that were cancelled or failed. */
  counts: ReplyCounts;
  /** Present if a delivery failed. */
  failedCounts?: ReplyCounts;
}
