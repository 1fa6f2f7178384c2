import { BreakFinder, isWhitespace, isWholeCluster, toLimit } from "./break-finder.ts";
import { type Fence, findFences } from "./fences.ts";
import { findHardBreak } from "./graphemes.ts";

/** A surrogate pair must fit between the added fence lines. */
const MIN_CODE_CAPACITY = 2;

/** Returns the fence lines around each chunk of a split block: the full opening line, a bare marker, or none. */
function getFenceLines(
  text: string,
  { start, bodyStart, marker }: Fence,
  limit: number,
): { opener: string; closer: string } {
  const infoLength = bodyStart - start - marker.length - 1;
  const bareCapacity = limit - 2 * (marker.length + 1);
  if (bareCapacity < MIN_CODE_CAPACITY) return { opener: "", closer: "" };
  // An info string that uses over half the capacity would produce very many small chunks.
  const keepsInfo = bareCapacity - infoLength >= Math.max(infoLength, MIN_CODE_CAPACITY);
  return { opener: keepsInfo ? text.slice(start, bodyStart) : `${marker}\n`, closer: `\n${marker}` };
}

/** Returns the offset after the last whole line of code that fits, or within the line if none fits. */
function findCodeBreak(text: string, start: number, capacity: number, { bodyStart, bodyEnd }: Fence): number {
  const lineEnd = start + text.slice(start, Math.min(start + capacity + 1, Math.max(bodyEnd, start))).lastIndexOf("\n");
  if (lineEnd > Math.max(start, bodyStart) || (lineEnd === bodyEnd - 1 && lineEnd >= start)) return lineEnd;
  const breakOffset = findHardBreak(text, start, capacity);
  return text[breakOffset - 1] === "\n" ? breakOffset - 1 : breakOffset;
}

/** Returns the offset after the whitespace character at a break and the newlines that follow it. */
function skipBreak(text: string, breakOffset: number): number {
  let next = isWhitespace(text, breakOffset) && isWholeCluster(text, breakOffset) ? breakOffset + 1 : breakOffset;
  while (text[next] === "\n" || text[next] === "\r") next++;
  return next;
}

/** Returns the end offset of a chunk that splits no block. A block that would be split moves to the next chunk. */
function findProseBreak(
  text: string,
  start: number,
  capacity: number,
  fences: Fence[],
  firstFenceIndex: number,
): number {
  const finder = new BreakFinder(text, start);
  const end = start + capacity;
  let from = start;
  for (let index = firstFenceIndex, fence = fences[index]; fence && fence.start < end; fence = fences[++index]) {
    finder.scan(from, fence.start);
    if (fence.end > end) return finder.findWhitespaceBreak() ?? fence.start;
    from = fence.end;
  }
  return finder.scan(from, end).findBreak(capacity);
}

/**
 * Like `chunkText`, but splits a fenced block only if it exceeds `maxLength`, and then closes and reopens the fence.
 */
export function chunkMarkdownText(text: string, maxLength: number): string[] {
  const limit = toLimit(maxLength);
  if (text.length <= limit) return text ? [text] : [];
  const fences = findFences(text);
  const chunks: string[] = [];

  for (let start = 0, fenceIndex = 0; start < text.length;) {
    while ((fences[fenceIndex]?.end ?? Infinity) <= start) fenceIndex++;
    const fence = (fences[fenceIndex]?.start ?? Infinity) <= start ? fences[fenceIndex] : undefined;
    const { opener = "", closer = "" } = fence ? getFenceLines(text, fence, limit) : {};
    const prefix = start === fence?.start ? "" : opener;
    const capacity = limit - prefix.length;
    let chunk: string;

    if (fence && fence.end - start > capacity) {
      const breakOffset = findCodeBreak(text, start, capacity - closer.length, fence);
      chunk = text.slice(start, breakOffset) + closer;
      start = text[breakOffset] === "\n" ? breakOffset + 1 : breakOffset;
      // If no code remains, the added closing line replaces the block's own.
      if (closer && start >= fence.bodyEnd) start = skipBreak(text, fence.end);
    } else {
      const breakOffset =
        text.length - start <= capacity ? text.length : findProseBreak(text, start, capacity, fences, fenceIndex);
      chunk = text.slice(start, text.startsWith("\r\n", breakOffset - 1) ? breakOffset - 1 : breakOffset);
      // After a newline, whitespace is the next line's indent.
      start = text[breakOffset - 1] === "\n" && text[breakOffset] !== "\n" ? breakOffset : skipBreak(text, breakOffset);
    }
    if (prefix || chunk.trim()) chunks.push(prefix + chunk);
  }
  return chunks;
}
