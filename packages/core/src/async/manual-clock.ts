import type { Clock } from "./clock.ts";

/** A `Clock` for tests, whose time changes only through `advance`. */
export interface ManualClock extends Clock {
  /** Advances the time by `ms`. Due timers fire in order, and each one's promise callbacks run before the next. */
  advance(ms: number): Promise<void>;
}

/** Creates a `ManualClock` at `start`, in epoch milliseconds. Default: 2030-01-01 UTC. */
export function createManualClock(start: number = Date.UTC(2030, 0, 1)): ManualClock {
  const timers = new Set<{ at: number; callback: () => void }>();
  let now = start;

  const findNextDueTimer = (until: number) =>
    [...timers].filter(({ at }) => at <= until).sort((a, b) => a.at - b.at)[0];

  return {
    now: () => now,
    after(delayMs, callback) {
      const timer = { at: now + delayMs, callback };
      timers.add(timer);
      return () => void timers.delete(timer);
    },
    async advance(ms) {
      const until = now + ms;
      for (let timer = findNextDueTimer(until); timer; timer = findNextDueTimer(until)) {
        timers.delete(timer);
        now = Math.max(now, timer.at);
        timer.callback();
        await new Promise(setImmediate);
      }
      now = Math.max(now, until);
    },
  };
}
