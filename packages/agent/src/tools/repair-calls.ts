import { parseLenientJson } from "@oc/config";
import { type AssistantMessage, findBySpelling, isRecord, type ToolCallBlock } from "@oc/core";

/** A namespace from the model's chat template, and a control token or parentheses after the name. */
const NAME_AFFIXES = /^\s*(?:functions?|tools?|default_api)[./:]|(?:<\|.*|\(\)|:\d+)\s*$/gs;
const TAGGED_CALL = /^\s*<tool_call>([\s\S]*)<\/tool_call>\s*$/;

type ContentBlock = AssistantMessage["content"][number];

function repairName(name: string, toolNames: readonly string[]): string {
  if (toolNames.includes(name)) return name;
  return findBySpelling(toolNames, name) ?? findBySpelling(toolNames, String(name).replace(NAME_AFFIXES, "")) ?? name;
}

/** Returns `input` as an object if it has one reading as an object. Otherwise validation rejects it. */
function repairArguments(input: unknown): unknown {
  const decodeJson = (value: unknown): unknown =>
    typeof value === "string" ? (parseLenientJson(value) ?? value) : value;
  // The text may be encoded twice.
  const value = decodeJson(decodeJson(input)) ?? {};
  const unwrapped = Array.isArray(value) && value.length <= 1 ? (value[0] ?? {}) : value;
  return isRecord(unwrapped) ? unwrapped : unwrapped === "" ? {} : input;
}

/** Returns the call that is the entire text of `block`, which a server without a tool call parser passes through. */
function parseTaggedCall(block: ContentBlock, toolNames: readonly string[]): ToolCallBlock | undefined {
  const json = block.type === "text" && TAGGED_CALL.exec(block.text)?.[1];
  const call = json && parseLenientJson(json);
  if (!isRecord(call) || typeof call.name !== "string" || !toolNames.includes(repairName(call.name, toolNames)))
    return undefined;
  return { type: "toolCall", id: crypto.randomUUID(), name: call.name, arguments: call.arguments ?? call.parameters };
}

/** Returns `reply` with the names and the argument syntax of its tool calls repaired. Valid calls are unchanged. */
export function repairToolCalls(reply: AssistantMessage, toolNames: readonly string[]): AssistantMessage {
  const hasCalls = reply.content.some(({ type }) => type === "toolCall");
  let { stopReason } = reply;
  const content = reply.content.map((original) => {
    const block = (!hasCalls && parseTaggedCall(original, toolNames)) || original;
    if (block.type !== "toolCall") return block;
    if (stopReason === "stop") stopReason = "toolUse";
    return { ...block, name: repairName(block.name, toolNames), arguments: repairArguments(block.arguments) };
  });
  return { ...reply, content, stopReason };
}
