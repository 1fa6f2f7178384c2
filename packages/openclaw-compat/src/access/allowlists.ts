import { normalizeStringEntries, normalizeUniqueStringEntries } from "../util/strings.ts";

export const PAIRING_APPROVED_MESSAGE = "You are approved. Send a message to start chatting.";

export function resolveNestedAllowlistDecision(
  params: Record<"outerConfigured" | "outerMatched" | "innerConfigured" | "innerMatched", boolean>,
): boolean {
  return !params.outerConfigured || (params.outerMatched && (!params.innerConfigured || params.innerMatched));
}

interface AllowList {
  allowFrom: (string | number)[];
  stripPrefixRe?: RegExp;
}

export function formatAllowFromLowercase({ allowFrom, stripPrefixRe }: AllowList): string[] {
  const unprefixed = normalizeStringEntries(allowFrom).map((entry) =>
    stripPrefixRe ? entry.replace(stripPrefixRe, "") : entry,
  );
  return normalizeStringEntries(unprefixed).map((entry) => entry.toLowerCase());
}

export function isNormalizedSenderAllowed({ senderId, ...list }: AllowList & { senderId: string | number }): boolean {
  const allowed = formatAllowFromLowercase(list);
  return allowed.includes("*") || allowed.includes(String(senderId).trim().toLowerCase());
}

/** Creates a pairing adapter's `normalizeAllowEntry`. */
export function createPairingPrefixStripper(
  prefix: RegExp,
  map = (entry: string): string => entry,
): (entry: string) => string {
  return (entry) => map(entry.trim().replace(prefix, "").trim());
}

export function formatNormalizedAllowFromEntries(
  params: AllowList & { normalizeEntry(entry: string): string | null | undefined },
): string[] {
  return normalizeStringEntries(params.allowFrom).flatMap((entry) => params.normalizeEntry(entry) || []);
}

/** `senderName` matches only with `allowNameMatching`, because any sender can choose a display name. */
export function resolveAllowlistMatchSimple(
  params: AllowList & { senderId: string; senderName?: string | null; allowNameMatching?: boolean },
): { allowed: boolean; matchKey?: string; matchSource?: string } {
  const list = formatAllowFromLowercase(params);
  const keys = { wildcard: "*", id: params.senderId, name: params.allowNameMatching ? params.senderName : undefined };
  for (const [matchSource, key] of Object.entries(keys)) {
    const matchKey = key?.trim().toLowerCase();
    if (matchKey && list.includes(matchKey)) return { allowed: true, matchKey, matchSource };
  }
  return { allowed: false };
}

/** Returns the only allowlisted sender if `dmScope` is explicitly `main`, else `null`. */
export function resolvePinnedMainDmOwnerFromAllowlist(params: {
  dmScope?: string | null;
  allowFrom?: (string | number)[];
  normalizeEntry(entry: string): string | undefined;
}): string | null {
  const allowFrom = normalizeStringEntries(params.allowFrom);
  const [owner = null, secondOwner] = new Set(formatNormalizedAllowFromEntries({ ...params, allowFrom }));
  return params.dmScope === "main" && !secondOwner && !allowFrom.includes("*") ? owner : null;
}

export const formatTrimmedAllowFromEntries = normalizeStringEntries;
export const normalizeAllowFromList = normalizeUniqueStringEntries;
export const mergeAllowFromEntries = (current: unknown[] | undefined, additions: unknown[]): string[] =>
  normalizeUniqueStringEntries([...(current ?? []), ...additions]);
export const addWildcardAllowFrom = (allowFrom?: unknown[]): string[] => mergeAllowFromEntries(allowFrom, ["*"]);

export function normalizeAllowFromEntries(
  entries: unknown[],
  normalizeEntry = (entry: string): string | null | undefined => entry,
): string[] {
  return normalizeUniqueStringEntries(
    normalizeStringEntries(entries).map((entry) => (entry === "*" ? entry : (normalizeEntry(entry) ?? ""))),
  );
}

export const normalizeChannelDmPolicy = (policy?: string): string | undefined =>
  ["pairing", "allowlist", "open", "disabled"].find((known) => known === policy);

export const formatAllowlistMatchMeta = (match?: { matchKey?: string; matchSource?: string } | null): string =>
  `matchKey=${match?.matchKey ?? "none"} matchSource=${match?.matchSource ?? "none"}`;

export function compileAllowlist(entries: readonly string[]): { set: ReadonlySet<string>; wildcard: boolean } {
  return { set: new Set(entries.filter(Boolean)), wildcard: entries.includes("*") };
}

type Candidates = { candidates: { value?: string; source: string }[] };

export function resolveCompiledAllowlistMatch({
  compiledAllowlist,
  candidates,
}: Candidates & { compiledAllowlist: ReturnType<typeof compileAllowlist> }) {
  const match = compiledAllowlist.wildcard
    ? { value: "*", source: "wildcard" }
    : candidates.find(({ value = "" }) => compiledAllowlist.set.has(value));
  return match ? { allowed: true, matchKey: match.value, matchSource: match.source } : { allowed: false };
}

export const resolveAllowlistMatchByCandidates = ({
  allowList,
  candidates,
}: Candidates & { allowList: readonly string[] }) =>
  resolveCompiledAllowlistMatch({ compiledAllowlist: compileAllowlist(allowList), candidates });
