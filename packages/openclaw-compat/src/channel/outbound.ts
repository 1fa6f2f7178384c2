import type { MaybePromise } from "@oc/core";
import { filterStringEntries, normalizeStringEntries, readStringValue } from "../util/strings.ts";

export interface Payload {
  text?: string;
  mediaUrl?: string;
  mediaUrls?: string[];
  replyToId?: string;
}

export function resolveOutboundMediaUrls({ mediaUrl, mediaUrls }: Payload): string[] {
  return normalizeStringEntries(mediaUrls?.some(Boolean) ? mediaUrls : [mediaUrl ?? ""]);
}

/** Returns `payload` without the text and media fields that have a wrong type. */
export function normalizeOutboundReplyPayload(payload: Record<string, unknown>): Payload {
  const [text, mediaUrl, replyToId] = [payload.text, payload.mediaUrl, payload.replyToId].map(readStringValue);
  const mediaUrls = Array.isArray(payload.mediaUrls) ? filterStringEntries(payload.mediaUrls) : undefined;
  return { ...payload, text, mediaUrl, mediaUrls, replyToId };
}

export function resolveSendableOutboundReplyParts(payload: Payload, options: { text?: string } = {}) {
  const text = options.text ?? payload.text ?? "";
  const mediaUrls = resolveOutboundMediaUrls(payload);
  const trimmedText = text.trim();
  const mediaCount = mediaUrls.length;
  const hasText = trimmedText !== "";
  const hasMedia = mediaCount > 0;
  return { text, trimmedText, mediaUrls, mediaCount, hasText, hasMedia, hasContent: hasText || hasMedia };
}

interface MediaItem {
  mediaUrl: string;
  caption?: string;
}

/** Sends the media with `text` as the first caption or, without media, the chunks of `text`. */
export async function deliverTextOrMediaReply(params: {
  payload: Payload;
  text: string;
  chunkText?(text: string): readonly string[];
  sendText(chunk: string): MaybePromise<unknown>;
  sendMedia(item: MediaItem): MaybePromise<unknown>;
  onMediaError?(failure: MediaItem & { error: unknown; index: number; isFirst: boolean }): MaybePromise<unknown>;
}): Promise<"empty" | "text" | "media"> {
  const mediaUrls = resolveOutboundMediaUrls(params.payload);
  for (const [index, mediaUrl] of mediaUrls.entries()) {
    const item = { mediaUrl, caption: index === 0 ? params.text : undefined };
    try {
      await params.sendMedia(item);
    } catch (error) {
      if (!params.onMediaError) throw error;
      await params.onMediaError({ ...item, error, index, isFirst: index === 0 });
    }
  }
  if (mediaUrls.length > 0) return "media";
  const chunks = params.text ? (params.chunkText?.(params.text) ?? [params.text]).filter(Boolean) : [];
  for (const chunk of chunks) await params.sendText(chunk);
  return chunks.length > 0 ? "text" : "empty";
}

/** Implements an outbound adapter's `sendPayload`. Returns the last send result. */
export async function sendPayloadWithChunkedTextAndMedia<Result>(params: {
  ctx: { payload: Payload };
  textChunkLimit?: number;
  chunker?: ((text: string, limit: number) => string[]) | null;
  sendText(ctx: object): Promise<Result>;
  sendMedia(ctx: object): Promise<Result>;
  emptyResult: Result;
  onResult?(result: Result): MaybePromise<unknown>;
}): Promise<Result> {
  const { ctx, textChunkLimit, chunker } = params;
  let lastResult = params.emptyResult;
  const recordResult = async (sending: Promise<Result>): Promise<void> => {
    lastResult = await sending;
    await params.onResult?.(lastResult);
  };
  await deliverTextOrMediaReply({
    payload: ctx.payload,
    text: ctx.payload.text ?? "",
    chunkText: (text) => (chunker && textChunkLimit ? chunker(text, textChunkLimit) : [text]),
    sendText: (text) => recordResult(params.sendText({ ...ctx, text })),
    sendMedia: ({ mediaUrl, caption = "" }) => recordResult(params.sendMedia({ ...ctx, text: caption, mediaUrl })),
  });
  return lastResult;
}

