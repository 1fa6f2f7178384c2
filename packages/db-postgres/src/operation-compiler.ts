import type { Mode, Operation, SchemaDefinition, Trace } from "@oc/db";
import { isMigrated, migrate } from "@oc/db/driver";
import type { Rows } from "./protocol.ts";
import { type BoundStatement, createControlStatement, StatementCompiler, toResult } from "./statement-compiler.ts";
import { type CommandSequence, Transaction } from "./transaction.ts";

const BEGIN_WRITE = createControlStatement("begin");
/** The other modes need no explicit transaction. */
const BEGIN_STATEMENTS: Partial<Record<Mode, BoundStatement>> = {
  snapshot: createControlStatement("begin isolation level repeatable read read only"),
  transaction: BEGIN_WRITE,
  interactive: BEGIN_WRITE,
};
const SAVEPOINT = createControlStatement("savepoint operation");
const RELEASE = createControlStatement("release operation");
const ROLLBACK_TO = createControlStatement("rollback to operation");

/** Compiles operations to commands: migrations, transaction boundaries and prepared statements. */
export class OperationCompiler {
  readonly #server: string;
  readonly #statements: StatementCompiler;
  readonly #migrated = new Set<SchemaDefinition>();
  #currentTransaction: Transaction | undefined;

  constructor(server: string, trace: Trace | undefined) {
    this.#server = server;
    this.#statements = new StatementCompiler(trace);
  }

  /** The transaction whose operation is on the current call stack, as it is while a caller's callback runs. */
  get currentTransaction(): Transaction | undefined {
    return this.#currentTransaction;
  }

  *compileOperation<Result>(operation: Operation<Result>, outer?: Transaction): CommandSequence<Result> {
    const { schema, mode } = operation;
    if (schema && !this.#migrated.has(schema)) {
      if (!(yield* this.compileOperation(isMigrated(schema), outer)))
        yield* this.compileOperation(migrate(schema, this.#statements.dialect), outer);
      // An enclosing transaction may still roll the new tables back.
      if (outer === undefined) this.#migrated.add(schema);
    }
    // A failed statement aborts the enclosing transaction, so even a read needs a savepoint.
    if (outer !== undefined) return yield* this.#runInSavepoint(operation, outer);

    const transaction = new Transaction(this.#server, BEGIN_STATEMENTS[mode]);
    try {
      const result = yield* this.#runStatements(operation, transaction);
      yield* transaction.commit();
      return result;
    } catch (error) {
      yield* transaction.rollBack();
      throw error;
    }
  }

  *#runInSavepoint<Result>(operation: Operation<Result>, transaction: Transaction): CommandSequence<Result> {
    yield* transaction.send([SAVEPOINT]);
    try {
      const result = yield* this.#runStatements(operation, transaction);
      yield* transaction.send([RELEASE]);
      return result;
    } catch (error) {
      yield* transaction.rollBackTo([ROLLBACK_TO, RELEASE]);
      throw error;
    }
  }

  *#runStatements<Result>(operation: Operation<Result>, transaction: Transaction): CommandSequence<Result> {
    const steps = operation.start();
    let hasResults = false;
    let result: unknown;
    for (;;) {
      const step = this.#withCurrentTransaction(transaction, () => steps.next(result));
      if (step.done) return step.value;
      if (hasResults && operation.mode === "pipeline")
        throw new TypeError("A pipeline operation cannot execute a statement after it has received a result");

      const statements = [step.value].flat();
      const boundStatements = statements.map((statement) => this.#statements.bind(statement));
      let results: unknown[] = [];
      if (statements.every(({ resultMode }) => resultMode === "none")) {
        for (const statement of boundStatements) transaction.defer(statement);
      } else {
        const rows = yield* transaction.send(boundStatements);
        results = statements.map((statement, index) => toResult(statement, rows[index] as Rows));
        hasResults = true;
      }
      result = Array.isArray(step.value) ? results : results[0];
    }
  }

  #withCurrentTransaction<Result>(transaction: Transaction, work: () => Result): Result {
    const outer = this.#currentTransaction;
    this.#currentTransaction = transaction;
    try {
      return work();
    } finally {
      this.#currentTransaction = outer;
    }
  }
}
