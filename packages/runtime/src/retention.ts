import type { ConfigService } from "@oc/config";
import { type Clock, getErrorMessage, InFlight, type Logger, repeat } from "@oc/core";
import type { Media } from "@oc/media";
import type { Sessions } from "@oc/session-store";
import type { TaskFlows } from "@oc/task-flow";

const SWEEP_INTERVAL_MS = 10 * 60_000;
const HOUR_MS = 3_600_000;

interface RetentionDeps {
  config: Pick<ConfigService, "current">;
  sessions: Pick<Sessions, "sweep">;
  taskFlows: Pick<TaskFlows, "eraseSessionText" | "sweep">;
  media: Pick<Media, "deleteExpired">;
  clock: Clock;
  logger: Logger;
}

/** Deletes what `session.maintenance`, `tasks.retention` and `media.ttlHours` no longer retain. Without them it does nothing. */
export interface Retention {
  /** Runs one sweep. A failure is logged, and it never rejects. */
  sweep(): Promise<void>;
  /** Starts a sweep now, in the background, and one every 10 minutes. */
  start(): void;
  /** Stops the timer, and waits for a sweep in progress. */
  close(): Promise<void>;
}

export function createRetention({ config, sessions, taskFlows, media, clock, logger }: RetentionDeps): Retention {
  const sweeps = new InFlight();
  let stopRepeating: (() => void) | undefined;

  async function sweepSessions(): Promise<void> {
    for (const sessionKey of (await sessions.sweep()).deletedKeys) await taskFlows.eraseSessionText(sessionKey);
  }

  async function sweepTasks(): Promise<void> {
    if (config.current().tasks?.retention) await taskFlows.sweep();
  }

  async function sweepMedia(): Promise<void> {
    const { attachments, media: mediaConfig } = config.current();
    const ttlHours = attachments?.ttlHours ?? mediaConfig?.ttlHours;
    const deletedCount = ttlHours ? await media.deleteExpired(clock.now() - ttlHours * HOUR_MS) : 0;
    if (deletedCount > 0) logger.info(`Deleted ${deletedCount} media files older than ${ttlHours} hours`);
  }

  async function sweepAll(): Promise<void> {
    for (const [subject, run] of Object.entries({ sessions: sweepSessions, tasks: sweepTasks, media: sweepMedia }))
      await run().catch((error: unknown) =>
        logger.error(`Cannot delete expired ${subject}: ${getErrorMessage(error)}`),
      );
  }

  const sweep = (): Promise<void> => sweeps.track(sweepAll());

  return {
    sweep,
    start() {
      if (stopRepeating) return;
      stopRepeating = repeat(clock, SWEEP_INTERVAL_MS, sweep);
      void sweep();
    },
    close() {
      stopRepeating?.();
      return sweeps.idle();
    },
  };
}
