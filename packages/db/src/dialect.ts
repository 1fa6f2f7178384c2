import {
  type Compilable,
  DefaultConnectionProvider,
  DefaultQueryExecutor,
  type DialectAdapter,
  DummyDriver,
  type Expression,
  type QueryCompiler,
  QueryCreator,
  type RawBuilder,
  type SelectQueryBuilder,
  type SqlBool,
} from "kysely";

/** Column types for migrations, with the same behavior on every engine. */
export interface ColumnTypes {
  /** Compared and sorted bytewise. It may contain NUL. Use it for JSON too. */
  text: string;
  /** Safe JavaScript integers. */
  integer: string;
  /** Any finite JavaScript number. */
  real: string;
  bytes: string;
  /** A generated primary key, greater than that of every row present. */
  serial: string;
  /** A suffix for `create table` that clusters small rows in their primary key, which saves one index write. */
  keyedTable: string;
}

/** The engine-specific parts of a query. */
export interface Fragments {
  /** Locks the selected rows against other writers until the transaction ends. */
  locking<Tables, From extends keyof Tables, Row>(
    select: SelectQueryBuilder<Tables, From, Row>,
  ): SelectQueryBuilder<Tables, From, Row>;
  /** As `locking`, but omits the rows that another transaction has locked. */
  skippingLocked: Fragments["locking"];
  /** Tests whether `column` is among the results of `select`, which is evaluated once, before any row is changed. */
  inResults(column: string, select: Expression<unknown>): Expression<SqlBool>;
  /** A subquery with the result of `select` for each element of the array argument `values`: one lookup each. */
  mapValues(values: readonly string[], select: (value: Expression<string>) => Expression<unknown>): Expression<unknown>;
  /** The greater of two values that are not NULL. */
  greatest(a: unknown, b: unknown): RawBuilder<number>;
  /** Tests whether `column` equals an element of the array argument `values`. */
  oneOf(column: string, values: readonly string[] | readonly number[]): Expression<SqlBool>;
  /** The database's time in epoch milliseconds, which all hosts share. */
  now: RawBuilder<number>;
}

/** The type of each argument that varies by input row. */
export type RowColumns = Record<string, "text" | "integer" | "real">;

/** Names to lock, which need not have a row. */
export interface KeyLocks {
  /** Qualifies `keys`. Without them, the scope itself is locked. */
  scope: string;
  /** An array argument, or a query with one text column. */
  keys?: readonly string[] | Expression<unknown>;
  isShared?: boolean;
}

/** The SQL dialect of one engine. */
export interface Dialect {
  types: ColumnTypes;
  fragments: Fragments;
  /** Builds and compiles queries. It cannot execute them. */
  builder: Builder;
  /**
   * Converts the statement of `build` to one for all input rows, whose columns are the array arguments `arrays`.
   * Without it, the driver executes the statement for each row.
   */
  joinRows?(
    columns: RowColumns,
    arrays: Record<string, unknown>,
    build: (references: Record<string, unknown>) => Compilable<unknown>,
  ): Compilable<unknown>;
  /** The statement of `Schema.lock`. It is absent if writers exclude each other anyway. */
  lockKeys?(locks: KeyLocks): Compilable<unknown>;
  /** A query that returns a row if the table `oc_schema` exists. */
  findVersionTable: string;
  /** Statements that reject an unsupported database, and take the migration lock for the transaction. */
  beforeMigrating: string[];
  /** A query for each column's `name`, lower-case `type` and `key_position` (1-based; 0 outside the primary key). */
  describeTable(table: string): string;
  /** A query that empties the engine's log of deleted data. Its column `busy` is 1 if it must be retried. */
  truncateLog: string;
  /** Statements that advance a generated key past rows that were inserted with explicit keys. */
  resumeSerial(table: string, key: string[]): string[];
}

type Builder = QueryCreator<unknown> & { getExecutor(): DefaultQueryExecutor };

/** Creates a query builder without the `Kysely` class, whose schema builders would double this package's load size. */
export function createBuilder(adapter: DialectAdapter, compiler: QueryCompiler): Builder {
  const executor = new DefaultQueryExecutor(compiler, adapter, new DefaultConnectionProvider(new DummyDriver()));
  return Object.assign(new QueryCreator({ executor }), { getExecutor: () => executor });
}
