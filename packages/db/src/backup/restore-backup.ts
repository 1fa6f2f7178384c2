import { existsSync } from "node:fs";
import { sql } from "kysely";
import type { Database } from "../database.ts";
import type { Dialect } from "../dialect.ts";
import { executeStatements, migrate } from "../migrate.ts";
import { Operation } from "../operation.ts";
import { Query, type Statements } from "../query.ts";
import type { SchemaDefinition } from "../schema-definition.ts";
import { BackupError, createTooNewError, type Header, readLines, type VerifiedBackup, verifyBackup } from "./file.ts";
import { BATCH_BYTES, describeTables, getCurrentDialect, type ProgressCallback, type Table } from "./tables.ts";

const BATCH_ROWS = 100;

/** Inserts the rows of one table with multi-row statements. */
class BatchInserter {
  readonly table: Table;
  readonly #inserts = new Map<number, Query<unknown[], unknown>>();
  #rows: unknown[][] = [];
  #bytes = 0;

  constructor(table: Table) {
    this.table = table;
  }

  /** Buffers `row`. Returns whether the batch is full. */
  add(row: unknown[], bytes: number): boolean {
    const { columns, binaryColumns: binary } = this.table;
    this.#rows.push(
      row.map((value, columnIndex) =>
        typeof value === "string" && binary.includes(columns[columnIndex] ?? "") ? Buffer.from(value, "base64") : value,
      ),
    );
    this.#bytes += bytes;
    return this.#rows.length >= BATCH_ROWS || this.#bytes >= BATCH_BYTES;
  }

  *flush(): Statements<void> {
    const rows = this.#rows;
    this.#rows = [];
    this.#bytes = 0;
    if (rows.length === 0) return;
    const insert = this.#inserts.getOrInsertComputed(rows.length, (rowCount) => this.#createInsertQuery(rowCount));
    yield* insert.run(rows.flat());
  }

  #createInsertQuery(rowCount: number): Query<unknown[], unknown> {
    const { name, columns } = this.table;
    return new Query(({ builder }, values) => {
      const tuples = Array.from(
        { length: rowCount },
        (_, row) => sql`(${sql.join(columns.map((_, columnIndex) => values[row * columns.length + columnIndex]))})`,
      );
      const insert = sql`insert into ${sql.table(name)} (${sql.join(columns.map((column) => sql.ref(column)))}) values ${sql.join(tuples)}`;
      return { compile: () => insert.compile(builder) };
    });
  }
}

function* assertTablesEmpty(tables: Table[]): Statements<void> {
  for (const { name } of tables) {
    if (yield* new Query<void, unknown>(() => `select 1 from ${name} limit 1`).first()) {
      throw new BackupError(
        "BACKUP_TARGET_NOT_EMPTY",
        `The database already has data in the table ${name}. Restore into a new state directory or database`,
      );
    }
  }
}

/** Rejects with `BACKUP_TARGET_NOT_EMPTY` if `restoreBackup` would. It changes nothing. */
export async function assertDatabaseEmpty(db: Database, schemas: readonly SchemaDefinition[]): Promise<void> {
  if (db.file && !existsSync(db.file)) return;
  await db.run(
    new Operation("snapshot", undefined, function* () {
      const dialect = yield* getCurrentDialect();
      for (const schema of schemas) yield* assertTablesEmpty(yield* describeTables(schema, dialect));
    }),
  );
}

/** Drops the empty tables and recreates them at the backup's versions. Later migrations run on first use. */
function* recreateTables(
  schemas: readonly SchemaDefinition[],
  { versions }: Header,
  dialect: Dialect,
): Statements<Table[]> {
  const isSupportedVersion = ([area, version]: [string, number]): boolean =>
    schemas.some((schema) => schema.area === area && schema.migrations.length >= version);
  if (!Object.entries(versions).every(isSupportedVersion)) throw createTooNewError();

  const tables: Table[] = [];
  for (const schema of schemas) {
    yield* migrate({ area: schema.area, migrations: schema.migrations }, dialect);
    const existingTables = yield* describeTables(schema, dialect);
    yield* assertTablesEmpty(existingTables);
    yield* executeStatements(existingTables.toReversed().map(({ name }) => `drop table ${name}`));
    yield* executeStatements([`delete from oc_schema where area = '${schema.area}'`]);
    const version = versions[schema.area];
    if (version === undefined) continue;
    yield* migrate({ area: schema.area, migrations: schema.migrations.slice(0, version) }, dialect);
    tables.push(...(yield* describeTables(schema, dialect)));
  }
  return tables;
}

/**
 * Restores the rows of `backup`, a path or the result of `verifyBackup`, in one transaction. `db` must be empty and not
 * in use. Resolves to the row count.
 * Throws `BACKUP_FILE_FAILED`, `BACKUP_DAMAGED`, `BACKUP_TOO_NEW` or
 * `BACKUP_TARGET_NOT_EMPTY`, and then changes nothing.
 */
export async function restoreBackup(
  db: Database,
  schemas: readonly SchemaDefinition[],
  backup: string | VerifiedBackup,
  onProgress?: ProgressCallback,
): Promise<number> {
  const { path, header } = typeof backup === "string" ? verifyBackup(backup) : backup;
  const lines = readLines(path);
  let rowCount = 0;

  function* restoreTables(): Statements<void> {
    const dialect = yield* getCurrentDialect();
    const tables = yield* recreateTables(schemas, header, dialect);
    let inserter: BatchInserter | undefined;
    for (const { line, bytes } of lines) {
      if ("file" in line) break;
      if ("table" in line) {
        if (inserter) yield* inserter.flush();
        const table = tables.find(({ name }) => name === line.table);
        if (!table) throw new BackupError("BACKUP_TOO_NEW", `This release has no table ${line.table}. Upgrade oc`);
        inserter = new BatchInserter({ ...table, columns: line.columns });
      } else if (inserter && Array.isArray(line)) {
        rowCount++;
        if (!inserter.add(line, bytes)) continue;
        yield* inserter.flush();
        onProgress?.(inserter.table.name, rowCount);
      }
    }
    if (inserter) yield* inserter.flush();
    yield* executeStatements(tables.flatMap(({ name, key }) => dialect.resumeSerial(name, key)));
    yield* executeStatements(schemas.flatMap(({ area, backup }) => (area in header.versions && backup?.repair) || []));
  }

  await db.run(new Operation("transaction", undefined, restoreTables)).finally(() => lines.return(undefined));
  return rowCount;
}
