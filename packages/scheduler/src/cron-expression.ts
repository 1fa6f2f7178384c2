import { createRequire } from "node:module";
import { BoundedMap, getErrorMessage, lazy } from "@oc/core";
import type { Cron } from "croner";
import { createInputError } from "./errors.ts";
import { toZonedTime } from "./parse-time.ts";

const require = createRequire(import.meta.url);
const loadCroner = lazy((): typeof import("croner") => require("croner"));
const patterns = new BoundedMap<string, Cron>(1000);

/** The pattern matches wall times, written as if they were UTC. `findNextOccurrence` applies the time zone. */
function parseExpression(expr: string): Cron {
  try {
    // Croner takes text with a colon for a date.
    if (expr.includes(":")) throw new Error("it contains a colon");
    const pattern =
      patterns.get(expr) ?? new (loadCroner().Cron)(expr, { utcOffset: 0, mode: "5-or-6-parts", sloppyRanges: true });
    patterns.set(expr, pattern);
    return pattern;
  } catch (error) {
    throw createInputError("schedule.expr", `"${expr}" is not a cron expression: ${getErrorMessage(error)}`);
  }
}

const getOffsetMs = (time: Temporal.ZonedDateTime): number => time.offsetNanoseconds / 1e6;

/**
 * Returns the first occurrence of `expr` in the zone `tz` after `afterMs`. A wall time in a gap is shifted by the
 * length of the gap, and a repeated wall time occurs at its first instant.
 */
export function findNextOccurrence(expr: string, tz: string, afterMs: number): number | undefined {
  const pattern = parseExpression(expr);
  const findWallTime = (after: number): number => pattern.nextRun(new Date(after))?.getTime() ?? Infinity;

  // Each iteration searches one period of constant offset.
  for (let period = toZonedTime(afterMs, tz); ;) {
    const start = period.add({ nanoseconds: 1 }).getTimeZoneTransition("previous");
    const startMs = start?.epochMilliseconds ?? -Infinity;
    const offset = getOffsetMs(period);
    const previousOffset = start ? getOffsetMs(start.subtract({ nanoseconds: 1 })) : offset;
    let next = findWallTime(Math.max(afterMs + offset, startMs + Math.max(offset, previousOffset) - 1)) - offset;
    if (afterMs < startMs + offset - previousOffset) {
      const wallTime = findWallTime(Math.max(afterMs, startMs - 1) + previousOffset);
      const isInGap = wallTime < startMs + offset;
      if (isInGap) next = Math.min(next, wallTime - previousOffset);
    }
    if (next === Infinity) return undefined;
    const end = period.getTimeZoneTransition("next");
    if (!end || next < end.epochMilliseconds) return next;
    period = end;
  }
}
