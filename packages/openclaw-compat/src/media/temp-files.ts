import { mkdir, mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sanitizeTempFileName } from "../util/files.ts";

export interface WorkspaceOptions {
  rootDir: string;
  prefix: string;
}

/** Creates a private temporary directory. File names are reduced to one safe segment. */
async function tempWorkspace({ rootDir, prefix }: WorkspaceOptions) {
  await mkdir(rootDir, { recursive: true, mode: 0o700 });
  const { path: dir, remove } = await mkdtempDisposable(join(rootDir, sanitizeTempFileName(prefix)));
  const path = (name: string): string => join(dir, sanitizeTempFileName(name));
  async function write(name: string, content: string | Uint8Array): Promise<string> {
    await writeFile(path(name), content, { mode: 0o600 });
    return path(name);
  }
  return {
    dir,
    path,
    write,
    writeText: write,
    read: (name: string) => readFile(path(name)),
    cleanup: remove,
    [Symbol.asyncDispose]: remove,
  };
}

export async function withTempWorkspace<Result>(
  options: WorkspaceOptions,
  task: (workspace: Awaited<ReturnType<typeof tempWorkspace>>) => Promise<Result>,
): Promise<Result> {
  const workspace = await tempWorkspace(options);
  return Promise.try(task, workspace).finally(workspace.cleanup);
}

export function createTempExports(getTempDirectory: () => string) {
  return {
    tempWorkspace,
    withTempWorkspace,
    withTempDownloadPath: (
      { prefix, fileName = "download.bin", tmpDir }: { prefix: string; fileName?: string; tmpDir?: string },
      task: (path: string) => Promise<unknown>,
    ) => withTempWorkspace({ rootDir: tmpDir ?? getTempDirectory(), prefix }, ({ path }) => task(path(fileName))),
  };
}
