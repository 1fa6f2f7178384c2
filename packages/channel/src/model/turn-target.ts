import type { MessageHookContext } from "@oc/agent";
import { type ChatType, normalizeChatType } from "./ids.ts";
import { buildMessageKey, type ReplyRoute } from "./reply-route.ts";

/** The session that a turn runs in, and the route of its reply. */
export interface TurnTarget extends ReplyRoute {
  agentId: string;
  sessionKey: string;
  chatType: ChatType;
}

/** Returns `chatType` if it is valid, else the type that `sessionKey` contains, else `direct`. */
export function resolveChatType(chatType: unknown, sessionKey: string): ChatType {
  return normalizeChatType(chatType) ?? normalizeChatType(/:(group|channel):/.exec(sessionKey)?.[1]) ?? "direct";
}

/** Identifies the target's session in the session queue and in stored pending turns. */
export function getSessionQueueKey({ agentId, sessionKey }: TurnTarget): string {
  return `${agentId}/${sessionKey}`;
}

/** Equal for the replies of one session to one chat and thread, which are delivered in order. */
export function getReplyOrderKey(target: TurnTarget): string {
  return buildMessageKey(target, target.threadId, getSessionQueueKey(target));
}

export function buildHookContext({ channel = "", accountId, to, sessionKey }: TurnTarget): MessageHookContext {
  return { channelId: channel, accountId, conversationId: to, sessionKey };
}
