import { getOwnProperty } from "@oc/core";
import { GROUPS, normalizeToolName } from "./names.ts";

export interface ToolIdentity {
  name: string;
  /** Absent for a host's own tool. */
  pluginId?: string;
  /** The tool is excluded unless an allowlist names it. */
  optional?: boolean;
}

/** Normalizes the entries of a configured list, and expands the groups of core tools. */
export function expandToolList(list: readonly string[] = []): string[] {
  return [...new Set(list.map(normalizeToolName).flatMap((entry) => getOwnProperty(GROUPS, entry) ?? entry))];
}

/** Whether `name` matches `pattern`, in which `*` is any text. A regular expression could backtrack for minutes on many stars. */
export function matchesWildcard(pattern: string, name: string): boolean {
  const [head = "", ...segments] = pattern.split("*");
  const tail = segments.pop();
  if (tail === undefined) return name === pattern;
  let position = head.length;
  for (const segment of segments) {
    const index = name.indexOf(segment, position);
    if (index < 0) return false;
    position = index + segment.length;
  }
  return name.startsWith(head) && name.endsWith(tail) && position <= name.length - tail.length;
}

/** Returns a predicate for whether the expanded `entries` match a tool. */
export function createToolMatcher(entries: readonly string[]): (tool: ToolIdentity) => boolean {
  const exact = new Set(entries);
  const patterns = entries.filter((entry) => entry.includes("*"));
  return ({ name, pluginId }) => {
    if (pluginId !== undefined && (exact.has("group:plugins") || exact.has(pluginId.toLowerCase()))) return true;
    const normalized = normalizeToolName(name);
    return exact.has(normalized) || patterns.some((pattern) => matchesWildcard(pattern, normalized));
  };
}
