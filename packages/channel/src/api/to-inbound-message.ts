import type { TurnOptions } from "@oc/agent";
import { type Config, getDefaultAgentId } from "@oc/config";
import { normalizeAgentId, normalizeSessionKey, parseSessionKey, trimToUndefined } from "@oc/core";
import { stringifyId } from "../model/ids.ts";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { FinalizedContext } from "../model/message-context.ts";
import { buildMessageKey, getReplyRoute } from "../model/reply-route.ts";
import { resolveChatType, type TurnTarget } from "../model/turn-target.ts";
import { isSenderOwner } from "../policy/command-authorization.ts";
import { buildAgentSessionKey } from "../routing/session-key.ts";

/** Converts OpenClaw's `MsgContext` to the one message type that the turn pipeline reads. */
export function toInboundMessage(
  ctx: FinalizedContext,
  config: Config,
  target: TurnTarget,
  toolsAllow?: readonly string[],
): InboundMessage {
  const chat = { ...target, to: target.to ?? ctx.From };
  return {
    config,
    target,
    context: ctx,
    id: ctx.MessageSid,
    dedupeKey:
      stringifyId(ctx.MessageSid) && buildMessageKey(chat, ctx.MessageSid, target.agentId, target.threadId, ctx.From),
    timestamp: ctx.Timestamp,
    isRoomEvent: ctx.InboundEventKind === "room_event",
    sender: {
      id: ctx.SenderId,
      name: ctx.SenderName,
      address: ctx.From,
      username: ctx.SenderUsername,
      e164: ctx.SenderE164,
      isOwner: isSenderOwner(ctx, config),
    },
    group:
      target.chatType === "direct"
        ? undefined
        : { id: chat.to ?? "unknown", name: ctx.GroupChannel, spaceId: ctx.GroupSpace },
    rawText: ctx.rawText,
    agentText: ctx.agentText,
    command: {
      text: ctx.commandText,
      isAuthorized: ctx.CommandAuthorized,
      source: ctx.CommandSource,
      botUsername: ctx.BotUsername,
    },
    attachments: ctx.media ?? [],
    hasLocation: ctx.LocationLat !== undefined,
    getPromptContext: () => buildPromptContext(ctx, target),
    systemPrompt: ctx.GroupSystemPrompt,
    toolsAllow,
  };
}

export function resolveTurnTarget(ctx: FinalizedContext, cfg: Config): TurnTarget {
  const route = getReplyRoute(ctx);
  const explicitKey = normalizeSessionKey(
    (ctx.CommandSource === "native" && ctx.CommandTargetSessionKey) || ctx.SessionKey || "",
  );
  const agentId =
    parseSessionKey(explicitKey)?.agentId ?? normalizeAgentId(trimToUndefined(ctx.AgentId) ?? getDefaultAgentId(cfg));
  const chatType = resolveChatType(ctx.ChatType, explicitKey);
  if (explicitKey) return { ...route, agentId, sessionKey: explicitKey, chatType };
  // Without a session key from the plugin, each peer still gets a separate session.
  const peer = { kind: chatType, id: ctx.From ?? ctx.SenderId ?? route.to ?? "" };
  const sessionKey = buildAgentSessionKey({
    dmScope: "per-channel-peer",
    ...cfg.session,
    ...route,
    channel: route.channel ?? "",
    agentId,
    peer,
  });
  return { ...route, agentId, sessionKey, chatType };
}

/** Returns `fields` without its blank values, or `undefined` if none remains. */
function omitBlankFields(fields: Record<string, unknown>): object | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined && value !== "");
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Returns the labelled context for the model. Senders control all of it, so it is passed as untrusted data. */
function buildPromptContext(ctx: FinalizedContext, { chatType }: TurnTarget): TurnOptions["context"] {
  const room = {
    name: ctx.ConversationLabel,
    subject: ctx.GroupSubject,
    members: ctx.GroupMembers,
    mentioned: ctx.WasMentioned,
  };
  const sections = {
    sender: omitBlankFields({
      id: ctx.SenderId,
      name: ctx.SenderName,
      username: ctx.SenderUsername,
      tag: ctx.SenderTag,
      phone: ctx.SenderE164,
      isBot: ctx.SenderIsBot,
    }),
    room: chatType !== "direct" && omitBlankFields(room),
    thread: omitBlankFields({ label: ctx.ThreadLabel, starter: ctx.ThreadStarterBody, history: ctx.ThreadHistoryBody }),
    quoted: omitBlankFields({ sender: ctx.ReplyToSender, text: ctx.ReplyToBody }),
    forwarded: omitBlankFields({ from: ctx.ForwardedFrom, type: ctx.ForwardedFromType, date: ctx.ForwardedDate }),
    location: omitBlankFields({
      lat: ctx.LocationLat,
      lon: ctx.LocationLon,
      name: ctx.LocationName,
      address: ctx.LocationAddress,
    }),
    transcript: ctx.Transcript !== ctx.agentText && ctx.Transcript,
    history: ctx.InboundHistory?.length && ctx.InboundHistory,
    attachments: ctx.media?.length && ctx.media,
    notes: ctx.ChannelPromptContext?.length && ctx.ChannelPromptContext,
  };
  return [
    ...Object.entries(sections).flatMap(([label, data]) => (data ? [{ label, data }] : [])),
    ...(ctx.ChannelStructuredContext ?? []).map(({ label, payload }) => ({ label, data: payload })),
  ];
}
