import {
  closeSync,
  fsyncSync,
  futimesSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { getErrorMessage } from "@oc/core";
import { BackupError, type FileHeader, readLines, type VerifiedBackup } from "./file.ts";
import { syncDirectory } from "./sync-directory.ts";

/** A file that is written under a temporary name, so that an interrupted restore leaves no truncated file at `path`. */
interface OpenFile {
  path: string;
  partialPath: string;
  descriptor: number;
  mtimeMs: number;
}

/** Restores the files of a backup. It never replaces a file, and `rollBack` removes what it has created. */
export class FileRestorer {
  /** The files and links that were created. */
  readonly restoredPaths: string[] = [];
  /** The files and links that already existed, and were left unchanged. */
  readonly keptPaths: string[] = [];
  readonly #backup: VerifiedBackup;
  readonly #createdDirectories: string[] = [];
  readonly #createdLinks = new Set<string>();
  #openFile: OpenFile | undefined;

  constructor(backup: VerifiedBackup) {
    this.#backup = backup;
  }

  /**
   * Restores each entry to the absolute path that `resolvePath` returns for its name, and skips it for `undefined`.
   * Throws `BACKUP_FILE_FAILED` or `BACKUP_DAMAGED`.
   */
  restore(resolvePath: (name: string) => string | undefined): void {
    let path: string | undefined;
    try {
      for (const { line } of readLines(this.#backup.path)) {
        if ("file" in line) {
          this.#finishFile();
          path = resolvePath(line.file);
          if (path) this.#createEntry(path, line);
        } else if ("data" in line && this.#openFile) {
          writeFileSync(this.#openFile.descriptor, Buffer.from(line.data, "base64"));
        }
      }
      this.#finishFile();
      for (const directory of new Set(this.restoredPaths.map(dirname))) syncDirectory(directory);
    } catch (cause) {
      if (cause instanceof BackupError) throw cause;
      throw new BackupError("BACKUP_FILE_FAILED", `Cannot restore ${path}: ${getErrorMessage(cause)}`, { cause });
    }
  }

  rollBack(): void {
    if (this.#openFile) {
      closeSync(this.#openFile.descriptor);
      rmSync(this.#openFile.partialPath, { force: true });
    }
    for (const path of [...this.restoredPaths, ...this.#createdDirectories])
      rmSync(path, { recursive: true, force: true });
  }

  #createEntry(path: string, { type, mode, mtimeMs, target = "" }: FileHeader): void {
    this.#assertOutsideLinks(path);
    if (lstatSync(path, { throwIfNoEntry: false })) {
      if (type !== "directory") this.keptPaths.push(path);
      return;
    }
    const createdDirectory = mkdirSync(type === "directory" ? path : dirname(path), { recursive: true, mode: 0o700 });
    if (createdDirectory) this.#createdDirectories.push(createdDirectory);
    if (type === "link") {
      symlinkSync(target, path);
      this.#createdLinks.add(path);
      this.restoredPaths.push(path);
    } else if (type === "file") {
      const partialPath = `${dirname(path)}/.oc-restore-${crypto.randomUUID()}`;
      this.#openFile = { path, partialPath, descriptor: openSync(partialPath, "wx", mode & 0o777), mtimeMs };
    }
  }

  /** `writeBackup` does not follow links, so an entry below one was added to write outside its directory. */
  #assertOutsideLinks(path: string): void {
    for (let child = path; dirname(child) !== child; child = dirname(child)) {
      if (this.#createdLinks.has(dirname(child)))
        throw new BackupError("BACKUP_DAMAGED", `${this.#backup.path} has an entry below the link ${dirname(child)}`);
    }
  }

  #finishFile(): void {
    if (!this.#openFile) return;
    const { path, partialPath, descriptor, mtimeMs } = this.#openFile;
    // Media retention is based on the modification time.
    futimesSync(descriptor, new Date(), new Date(mtimeMs));
    fsyncSync(descriptor);
    renameSync(partialPath, path);
    this.restoredPaths.push(path);
    this.#openFile = undefined;
    closeSync(descriptor);
  }
}
