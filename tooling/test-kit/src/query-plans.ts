import type { Database } from "@oc/db";
import Sqlite from "better-sqlite3";
import { sqlite } from "./engines.ts";

/**
 * Reading a whole table or index, or sorting, costs more as the table grows. The exceptions read an argument, or a
 * subquery whose own steps are checked.
 */
const UNBOUNDED_STEP =
  /^SCAN (?!json_each|CONSTANT ROW|\d+-ROW VALUES|\(subquery-\d+\)$|(removed|oldest|candidate|measured)$)|TEMP B-TREE|AUTOMATIC/;

/** Runs `work` on SQLite, and lists each step of its statements' plans whose cost grows with a table. */
export async function findUnboundedQueryPlans(work: (db: Database) => Promise<unknown>): Promise<string[]> {
  const database = await sqlite.create();
  const statements = new Map<string, readonly unknown[]>();
  let isMigrating = false;
  const recordStatement = (sql: string, values: readonly unknown[]): void => {
    isMigrating = sql.startsWith("create table if not exists oc_schema") || (isMigrating && sql !== "commit");
    if (!isMigrating) statements.set(sql, values);
  };
  await work(database.open({ trace: recordStatement }));

  const queries = [...statements].filter(
    ([sql]) => /^(select|update|delete|insert|with) /.test(sql) && !sql.includes("oc_schema"),
  );
  if (queries.length === 0) throw new Error("The work ran no query");
  const handle = new Sqlite(database.location);
  try {
    return queries.flatMap(([sql, values]) =>
      handle
        .prepare<unknown[], { detail: string }>(`explain query plan ${sql}`)
        .all(values)
        .filter(({ detail }) => UNBOUNDED_STEP.test(detail))
        .map(({ detail }) => `${detail} in: ${sql}`),
    );
  } finally {
    handle.close();
  }
}
