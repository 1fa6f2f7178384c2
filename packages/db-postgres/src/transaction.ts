import { translateFailure } from "./errors.ts";
import type { Command, Outcome, Rows } from "./protocol.ts";
import { type BoundStatement, createControlStatement, isPreconditionFailure } from "./statement-compiler.ts";

/** Yields commands for the server, and is resumed with the outcome of each. */
export type CommandSequence<Result> = Generator<Command, Result, Outcome>;

const COMMIT = createControlStatement("commit");
const ROLLBACK = createControlStatement("rollback");

let nextId = 0;

/** The statements of one operation. It defers those without a result, so that they share a later round trip. */
export class Transaction {
  readonly #id = nextId++;
  readonly #server: string;
  /** If absent, each round trip is a transaction of its own. */
  readonly #begin: BoundStatement | undefined;
  #deferred: BoundStatement[] = [];
  #isOpen = false;
  /** The error that has aborted the transaction, unless a rollback to a savepoint has followed it. */
  #abortedBy: { error: unknown } | undefined;

  constructor(server: string, begin?: BoundStatement) {
    this.#server = server;
    this.#begin = begin;
  }

  defer(statement: BoundStatement): void {
    this.#deferred.push(statement);
  }

  /** Sends the deferred statements and then `statements`, and returns the results of `statements`. */
  *send(statements: BoundStatement[]): CommandSequence<Rows[]> {
    const begin = this.#isOpen ? undefined : this.#begin;
    const transaction = this.#begin && { id: this.#id, begins: !this.#isOpen, ends: false };
    this.#isOpen = Boolean(transaction);
    const results = yield* this.#sendCommand(
      [...(begin ? [begin] : []), ...this.#deferred, ...statements],
      transaction,
    );
    return results.slice(results.length - statements.length);
  }

  *commit(): CommandSequence<void> {
    // PostgreSQL would answer the `commit` of an aborted transaction with a rollback, and no error.
    if (this.#abortedBy) throw this.#abortedBy.error;
    if (this.#isOpen) yield* this.#end([...this.#deferred, COMMIT]);
    else if (this.#deferred.length > 0) yield* this.#sendCommand(this.#deferred, undefined);
  }

  /** It never fails: if the connection is lost, the server rolls back. */
  *rollBack(): CommandSequence<void> {
    try {
      if (this.#isOpen) yield* this.#end([ROLLBACK]);
    } catch {}
  }

  /** Discards the deferred statements, and sends `statements`, which roll back to a savepoint. */
  *rollBackTo(statements: BoundStatement[]): CommandSequence<void> {
    this.#deferred = [];
    this.#abortedBy = undefined;
    try {
      yield* this.send(statements);
    } catch {
      // `#abortedBy` is set, so the transaction cannot commit.
    }
  }

  #end(statements: BoundStatement[]): CommandSequence<unknown> {
    this.#isOpen = false;
    return this.#sendCommand(statements, { id: this.#id, begins: false, ends: true });
  }

  *#sendCommand(statements: BoundStatement[], transaction: Command["transaction"]): CommandSequence<Rows[]> {
    this.#deferred = [];
    try {
      const outcome = yield {
        statements: statements.map(({ name, sql, values }) => ({ name, sql, values })),
        transaction,
      };
      if (Array.isArray(outcome)) return outcome;
      const createError = isPreconditionFailure(outcome) && statements[outcome.statementIndex ?? -1]?.createError;
      throw createError ? createError() : translateFailure(outcome, this.#server);
    } catch (error) {
      this.#abortedBy ??= { error };
      throw error;
    }
  }
}
