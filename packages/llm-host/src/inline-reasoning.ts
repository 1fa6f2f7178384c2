import { type Message, separateReplyReasoning } from "@oc/core";
import type { Transport } from "./port.ts";

/** The vendor returned this reasoning as text, and may reject it in its own reasoning field. */
function omitInlineReasoning(message: Message): Message {
  if (message.role !== "assistant") return message;
  const content = message.content.filter((block) => block.type !== "thinking" || !block.isInline);
  return content.length < message.content.length ? { ...message, content } : message;
}

/** Wraps `transport`, so that tagged reasoning in its reply becomes a thinking block, which no later request contains. */
export function withInlineReasoning(transport: Transport): Transport {
  return async (endpoint, request) => {
    const reply = await transport(endpoint, { ...request, messages: request.messages.map(omitInlineReasoning) });
    return { ...reply, content: separateReplyReasoning(reply.content) };
  };
}
