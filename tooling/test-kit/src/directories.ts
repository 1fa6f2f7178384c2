import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const repositoryRoot: string = resolve(import.meta.dirname, "../../..");

/** Creates a directory with `files` outside the repository, and removes it when the test ends. An object is written as JSON. */
export function createTempDirectory(files: Record<string, string | Uint8Array | object> = {}): string {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), "oc-test-")));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const path = join(directory, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(
      path,
      typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
  return directory;
}
