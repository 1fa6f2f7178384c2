import { existsSync, readFileSync, statSync } from "node:fs";
import { decodeTextFile } from "@oc/core";

/** Returns a value that changes when `path` is written or replaced, or `undefined` if `path` is inaccessible. */
export function getFileVersion(path: string): string | undefined {
  try {
    // Most source directories do not exist, and `existsSync` reports that in a third of the time.
    if (!existsSync(path)) return undefined;
    const stats = statSync(path);
    return `${stats.ino}:${stats.size}:${stats.ctimeMs}`;
  } catch {
    return undefined;
  }
}

/** Reads a UTF-8 file. Throws if it is larger than `maxBytes`, or not a regular file: a FIFO would block. */
export function readTextFile(path: string, maxBytes: number): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error(`${path} is not a regular file`);
  if (stats.size > maxBytes) throw new Error(`${path} has ${stats.size} bytes, and the limit is ${maxBytes}`);
  return decodeTextFile(path, readFileSync(path));
}
