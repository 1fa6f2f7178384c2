import { link, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { decodeTextFile, errorCode } from "@oc/core";

/** Returns the file's trimmed text, or `undefined` if it does not exist. */
export async function readIfPresent(path: string): Promise<string | undefined> {
  try {
    return decodeTextFile(path, await readFile(path)).trim();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

export async function writePrivate(path: string, content: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFile(path, `${content}\n`, { mode: 0o600, flush: true });
}

/** Reads a file, creating it first if it is missing. Concurrent processes all read the first writer's complete text. */
export async function readOrCreate(path: string, createContent: () => string): Promise<string> {
  const existing = await readIfPresent(path);
  if (existing !== undefined) return existing;
  const tempPath = `${path}.${crypto.randomUUID()}`;
  try {
    await writePrivate(tempPath, createContent());
    await link(tempPath, path);
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  } finally {
    await rm(tempPath, { force: true });
  }
  return (await readFile(path, "utf8")).trim();
}
