export interface BackoffPolicy {
  /** The delay before the first retry. */
  initialMs: number;
  /** The upper bound of every delay, jitter included. */
  maxMs: number;
  /** The multiplier for each further retry. Default 2. */
  factor?: number;
  /** The largest fraction of the delay that is added at random. Default 0. */
  jitter?: number;
}

/** Returns the exponential backoff in milliseconds after `failureCount` consecutive failures, counted from 1. */
export function computeBackoff(
  { initialMs, maxMs, factor = 2, jitter = 0 }: BackoffPolicy,
  failureCount: number,
): number {
  const delayMs = initialMs && initialMs * factor ** Math.max(0, failureCount - 1);
  return Math.min(maxMs, Math.round(delayMs * (1 + jitter * Math.random())));
}
