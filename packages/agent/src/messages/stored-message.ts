import { type AssistantMessage, isRecord, type Message, type ToolResultMessage, type UserMessage } from "@oc/core";
import { filterBlocks, toContentBlocks, wrapUserMessage } from "./content-blocks.ts";

/** Precedes the user message of an interrupted turn when the model cannot infer the interruption from its history. */
export const RESUME_PROMPT =
  "System: the answer to this earlier message was interrupted. Give it now, and repeat no finished tool call.";

function toAssistantMessage(stored: Record<string, unknown>): AssistantMessage | undefined {
  const blocks = filterBlocks<AssistantMessage["content"][number]>(stored.content, ["text", "thinking", "toolCall"]);
  // Vendors reject a message with neither text nor a tool call, such as one that was interrupted while thinking.
  const hasContent = blocks.some((block) => block.type === "toolCall" || (block.type === "text" && block.text.trim()));
  const isUsable = stored.stopReason !== "aborted" && stored.stopReason !== "error" && hasContent;
  return isUsable ? { ...(stored as unknown as AssistantMessage), content: blocks } : undefined;
}

/** The stored `preamble`, which contains system events and channel context, is prepended to the content. */
function toUserMessage({ preamble, ...fields }: Record<string, unknown>): UserMessage | undefined {
  const content = typeof fields.content === "string" ? fields.content : toContentBlocks(fields.content);
  const message = wrapUserMessage(
    { ...fields, role: "user", content },
    typeof preamble === "string" ? preamble : undefined,
  );
  return message.content.length > 0 ? message : undefined;
}

/** Converts a transcript message to model input. Plugins can append any JSON, so unusable values return `undefined`. */
export function toModelMessage(stored: unknown): Message | undefined {
  if (!isRecord(stored)) return undefined;
  switch (stored.role) {
    case "user":
      return toUserMessage(stored);
    case "assistant":
      return toAssistantMessage(stored);
    case "toolResult":
      return { ...(stored as unknown as ToolResultMessage), content: toContentBlocks(stored.content) };
    default:
      return undefined;
  }
}
