export const REDACTED = "***";

/**
 * Selects the rules for one kind of output. Each level includes the rules of the one before.
 * - `conversation`: stored messages, which the model reads again. Only unmistakable credentials are redacted.
 * - `diagnostic`: logs, events and errors. Adds short bearer tokens, and the credentials in URLs.
 * - `vendor-error`: a vendor's error text, which may quote part of a key.
 */
export type RedactionLevel = "conversation" | "diagnostic" | "vendor-error";

export interface RedactionRule {
  /** Its first capture group is retained, and the rest of the match is redacted. */
  pattern: RegExp;
  /** Exempts a match that is ordinary text. It receives the part that would be redacted. */
  isOrdinaryText?(candidate: string): boolean;
}

const CREDENTIAL_FIELDS = "password|api[_-]?key|secret|authorization|access[_-]?token|refresh[_-]?token";
const KEY_PREFIXES = "sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|AIza";
/** A word, a camelCase name, an acronym, or a short version or date. */
const WORD = /^(?:[A-Z]?[a-z]{1,15}(?:[A-Z][a-z]{2,15}){0,4}|[A-Z]{1,6}|[A-Za-z]{0,10}\d{1,8}[a-z]?)?$/;

/** Whether `text` consists of words, as `sk-learn-pipeline-notes` does and a random key does not. */
const isWordSequence = (text: string): boolean => text.split(/[-_.]/).every((segment) => WORD.test(segment));

/** Whether `text`, which follows "Bearer", describes the scheme, as in "Bearer authentication failed". */
const isBearerTerm = (text: string): boolean =>
  /^(?:authenticat|authori[sz]|credential|challenge)/i.test(text) && isWordSequence(text);

/** The value of a credential field in an example or a schema: `string`, `<token>`, `${NAME}` or `YOUR_API_KEY`. */
const isPlaceholder = (value: string): boolean =>
  /^(?:string|\.{3}|<[a-z _-]+>|\$\{\w+\}|your[ _-](?:api[ _-]?key|key|password|secret|token)(?:[ _-]here)?)$/i.test(
    value,
  );

const CONVERSATION_RULES: RedactionRule[] = [
  { pattern: new RegExp(`(?<![\\w-])()(?:${KEY_PREFIXES})[\\w-]{20,}`, "g"), isOrdinaryText: isWordSequence },
  { pattern: /(?<![\w-])()(?:(?:xox[abeprs]|xapp)-[\w-]{10,}|AKIA[A-Z0-9]{16}\b)/g, isOrdinaryText: isWordSequence },
  {
    pattern: /\b(Bearer {1,8})(?=[\w.~+/-]{0,23}\d|[\w.~+/]{24})[\w.~+/-]{15,}[\w~+/-]=*/gi,
    isOrdinaryText: isBearerTerm,
  },
  { pattern: /(-----BEGIN [A-Z ]{0,24}PRIVATE KEY-----)[^-]*(?:-[^-]+){0,16}(?=-----END )/g },
  {
    pattern: new RegExp(`("(?:${CREDENTIAL_FIELDS})" ?: ?")(?:[^"\\\\\\n]|\\\\.){1,4096}(?=")`, "gi"),
    isOrdinaryText: isPlaceholder,
  },
];

const DIAGNOSTIC_RULES: RedactionRule[] = [
  ...CONVERSATION_RULES,
  { pattern: /\b(authorization["']? ?[:=] ?["']?(?:Bearer|Basic|Bot|Token) +)[\w.~+/=-]+/gi },
  { pattern: /\b(Bearer +)[\w.~+/=-]{7,}[\w~+/=-]/g, isOrdinaryText: isBearerTerm },
  {
    pattern: /\b(bearer +)[\w.~+/=-]{8,}/gi,
    isOrdinaryText: (token) => /^[A-Z]?[a-z]{1,15}\.?$/.test(token) || isBearerTerm(token),
  },
  // Digits before a query or a fragment are a port, and not the start of a password.
  { pattern: /(:\/\/[^\s:/@]{0,256}:)(?!\d{1,5}[?#][\w-]+=)[^\s/"]{1,1024}(?=@)/g },
  { pattern: /([?&](?:[\w-]{0,24}(?:token|secret|password|api[-_]?key|signature)|key|sig)=)[^\s&#"'<>]+/gi },
  // Telegram puts the bot token in the path.
  { pattern: /(\/bot)\d{5,}(?::|%3A)[\w-]{20,}/gi },
];

export const RULES: Record<RedactionLevel, readonly RedactionRule[]> = {
  conversation: CONVERSATION_RULES,
  diagnostic: DIAGNOSTIC_RULES,
  "vendor-error": [...DIAGNOSTIC_RULES, { pattern: /\b((?:key|token|secret)=|sk[-_](?=[\w-]{8}))[\w.~+/=-]+/gi }],
};

const SECRET_NAME = /(token|api[-_]?key|private[-_]?key|password|passphrase|secret|authorization|cookie)$/i;
const CREDENTIAL_FIELD = new RegExp(`^(?:${CREDENTIAL_FIELDS})$`, "i");
const CREDENTIAL_HINT = new RegExp(`${CREDENTIAL_FIELDS}|${KEY_PREFIXES}|xox|xapp-|AKIA|bearer |private key`, "i");

/** Whether a key, header or variable called `name` probably contains a credential: `botToken`, but not `maxTokens`. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The stricter form of `isSecretName` for the `conversation` level, where a `nextPageToken` must be retained. */
export function isCredentialField(name: string): boolean {
  return CREDENTIAL_FIELD.test(name);
}

/** A fast pre-check: if it returns `false`, the `conversation` level redacts nothing in this JSON or text. */
export function hasCredentialHint(text: string): boolean {
  return CREDENTIAL_HINT.test(text);
}
