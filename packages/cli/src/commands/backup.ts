import { resolve } from "node:path";
import { resolveConfigPath } from "@oc/config";
import { resolveStateDir } from "@oc/core";
import {
  assertDatabaseEmpty,
  FileRestorer,
  type ProgressCallback,
  restoreBackup,
  verifyBackup,
  writeBackup,
} from "@oc/db/backup";
import { createRuntime, schemas } from "@oc/runtime";
import { createProgressReporter, formatCount, type OutputOptions, printResult, toSingleLine } from "../output.ts";
import { withService } from "../with-service.ts";
import { createDataFileResolver, listBackupFiles, resolveConfigFile } from "./backup-layout.ts";

const CREDENTIALS_NOTICE =
  "The backup contains credentials in clear text (stored API keys, the config's secrets and the gateway's token), and all conversations. Keep it private.";

function createRowReporter(): ProgressCallback {
  const reportProgress = createProgressReporter();
  return (table, rowCount) => reportProgress(`${table}: ${formatCount(rowCount, "row")}`);
}

const describeCounts = (rowCount: number, fileCount: number): string =>
  `${formatCount(rowCount, "row")} and ${formatCount(fileCount, "file")}`;

export function backUpState(file: string, options: OutputOptions): Promise<void> {
  const path = resolve(file);
  return withService(createRuntime, async (runtime) => {
    const reportProgress = createProgressReporter();
    const skipped: { path: string; reason: string }[] = [];
    let files = 0;
    const rows = await writeBackup(runtime.database, schemas, path, createRowReporter(), {
      ...listBackupFiles(runtime),
      onWritten: () => reportProgress(formatCount(++files, "file")),
      onSkipped: (skippedPath, reason) => skipped.push({ path: skippedPath, reason }),
    });
    printResult({ path, rows, files, skipped, notice: CREDENTIALS_NOTICE }, options, () =>
      [
        `Wrote ${describeCounts(rows, files)} to ${path}`,
        ...skipped.map((entry) => toSingleLine(`Skipped ${entry.path}: ${entry.reason}`)),
        CREDENTIALS_NOTICE,
      ].join("\n"),
    );
    if (skipped.length > 0) process.exitCode = 1;
  });
}

/** Restores the config first, because it selects the database and the workspaces. A failure removes the new files. */
export async function restoreState(file: string, options: OutputOptions): Promise<void> {
  const path = resolve(file);
  const backup = verifyBackup(path);
  const restorer = new FileRestorer(backup);
  const configPath = resolveConfigPath(resolveStateDir(process.env), process.env);
  let rows: number | undefined;
  try {
    restorer.restore((name) => resolveConfigFile(configPath, name));
    await withService(createRuntime, async (runtime) => {
      await assertDatabaseEmpty(runtime.database, schemas);
      restorer.restore(createDataFileResolver(runtime));
      rows = await restoreBackup(runtime.database, schemas, backup, createRowReporter());
    });
  } finally {
    if (rows === undefined) restorer.rollBack();
  }
  const { restoredPaths, keptPaths: kept } = restorer;
  printResult({ path, rows, files: restoredPaths.length, kept }, options, () =>
    [
      `Restored ${describeCounts(rows ?? 0, restoredPaths.length)} from ${path}`,
      ...kept.map((keptPath) => toSingleLine(`Kept the existing ${keptPath}`)),
    ].join("\n"),
  );
}
