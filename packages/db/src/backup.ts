export { BackupError, type BackupErrorCode, type VerifiedBackup, verifyBackup } from "./backup/file.ts";
export { assertDatabaseEmpty, restoreBackup } from "./backup/restore-backup.ts";
export { FileRestorer } from "./backup/restore-files.ts";
export type { ProgressCallback } from "./backup/tables.ts";
export { writeBackup } from "./backup/write-backup.ts";
export type { FileOptions, FileSource } from "./backup/write-files.ts";
