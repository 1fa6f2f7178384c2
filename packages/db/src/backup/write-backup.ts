import { closeSync, existsSync, openSync, realpathSync, renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { type RawBuilder, sql } from "kysely";
import type { Database } from "../database.ts";
import { readStoredVersions } from "../migrate.ts";
import { Operation } from "../operation.ts";
import { Query, type Statements } from "../query.ts";
import type { SchemaDefinition } from "../schema-definition.ts";
import { BackupError, createWriter, FORMAT, type Line, wrapFileErrors } from "./file.ts";
import { syncDirectory } from "./sync-directory.ts";
import { BATCH_BYTES, describeTables, getCurrentDialect, type ProgressCallback, type Table } from "./tables.ts";
import { type FileOptions, writeFiles } from "./write-files.ts";

const BATCH_ROWS = 1000;

type Row = Record<string, unknown>;
/** The primary key of the last row of the previous page, and the page size as `$limit`. */
type Page = Row & { $limit: number };

function createPageQuery(
  { name, key }: Table,
  selection: RawBuilder<unknown>,
  omit: string,
  { hasCursor }: { hasCursor: boolean },
): Query<Page, Row> {
  const keyList = sql.join(key.map((column) => sql.ref(column)));
  return new Query(({ builder }, after) => {
    const position = hasCursor ? sql`and (${keyList}) > (${sql.join(key.map((column) => after[column]))})` : sql``;
    const select = sql<Row>`select ${selection} from ${sql.table(name)} where not (${sql.raw(omit)}) ${position} order by ${keyList} limit ${after.$limit}`;
    return { compile: () => select.compile(builder) };
  });
}

function* dumpTable(table: Table, omit: string, writeRows: (rows: Line[]) => void): Statements<void> {
  const size = sql`${sql.join([sql`0`, ...table.variableSizeColumns.map((column) => sql`coalesce(octet_length(${sql.ref(column)}), 0)`)], sql` + `)} as size`;
  const createQueries = (options: { hasCursor: boolean }) => ({
    sizes: createPageQuery(table, size, omit, options),
    rows: createPageQuery(table, sql`*`, omit, options),
  });
  const firstPageQueries = createQueries({ hasCursor: false });
  const nextPageQueries = createQueries({ hasCursor: true });
  const encodeValue = (value: unknown): unknown =>
    value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value;

  for (let after: Row | undefined; ;) {
    const { sizes, rows } = after ? nextPageQueries : firstPageQueries;
    let bytes = 0;
    const rowsWithinLimit = (yield* sizes.all({ ...after, $limit: BATCH_ROWS })).filter((row, index) => {
      bytes += Number(row.size);
      return index === 0 || bytes <= BATCH_BYTES;
    });
    if (rowsWithinLimit.length === 0) return;
    const batch = yield* rows.all({ ...after, $limit: rowsWithinLimit.length });
    writeRows(batch.map((row) => table.columns.map((column) => encodeValue(row[column]))));
    after = batch.at(-1);
  }
}

const createNoDatabaseError = ({ file = "The database" }: Database): BackupError =>
  new BackupError(
    "BACKUP_NO_DATABASE",
    `${file} does not exist or has no oc tables, so no backup was written. Check the state directory and the database URL`,
  );

/**
 * Writes a consistent snapshot of the tables of `schemas` to a new file at `path`, with mode 0600. Other connections
 * can keep writing. `files` are copied after the snapshot. Resolves to the row count. Throws `BACKUP_FILE_FAILED` if
 * `path` exists or cannot be written, `BACKUP_NO_DATABASE` if nothing was ever stored in `db`, and
 * `BACKUP_TOO_NEW` if the database has a schema version that `schemas` lacks.
 */
export async function writeBackup(
  db: Database,
  schemas: readonly SchemaDefinition[],
  path: string,
  onProgress?: ProgressCallback,
  files?: FileOptions,
): Promise<number> {
  // Checked without a connection, which would create the file.
  if (db.file && !existsSync(db.file)) throw createNoDatabaseError(db);
  if (existsSync(path)) throw new BackupError("BACKUP_FILE_FAILED", `${path} already exists. Choose another path`);
  const partialPath = `${path}.${process.pid}.partial`;
  const descriptor = wrapFileErrors(path, () => openSync(partialPath, "wx", 0o600));
  const writer = createWriter(path, descriptor);
  let rowCount = 0;

  function* dumpSchemas(): Statements<void> {
    const dialect = yield* getCurrentDialect();
    const versions = yield* readStoredVersions();
    if (Object.keys(versions).length === 0) throw createNoDatabaseError(db);
    const unsupportedVersion = Object.entries(versions).find(
      ([area, version]) => version > (schemas.find((schema) => schema.area === area)?.migrations.length ?? 0),
    );
    if (unsupportedVersion)
      throw new BackupError(
        "BACKUP_TOO_NEW",
        `This release does not support version ${unsupportedVersion[1]} of the schema "${unsupportedVersion[0]}", and cannot back it up. Upgrade oc`,
      );
    writer.write([{ format: FORMAT, versions }]);
    for (const schema of schemas.filter(({ area }) => area in versions)) {
      for (const table of yield* describeTables(schema, dialect)) {
        writer.write([{ table: table.name, columns: table.columns }]);
        yield* dumpTable(table, schema.backup?.omit?.[table.name] ?? "false", (rows) => {
          writer.write(rows);
          rowCount += rows.length;
          onProgress?.(table.name, rowCount);
        });
      }
    }
  }

  try {
    await db.run(new Operation("snapshot", undefined, dumpSchemas));
    // Closing a descriptor of these files would drop this process's locks on the database.
    const databasePath = db.file && realpathSync(db.file);
    const databasePaths = databasePath ? ["", "-wal", "-shm"].map((suffix) => databasePath + suffix) : [];
    const excludedPaths = [...(files?.excludedPaths ?? []), ...databasePaths, partialPath];
    if (files) writeFiles(writer, { ...files, excludedPaths });
    writer.finish();
    wrapFileErrors(path, () => renameSync(partialPath, path));
    wrapFileErrors(path, () => syncDirectory(dirname(path)));
    return rowCount;
  } finally {
    closeSync(descriptor);
    rmSync(partialPath, { force: true });
  }
}
