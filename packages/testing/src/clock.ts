import { type ManualClock, systemClock, withTimeout } from "@oc/core";
import type { Host } from "@oc/host";

/** In real time. A run that takes longer is probably waiting for the manual clock, in a retry delay or for its timeout. */
const RUN_WAIT_MS = 2000;

type Scheduler = Host["runtime"]["cron"]["scheduler"];

/** Returns `clock` with an `advance` that stops at each due job until its run has finished. */
export function withScheduledJobs(clock: ManualClock, getScheduler: () => Scheduler | undefined): ManualClock {
  /** Waits for the runs in progress, and returns the time of the next one. */
  async function waitForRuns(): Promise<number> {
    const scheduler = getScheduler();
    if (!scheduler) return Infinity;
    await withTimeout(systemClock, RUN_WAIT_MS, scheduler.waitUntilIdle()).catch(() => {});
    const { enabled, nextWakeAtMs } = await scheduler.getStatus();
    return enabled && nextWakeAtMs !== null && nextWakeAtMs > clock.now() ? nextWakeAtMs : Infinity;
  }

  return {
    ...clock,
    async advance(ms) {
      const until = clock.now() + ms;
      let nextRunAt = await waitForRuns();
      do {
        await clock.advance(Math.max(0, Math.min(nextRunAt, until) - clock.now()));
        nextRunAt = await waitForRuns();
      } while (clock.now() < until);
    },
  };
}
