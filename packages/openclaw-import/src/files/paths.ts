import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";

/** Whether `path` is `directory` or below it. Symbolic links are not resolved. */
export function isInside(path: string, directory: string): boolean {
  const relativePath = relative(directory, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}

/** Resolves the symbolic links in the part of `path` that exists. */
export function resolveLinks(path: string): string {
  if (existsSync(path) || dirname(path) === path) return realpathSync(path);
  return join(resolveLinks(dirname(path)), basename(path));
}
