// Writes a directory of fixtures with this release: node --conditions=@oc/source make-fixtures.ts <directory>
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { writeBackup } from "@oc/db/backup";
import { openPostgres } from "@oc/db-postgres";
import { schemas } from "@oc/runtime";
import { startPostgres } from "@oc/test-kit/postgres-server";
import { dumpPostgres } from "../src/dump-postgres.ts";
import { config, openStores, readContents, writeContents } from "./contents.ts";

const directory = resolve(process.argv[2]);
// A transcript records the working directory.
process.chdir("/");
const saveFixture = (name, content) => writeFileSync(join(directory, `${name}.gz`), gzipSync(content));
const stateDir = mkdtempSync(join(tmpdir(), "oc-fixture-"));
writeFileSync(join(stateDir, "openclaw.json"), JSON.stringify(config));
mkdirSync(directory, { recursive: true });

async function writeFixture(engine, database?) {
  const stores = openStores(stateDir, database);
  await writeContents(stores);
  saveFixture(`${engine}.json`, JSON.stringify(await readContents(stores)));
  if (!database) await writeBackup(stores.runtime.database, schemas, join(stateDir, "backup"));
  await stores.runtime.close();
}

await writeFixture("sqlite");
saveFixture("oc.sqlite", readFileSync(join(stateDir, "state/oc.sqlite")));
saveFixture("backup.jsonl", readFileSync(join(stateDir, "backup")));

const server = await startPostgres();
try {
  await writeFixture("postgres", openPostgres(server.url));
  saveFixture("postgres.sql", dumpPostgres(server.url));
} finally {
  await server.destroy();
  rmSync(stateDir, { recursive: true });
}
