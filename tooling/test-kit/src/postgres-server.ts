import { execFile, execFileSync } from "node:child_process";
import { chownSync, globSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { findExecutable, findFreePort } from "./executables.ts";

export interface PostgresServer {
  url: string;
  stop(): Promise<void>;
  /** Starts it again on the same port and data. */
  start(): Promise<void>;
  /** Stops it, if it runs, and removes its data. */
  destroy(): Promise<void>;
}

/** PostgreSQL does not run as root. */
function getUnprivilegedUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const readId = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: readId("-u"), gid: readId("-g") };
}

/**
 * A throwaway server on loopback, or `undefined` where PostgreSQL is not installed.
 * `wrapper` is a command prefix that runs as root, in the parent directory of `data`.
 */
export async function startPostgres(wrapper: string[] = []): Promise<PostgresServer | undefined> {
  const initdb = findExecutable("initdb", globSync("/usr/lib/postgresql/*/bin"));
  if (!initdb) return undefined;

  const directory = mkdtempSync(join(tmpdir(), "oc-postgres-"));
  const user = getUnprivilegedUser();
  if (user) chownSync(directory, user.uid, user.gid);
  const getExecutablePath = (executable: string): string => join(dirname(realpathSync(initdb)), executable);
  const options = { cwd: directory, env: { LC_ALL: "C", PATH: process.env.PATH } };
  const runExecutable = async (executable: string, ...args: string[]): Promise<void> => {
    await promisify(execFile)(getExecutablePath(executable), ["-D", "data", ...args], { ...user, ...options });
  };
  const runWrapped = async (executable: string, ...args: string[]): Promise<void> => {
    const dropRoot = user
      ? ["setpriv", `--reuid=${user.uid}`, `--regid=${user.gid}`, "--clear-groups"]
      : ["unshare", "--map-user=1", "--map-group=1"];
    const [first = "", ...rest] = [...wrapper, ...dropRoot, getExecutablePath(executable), "-D", "data", ...args];
    await promisify(execFile)(first, rest, options);
  };

  const port = await findFreePort();
  const settings = `-p ${port} -h 127.0.0.1 -k '' -c fsync=off -c max_connections=300`;
  const startServer = (): Promise<void> =>
    (wrapper.length > 0 ? runWrapped : runExecutable)("pg_ctl", "-l", "log", "-o", settings, "start");
  const stopServer = (): Promise<void> => runExecutable("pg_ctl", "-m", "fast", "stop");
  await runExecutable("initdb", "--username=oc", "--auth=trust", "--encoding=UTF8", "--no-sync");
  await startServer();
  return {
    url: `postgres://oc@127.0.0.1:${port}/postgres`,
    start: startServer,
    stop: stopServer,
    destroy: () =>
      stopServer()
        .catch(() => {})
        .then(() => rmSync(directory, { recursive: true })),
  };
}
