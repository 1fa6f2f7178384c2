import { isRecord, omitUndefined, trimToUndefined } from "@oc/core";
import type { SessionEntry } from "@oc/session-store";
import { normalizeChatType, normalizePlatformId, stringifyId } from "../model/ids.ts";
import type { MsgContext } from "../model/message-context.ts";
import { getReplyRoute, type ReplyRoute } from "../model/reply-route.ts";

interface DeliveryFields {
  kind?: string;
  origin?: Record<string, unknown>;
  context?: ReplyRoute;
}

const getDeliveryFields = (entry: Partial<SessionEntry>): DeliveryFields =>
  isRecord(entry.delivery) ? entry.delivery : {};

/** Returns the recorded route. Without one, a single-channel session uses the origin of its last message. */
export function getLastRoute(entry: SessionEntry, sessionKey: string): ReplyRoute {
  const { context, origin = {} } = getDeliveryFields(entry);
  if (context?.to || !sessionKey.includes(`:${origin.provider}:`)) return context ?? {};
  return {
    channel: trimToUndefined(origin.provider),
    to: trimToUndefined(origin.to),
    accountId: trimToUndefined(origin.accountId),
  };
}

/** Returns the addresses of the last recorded message. */
export function getOriginAddresses(entry: SessionEntry): MsgContext {
  const { origin = {} } = getDeliveryFields(entry);
  return { From: trimToUndefined(origin.from), To: trimToUndefined(origin.to) };
}

/** Returns the entry fields that describe the conversation of `ctx`. */
export function buildMetadataPatch(entry: SessionEntry, ctx: MsgContext): Partial<SessionEntry> {
  const chatType = normalizeChatType(ctx.ChatType);
  const { channel: provider, to, accountId } = getReplyRoute(ctx);
  const label = trimToUndefined(ctx.ConversationLabel);
  const from = trimToUndefined(ctx.From);
  const delivery = getDeliveryFields(entry);
  const origin = { ...delivery.origin, ...omitUndefined({ label, provider, chatType, from, to, accountId }) };
  const patch = { chatType, delivery: { ...delivery, ...(provider && { kind: "external" }), origin } };
  if (!chatType || chatType === "direct") return omitUndefined(patch);

  const groupId = from?.replace(/^(?:[^:]+:)?(?:group|channel):/i, "").replace(`${provider}:`, "");
  const subject = trimToUndefined(ctx.GroupSubject);
  const name = trimToUndefined(ctx.GroupChannel) ?? subject;
  const displayName = name ? `${provider ?? chatType}:${name}` : (entry.displayName ?? from);
  return omitUndefined({ ...patch, groupId, subject, displayName });
}

/** Returns the entry fields that merge `route` into the recorded route. */
export function buildRoutePatch(entry: Partial<SessionEntry>, route: ReplyRoute): Partial<SessionEntry> {
  const delivery = getDeliveryFields(entry);
  const { threadId, ...last } = delivery.context ?? {};
  const update = omitUndefined({
    channel: normalizePlatformId(route.channel) || undefined,
    to: stringifyId(route.to) || undefined,
    accountId: trimToUndefined(route.accountId),
    threadId: stringifyId(route.threadId) ? route.threadId : undefined,
  });
  // A thread id is valid only in its chat, and a recipient or account only on its channel.
  const changesChannel = update.channel && last.channel && update.channel !== last.channel;
  const retained = changesChannel ? {} : update.channel || update.to ? last : delivery.context;
  const context = { ...retained, ...update };
  if (!context.channel) return { delivery: { ...delivery, context } };
  const thread = context.threadId === undefined ? undefined : { id: context.threadId };
  const target = context.to === undefined ? undefined : { to: context.to };
  const nested = omitUndefined({ channel: context.channel, accountId: context.accountId, target, thread });
  return { delivery: { ...delivery, kind: "external", route: nested, context } };
}
