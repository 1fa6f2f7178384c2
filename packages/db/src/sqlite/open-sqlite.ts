import { resolve } from "node:path";
import { type Logger, silentLogger } from "@oc/core";
import type { Database, Trace } from "../database.ts";
import { createClosedError, DatabaseError } from "../errors.ts";
import type { Operation } from "../operation.ts";
import { Topics } from "../topics.ts";
import { Checkpointer } from "./checkpointer.ts";
import { CommitQueue, getRetryDelayMs } from "./commit-queue.ts";
import { Connection } from "./connection.ts";
import { IN_MEMORY, LockedError, openFile } from "./file.ts";
import { WalSyncer } from "./wal-syncer.ts";
import { watchCommits } from "./watch-commits.ts";

export interface SqliteOptions {
  /**
   * By default a commit is synced to disk within 100 ms, and `flush` and `close` wait for that. With `normal` nothing
   * waits. With `full` every commit does, and blocks the event loop meanwhile.
   */
  synchronous?: "normal" | "full";
  /** The timeout for another process's lock, then `DB_BUSY`. Default 30,000; a sync call blocks for at most 5,000. */
  lockTimeoutMs?: number;
  /** Called with each statement and its values. */
  trace?: Trace;
  /** Receives a failure of the checkpoint thread. Default `silentLogger`. */
  logger?: Logger;
}

const MAX_BLOCKING_MS = 5000;

/** Opens the SQLite database at `path`, or `":memory:"`. The file and its directories are created on first use. */
export function openSqlite(path: string, options: SqliteOptions = {}): Database {
  const { synchronous, lockTimeoutMs = 30_000, trace, logger = silentLogger } = options;
  const file = path === IN_MEMORY ? path : resolve(path);
  let connection: Connection | undefined;
  let closing: Promise<void> | undefined;

  const connect = (): Connection => {
    connection ??= new Connection(openFile(file, synchronous), trace);
    return connection;
  };
  const createTimeoutError = (timeoutMs = lockTimeoutMs): DatabaseError =>
    new DatabaseError(
      "DB_BUSY",
      `Timed out after ${timeoutMs} ms (lockTimeoutMs) waiting for another process's lock on the database ${file}`,
    );
  const syncTimeoutMs = Math.min(lockTimeoutMs, MAX_BLOCKING_MS);
  const syncer = file === IN_MEMORY || synchronous === "full" ? undefined : new WalSyncer(file);
  const flush = synchronous === "normal" ? undefined : syncer?.flush.bind(syncer);
  const checkpointer = file === IN_MEMORY ? undefined : new Checkpointer(file, () => connect().countLogPages(), logger);
  const onCommit = (durationMs: number): Promise<void> | undefined => {
    syncer?.recordCommit();
    return checkpointer?.startIfDue(durationMs);
  };
  const queue = new CommitQueue({ connect, lockTimeoutMs, createTimeoutError, onCommit });
  const topics: Topics = new Topics(() => watchCommits(connect, topics.wakeAll));

  function executeAfterQueue<Result>(operation: Operation<Result>, lane: string | undefined): Result {
    try {
      queue.flushAll();
    } catch (lockedError) {
      if (operation.writes || queue.hasLane(lane)) throw lockedError;
    }
    const result = connect().execute(operation);
    if (operation.writes) syncer?.recordCommit();
    return result;
  }

  function closeDatabase(): Promise<void> {
    topics.close();
    closing ??= queue.idle().then(async () => {
      try {
        await flush?.();
      } finally {
        await syncer?.close();
        await checkpointer?.close();
        connection?.close();
      }
    });
    return closing;
  }

  return {
    file: file === IN_MEMORY ? undefined : file,

    run(operation, lane) {
      if (closing) return Promise.reject(createClosedError());
      if (operation.writes || connection?.inTransaction) return queue.add(operation, lane);
      queue.flushDue();
      if (queue.hasLane(lane)) return queue.add(operation, lane);
      try {
        return Promise.resolve(connect().execute(operation));
      } catch (error) {
        return error instanceof LockedError ? queue.add(operation, lane) : Promise.reject(error);
      }
    },

    runSync(operation, lane) {
      if (connection?.inTransaction) return connection.execute(operation);
      if (closing) throw createClosedError();
      let lockedSince: number | undefined;
      for (;;) {
        try {
          return executeAfterQueue(operation, lane);
        } catch (error) {
          if (!(error instanceof LockedError)) throw error;
        }
        lockedSince ??= performance.now();
        const waitedMs = performance.now() - lockedSince;
        if (waitedMs >= syncTimeoutMs) throw createTimeoutError(syncTimeoutMs);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, getRetryDelayMs(waitedMs));
      }
    },

    flush,
    notify: topics.wake,
    listen: topics.listen,

    close: closeDatabase,
    [Symbol.asyncDispose]: closeDatabase,
  };
}
