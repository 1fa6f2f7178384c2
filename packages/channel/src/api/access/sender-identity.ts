// Matches allowlist entries against the identifiers that a channel has for a sender.
import type { Authentication, Identifier, IdentityField, SenderIdentity, Subject } from "./types.ts";

/** From the weakest to the strongest. */
const STRENGTHS: readonly Authentication[] = ["mutable", "unverified", "asserted", "verified"];

const listFields = (identity: SenderIdentity = {}): IdentityField[] => [
  identity.primary ?? identity,
  ...(identity.aliases ?? []),
];

function getAuthentication({ authentication, dangerous }: IdentityField, value: string): Authentication {
  const isDangerous = typeof dangerous === "function" ? dangerous(value) : dangerous;
  return (
    (typeof authentication === "function" ? authentication(value) : authentication) ??
    (isDangerous ? "mutable" : "asserted")
  );
}

function toIdentifiers(field: IdentityField, normalizerName: "normalizeEntry" | "normalizeSubject", rawId: string) {
  const normalize = field[normalizerName] ?? field.normalize;
  const value = rawId && (normalize ? normalize(rawId) : rawId)?.trim();
  return value ? [{ kind: field.kind ?? "stable-id", value, authentication: getAuthentication(field, rawId) }] : [];
}

export const isWildcard = (identity: SenderIdentity | undefined, entry: string): boolean =>
  identity?.isWildcardEntry?.(entry) ?? entry === "*";

/** Returns the identifiers that `entry` can denote, one for each field that accepts it. */
export const parseEntry = (identity: SenderIdentity | undefined, entry: string) =>
  listFields(identity).flatMap((field) => toIdentifiers(field, "normalizeEntry", entry));

/** Returns the strongest way in which `entry` can identify a sender. */
export function classifyAllowlistEntry(identity: SenderIdentity, entry: string): Authentication | undefined {
  const identifiers = isWildcard(identity, entry) ? [] : parseEntry(identity, entry);
  return STRENGTHS.findLast((strength) => identifiers.some(({ authentication }) => authentication === strength));
}

/** Returns a predicate that tests whether an allowlist includes `subject`. Identifiers weaker than `minimum` never match. */
export function createSenderMatcher(
  identity: SenderIdentity | undefined,
  subject: Subject,
  minimum: Authentication,
): (list: string[]) => boolean {
  // An unknown `minimum` admits no identifier.
  const admitted = STRENGTHS.includes(minimum) ? STRENGTHS.slice(STRENGTHS.indexOf(minimum)) : [];
  const identifiers = listFields(identity).flatMap((field, index) => {
    const rawId = index === 0 ? subject.stableId : subject.aliases?.[field.key ?? ""];
    const claimed = subject.authentication && (subject.authentication[field.key ?? "stableId"] ?? "unverified");
    return toIdentifiers(field, "normalizeSubject", String(rawId ?? "").trim()).filter(({ authentication }) =>
      admitted.includes(claimed ?? authentication),
    );
  });
  const isSender = (entry: Identifier & { authentication: Authentication }): boolean =>
    admitted.includes(entry.authentication) &&
    (identity?.matchEntry?.({ subject: { identifiers }, entry }) ??
      identifiers.some(({ kind, value }) => kind === entry.kind && value === entry.value));
  return (list) => list.some((entry) => isWildcard(identity, entry) || parseEntry(identity, entry).some(isSender));
}
