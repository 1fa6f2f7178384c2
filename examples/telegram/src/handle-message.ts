import { bindIngressLifecycleToReplyOptions, type PluginRuntime } from "@oc/plugin-sdk";
import type { Message } from "grammy/types";
import { type Bot, type GroupAccess, getApiRoot } from "./bot.ts";
import { sendReply } from "./send.ts";

const channel = "telegram";
/** The Bot API's limit for downloads. */
const MAX_FILE_BYTES = 20 * 1024 * 1024;

/** Returns the chat's id, with the topic's in a forum. Each has its own lane and session. */
export function getAddress({ chat, is_topic_message, message_thread_id }: Message, chatId = String(chat.id)): string {
  return is_topic_message ? `${chatId}:topic:${message_thread_id}` : chatId;
}

/** Returns the id that selects the chat's settings and session. A supergroup retains its former id, unless it is listed. */
async function resolveConfiguredId({ account, formerGroupIds }: Bot, { chat }: Message): Promise<string> {
  const chatId = String(chat.id);
  if (chat.type !== "supergroup" || account.groups?.[chatId]) return chatId;
  return (await formerGroupIds.lookup(chatId)) ?? chatId;
}

/** Returns the text without the bot's name in a command, so that `/new@oc_bot` is `/new`. */
export function getCommandText({ me }: Bot, { text, caption }: Message): string {
  return (text ?? caption ?? "").replace(new RegExp(`^(/\\w+)@${me.username}\\b`, "i"), "$1");
}

/** Only numeric ids match, because a username can pass to another person. */
const isListedSender = (list: (string | number)[] = [], senderId: string): boolean =>
  list.some((entry) => ["*", senderId].includes(String(entry).replace(/^(?:tg|telegram):/i, "")));

async function isAllowedSender(runtime: PluginRuntime, { account, accountId }: Bot, senderId: string) {
  if (isListedSender(account.allowFrom, senderId)) return true;
  if ((account.dmPolicy ?? "pairing") !== "pairing") return false;
  return (await runtime.channel.pairing.readAllowFromStore({ channel, accountId })).includes(senderId);
}

/** Sends an unpaired sender the pairing code once. The sender gets no other reply until the operator approves it. */
async function offerPairing(
  runtime: PluginRuntime,
  { account, accountId, api }: Bot,
  senderId: string,
  isRetry: boolean,
) {
  if ((account.dmPolicy ?? "pairing") !== "pairing") return;
  const { upsertPairingRequest, buildPairingReply } = runtime.channel.pairing;
  const { code, created } = await upsertPairingRequest({ channel, accountId, id: senderId });
  // The previous attempt may have created the request, and failed to send its code.
  if (created || (isRetry && code))
    await api.sendMessage(senderId, buildPairingReply({ channel, idLine: `Your id is ${senderId}`, code }));
}

/** Applies the settings of the topic, else those of the group, of `"*"` and of the account. */
function isAllowedInGroup(
  { account }: Bot,
  groupId: string,
  { from, is_topic_message, message_thread_id }: Message,
): boolean {
  const groups = [account.groups?.[groupId], account.groups?.["*"]];
  const topicIds = is_topic_message ? [String(message_thread_id), "*"] : [];
  const layers = [...groups.flatMap((group) => topicIds.map((id) => group?.topics?.[id])), ...groups];
  const getSetting = <Key extends keyof GroupAccess>(key: Key) =>
    layers.find((layer) => layer?.[key] !== undefined)?.[key];
  const policy = getSetting("groupPolicy") ?? account.groupPolicy ?? "allowlist";
  if (getSetting("enabled") === false || !["open", "allowlist"].includes(policy)) return false;
  const senders =
    getSetting("allowFrom") ?? (policy === "open" ? ["*"] : (account.groupAllowFrom ?? account.allowFrom));
  return isListedSender(senders, String(from?.id));
}

