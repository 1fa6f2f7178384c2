import { normalizeId, trimToUndefined, tryParseJson } from "@oc/core";

export const normalizeOptionalString = trimToUndefined;
export const normalizeNullableString = (value: unknown): string | null => trimToUndefined(value) ?? null;

export const normalizeOptionalLowercaseString = (value: unknown): string | undefined =>
  trimToUndefined(value)?.toLowerCase();
export const normalizeLowercaseStringOrEmpty = normalizeId;

export function normalizeStringEntries(list?: readonly unknown[] | null): string[] {
  return (list ?? []).map((entry) => String(entry).trim()).filter(Boolean);
}

export function normalizeStringEntriesLower(list?: readonly unknown[] | null): string[] {
  return normalizeStringEntries(list).map((entry) => entry.toLowerCase());
}

/** Converts `#General Chat` to `general-chat`. */
export function normalizeChannelSlug(name: string): string {
  return name
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean)
    .join("-");
}

/** Truncates to at most `length` UTF-16 code units without splitting a surrogate pair. */
export function truncateUtf16Safe(text: string, length: number): string {
  const end = Math.max(0, Math.floor(length));
  return text.slice(0, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end - 1 : end);
}

/** Like `slice`, and drops a split surrogate at either end. */
export function sliceUtf16Safe(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

export const uniqueStrings = (values: Iterable<string>): string[] => [...new Set(values)];
export const readStringValue = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
export const asBoolean = (value: unknown): boolean | undefined => (typeof value === "boolean" ? value : undefined);
export const firstDefined = (...values: unknown[]): unknown => values.find((value) => value !== undefined);

export function normalizeStringifiedOptionalString(value: unknown): string | undefined {
  return ["string", "number", "boolean", "bigint"].includes(typeof value) ? trimToUndefined(String(value)) : undefined;
}

export function normalizeTrimmedStringList(value: unknown): string[] {
  return Array.isArray(value) ? value.flatMap((entry) => trimToUndefined(entry) ?? []) : [];
}

export const splitSetupEntries = (text = ""): string[] => normalizeStringEntries(text.split(/[\n,;]/));

export function parseOptionalDelimitedEntries(text?: string): string[] | undefined {
  const entries = splitSetupEntries(text);
  return entries.length > 0 ? entries : undefined;
}

export const hasNonEmptyString = (value: unknown): boolean => trimToUndefined(value) !== undefined;
export const readNonBlankString = (value: unknown): unknown => (hasNonEmptyString(value) ? value : undefined);
export const readNonEmptyStringPreservingWhitespace = (value: unknown) => readStringValue(value) || undefined;
export const readStringField = (record: Record<string, unknown> | null | undefined, key: string) =>
  readStringValue(record?.[key]);
export const normalizeSecretStringValue = (value: unknown): string => trimToUndefined(value) ?? "";
export const filterStringEntries = (value: unknown): string[] =>
  Array.isArray(value) ? value.filter((entry) => typeof entry === "string") : [];
export const normalizeUniqueStringEntries = (values?: Iterable<unknown> | null): string[] =>
  uniqueStrings(normalizeStringEntries([...(values ?? [])]));
export const normalizeUniqueTrimmedStringList = (value: unknown): string[] =>
  uniqueStrings(normalizeTrimmedStringList(value));
export const normalizeStringifiedEntries = (values: readonly unknown[] = []): string[] =>
  values.flatMap((value) => normalizeStringifiedOptionalString(value) ?? []);
export const sortUniqueStrings = (values: Iterable<string>): string[] => uniqueStrings(values).sort();
export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
export const isTruthyEnvValue = (value?: string): boolean => /^(1|true|yes|on)$/i.test(value?.trim() ?? "");
export { uniqueStrings as uniqueValues };

export function normalizeOptionalStringifiedId(id: unknown): string | undefined {
  return Number.isFinite(id) ? String(Math.trunc(id as number)) : trimToUndefined(id);
}

const HTML_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };
export const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (match) => HTML_ESCAPES[match] ?? match);

/** Returns the longest prefix of `text` that has at most `maxBytes` in UTF-8. */
export function truncateUtf8Prefix(text: string, maxBytes: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes))).read);
}

const toSlug = (text: string | null | undefined, separators: RegExp): string =>
  (text ?? "").normalize("NFC").toLowerCase().split(separators).filter(Boolean).join("-");

/** Converts `#My Room` to `#my-room`. */
export const normalizeHyphenSlug = (text?: string | null): string =>
  toSlug(text, /[^\p{L}\p{M}\p{N}#@._+]/u).replace(/^[-.]+|(?<![-.])[-.]+$/g, "");

/** Converts `#My Room` to `my-room`. */
export const normalizeAtHashSlug = (text?: string | null): string => toSlug(text, /[^\p{L}\p{M}\p{N}]/u);

/** Converts `tel:+1 (555) 0100` to `+15550100`. Returns `""` if `phoneNumber` has no digit. */
export function normalizeE164(phoneNumber: string): string {
  const digits = phoneNumber
    .trim()
    .replace(/^[a-z][a-z\d-]*:/i, "")
    .replace(/\D/g, "");
  return digits && `+${digits}`;
}

/** Formats the first `limit` entries, and the count of the others. */
export function summarizeStringEntries(params: {
  entries?: readonly string[] | null;
  limit?: number;
  emptyText?: string;
}): string {
  const { limit = 6, emptyText = "" } = params;
  const entries = params.entries ?? [];
  const listed = entries.slice(0, Math.max(1, limit));
  return (
    listed.join(", ") + (entries.length > listed.length ? ` (+${entries.length - listed.length})` : "") || emptyText
  );
}

/** Returns `null` if `text` is not JSON. */
export const safeParseJson = (text: string): unknown => tryParseJson(text) ?? null;

export { trimToUndefined };

export function normalizeBoundedOptionalString(value: unknown, maxLength: number): string | undefined {
  const text = trimToUndefined(value);
  return text && text.length <= maxLength ? text : undefined;
}

/** Accepts a boolean, or one of the words in any letter case. Returns `undefined` for anything else. */
export function parseBooleanValue(
  value: unknown,
  { truthy = ["true", "1", "yes", "on"], falsy = ["false", "0", "no", "off"] } = {},
): boolean | undefined {
  if (typeof value !== "string") return asBoolean(value);
  const word = normalizeId(value);
  return truthy.includes(word) || (falsy.includes(word) ? false : undefined);
}
