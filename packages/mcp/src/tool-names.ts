import { matchesWildcard } from "@oc/tool-policy";
import type { McpServerConfig } from "./types.ts";

export const MAX_SERVER_NAME_LENGTH = 30;
export const MAX_TOOL_NAME_LENGTH = 64;

/**
 * Returns `name` as model vendors accept it, with `-2`, `-3` and so on if it is in use, and adds it to `usedNames`.
 * `usedNames` is lower-cased, because the tool policy ignores case.
 */
export function reserveName(usedNames: Set<string>, name: string, maxLength: number): string {
  const base = name.replace(/[^\w-]/gu, "-");
  let candidate = base.slice(0, maxLength);
  for (let count = 2; usedNames.has(candidate.toLowerCase()); count++)
    candidate = `${base.slice(0, maxLength - `-${count}`.length)}-${count}`;
  usedNames.add(candidate.toLowerCase());
  return candidate;
}

export function isToolIncluded({ toolFilter }: McpServerConfig, name: string): boolean {
  const { include = [], exclude = [] } = toolFilter ?? {};
  const matchesName = (pattern: string): boolean => matchesWildcard(pattern, name);
  return (include.length === 0 || include.some(matchesName)) && !exclude.some(matchesName);
}
