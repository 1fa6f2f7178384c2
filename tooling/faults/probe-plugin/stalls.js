import { closeSync, openSync, readSync } from "node:fs";

export const STALL_LIMIT_MS = 50;

/**
 * Measures the longest event loop stall in CPU time, wall time and own time. Own time is wall time minus the thread's
 * wait in the run queue, so it includes waits for the disk, a lock or another thread.
 */
export function watchStalls() {
  const schedule = openSync("/proc/thread-self/schedstat");
  const line = Buffer.alloc(80);
  const readRunQueueMs = () =>
    line.toString("latin1", 0, readSync(schedule, line, 0, line.length, 0)).split(" ")[1] / 1e6;
  function readTimes() {
    for (;;) {
      const before = readRunQueueMs();
      const clockMs = performance.now();
      const after = readRunQueueMs();
      const { user, system } = process.threadCpuUsage();
      if (before === after) return { cpuMs: (user + system) / 1000, ownMs: clockMs - after, clockMs };
    }
  }
  const longest = { cpuMs: 0, ownMs: 0, clockMs: 0 };
  let last = readTimes();
  const timer = setInterval(() => {
    const now = readTimes();
    for (const key in longest) longest[key] = Math.max(longest[key], Math.round(now[key] - last[key]));
    last = now;
  }, 2);
  return () => {
    clearInterval(timer);
    closeSync(schedule);
    return longest;
  };
}
