import { normalizeAccountId, normalizeId, parseSessionKey } from "@oc/core";
import type { Conversation, RunOrigin } from "@oc/tool-policy";
import type { HostRunParams } from "../run-types.ts";

/** `<channel>[:<account>]:<kind>:<id>`: a session key of one conversation, without its agent. */
const CONVERSATION_KEY = /^([^:]+):(?:([^:]+):)??(group|channel|direct|dm):(.+)$/s;

/** Returns `address` and the ids in it: without a `<channel>:` or `<kind>:` prefix, and without a topic or thread. */
function expandAddress(address: string | undefined, channel: string): string[] {
  if (!address) return [];
  const qualified = String(address);
  const withoutChannel = qualified.toLowerCase().startsWith(`${channel}:`)
    ? qualified.slice(channel.length + 1)
    : qualified;
  const id = withoutChannel.replace(/^(group|channel|room|chat|conversation|user):/i, "");
  return [qualified, id, id.replace(/:(topic|thread|sender):.*$/is, "")];
}

/** Returns the conversation that `sessionKey` names, so that a heartbeat or gateway turn in it is restricted too. */
function parseConversationKey(sessionKey: string): Conversation | undefined {
  const [, channel, accountId, kind, id] = CONVERSATION_KEY.exec(parseSessionKey(sessionKey)?.rest ?? sessionKey) ?? [];
  if (!channel) return undefined;
  return { channel, accountId, isDirect: kind === "direct" || kind === "dm", ids: expandAddress(id, channel) };
}

/** Returns the sender and the conversations of a run. It inherits those of `caller`, the turn that started it. */
export function resolveRunOrigin(params: HostRunParams, sessionKey: string, caller: RunOrigin | undefined): RunOrigin {
  const { senderId: id, senderE164: e164, senderUsername: username, senderName: name, groupId, groupChannel } = params;
  const channel = normalizeId(params.messageChannel ?? params.messageProvider);
  const sender = (id ?? e164 ?? username ?? name) ? { channel, id, e164, username, name } : caller?.sender;
  const fromKey = parseConversationKey(sessionKey);
  const isDirect = !groupId && (fromKey?.channel !== channel || fromKey.isDirect);
  const isSameConversation = fromKey?.channel === channel && fromKey.isDirect === isDirect;
  const addresses = isDirect ? [id] : [groupId, groupChannel];
  const fromParams = {
    channel,
    accountId: normalizeAccountId(params.agentAccountId),
    isDirect,
    ids: [
      ...(isSameConversation ? fromKey.ids : []),
      ...addresses.flatMap((address) => expandAddress(address, channel)),
    ],
    spaceId: params.groupSpace,
    tools: params.conversationTools,
  };
  const conversations = [
    channel ? fromParams : [],
    isSameConversation ? [] : (fromKey ?? []),
    caller?.conversations ?? [],
  ];
  return { sender, conversations: conversations.flat() };
}
