import type { VendorRequest } from "./types.ts";

const TOOL_NAME = /^[\w-]{1,64}$/;
const FORBIDDEN_ROOT_KEYWORDS = ["anyOf", "oneOf", "allOf", "enum", "not", "$ref"];

function findToolViolation({ tools }: VendorRequest): string | undefined {
  if (new Set(tools.map(({ name }) => name)).size < tools.length) return "tool names must be unique";
  for (const { name, schema } of tools) {
    if (!TOOL_NAME.test(name)) return `the tool name ${name} must match ${TOOL_NAME}`;
    if (schema?.type !== "object" || FORBIDDEN_ROOT_KEYWORDS.some((keyword) => keyword in schema))
      return `the schema of ${name} must be a plain object at its root`;
  }
  return undefined;
}

function findMessageViolation({ messages }: VendorRequest): string | undefined {
  const usedIds = new Set<string | undefined>();
  const pendingIds: (string | undefined)[] = [];
  for (const { role, text, toolCalls = [], callId } of messages) {
    if (role === "tool") {
      if (pendingIds.length === 0 || pendingIds.shift() !== callId) return `the result ${callId} follows no such call`;
      continue;
    }
    if (pendingIds.length > 0 && toolCalls.length === 0) break;
    if (!text.trim() && toolCalls.length === 0) return `a message with the role ${role} is empty`;
    for (const { id, name } of toolCalls) {
      if (!TOOL_NAME.test(name)) return `the called name ${name} must match ${TOOL_NAME}`;
      if (id !== undefined && usedIds.has(id)) return `the call id ${id} must be unique`;
      usedIds.add(id);
      pendingIds.push(id);
    }
  }
  if (pendingIds.length > 0) return `the call ${pendingIds[0]} has no result`;
  return messages.find(({ role }) => role !== "system")?.role === "user" ? undefined : "the user must speak first";
}

/** Returns the first violated rule that all vendors share. `json` is the request's body. */
export function findCommonViolation(json: string, request: VendorRequest): string | undefined {
  // `JSON.stringify` escapes a surrogate only if it has no partner.
  if (/\\ud[89a-f]\w\w/.test(json)) return "the body is not valid JSON: no low surrogate in string";
  return findToolViolation(request) ?? findMessageViolation(request);
}
