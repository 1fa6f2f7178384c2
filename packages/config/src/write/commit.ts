import { randomUUID } from "node:crypto";
import { renameSync } from "node:fs";
import { rm, writeFile } from "node:fs/promises";
import { resolveRealPath } from "../paths.ts";
import type { FileChange } from "./plan.ts";

/** Stages every file and its backup, calls `assertUnchanged`, then renames them. A symbolic link remains one. */
export async function commitChanges(changes: FileChange[], assertUnchanged: () => void): Promise<void> {
  const backups = changes.flatMap(({ path, before }) => (before === null ? [] : { path: `${path}.bak`, text: before }));
  const files = changes.map(({ path, after }) => ({ path: resolveRealPath(path), text: after }));
  const staged = [...backups, ...files].map((file) => ({ ...file, temporary: `${file.path}.${randomUUID()}.tmp` }));
  try {
    for (const { temporary, text } of staged)
      await writeFile(temporary, text, { flag: "wx", mode: 0o600, flush: true });
    assertUnchanged();
    for (const { temporary, path } of staged) renameSync(temporary, path);
  } catch (error) {
    await Promise.allSettled(staged.map(({ temporary }) => rm(temporary)));
    throw error;
  }
}
