// Adapts a chat completions request to the `compat` flags of a model.
import { extractText } from "@oc/core";
import type { Endpoint } from "@oc/llm-host";

type Compat = NonNullable<Endpoint["compat"]>;

interface ChatMessage {
  role: string;
  content?: Parameters<typeof extractText>[0] | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string } }[];
  reasoning_content?: string;
  name?: string;
}

/** Returns `messages` in the form that `compat` requires. */
export function adaptMessages(messages: ChatMessage[], compat: Compat): ChatMessage[] {
  const toolNames = new Map<string | undefined, string>();
  return messages.flatMap((original, index) => {
    const message = { ...original };
    for (const call of message.tool_calls ?? []) toolNames.set(call.id, call.function.name);
    // A message with an image cannot be a string.
    if (
      compat.requiresStringContent &&
      Array.isArray(message.content) &&
      message.content.every(({ type }) => type === "text")
    )
      message.content = extractText(message.content);
    if (compat.requiresToolResultName && message.role === "tool") message.name = toolNames.get(message.tool_call_id);
    if (compat.requiresReasoningContentOnAssistantMessages && message.role === "assistant")
      message.reasoning_content ??= "";
    const needsReply =
      compat.requiresAssistantAfterToolResult && message.role === "user" && messages[index - 1]?.role === "tool";
    return needsReply ? [{ role: "assistant", content: "I have the tool results." }, message] : message;
  });
}

/** Returns the fields that express `effort` in the model's `thinkingFormat`. `templateArguments` take precedence. */
export function getThinkingFields(effort: string | undefined, compat: Compat, templateArguments?: object): object {
  if (!effort) return {};
  const enabled = effort !== "none" && effort !== compat.reasoningEffortMap?.off;
  const effortField = { reasoning_effort: enabled && compat.supportsReasoningEffort ? effort : undefined };
  switch (compat.thinkingFormat) {
    case "qwen":
      return { ...effortField, enable_thinking: enabled };
    case "qwen-chat-template":
      return { ...effortField, chat_template_kwargs: { enable_thinking: enabled, ...templateArguments } };
    case "together":
      return { ...effortField, reasoning: { enabled } };
    case "deepseek":
    case "zai":
      return { ...effortField, thinking: { type: enabled ? "enabled" : "disabled" } };
    case "openrouter":
      return { reasoning_effort: undefined, reasoning: { effort } };
    default:
      return {};
  }
}
