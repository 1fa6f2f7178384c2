import { execFileSync } from "node:child_process";
import { globSync } from "node:fs";

/** Dumps the database at `url` without psql's commands and the schema name, so any client can load it into any schema. */
export function dumpPostgres(url: string): string {
  const [executable = "pg_dump"] = globSync("/usr/lib/postgresql/*/bin/pg_dump");
  const dump = execFileSync(executable, ["--inserts", "--no-owner", url], { encoding: "utf8" });
  return dump.replace(/^(\\|SET |SELECT pg_catalog\.set_config).*/gm, "").replaceAll("public.", "");
}
