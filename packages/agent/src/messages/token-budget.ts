import { extractText, type Message } from "@oc/core";
import type { ModelMetadata } from "@oc/llm-host";

export const BYTES_PER_TOKEN = 3;
/** The overhead of a message's role and separators. */
const MESSAGE_BYTES = 4 * BYTES_PER_TOKEN;
/** Vendors downscale an image and count its pixels, so the base64 length is not a useful estimate. */
const IMAGE_BYTES = 1600 * BYTES_PER_TOKEN;
const DEFAULT_REPLY_TOKENS = 4096;
const MAX_BYTES_PER_TOKEN = 4;
/** The compaction threshold is this far below the window, unless that leaves less than `MIN_USABLE_TOKENS`. */
const RESERVE_TOKENS = 20_000;
const MIN_USABLE_TOKENS = 8000;
/** The share of the window that one tool result may use. */
const MAX_RESULT_SHARE = 0.3;

export type Block = Exclude<Message["content"], string>[number];

export const toBlocks = ({ content }: Message): readonly Block[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

export function estimateBlockBytes(block: Block): number {
  if (block.type === "image") return IMAGE_BYTES;
  if (block.type === "text") return Buffer.byteLength(block.text);
  return Buffer.byteLength(block.type === "thinking" ? block.thinking : JSON.stringify(block));
}

/** Returns the size of the `timePrefix` of `message`, unless its content already starts with it. */
function countMissingPrefixBytes(message: Message): number {
  if (message.role !== "user" || typeof message.timePrefix !== "string") return 0;
  return extractText(message.content).startsWith(message.timePrefix) ? 0 : message.timePrefix.length;
}

/** Returns the estimated size of a message in bytes, including the `timePrefix` that a request adds. */
export function estimateMessageBytes(message: Message): number {
  const { content } = message;
  const overheadBytes = MESSAGE_BYTES + countMissingPrefixBytes(message);
  if (typeof content === "string") return overheadBytes + Buffer.byteLength(content);
  return (content as Block[]).reduce((size, block) => size + estimateBlockBytes(block), overheadBytes);
}

export const estimateTotalBytes = (messages: readonly Message[]): number =>
  messages.reduce((size, message) => size + estimateMessageBytes(message), 0);

/** The limits of the requests to one model. */
export interface Budget {
  /** The maximum estimated size of a request: the context window minus the tokens reserved for the reply. */
  requestBytes: number;
  /** Replaces `requestBytes` if the reported usage shows that the session's text has more bytes per token. */
  maxRequestBytes: number;
  /** The context size above which a session is compacted. */
  thresholdTokens: number;
  /** The maximum number of characters of one tool result. */
  maxResultLength: number;
}

/** `outputTokens` is the run's `maxTokens`, and `limitBytes` is a request size that the model is known to accept. */
export function computeBudget(
  { contextTokens, maxTokens }: ModelMetadata,
  outputTokens: number | undefined,
  limitBytes: number,
): Budget {
  const replyTokens = Math.min(outputTokens ?? maxTokens ?? DEFAULT_REPLY_TOKENS, contextTokens / 4);
  const requestTokens = Math.floor(contextTokens - replyTokens);
  const resultLength = contextTokens >= 200_000 ? 64_000 : contextTokens >= 100_000 ? 32_000 : 16_000;
  return {
    requestBytes: Math.min(requestTokens * BYTES_PER_TOKEN, limitBytes),
    maxRequestBytes: Math.min(requestTokens * MAX_BYTES_PER_TOKEN, limitBytes),
    thresholdTokens: Math.max(contextTokens - RESERVE_TOKENS, Math.min(MIN_USABLE_TOKENS, contextTokens / 2)),
    maxResultLength: Math.min(resultLength, Math.floor(contextTokens * MAX_RESULT_SHARE * BYTES_PER_TOKEN)),
  };
}
