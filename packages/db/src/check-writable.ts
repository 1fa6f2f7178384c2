import type { Database } from "./database.ts";
import { executeStatements } from "./migrate.ts";
import { Operation } from "./operation.ts";

/** About 1 MiB in rows of 1 KB, which PostgreSQL does not compress. */
const SAMPLE_ROWS = `with recursive numbers (n) as (select 1 union all select n + 1 from numbers where n < 1000)
  select '${"x".repeat(1000)}' as filler from numbers`;

/** Writes 1 MiB to a new table, and drops it. Rejects with a `DatabaseError` if `db` is full or read-only. */
export async function checkWritable(db: Database): Promise<void> {
  const table = `oc_write_check_${crypto.randomUUID().replaceAll("-", "")}`;
  const runStatement = (sql: string): Promise<void> =>
    db.run(new Operation("transaction", undefined, () => executeStatements([sql])));
  // Two transactions, because SQLite does not write pages that are freed before the commit.
  await runStatement(`create table ${table} as ${SAMPLE_ROWS}`);
  await runStatement(`drop table ${table}`);
  await db.flush?.();
}
