import { errorCode } from "@oc/core";
import { type BatchMember, Operation } from "./operation.ts";
import type { Statements } from "./query.ts";

const MAX_ITEMS = 128;
const MAX_BYTES = 1024 * 1024;

function* getFirstResult<Result>(operation: Operation<Result[]>): Statements<Result> {
  return (yield* operation)[0] as Result;
}

/**
 * Returns an operation that a driver may combine with its neighbors in the lane. If the combined operation fails, each
 * member runs as `single`, so each call has its own result or error. The default `single` is a batch of one.
 */
export function batchable<Item, Result>(
  member: BatchMember<Item, Result>,
  single?: Operation<Result>,
): Operation<Result> {
  const batchMember = member as unknown as BatchMember<never, Result>;
  if (single) return new Operation(single.mode, single.schema, single.start, batchMember);
  const combined = member.combine([member.item]);
  return new Operation(combined.mode, combined.schema, () => getFirstResult(combined), batchMember);
}

/** Whether a batch that failed with `error` is known to have changed nothing, and its members may succeed alone. */
export function canRetryIndividually(error: unknown): boolean {
  const code = errorCode(error);
  return !code?.startsWith("DB_") || code === "DB_QUERY_FAILED";
}

/** Collects consecutive members for a driver. */
export class Batch {
  readonly #first: BatchMember<never, unknown>;
  readonly #items: never[];
  readonly #keys: Set<string | undefined>;
  #bytes: number;

  constructor(first: BatchMember<never, unknown>) {
    this.#first = first;
    this.#items = [first.item];
    this.#keys = new Set([first.key]);
    this.#bytes = first.bytes ?? 0;
  }

  get size(): number {
    return this.#items.length;
  }

  get bytes(): number {
    return this.#bytes;
  }

  /** Adds `operation` if it can be combined with the other members, and returns whether it did. */
  tryAdd({ batchMember: member }: Operation<unknown>): boolean {
    if (member?.combine !== this.#first.combine || member.group !== this.#first.group) return false;
    const bytes = this.#bytes + (member.bytes ?? 0);
    if (this.size === MAX_ITEMS || bytes > MAX_BYTES || (member.key !== undefined && this.#keys.has(member.key)))
      return false;
    this.#items.push(member.item);
    this.#keys.add(member.key);
    this.#bytes = bytes;
    return true;
  }

  toOperation(): Operation<unknown[]> {
    return this.#first.combine(this.#items);
  }
}
