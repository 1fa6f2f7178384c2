import { asDateTimestampMs, asFiniteNumber, resolveDateTimestampMs } from "./numbers.ts";

export const MAX_DATE_TIMESTAMP_MS = 8.64e15;

export const parseDateStringTimestampMs = (value: unknown): number | undefined =>
  typeof value === "string" ? asDateTimestampMs(Date.parse(value)) : undefined;

export function timestampMsToIsoString(value: unknown): string | undefined {
  const timestamp = asDateTimestampMs(value);
  return timestamp === undefined ? undefined : new Date(timestamp).toISOString();
}

export const resolveTimestampMsToIsoString = (value: unknown, fallback?: number): string =>
  new Date(resolveDateTimestampMs(value, fallback)).toISOString();

/** Adds `timestampMs` and `timestampUtc` from a date string, epoch seconds or epoch milliseconds. */
export function withNormalizedTimestamp(record: object, timestamp: unknown): object {
  const epoch = timestamp ? asFiniteNumber(Number(timestamp)) : undefined;
  const timestampMs = epoch ? Math.round(epoch < 1e12 ? epoch * 1000 : epoch) : parseDateStringTimestampMs(timestamp);
  const timestampUtc = timestampMsToIsoString(timestampMs);
  return timestampUtc ? { timestampMs, timestampUtc, ...record } : record;
}

export function formatDurationSeconds(ms: number, { decimals = 1, unit = "s" } = {}): string {
  if (!Number.isFinite(ms)) return "unknown";
  return Number((Math.max(0, ms) / 1000).toFixed(decimals)) + (unit === "seconds" ? " seconds" : "s");
}

export const formatDurationPrecise = (ms: number, options?: { decimals?: number; unit?: string }): string =>
  ms < 1000 ? `${Math.max(0, Math.round(ms))}ms` : formatDurationSeconds(ms, { decimals: 2, ...options });

/** Formats `date` as `2026-01-02 03:04 UTC`. The Swedish locale has this ISO 8601 order. */
export function formatZonedTimestamp(
  date: Date,
  options: { timeZone?: string; displaySeconds?: boolean } = {},
): string {
  const fields = { year: "numeric", month: "2-digit", day: "2-digit", hour: "2-digit", minute: "2-digit" } as const;
  const second = options.displaySeconds ? "2-digit" : undefined;
  return date.toLocaleString("sv-SE", { ...fields, second, timeZone: options.timeZone, timeZoneName: "short" });
}
