// Separate from the main entry, so that a child process can import it without the test runner.
import { type Database, openSqlite, type SqliteOptions } from "@oc/db";
import { openPostgres, type PostgresOptions } from "@oc/db-postgres";

export type OpenOptions = SqliteOptions & PostgresOptions;

/** Opens a test database by its `location`. */
export function openDatabase(location: string, options?: OpenOptions): Database {
  return location.startsWith("postgres://") ? openPostgres(location, options) : openSqlite(location, options);
}
