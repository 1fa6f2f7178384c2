// Bounded reads and confined writes for files outside the host's stores.
import { constants, createWriteStream } from "node:fs";
import { type FileHandle, open, realpath, rename, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { OcError } from "@oc/core";
import { assertNoSymlinkParentsSync, isPathStrictlyInside } from "./files.ts";

export class FsSafeError extends OcError {
  override name = "FsSafeError";
}

const createTooLargeError = (maxBytes: number): Error =>
  new FsSafeError("too-large", `The file is over ${maxBytes} bytes`);

/** Opens a regular file for reading, without following a symbolic link in its last segment. */
export async function openLocalFileSafely({ filePath }: { filePath: string }) {
  const handle = await open(filePath, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const stat = await handle.stat();
  if (stat.isFile()) return { handle, stat, realPath: await realpath(filePath) };
  await handle.close();
  throw new FsSafeError("not-file", `${filePath} must be a regular file`);
}

export async function readFileHandleBounded(handle: FileHandle, maxBytes: number): Promise<Buffer> {
  const content = Buffer.concat(await handle.createReadStream({ end: maxBytes, start: 0, autoClose: false }).toArray());
  if (content.byteLength > maxBytes) throw createTooLargeError(maxBytes);
  return content;
}

/** Lets `write` create a temporary file, and renames it to `path`, which must be inside `rootDir`. */
export async function writeExternalFileWithinRoot(params: {
  rootDir: string;
  path: string;
  write(temporaryPath: string): Promise<unknown>;
}) {
  const path = resolve(params.rootDir, params.path);
  if (!isPathStrictlyInside(params.rootDir, path))
    throw new FsSafeError("outside-workspace", `${path} must be inside ${params.rootDir}`);
  assertNoSymlinkParentsSync({ rootDir: params.rootDir, targetPath: dirname(path) });
  const temporaryPath = join(dirname(path), `.${crypto.randomUUID()}-${basename(path)}`);
  try {
    const result = await params.write(temporaryPath);
    await rename(temporaryPath, path);
    return { path, result };
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

/** Returns a writer that is confined to `rootDir`. */
export async function root(rootDir: string) {
  return {
    create(path: string, content: AsyncIterable<Uint8Array>, { maxBytes = Infinity, mode = 0o600 } = {}) {
      async function* limitSize() {
        let size = 0;
        for await (const chunk of content) {
          size += chunk.byteLength;
          if (size > maxBytes) throw createTooLargeError(maxBytes);
          yield chunk;
        }
      }
      return writeExternalFileWithinRoot({
        rootDir,
        path,
        write: (file) => pipeline(limitSize, createWriteStream(file, { mode })),
      });
    },
  };
}
