import type { Dialect } from "../dialect.ts";
import { Query, type Statements } from "../query.ts";
import type { SchemaDefinition } from "../schema-definition.ts";

/** The maximum size of a batch of several rows, so that memory use depends on the largest row and not on the table. */
export const BATCH_BYTES = 8 * 1024 * 1024;

export interface Table {
  name: string;
  columns: string[];
  key: string[];
  /** The binary columns. */
  binaryColumns: string[];
  /** The binary and text columns, which count towards `BATCH_BYTES`. */
  variableSizeColumns: string[];
}

/** Called after each batch, with the table's name and the number of rows processed in all tables. */
export type ProgressCallback = (table: string, rowCount: number) => void;

/** Returns the dialect of the database that executes the current operation. */
export function* getCurrentDialect(): Statements<Dialect> {
  let currentDialect: Dialect | undefined;
  yield* new Query<void, unknown>((dialect) => {
    currentDialect = dialect;
    return "select 1";
  }).first();
  return currentDialect as Dialect;
}

/** Returns the existing tables of a schema, in creation order. The database may also contain unrelated tables. */
export function* describeTables({ migrations }: SchemaDefinition, dialect: Dialect): Statements<Table[]> {
  const names = migrations
    .flatMap((migration) => migration(dialect.types))
    .flatMap((ddl) => /^create table (\w+)/.exec(ddl)?.[1] ?? []);
  const tables: Table[] = [];
  for (const name of new Set(names)) {
    const columns = yield* new Query<void, { name: string; type: string; key_position: number }>(() =>
      dialect.describeTable(name),
    ).all();
    const listColumnNames = (matchesType: (type: string) => boolean): string[] =>
      columns.filter(({ type }) => matchesType(type)).map((column) => column.name);
    const key = columns
      .filter((column) => column.key_position > 0)
      .sort((a, b) => a.key_position - b.key_position)
      .map((column) => column.name);
    const isBinary = (type: string): boolean => type === dialect.types.bytes;
    if (columns.length > 0)
      tables.push({
        name,
        columns: listColumnNames(() => true),
        key,
        binaryColumns: listColumnNames(isBinary),
        variableSizeColumns: listColumnNames((type) => isBinary(type) || type === "text"),
      });
  }
  return tables;
}
