import { isRecord } from "@oc/core";
import type { TranscriptEvent } from "./types.ts";

const hasImageData = (block: unknown): block is { data: string } =>
  isRecord(block) && block.type === "image" && typeof block.data === "string" && block.data.length > 0;

/** Returns the JSON of `event` with each image's `data` replaced by its length in decimal, or `null` if it has no image. */
export function createOutline(event: TranscriptEvent): string | null {
  const content: unknown = event.message?.content;
  if (!Array.isArray(content) || !content.some(hasImageData)) return null;
  const blocks = content.map((block) => (hasImageData(block) ? { ...block, data: String(block.data.length) } : block));
  return JSON.stringify({ ...event, message: { ...event.message, content: blocks } });
}
