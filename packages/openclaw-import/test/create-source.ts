import { createHash } from "node:crypto";
import { copyFileSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { createTempDirectory } from "@oc/test-kit";

export const RELEASES = ["2026.7.2-beta.5", "2026.9.6"];
export const SESSION_KEY = "agent:main:irc:direct:ada";
export const DATABASE_PATHS = { shared: "state/openclaw.sqlite", agent: "agents/main/agent/openclaw-agent.sqlite" };

export function writeFiles(directory, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(join(directory, name), content);
  }
}

/**
 * Creates a home with a `.openclaw` from a release's dumps, followed by the SQL in `shared` and `agent`. All rows are
 * in the write-ahead logs, as OpenClaw leaves them.
 */
export function createSource({ release = "2026.9.6", files = {}, ...extraSql } = {}) {
  const home = createTempDirectory();
  const directory = join(home, ".openclaw");
  for (const [role, path] of Object.entries(DATABASE_PATHS)) {
    const scratchPath = join(createTempDirectory(), "scratch.sqlite");
    using database = new DatabaseSync(scratchPath);
    const dump = readFileSync(join(import.meta.dirname, "fixtures", `${release}.${role}.sql`), "utf8");
    database.exec("PRAGMA synchronous = off; PRAGMA journal_mode = wal; PRAGMA wal_autocheckpoint = 0");
    database.exec(`BEGIN; ${dump} ${extraSql[role] ?? ""}; COMMIT`);
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    for (const suffix of ["", "-wal"]) copyFileSync(scratchPath + suffix, join(directory, path + suffix));
  }
  writeFiles(directory, files);
  return { directory, stateDir: join(home, ".oc"), env: { HOME: home } };
}

/** Returns the hash and modification time of each file below `directory`. */
export function snapshotFiles(directory) {
  return globSync(["**/*", ".env"], { cwd: directory }).map((name) => {
    const stats = statSync(join(directory, name));
    return [
      name,
      stats.mtimeMs,
      stats.isFile() &&
        createHash("sha256")
          .update(readFileSync(join(directory, name)))
          .digest("hex"),
    ];
  });
}

export const countImported = (report) => Object.values(report.counts).reduce((sum, { imported }) => sum + imported, 0);

/** Returns the reason for each skipped name. */
export const getSkipReasons = (report) =>
  Object.fromEntries(report.skipped.flatMap(({ names, reason }) => names.map((name) => [name, reason])));

/** Returns SQL that appends `count` messages to the transcript `current`, from `seq` 5. */
export const buildAppendSql = (count) => `
  WITH RECURSIVE serials(n) AS (SELECT 5 UNION ALL SELECT n + 1 FROM serials WHERE n < ${count + 4})
  INSERT INTO transcript_events (session_id, seq, event_json) SELECT 'current', n,
    json_object('type', 'message', 'id', 'e' || n, 'message', json_object('role', 'user', 'content', 'text ' || n))
    FROM serials;`;
