import { type Clock, getMonotonicTime } from "@oc/core";

/** Keepalives alone extend a request to this multiple of the idle timeout. */
export const KEEPALIVE_TIMEOUT_FACTOR = 5;

export interface IdleTimer {
  /** Resets both deadlines. */
  onChunk(): void;
  /** Resets only the idle deadline. */
  onKeepalive(): void;
  stop(): void;
}

/**
 * Calls `onTimeout` after `timeoutMs` without any data, or after `KEEPALIVE_TIMEOUT_FACTOR` times as long with only
 * keepalives. A reset reads the clock and creates no timer.
 */
export function startIdleTimer(
  clock: Clock,
  timeoutMs: number,
  onTimeout: (hasOnlyKeepalives: boolean) => void,
): IdleTimer {
  let lastChunkAt = getMonotonicTime(clock);
  let lastKeepaliveAt = lastChunkAt;
  const checkDeadline = (): void => {
    const idleDeadline = Math.max(lastChunkAt, lastKeepaliveAt) + timeoutMs;
    const chunkDeadline = lastChunkAt + timeoutMs * KEEPALIVE_TIMEOUT_FACTOR;
    const remainingMs = Math.min(idleDeadline, chunkDeadline) - getMonotonicTime(clock);
    if (remainingMs > 0) cancelTimer = clock.after(remainingMs, checkDeadline);
    else onTimeout(chunkDeadline < idleDeadline);
  };
  let cancelTimer = clock.after(timeoutMs, checkDeadline);
  return {
    onChunk() {
      lastChunkAt = getMonotonicTime(clock);
    },
    onKeepalive() {
      lastKeepaliveAt = getMonotonicTime(clock);
    },
    stop: () => cancelTimer(),
  };
}
