// Queries on another application's SQLite file, such as the `chat.db` of Messages on macOS.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import type { DatabaseSync, DatabaseSyncOptions, SQLInputValue } from "node:sqlite";
import { fileURLToPath } from "node:url";
import { OcError } from "@oc/core";
import type { Compilable, Kysely } from "kysely";
import type { SdkContext } from "../sdk-context.ts";

type Backend = { execute(command: unknown): unknown; close(): unknown };
type WorkerModule = { openExistingSqliteWorkerBackend(input: unknown, context: { databasePath: string }): Backend };
type StoreParams = { moduleUrl: URL; databasePath: string; existingOnly?: boolean; input?: unknown };

export const openNodeSqliteDatabase = (path: string, options: DatabaseSyncOptions = {}): DatabaseSync =>
  new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path, options);

/** Returns a query builder without a connection: `executeSqliteQuerySync` runs its queries. */
export function getNodeSqliteKysely(): Kysely<unknown> {
  // A plugin that imports a whole SDK module loads this family, and rarely needs the library's 256 files.
  const kysely: typeof import("kysely") = createRequire(import.meta.url)("kysely");
  return new kysely.Kysely({
    dialect: {
      createAdapter: () => new kysely.SqliteAdapter(),
      createDriver: () => new kysely.DummyDriver(),
      createIntrospector: (database) => new kysely.SqliteIntrospector(database),
      createQueryCompiler: () => new kysely.SqliteQueryCompiler(),
    },
  });
}

export function executeSqliteQuerySync(database: DatabaseSync, query: Compilable): { rows: unknown[] } {
  const { sql, parameters } = query.compile();
  return { rows: database.prepare(sql).all(...(parameters as SQLInputValue[])) };
}

export const executeSqliteQueryTakeFirstSync = (database: DatabaseSync, query: Compilable): unknown =>
  executeSqliteQuerySync(database, query).rows[0];

export function bindExports({ requireFile }: SdkContext) {
  return {
    /** Runs the backend of `moduleUrl` on the main thread. Resolves to `undefined` if `databasePath` does not exist. */
    async openSqliteWorkerStore({ moduleUrl, databasePath, existingOnly, input }: StoreParams) {
      if (!existingOnly)
        throw new OcError("PLUGIN_SDK_UNSUPPORTED", "openSqliteWorkerStore requires existingOnly: true on this host");
      if (!existsSync(databasePath)) return undefined;
      const workerModule = requireFile(fileURLToPath(moduleUrl)) as WorkerModule;
      const backend = await workerModule.openExistingSqliteWorkerBackend(input, { databasePath });
      return { execute: async (command: unknown) => backend.execute(command), close: async () => backend.close() };
    },
  };
}
