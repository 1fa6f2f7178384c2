import { MAX_TIMER_MS } from "@oc/core";

/** Accepts a safe integer or its decimal string. Returns `undefined` for anything else. */
export function parseStrictInteger(value: unknown): number | undefined {
  const number = typeof value === "string" && /^[+-]?\d+$/.test(value.trim()) ? Number(value) : value;
  return Number.isSafeInteger(number) ? (number as number) : undefined;
}

const createIntegerParser =
  (min: number) =>
  (value: unknown): number | undefined => {
    const number = parseStrictInteger(value);
    return number !== undefined && number >= min ? number : undefined;
  };

export const parseStrictNonNegativeInteger = createIntegerParser(0);
export const parseStrictPositiveInteger = createIntegerParser(1);

export const asFiniteNumber = (value: unknown): number | undefined =>
  Number.isFinite(value) ? (value as number) : undefined;

export function finiteSecondsToTimerSafeMilliseconds(seconds: unknown): number | undefined {
  const ms = Math.floor((asFiniteNumber(seconds) ?? 0) * 1000);
  return ms > 0 ? Math.min(ms, MAX_TIMER_MS) : undefined;
}

export function resolveTimerTimeoutMs(value: unknown, fallback: number, min = 1): number {
  return Math.min(Math.max(Math.floor(asFiniteNumber(value) ?? asFiniteNumber(fallback) ?? min), min), MAX_TIMER_MS);
}

/** Returns `value` if it is a number within the range of `Date`. */
export function asDateTimestampMs(value: unknown): number | undefined {
  return typeof value === "number" && !Number.isNaN(new Date(value).getTime()) ? value : undefined;
}

export function resolveExpiresAtMsFromDurationMs(
  duration: unknown,
  options: { nowMs?: number; bufferMs?: number; minRemainingMs?: number } = {},
): number | undefined {
  const ms = parseStrictPositiveInteger(duration);
  return (
    ms &&
    asDateTimestampMs(
      (options.nowMs ?? Date.now()) + Math.max(ms - (options.bufferMs ?? 0), options.minRemainingMs ?? -Infinity),
    )
  );
}

export { MAX_TIMER_MS as MAX_TIMER_TIMEOUT_MS };

/** Accepts a finite number or its decimal string. Returns `undefined` for anything else. */
export function parseStrictFiniteNumber(value: unknown): number | undefined {
  return asFiniteNumber(
    typeof value === "string" && /^\s*[+-]?[\d.]+(e[+-]?\d+)?\s*$/i.test(value) ? Number(value) : value,
  );
}

export function resolveIntegerOption(
  value: unknown,
  fallback: number,
  { min = -Infinity, max = Infinity } = {},
): number {
  return Math.min(Math.max(Math.floor(asFiniteNumber(value) ?? fallback), min), max);
}

export function resolvePositiveTimerTimeoutMs(value: unknown, fallback: number): number {
  return resolveTimerTimeoutMs((asFiniteNumber(value) ?? 0) > 0 ? value : fallback, fallback);
}

export function parseTcpPort(value: unknown): number | null {
  const port = parseStrictPositiveInteger(value);
  return port && port <= 65_535 ? port : null;
}

export function isFutureDateTimestampMs(value: unknown, { nowMs = Date.now() } = {}): boolean {
  return (asDateTimestampMs(value) ?? nowMs) > nowMs;
}

export function resolveExpiresAtMsFromDurationSeconds(
  duration: unknown,
  options?: Parameters<typeof resolveExpiresAtMsFromDurationMs>[1],
): number | undefined {
  return resolveExpiresAtMsFromDurationMs((parseStrictPositiveInteger(duration) ?? 0) * 1000, options);
}

export function resolveDateTimestampMs(value: unknown, fallback = Date.now()): number {
  return asDateTimestampMs(value) ?? fallback;
}

export function asFiniteNumberInRange(
  value: unknown,
  { min = -Infinity, max = Infinity, minExclusive = false, maxExclusive = false },
): number | undefined {
  const number = asFiniteNumber(value) ?? Number.NaN;
  const isInRange = (minExclusive ? number > min : number >= min) && (maxExclusive ? number < max : number <= max);
  return isInRange ? number : undefined;
}

export { parseStrictFiniteNumber as parseFiniteNumber };
export const clamp = (value: number, min: number, max: number): number => Math.max(min, Math.min(max, value));
export const asPositiveFiniteNumber = (value: unknown) => asFiniteNumberInRange(value, { min: 0, minExclusive: true });
export const asSafeIntegerInRange = (value: unknown, range: { min?: number; max?: number }) =>
  Number.isSafeInteger(value) ? asFiniteNumberInRange(value, range) : undefined;
export const asPositiveSafeInteger = (value: unknown) => asSafeIntegerInRange(value, { min: 1 });
export const clampTimerTimeoutMs = (value: unknown, min = 1) =>
  asFiniteNumber(value) === undefined ? undefined : resolveTimerTimeoutMs(value, min, min);
export const resolveOptionalIntegerOption = (value: unknown, range?: { min?: number; max?: number }) =>
  asFiniteNumber(value) === undefined ? undefined : resolveIntegerOption(value, 0, range);

/** Limits the history entries in a prompt to 200. `Number.MAX_SAFE_INTEGER` counts as unset. */
export const resolvePromptHistoryLimit = (value: unknown, fallback = 50): number =>
  resolveIntegerOption(value === Number.MAX_SAFE_INTEGER ? undefined : value, fallback, { min: 0, max: 200 });
