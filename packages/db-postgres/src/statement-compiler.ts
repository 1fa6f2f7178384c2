import { hash } from "node:crypto";
import type { Trace } from "@oc/db";
import { type CompiledQuery, createPostgresDialect, type Dialect, type Statement } from "@oc/db/driver";
import type { Failure, PreparedStatement, Rows } from "./protocol.ts";

/** A required statement that matches no row casts this text to an integer, which aborts the transaction. */
const PRECONDITION_MARKER = "oc: a precondition does not hold";

/** A statement for the server, with the error for its failed precondition. */
export type BoundStatement = PreparedStatement & Pick<Statement, "createError">;

type NamedQuery = CompiledQuery & { name: string };

/** A name always means the same SQL, so a server connection that another process has used cannot confuse them. */
const getStatementName = (sql: string): string => `oc_${hash("sha256", sql).slice(0, 32)}`;

export const createControlStatement = (sql: string): BoundStatement => ({
  name: getStatementName(sql),
  sql,
  values: [],
});

export const isPreconditionFailure = ({ message }: Failure): boolean => message.includes(PRECONDITION_MARKER);

function requireRow(sql: string): string {
  const withRows = sql.startsWith("select") ? sql : `${sql} returning 1`;
  return `with matched as (${withRows}) select (case when count(*) = 0 then '${PRECONDITION_MARKER}' end)::integer from matched`;
}

/** Returns what the generator that yielded `statement` expects. */
export function toResult({ resultMode, rows: input }: Statement, { rows, changes }: Rows): unknown {
  if (resultMode === "all") return rows;
  if (resultMode === "first") return rows[0];
  if (!input) return changes;
  const matchedPositions = new Set(rows.map((row) => row.ordinality));
  return input.map((_, index) => matchedPositions.has(index + 1));
}

/** Compiles each query once, and binds its arguments. */
export class StatementCompiler {
  readonly dialect: Dialect = createPostgresDialect();
  readonly #queries = new WeakMap<object, NamedQuery>();
  readonly #requiredQueries = new WeakMap<object, NamedQuery>();
  readonly #trace: Trace | undefined;

  constructor(trace: Trace | undefined) {
    this.#trace = trace;
  }

  bind({ query, args, rows, createError }: Statement): BoundStatement {
    const { name, sql, bind } = (createError ? this.#requiredQueries : this.#queries).getOrInsertComputed(query, () => {
      const compiled = query.compile(this.dialect);
      const text = createError ? requireRow(compiled.sql) : compiled.sql;
      return { name: getStatementName(text), sql: text, bind: compiled.bind };
    });
    const values = bind(args, rows);
    this.#trace?.(sql, values);
    return { name, sql, values, createError };
  }
}
