import { createRequire } from "node:module";
import type { Database } from "@oc/db";
import { ProviderAuthError } from "./errors.ts";
import type { AuthProfileAdapter } from "./port.ts";

/** Creates the default `AuthProfileAdapter`, on SQLite or PostgreSQL. It loads `@oc/db`, which is an optional peer. */
export function createSqlAuthProfileAdapter(db: Database): AuthProfileAdapter {
  const sql: typeof import("./sql/adapter.ts") = createRequire(import.meta.url)("#sql-adapter");
  return sql.createAdapter(db);
}

/** The storage of a service that has neither `db` nor `adapter`. It contains no profile, and rejects new ones. */
export const emptyProfileAdapter: AuthProfileAdapter = {
  list: async () => [],
  listSync: () => [],
  async put() {
    throw new ProviderAuthError("AUTH_INVALID_INPUT", "To store a profile, pass db or adapter to createModelAuth");
  },
  replace: async () => false,
  async recordUse() {},
  remove: async () => false,
};
