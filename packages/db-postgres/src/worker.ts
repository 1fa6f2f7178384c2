// The worker thread that owns every connection. It executes commands; operations stay on the main thread.
import { parentPort, workerData } from "node:worker_threads";
import pg from "pg";
import { CommandSubmittable } from "./command-submittable.ts";
import { startListener } from "./listener.ts";
import { SetupError } from "./open-client.ts";
import { type Connection, Pool } from "./pool.ts";
import type { Command, Failure, Outcome, Reply, Request, WorkerSetup } from "./protocol.ts";

const { settings, port, replies } = workerData as WorkerSetup;

const pool = new Pool(settings);
const transactions = new Map<number, Connection>();

function createFailure(during: Failure["during"], error: unknown, statementIndex?: number): Failure {
  const { message } = (error instanceof AggregateError ? error.errors[0] : error) as Error;
  return { during, message, sqlState: error instanceof pg.DatabaseError ? error.code : undefined, statementIndex };
}

/** Read-only (25006) is fatal too: the connection stays read-only, but a new one may reach a writable server. */
function isFatalConnectionError(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || error.severity !== "ERROR" || error.code === "25006";
}

function sendCommand(connection: Connection, { statements }: Command): Promise<Outcome> {
  return new Promise<Outcome>((resolve) => {
    const submittable = new CommandSubmittable(statements, connection.prepared, (error) => {
      pool.countInsertedRows(submittable.insertedRowCount);
      if (error && isFatalConnectionError(error)) connection.isBroken = true;
      resolve(error ? createFailure("query", error, submittable.results.length) : submittable.results);
    });
    connection.client.query(submittable);
  }).catch((error: unknown) => createFailure("query", error));
}

async function executeCommand(command: Command): Promise<Outcome> {
  const { transaction } = command;
  let connection: Connection | undefined;
  try {
    connection = transaction && !transaction.begins ? transactions.get(transaction.id) : await pool.acquire();
  } catch (error) {
    return createFailure(error instanceof SetupError ? "setup" : "connect", error);
  }
  if (!connection) return createFailure("query", new Error("the transaction's connection was lost"));

  if ((transaction?.begins ?? true) && pool.takeReplanning(connection))
    await connection.client.query("discard plans").catch(() => (connection.isBroken = true));
  const outcome = await sendCommand(connection, command);
  if (transaction?.ends && !Array.isArray(outcome) && !connection.isBroken)
    await connection.client.query("rollback").catch(() => (connection.isBroken = true));
  if (transaction && !transaction.ends && !connection.isBroken) transactions.set(transaction.id, connection);
  else {
    if (transaction) transactions.delete(transaction.id);
    pool.release(connection);
  }
  return outcome;
}

let stopListening: (() => void) | undefined;

port.on("message", async (request: Request) => {
  if (request === "listen") {
    stopListening ??= startListener(settings, (notification) => parentPort?.postMessage(notification));
    return;
  }
  if (request === "unlisten") {
    stopListening?.();
    stopListening = undefined;
    return;
  }
  if (request === "close") {
    await pool.closeIdle();
    port.close();
    return;
  }
  port.postMessage({ id: request.id, outcome: await executeCommand(request.command) } satisfies Reply);
  Atomics.add(replies, 0, 1);
  Atomics.notify(replies, 0);
});
