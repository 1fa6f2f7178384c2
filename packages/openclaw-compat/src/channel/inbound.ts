// Helpers that build the fields of an inbound message context.

import {
  areRepliesVisible,
  type DispatchResult,
  hasControlCommand,
  isControlCommandMessage,
  type MsgContext,
  parseCommand,
} from "@oc/channel";
import { type Config, findAgent, getDefaultAgentId } from "@oc/config";
import { trimToUndefined } from "@oc/core";
import { normalizeUniqueTrimmedStringList, truncateUtf16Safe } from "../util/strings.ts";

/** Returns `/name` if `text` is a command that the host implements, else `null`. */
export function maybeResolveTextAlias(text: string, cfg?: Config): string | null {
  return hasControlCommand(text, cfg) ? `/${parseCommand(text)?.name}` : null;
}

export const isBtwRequestText = (text?: string): boolean => parseCommand(text)?.name === "btw";

export function formatInboundFromLabel(
  params: { isGroup: boolean; directLabel: string } & Partial<
    Record<"groupLabel" | "groupId" | "groupFallback" | "directId", string>
  >,
): string {
  const [label, id] = params.isGroup
    ? [trimToUndefined(params.groupLabel) ?? params.groupFallback ?? "Group", trimToUndefined(params.groupId)]
    : [params.directLabel.trim(), trimToUndefined(params.directId)];
  return id && id !== label ? `${label} id:${id}` : label;
}

export function hasFinalInboundReplyDispatch(
  result?: { queuedFinal?: boolean; counts?: { final?: number } },
  signals: { fallbackDelivered?: boolean; deliverySummaryDelivered?: boolean } = {},
): boolean {
  return Boolean(
    result?.queuedFinal || result?.counts?.final || signals.fallbackDelivered || signals.deliverySummaryDelivered,
  );
}

export const normalizeMentionText = (text = ""): string =>
  text.replace(/[\u200b-\u200f\u202a-\u202e\u2060-\u206f]/g, "").toLowerCase();

/** Formats a room's descriptions, which its members control, as one quoted line. */
export function buildChannelMetadata({
  label,
  entries,
  maxChars = 800,
}: {
  label: string;
  entries: unknown[];
  maxChars?: number;
}): string | undefined {
  const text = truncateUtf16Safe(normalizeUniqueTrimmedStringList(entries).join(" / "), maxChars);
  return text ? `${label} (untrusted): ${JSON.stringify(text)}` : undefined;
}

export function createCommandTurnContext(source: string, command: { authorized: boolean }): object {
  const kind = source === "native" ? "native" : source === "text" ? "text-slash" : "normal";
  return { ...command, kind, source, authorized: kind !== "normal" && command.authorized };
}

export function resolveUnmentionedGroupInboundPolicy({ cfg, agentId }: { cfg: Config; agentId?: string }): string {
  const agentPolicy = agentId && findAgent(cfg, agentId)?.groupChat?.unmentionedInbound;
  return agentPolicy || (cfg.messages?.groupChat?.unmentionedInbound ?? "user_request");
}

/** A group message that does not address the bot is a `room_event` under the policy of that name. */
export function classifyChannelInboundEvent(
  event: { conversation: { kind: string } } & Record<string, unknown>,
): string {
  const isAddressed =
    event.conversation.kind === "direct" ||
    event.wasMentioned ||
    event.hasControlCommand ||
    event.hasAbortRequest ||
    event.commandSource === "native";
  return event.unmentionedGroupPolicy === "room_event" && !isAddressed ? "room_event" : "user_request";
}

export function resolveChannelMessageSourceReplyDeliveryMode({ cfg, ctx }: { cfg: Config; ctx: MsgContext }): string {
  const target = {
    agentId: ctx.AgentId ?? getDefaultAgentId(cfg),
    sessionKey: "",
    chatType: ctx.ChatType === "group" || ctx.ChatType === "channel" ? "group" : "direct",
  } as const;
  return ctx.InboundEventKind !== "room_event" && areRepliesVisible(cfg, target) ? "automatic" : "message_tool_only";
}

export const resolveInboundReplyDispatchCounts = (result?: Partial<DispatchResult>) => ({
  tool: 0,
  block: 0,
  final: 0,
  ...result?.counts,
});

export function hasVisibleInboundReplyDispatch(
  result?: Partial<DispatchResult>,
  signals: Record<string, boolean | undefined> = {},
): boolean {
  return [result?.queuedFinal, ...Object.values(result?.counts ?? {}), ...Object.values(signals)].some(Boolean);
}

type Location = {
  latitude: number;
  longitude: number;
  accuracy?: number;
  isLive?: boolean;
  name?: string;
  address?: string;
  caption?: string;
};

/** Formats the coordinates only. `name` and `address` are untrusted, and belong in `toLocationContext`. */
export function formatLocationText({ latitude, longitude, accuracy, isLive }: Location): string {
  const margin = accuracy ? ` ±${Math.round(accuracy)}m` : "";
  return `${isLive ? "Live location" : "Location"}: ${latitude.toFixed(6)}, ${longitude.toFixed(6)}${margin}`;
}

export function toLocationContext({
  latitude,
  longitude,
  accuracy,
  isLive,
  name,
  address,
  caption,
}: Location): MsgContext {
  return {
    LocationLat: latitude,
    LocationLon: longitude,
    LocationAccuracy: accuracy,
    LocationIsLive: isLive,
    LocationName: name,
    LocationAddress: address,
    LocationCaption: caption,
  };
}

/** Whether the message may be debounced: it has text, no media and no control command. */
export function shouldDebounceTextInbound(params: {
  text?: string | null;
  cfg: Config;
  hasMedia?: boolean;
  allowDebounce?: boolean;
  commandOptions?: { botUsername?: string };
}): boolean {
  const text = trimToUndefined(params.text);
  if (!text || params.hasMedia || params.allowDebounce === false) return false;
  return !isControlCommandMessage(text, params.cfg, params.commandOptions);
}
