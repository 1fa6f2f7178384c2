import {
  type Compilable,
  type OperationNode,
  type OperationNodeSource,
  type RootOperationNode,
  sql,
  type ValuesNode,
} from "kysely";
import type { Dialect } from "./dialect.ts";

const SQL_TYPES = { text: "text", integer: "bigint", real: "double precision" };

/** The prefix keeps these columns distinct from those of the query's tables. */
const toInputColumn = (name: string) => sql.ref(`input_${name}`);
const POSITION = sql.ref("ordinality");
const toSource = (node: OperationNode): OperationNodeSource => ({ toOperationNode: () => node });

/** Adds the table `input` to a statement for one row. An update or delete returns the positions of the matched input. */
function joinInput(node: RootOperationNode, input: OperationNode): RootOperationNode {
  if (node.kind === "InsertQueryNode") {
    const values = (node.values as ValuesNode).values[0]?.values as OperationNode[];
    const select = sql`select ${sql.join(values.map(toSource))} from ${toSource(input)} order by ${POSITION}`;
    return { ...node, values: select.toOperationNode() };
  }
  const returning = { kind: "ReturningNode", selections: [POSITION.toOperationNode()] };
  const source =
    node.kind === "UpdateQueryNode"
      ? { from: { kind: "FromNode", froms: [input] } }
      : { using: { kind: "UsingNode", tables: [input] } };
  return { returning, ...node, ...source } as RootOperationNode;
}

/** Creates `Dialect.joinRows`, which passes each column as an array, and joins the arrays with `unnest`. */
export function createRowJoiner(builder: Dialect["builder"]): NonNullable<Dialect["joinRows"]> {
  return (columns, arrays, build): Compilable<unknown> => {
    const names = Object.keys(columns);
    const typedArrays = Object.entries(columns).map(
      ([name, type]) => sql`${arrays[name]}::${sql.raw(SQL_TYPES[type])}[]`,
    );
    const aliases = names.map(toInputColumn);
    const input = sql`unnest(${sql.join(typedArrays)}) with ordinality as input (${sql.join(aliases)})`;
    const query = build(Object.fromEntries(names.map((name) => [name, toInputColumn(name)]))).compile();
    const joined = joinInput(query.query, input.toOperationNode());
    return { compile: () => builder.getExecutor().compileQuery(joined, query.queryId) };
  };
}
