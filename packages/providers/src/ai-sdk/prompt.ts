import type { LanguageModelV4Message, LanguageModelV4ToolResultOutput } from "@ai-sdk/provider";
import {
  type AssistantMessage,
  extractText,
  type ImageBlock,
  isRecord,
  type Message,
  type TextBlock,
  type ToolResultMessage,
} from "@oc/core";
import type { Endpoint } from "@oc/llm-host";
import type { Dialect } from "./dialect.ts";
import { isAltered, readSignature } from "./signature.ts";

type MessageContent<Role> = Extract<LanguageModelV4Message, { role: Role }>["content"];

/** Omits blank text parts, which vendors reject. */
function toMediaParts(content: string | (TextBlock | ImageBlock)[]) {
  const blocks = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
  return blocks
    .filter((block) => block.type === "image" || (block.type === "text" && block.text.trim()))
    .map((block) =>
      block.type === "text"
        ? { type: block.type, text: block.text }
        : ({ type: "file", mediaType: block.mimeType, data: { type: "data", data: block.data } } as const),
    );
}

/** Vendors accept reasoning and signatures only unchanged, and only from the model that produced them. */
function toAssistantParts(message: AssistantMessage, endpoint: Endpoint): MessageContent<"assistant"> {
  const canReplayReasoning =
    message.model === endpoint.model &&
    message.provider === endpoint.provider &&
    message.api === endpoint.api &&
    !message.content.some((block) => block.type === "thinking" && isAltered(block));
  const parts = message.content.flatMap((block): MessageContent<"assistant"> => {
    const providerOptions = canReplayReasoning ? readSignature(block) : undefined;
    if (block.type === "thinking")
      return canReplayReasoning ? [{ type: "reasoning", text: block.thinking, providerOptions }] : [];
    if (block.type === "text")
      return block.text.trim() || providerOptions ? [{ type: "text", text: block.text, providerOptions }] : [];
    const input = isRecord(block.arguments) ? block.arguments : {};
    return [{ type: "tool-call", toolCallId: block.id, toolName: block.name, input, providerOptions }];
  });
  // Vendors reject a message with only reasoning, such as one that was interrupted while thinking.
  return parts.every(({ type }) => type === "reasoning") ? [] : parts;
}

/** Combines the results of one reply's tool calls in one message, as Gemini requires. */
function toToolMessages(results: ToolResultMessage[], dialect: Dialect): LanguageModelV4Message[] {
  const imageParts: MessageContent<"user"> = [];
  const content = results.map(({ toolCallId, toolName, isError, content: blocks }) => {
    const images = blocks.filter(({ type }) => type === "image");
    let output: LanguageModelV4ToolResultOutput = {
      type: isError ? "error-text" : "text",
      value: blocks.flatMap((block) => extractText([block]) || []).join("\n") || "(no text)",
    };
    if (images.length > 0 && (isError || dialect.textOnlyToolResults)) {
      imageParts.push({ type: "text", text: `Images from the tool ${toolName}:` }, ...toMediaParts(images));
    } else if (images.length > 0) {
      output = { type: "content", value: toMediaParts(blocks) };
    }
    return {
      type: "tool-result",
      toolCallId,
      toolName,
      output,
    } as const;
  });
  return [
    { role: "tool", content },
    { role: "user", content: imageParts },
  ];
}

export function toPrompt(messages: readonly Message[], endpoint: Endpoint, dialect: Dialect): LanguageModelV4Message[] {
  const prompt: LanguageModelV4Message[] = [];
  const results: ToolResultMessage[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === "user") prompt.push({ role: "user", content: toMediaParts(message.content) });
    else if (message.role === "assistant")
      prompt.push({ role: "assistant", content: toAssistantParts(message, endpoint) });
    else {
      results.push(message);
      if (messages[index + 1]?.role !== "toolResult") prompt.push(...toToolMessages(results.splice(0), dialect));
    }
  }
  return prompt.filter(({ content }) => content.length > 0);
}
