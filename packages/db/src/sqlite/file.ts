import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { errorCode, getErrorMessage } from "@oc/core";
import type Sqlite from "better-sqlite3";
import { DatabaseError, type DatabaseErrorCode } from "../errors.ts";

/** Memory is allocated only as pages are read. With 16 MiB, lookups among 100,000 sessions often missed the cache. */
const CACHE_KIB = 64 * 1024;

/** The log size at which a commit checkpoints on the main thread. Async writes reach `Checkpointer`'s limit first. */
const AUTO_CHECKPOINT_PAGES = 3800;

export const IN_MEMORY = ":memory:";

/** Another process holds the database lock. Nothing was changed, so the caller may retry. */
export class LockedError extends Error {}

const ERRORS_BY_SQLITE_CODE: Record<string, [DatabaseErrorCode, advice: string]> = {
  SQLITE_NOTADB: ["DB_OPEN_FAILED", "Move that file away, or choose another directory"],
  SQLITE_CANTOPEN: ["DB_OPEN_FAILED", "Check that it is a file, in a directory that this user may write to"],
  SQLITE_READONLY: ["DB_OPEN_FAILED", "Check that this user may write to the file and its directory"],
  SQLITE_CORRUPT: ["DB_CORRUPT", "Restore it from a backup"],
  SQLITE_FULL: ["DB_FULL", "Free some disk space"],
  SQLITE_IOERR: ["DB_UNAVAILABLE", "Check the disk and its free space"],
};

export function translateError(error: unknown, path: string): Error {
  const primaryCode = errorCode(error)?.split("_", 2).join("_") ?? "";
  if (primaryCode === "SQLITE_BUSY") return new LockedError();
  const [code, advice] = ERRORS_BY_SQLITE_CODE[primaryCode] ?? ["DB_QUERY_FAILED"];
  const message = `Cannot use the database ${path}: ${getErrorMessage(error)}`;
  return new DatabaseError(code, advice ? `${message}. ${advice}` : message, { cause: error });
}

/** Creates the database file with mode 0600. SQLite gives its `-wal` and `-shm` files the same mode. */
function createPrivateFile(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Exclusive, because closing any descriptor of an existing file would drop this process's locks on it.
    writeFileSync(path, "", { flag: "wx", mode: 0o600 });
  } catch (error) {
    if (errorCode(error) === "EEXIST" && (error as NodeJS.ErrnoException).syscall === "open") return;
    const message = `Cannot create the database ${path}: ${getErrorMessage(error)}. Choose a directory that this user may write to`;
    throw new DatabaseError("DB_OPEN_FAILED", message, { cause: error });
  }
}

export function openFile(path: string, synchronous?: "normal" | "full"): Sqlite.Database {
  // On an older Node the addon crashes without a message.
  if (Number.parseInt(process.versions.node, 10) < 26)
    throw new DatabaseError("DB_OPEN_FAILED", `@oc/db needs Node 26 or later, and this is ${process.versions.node}`);
  if (path !== IN_MEMORY) createPrivateFile(path);
  // Loaded on first use, so that a program that stores nothing never loads the addon.
  const Driver: typeof Sqlite = createRequire(import.meta.url)("better-sqlite3");
  let handle: Sqlite.Database | undefined;
  try {
    // SQLite would treat a 1-byte file as empty, and overwrite it.
    if (path !== IN_MEMORY && statSync(path).size === 1)
      throw new Driver.SqliteError("file is not a database", "SQLITE_NOTADB");
    // SQLite's busy timeout would block the event loop.
    handle = new Driver(path, { timeout: 0 });
    handle.exec(`
      pragma synchronous = ${synchronous === "full" ? "full" : "normal"};
      pragma journal_mode = wal;
      pragma wal_autocheckpoint = ${AUTO_CHECKPOINT_PAGES};
      pragma journal_size_limit = ${64 * 1024 * 1024};
      pragma cache_size = -${CACHE_KIB};
      pragma temp_store = memory;
      pragma foreign_keys = on;
      pragma secure_delete = on;
    `);
    return handle;
  } catch (error) {
    handle?.close();
    throw translateError(error, path);
  }
}
