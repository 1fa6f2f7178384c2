import { createHash } from "node:crypto";
import { constants, createReadStream, existsSync, globSync, lstatSync, readdirSync, statSync } from "node:fs";
import { access, copyFile, readlink, symlink, utimes } from "node:fs/promises";
import { dirname, join, relative, resolve, sep } from "node:path";
import { errorCode } from "@oc/core";
import { createConflictError, SkipError, UnreadableError } from "../errors.ts";
import type { RecordWriter, WritePlan } from "../record-writer.ts";
import type { Reporter } from "../reporter.ts";
import type { ConfigFiles, Locations } from "./config-files.ts";
import { createFile } from "./create-file.ts";
import { isInside, resolveLinks } from "./paths.ts";

const createUnreadableError = (error: unknown): UnreadableError =>
  new UnreadableError(`It cannot be read (${errorCode(error)})`);

/** Lists the files and links below `dataDirectories`, relative to the source. Only a link at the top is followed. */
export function listDataFiles(directory: string, dataDirectories: string[], reporter: Reporter): string[] {
  function listDirectory(path: string): string[] {
    try {
      return readdirSync(join(directory, path), { withFileTypes: true }).flatMap((entry) =>
        entry.isDirectory() ? listDirectory(join(path, entry.name)) : join(path, entry.name),
      );
    } catch (error) {
      reporter.skipOrRethrow("files", path, createUnreadableError(error));
      return [];
    }
  }
  return dataDirectories
    .filter((path) => existsSync(join(directory, path)))
    .flatMap((path) => (statSync(join(directory, path)).isDirectory() ? listDirectory(path) : path));
}

/** Reports what the import does not read, so that the operator can copy the files of a plugin that needs them. */
export function reportOtherFiles(directory: string, { paths, dataDirectories }: ConfigFiles, reporter: Reporter): void {
  const readNames = new Set(["state", "agents", ...paths, ...dataDirectories].map((path) => path.split(sep)[0]));
  for (const name of readdirSync(directory).filter((candidate) => !readNames.has(candidate)))
    reporter.skip("files", name, "Only the config, workspaces, skills and media are copied");
  for (const path of globSync("agents/*/sessions/sessions.json", { cwd: directory }))
    reporter.skip("files", path, "It has the sessions of an older release: use oc sessions import --agent <id> <path>");
  for (const path of globSync("agents/*/agent/auth-profiles.json", { cwd: directory }))
    reporter.skip("files", path, "It has the credentials of an older release: use oc auth add");
}

async function hashFile(path: string): Promise<string> {
  const digest = createHash("sha256");
  for await (const chunk of createReadStream(path)) digest.update(chunk);
  return digest.digest("hex");
}

async function planLink(sourcePath: string, targetPath: string, copiedPaths: string[]): Promise<WritePlan> {
  const destination = resolve(dirname(sourcePath), await readlink(sourcePath));
  // A link to a copied file must lead to the copy, and any other must keep its destination.
  const isCopied = copiedPaths.some((path) => isInside(destination, path));
  const newText = isCopied ? relative(dirname(sourcePath), destination) || "." : destination;
  const existing = lstatSync(targetPath, { throwIfNoEntry: false });
  if (!existing) return () => createFile(targetPath, (temporaryPath) => symlink(newText, temporaryPath));
  if (existing.isSymbolicLink() && (await readlink(targetPath)) === newText) return "existing";
  throw createConflictError();
}

async function planCopy(sourcePath: string, targetPath: string): Promise<WritePlan> {
  const stats = statSync(sourcePath);
  if (!stats.isFile()) throw new SkipError("It is not a regular file");
  await access(sourcePath, constants.R_OK).catch((error) => Promise.reject(createUnreadableError(error)));
  const existing = lstatSync(targetPath, { throwIfNoEntry: false });
  if (existing) {
    if (existing.isFile() && (await hashFile(targetPath)) === (await hashFile(sourcePath))) return "existing";
    throw createConflictError();
  }
  return () =>
    createFile(targetPath, async (temporaryPath) => {
      await copyFile(sourcePath, temporaryPath, constants.COPYFILE_FICLONE);
      // Media expires by its modification time.
      await utimes(temporaryPath, stats.atime, stats.mtime);
    });
}

/** Copies `paths` to the same relative paths in the target. A link is copied as a link. */
export async function importDataFiles(
  writer: RecordWriter,
  { directory, stateDir }: Locations,
  dataDirectories: string[],
  paths: string[],
): Promise<void> {
  const copiedPaths = dataDirectories.map((path) => join(directory, path));
  for (const path of paths) {
    const sourcePath = join(directory, path);
    const targetPath = join(stateDir, path);
    await writer.importRecord("files", path, async () => {
      try {
        if (isInside(resolveLinks(dirname(targetPath)), resolveLinks(directory)))
          throw new SkipError("A link in the target leads into the source");
        const isLink = lstatSync(sourcePath).isSymbolicLink();
        return await (isLink ? planLink(sourcePath, targetPath, copiedPaths) : planCopy(sourcePath, targetPath));
      } catch (error) {
        throw errorCode(error) === "ENOTDIR" ? createConflictError() : error;
      }
    });
  }
}
