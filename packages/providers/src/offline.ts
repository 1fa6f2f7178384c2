import { createUsage, extractTextWithoutTime } from "@oc/core";
import type { Transport } from "@oc/llm-host";

/** A transport without a model. It echoes the prompt with a label, so that a chat works before any key is set. */
export const offlineTransport: Transport = async (_, { messages, onText }) => {
  const text = `[offline model] You said: ${extractTextWithoutTime(messages.at(-1))}`;
  onText?.(text);
  return {
    content: [{ type: "text", text }],
    usage: createUsage(),
    stopReason: "stop",
  };
};
