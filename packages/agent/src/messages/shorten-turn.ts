import type { Message } from "@oc/core";
import { type Block, estimateBlockBytes, estimateTotalBytes, toBlocks } from "./token-budget.ts";

/** A block of this size is never shortened, because a marker would replace nearly all of it. */
const MIN_BLOCK_BYTES = 192;
export const RESULT_END_MARKER = "\n[The rest of this result is left out, to fit the context window.]";
const MIDDLE_MARKER = "\n[Text is left out here, to fit the context window.]\n";
const IMAGE_MARKER = "[An image is left out, to fit the context window.]";
/** The size of a shortened tool call without its arguments, and an allowance for escaping them. */
const TOOL_CALL_OVERHEAD_BYTES = 128;

/** Returns the longest start of `text` that has at most `maxBytes` in UTF-8. */
export function takeStart(text: string, maxBytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes))).read);
}

function takeEnd(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.slice(-maxBytes - 1));
  let start = Math.max(0, bytes.length - maxBytes);
  // Skips UTF-8 continuation bytes.
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start++;
  return bytes.toString("utf8", start);
}

/** Reduces `text` to `maxBytes` by replacing its middle with a marker. A question often follows a long paste. */
export function shortenText(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const quarter = Math.max(0, Math.floor((maxBytes - MIDDLE_MARKER.length) / 4));
  return takeStart(text, quarter * 3) + MIDDLE_MARKER + takeEnd(text, quarter);
}

function shortenBlock(block: Block, role: Message["role"], maxBytes: number): Block {
  if (estimateBlockBytes(block) <= maxBytes) return block;
  switch (block.type) {
    case "image":
      return { type: "text", text: IMAGE_MARKER };
    case "thinking":
      return { ...block, thinking: shortenText(block.thinking, maxBytes) };
    case "toolCall": {
      const json = JSON.stringify(block.arguments ?? {});
      if (json.length <= MIN_BLOCK_BYTES) return block;
      // Quotes would be escaped again, which could double the size.
      const text = json.replace(/["\\]/g, "'");
      return { ...block, arguments: { shortened: shortenText(text, maxBytes - TOOL_CALL_OVERHEAD_BYTES) } };
    }
    case "text":
      if (role !== "toolResult") return { type: "text", text: shortenText(block.text, maxBytes) };
      return { type: "text", text: takeStart(block.text, maxBytes - RESULT_END_MARKER.length) + RESULT_END_MARKER };
  }
}

/** Returns the largest per-item limit at which the sum of `sizes` fits in `budgetBytes`. */
function computeSizeLimit(sizes: number[], budgetBytes: number): number {
  let remainingBytes = budgetBytes;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(remainingBytes / (sizes.length - index));
    if (size > share) return share;
    remainingBytes -= size;
  }
  return Number.POSITIVE_INFINITY;
}

/**
 * Shortens the largest blocks of `turn` to one common size, so that it fits in `budgetBytes` if its block count allows.
 * The result depends only on the arguments. With `keepsUserImages`, the images of the user message are retained.
 */
export function shortenTurn(
  turn: readonly Message[],
  budgetBytes: number,
  keepsUserImages = false,
): readonly Message[] {
  const excessBytes = estimateTotalBytes(turn) - budgetBytes;
  if (excessBytes <= 0) return turn;
  const canShorten = ({ role }: Message, { type }: Block): boolean =>
    !(keepsUserImages && role === "user" && type === "image");
  const sizes = turn.flatMap((message) =>
    toBlocks(message).flatMap((block) => (canShorten(message, block) ? estimateBlockBytes(block) : [])),
  );
  const maxBytes = Math.max(
    computeSizeLimit(sizes, sizes.reduce((total, size) => total + size, 0) - excessBytes),
    MIN_BLOCK_BYTES,
  );
  return turn.map((message) => {
    if (typeof message.content === "string") return { ...message, content: shortenText(message.content, maxBytes) };
    const content = toBlocks(message).map((block) =>
      canShorten(message, block) ? shortenBlock(block, message.role, maxBytes) : block,
    );
    return { ...message, content };
  }) as Message[];
}
