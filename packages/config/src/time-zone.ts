import { trimToUndefined } from "@oc/core";
import type { Config } from "./schema/root.ts";

const HOST_ZONE_ALIASES = /^(?:local|host|user)$/i;

function toZonedTime(now: number, timeZone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO(timeZone);
}

function findZonedTime(now: number, timeZone: string): Temporal.ZonedDateTime | undefined {
  try {
    return toZonedTime(now, timeZone);
  } catch {
    return undefined;
  }
}

/** Returns the host's time zone id, or its UTC offset at the epoch time `now` if it has no id. */
export function getHostTimeZone(now: number): string {
  const timeZone = Temporal.Now.timeZoneId();
  const offsetMinutes = -new Date(now).getTimezoneOffset();
  // The id is invalid if the TZ variable is empty, and `UTC` if it is a POSIX rule such as `JST-9`.
  if (findZonedTime(now, timeZone)?.offsetNanoseconds === offsetMinutes * 60e9) return timeZone;
  const offset = new Temporal.PlainTime().add({ minutes: Math.abs(offsetMinutes) });
  return `${offsetMinutes < 0 ? "-" : "+"}${offset.toString({ smallestUnit: "minute" })}`;
}

function getConfiguredTimeZone(config: Config): string | undefined {
  const timeZone = trimToUndefined(config.agents?.defaults?.userTimezone);
  return timeZone && !HOST_ZONE_ALIASES.test(timeZone) ? timeZone : undefined;
}

/** Returns `agents.defaults.userTimezone` if it is set and names no time zone. */
export function findInvalidTimeZone(config: Config): string | undefined {
  const timeZone = getConfiguredTimeZone(config);
  return timeZone && !findZonedTime(0, timeZone) ? timeZone : undefined;
}

/** Returns the epoch time `now` in `agents.defaults.userTimezone`, or in the host's zone if that is unset or invalid. */
export function getUserTime(config: Config, now: number): Temporal.ZonedDateTime {
  const timeZone = getConfiguredTimeZone(config);
  return (timeZone && findZonedTime(now, timeZone)) || toZonedTime(now, getHostTimeZone(now));
}
