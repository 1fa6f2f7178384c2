import { toLimit } from "./break-finder.ts";
import { chunkMarkdownText } from "./chunk-markdown.ts";
import { chunkText } from "./chunk-plain.ts";
import { createFenceTester } from "./fences.ts";
import { findHardBreak } from "./graphemes.ts";

/** `length` splits only at the limit. `newline` splits between paragraphs, and merges adjacent ones that fit. */
export type ChunkMode = "length" | "newline";

export interface LineChunkOptions {
  /** Default `true`. If `false`, a chunk may exceed the limit. */
  splitLongLines?: boolean;
  /** Default `true`. */
  trimLines?: boolean;
  /** Whether the newline at this offset ends a line. */
  isSafeBreak?(offset: number): boolean;
}

/** Yields the ranges of `text` between those matches of `separator` for which `isBoundary` is `true`. */
function* splitRanges(
  text: string,
  separator: RegExp,
  isBoundary: (offset: number) => boolean,
): Generator<[start: number, end: number]> {
  let start = 0;
  for (const { 0: matched, index } of text.matchAll(separator)) {
    if (!isBoundary(index)) continue;
    yield [start, index];
    start = index + matched.length;
  }
  yield [start, text.length];
}

function chunkParagraphs(source: string, limit: number, chunkRange: typeof chunkText): string[] {
  const text = source.replace(/\r\n?|\u2028/g, "\n").replaceAll("\u2029", "\n\n");
  const inFence = createFenceTester(text);
  const ranges: { start: number; end: number }[] = [];
  for (const [start, stop] of splitRanges(text, /\n\s*\n/g, (offset) => !inFence(offset))) {
    const end = start + text.slice(start, stop).trimEnd().length;
    const last = ranges.at(-1);
    if (end === start) continue;
    if (last && end - last.start <= limit) last.end = end;
    else ranges.push({ start, end });
  }
  return ranges.flatMap(({ start, end }) => chunkRange(text.slice(start, end), limit));
}

/** `chunkText`, which in the mode `newline` first splits `text` into paragraphs. */
export function chunkTextWithMode(text: string, limit: number, mode: ChunkMode): string[] {
  return mode === "newline" && limit > 0 ? chunkParagraphs(text, toLimit(limit), chunkText) : chunkText(text, limit);
}

/** `chunkMarkdownText`, which in the mode `newline` first splits `text` into paragraphs. */
export function chunkMarkdownTextWithMode(text: string, limit: number, mode: ChunkMode): string[] {
  return mode === "newline" && limit > 0
    ? chunkParagraphs(text, toLimit(limit), chunkMarkdownText)
    : chunkMarkdownText(text, limit);
}

/**
 * Returns one chunk for each non-blank line. Blank lines are prepended to the next chunk, or appended to the last, up
 * to the limit.
 */
export function chunkByNewline(text: string, maxLineLength: number, options: LineChunkOptions = {}): string[] {
  const { splitLongLines = true, trimLines = true, isSafeBreak = () => true } = options;
  const limit = toLimit(maxLineLength);
  const createPadding = (blankLineCount: number, chunk: string): string =>
    "\n".repeat(Math.max(0, Math.min(blankLineCount, limit - chunk.length)));
  const chunks: string[] = [];
  let blankLineCount = 0;

  for (const [start, end] of splitRanges(text, /\n/g, isSafeBreak)) {
    const raw = text.slice(start, end);
    if (!raw.trim()) {
      blankLineCount++;
      continue;
    }
    const line = trimLines ? raw.trim() : raw;
    const breakOffset = splitLongLines && line.length > limit ? findHardBreak(line, 0, limit) : line.length;
    const head = line.slice(0, breakOffset);
    chunks.push(createPadding(blankLineCount, head) + head);
    for (const rest of chunkText(line.slice(breakOffset), limit)) chunks.push(rest);
    blankLineCount = 0;
  }

  const last = chunks.pop();
  if (last !== undefined) chunks.push(last + createPadding(blankLineCount, last));
  return chunks;
}
