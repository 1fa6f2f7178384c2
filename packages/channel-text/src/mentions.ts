const WORD = "[\\p{L}\\p{M}\\p{N}_]";
/** Invisible format characters and variation selectors, which matching ignores. */
const INVISIBLE = /[\u200b-\u200f\u202a-\u202e\u2060-\u206f\p{Variation_Selector}]/gu;
const UNDECORATED = new RegExp(`[\\p{L}\\p{N}_](?:.*${WORD})?`, "su");

/** Works on segments, because one `replace` with millions of matches takes superlinear time. */
function stripInvisible(text: string): string {
  if (text.search(INVISIBLE) === -1) return text;
  return (text.match(/.{1,8192}/gsu) ?? []).map((segment) => segment.split(INVISIBLE).join("")).join("");
}

const normalizeText = (text: string): string => stripInvisible(text).trim().toLowerCase().normalize();
const escapePattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");

function buildNamePattern(name: string): string {
  const [bare] = UNDECORATED.exec(name) ?? [];
  if (!bare) return escapePattern(name);
  // Symbols around a name are optional, except around a single letter, as in C++.
  return `(?<!${WORD})${escapePattern(/^[a-z]$/.test(bare) ? name : bare)}(?!${WORD})`;
}

/** Returns regexes that match `emoji` anywhere, and `name` unless a letter, mark, digit or underscore is adjacent. */
export function identityMentionRegexes(identity: { name?: string; emoji?: string } | undefined): RegExp[] {
  const name = normalizeText(identity?.name ?? "");
  const emoji = normalizeText(identity?.emoji ?? "");
  return [name && buildNamePattern(name), emoji && escapePattern(emoji)]
    .filter(Boolean)
    .map((source) => new RegExp(source, "iu"));
}

/** Whether a quantified group contains a quantifier, as in `(a+)+`. Such a pattern can take exponential time. */
function hasNestedQuantifiers(source: string): boolean {
  const groups = [false];
  let closedRepeats = false;
  for (const [token] of source.matchAll(/\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|./gs)) {
    const repeats = /^(?:[*+]|\{\d.*)$/.test(token);
    if (repeats && closedRepeats) return true;
    closedRepeats = token === ")" && groups.pop() === true;
    if (token === "(") groups.push(false);
    else if (closedRepeats || (repeats && !/^\{\d+\}$/.test(token))) groups[groups.length - 1] = true;
  }
  return false;
}

/** Compiles regex `sources`, case-insensitively. An invalid or unsafe one is passed to `warn` and omitted. */
export function compileMentionPatterns(sources: readonly string[], warn: (message: string) => void): RegExp[] {
  return sources.flatMap((rawSource) => {
    // JSON parses "\b" as a backspace character.
    const source = rawSource.replaceAll("\b", "\\b");
    try {
      const regex = new RegExp(source, /\\[pPu]\{/.test(source) ? "iu" : "i");
      if (!hasNestedQuantifiers(source)) return source.trim() ? regex : [];
      warn(`The mention pattern ${JSON.stringify(rawSource)} is ignored: it has nested quantifiers`);
    } catch {
      warn(`The mention pattern ${JSON.stringify(rawSource)} is ignored: it is not a valid regular expression`);
    }
    return [];
  });
}

/**
 * Whether a regex matches `text` after trimming, lower-casing and removing invisible characters. `lastIndex` is
 * ignored.
 */
export function matchesMentionPatterns(text: string | undefined, regexes: readonly RegExp[]): boolean {
  const normalized = regexes.length > 0 ? normalizeText(text ?? "") : "";
  return normalized !== "" && regexes.some((regex) => normalized.search(regex) !== -1);
}
