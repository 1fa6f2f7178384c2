import { normalizeAccountId, trimToUndefined } from "@oc/core";
import { normalizePlatformId, stringifyId } from "./ids.ts";
import type { MsgContext } from "./message-context.ts";

/** The destination of a reply. */
export interface ReplyRoute {
  channel?: string;
  to?: string;
  accountId?: string;
  threadId?: string | number;
}

export function getReplyRoute(ctx: MsgContext): ReplyRoute {
  return {
    channel: normalizePlatformId(ctx.OriginatingChannel ?? ctx.Surface ?? ctx.Provider) || undefined,
    to: stringifyId(ctx.OriginatingTo ?? ctx.To) || undefined,
    accountId: trimToUndefined(ctx.AccountId),
    threadId: ctx.MessageThreadId,
  };
}

/** Qualifies `messageId` with its chat and `scope`, because a platform's ids are unique only within one chat. */
export function buildMessageKey(
  { channel, accountId, to }: ReplyRoute,
  messageId: unknown,
  ...scope: unknown[]
): string {
  const chat = [normalizePlatformId(channel), normalizeAccountId(accountId), to];
  return JSON.stringify([...chat, stringifyId(messageId), ...scope.map(stringifyId)]);
}
