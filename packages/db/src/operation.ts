import type { Statements } from "./query.ts";
import type { SchemaDefinition } from "./schema-definition.ts";

/**
 * - `read`: one statement that reads.
 * - `snapshot`: several reads of one consistent snapshot.
 * - `write`: one statement that writes.
 * - `pipeline`: a transaction in one round trip. Only its last step may return results.
 * - `transaction`: any statements, executed atomically.
 * - `interactive`: a transaction that runs a caller's callback, which may join it with `runSync`.
 */
export type Mode = "read" | "snapshot" | "write" | "pipeline" | "transaction" | "interactive";

/** Describes how an operation can be combined with those that are queued next to it in its lane. */
export interface BatchMember<Item, Result> {
  /** Returns the operation that applies `items` in order, and returns the result of each. */
  combine(items: Item[]): Operation<Result[]>;
  item: Item;
  /** Only members with the same `combine` and `group` are combined. */
  group?: string;
  /** Members with the same `key` are never combined. */
  key?: string;
  /** The size of the item's data, which bounds a batch. */
  bytes?: number;
}

/** A unit of storage work, bound to its arguments. `yield*` includes it in another operation. */
export class Operation<Result> {
  readonly mode: Mode;
  /** The schema that must be migrated before the operation runs. */
  readonly schema: SchemaDefinition | undefined;
  readonly start: () => Statements<Result>;
  readonly batchMember: BatchMember<never, Result> | undefined;

  constructor(
    mode: Mode,
    schema: SchemaDefinition | undefined,
    start: () => Statements<Result>,
    batchMember?: BatchMember<never, Result>,
  ) {
    this.mode = mode;
    this.schema = schema;
    this.start = start;
    this.batchMember = batchMember;
  }

  get writes(): boolean {
    return this.mode !== "read" && this.mode !== "snapshot";
  }

  [Symbol.iterator](): Statements<Result> {
    return this.start();
  }
}
