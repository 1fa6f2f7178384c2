import { getMonotonicTime, sleep, systemClock } from "@oc/core";
import type { Database } from "./database.ts";
import { Operation } from "./operation.ts";
import { Query } from "./query.ts";

const RETRY_MS = 20;
const TIMEOUT_MS = 5000;

const truncateLog = new Query<void, { busy: number }>(({ truncateLog }) => truncateLog);

/**
 * Removes the bytes of deleted rows from SQLite's write-ahead log; `secure_delete` removes them from the database file.
 * Resolves to `false` if another process kept the log in use for 5 s. On PostgreSQL that is the task of autovacuum.
 */
export async function eraseDeletedData(db: Pick<Database, "run">): Promise<boolean> {
  const deadline = getMonotonicTime(systemClock) + TIMEOUT_MS;
  const operation = new Operation("read", undefined, () => truncateLog.first());
  while ((await db.run(operation))?.busy) {
    if (getMonotonicTime(systemClock) > deadline) return false;
    await sleep(systemClock, RETRY_MS);
  }
  return true;
}
