import type pg from "pg";
import type { PreparedColumns } from "./command-submittable.ts";
import { openClient } from "./open-client.ts";
import { assertSessionMode } from "./pooler-mode.ts";
import type { ConnectionSettings } from "./protocol.ts";

/** A new connection has to prepare and plan each statement again. */
const IDLE_TIMEOUT_MS = 60_000;
const MIN_REPLANNING_ROWS = 500;

export interface Connection {
  client: pg.Client;
  prepared: PreparedColumns;
  isBroken: boolean;
  releasedAt: number;
  /** The number of rows that this process had inserted when the connection last discarded its plans. */
  plannedAtRowCount: number;
}

/** The worker's idle connections. It has no size limit, because the main thread limits the concurrent operations. */
export class Pool {
  readonly #settings: ConnectionSettings;
  /** Least recently used first. */
  readonly #idle: Connection[] = [];
  #insertedRowCount = 0;
  #poolerCheck: Promise<void> | undefined;

  constructor(settings: ConnectionSettings) {
    this.#settings = settings;
    setInterval(() => this.closeIdle(performance.now() - IDLE_TIMEOUT_MS), IDLE_TIMEOUT_MS / 4).unref();
  }

  acquire(): Connection | Promise<Connection> {
    for (let connection = this.#idle.pop(); connection; connection = this.#idle.pop()) {
      if (!connection.isBroken) return connection;
      this.release(connection);
    }
    return this.#connect();
  }

  countInsertedRows(rowCount: number): void {
    this.#insertedRowCount += rowCount;
  }

  /**
   * Whether `connection` should discard its plans, because the tables may have doubled in size. The server does that
   * only when it analyzes a table, which can be a minute after a burst of inserts.
   */
  takeReplanning(connection: Connection): boolean {
    if (this.#insertedRowCount < 2 * connection.plannedAtRowCount + MIN_REPLANNING_ROWS) return false;
    connection.plannedAtRowCount = this.#insertedRowCount;
    return true;
  }

  release(connection: Connection): void {
    connection.releasedAt = performance.now();
    if (connection.isBroken) connection.client.end().catch(() => {});
    else this.#idle.push(connection);
  }

  async closeIdle(releasedBefore = Infinity): Promise<void> {
    const expiredCount = this.#idle.findLastIndex(({ releasedAt }) => releasedAt < releasedBefore) + 1;
    await Promise.allSettled(this.#idle.splice(0, expiredCount).map(({ client }) => client.end()));
  }

  async #connect(): Promise<Connection> {
    const client = await openClient(this.#settings, "oc");
    const connection: Connection = {
      client,
      prepared: new Map(),
      isBroken: false,
      releasedAt: 0,
      plannedAtRowCount: this.#insertedRowCount,
    };
    client.on("error", () => (connection.isBroken = true));
    try {
      // Before the parameters are set, because a shared server connection would keep them for other programs.
      this.#poolerCheck ??= assertSessionMode(client, this.#settings);
      await this.#poolerCheck;
      const assignments = Object.entries(this.#settings.parameters).map(
        ([name, value]) => `set ${name} = ${client.escapeLiteral(String(value))}`,
      );
      await client.query(assignments.join("; "));
      return connection;
    } catch (error) {
      this.#poolerCheck = undefined;
      client.end().catch(() => {});
      throw error;
    }
  }
}
