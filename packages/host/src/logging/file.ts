import { appendFileSync, closeSync, fstatSync, mkdirSync, openSync, renameSync } from "node:fs";
import { dirname } from "node:path";
import { errorCode } from "@oc/core";

const MAX_ROTATED_FILES = 5;
/** The file is then opened again, so that a host follows its rotation by another process. */
const OPEN_DURATION_MS = 1000;

interface FileSettings {
  path: string;
  maxBytes: number;
}

function rotateFiles(path: string): void {
  for (let index = MAX_ROTATED_FILES; index > 0; index--) {
    try {
      renameSync(index > 1 ? `${path}.${index - 1}` : path, `${path}.${index}`);
    } catch (error) {
      if (errorCode(error) !== "ENOENT") throw error;
    }
  }
}

interface OpenFile {
  path: string;
  descriptor: number;
  size: number;
  timer: NodeJS.Timeout;
}

/** Appends each line at once, so that a crash loses none. */
export class LogFile {
  #open: OpenFile | undefined;

  appendLine({ path, maxBytes }: FileSettings, line: string): void {
    const byteCount = Buffer.byteLength(line);
    const exceedsLimit = ({ size }: OpenFile): boolean => size > 0 && size + byteCount > maxBytes;
    let file = this.#open;
    if (file?.path !== path || exceedsLimit(file)) file = this.#reopen(path);
    if (exceedsLimit(file)) {
      rotateFiles(path);
      file = this.#reopen(path);
    }
    appendFileSync(file.descriptor, line);
    file.size += byteCount;
  }

  #reopen(path: string): OpenFile {
    this.close();
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const descriptor = openSync(path, "a", 0o600);
    const timer = setTimeout(this.close, OPEN_DURATION_MS).unref();
    this.#open = { path, descriptor, size: fstatSync(descriptor).size, timer };
    return this.#open;
  }

  /** A later line opens the file again. */
  readonly close = (): void => {
    if (!this.#open) return;
    const { timer, descriptor } = this.#open;
    this.#open = undefined;
    clearTimeout(timer);
    try {
      closeSync(descriptor);
    } catch {
      // The descriptor is released even then, and an exception in the timer would end the process.
    }
  };
}
