import { hash } from "node:crypto";
import type { LanguageModelV4Message } from "@ai-sdk/provider";
import type { Endpoint, ToolDeclaration } from "@oc/llm-host";
import type { Dialect } from "./dialect.ts";

const MAX_NAME_LENGTH = 64;
/** The limit of OpenAI's chat completions, which is the lowest apart from Mistral's. */
const MAX_ID_LENGTH = 40;
/** Mistral requires exactly 9 letters or digits, which every other vendor accepts too. */
const DIGEST_LENGTH = 9;

/** Returns a deterministic identifier that every vendor accepts. */
export const computeDigest = (text: string): string => hash("sha256", text).slice(0, DIGEST_LENGTH);

/** Converts tool names to and from the form that vendors accept, `[A-Za-z0-9_-]{1,64}`. */
export interface ToolNames {
  encode(name: string): string;
  decode(wireName: string): string;
}

/** A valid name never changes. An invalid one gets a digest as its suffix if its valid form is already in use. */
export function createToolNames(tools: readonly ToolDeclaration[], dialect: Dialect): ToolNames {
  function sanitizeName(name: string): string {
    const needsPrefix = name === "" || (dialect.requiresIdentifierStart && /^[\d-]/.test(name));
    return `${needsPrefix ? "_" : ""}${name.replace(/[^\w-]/g, "_")}`.slice(0, MAX_NAME_LENGTH);
  }

  const usedNames = new Set(tools.map(({ name }) => name));
  const wireNames = new Map<string, string>();
  for (const { name } of tools) {
    let wireName = sanitizeName(name);
    if (wireName === name) continue;
    if (usedNames.has(wireName))
      wireName = `${wireName.slice(0, MAX_NAME_LENGTH - DIGEST_LENGTH - 1)}_${computeDigest(name)}`;
    usedNames.add(wireName);
    wireNames.set(name, wireName);
  }
  return {
    // The history may contain calls of tools that were removed or never existed.
    encode: (name) => wireNames.get(name) ?? sanitizeName(String(name)),
    decode: (wireName) => wireNames.entries().find(([, value]) => value === wireName)?.[0] ?? wireName,
  };
}

/**
 * Sets a valid name and a valid, unique id on each tool call in `prompt` and on its result. It modifies the parts
 * in place. An id depends only on earlier calls, so it is the same in the next request.
 */
export function normalizeToolCalls(
  prompt: LanguageModelV4Message[],
  names: ToolNames,
  endpoint: Endpoint,
  dialect: Dialect,
): void {
  const usedIds = new Set<string>();
  /** By original id, the ids of the latest reply's calls that have no result yet. */
  const pendingIds = new Map<string, string[]>();

  function allocateId(originalId: string): string {
    let id = dialect.normalizeToolCallId?.(originalId, endpoint) ?? originalId;
    while (!id || id.length > MAX_ID_LENGTH || usedIds.has(id)) id = computeDigest(`${id}:${usedIds.size}`);
    usedIds.add(id);
    pendingIds.getOrInsert(originalId, []).push(id);
    return id;
  }

  for (const { role, content } of prompt) {
    if (role === "system" || role === "user") continue;
    if (role === "assistant") pendingIds.clear();
    for (const part of content) {
      if (part.type === "tool-call") part.toolCallId = allocateId(part.toolCallId);
      else if (part.type === "tool-result")
        part.toolCallId = pendingIds.get(part.toolCallId)?.shift() ?? part.toolCallId;
      else continue;
      part.toolName = names.encode(part.toolName);
    }
  }
}
