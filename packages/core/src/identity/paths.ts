import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { trimToUndefined } from "../values/strings.ts";

export type Env = Readonly<Record<string, string | undefined>>;

function getHomeDirectory(env: Env): string {
  return (
    trimToUndefined(env.OPENCLAW_HOME) ?? trimToUndefined(env.HOME) ?? trimToUndefined(env.USERPROFILE) ?? homedir()
  );
}

/** Returns the absolute form of a user's `path`: trimmed, with a leading `~` expanded, resolved against `base`. */
export function resolveUserPath(path: string, env: Env, base = "."): string {
  return resolve(
    base,
    path.trim().replace(/^~(?=$|[\\/])/, () => getHomeDirectory(env)),
  );
}

/** Returns `OPENCLAW_STATE_DIR`, else `~/.oc`. It does not create the directory. */
export function resolveStateDir(env: Env): string {
  return resolveUserPath(trimToUndefined(env.OPENCLAW_STATE_DIR) ?? join("~", ".oc"), env);
}

/** Whether `path` is `directory` or below it. The comparison is textual, so both must be absolute real paths. */
export function isPathInside(directory: string, path: string): boolean {
  return (path + sep).startsWith(directory + sep);
}
