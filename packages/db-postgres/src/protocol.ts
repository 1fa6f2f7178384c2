import type { MessagePort } from "node:worker_threads";

export interface ConnectionSettings {
  url: string;
  connectTimeoutMs: number;
  /** The client's timeout for a command, after which the connection is closed. */
  commandTimeoutMs: number;
  /** The server parameters that each connection sets. */
  parameters: Record<string, string | number>;
}

/** The `workerData` that the main thread passes to the worker. */
export interface WorkerSetup {
  settings: ConnectionSettings;
  port: MessagePort;
  /** Counts replies, so that a blocked main thread can wait for the next. */
  replies: Int32Array;
}

export interface PreparedStatement {
  /** A digest of `sql`. The statement is prepared once per connection. */
  name: string;
  sql: string;
  values: unknown[];
}

/** The statements of one round trip. Outside a transaction they are atomic. */
export interface Command {
  statements: PreparedStatement[];
  /** The commands of one transaction share a connection, from the one with `begins` to the one with `ends`. */
  transaction?: { id: number; begins: boolean; ends: boolean };
}

export interface Rows {
  rows: Record<string, unknown>[];
  changes: number;
}

export interface Failure {
  /** `connect` means that the command was never sent. `setup` is a connection that is unusable as configured. */
  during: "connect" | "setup" | "query";
  message: string;
  /** The server's SQLSTATE; absent when the connection itself failed. */
  sqlState?: string;
  /** The index of the statement that failed. The server has skipped the later ones. */
  statementIndex?: number;
}

export type Outcome = Rows[] | Failure;

export type Request = { id: number; command: Command } | "listen" | "unlisten" | "close";

/** The `NOTIFY` channel of all topics. The payload is the sender's id, a space and the topic. */
export const CHANNEL = "oc";

/** A message without `payload` means that listening has just started, so any notification may have been missed. */
export interface NotificationMessage {
  payload?: string;
}

export interface Reply {
  id: number;
  outcome: Outcome;
}
