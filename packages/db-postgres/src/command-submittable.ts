import pg from "pg";
import { escapeNul, restoreNul } from "./nul.ts";
import type { PreparedStatement, Rows } from "./protocol.ts";
import { encodeTextArray } from "./text-array.ts";

interface Column {
  name: string;
  parse(text: string): unknown;
}

/** The result columns of the statements that one connection has prepared, by name. */
export type PreparedColumns = Map<string, Column[]>;

const { INT8, NUMERIC, TEXT } = pg.types.builtins;
const types = new pg.TypeOverrides();
types.setTypeParser(INT8, Number);
types.setTypeParser(NUMERIC, Number);
types.setTypeParser(TEXT, restoreNul);

// The type declarations of `pg` are wrong for `getTypeParser`, and lack `utils.prepareValue`.
const getTypeParser = (oid: number) => types.getTypeParser(oid) as unknown as Column["parse"];
const { prepareValue } = (pg as unknown as { utils: { prepareValue(value: unknown): Buffer | string | null } }).utils;

function encodeParameter(value: unknown): Buffer | string | null {
  const isTextArray = Array.isArray(value) && value.some((element) => typeof element === "string");
  return isTextArray ? encodeTextArray(value) : prepareValue(value);
}

/**
 * Executes several statements in one round trip; `pg` calls the `handle*` methods. It replaces `pg.Query`, which
 * describes the columns on every execution (doubling a statement's cost), and ends the transaction after each.
 */
export class CommandSubmittable implements pg.Submittable {
  /** `pg` wraps this to apply its timeout. */
  callback: (error?: Error) => void;
  /** The results of the statements that have completed. */
  readonly results: Rows[] = [];
  insertedRowCount = 0;
  readonly #statements: PreparedStatement[];
  readonly #values: (Buffer | string | null)[][];
  readonly #prepared: PreparedColumns;
  #rows: Rows["rows"] = [];
  #columns: Column[] | undefined;

  constructor(statements: PreparedStatement[], prepared: PreparedColumns, callback: CommandSubmittable["callback"]) {
    this.#statements = statements;
    this.#values = statements.map(({ values }) => values.map((value) => encodeParameter(escapeNul(value))));
    this.#prepared = prepared;
    this.callback = callback;
  }

  /** All messages come before one Sync, so the server skips the statements after one that fails. */
  submit(connection: pg.Connection): void {
    const parsedNames = new Set<string>();
    connection.stream.cork();
    for (const [index, { name, sql }] of this.#statements.entries()) {
      const isNew = !this.#prepared.has(name) && !parsedNames.has(name);
      if (isNew) {
        parsedNames.add(name);
        // A failed first execution may have left the statement prepared.
        connection.close({ type: "S", name }, true);
        connection.parse({ name, text: sql, types: [] }, true);
      }
      connection.bind({ statement: name, values: this.#values[index] }, true);
      if (isNew) connection.describe({ type: "P" }, true);
      connection.execute(null, true);
    }
    connection.sync();
    connection.stream.uncork();
  }

  handleRowDescription({ fields }: { fields: pg.FieldDef[] }): void {
    this.#columns = fields.map(({ name, dataTypeID }) => ({ name, parse: getTypeParser(dataTypeID) }));
  }

  handleDataRow({ fields }: { fields: (string | null)[] }): void {
    const row: Record<string, unknown> = {};
    this.#columns ??= this.#prepared.get(this.#currentName);
    this.#columns?.forEach(({ name, parse }, index) => {
      const text = fields[index] ?? null;
      row[name] = text === null ? null : parse(text);
    });
    this.#rows.push(row);
  }

  /** The command tag ends in the row count, if the command has one. */
  handleCommandComplete({ text }: { text: string }): void {
    this.#prepared.getOrInsert(this.#currentName, this.#columns ?? []);
    const changes = Number(text.slice(text.lastIndexOf(" ") + 1)) || 0;
    if (text.startsWith("INSERT")) this.insertedRowCount += changes;
    this.results.push({ rows: this.#rows, changes });
    this.#rows = [];
    this.#columns = undefined;
  }

  handleError(error: Error): void {
    this.callback(error);
  }

  handleReadyForQuery(): void {
    this.callback();
  }

  get #currentName(): string {
    return (this.#statements[this.results.length] as PreparedStatement).name;
  }
}