/** Whether the group is listed in `groups`, and the message addresses the bot or the group has `requireMention: false`. */
function shouldReplyInGroup(
  runtime: PluginRuntime,
  { accountId, me }: Bot,
  { agentId, groupId }: { agentId: string; groupId: string },
  message: Message,
) {
  const { groups, mentions } = runtime.channel;
  const cfg = runtime.config.current();
  const group = { cfg, channel, accountId, groupId };
  const { allowlistEnabled, allowed } = groups.resolveGroupPolicy(group);
  if (!allowlistEnabled || !allowed) return false;

  // Every message in a topic is a reply to the message that created the topic.
  const { reply_to_message: quoted } = message;
  if (!groups.resolveRequireMention(group) || (quoted?.from?.id === me.id && !quoted?.forum_topic_created)) return true;
  const patterns = mentions.buildMentionRegexes(cfg, agentId, { provider: channel, conversationId: groupId });
  const botNamePattern = new RegExp(`@${me.username}\\b`, "i");
  return mentions.matchesMentionPatterns(message.text ?? message.caption ?? "", [botNamePattern, ...patterns]);
}

/** Saves the message's document, or the largest size of its photo. For a file that is too large, only its name is returned. */
async function saveAttachment(runtime: PluginRuntime, { account, api }: Bot, { photo, document }: Message) {
  const file = photo?.at(-1) ?? document;
  if (!file) return [];
  const fileName = document?.file_name;
  if ((file.file_size ?? 0) > MAX_FILE_BYTES) return [{ fileName, contentType: document?.mime_type }];
  const { file_path: filePath } = await api.getFile(file.file_id);
  const url = `${getApiRoot(account)}/file/bot${account.botToken}/${filePath}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(60_000) });
  // The URL contains the token, so no error may quote it.
  if (!response.ok) throw new Error(`Could not download a file: HTTP ${response.status}`);
  const { path, contentType } = await runtime.channel.media.saveResponseMedia(response, { maxBytes: MAX_FILE_BYTES });
  return [{ path, contentType, fileName }];
}

/** Handles one ingress event. Returning without a turn completes the event, and a throw retries it. */
export async function handleMessage(
  runtime: PluginRuntime,
  bot: Bot,
  { payload: message, attempts }: { payload: Message; attempts: number },
  lifecycle: Parameters<typeof bindIngressLifecycleToReplyOptions>[0],
): Promise<void> {
  const { account, accountId, api } = bot;
  const { routing, inbound } = runtime.channel;
  const { chat, from } = message;
  const text = message.text ?? message.caption ?? "";
  if (message.migrate_from_chat_id)
    return bot.formerGroupIds.register(String(chat.id), String(message.migrate_from_chat_id));
  // `from` is a placeholder bot for a channel's post and for an anonymous administrator.
  if (!from || from.is_bot || !(text || message.photo || message.document)) return;

  const senderId = String(from.id);
  const to = getAddress(message);
  const isDirect = chat.type === "private";
  const cfg = runtime.config.current();
  const groupId = await resolveConfiguredId(bot, message);
  const peer = { kind: isDirect ? "direct" : "group", id: getAddress(message, groupId) } as const;
  // A topic has the agent that is bound to its group.
  const parentPeer = message.is_topic_message ? { ...peer, id: groupId } : undefined;
  const route = routing.resolveAgentRoute({ cfg, channel, accountId, peer, parentPeer });
  if (isDirect ? account.dmPolicy === "disabled" : !isAllowedInGroup(bot, groupId, message)) return;
  if (!isDirect && !shouldReplyInGroup(runtime, bot, { agentId: route.agentId, groupId }, message)) return;
  const isAllowed = await isAllowedSender(runtime, bot, senderId);
  if (isDirect && !isAllowed) return offerPairing(runtime, bot, senderId, attempts > 0);

  const { reply_to_message: quoted } = message;
  const quotedText = message.quote?.text ?? quoted?.text ?? quoted?.caption;
  const ctxPayload = inbound.buildContext({
    channel,
    accountId,
    messageId: String(message.message_id),
    timestamp: message.date * 1000,
    from: to,
    sender: { id: senderId, name: from.first_name, username: from.username },
    conversation: { ...peer, label: chat.title ?? from.first_name },
    route: { ...route, routeSessionKey: route.sessionKey },
    reply: { to },
    message: { rawBody: text, commandBody: getCommandText(bot, message) },
    media: await saveAttachment(runtime, bot, message),
    supplemental: { quote: quotedText ? { body: quotedText, sender: quoted?.from?.first_name } : undefined },
    access: { commands: { authorized: isAllowed } },
  });
  await inbound.dispatch({
    cfg,
    channel,
    accountId,
    route,
    ctxPayload,
    delivery: { deliver: (payload) => sendReply(runtime, api, to, payload) },
    replyPipeline: {},
    replyOptions: bindIngressLifecycleToReplyOptions(lifecycle),
  });
}
