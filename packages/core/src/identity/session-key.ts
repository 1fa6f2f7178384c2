import { normalizeAgentId } from "./ids.ts";

export interface SessionKeyParts {
  agentId: string;
  /** Everything after the agent id. It may contain colons. */
  rest: string;
}

/** Signal group ids and Matrix room ids are opaque: two that differ in case are different chats. */
const OPAQUE_ID = /(?<=(?:^|:)signal:group:)[^:]+|(?<=(?:^|:)matrix:(?:channel|group):).+/is;

/** Trims and lower-cases `key`, except for the opaque chat ids of Signal and Matrix. */
export function normalizeSessionKey(key: string): string {
  const trimmed = key.trim();
  const lowerCase = trimmed.toLowerCase();
  const opaque = lowerCase === trimmed ? null : OPAQUE_ID.exec(trimmed);
  if (!opaque) return lowerCase;
  const before = trimmed.slice(0, opaque.index).toLowerCase();
  const after = trimmed.slice(opaque.index + opaque[0].length).toLowerCase();
  return before + opaque[0].replace(/:thread:/gi, ":thread:") + after;
}

/** Splits a normalized `agent:<agentId>:<rest>`. Returns `undefined` for any other key. */
export function parseSessionKey(key: string): SessionKeyParts | undefined {
  const [, agentId, rest] = /^agent:([^:]+):(.+)$/s.exec(key) ?? [];
  return agentId && rest ? { agentId: normalizeAgentId(agentId), rest } : undefined;
}

/** Returns the normalized key `agent:<agentId>:<rest>`. */
export function formatSessionKey({ agentId, rest }: SessionKeyParts): string {
  return normalizeSessionKey(`agent:${normalizeAgentId(agentId)}:${rest}`);
}
