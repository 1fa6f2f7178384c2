import type { TurnOptions } from "@oc/agent";
import { getErrorMessage, type ImageBlock, type Logger } from "@oc/core";
import type { Media } from "@oc/media";
import type { InboundMessage } from "../model/inbound-message.ts";
import type { ReplyOptions } from "../model/reply-options.ts";
import type { AgentRunParams, PendingReply } from "./pending-reply.ts";

/** Qualifies the message id, because chats that share a session, and platforms that restart a counter, reuse ids. */
function buildIdempotencyKey({ id, dedupeKey, rawText }: InboundMessage): string {
  if (!dedupeKey) return crypto.randomUUID();
  const digest = process.getBuiltinModule("node:crypto").hash("sha256", dedupeKey + rawText, "base64url");
  return `${String(id).slice(0, 200).toWellFormed()}:${digest.slice(0, 22)}`;
}

/** Returns the run parameters that `message` and its channel's `options` determine. */
export function buildRunParams(
  message: InboundMessage,
  { timeoutOverrideSeconds, skillFilter }: ReplyOptions,
): AgentRunParams {
  const { target, sender, group } = message;
  return {
    agentId: target.agentId,
    sessionKey: target.sessionKey,
    trigger: "user",
    messageChannel: target.channel,
    messageProvider: target.channel,
    agentAccountId: target.accountId,
    senderId: sender.id,
    senderE164: sender.e164,
    senderUsername: sender.username,
    senderName: sender.name,
    groupId: group?.id,
    groupChannel: group?.name,
    groupSpace: group?.spaceId,
    senderIsOwner: sender.isOwner,
    extraSystemPrompt: message.systemPrompt,
    timeoutMs: timeoutOverrideSeconds === undefined ? undefined : timeoutOverrideSeconds * 1000,
    toolsAllow: message.toolsAllow?.slice(),
    conversationTools: message.conversationTools,
    skillFilter: skillFilter?.slice(),
  };
}

/** Returns the parameters that the first attempt of a turn and its recovery share. The turn also replies to `merged`. */
export function buildPendingReply(
  message: InboundMessage,
  options: ReplyOptions,
  {
    invokedSkill,
    thinkLevel,
    merged,
  }: Pick<AgentRunParams, "invokedSkill" | "thinkLevel"> & { merged: InboundMessage[] },
): PendingReply {
  return {
    target: message.target,
    idempotencyKey: buildIdempotencyKey(message),
    messageId: message.id,
    dedupeKey: message.dedupeKey,
    mergedKeys: merged.length > 0 ? merged.map(({ dedupeKey }) => dedupeKey).filter(Boolean) : undefined,
    runParams: { ...buildRunParams(message, options), invokedSkill, thinkLevel },
  };
}

/** Returns the context of `messages` for the model, without repeated items. */
export function mergePromptContexts(messages: InboundMessage[]): NonNullable<TurnOptions["context"]> {
  const items = messages.flatMap((message) => message.getPromptContext() ?? []);
  return messages.length > 1 ? [...new Map(items.map((item) => [JSON.stringify(item), item])).values()] : items;
}

/** Loads the image attachments that have a `path`. One that cannot be read is logged and omitted. */
export async function loadImages(
  { attachments }: InboundMessage,
  media: Pick<Media, "loadWebMedia">,
  logger: Logger,
): Promise<ImageBlock[]> {
  const images: ImageBlock[] = [];
  for (const { path, contentType } of attachments) {
    if (!path || !contentType?.startsWith("image/")) continue;
    try {
      const loaded = await media.loadWebMedia(path);
      images.push({ type: "image", data: loaded.buffer.toBase64(), mimeType: loaded.contentType ?? contentType });
    } catch (error) {
      logger.warn(`Omitting an image attachment from the prompt: ${getErrorMessage(error)}`);
    }
  }
  return images;
}
