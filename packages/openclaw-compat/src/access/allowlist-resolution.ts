// Replaces the names in an allowlist with the ids that the platform reports for them.
import { isRecord } from "@oc/core";
import { normalizeStringEntries } from "../util/strings.ts";

type Entries = (string | number)[];
type Resolution = { input: string; resolved: boolean; id?: string | null };
type Lookup = { resolvedMap: Map<string, Resolution>; entryKey?(entry: string): string };

function dedupeEntries(entries: Entries, getKey = (entry: string): string => entry.toLowerCase()): string[] {
  return [...Map.groupBy(normalizeStringEntries(entries), getKey).values()].flatMap((duplicates) =>
    duplicates.slice(0, 1),
  );
}

/** Appends `additions` to `existing`, omitting case-insensitive duplicates. */
export const mergeAllowlist = ({ existing = [], additions }: { existing?: Entries; additions: string[] }): string[] =>
  dedupeEntries([...existing, ...additions]);

export function addAllowlistUserEntriesFromConfigEntry(target: Set<string>, entry: unknown): void {
  const { users } = Object(entry);
  for (const user of normalizeStringEntries(Array.isArray(users) ? users : [])) if (user !== "*") target.add(user);
}

export function buildAllowlistResolutionSummary(
  resolutions: Resolution[],
  format: { formatResolved?(entry: Resolution): string | null; formatUnresolved?(entry: Resolution): string } = {},
) {
  const { formatResolved = ({ input, id }) => `${input}→${id}`, formatUnresolved = ({ input }) => input } = format;
  const { found = [], notFound = [] } = Object.groupBy(resolutions, ({ resolved, id }) =>
    resolved && id ? "found" : "notFound",
  );
  return {
    resolvedMap: new Map(resolutions.map((entry) => [entry.input, entry])),
    mapping: found.flatMap((entry) => formatResolved(entry) ?? []),
    unresolved: notFound.map((entry) => formatUnresolved(entry)),
    additions: found.map(({ id }) => id),
  };
}

export function canonicalizeAllowlistWithResolvedIds({
  existing,
  resolvedMap,
  entryKey,
}: Lookup & { existing?: Entries }): string[] {
  const toId = (entry: string): string =>
    (entry !== "*" && resolvedMap.get(entry)?.resolved && resolvedMap.get(entry)?.id) || entry;
  return dedupeEntries(normalizeStringEntries(existing).map(toId), entryKey);
}

/** Resolves the `users` of each entry. The strategy `merge`, the default, retains the names beside their ids. */
export function patchAllowlistUsersInConfigEntries({
  entries,
  strategy = "merge",
  ...lookup
}: Lookup & { entries: Record<string, unknown>; strategy?: string }): object {
  function patchEntry(entry: unknown): unknown {
    if (!isRecord(entry) || !Array.isArray(entry.users)) return entry;
    const ids = canonicalizeAllowlistWithResolvedIds({ ...lookup, existing: entry.users });
    return { ...entry, users: strategy === "merge" ? dedupeEntries([...entry.users, ...ids], lookup.entryKey) : ids };
  }
  return Object.fromEntries(Object.entries(entries).map(([key, entry]) => [key, patchEntry(entry)]));
}

export const mapAllowlistResolutionInputs = ({
  inputs,
  mapInput,
}: {
  inputs: string[];
  mapInput(input: string): unknown;
}): Promise<unknown[]> => Array.fromAsync(inputs, (input) => mapInput(input));

export async function resolveBasicAllowFromEntries({
  token,
  entries,
  resolveEntries,
}: {
  token?: string | null;
  entries: string[];
  resolveEntries(params: { token: string; entries: string[] }): Promise<Resolution[]>;
}): Promise<Resolution[]> {
  const resolutions = token?.trim()
    ? await resolveEntries({ token: token.trim(), entries })
    : entries.map((input): Resolution => ({ input, resolved: false }));
  return resolutions.map(({ input, resolved, id = null }) => ({ input, resolved, id }));
}

export async function resolveTargetsWithOptionalToken<Entry>(params: {
  token?: string | null;
  inputs: string[];
  missingTokenNote: string;
  resolveWithToken(params: { token: string; inputs: string[] }): Promise<Entry[]>;
  mapResolved(entry: Entry): object;
}): Promise<object[]> {
  const { inputs, missingTokenNote: note } = params;
  const token = params.token?.trim();
  return token
    ? (await params.resolveWithToken({ token, inputs })).map(params.mapResolved)
    : inputs.map((input) => ({ input, resolved: false, note }));
}

export function resolveDirectoryAllowlistEntries<Item>(params: {
  entries: string[];
  lookup: Item[];
  parseInput(input: string): { id?: string };
  findById(lookup: Item[], id: string): Item | undefined;
  buildIdResolved(params: object): unknown;
  resolveNonId(params: object): unknown;
  buildUnresolved(input: string): unknown;
}): unknown[] {
  const { lookup } = params;
  return params.entries.map((input) => {
    const parsed = params.parseInput(input);
    if (parsed.id) return params.buildIdResolved({ input, parsed, match: params.findById(lookup, parsed.id) });
    return params.resolveNonId({ input, parsed, lookup }) ?? params.buildUnresolved(input);
  });
}
