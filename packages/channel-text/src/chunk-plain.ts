import { BreakFinder, isWhitespace, isWholeCluster, toLimit } from "./break-finder.ts";

const isDroppable = (text: string, offset: number): boolean =>
  isWhitespace(text, offset) && isWholeCluster(text, offset);

/**
 * Splits `text` into chunks of at most `maxLength` UTF-16 code units: at the last newline that fits, else the last
 * whitespace, else between graphemes. Whitespace at a break is dropped. A `maxLength` of 0 or less means no limit.
 */
export function chunkText(text: string, maxLength: number): string[] {
  const limit = toLimit(maxLength);
  const chunks: string[] = [];
  let start = 0;
  while (text.length - start > limit) {
    const breakOffset = new BreakFinder(text, start).scan(start, start + limit).findBreak(limit);
    let end = breakOffset;
    while (end > start && isDroppable(text, end - 1)) end--;
    if (end > start) chunks.push(text.slice(start, end));
    start = breakOffset;
    while (isDroppable(text, start)) start++;
  }
  if (start < text.length) chunks.push(text.slice(start));
  return chunks;
}
