import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyOptions } from "../model/reply-options.ts";
import type { ReplyPayload } from "../model/reply-payload.ts";
import type { TurnOutput } from "../outbound/turn-output.ts";
import type { BacklogEntry } from "./backlog.ts";
import type { IngressClaim } from "./ingress-claim.ts";
import type { PendingReplyHandle } from "./pending-reply.ts";

/** The state of one message while it is at the head of its session queue. */
export interface TurnContext {
  readonly message: InboundMessage;
  readonly options: ReplyOptions;
  readonly claim: IngressClaim;
  readonly output: TurnOutput;
  readonly pendingReply: PendingReplyHandle;
  /** Whether an earlier reply to the chat is undelivered, so that this turn must stream no text ahead of it. */
  readonly followsUndelivered: boolean;
  /** Absent if `messages.queue` is unset. */
  readonly backlogEntry?: BacklogEntry;
  /** Aborts on a stop request, a revoked claim, `options.abortSignal` or the host's close. */
  readonly signal: AbortSignal;
}

/**
 * Produces a turn's final payloads. `undefined` means intentionally no reply. In a direct chat, a list without visible
 * content results in `STATUS_REPLIES.noReply`.
 */
export type GenerateReply = (turn: TurnContext) => Promise<ReplyPayload[] | undefined>;
