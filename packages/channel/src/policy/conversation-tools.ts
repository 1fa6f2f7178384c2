import type { ChannelLookup } from "../model/channel-adapters.ts";
import type { InboundMessage } from "../model/inbound-message.ts";

/** Returns the tool restrictions that the message's channel supplies, or `undefined` if it has none. */
export function resolveConversationTools(
  channels: ChannelLookup,
  { config, target, sender, group, context }: InboundMessage,
): InboundMessage["conversationTools"] {
  const fallback =
    group &&
    channels.find(target.channel)?.groups?.resolveToolPolicy?.({
      cfg: config,
      accountId: target.accountId,
      groupId: context.ChatId ?? group.id,
      groupChannel: group.name,
      groupSpace: group.spaceId,
      senderId: sender.id,
      senderName: sender.name,
      senderUsername: sender.username,
      senderE164: sender.e164,
    });
  const required = context.ConversationToolPolicy;
  return required || fallback ? { required, fallback } : undefined;
}
