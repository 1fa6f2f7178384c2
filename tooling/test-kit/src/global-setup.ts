import { reportMissingExecutable } from "./executables.ts";
import { startPostgres } from "./postgres-server.ts";

/** One server serves the whole run; each test gets a separate schema. */
export default async function setup(): Promise<(() => Promise<void>) | undefined> {
  const server = await startPostgres();
  if (server) process.env.OC_TEST_POSTGRES_URL = server.url;
  else reportMissingExecutable("PostgreSQL", "apt-get install postgresql, or brew install postgresql");
  return server?.destroy;
}
