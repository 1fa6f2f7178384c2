import type Sqlite from "better-sqlite3";
import type { Trace } from "../database.ts";
import { DatabaseError } from "../errors.ts";
import { isMigrated, migrate } from "../migrate.ts";
import type { Operation } from "../operation.ts";
import { type CompiledQuery, Query, type Statement } from "../query.ts";
import type { SchemaDefinition } from "../schema-definition.ts";
import type { LogPageCounts } from "./checkpointer.ts";
import { createSqliteDialect } from "./dialect.ts";
import { translateError } from "./file.ts";

const createControlStatement = (sql: string): Statement => ({
  query: new Query(() => sql),
  args: undefined,
  resultMode: "changes",
});

const BEGIN_READ = createControlStatement("begin");
// A deferred transaction that reads and then writes would fail, without waiting, if another process wrote in between.
const BEGIN_WRITE = createControlStatement("begin immediate");
const COMMIT = createControlStatement("commit");
const ROLLBACK = createControlStatement("rollback");
const SAVEPOINT = createControlStatement("savepoint operation");
const RELEASE = createControlStatement("release operation");
const ROLLBACK_TO = createControlStatement("rollback to operation");

interface Prepared extends CompiledQuery {
  native: Sqlite.Statement | undefined;
}

/** Executes operations synchronously on one open database. It throws `LockedError` instead of waiting for a lock. */
export class Connection {
  readonly #handle: Sqlite.Database;
  readonly #trace: Trace | undefined;
  readonly #dialect = createSqliteDialect();
  readonly #prepared = new WeakMap<object, Prepared>();
  readonly #migrated = new Set<SchemaDefinition>();
  #logStatus: Sqlite.Statement<[], { log: number; checkpointed: number }> | undefined;
  #depth = 0;
  /** The error that made SQLite roll back the whole transaction automatically, as it may on a full disk. */
  #abortedBy: unknown;

  constructor(handle: Sqlite.Database, trace: Trace | undefined) {
    this.#handle = handle;
    this.#trace = trace;
  }

  get inTransaction(): boolean {
    return this.#depth > 0;
  }

  isReadyFor({ schema }: Operation<unknown>): boolean {
    return !schema || this.#migrated.has(schema);
  }

  execute<Result>(operation: Operation<Result>): Result {
    if (operation.schema && !this.#migrated.has(operation.schema)) this.#migrate(operation.schema);
    if (operation.mode === "read" || operation.mode === "write") return this.#runStatements(operation);
    return this.transact(() => this.#runStatements(operation), operation);
  }

  /** Runs `work` atomically: in a transaction, or in a savepoint if one is already open. */
  transact<Result>(work: () => Result, { writes }: { writes: boolean } = { writes: true }): Result {
    const nested = this.inTransaction;
    this.#runStatement(nested ? SAVEPOINT : writes ? BEGIN_WRITE : BEGIN_READ);
    this.#depth++;
    try {
      const result = work();
      this.#runStatement(nested ? RELEASE : COMMIT);
      return result;
    } catch (error) {
      if (this.#handle.inTransaction)
        for (const statement of nested ? [ROLLBACK_TO, RELEASE] : [ROLLBACK]) this.#runStatement(statement);
      throw error;
    } finally {
      if (--this.#depth === 0) this.#abortedBy = undefined;
    }
  }

  /** Returns the page counts of the write-ahead log, which are 0 if they are unknown. */
  countLogPages(): LogPageCounts {
    try {
      this.#logStatus ??= this.#handle.prepare("pragma wal_checkpoint(noop)");
      const { log = 0, checkpointed = 0 } = this.#logStatus.get() ?? {};
      return { total: log, pending: log - checkpointed };
    } catch {
      // The commit that precedes this call has succeeded, and must be reported as such.
      return { total: 0, pending: 0 };
    }
  }

  close(): void {
    this.#handle.close();
  }

  #migrate(schema: SchemaDefinition): void {
    if (!this.execute(isMigrated(schema))) this.execute(migrate(schema, this.#dialect));
    // An enclosing transaction may still roll the new tables back.
    if (!this.inTransaction) this.#migrated.add(schema);
  }

  #runStatements<Result>(operation: Operation<Result>): Result {
    const statements = operation.start();
    let step = statements.next();
    while (!step.done) {
      const { value } = step;
      step = statements.next(Array.isArray(value) ? value.map(this.#runStatement, this) : this.#runStatement(value));
    }
    return step.value;
  }

  #runStatement(statement: Statement): unknown {
    if (this.#abortedBy) throw this.#abortedBy;
    const { query, rows, resultMode, createError } = statement;
    let result: unknown;
    try {
      const prepared = this.#prepared.get(query) ?? this.#prepare(query);
      if (!rows) result = this.#execute(prepared, statement);
      else if (resultMode === "all") result = rows.flatMap((row) => this.#execute(prepared, statement, row));
      else result = rows.map((row) => this.#execute(prepared, statement, row) !== 0);
    } catch (cause) {
      const error = translateError(cause, this.#handle.name);
      if (this.inTransaction && !this.#handle.inTransaction && error instanceof DatabaseError) this.#abortedBy = error;
      throw error;
    }
    if (createError && !result) throw createError();
    return result;
  }

  #execute({ native, sql, bind }: Prepared, { args, resultMode }: Statement, row?: object): unknown {
    if (!native) return undefined;
    const values = bind(args, row);
    // An array is always an argument of `json_each`.
    for (let index = 0; index < values.length; index++)
      if (Array.isArray(values[index])) values[index] = JSON.stringify(values[index]);
    this.#trace?.(sql, values);
    if (resultMode === "all") return native.all(values);
    if (resultMode === "first" || (resultMode === "none" && native.reader)) return native.get(values);
    return native.run(values).changes;
  }

  #prepare(query: Statement["query"]): Prepared {
    const compiled = query.compile(this.#dialect);
    const prepared = { ...compiled, native: compiled.sql ? this.#handle.prepare(compiled.sql) : undefined };
    this.#prepared.set(query, prepared);
    return prepared;
  }
}
