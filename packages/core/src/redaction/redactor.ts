import { BoundedMap } from "../values/bounded-map.ts";
import { REDACTED } from "./patterns.ts";
import { compileRedactPattern, redactMatches, redactText } from "./redact-text.ts";

const MAX_SECRETS = 1000;
/** A shorter value would also match ordinary words and numbers. */
const MIN_SECRET_LENGTH = 8;
/** Values that local model servers are given because a key is required. */
const PLACEHOLDER =
  /^(?:ollama-local|lm-?studio|(?:sk-)?(?:not?[-_ ](?:key[-_ ])?(?:needed|required))|placeholder|changeme)$/i;

/** Redacts logs, events and errors: by the form of a credential, by known secret values and by the operator's patterns. */
export class Redactor {
  readonly #secrets = new BoundedMap<string, true>(MAX_SECRETS);
  #secretPattern: RegExp | undefined;
  #patterns: RegExp[] = [];

  /** Redacts `secret` from now on, also in its URL-encoded and JSON-escaped forms. A value under 8 characters is ignored. */
  addSecret(secret: string | undefined): void {
    const value = secret?.replace(/^\s*(?:(?:Bearer|Basic|Bot|Token) +)?/i, "").trimEnd() ?? "";
    if (value.length < MIN_SECRET_LENGTH || this.#secrets.has(value) || PLACEHOLDER.test(value)) return;
    this.#secrets.set(value, true);
    this.#secretPattern = undefined;
  }

  /** Replaces the operator's patterns, each a regular expression source or `/source/flags`. Throws a `SyntaxError`. */
  setPatterns(patterns: readonly string[]): void {
    this.#patterns = patterns.map(compileRedactPattern);
  }

  /** Replaces only the known secret values. */
  readonly redactSecrets = (text: string): string => {
    if (this.#secrets.size === 0) return text;
    this.#secretPattern ??= compileSecrets([...this.#secrets.keys()]);
    return text.replace(this.#secretPattern, REDACTED);
  };

  /** Replaces known secrets, matches of the operator's patterns, and what the `diagnostic` level recognizes. */
  readonly redactText = (text: string): string =>
    redactText(redactMatches(this.redactSecrets(text), this.#patterns), "diagnostic");
}

function compileSecrets(secrets: string[]): RegExp {
  const forms = secrets.flatMap((secret) => [
    secret,
    encodeURIComponent(secret.toWellFormed()),
    JSON.stringify(secret).slice(1, -1),
  ]);
  // Longest first, since one secret may contain another.
  const alternatives = [...new Set(forms)].sort((a, b) => b.length - a.length).map((form) => RegExp.escape(form));
  return new RegExp(alternatives.join("|"), "g");
}
