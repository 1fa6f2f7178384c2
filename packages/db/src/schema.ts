import type { Compilable, QueryCreator } from "kysely";
import type { Fragments, KeyLocks, RowColumns } from "./dialect.ts";
import { type Mode, Operation } from "./operation.ts";
import { Query, RowQuery, type Statements } from "./query.ts";
import type { SchemaDefinition } from "./schema-definition.ts";

type DefineOperation = <Args extends unknown[], Result>(
  body: (...args: Args) => Statements<Result>,
) => (...args: Args) => Operation<Result>;

/** A schema definition, with the factories for its queries and for operations of each `Mode`. */
export interface Schema<Tables> extends SchemaDefinition, Record<Mode, DefineOperation> {
  /**
   * Defines a query. `build` runs once per database, with a placeholder for each argument: it may pass an argument
   * wherever Kysely accepts a value, but cannot read it. An `undefined` argument is bound as NULL.
   */
  query<Args, Row>(
    build: (db: QueryCreator<Tables>, args: Args, fragments: Fragments) => Compilable<Row>,
  ): Query<Args, Row>;
  /**
   * Defines a statement that locks names until the transaction ends. Send it before any statement that locks a row. On
   * SQLite it does nothing, because a write transaction has locked the whole database.
   */
  lock<Args>(
    build: (db: QueryCreator<Tables>, args: Args, fragments: Fragments) => KeyLocks,
  ): Pick<Query<Args, unknown>, "send">;
  /** Defines a `RowQuery`. `columns` names the arguments that vary by input row, and the others are shared. */
  rowQuery<Args, Column extends keyof Args & string, Row>(
    columns: Record<Column, RowColumns[string]>,
    build: (db: QueryCreator<Tables>, args: Args, fragments: Fragments) => Compilable<Row>,
  ): RowQuery<Omit<Args, Column>, Pick<Args, Column>, Row>;
}

/** Creates a `Schema` whose queries are typed by `Tables`. Its migrations run before its first operation. */
export function defineSchema<Tables>(definition: SchemaDefinition): Schema<Tables> {
  const createOperationFactory =
    (mode: Mode): DefineOperation =>
    (body) =>
    (...args) =>
      new Operation(mode, schema, () => body(...args));

  const schema: Schema<Tables> = {
    ...definition,
    query: (build) => new Query(({ builder, fragments }, args) => build(builder as never, args, fragments)),
    rowQuery: (columns, build) =>
      new RowQuery(columns, ({ builder, fragments }, args) => build(builder as never, args as never, fragments)),
    lock: <Args>(build: (db: QueryCreator<Tables>, args: Args, fragments: Fragments) => KeyLocks) =>
      new Query<Args, unknown>(({ builder, fragments, lockKeys }, args) =>
        lockKeys ? lockKeys(build(builder as never, args, fragments)) : "",
      ),
    pipeline: createOperationFactory("pipeline"),
    read: createOperationFactory("read"),
    snapshot: createOperationFactory("snapshot"),
    write: createOperationFactory("write"),
    transaction: createOperationFactory("transaction"),
    interactive: createOperationFactory("interactive"),
  };
  return schema;
}
