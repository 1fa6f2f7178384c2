import { constants, existsSync, statSync } from "node:fs";
import { chmod, copyFile } from "node:fs/promises";
import { DatabaseSync, type SQLInputValue } from "node:sqlite";
import { getErrorMessage } from "@oc/core";
import { ImportError } from "../errors.ts";

/** The `user_version` of OpenClaw 2026.9.6, by the database's role. */
const MAX_VERSIONS = { shared: 18, agent: 23 };
/** Agent databases from the first version up to the second have other session tables. Earlier ones have none. */
const FIRST_VERSION_WITH_SESSIONS = 4;
const FIRST_VERSION_WITH_SESSION_NODES = 14;
/** Nearly all rows may be in the write-ahead log, even after OpenClaw has exited. */
const FILE_SUFFIXES = ["", "-wal", "-journal"];

/** A private copy of one of OpenClaw's databases. A missing table reads as empty. */
export class SourceDatabase implements Disposable {
  readonly #handle: DatabaseSync;
  readonly #tableNames: Set<unknown>;

  constructor(handle: DatabaseSync) {
    this.#handle = handle;
    const tables = handle.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
    this.#tableNames = new Set(tables.map(({ name }) => name));
  }

  /** Iterates over `SELECT <columns> FROM <table> <clauses>`. */
  select<Row>(table: string, clauses = "", values: SQLInputValue[] = [], columns = "*"): IteratorObject<Row> {
    if (!this.#tableNames.has(table)) return Iterator.from([]);
    const statement = this.#handle.prepare(`SELECT ${columns} FROM ${table} ${clauses}`);
    return statement.iterate(...values) as IteratorObject<unknown> as IteratorObject<Row>;
  }

  selectFirst<Row>(...query: Parameters<SourceDatabase["select"]>): Row | undefined {
    const [row] = this.select<Row>(...query);
    return row;
  }

  countRows(table: string, clauses = "", values: SQLInputValue[] = []): number {
    return this.selectFirst<{ total: number }>(table, clauses, values, "count(*) AS total")?.total ?? 0;
  }

  /** Returns the JSON of a row of `config_machine_state`. */
  readMachineState(key: string): string | undefined {
    return this.selectFirst<{ value_json: string }>("config_machine_state", "WHERE state_key = ?", [key])?.value_json;
  }

  [Symbol.dispose](): void {
    this.#handle.close();
  }
}

function getFileVersions(path: string): string {
  const stats = FILE_SUFFIXES.map((suffix) => statSync(path + suffix, { throwIfNoEntry: false }));
  return stats.map((stat) => `${stat?.size}:${stat?.mtimeMs}`).join();
}

async function copyDatabase(path: string, copyPath: string): Promise<void> {
  const versionsBefore = getFileVersions(path);
  for (const suffix of FILE_SUFFIXES.filter((candidate) => existsSync(path + candidate))) {
    await copyFile(path + suffix, copyPath + suffix, constants.COPYFILE_FICLONE);
    await chmod(copyPath + suffix, 0o600);
  }
  if (getFileVersions(path) !== versionsBefore)
    throw new ImportError("IMPORT_SOURCE_IN_USE", `${path} changed while it was read. Stop OpenClaw, and import again`);
}

function validateDatabase(handle: DatabaseSync, path: string, role: keyof typeof MAX_VERSIONS): void {
  const version = Number(handle.prepare("PRAGMA user_version").get()?.user_version);
  if (version > MAX_VERSIONS[role]) {
    const message = `${path} is from a newer OpenClaw: its schema version is ${version}, and oc reads up to ${MAX_VERSIONS[role]} (2026.9.6)`;
    throw new ImportError("IMPORT_SOURCE_UNSUPPORTED", message);
  }
  if (role === "agent" && version >= FIRST_VERSION_WITH_SESSIONS && version < FIRST_VERSION_WITH_SESSION_NODES) {
    const message = `${path} has the schema version ${version}, and oc reads sessions from ${FIRST_VERSION_WITH_SESSION_NODES}. Upgrade OpenClaw to 2026.9.6, and run openclaw doctor --fix`;
    throw new ImportError("IMPORT_SOURCE_UNSUPPORTED", message);
  }
  const result = handle.prepare("PRAGMA quick_check(1)").get()?.quick_check;
  if (result !== "ok") throw new Error(String(result).replace(/\s+/g, " "));
  // SQLite opens a file that was truncated to 0 bytes as an empty database.
  handle.prepare("SELECT 1 FROM schema_meta");
}

/** Copies the database at `path` to `copyPath`, and opens the copy: even a read-only connection writes `-shm`. */
export async function openSourceDatabase(
  path: string,
  role: keyof typeof MAX_VERSIONS,
  copyPath: string,
): Promise<SourceDatabase> {
  await copyDatabase(path, copyPath);
  const handle = new DatabaseSync(copyPath);
  try {
    validateDatabase(handle, path, role);
    return new SourceDatabase(handle);
  } catch (cause) {
    handle.close();
    if (cause instanceof ImportError) throw cause;
    const message = `${path} is damaged (${getErrorMessage(cause)}). Restore it from a backup, or move it away to import the rest`;
    throw new ImportError("IMPORT_SOURCE_DAMAGED", message, { cause });
  }
}
