import { BoundedMap, omitUndefined } from "@oc/core";
import { pruneMapToMaxSize } from "../util/collections.ts";
import { resolveIntegerOption } from "../util/numbers.ts";

export const WEBHOOK_RATE_LIMIT_DEFAULTS = Object.freeze({ windowMs: 60_000, maxRequests: 120, maxTrackedKeys: 4096 });
export const WEBHOOK_ANOMALY_COUNTER_DEFAULTS = Object.freeze({
  maxTrackedKeys: 4096,
  ttlMs: 21_600_000,
  logEvery: 25,
});
export const WEBHOOK_IN_FLIGHT_DEFAULTS = Object.freeze({ maxInFlightPerKey: 8, maxTrackedKeys: 4096 });

interface Tracker {
  size(): number;
  clear(): void;
}

const createTracker = (map: Map<string, unknown>): Tracker => ({ size: () => map.size, clear: () => map.clear() });

/** Counts events per key in fixed windows. Beyond `maxTrackedKeys`, the least recently active key is evicted. */
function createCounter(
  windowMs: number,
  maxTrackedKeys: number,
): Tracker & { count(key: string, now?: number): number } {
  const windows = new BoundedMap<string, { startedAt: number; count: number }>(Math.max(1, maxTrackedKeys));
  return {
    ...createTracker(windows),
    count(key, now = Date.now()) {
      const current = windows.get(key);
      const window = current && now - current.startedAt < windowMs ? current : { startedAt: now, count: 0 };
      windows.set(key, window);
      return ++window.count;
    },
  };
}

export interface RateLimiter extends Tracker {
  /** Counts this call, and returns whether `key` has exceeded `maxRequests` in the current window. */
  isRateLimited(key: string, nowMs?: number): boolean;
}

/** An option that is not a finite number has its default, so that a malformed setting does not disable the limit. */
export function createFixedWindowRateLimiter(
  options: Partial<Record<keyof typeof WEBHOOK_RATE_LIMIT_DEFAULTS, number>>,
): RateLimiter {
  const readOption = (key: keyof typeof options): number =>
    resolveIntegerOption(options[key], WEBHOOK_RATE_LIMIT_DEFAULTS[key], { min: 1 });
  const { count, ...tracker } = createCounter(readOption("windowMs"), readOption("maxTrackedKeys"));
  return { ...tracker, isRateLimited: (key, nowMs) => count(key, nowMs) > readOption("maxRequests") };
}

interface Anomaly {
  key: string;
  statusCode: number;
  message(count: number): string;
  log?(message: string): void;
  nowMs?: number;
}

/** Logs the first 4xx response for a key, and then every `logEvery`-th. */
export function createWebhookAnomalyTracker(
  options: { maxTrackedKeys?: number; ttlMs?: number; logEvery?: number } = {},
): Tracker & { record(anomaly: Anomaly): number } {
  const { maxTrackedKeys, ttlMs, logEvery } = { ...WEBHOOK_ANOMALY_COUNTER_DEFAULTS, ...omitUndefined(options) };
  const { count, ...tracker } = createCounter(ttlMs, maxTrackedKeys);
  return {
    ...tracker,
    record({ key, statusCode, message, log, nowMs }) {
      const occurrenceCount = statusCode >= 400 && statusCode < 500 ? count(key, nowMs) : 0;
      if (occurrenceCount === 1 || (occurrenceCount > 0 && occurrenceCount % logEvery === 0))
        log?.(message(occurrenceCount));
      return occurrenceCount;
    },
  };
}

export interface InFlightLimiter extends Tracker {
  tryAcquire(key: string): boolean;
  release(key: string): void;
}

export function createWebhookInFlightLimiter(
  options: { maxInFlightPerKey?: number; maxTrackedKeys?: number } = {},
): InFlightLimiter {
  const {
    maxInFlightPerKey = WEBHOOK_IN_FLIGHT_DEFAULTS.maxInFlightPerKey,
    maxTrackedKeys = WEBHOOK_IN_FLIGHT_DEFAULTS.maxTrackedKeys,
  } = options;
  const active = new Map<string, number>();
  return {
    ...createTracker(active),
    tryAcquire(key) {
      const count = active.get(key) ?? 0;
      if (count >= maxInFlightPerKey) return false;
      pruneMapToMaxSize(active.set(key, count + 1), maxTrackedKeys);
      return true;
    },
    release(key) {
      const count = active.get(key) ?? 0;
      if (count > 1) active.set(key, count - 1);
      else active.delete(key);
    },
  };
}
