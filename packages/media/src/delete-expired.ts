import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { errorCode } from "@oc/core";

/** Another host may delete the same files, and a host that has saved none has no directory. */
function ignoreMissing(error: unknown): undefined {
  if (errorCode(error) !== "ENOENT") throw error;
}

/** Deletes the files under `directory` that were last modified before `modifiedBefore`. Links are not followed. */
export async function deleteExpiredFiles(directory: string, modifiedBefore: number): Promise<number> {
  let deletedCount = 0;
  for (const entry of (await readdir(directory, { withFileTypes: true }).catch(ignoreMissing)) ?? []) {
    const path = join(directory, entry.name);
    if (entry.isDirectory()) deletedCount += await deleteExpiredFiles(path, modifiedBefore);
    const stats = entry.isFile() ? await lstat(path).catch(ignoreMissing) : undefined;
    if (!stats || stats.mtimeMs >= modifiedBefore) continue;
    await rm(path, { force: true });
    deletedCount++;
  }
  return deletedCount;
}
