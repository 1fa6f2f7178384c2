import type { LanguageModelV4CallOptions, LanguageModelV4Message } from "@ai-sdk/provider";
import type { Endpoint } from "@oc/llm-host";

const THINK_LEVELS: Record<string, string> = {
  minimal: "low",
  low: "low",
  medium: "medium",
  high: "high",
  xhigh: "high",
  max: "high",
};

function toChatMessages(message: LanguageModelV4Message): object[] {
  if (message.role === "system") return [{ role: "system", content: message.content }];
  if (message.role === "tool") {
    return message.content
      .filter((part) => part.type === "tool-result")
      .map(({ toolCallId, toolName, output }) => ({
        role: "tool",
        tool_call_id: toolCallId,
        tool_name: toolName,
        content: "value" in output ? output.value : "",
      }));
  }
  const parts = [...message.content];
  const joinTexts = (type: "text" | "reasoning"): string =>
    parts.flatMap((part) => (part.type === type ? part.text : [])).join("\n");
  const images = parts.flatMap((part) => (part.type === "file" && part.data.type === "data" ? [part.data.data] : []));
  const toolCalls = parts
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId, toolName, input }) => ({ id: toolCallId, function: { name: toolName, arguments: input } }));
  return [
    {
      role: message.role,
      content: joinTexts("text"),
      thinking: joinTexts("reasoning") || undefined,
      images: images.length > 0 ? images : undefined,
      tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
    },
  ];
}

/** Returns the body of `POST /api/chat`. */
export function toChatRequest({ model, contextWindow }: Endpoint, options: LanguageModelV4CallOptions): object {
  const { prompt, tools = [], responseFormat, reasoning = "" } = options;
  const { num_ctx: contextSize, keep_alive: keepAlive } = options.providerOptions?.ollama ?? {};
  const functions = tools
    .filter((tool) => tool.type === "function")
    .map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    }));
  return {
    model,
    messages: prompt.flatMap(toChatMessages),
    tools: functions.length > 0 ? functions : undefined,
    format: responseFormat?.type === "json" ? (responseFormat.schema ?? "json") : undefined,
    think: THINK_LEVELS[reasoning],
    keep_alive: keepAlive,
    stream: true,
    // An overflow must be an error, from which the agent learns the limit. By default the server discards input.
    truncate: false,
    shift: false,
    options: {
      num_ctx: Number(contextSize) > 0 ? contextSize : contextWindow,
      num_predict: options.maxOutputTokens,
      temperature: options.temperature,
      top_p: options.topP,
      top_k: options.topK,
      frequency_penalty: options.frequencyPenalty,
      presence_penalty: options.presencePenalty,
      seed: options.seed,
      stop: options.stopSequences,
    },
  };
}
