// PostgreSQL's text type cannot contain NUL. NUL is stored as U+0001 U+0001, and U+0001 as U+0001 U+0002,
// which preserves bytewise order and prefixes.

export function escapeNul(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(escapeNul);
  return typeof value === "string" ? value.replaceAll("\x01", "\x01\x02").replaceAll("\0", "\x01\x01") : value;
}

export function restoreNul(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern matches the escape characters
  return text.replace(/\x01([\x01\x02])/g, (_, second) => (second === "\x01" ? "\0" : "\x01"));
}
