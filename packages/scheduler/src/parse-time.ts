import { parseDuration } from "@oc/core";
import { createInputError } from "./errors.ts";

/** It keeps the time within the range of a `Date`. */
const MAX_DELAY_MS = 1e15;

/** Throws `CRON_INVALID_INPUT` if `tz` is not a time zone. */
export function toZonedTime(epochMs: number, tz: string): Temporal.ZonedDateTime {
  try {
    return Temporal.Instant.fromEpochMilliseconds(epochMs).toZonedDateTimeISO(tz);
  } catch {
    throw createInputError("schedule.tz", `"${tz}" is not an IANA time zone, such as Europe/Paris`);
  }
}

/** Rejects the abbreviations that are valid zones, but an hour off in summer for most people who write them. */
export function assertUnambiguousZone(tz = ""): void {
  if (/^[EM]ST$/i.test(tz))
    throw createInputError("schedule.tz", `"${tz}" has no daylight saving time: name a zone such as America/New_York`);
}

/** Returns the epoch milliseconds of an ISO 8601 time. Without an offset or a bracketed zone, it is in `tz`. */
export function parseInstant(at: string, tz = "UTC"): number {
  const parsers = [
    () => Temporal.Instant.from(at),
    () => Temporal.ZonedDateTime.from(at.includes("[") ? at : `${at}[${tz}]`),
  ];
  for (const parse of parsers) {
    try {
      return parse().epochMilliseconds;
    } catch {
      // The next parser may accept it.
    }
  }
  throw createInputError(
    "schedule.at",
    `"${at}" is not an ISO 8601 time such as 2030-01-31T09:00:00Z, a delay such as +20m, or epoch milliseconds`,
  );
}

/** Converts the `at` and `tz` of a `ScheduleInput` to ISO 8601 text, which is UTC unless it has an offset or a zone. */
export function resolveTime(at: string | number, tz: string | undefined, now: number): string {
  const text = String(at);
  if (/^\d{13}$/.test(text)) return new Date(Number(text)).toJSON();
  // A number without a unit is ambiguous, so it is not a delay.
  const delayMs = parseDuration(/^(?:\+|in )?(\d.*[a-z])$/i.exec(text)?.[1], "ms");
  if (delayMs !== undefined) return new Date(now + Math.min(delayMs, MAX_DELAY_MS)).toJSON();
  const isoText = text.replace(/ (?=[+-][\d:]+$)/, "").replace(/ ?(?:UTC|GMT)$/i, "Z");
  if (tz === undefined) return isoText;
  assertUnambiguousZone(tz);
  return new Date(parseInstant(isoText, toZonedTime(now, tz).timeZoneId)).toJSON();
}
