import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";

/** Creates `path` by a rename, so that a killed import leaves no partial file. `write` receives the temporary path. */
export async function createFile(path: string, write: (temporaryPath: string) => Promise<void>): Promise<void> {
  const temporaryPath = `${path}.oc-import`;
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await rm(temporaryPath, { force: true });
  await write(temporaryPath);
  await rename(temporaryPath, path);
}
