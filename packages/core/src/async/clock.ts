/** The maximum timer delay. `systemClock` clamps longer delays to it. */
export const MAX_TIMER_MS = 2_147_000_000;

export interface TimerOptions {
  /** A background timer does not keep the process alive. */
  background?: boolean;
}

/** The time and timer dependency. Production uses `systemClock`, and tests `createManualClock()`. */
export interface Clock {
  /** Epoch milliseconds. */
  now(): number;
  /** Calls `callback` once after `delayMs`, and returns a function that cancels it. */
  after(delayMs: number, callback: () => void, options?: TimerOptions): () => void;
}

/** Returns epoch milliseconds. An adapter calls it when its operation takes effect, after any wait for a lock. */
export type Now = () => number;

/** The `Clock` on `Date.now()` and `setTimeout`. */
export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, callback, options) {
    const timer = setTimeout(callback, Math.min(delayMs, MAX_TIMER_MS));
    if (options?.background) timer.unref();
    return () => clearTimeout(timer);
  },
};

/** Returns milliseconds for measuring durations. Changes to the system time do not affect it. */
export function getMonotonicTime(clock: Clock): number {
  return clock === systemClock ? performance.now() : clock.now();
}

/** Runs `task` on a background timer, `intervalMs` after each run ends. Returns the function that stops it. */
export function repeat(clock: Clock, intervalMs: number, task: () => Promise<void>): () => void {
  let stopped = false;
  const scheduleRun = (): (() => void) => clock.after(intervalMs, runTask, { background: true });
  const runTask = (): void => {
    void task().finally(() => {
      if (!stopped) cancelTimer = scheduleRun();
    });
  };
  let cancelTimer = scheduleRun();
  return () => {
    stopped = true;
    cancelTimer();
  };
}