/** Returns whether `mediaUrls` contained anything to send. */
export async function sendMediaWithLeadingCaption(params: {
  mediaUrls: string[];
  caption: string;
  send(item: MediaItem): MaybePromise<unknown>;
  onError?(failure: object): MaybePromise<unknown>;
}): Promise<boolean> {
  const { mediaUrls, caption: text, send: sendMedia, onError: onMediaError } = params;
  const sent = await deliverTextOrMediaReply({ payload: { mediaUrls }, text, sendText() {}, sendMedia, onMediaError });
  return sent === "media";
}

export function resolveTextChunksWithFallback(text: string, chunks: readonly string[]): string[] {
  return chunks.length > 0 || !text ? [...chunks] : [text];
}

export { resolveOutboundMediaUrls as resolvePayloadMediaUrls };

/** Appends the media URLs to the text, for a channel without attachments. Returns whether it sent a message. */
export async function deliverFormattedTextWithAttachments(params: {
  payload: Payload;
  send(message: { text: string; replyToId?: string }): Promise<unknown>;
}): Promise<boolean> {
  const { trimmedText, mediaUrls, hasContent } = resolveSendableOutboundReplyParts(params.payload);
  const text = [trimmedText, mediaUrls.map((url) => `Attachment: ${url}`).join("\n")].filter(Boolean).join("\n\n");
  if (hasContent) await params.send({ text, replyToId: params.payload.replyToId });
  return hasContent;
}

export const countOutboundMedia = (payload: Payload): number => resolveOutboundMediaUrls(payload).length;

export const isReasoningReplyPayload = (payload: { isReasoning?: boolean }): boolean => payload.isReasoning === true;
export const getReplyPayloadTtsSupplement = (payload: Payload & { ttsSupplement?: object }) =>
  countOutboundMedia(payload) > 0 ? payload.ttsSupplement : undefined;
export const buildTtsSupplementMediaPayload = (payload: object): object => ({
  ...payload,
  text: undefined,
  presentation: undefined,
  interactive: undefined,
});

export function hasOutboundReplyContent(
  payload: Payload & Partial<Record<"presentation" | "interactive" | "channelData", unknown>>,
  { trimText = false } = {},
): boolean {
  const { text, hasText, hasMedia } = resolveSendableOutboundReplyParts(payload);
  const isStructured = [payload.presentation, payload.interactive, payload.channelData].some(
    (part) => Object.keys(part ?? {}).length > 0,
  );
  return (trimText ? hasText : text !== "") || hasMedia || isStructured;
}

interface MediaSequence<Result> {
  text: string;
  mediaUrls: readonly string[];
  send(item: { text: string; mediaUrl: string; index: number; isFirst: boolean }): Promise<Result>;
  onResult?(result: Result): unknown;
}

/** Sends each attachment, with `text` as the first caption. Returns the last result. */
export async function sendPayloadMediaSequence<Result>({
  text,
  mediaUrls,
  send,
  onResult,
}: MediaSequence<Result>): Promise<Result | undefined> {
  let result: Result | undefined;
  for (const [index, mediaUrl] of mediaUrls.filter(Boolean).entries()) {
    result = await send({ text: index === 0 ? text : "", mediaUrl, index, isFirst: index === 0 });
    await onResult?.(result);
  }
  return result;
}

export async function sendPayloadMediaSequenceOrFallback<Result>(
  params: MediaSequence<Result> & { fallbackResult: Result; sendNoMedia?(): Promise<Result> },
): Promise<Result> {
  if (params.mediaUrls.some(Boolean) || !params.sendNoMedia)
    return (await sendPayloadMediaSequence(params)) ?? params.fallbackResult;
  const result = await params.sendNoMedia();
  await params.onResult?.(result);
  return result;
}

export async function sendPayloadMediaSequenceAndFinalize(
  params: MediaSequence<unknown> & { finalize(): unknown },
): Promise<unknown> {
  await sendPayloadMediaSequence(params);
  return params.finalize();
}
