import { type Clock, computeBackoff, getErrorMessage, type Logger, sleep } from "@oc/core";
import type { PendingTurn } from "@oc/transcript-runtime";
import { isTransientStorageError } from "./turn-failures.ts";

/** Short, because other hosts may take the record over as soon as storage is back, if its lock has expired. */
const BACKOFF = { initialMs: 50, maxMs: 500 };

interface WriteDeps {
  clock: Clock;
  logger: Logger;
}

/**
 * Runs `write`, which records the outcome of a delivery, and then releases `record`. It retries transient storage
 * errors until the database closes: a record that is released unchanged would cause a second delivery.
 */
export async function writeOutcome<Result>(
  record: PendingTurn,
  write: () => Promise<Result>,
  { clock, logger }: WriteDeps,
): Promise<Result> {
  try {
    for (let attempt = 1; ; attempt++) {
      try {
        return await write();
      } catch (error) {
        if (!isTransientStorageError(error)) throw error;
        if (attempt === 1)
          logger.warn(`Retrying a write of the pending turn "${record.id}": ${getErrorMessage(error)}`);
        await sleep(clock, computeBackoff(BACKOFF, attempt));
      }
    }
  } finally {
    await record.release();
  }
}

/** Deletes the record of a reply that has been delivered, even if storage is temporarily unavailable. */
export function clearDelivered(record: PendingTurn, deps: WriteDeps): Promise<void> {
  return writeOutcome(record, record.clear, deps);
}
