import { createFenceTester } from "@oc/channel-text";
import { getMediaUrls, type ReplyPayload } from "../model/reply-payload.ts";

/** Models put Markdown emphasis, code spans, quotes or angle brackets around the line or its URL. */
const MARKUP = "[ \\t*`\"'<>]{0,8}";
/** Matches only HTTP(S) URLs, so that model output cannot cause a local file to be sent, or a last line without one. */
const MEDIA_LINE = new RegExp(
  String.raw`^ {0,3}[*\`]{0,2}(?:MEDIA${MARKUP}:${MARKUP}(https?:\/\/\S+?)${MARKUP}(?:\r?\n|$)|(?-i:MEDIA):${MARKUP}(?![^]))`,
  "gim",
);
/** The last line of streamed text, if it can still become a `MEDIA_LINE`. */
const PARTIAL_MEDIA_LINE = /^ {0,3}[*`]{0,2}(?:\*|M|ME|MED|MEDI|MEDIA|(?i:MEDIA)[*` ]{0,3}:[ *`]{0,8}\S*\s*)$/;

function extractMediaLines(source: string): { text: string; urls: string[] } {
  const inFence = createFenceTester(source);
  const urls: string[] = [];
  const text = source.replace(MEDIA_LINE, (line, url: string | undefined, offset: number) => {
    if (inFence(offset)) return line;
    if (url) urls.push(url);
    return "";
  });
  return { text, urls };
}

/** Returns streamed `text` without its `MEDIA:` lines, including an incomplete last one. */
export function omitMediaLines(text: string): string {
  const lastLineStart = text.lastIndexOf("\n") + 1;
  const complete = PARTIAL_MEDIA_LINE.test(text.slice(lastLineStart)) ? text.slice(0, lastLineStart) : text;
  return /MEDIA/i.test(complete) ? extractMediaLines(complete).text : complete;
}

/** Converts the `MEDIA:` lines of an agent's reply to attachments, and resolves its `replyToCurrent` to `messageId`. */
export function applyDirectives(payload: ReplyPayload, messageId: string | undefined): ReplyPayload {
  const { text, urls } = extractMediaLines(payload.text ?? "");
  const mediaUrls = [...getMediaUrls(payload), ...urls];
  return {
    ...payload,
    ...(payload.text && { text: text.trimEnd() }),
    ...(payload.replyToCurrent && { replyToId: payload.replyToId ?? messageId }),
    ...(urls.length > 0 && { mediaUrl: mediaUrls[0], mediaUrls }),
  };
}
