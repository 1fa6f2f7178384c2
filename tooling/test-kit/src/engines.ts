import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Database } from "@oc/db";
import Sqlite from "better-sqlite3";
import pg from "pg";
import { describe, onTestFinished } from "vitest";
import { createTempDirectory } from "./directories.ts";
import { type OpenOptions, openDatabase } from "./open.ts";

/** An empty database that lasts for one test. */
export interface TestDatabase {
  /** A path or a URL, for `openDatabase` in a child process. */
  location: string;
  /** Opens another connection, as a further host would. It is closed when the test ends. */
  open(options?: OpenOptions): Database;
  /** Runs SQL directly, on a separate connection that lasts for the test. */
  sql(text: string): Promise<Record<string, unknown>[]>;
}

export interface Engine {
  name: "sqlite" | "postgres";
  create(): Promise<TestDatabase>;
}

function createTestDatabase(location: string, sql: TestDatabase["sql"]): TestDatabase {
  return {
    location,
    sql,
    open(options) {
      const db = openDatabase(location, options);
      onTestFinished(() => db.close());
      return db;
    },
  };
}

export const sqlite: Engine = {
  name: "sqlite",
  async create() {
    const path = join(createTempDirectory(), "test.sqlite");
    let handle: Sqlite.Database | undefined;
    onTestFinished(() => void handle?.close());
    return createTestDatabase(path, async (text) => {
      handle ??= new Sqlite(path);
      const statement = handle.prepare<[], Record<string, unknown>>(text);
      return statement.reader ? statement.all() : [{ ...statement.run() }];
    });
  },
};

export async function connectPostgres(url: string): Promise<TestDatabase> {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  return createTestDatabase(url, async (text) => (await client.query(text)).rows);
}

export const postgres: Engine = {
  name: "postgres",
  async create() {
    const schema = `test_${randomUUID().replaceAll("-", "")}`;
    const url = `${process.env.OC_TEST_POSTGRES_URL}?options=${encodeURIComponent(`-c search_path=${schema}`)}`;
    const database = await connectPostgres(url);
    await database.sql(`create schema ${schema}`);
    return database;
  },
};

export const hasPostgres: boolean = process.env.OC_TEST_POSTGRES_URL !== undefined;

/** Declares the same tests for each engine. */
export function describeEngines(declare: (engine: Engine) => void): void {
  describe("sqlite", () => declare(sqlite));
  describe.skipIf(!hasPostgres)("postgres", () => declare(postgres));
}
