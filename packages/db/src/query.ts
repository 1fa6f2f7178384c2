import type { Compilable } from "kysely";
import type { Dialect, RowColumns } from "./dialect.ts";

/** One execution of a query, which an operation yields to its driver. */
export interface Statement {
  query: { compile(dialect: Dialect): CompiledQuery };
  args: unknown;
  /** The arguments that vary, for a `RowQuery`. */
  rows?: readonly object[];
  /** With `none`, the driver may defer the statement until the operation needs a result, or commits. */
  resultMode: "all" | "first" | "changes" | "none";
  /** If set, the operation fails with this error unless the statement matches a row. */
  createError?: () => Error;
}

/** A generator that never awaits: an operation's body, or part of one. An array of statements shares a round trip. */
export type Statements<Result> = Generator<Statement | Statement[], Result, unknown>;

export interface CompiledQuery {
  /** Empty if this engine does not need the statement. */
  sql: string;
  /** The values of the placeholders, in order. `row` has the arguments that take precedence over `args`. */
  bind(args: unknown, row?: object): unknown[];
}

/** Represents an argument while its query is built. */
class Placeholder {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  [Symbol.toPrimitive](): never {
    throw new TypeError(
      `"${this.name}" has no value while its query is built: compute with it in SQL or in the caller`,
    );
  }
}

type Build<Args, Row> = (dialect: Dialect, args: Args) => Compilable<Row> | string;
type Arguments = Record<string, unknown>;

const createPlaceholders = (overrides: Arguments = {}): unknown =>
  new Proxy(overrides, { get: (_, name: string) => overrides[name] ?? new Placeholder(name) });

function compileQuery(built: Compilable<unknown> | string, columns: RowColumns = {}): CompiledQuery {
  const { sql, parameters } = typeof built === "string" ? { sql: built, parameters: [] } : built.compile();
  const readers = parameters.map((value): ((args: Arguments, row: Arguments) => unknown) => {
    if (!(value instanceof Placeholder)) return () => value;
    const { name } = value;
    return name in columns ? (_, row) => row[name] ?? null : (args) => args[name] ?? null;
  });
  return { sql, bind: (args, row) => readers.map((read) => read(args as Arguments, row as Arguments)) };
}

/** A statement with named arguments. Each driver compiles and prepares it once. */
export class Query<Args, Row> {
  readonly #build: Build<Args, Row>;

  constructor(build: Build<Args, Row>) {
    this.#build = build;
  }

  /** Returns all result rows. */
  *all(args: Args): Statements<Row[]> {
    return (yield { query: this, args, resultMode: "all" }) as Row[];
  }

  /** Returns the first result row, or `undefined`. */
  *first(args: Args): Statements<Row | undefined> {
    return (yield { query: this, args, resultMode: "first" }) as Row | undefined;
  }

  /** Returns the number of changed rows. */
  *run(args: Args): Statements<number> {
    return (yield { query: this, args, resultMode: "changes" }) as number;
  }

  /** Executes the statement without a round trip of its own. */
  *send(args: Args): Statements<void> {
    yield { query: this, args, resultMode: "none" };
  }

  /**
   * As `send`, and rolls the operation back with `createError()` unless the statement selects or changes a row. The
   * generator may continue until the driver has checked that. PostgreSQL logs each failure, so use it for rare ones.
   */
  *require(args: Args, createError: () => Error): Statements<void> {
    yield { query: this, args, resultMode: "none", createError };
  }

  compile(dialect: Dialect): CompiledQuery {
    return compileQuery(this.#build(dialect, createPlaceholders() as Args));
  }
}

/**
 * An insert, update or delete that is written for one input row, and executed for many: on SQLite in a loop, and on
 * PostgreSQL as one statement. Its result must therefore not depend on whether an input row sees another's change.
 */
export class RowQuery<Args, Input extends object, Row> {
  readonly #columns: RowColumns;
  readonly #build: Build<Args & Input, Row>;

  constructor(columns: RowColumns, build: Build<Args & Input, Row>) {
    this.#columns = columns;
    this.#build = build;
  }

  /** Returns the rows of the query's `returning` clause, in any order. */
  *all(args: Args, rows: readonly Input[]): Statements<Row[]> {
    return rows.length === 0 ? [] : ((yield { query: this, args, rows, resultMode: "all" }) as Row[]);
  }

  /** Returns whether each input row changed a row. It is for an update or delete without `returning`. */
  *run(args: Args, rows: readonly Input[]): Statements<boolean[]> {
    return rows.length === 0 ? [] : ((yield { query: this, args, rows, resultMode: "changes" }) as boolean[]);
  }

  /** Executes the statement without a round trip of its own. */
  *send(args: Args, rows: readonly Input[]): Statements<void> {
    if (rows.length > 0) yield { query: this, args, rows, resultMode: "none" };
  }

  /** For a dialect with `joinRows`, the `row` of `bind` is the array of all input rows. */
  compile(dialect: Dialect): CompiledQuery {
    const columns = this.#columns;
    const build = (overrides?: Arguments) => this.#build(dialect, createPlaceholders(overrides) as Args & Input);
    if (!dialect.joinRows) return compileQuery(build(), columns);

    const joined = dialect.joinRows(columns, createPlaceholders() as Arguments, build as () => Compilable<unknown>);
    const { sql, bind } = compileQuery(joined, columns);
    const transpose = (rows: Arguments[]): Arguments =>
      Object.fromEntries(Object.keys(columns).map((name) => [name, rows.map((row) => row[name] ?? null)]));
    return { sql, bind: (args, rows) => bind(args, transpose(rows as Arguments[])) };
  }
}
