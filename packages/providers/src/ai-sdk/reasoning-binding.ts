import { crc32 } from "node:zlib";
import type { LanguageModelV4CallOptions, LanguageModelV4Message } from "@ai-sdk/provider";

function filterReasoning(message: LanguageModelV4Message, prefixChecksum: number): LanguageModelV4Message {
  if (message.role !== "assistant") return message;
  const content = message.content.filter(
    ({ type, providerOptions }) => type !== "reasoning" || providerOptions?.oc?.prefixChecksum === prefixChecksum,
  );
  return { ...message, content };
}

/**
 * Omits each reasoning block whose prefix has changed since the block was generated. Anthropic binds a block to the
 * tools, the system prompt and the earlier messages, and responds with 400 otherwise. Its `drop_block` option is not
 * available in every thinking mode. Store the returned `prefixChecksum` with the reasoning of the reply.
 */
export function omitUnboundReasoning({ prompt, tools }: Pick<LanguageModelV4CallOptions, "prompt" | "tools">): {
  prompt: LanguageModelV4Message[];
  prefixChecksum: number;
} {
  let prefixChecksum = crc32(JSON.stringify(tools));
  const filtered = prompt.map((original) => {
    const message = filterReasoning(original, prefixChecksum);
    prefixChecksum = crc32(JSON.stringify(message), prefixChecksum);
    return message;
  });
  return { prompt: filtered, prefixChecksum };
}
