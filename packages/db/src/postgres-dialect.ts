import { PostgresAdapter, PostgresQueryCompiler, sql } from "kysely";
import { createBuilder, type Dialect } from "./dialect.ts";

export function createPostgresDialect(): Dialect {
  return {
    types: {
      text: 'text collate "C"',
      integer: "bigint",
      real: "double precision",
      bytes: "bytea",
      serial: "bigint generated always as identity primary key",
      keyedTable: "",
    },
    fragments: {
      locking: (select) => select.forUpdate(),
      oneOf: (column, values) => sql`${sql.ref(column)} = any(${values})`,
      now: sql<number>`(extract(epoch from clock_timestamp()) * 1000)::bigint`,
    },
    builder: createBuilder(new PostgresAdapter(), new PostgresQueryCompiler()),
    findVersionTable: "select 1 where to_regclass('oc_schema') is not null",
    lockMigrations: ["select pg_advisory_xact_lock(hashtext('oc_schema'))"],
  };
}
