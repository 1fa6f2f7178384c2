import type { LanguageModelV4FinishReason, LanguageModelV4StreamPart, LanguageModelV4Usage } from "@ai-sdk/provider";
import { createUsage, isRecord, type TextBlock, type ThinkingBlock, type Usage } from "@oc/core";
import type { ModelReply, TransportRequest } from "@oc/llm-host";
import { addChecksums, mergeSignature } from "./signature.ts";
import type { ToolNames } from "./tool-identifiers.ts";
import { FilteredReplyError } from "./transport-error.ts";

type Block = ModelReply["content"][number];
type StreamPart<Prefix extends string> = Extract<
  LanguageModelV4StreamPart,
  { type: `${Prefix}-${"start" | "delta" | "end"}` }
>;

export function toUsage({ inputTokens, outputTokens }: LanguageModelV4Usage): Usage {
  const { cacheRead = 0, cacheWrite = 0, total: prompt = 0 } = inputTokens;
  const input = Math.max(0, inputTokens.noCache ?? prompt - cacheRead - cacheWrite);
  return createUsage({ input, output: outputTokens.total ?? 0, cacheRead, cacheWrite });
}

/** Invalid JSON is returned as a string, so that argument validation fails and the model can retry. */
function parseArguments(input: string): unknown {
  try {
    return JSON.parse(input.trim() || "{}");
  } catch {
    return input;
  }
}

function toStopReason({ unified, raw }: LanguageModelV4FinishReason, content: Block[]): ModelReply["stopReason"] {
  const hasText = content.some((block) => block.type === "text" && block.text);
  // A reply with text is valid if it is a content refusal, or has a finish reason that the SDK does not know.
  const isValidReply =
    hasText && (unified === "content-filter" ? (raw ?? "stop") === "stop" : unified === "other" && raw);
  if (unified === "length") return "length";
  if (unified === "stop" || unified === "tool-calls" || isValidReply) {
    return content.some(({ type }) => type === "toolCall") ? "toolUse" : "stop";
  }
  throw new (unified === "content-filter" ? FilteredReplyError : Error)(
    raw ? `the reply was stopped, with the reason ${raw}` : "the stream ended before the reply was complete",
  );
}

/** The chat completions parser reports a keepalive event as a chunk that fails validation. */
const isKeepaliveError = (error: unknown): boolean =>
  isRecord(error) && isRecord(error.value) && (error.value.type === "keepalive" || error.value.type === "ping");

/** Builds the reply from `stream`. It rejects unless the server reports that the reply is complete. */
export async function readReply(
  stream: ReadableStream<LanguageModelV4StreamPart>,
  { onChunk, onText, onThinking }: TransportRequest,
  { toolNames, prefixChecksum }: { toolNames: ToolNames; prefixChecksum?: number },
): Promise<ModelReply> {
  const blocks: Block[] = [];
  const openBlocks = new Map<string, TextBlock | ThinkingBlock>();
  let finish: Extract<LanguageModelV4StreamPart, { type: "finish" }> | undefined;

  function appendPart(part: StreamPart<"text" | "reasoning">): void {
    const isText = part.type.startsWith("text");
    const key = `${isText}:${part.id}`;
    let block = openBlocks.get(key);
    if (!block || part.type.endsWith("start")) {
      block = isText ? { type: "text", text: "" } : { type: "thinking", thinking: "" };
      openBlocks.set(key, block);
      blocks.push(block);
    }
    if (part.providerMetadata) mergeSignature(block, part.providerMetadata);
    if (!("delta" in part && part.delta)) return;
    if (block.type === "text") block.text += part.delta;
    else block.thinking += part.delta;
    (isText ? onText : onThinking)?.(part.delta);
  }

  for await (const part of stream) {
    if (part.type === "error" && isKeepaliveError(part.error)) continue;
    onChunk();
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        appendPart(part);
        break;
      case "tool-call": {
        const call = {
          id: part.toolCallId,
          name: toolNames.decode(part.toolName),
          arguments: parseArguments(part.input),
        };
        blocks.push(mergeSignature<Block>({ type: "toolCall", ...call }, part.providerMetadata));
        break;
      }
      case "finish":
        finish = part;
        break;
      case "error":
        throw part.error;
    }
  }
  if (!finish) throw new Error("the stream ended before the reply was complete");
  for (const block of blocks) if (block.type === "thinking") addChecksums(block, prefixChecksum);
  const content = blocks.filter((block) => block.type !== "text" || block.text || block.signature);
  return { content, usage: toUsage(finish.usage), stopReason: toStopReason(finish.finishReason, content) };
}
