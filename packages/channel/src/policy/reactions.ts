import { trimToUndefined } from "@oc/core";

export interface AckParams {
  /** Default `group-mentions`. */
  scope?: "all" | "off" | "none" | "direct" | "group-all" | "group-mentions";
  isDirect: boolean;
  isGroup: boolean;
  isMentionableGroup: boolean;
  /** Only `false` disables the scope `group-mentions`. */
  requireMention?: boolean;
  canDetectMention: boolean;
  effectiveWasMentioned: boolean;
  shouldBypassMention?: boolean;
  inboundEventKind?: "user_request" | "room_event";
}

export interface AckReactionHandle {
  /** Resolves to whether the reaction was sent. */
  ackReactionPromise: Promise<boolean>;
  ackReactionValue: string;
  remove(): Promise<unknown>;
}

export interface RemovalOptions {
  removeAfterReply: boolean;
  onError?(error: unknown): void;
}

/** Whether `scope` requires an acknowledgement reaction to this message. */
export function shouldAckReaction(params: AckParams): boolean {
  const scope = params.scope ?? "group-mentions";
  if (scope === "all") return true;
  if (params.inboundEventKind === "room_event") return false;
  if (scope === "direct") return params.isDirect;
  if (scope === "group-all") return params.isGroup;
  const requiresMention = scope === "group-mentions" && params.isMentionableGroup && params.requireMention !== false;
  return Boolean(
    requiresMention && params.canDetectMention && (params.effectiveWasMentioned || params.shouldBypassMention),
  );
}

/** Calls `send` immediately. Returns `null`, and sends nothing, if `ackReactionValue` is blank. */
export function createAckReactionHandle(params: {
  ackReactionValue: string;
  send(): Promise<unknown>;
  remove(): Promise<unknown>;
  onSendError?(error: unknown): void;
}): AckReactionHandle | null {
  const ackReactionValue = trimToUndefined(params.ackReactionValue);
  if (!ackReactionValue) return null;
  const ackReactionPromise = Promise.try(params.send).then(
    () => true,
    (error) => {
      params.onSendError?.(error);
      return false;
    },
  );
  return { ackReactionPromise, ackReactionValue, remove: params.remove };
}

/** If `removeAfterReply` is set, calls `remove` after the reaction has been sent. */
export function removeAckReactionAfterReply(
  params: RemovalOptions & {
    ackReactionPromise: Promise<boolean> | null;
    ackReactionValue: string | null;
    remove(): Promise<unknown>;
  },
): void {
  if (!params.removeAfterReply || !params.ackReactionValue) return;
  params.ackReactionPromise?.then((sent) => sent && params.remove()).catch((error) => params.onError?.(error));
}

/** `removeAckReactionAfterReply` for the result of `createAckReactionHandle`. */
export function removeAckReactionHandleAfterReply(
  params: RemovalOptions & { ackReaction?: AckReactionHandle | null },
): void {
  if (params.ackReaction) removeAckReactionAfterReply({ ...params, ...params.ackReaction });
}
