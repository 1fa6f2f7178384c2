import { findFences, parseInlineDirectives } from "@oc/channel-text";
import { type AssistantMessage, extractText, isRecord, isSilentReply, type Message } from "@oc/core";

/** A tool's `details` often contains untrusted JSON, which must not be able to send a local file. */
const SENDABLE_URL = /^(https?:\/\/|media:\/\/inbound\/)/i;

const TRUNCATION_NOTICE = "[This reply was cut off at the model's output limit.]";

/** One message to deliver. Other fields pass through. */
export interface ReplyPayload {
  text?: string;
  /** The first element of `mediaUrls`. */
  mediaUrl?: string;
  mediaUrls?: string[];
  /** From `[[reply_to:<id>]]`. */
  replyToId?: string;
  /** From `[[reply_to_current]]`. */
  replyToCurrent?: boolean;
  /** Whether the reply had one of these two tags. */
  replyToTag?: boolean;
  /** From `[[audio_as_voice]]`. */
  audioAsVoice?: boolean;
  isError?: boolean;
  /** A reasoning payload is never delivered. */
  isReasoning?: boolean;
  isStatusNotice?: boolean;
  presentation?: unknown;
  interactive?: unknown;
  location?: unknown;
  /** Platform-specific content, which only the channel's `sendPayload` or `deliver` interprets. */
  channelData?: Record<string, unknown>;
}

/** Returns the distinct values of `source.mediaUrl` and `source.mediaUrls`. */
export function collectMediaUrls(source: unknown): string[] {
  const urls = isRecord(source) ? [source.mediaUrl, source.mediaUrls].flat() : [];
  return [...new Set(urls.filter((url): url is string => typeof url === "string" && url !== ""))];
}

/** Returns the URLs that the successful tool results in `messages` attach to the reply through `details.media`. */
export function collectToolMediaUrls(messages: readonly Message[]): string[] {
  const urls = messages.flatMap((message) => {
    const details = message.role === "toolResult" && !message.isError && message.details;
    const media = isRecord(details) && details.media;
    return isRecord(media) && media.outbound !== false ? collectMediaUrls(media) : [];
  });
  return [...new Set(urls)].filter((url) => SENDABLE_URL.test(url));
}

/** Returns the payload of `reply`, with its directives as fields, or `undefined` if it is empty or silent. */
export function toReplyPayload(reply: Message | undefined): ReplyPayload | undefined {
  const directives = parseInlineDirectives(extractText(reply?.content ?? ""));
  const { replyToId, replyToCurrent, hasReplyTag, audioAsVoice } = directives;
  const text = directives.text.trim();
  const mediaUrls = collectMediaUrls(reply);
  if (isSilentReply(text) || (!text && mediaUrls.length === 0)) return undefined;
  return {
    ...(text && { text }),
    ...(mediaUrls.length > 0 && { mediaUrl: mediaUrls[0], mediaUrls }),
    ...(replyToId && { replyToId }),
    ...(replyToCurrent && { replyToCurrent }),
    ...(hasReplyTag && { replyToTag: true }),
    ...(audioAsVoice && { audioAsVoice }),
  };
}

/** Returns the text to append to a visible `reply` that the output token limit cut. It closes an open code block. */
export function createTruncationNotice(reply: AssistantMessage): string | undefined {
  const text = reply.stopReason === "length" && toReplyPayload(reply)?.text;
  if (!text) return undefined;
  const lastFence = findFences(text).at(-1);
  return `${lastFence?.bodyEnd === text.length ? `\n${lastFence.marker}` : ""}\n\n${TRUNCATION_NOTICE}`;
}
