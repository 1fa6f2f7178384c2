import { closeSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { errorCode, getErrorMessage } from "@oc/core";
import { BackupError, type BackupWriter, CHUNK_BYTES, type FileHeader, isSafeFileName } from "./file.ts";

/** A file or directory to back up. If `path` does not exist, it is omitted. */
export interface FileSource {
  /** Its relative path inside the backup, with `/` separators. */
  name: string;
  path: string;
}

export interface FileOptions {
  /** A path that several sources contain is written once, under the first. Symbolic links below `path` are stored as links. */
  sources: readonly FileSource[];
  /** Files and directories to omit. */
  excludedPaths?: readonly string[];
  /** Called after each file or link is written. */
  onWritten?(path: string): void;
  /** Called for each path that cannot be read, and is therefore omitted. */
  onSkipped(path: string, reason: string): void;
}

function resolveLinks(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

function writeContent(writer: BackupWriter, header: FileHeader, path: string, buffer: Buffer): void {
  using stack = new DisposableStack();
  const descriptor = stack.adopt(openSync(path, "r"), closeSync);
  writer.write([header]);
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer))
      writer.write([{ data: buffer.toString("base64", 0, size) }]);
  } catch (cause) {
    // The file cannot be skipped, because a part of it is in the backup.
    throw new BackupError("BACKUP_FILE_FAILED", `Cannot back up ${path}: ${getErrorMessage(cause)}`, { cause });
  }
}

/** Writes the files, directories and links of `sources`. Sockets, pipes and devices have no content, and are omitted. */
export function writeFiles(writer: BackupWriter, options: FileOptions): void {
  const { sources, excludedPaths = [], onWritten, onSkipped } = options;
  const visitedPaths = new Set(excludedPaths.map(resolveLinks));
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);

  function writeEntry(file: string, path: string): void {
    const stats = lstatSync(path);
    const header = { file, mode: stats.mode & 0o777, mtimeMs: stats.mtimeMs };
    if (stats.isDirectory()) {
      writer.write([{ ...header, type: "directory" }]);
      for (const name of readdirSync(path)) visitPath(`${file}/${name}`, join(path, name));
      return;
    }
    if (stats.isSymbolicLink()) writer.write([{ ...header, type: "link", target: readlinkSync(path) }]);
    else if (stats.isFile()) writeContent(writer, { ...header, type: "file" }, path, buffer);
    else return;
    onWritten?.(path);
  }

  function visitPath(file: string, path: string): void {
    if (visitedPaths.has(path)) return;
    try {
      if (isSafeFileName(file)) writeEntry(file, path);
      else onSkipped(path, 'its name in the backup would contain ".."');
    } catch (error) {
      if (error instanceof BackupError) throw error;
      if (errorCode(error) !== "ENOENT") onSkipped(path, getErrorMessage(error));
      else if (path.includes("\ufffd")) onSkipped(path, "its name is not UTF-8");
    }
  }

  for (const source of sources) {
    const path = resolveLinks(source.path);
    visitPath(source.name, path);
    visitedPaths.add(path);
  }
}
