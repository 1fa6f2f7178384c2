const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Converts `"90s"`, `"1.5h"` or `"30d"` to milliseconds, and a bare number from `bareUnit`. Else returns `undefined`. */
export function parseDuration(
  duration: string | number | undefined,
  bareUnit: keyof typeof UNIT_MS,
): number | undefined {
  const [, amount, unit = bareUnit] =
    /^(-?\d+(?:\.\d+)?)\s*(ms|s|m|h|d)?$/.exec(String(duration).trim().toLowerCase()) ?? [];
  return amount === undefined ? undefined : Math.round(Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS]);
}
