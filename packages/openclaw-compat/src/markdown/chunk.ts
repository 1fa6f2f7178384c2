import { findHardBreak } from "@oc/channel-text";
import { type MarkdownIR, type Range, sliceMarkdownIR } from "./ir.ts";
import { annotateRoleHeaders } from "./role-headers.ts";

/** Returns where to end a chunk that starts `text` and has at most `limit` units: after a line, a word or a grapheme. */
export function findBreak(text: string, limit: number, prefersWhitespace = true): number {
  if (text.length <= limit) return text.length;
  const window = prefersWhitespace ? text.slice(0, limit) : "";
  const breakIndex = [window.lastIndexOf("\n\n") + 2, window.lastIndexOf("\n") + 1, window.lastIndexOf(" ") + 1].find(
    (index) => index > Math.max(1, limit / 2),
  );
  return breakIndex ?? findHardBreak(text, 0, limit);
}

/** Splits `text` into adjacent ranges. The mode `preferred` breaks at whitespace where it can. */
export function chunkTextRanges(
  text: string,
  { limit, mode }: { limit: number; mode?: "hard" | "preferred" },
): Range[] {
  const ranges: Range[] = [];
  for (let start = 0; start < text.length; start = ranges.at(-1)?.end ?? text.length)
    ranges.push({
      start,
      end: limit >= 1 ? start + findBreak(text.slice(start), limit, mode === "preferred") : text.length,
    });
  return ranges;
}

/** Splits `ir` so that each chunk, with its markers and escapes, measures at most `limit` when it is rendered. */
export function renderMarkdownIRChunksWithinLimit<Rendered>(params: {
  ir: MarkdownIR;
  limit: number;
  /** Whether a role header that a split moves to the start of a chunk is annotated. */
  assistantTranscriptRoleMessageBoundaries?: boolean;
  renderChunk(ir: MarkdownIR): Rendered;
  measureRendered(rendered: Rendered): number;
}): { rendered: Rendered; source: MarkdownIR }[] {
  const { ir, measureRendered } = params;
  const renderChunk = (chunk: MarkdownIR): Rendered =>
    params.renderChunk(params.assistantTranscriptRoleMessageBoundaries ? annotateRoleHeaders(chunk) : chunk);
  const limit = Math.max(1, Math.floor(params.limit) || 1);
  const chunks: { rendered: Rendered; source: MarkdownIR }[] = [];
  for (let start = 0; start < ir.text.length;) {
    const remainingText = ir.text.slice(start);
    let length = findBreak(remainingText, limit);
    let source = sliceMarkdownIR(ir, start, start + length);
    let rendered = renderChunk(source);
    // Each pass shortens the chunk in proportion to its excess.
    for (let size = measureRendered(rendered); size > limit; size = measureRendered(rendered)) {
      const shorterLength = findBreak(
        remainingText,
        Math.max(1, Math.min(length - 1, Math.floor((length * limit) / size))),
      );
      if (shorterLength >= length) break;
      length = shorterLength;
      source = sliceMarkdownIR(source, 0, length);
      rendered = renderChunk(source);
    }
    if (source.text.trim()) chunks.push({ rendered, source });
    start += length;
  }
  return chunks;
}
