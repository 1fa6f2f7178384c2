import { chunkText, findHardBreak } from "@oc/channel-text";

const LAST_WHITESPACE = /\s\S*$/;
const CJK_PUNCTUATION = [..."。、，．！？；："];

/** Returns the offset before the last whitespace of `window`, else after its last CJK punctuation mark, else 0. */
function findSoftBreak(window: string): number {
  const whitespaceOffset = window.search(LAST_WHITESPACE);
  return whitespaceOffset > 0
    ? whitespaceOffset
    : Math.max(...CJK_PUNCTUATION.map((mark) => window.lastIndexOf(mark) + 1));
}

/**
 * Without `preserveWhitespace`, this is `chunkText`. With either value, the chunks concatenate to `text`, because
 * plugins compute offsets from their lengths: `true` fills each chunk, and `false` prefers to break at whitespace.
 */
export function chunkTextForOutbound(
  text: string,
  maxLength: number,
  { preserveWhitespace }: { preserveWhitespace?: boolean } = {},
): string[] {
  if (preserveWhitespace === undefined) return chunkText(text, maxLength);
  const limit = maxLength > 0 ? Math.max(1, Math.floor(maxLength)) : Infinity;
  const chunks: string[] = [];
  let rest = text;
  do {
    const end =
      rest.length > limit
        ? findHardBreak(rest, 0, (!preserveWhitespace && findSoftBreak(rest.slice(0, limit))) || limit)
        : rest.length;
    chunks.push(rest.slice(0, end));
    rest = rest.slice(end);
  } while (rest);
  return chunks;
}
