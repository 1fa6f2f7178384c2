import { randomUUID } from "node:crypto";
import { startPostgres } from "@oc/test-kit/postgres-server";
import pg from "pg";
import { BenchError } from "./errors.ts";

type TempResource = { url: string } & AsyncDisposable;

export async function startTempServer(): Promise<TempResource> {
  const server = await startPostgres();
  if (server) return { url: server.url, [Symbol.asyncDispose]: server.destroy };
  throw new BenchError("BENCH_UNAVAILABLE", "PostgreSQL is not installed. Install it, or pass --postgres-url");
}

/** Creates a database on that server, so that each run starts empty and touches no existing data. */
export async function createTempDatabase(serverUrl: string): Promise<TempResource> {
  async function executeSql(sql: string): Promise<void> {
    const client = new pg.Client(serverUrl);
    await client.connect();
    await client.query(sql).finally(() => client.end());
  }

  const name = `oc_bench_${randomUUID().replaceAll("-", "")}`;
  await executeSql(`create database ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, [Symbol.asyncDispose]: () => executeSql(`drop database ${name} with (force)`) };
}
