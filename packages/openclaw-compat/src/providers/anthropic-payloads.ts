// Request changes for gateways that serve Anthropic's models.
import { isRecord } from "@oc/core";
import type { StreamFn } from "@oc/model-auth";
import { createPayloadPatchStreamWrapper } from "./stream-wrappers.ts";

type Payload = Record<string, unknown>;
type CacheControl = { type: "ephemeral"; ttl?: string } | null;

const listRecords = (list: unknown): Payload[] => [list].flat().filter(isRecord);

function markLastTextBlock(message: Payload | undefined, cacheControl: CacheControl): void {
  if (!message?.content || !cacheControl) return;
  if (typeof message.content === "string") message.content = [{ type: "text", text: message.content }];
  const block = listRecords(message.content).findLast(({ type }) => type === "text");
  if (block) block.cache_control = cacheControl;
}

/** Marks the system prompt of a chat completion as cacheable, unless `cacheControl` is `null`. */
export function applyAnthropicEphemeralCacheControlMarkers(
  { messages }: Payload,
  cacheControl: CacheControl = { type: "ephemeral" },
): void {
  const systemMessage = listRecords(messages).find(({ role }) => role === "system" || role === "developer");
  markLastTextBlock(systemMessage, cacheControl);
}

/** Marks the system prompt and the last user or tool message as cacheable, unless `cacheControl` is `null`. */
export function applyCompletionsAnthropicCacheControl(
  payload: Payload,
  cacheControl: CacheControl = { type: "ephemeral" },
): void {
  applyAnthropicEphemeralCacheControlMarkers(payload, cacheControl);
  const lastInput = listRecords(payload.messages).findLast(({ role }) => role === "user" || role === "tool");
  markLastTextBlock(lastInput, cacheControl);
}

/** Removes the assistant text at the end of a request, which Anthropic rejects while thinking is enabled. */
export function createAnthropicThinkingPrefillPayloadWrapper(
  baseStreamFn: StreamFn | undefined,
  onRemoved?: (messageCount: number) => void,
  options?: Parameters<typeof createPayloadPatchStreamWrapper>[2],
): StreamFn {
  function removePrefill({ payload: { thinking, messages } }: { payload: Payload }): void {
    if (!isRecord(thinking) || thinking.type === "disabled" || !Array.isArray(messages)) return;
    const lastRetainedIndex = messages.findLastIndex(
      ({ role, content }) => role !== "assistant" || listRecords(content).some(({ type }) => type === "tool_use"),
    );
    const removedCount = messages.splice(lastRetainedIndex + 1).length;
    if (removedCount > 0) onRemoved?.(removedCount);
  }
  return createPayloadPatchStreamWrapper(baseStreamFn, removePrefill, options);
}
