import { bindIngressLifecycleToReplyOptions, type PluginRuntime, type ReplyPayload } from "@oc/plugin-sdk";
import type { Account, IrcMessage } from "./connection.ts";

const channel = "irc";

export interface AccountSession {
  runtime: PluginRuntime;
  account: Account;
  accountId: string;
  sendText(to: string, text: string): Promise<void>;
}

/** Removes a leading `<nick>:` or `<nick>,`, so that `oc: /new` is the command `/new`. */
export function stripNickPrefix(text: string, { nick = "oc" }: Account): string {
  return text.replace(new RegExp(`^${RegExp.escape(nick)}[:,]\\s*`, "i"), "");
}

async function isAllowedSender({ runtime, account, accountId }: AccountSession, sender: string): Promise<boolean> {
  if (account.allowFrom?.some((entry) => entry.toLowerCase() === sender)) return true;
  return (await runtime.channel.pairing.readAllowFromStore({ channel, accountId })).includes(sender);
}

/** Sends an unpaired sender the pairing code once. The sender gets no other reply until the operator approves it. */
async function offerPairing(
  { runtime, accountId, sendText }: AccountSession,
  { sender, nick }: IrcMessage,
): Promise<void> {
  const { upsertPairingRequest, buildPairingReply } = runtime.channel.pairing;
  const { code, created } = await upsertPairingRequest({ channel, accountId, id: sender });
  if (created) await sendText(nick, buildPairingReply({ channel, idLine: `You are ${sender}`, code }));
}

/** Whether `room` is listed in `groups`, and the message mentions the bot or the room has `requireMention: false`. */
function shouldReplyInRoom(
  { runtime, account, accountId }: AccountSession,
  agentId: string,
  { room, text }: IrcMessage,
): boolean {
  const { groups, mentions } = runtime.channel;
  const cfg = runtime.config.current();
  const group = { cfg, channel, accountId, groupId: room, groupIdCaseInsensitive: true };
  const { allowlistEnabled, allowed } = groups.resolveGroupPolicy(group);
  if (!allowlistEnabled || !allowed) return false;

  const botNickPattern = new RegExp(`(?<![\\w-])${RegExp.escape(account.nick ?? "oc")}(?![\\w-])`, "i");
  const mentionRegexes = mentions.buildMentionRegexes(cfg, agentId, { provider: channel, conversationId: room });
  return (
    !groups.resolveRequireMention(group) || mentions.matchesMentionPatterns(text, [botNickPattern, ...mentionRegexes])
  );
}

/** Handles one ingress event. Returning without a turn completes the event. */
export async function handleMessage(
  session: AccountSession,
  { id, payload: message, receivedAt }: { id: string; payload: IrcMessage; receivedAt: number },
  lifecycle: Parameters<typeof bindIngressLifecycleToReplyOptions>[0],
): Promise<void> {
  const { runtime, account, accountId, sendText } = session;
  const { routing, inbound } = runtime.channel;
  const { sender, nick, room, text } = message;
  const cfg = runtime.config.current();
  const peer = room ? ({ kind: "group", id: room } as const) : ({ kind: "direct", id: sender } as const);
  const route = routing.resolveAgentRoute({ cfg, channel, accountId, peer });
  if (room && !shouldReplyInRoom(session, route.agentId, message)) return;
  const isAllowed = await isAllowedSender(session, sender);
  if (!room && !isAllowed) return offerPairing(session, message);

  const to = room ?? nick;
  const ctxPayload = inbound.buildContext({
    channel,
    accountId,
    messageId: id,
    timestamp: receivedAt,
    from: peer.id,
    sender: { id: sender, name: nick },
    conversation: { ...peer, label: to },
    route: { ...route, routeSessionKey: route.sessionKey },
    reply: { to },
    message: { rawBody: text, commandBody: stripNickPrefix(text, account) },
    access: { commands: { authorized: isAllowed } },
  });
  const deliver = ({ text, mediaUrls = [] }: ReplyPayload) => sendText(to, [text, ...mediaUrls].join("\n"));
  // IRC does not distinguish bots from people, so the rate limit applies to every sender in a room.
  const pair = { scopeId: `${channel}:${accountId}`, conversationId: to, senderId: sender, receiverId: "self" };
  const defaults = cfg.channels?.defaults as { botLoopProtection?: object } | undefined;

  await inbound.dispatch({
    cfg,
    channel,
    accountId,
    route,
    ctxPayload,
    botLoopProtection: {
      ...pair,
      defaultsConfig: defaults?.botLoopProtection,
      defaultEnabled: Boolean(room),
      nowMs: receivedAt,
    },
    delivery: { deliver },
    replyPipeline: {},
    replyOptions: bindIngressLifecycleToReplyOptions(lifecycle),
  });
}
