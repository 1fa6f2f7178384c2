// A backup is JSON Lines: a header, each table's header followed by its rows, each file's header followed by its
// chunks, and a checksum of the preceding lines. Format 1 has no files.
import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, writeFileSync } from "node:fs";
import { getErrorMessage, isRecord, OcError, trimToUndefined } from "@oc/core";

export type BackupErrorCode = `BACKUP_${"FILE_FAILED" | "NO_DATABASE" | "DAMAGED" | "TOO_NEW" | "TARGET_NOT_EMPTY"}`;

/** An error from `writeBackup` or `restoreBackup`. */
export class BackupError extends OcError<BackupErrorCode> {
  override name = "BackupError";
}

export const FORMAT = "oc-backup/2";
const SUPPORTED_FORMATS = ["oc-backup/1", FORMAT];
export const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 10;

export interface Header {
  format: string;
  /** The migration version of each schema, by schema name. */
  versions: Record<string, number>;
}

export interface TableHeader {
  table: string;
  columns: string[];
}

export interface FileHeader {
  /** A relative path with `/` separators, which starts with the `name` of a `FileSource`. */
  file: string;
  type: "file" | "directory" | "link";
  mode: number;
  mtimeMs: number;
  /** The content of a symbolic link. */
  target?: string;
}

/** The next bytes of the current file, as base64. */
export interface FileChunk {
  data: string;
}

/** A backup whose checksum and format have been verified. */
export interface VerifiedBackup {
  path: string;
  header: Header;
}

export interface BackupWriter {
  write(lines: Line[]): void;
  /** Writes the checksum, and syncs the file. */
  finish(): void;
}

/** A row is an array of its values in column order, with binary values as base64. */
export type Line = Header | TableHeader | unknown[] | FileHeader | FileChunk;

/** Runs `work`, and rethrows its file system errors as `BACKUP_FILE_FAILED` with `path` in the message. */
export function wrapFileErrors<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (cause) {
    throw new BackupError("BACKUP_FILE_FAILED", `Cannot use the backup ${path}: ${getErrorMessage(cause)}`, { cause });
  }
}

export function createWriter(path: string, descriptor: number): BackupWriter {
  const hash = createHash("sha256");
  return {
    write(lines) {
      const bytes = Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
      hash.update(bytes);
      wrapFileErrors(path, () => writeFileSync(descriptor, bytes));
    },
    finish: () => wrapFileErrors(path, () => writeFileSync(descriptor, `"${hash.digest("hex")}"\n`, { flush: true })),
  };
}

/** Yields each line with its newline. It is synchronous, because a transaction cannot await. */
function* readRawLines(path: string): Generator<Buffer> {
  const descriptor = wrapFileErrors(path, () => openSync(path, "r"));
  try {
    for (let pendingChunks: Buffer[] = []; ;) {
      const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
      let chunk = buffer.subarray(
        0,
        wrapFileErrors(path, () => readSync(descriptor, buffer)),
      );
      if (chunk.length === 0) return pendingChunks.length > 0 ? yield Buffer.concat(pendingChunks) : undefined;
      for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE)) {
        yield Buffer.concat([...pendingChunks, chunk.subarray(0, end + 1)]);
        pendingChunks = [];
        chunk = chunk.subarray(end + 1);
      }
      if (chunk.length > 0) pendingChunks.push(chunk);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Reads the whole file, and throws `BACKUP_DAMAGED` unless it is a backup whose checksum matches. */
function verifyChecksum(path: string): void {
  const hash = createHash("sha256");
  let previousLine: Buffer | undefined;
  for (const line of readRawLines(path)) {
    if (!previousLine && !line.subarray(0, 32).includes('"oc-backup/')) break;
    if (previousLine) hash.update(previousLine);
    previousLine = line;
  }
  if (previousLine?.equals(Buffer.from(`"${hash.digest("hex")}"\n`))) return;
  throw new BackupError(
    "BACKUP_DAMAGED",
    `${path} ${previousLine ? "is damaged or truncated" : "is not an oc backup"}. Nothing was restored`,
  );
}

/** Reads the whole backup at `path`. Throws `BACKUP_FILE_FAILED`, `BACKUP_DAMAGED` or `BACKUP_TOO_NEW`. */
export function verifyBackup(path: string): VerifiedBackup {
  verifyChecksum(path);
  const [first] = readLines(path);
  const header = first?.line as Header;
  if (!SUPPORTED_FORMATS.includes(header.format)) throw createTooNewError();
  return { path, header };
}

export const createTooNewError = (): BackupError =>
  new BackupError("BACKUP_TOO_NEW", "A newer release wrote this backup. Upgrade oc");

/** Whether `name` stays inside the directory that it is resolved against, on every platform. */
export const isSafeFileName = (name: string): boolean =>
  name.split(/[\\/]/).every((segment) => segment !== ".." && !segment.includes("\0"));

function parseLine(rawLine: Buffer): unknown {
  try {
    return JSON.parse(rawLine.toString());
  } catch {
    return undefined;
  }
}

const isHeader = (line: unknown): line is Header => isRecord(line) && isRecord(line.versions);
const isTableHeader = (line: unknown): line is TableHeader =>
  isRecord(line) &&
  typeof line.table === "string" &&
  Array.isArray(line.columns) &&
  line.columns.every(trimToUndefined);
const isFileHeader = (line: unknown): line is FileHeader =>
  isRecord(line) &&
  typeof line.file === "string" &&
  isSafeFileName(line.file) &&
  Number.isInteger(line.mode) &&
  Number.isFinite(line.mtimeMs) &&
  (line.type === "link" ? typeof line.target === "string" : line.type === "file" || line.type === "directory");

/** Parses and validates each line. A matching checksum is not enough: an editor of the file can recompute it. */
export function* readLines(path: string): Generator<{ line: Line; bytes: number }> {
  let lineNumber = 0;
  let columnCount = -1;
  let fileType: FileHeader["type"] | undefined;
  let hasReadChecksum = false;
  for (const rawLine of readRawLines(path)) {
    const line = parseLine(rawLine);
    if (isTableHeader(line)) columnCount = line.columns.length;
    const isRow = Array.isArray(line) && line.length === columnCount && line.every((value) => Object(value) !== value);
    if (isFileHeader(line)) fileType = line.type;
    const isChunk = fileType === "file" && isRecord(line) && typeof line.data === "string" && !("file" in line);
    const isContent = fileType ? isChunk || isFileHeader(line) : isRow || isTableHeader(line);
    const isValid = lineNumber++ === 0 ? isHeader(line) : isContent || typeof line === "string";
    if (hasReadChecksum || !isValid)
      throw new BackupError("BACKUP_DAMAGED", `${path} is damaged at line ${lineNumber}. Nothing was restored`);
    hasReadChecksum = typeof line === "string";
    if (!hasReadChecksum) yield { line: line as Line, bytes: rawLine.length };
  }
}
