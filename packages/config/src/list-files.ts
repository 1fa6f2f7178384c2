import { loadSource } from "./source.ts";

/** Returns the paths of the files that the config at `configPath` includes, at any depth. Throws if it is invalid. */
export function listIncludedFiles(configPath: string): string[] {
  const files = [...loadSource(configPath).includes.values()].flat();
  return [...new Set(files.map(({ path }) => path))];
}
