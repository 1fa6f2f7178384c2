import { REDACTED, type RedactionLevel, RULES } from "./patterns.ts";

const unionPatterns = new Map<RedactionLevel, RegExp>();

/** Returns a pattern that matches wherever a rule of `level` does. Most text matches none, and is then scanned once. */
const compileUnion = (level: RedactionLevel): RegExp =>
  new RegExp(RULES[level].map(({ pattern }) => pattern.source).join("|"), "i");

/** Replaces the credentials that `level` recognizes by their form with `***`, and retains the text around them. */
export function redactText(text: string, level: RedactionLevel): string {
  if (!unionPatterns.getOrInsertComputed(level, compileUnion).test(text)) return text;
  return RULES[level].reduce(
    (result, { pattern, isOrdinaryText }) =>
      result.replace(pattern, (match, prefix: string) =>
        isOrdinaryText?.(match.slice(prefix.length)) ? match : prefix + REDACTED,
      ),
    text,
  );
}

/** Compiles an entry of `logging.redactPatterns`: a case-insensitive source, or `/source/flags`. Throws a `SyntaxError`. */
export function compileRedactPattern(pattern: string): RegExp {
  const [, source = pattern, flags = "i"] = /^\/(.+)\/([a-z]*)$/s.exec(pattern) ?? [];
  return new RegExp(source, `${flags.replace("g", "")}g`);
}

/** Replaces each non-empty match of `patterns` with `***`. */
export function redactMatches(text: string, patterns: readonly RegExp[]): string {
  return patterns.reduce((result, pattern) => result.replace(pattern, (match) => match && REDACTED), text);
}

/** Replaces each occurrence of the known `secrets` with `***`, longest first. Empty and undefined ones are skipped. */
export function redactSecrets(text: string, secrets: readonly (string | undefined)[]): string {
  return secrets
    .filter((secret): secret is string => Boolean(secret))
    .sort((a, b) => b.length - a.length)
    .reduce((result, secret) => result.replaceAll(secret, REDACTED), text);
}

/** Redacts the user info, the query values and the token-like path segments of each URL in `text`. */
export function redactUrls(text: string): string {
  return text.replace(/\b[a-z]{2,8}:\/\/\S+/gi, (url) =>
    url
      .replace(/\/\/[^/]*@/, `//${REDACTED}@`)
      .replace(/[?#].*/, (query) => query.replace(/([?#&](?:[\w.-]+=)?)[^&]*/g, `$1${REDACTED}`))
      .replace(/(?<!\/)\/(?:bot\d+(?::|%3A)[^/?]*|[\w=-]{24,})/gi, `/${REDACTED}`),
  );
}
