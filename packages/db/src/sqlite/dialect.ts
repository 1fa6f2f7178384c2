import { SqliteAdapter, SqliteQueryCompiler, sql } from "kysely";
import { createBuilder, type Dialect } from "../dialect.ts";

/**
 * If its planner reads a bound value, SQLite prepares the statement again on every execution, which takes ten times
 * as long as the query. A unary plus hides the value from the planner without changing it.
 */
class PlanOnceCompiler extends SqliteQueryCompiler {
  protected override getCurrentParameterPlaceholder(): string {
    return "+?";
  }

  /** Binding a constant on every execution would cost about as much as reading a column. */
  protected override appendValue(value: unknown): void {
    if (value === null || typeof value === "string" || Number.isSafeInteger(value)) this.appendImmediateValue(value);
    else super.appendValue(value);
  }
}

export function createSqliteDialect(): Dialect {
  return {
    types: {
      text: "text",
      integer: "integer",
      real: "real",
      bytes: "blob",
      serial: "integer primary key",
      keyedTable: "without rowid",
    },
    fragments: {
      // BEGIN IMMEDIATE has locked the whole database already.
      locking: (select) => select,
      skippingLocked: (select) => select,
      inResults: (column, select) => sql`${sql.ref(column)} in ${select}`,
      mapValues: (values, select) => sql`(select ${select(sql`json_each.value`)} from json_each(${values}))`,
      greatest: (a, b) => sql`max(${a}, ${b})`,
      oneOf: (column, values) => sql`${sql.ref(column)} in (select value from json_each(${values}))`,
      now: sql<number>`cast(round(unixepoch('subsec') * 1000) as integer)`,
    },
    builder: createBuilder(new SqliteAdapter(), new PlanOnceCompiler()),
    findVersionTable: "select 1 from sqlite_schema where name = 'oc_schema'",
    beforeMigrating: [],
    truncateLog: "pragma wal_checkpoint(truncate)",
    describeTable: (table) => `select name, lower(type) as type, pk as key_position from pragma_table_info('${table}')`,
    resumeSerial: () => [],
  };
}
