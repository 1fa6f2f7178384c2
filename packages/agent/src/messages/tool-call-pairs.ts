import type { Message, ToolCallBlock, ToolResultMessage } from "@oc/core";

export const INTERRUPTED_CALL_ERROR = "The tool call was interrupted, and may or may not have taken effect";

export function getToolCalls(message: Message): ToolCallBlock[] {
  return message.role === "assistant" ? message.content.filter((block) => block.type === "toolCall") : [];
}

export function createErrorResult({ id, name }: ToolCallBlock, text: string): ToolResultMessage {
  return { role: "toolResult", toolCallId: id, toolName: name, content: [{ type: "text", text }], isError: true };
}

/**
 * Puts exactly one result after each tool call, as providers require. A crash can leave a call without a result or a
 * result without a call: the former gets an error result, also listed in `addedResults`, and the latter is dropped.
 */
export function pairToolCalls(messages: readonly Message[]): { paired: Message[]; addedResults: ToolResultMessage[] } {
  const paired: Message[] = [];
  const pendingIndexes = new Map<string, number[]>();
  for (const message of messages) {
    if (message.role === "toolResult") {
      const index = pendingIndexes.get(message.toolCallId)?.shift();
      if (index !== undefined) paired[index] = message;
      continue;
    }
    paired.push(message);
    const calls = getToolCalls(message);
    // Models reuse an id, in later replies and even within one.
    for (const { id } of calls) pendingIndexes.set(id, []);
    for (const call of calls) {
      pendingIndexes.get(call.id)?.push(paired.length);
      paired.push(createErrorResult(call, INTERRUPTED_CALL_ERROR));
    }
  }
  const addedResults = [...pendingIndexes.values()].flat().map((index) => paired[index] as ToolResultMessage);
  return { paired, addedResults };
}
