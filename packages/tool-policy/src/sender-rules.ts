import type { ToolLists, ToolRule } from "./layer.ts";
import type { Sender } from "./origin.ts";

/** In order of precedence. */
const KEY_TYPES = ["channel", "id", "e164", "username", "name"] as const;
const KEY_PATTERN = new RegExp(`^(${KEY_TYPES.join("|")}):(.*)$`, "is");

/** A `toolsBySender` map, with its path. */
export interface SenderMap {
  source: string;
  entries: Readonly<Record<string, ToolLists>> | undefined;
}

/** Splits a key of `toolsBySender`. A key without a known prefix is an id. */
function parseSenderKey(key: string): { type: string; value: string } {
  const [, type = "id", value = key] = KEY_PATTERN.exec(key.trim()) ?? [];
  return { type: type.toLowerCase(), value: value.trim() };
}

/**
 * Returns the rules for `sender` from the first of `maps` that matches, else `fallback`. A key that differs only in case
 * may denote another person, so its rule applies in addition to the rule that would apply without it.
 */
export function selectSenderRules(
  maps: readonly SenderMap[],
  sender: Sender = {},
  fallback: ToolRule[] = [],
): ToolRule[] {
  const [map, ...remaining] = maps;
  if (!map) return fallback;
  const identities = { ...sender, channel: sender.id && `${sender.channel}:${sender.id}` };
  const entries = Object.entries(map.entries ?? {}).map(([key, lists]) => ({
    ...parseSenderKey(key),
    rule: { source: `${map.source}.${key}`, lists },
  }));
  if (sender.isUnknown) return [...entries.map(({ rule }) => rule), ...selectSenderRules(remaining, sender, fallback)];
  const rules: ToolRule[] = [];
  for (const type of KEY_TYPES) {
    const normalizeIdentity = (value: string): string =>
      type === "username" ? value.replace(/^@/, "").toLowerCase() : value;
    const identity = normalizeIdentity(String(identities[type] ?? "").trim());
    if (!identity) continue;
    const matches = entries.filter(
      (entry) => entry.type === type && normalizeIdentity(entry.value).toLowerCase() === identity.toLowerCase(),
    );
    const exact = matches.find(({ value }) => normalizeIdentity(value) === identity);
    if (exact) return [...rules, exact.rule];
    rules.push(...matches.map(({ rule }) => rule));
  }
  const wildcard = map.entries?.["*"];
  if (wildcard) return [...rules, { source: `${map.source}.*`, lists: wildcard }];
  return [...rules, ...selectSenderRules(remaining, sender, fallback)];
}
