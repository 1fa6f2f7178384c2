import { constants } from "node:fs";
import { type FileHandle, open, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Env, errorCode, isPathInside, resolveUserPath } from "@oc/core";
import { createTooLargeError, LocalMediaAccessError } from "./errors.ts";
import { detectMime, SNIFF_BYTES } from "./mime.ts";
import type { FetchedMedia, LocalAccess } from "./types.ts";

/** Returns the directories that files may be read from when the caller passes no `localRoots`. */
export const getDefaultLocalRoots = (stateDir: string): string[] =>
  ["tmp", "media", "canvas", "workspace", "sandboxes"].map((name) => join(stateDir, name));
const INBOUND = /^media:\/\/inbound\//i;

export interface LocalDeps {
  stateDir: string;
  env: Env;
}

function toPath(source: string, inbound: string, env: Env, workspaceDir: string | undefined): string {
  if (/^file:/i.test(source)) {
    try {
      return fileURLToPath(source);
    } catch (cause) {
      throw new LocalMediaAccessError("invalid-file-url", `${source} is not the URL of a file on this machine`, {
        cause,
      });
    }
  }
  if (INBOUND.test(source)) {
    const id = process.getBuiltinModule("node:querystring").unescape(source.replace(INBOUND, ""));
    if (/^(?!\.\.?$)[^\\/]+$/.test(id)) return join(inbound, id);
  } else if (source && !/^[a-z][a-z\d+.-]+:\/\//i.test(source)) {
    return resolveUserPath(source, env, workspaceDir && resolveUserPath(workspaceDir, env));
  }
  throw new LocalMediaAccessError(
    "invalid-path",
    "The source must be a path, an http(s) or file URL, or media://inbound/<id>",
  );
}

/** Resolves links in as much of `path` as exists, so that an error does not reveal what exists outside the roots. */
async function resolveLinks(path: string): Promise<string> {
  const parent = dirname(path);
  return realpath(path).catch(async () => (parent === path ? path : join(await resolveLinks(parent), basename(path))));
}

async function assertInsideRoots(path: string, roots: readonly string[], displayPath: string): Promise<void> {
  const resolved = await Promise.all(roots.map(resolveLinks));
  if (resolved.some((root) => dirname(root) === root))
    throw new LocalMediaAccessError("invalid-root", "localRoots must not contain the file system's root");
  if (!resolved.some((root) => isPathInside(root, path)))
    throw new LocalMediaAccessError(
      "path-not-allowed",
      `${displayPath} is not under an allowed directory. Add its directory to localRoots`,
    );
}

async function openFile(path: string): Promise<FileHandle> {
  try {
    // Links are already resolved, so a link here was created after the check. A FIFO must not block the open.
    return await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (cause) {
    const code = errorCode(cause);
    if (code === "ENOENT" || code === "ENOTDIR" || code === "ELOOP")
      throw new LocalMediaAccessError("not-found", `There is no file at ${path}`, { cause });
    throw new LocalMediaAccessError("invalid-path", `Cannot open ${path}: ${code}`, { cause });
  }
}

/** Reads a file inside the allowed roots. `getMaxBytes` returns the size limit for its type. */
export async function readLocal(
  { stateDir, env }: LocalDeps,
  source: string,
  { localRoots, workspaceDir, readFile }: LocalAccess,
  getMaxBytes: (contentType: string | undefined) => number,
): Promise<FetchedMedia> {
  const inbound = join(stateDir, "media", "inbound");
  const filePath = toPath(source, inbound, env, workspaceDir);
  if (filePath.includes("\0") || filePath.length > 4096)
    throw new LocalMediaAccessError("invalid-path", "The path is too long, or contains a NUL character");
  const fileName = basename(filePath);
  const path = localRoots === "any" ? filePath : await resolveLinks(filePath);
  if (localRoots !== "any") {
    const roots = localRoots?.filter((root) => root.trim()).map((root) => resolveUserPath(root, env));
    await assertInsideRoots(path, [...(roots ?? getDefaultLocalRoots(stateDir)), inbound], filePath);
  } else if (!readFile) {
    throw new LocalMediaAccessError(
      "unsafe-bypass",
      'localRoots "any" requires a readFile function. Pass one, or list the roots',
    );
  }

  if (readFile) {
    const buffer = await readFile(path);
    return { buffer, contentType: await detectMime({ buffer, filePath }), fileName };
  }

  await using file = await openFile(path);
  const stats = await file.stat();
  if (!stats.isFile()) throw new LocalMediaAccessError("not-file", `${filePath} is not a regular file`);
  const { buffer: head } = await file.read({ buffer: Buffer.alloc(Math.min(stats.size, SNIFF_BYTES)), position: 0 });
  const contentType = await detectMime({ buffer: head, filePath });
  if (stats.size > getMaxBytes(contentType)) throw createTooLargeError(filePath, getMaxBytes(contentType));
  return { buffer: stats.size > head.length ? await file.readFile() : head, contentType, fileName };
}
