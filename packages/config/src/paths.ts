import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, relative, resolve, sep } from "node:path";

/** Resolves symbolic links in as much of `path` as exists. */
export function resolveRealPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : resolve(resolveRealPath(dirname(path)), basename(path));
  }
}

export function isInside(baseDirectory: string, path: string): boolean {
  const relativePath = relative(resolveRealPath(baseDirectory), resolveRealPath(path));
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}
