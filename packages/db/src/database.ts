import type { Operation } from "./operation.ts";

/**
 * Executes storage operations. Operations with the same `lane` (an ordering key) take effect in call order, awaited
 * or not. The connection is opened, and each schema is migrated, on first use.
 */
export interface Database extends AsyncDisposable {
  /** The path of the SQLite file. Undefined for PostgreSQL and for `":memory:"`. */
  readonly file?: string;
  /** Executes `operation` without blocking the event loop on a lock. It never throws synchronously. */
  run<Result>(operation: Operation<Result>, lane?: string): Promise<Result>;
  /** Executes `operation`, blocking for a bounded time. Inside another operation, it joins that transaction. */
  runSync<Result>(operation: Operation<Result>, lane?: string): Result;
  /**
   * Resolves when this process's completed writes are on disk, or returns `undefined` if they already are. Await it
   * before confirming a write to the outside. Rejects with `DB_UNAVAILABLE`. It is absent if no wait is needed or
   * configured: on PostgreSQL, in memory, and with the SQLite option `synchronous`.
   */
  flush?(): Promise<void> | undefined;
  /** Notifies the listeners of `topic` in every process. Call it after a write has settled. Delivery is best-effort. */
  notify(topic: string): void;
  /**
   * Calls `wake` after `notify(topic)`. Notifications may be coalesced or spurious. The subscription does not keep
   * the process alive. Returns the function that unsubscribes.
   */
  listen(topic: string, wake: () => void): () => void;
  /** Finishes and flushes accepted operations, then closes every connection. Later operations fail with `DB_CLOSED`. */
  close(): Promise<void>;
  /** Equivalent to `close()`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void>;
}

/** Receives each SQL statement and its bound values before execution. */
export type Trace = (sql: string, values: readonly unknown[]) => void;
