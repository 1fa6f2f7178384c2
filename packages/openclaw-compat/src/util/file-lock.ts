import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { computeBackoff, errorCode, getProcessIdentity, isProcessAlive, OcError } from "@oc/core";
import { sleep } from "./async.ts";

export const FILE_LOCK_TIMEOUT_ERROR_CODE = "file_lock_timeout";
export const FILE_LOCK_STALE_ERROR_CODE = "file_lock_stale";

interface LockOptions {
  retries: { retries: number; minTimeout: number; maxTimeout: number };
}

/** Creates `<filePath>.lock`. The lock of a process that has exited is taken over. */
export async function acquireFileLock(filePath: string, { retries }: LockOptions) {
  const lockPath = `${filePath}.lock`;
  const release = (): Promise<void> => rm(lockPath, { force: true });
  await mkdir(dirname(lockPath), { recursive: true });
  for (let attempt = 1; ;) {
    try {
      await writeFile(lockPath, getProcessIdentity(), { flag: "wx" });
      return { lockPath, release };
    } catch (error) {
      if (errorCode(error) !== "EEXIST") throw error;
    }
    const owner = await readFile(lockPath, "utf8").catch(() => "");
    if (owner && isProcessAlive(owner) === false) await release();
    else if (attempt > retries.retries)
      throw new OcError(FILE_LOCK_TIMEOUT_ERROR_CODE, `Timed out waiting for ${lockPath}`);
    else await sleep(computeBackoff({ initialMs: retries.minTimeout, maxMs: retries.maxTimeout }, attempt++));
  }
}

export async function withFileLock<Result>(
  filePath: string,
  options: LockOptions,
  task: () => Promise<Result>,
): Promise<Result> {
  const { release } = await acquireFileLock(filePath, options);
  return Promise.try(task).finally(release);
}
