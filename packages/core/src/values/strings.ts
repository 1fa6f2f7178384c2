/** Returns the trimmed string, or `undefined` if `value` is blank or not a string. */
export function trimToUndefined(value: unknown): string | undefined {
  return (typeof value === "string" && value.trim()) || undefined;
}

/** Trims and lower-cases an id or name for comparison. Returns `""` if `id` is not a string. */
export function normalizeId(id: unknown): string {
  return typeof id === "string" ? id.trim().toLowerCase() : "";
}

/** Removes control characters other than line feed and tab, so that untrusted `text` is safe to print to a terminal. */
export function stripControlCharacters(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Whether `text` is longer than `maxBytes` in UTF-8. It is measured only if its length leaves that open. */
export function exceedsBytes(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && (text.length > maxBytes || Buffer.byteLength(text) > maxBytes);
}

/** Returns the only one of `names` that equals `name` apart from case, whitespace, `_`, `-` and `.`. */
export function findBySpelling(names: readonly string[], name: string): string | undefined {
  const normalizeName = (text: string): string =>
    String(text)
      .toLowerCase()
      .replace(/[\s_.-]/g, "");
  const matches = new Set(names.filter((candidate) => normalizeName(candidate) === normalizeName(name)));
  return matches.size === 1 ? [...matches][0] : undefined;
}

/** Returns `url` without its trailing slashes. The lookbehind makes the time linear in a long run of slashes. */
export function stripTrailingSlashes(url: string): string {
  return url.replace(/(?<!\/)\/+$/, "");
}

/** Parses `text`, or returns `undefined` if it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Orders strings by their bytes in UTF-8, as both database engines do. */
export const compareUtf8 = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));
