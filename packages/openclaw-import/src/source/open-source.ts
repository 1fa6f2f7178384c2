import { existsSync, globSync, mkdtempDisposableSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { errorCode, normalizeAgentId } from "@oc/core";
import type { Reporter } from "../reporter.ts";
import { openSourceDatabase, type SourceDatabase } from "./source-database.ts";

export const SHARED_DATABASE_PATH = join("state", "openclaw.sqlite");

export interface SourceAgent {
  id: string;
  database: SourceDatabase;
  /** The directories that may contain its cold transcript archives. */
  archiveDirectories: string[];
}

/** The validated copies of a state directory's databases. Disposal deletes them. */
export interface Source extends Disposable {
  shared: SourceDatabase | undefined;
  agents: SourceAgent[];
}

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "ESRCH";
  }
}

/** Deletes the copies that a killed import of this user has left, which contain credentials. */
function removeStaleCopies(): void {
  for (const name of globSync("oc-openclaw-import-*", { cwd: tmpdir() })) {
    const path = join(tmpdir(), name);
    const isOwned = statSync(path, { throwIfNoEntry: false })?.uid === (process.getuid?.() ?? 0);
    if (isOwned && hasExited(Number(name.split("-")[3]))) rmSync(path, { recursive: true, force: true });
  }
}

/** Returns each agent's database path. The default path wins, because a copied directory has stale absolute paths. */
function findAgentDatabases(
  directory: string,
  shared: SourceDatabase | undefined,
  reporter: Reporter,
): Map<string, string> {
  const defaultPaths = globSync("agents/*/agent/openclaw-agent.sqlite", { cwd: directory }).sort();
  const paths = new Map(defaultPaths.map((path) => [basename(dirname(dirname(path))), join(directory, path)]));
  const rows = shared?.select<{ agent_id: string; path: string }>("agent_databases", "ORDER BY last_seen_at DESC");
  for (const row of rows ?? []) {
    const path = resolve(directory, row.path);
    if (paths.has(row.agent_id)) {
      if (path !== paths.get(row.agent_id) && !row.path.endsWith("openclaw-agent.sqlite"))
        reporter.skip("sessions", path, "Only one database of each agent is read");
    } else if (existsSync(path)) paths.set(row.agent_id, path);
    else reporter.skip("sessions", path, "This agent database is registered, but does not exist");
  }
  return paths;
}

/** Copies and validates every database in `directory`. Rejects with an `ImportError` that names the file. */
export async function openSource(directory: string, reporter: Reporter): Promise<Source> {
  removeStaleCopies();
  using stack = new DisposableStack();
  const { path: copyDirectory } = stack.use(
    mkdtempDisposableSync(join(tmpdir(), `oc-openclaw-import-${process.pid}-`)),
  );
  const sharedPath = join(directory, SHARED_DATABASE_PATH);
  const shared = existsSync(sharedPath)
    ? stack.use(await openSourceDatabase(sharedPath, "shared", join(copyDirectory, "shared.sqlite")))
    : undefined;
  const agents: SourceAgent[] = [];
  for (const [name, path] of findAgentDatabases(directory, shared, reporter)) {
    const database = stack.use(await openSourceDatabase(path, "agent", join(copyDirectory, `${agents.length}.sqlite`)));
    const sessionDirectories = [join(dirname(path), "..", "sessions"), join(directory, "agents", name, "sessions")];
    const archiveDirectories = [...sessionDirectories, dirname(path)].map((parent) => join(parent, "cold"));
    agents.push({ id: normalizeAgentId(name), database, archiveDirectories });
  }
  const resources = stack.move();
  return { shared, agents, [Symbol.dispose]: () => resources.dispose() };
}
