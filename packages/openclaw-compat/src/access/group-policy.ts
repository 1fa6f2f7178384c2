import type { Config } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import { getChannelSection } from "../config/channel-section.ts";
import { normalizeStringEntries } from "../util/strings.ts";

export const GROUP_POLICY_BLOCKED_LABEL = {
  group: "group messages",
  guild: "guild messages",
  room: "room messages",
  channel: "channel messages",
  space: "space messages",
};

export const resolveDefaultGroupPolicy = (cfg: Config): unknown => getChannelSection(cfg, "defaults").groupPolicy;

interface GroupPolicyParams {
  providerConfigPresent: boolean;
  groupPolicy?: string;
  defaultGroupPolicy?: string;
}

/** A channel without a config section gets `allowlist`, regardless of `defaultGroupPolicy`. */
const createGroupPolicyResolver =
  (defaultValue: string) =>
  ({ providerConfigPresent, groupPolicy, defaultGroupPolicy }: GroupPolicyParams) => ({
    groupPolicy: groupPolicy ?? (providerConfigPresent ? (defaultGroupPolicy ?? defaultValue) : "allowlist"),
    providerMissingFallbackApplied: !providerConfigPresent && groupPolicy === undefined,
  });

export const resolveAllowlistProviderRuntimeGroupPolicy = createGroupPolicyResolver("allowlist");
export const resolveOpenProviderRuntimeGroupPolicy = createGroupPolicyResolver("open");

export function buildChannelKeyCandidates(...keys: (string | null | undefined)[]): string[] {
  return [...new Set(normalizeStringEntries(keys.filter((key) => typeof key === "string")))];
}

interface EntryMatch<Entry> {
  entry?: Entry;
  key?: string;
  wildcardEntry?: Entry;
  wildcardKey?: string;
  matchKey?: string;
  matchSource?: "direct" | "parent" | "wildcard";
}

/** Looks up `keys` (exact, then normalized), then `parentKeys`, then `wildcardKey`. */
export function resolveChannelEntryMatchWithFallback<Entry>(params: {
  entries?: Record<string, Entry>;
  keys: string[];
  parentKeys?: string[];
  wildcardKey?: string;
  normalizeKey?(key: string): string;
}): EntryMatch<Entry> {
  const { entries = {}, wildcardKey, normalizeKey } = params;
  const findKey = (keys: string[] = []): string | undefined => {
    const normalized = normalizeKey ? keys.map(normalizeKey).filter(Boolean) : [];
    return (
      keys.find((key) => Object.hasOwn(entries, key)) ??
      Object.keys(entries).find((key) => normalized.includes(normalizeKey?.(key) ?? ""))
    );
  };
  const wildcardEntry = wildcardKey === undefined ? undefined : getOwnProperty(entries, wildcardKey);
  const candidates = [
    ["direct", findKey(params.keys)],
    ["parent", findKey(params.parentKeys)],
    ["wildcard", wildcardEntry === undefined ? undefined : wildcardKey],
  ] as const;
  const [matchSource, key] = candidates.find(([, found]) => found !== undefined) ?? [];
  return key === undefined
    ? {}
    : {
        entry: entries[key],
        key,
        wildcardEntry,
        wildcardKey: wildcardEntry && wildcardKey,
        matchKey: key,
        matchSource,
      };
}

export function applyChannelMatchMeta<Result extends object>(
  result: Result,
  { matchKey, matchSource }: EntryMatch<unknown>,
): Result {
  return matchKey && matchSource ? Object.assign(result, { matchKey, matchSource }) : result;
}

export function resolveChannelMatchConfig<Entry>(
  match: EntryMatch<Entry>,
  resolveEntry: (entry: Entry) => object,
): object | null {
  return match.entry ? applyChannelMatchMeta(resolveEntry(match.entry), match) : null;
}

export const normalizeGroupActivation = (mode?: string | null): string | undefined =>
  /^(?:mention|always)$/.exec(mode?.trim().toLowerCase() ?? "")?.[0];

export function parseActivationCommand(text = ""): { hasCommand: boolean; mode?: string } {
  const match = /^\/activation(?:[:\s]\s*(\w+))?$/i.exec(text.trim());
  return { hasCommand: match !== null, mode: normalizeGroupActivation(match?.[1]) };
}
