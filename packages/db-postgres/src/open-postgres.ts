import type { Database, DatabaseError, Operation, Trace } from "@oc/db";
import { createClosedError, Topics } from "@oc/db/driver";
import { describeServer, translateFailure } from "./errors.ts";
import { Notifier } from "./notifier.ts";
import { OperationCompiler } from "./operation-compiler.ts";
import type { Command, ConnectionSettings } from "./protocol.ts";
import { Scheduler, type Settle } from "./scheduler.ts";
import type { CommandSequence } from "./transaction.ts";
import { Bridge } from "./worker-bridge.ts";

export interface PostgresOptions {
  /** The pool size. Further operations are queued. Default 10. */
  maxConnections?: number;
  /** The timeout for opening a connection, then `DB_UNAVAILABLE`. Default 10,000. */
  connectTimeoutMs?: number;
  /** The timeout for another transaction's lock, then `DB_BUSY`. Default 30,000. */
  lockTimeoutMs?: number;
  /** The timeout for one statement, then `DB_BUSY`. Default 60,000. */
  statementTimeoutMs?: number;
  /** The idle time after which the server ends a suspended host's transaction and frees its locks. Default 15,000. */
  idleInTransactionTimeoutMs?: number;
  /** Called with each statement and its values. */
  trace?: Trace;
}

/**
 * A statement is planned once, for indexes, as on SQLite. Otherwise the plan that suits a nearly empty table would be
 * kept while the table grows. A disabled method inflates cost estimates, which would start the JIT compiler.
 */
const FIXED_PARAMETERS = {
  default_transaction_isolation: "read committed",
  plan_cache_mode: "force_generic_plan",
  enable_seqscan: "off",
  enable_bitmapscan: "off",
  enable_hashjoin: "off",
  enable_mergejoin: "off",
  enable_sort: "off",
  enable_material: "off",
  max_parallel_workers_per_gather: 0,
  jit: "off",
};

/** Added to client timeouts, so that the server's timeout fires first. After it, the server counts as unreachable. */
const NETWORK_GRACE_MS = 5000;

/**
 * Opens the PostgreSQL database at `postgres://user:password@host:5432/name`. It connects on first use.
 * Throws `DB_OPEN_FAILED` if `url` is malformed.
 */
export function openPostgres(url: string, options: PostgresOptions = {}): Database {
  const server = describeServer(url);
  const { maxConnections = 10, connectTimeoutMs = 10_000, statementTimeoutMs = 60_000 } = options;
  const settings: ConnectionSettings = {
    url,
    connectTimeoutMs,
    commandTimeoutMs: statementTimeoutMs + NETWORK_GRACE_MS,
    parameters: {
      ...FIXED_PARAMETERS,
      statement_timeout: statementTimeoutMs,
      lock_timeout: options.lockTimeoutMs ?? 30_000,
      idle_in_transaction_session_timeout: options.idleInTransactionTimeoutMs ?? 15_000,
    },
  };
  const compiler = new OperationCompiler(server, options.trace);
  const scheduler = new Scheduler(maxConnections, startOperation);
  let bridge: Bridge | undefined;
  let closing: Promise<void> | undefined;
  /** Jobs that were queued when a connection attempt failed reject with its error, without a timeout each. */
  let lastConnectFailure: { at: number; error: DatabaseError } | undefined;

  const topics: Topics = new Topics(() => {
    connect().startListening();
    return () => bridge?.stopListening();
  });

  function connect(): Bridge {
    if (bridge?.isAlive) return bridge;
    bridge = new Bridge(
      settings,
      2 * connectTimeoutMs + settings.commandTimeoutMs + NETWORK_GRACE_MS,
      notifier.receive,
    );
    if (topics.hasListeners) bridge.startListening();
    return bridge;
  }

  function runCommands<Result>(commands: CommandSequence<Result>, settle: Settle<Result>): void {
    function advanceSequence(resume: () => IteratorResult<Command, Result>): void {
      let step: IteratorResult<Command, Result>;
      try {
        step = resume();
      } catch (error) {
        settle({ error });
        return;
      }
      if (step.done) settle({ result: step.value });
      else sendCommand(step.value);
    }

    function sendCommand(command: Command): void {
      try {
        connect().send(command, (outcome) => {
          if (!Array.isArray(outcome) && outcome.during !== "query")
            lastConnectFailure = { at: performance.now(), error: translateFailure(outcome, server) };
          advanceSequence(() => commands.next(outcome));
        });
      } catch (error) {
        advanceSequence(() => commands.throw(error));
      }
    }

    advanceSequence(() => commands.next());
  }

  function startOperation(operation: Operation<unknown>, queuedAt: number, settle: Settle<unknown>): void {
    if (lastConnectFailure && lastConnectFailure.at > queuedAt) settle({ error: lastConnectFailure.error });
    else runCommands(compiler.compileOperation(operation), settle);
  }

  function scheduleOperation<Result>(
    operation: Operation<Result>,
    lane: string | undefined,
    settle: Settle<Result>,
  ): void {
    if (closing) throw createClosedError();
    scheduler.add({ operation, lane, queuedAt: performance.now(), settle: settle as Settle<unknown> });
  }

  const run: Database["run"] = (operation, lane) =>
    new Promise((resolve, reject) =>
      scheduleOperation(operation, lane, (outcome) =>
        "error" in outcome ? reject(outcome.error) : resolve(outcome.result),
      ),
    );

  const notifier = new Notifier(run, topics);

  function closeDatabase(): Promise<void> {
    topics.close();
    notifier.flush();
    closing ??= scheduler.idle().then(() => bridge?.close());
    return closing;
  }

  return {
    run,
    notify: notifier.notify,
    listen: topics.listen,

    runSync<Result>(operation: Operation<Result>, lane?: string): Result {
      let outcome: Parameters<Settle<Result>>[0] | undefined;
      const settle: Settle<Result> = (settled) => {
        outcome = settled;
      };
      const outerTransaction = compiler.currentTransaction;
      if (outerTransaction === undefined) scheduleOperation(operation, lane, settle);
      else runCommands(compiler.compileOperation(operation, outerTransaction), settle);
      scheduler.startReadyJobs();
      // Delivering every reply lets async transactions finish and release the locks that this call may be waiting for.
      while (!outcome) connect().receiveReplySync();
      if ("error" in outcome) throw outcome.error;
      return outcome.result;
    },

    close: closeDatabase,
    [Symbol.asyncDispose]: closeDatabase,
  };
}
