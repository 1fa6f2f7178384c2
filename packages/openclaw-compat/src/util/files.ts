// Helpers for the small files in which a channel stores credentials and cursors.
import { lstatSync, mkdirSync, readFileSync, renameSync, type Stats, statSync, writeFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { basename, dirname, join, resolve, sep } from "node:path";
import { errorCode, OcError, resolveUserPath as resolveFrom } from "@oc/core";

export const resolveUserPath = (path: string): string => (path?.trim() ? resolveFrom(path, process.env) : "");

const createFileError = (path: string, requirement: string): OcError =>
  new OcError("FILE_REFUSED", `${path} must be ${requirement}`);

/** Throws `FILE_REFUSED` for a symbolic link, a directory or a device. */
export function statRegularFileSync(filePath: string): { missing: boolean; stat?: Stats } {
  const stat = lstatSync(filePath, { throwIfNoEntry: false });
  if (stat && !stat.isFile()) throw createFileError(filePath, "a regular file");
  return { missing: !stat, stat };
}

export function readRegularFileSync({ filePath, maxBytes = Infinity }: { filePath: string; maxBytes?: number }) {
  const { stat } = statRegularFileSync(filePath);
  if (stat && stat.size > maxBytes) throw createFileError(filePath, `at most ${maxBytes} bytes`);
  return { buffer: readFileSync(filePath), stat };
}

export const readRegularFile = async (params: Parameters<typeof readRegularFileSync>[0]) => readRegularFileSync(params);

/** Writes atomically, through a temporary file, with mode 0600. */
function writePrivateFile(path: string, text: string | Uint8Array): void {
  const temporaryPath = `${path}.${crypto.randomUUID()}.part`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(temporaryPath, text, { mode: 0o600, flush: true });
  renameSync(temporaryPath, path);
}

export function privateFileStoreSync(directory: string): { writeText(name: string, text: string): void } {
  return {
    writeText(name, text) {
      if (!isPathStrictlyInside(directory, resolve(directory, name)))
        throw createFileError(name, `inside ${directory}`);
      assertNoSymlinkParentsSync({ rootDir: directory, targetPath: dirname(resolve(directory, name)) });
      writePrivateFile(resolve(directory, name), text);
    },
  };
}

export async function writeJsonFileAtomically(path: string, value: unknown): Promise<void> {
  writePrivateFile(path, `${JSON.stringify(value, null, 2)}\n`);
}

const readJsonFile = (filePath: string): unknown =>
  JSON.parse(new TextDecoder().decode(readRegularFileSync({ filePath }).buffer));

/** `value` is `fallback` if the file is missing, is a symbolic link or is not valid JSON. */
export async function readJsonFileWithFallback(
  path: string,
  fallback: unknown,
): Promise<{ value: unknown; exists: boolean }> {
  try {
    return { value: readJsonFile(path) ?? fallback, exists: true };
  } catch (error) {
    return { value: fallback, exists: errorCode(error) !== "ENOENT" };
  }
}

export const isPathStrictlyInside = (directory: string, path: string): boolean =>
  resolve(path) !== resolve(directory) && resolve(path).startsWith(join(resolve(directory), sep));
export const fileExists = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
export const statRegularFile = async (path: string) => statRegularFileSync(path);
export const ensureDir = async (path: string): Promise<void> => void (await mkdir(path, { recursive: true }));
export const unlinkIfExists = async (path?: string | null): Promise<void> =>
  path ? rm(path, { force: true }).catch(() => {}) : undefined;

export async function replaceFileAtomic(params: {
  filePath: string;
  content: string | Uint8Array;
  beforeRename?(paths: { filePath: string }): unknown;
}): Promise<void> {
  await params.beforeRename?.(params);
  writePrivateFile(params.filePath, params.content);
}

/** Returns `undefined` if the file is missing, is a symbolic link or is not valid JSON. */
export function loadJsonFile(path: string): unknown {
  try {
    return readJsonFile(path);
  } catch {
    return undefined;
  }
}

/** Throws `FILE_REFUSED` if a path segment between `rootDir` and `targetPath` is a symbolic link. */
export function assertNoSymlinkParentsSync({ rootDir, targetPath }: { rootDir: string; targetPath: string }): void {
  const isBelowRoot = (path: string): boolean => path !== resolve(rootDir) && path !== dirname(path);
  for (let path = resolve(targetPath); isBelowRoot(path); path = dirname(path))
    if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) throw createFileError(path, "no symbolic link");
}

export const assertNoSymlinkParents = async (params: Parameters<typeof assertNoSymlinkParentsSync>[0]) =>
  assertNoSymlinkParentsSync(params);

/** Returns the last segment of `fileName`, without control characters or those that Windows reserves. */
export function sanitizeUntrustedFileName(fileName: string, fallback = "file"): string {
  const name = basename(fileName.replaceAll("\\", "/"))
    .replace(/[\p{Cc}<>:"|?*]/gu, "")
    .trim();
  return /^\.*$/.test(name) ? fallback : name.slice(0, 200);
}

export const sanitizeTempFileName = (fileName: string): string =>
  sanitizeUntrustedFileName(fileName, "download.bin").replace(/[^\w.-]+/g, "-");
