import { BoundedMap, type Clock, isLoopbackAddress, systemClock } from "@oc/core";

const MAX_TRACKED_ADDRESSES = 10_000;

export interface AuthRateLimitOptions {
  /** Failures within the window that lock an address out. Default 10. */
  maxAttempts?: number;
  /** Default one minute. */
  windowMs?: number;
  /** Default five minutes. */
  lockoutMs?: number;
  /** Default `true`. */
  exemptLoopback?: boolean;
  clock?: Clock;
}

/** Counts failed logins for each address and scope. It starts no timer. */
export interface AuthRateLimiter {
  /** Reports whether `address` may attempt a login. It does not count an attempt. */
  check(address: string | undefined, scope?: string): { allowed: boolean; remaining: number; retryAfterMs: number };
  /** Counts a failure, and locks `address` out at `maxAttempts`. */
  recordFailure(address: string | undefined, scope?: string): void;
  /** Clears the failures and the lockout of `address`. */
  reset(address: string | undefined, scope?: string): void;
  /** Clears all addresses. */
  dispose(): void;
}

/** Creates a sliding-window limiter that tracks the 10,000 addresses that failed most recently. */
export function createAuthRateLimiter(options: AuthRateLimitOptions = {}): AuthRateLimiter {
  const {
    maxAttempts = 10,
    windowMs = 60_000,
    lockoutMs = 300_000,
    exemptLoopback = true,
    clock = systemClock,
  } = options;
  const tracked = new BoundedMap<string, { failures: number[]; lockedUntil: number }>(MAX_TRACKED_ADDRESSES);
  const getKey = (address = "unknown", scope = ""): string => `${scope} ${address}`;

  function getStatus(key: string): { failures: number[]; retryAfterMs: number } {
    const now = clock.now();
    const { failures = [], lockedUntil = 0 } = tracked.get(key) ?? {};
    return { failures: failures.filter((time) => time > now - windowMs), retryAfterMs: Math.max(0, lockedUntil - now) };
  }

  return {
    check(address, scope) {
      const { failures, retryAfterMs } = getStatus(getKey(address, scope));
      return { allowed: !retryAfterMs, remaining: retryAfterMs ? 0 : maxAttempts - failures.length, retryAfterMs };
    },
    recordFailure(address, scope) {
      const key = getKey(address, scope);
      const { failures, retryAfterMs } = getStatus(key);
      if (retryAfterMs || (exemptLoopback && isLoopbackAddress(address))) return;
      const locked = failures.push(clock.now()) >= maxAttempts;
      tracked.set(key, locked ? { failures: [], lockedUntil: clock.now() + lockoutMs } : { failures, lockedUntil: 0 });
    },
    reset: (address, scope) => void tracked.delete(getKey(address, scope)),
    dispose: () => tracked.clear(),
  };
}
