import type { Config } from "@oc/config";
import { extractText, type Message, parseDuration, type ToolResultMessage } from "@oc/core";
import { createToolMatcher, expandToolList } from "@oc/tool-policy";
import { RESULT_END_MARKER } from "./shorten-turn.ts";
import { BYTES_PER_TOKEN, estimateMessageBytes, estimateTotalBytes } from "./token-budget.ts";

// These limits change requests, and never the transcript.

const DEFAULT_PRUNING_TTL_MS = 300_000;
const EXEMPT_REPLY_COUNT = 3;
/** Above this share of the window, a result longer than `maxLength` retains `keptLength` characters at each end. */
const TRIMMING = { windowShare: 0.3, maxLength: 4000, keptLength: 1500 };
/** Above this share of the window, and with `minBytes` of results, the oldest results are replaced. */
const CLEARING = { windowShare: 0.5, minBytes: 50_000 };
const TRIMMED_MARKER = "\n[The middle of this old result is left out.]\n";
const CLEARED_TEXT = "[This old tool result is left out.]";

/** Returns `message`, unless it is a tool result with more than `maxLength` characters. Then it retains the start. */
export function capToolResult(message: Message, maxLength: number): Message {
  if (message.role !== "toolResult") return message;
  const length = message.content.reduce((total, block) => total + (block.type === "text" ? block.text.length : 0), 0);
  if (length <= maxLength) return message;
  let remainingLength = Math.max(0, maxLength - RESULT_END_MARKER.length);
  const content = message.content.flatMap((block): ToolResultMessage["content"] => {
    if (block.type !== "text") return [block];
    if (remainingLength < 0) return [];
    const text = block.text.slice(0, remainingLength);
    remainingLength -= block.text.length;
    return [remainingLength < 0 ? { type: "text", text: text.replace(/\p{Cs}$/u, "") + RESULT_END_MARKER } : block];
  });
  return { ...message, content };
}

const replaceText = (result: ToolResultMessage, text: string): Message => ({
  ...result,
  content: [{ type: "text", text }],
});

function trimResult(result: ToolResultMessage): Message {
  const { maxLength, keptLength } = TRIMMING;
  const text = extractText(result.content);
  if (text.length <= maxLength) return result;
  return replaceText(result, (text.slice(0, keptLength) + TRIMMED_MARKER + text.slice(-keptLength)).toWellFormed());
}

/** Returns the number of messages before the latest pause of at least `ttlMs` between a reply and a user message. */
function countExpiredMessages(messages: readonly Message[], ttlMs: number): number {
  let repliedAt = Infinity;
  let expiredCount = 0;
  for (const [index, { role, timestamp }] of messages.entries()) {
    if (role === "assistant") repliedAt = timestamp ?? Infinity;
    else if (role === "user" && (timestamp ?? 0) - repliedAt >= ttlMs) expiredCount = index;
  }
  return expiredCount;
}

/**
 * Implements `contextPruning`: shortens the old tool results that precede the latest expiry of the vendor's cache. The
 * result depends only on the messages' timestamps, so the requests after that expiry have the same prefix on any host.
 */
export function pruneToolResults(
  config: Config,
  history: readonly Message[],
  userMessage: Message,
  windowTokens: number,
): readonly Message[] {
  const { mode, ttl, tools, hardClear } = config.agents?.defaults?.contextPruning ?? {};
  if (mode !== "cache-ttl") return history;
  const ttlMs = parseDuration(ttl, "m") ?? DEFAULT_PRUNING_TTL_MS;
  const expired = history.slice(0, countExpiredMessages([...history, userMessage], ttlMs));
  const windowBytes = windowTokens * BYTES_PER_TOKEN;
  let bytes = estimateTotalBytes(expired);
  if (bytes <= windowBytes * TRIMMING.windowShare) return history;

  const isAllowed = createToolMatcher(expandToolList(tools?.allow?.length ? tools.allow : ["*"]));
  const isDenied = createToolMatcher(expandToolList(tools?.deny));
  const replyIndexes = expired.flatMap(({ role }, index) => (role === "assistant" ? index : []));
  const results = expired.slice(0, replyIndexes.at(-EXEMPT_REPLY_COUNT) ?? 0).flatMap((result, index) => {
    if (result.role !== "toolResult" || result.content.some(({ type }) => type === "image")) return [];
    const tool = { name: String(result.toolName) };
    return isAllowed(tool) && !isDenied(tool) ? { result, index } : [];
  });

  const pruned = [...history];
  function replaceMessage(index: number, replacement: Message): void {
    bytes += estimateMessageBytes(replacement) - estimateTotalBytes(pruned.splice(index, 1, replacement));
  }
  for (const { result, index } of results) replaceMessage(index, trimResult(result));
  if (hardClear?.enabled === false) return pruned;
  if (estimateTotalBytes(results.flatMap(({ index }) => pruned[index] ?? [])) < CLEARING.minBytes) return pruned;
  for (const { result, index } of results) {
    if (bytes > windowBytes * CLEARING.windowShare)
      replaceMessage(index, replaceText(result, hardClear?.placeholder || CLEARED_TEXT));
  }
  return pruned;
}
