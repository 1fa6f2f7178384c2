import { createReadStream, existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { text as readText } from "node:stream/consumers";
import { createZstdDecompress } from "node:zlib";
import { errorCode } from "@oc/core";

const SQLITE_HEADER = "SQLite format 3\0";
const OPENCLAW_ARCHIVE_DIRECTORY = "session-sqlite-import-archive";

/** Lists the existing `referencedPaths`, the transcripts in `directory`, and those that OpenClaw's own import moved. */
export async function listTranscriptFiles(directory: string, referencedPaths: string[]): Promise<string[]> {
  const files = referencedPaths.map((path) => resolve(directory, path)).filter((path) => existsSync(path));
  for (const searchDirectory of [
    directory,
    join(directory, OPENCLAW_ARCHIVE_DIRECTORY),
    join(directory, "..", OPENCLAW_ARCHIVE_DIRECTORY),
  ]) {
    const names = await readdir(searchDirectory).catch((error) =>
      errorCode(error) === "ENOENT" ? [] : Promise.reject(error),
    );
    files.push(
      ...names
        .filter((name) => /\.jsonl(?:\.|$)/.test(name) && !name.endsWith(".lock"))
        .sort()
        .map((name) => join(searchDirectory, name)),
    );
  }
  return [...new Set(files)];
}

/**
 * Yields lines as bytes, so that invalid UTF-8 affects one line. `readline` would also split
 * at U+2028, which JSON allows.
 */
export async function* splitLines(chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  let pendingChunks: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(0x0a); end >= 0; end = chunk.indexOf(0x0a, start)) {
      yield Buffer.concat([...pendingChunks, chunk.subarray(start, end)]);
      pendingChunks = [];
      start = end + 1;
    }
    pendingChunks.push(chunk.subarray(start));
  }
  yield Buffer.concat(pendingChunks);
}

export function readLines(path: string): AsyncIterable<Buffer> {
  const file = createReadStream(path);
  return splitLines(path.endsWith(".zst") ? file.compose(createZstdDecompress()) : file);
}

/** Whether `path` is a file that starts with SQLite's header. */
export async function isSqliteFile(path: string): Promise<boolean> {
  const header = await readText(createReadStream(path, { end: SQLITE_HEADER.length - 1 })).catch(() => "");
  return header === SQLITE_HEADER;
}

const decoder = new TextDecoder("utf-8", { fatal: true });

/**
 * Parses `bytes`, or returns `undefined` if they are blank. Unlike `JSON.parse`, its errors
 * quote no conversation text.
 */
export function parseJson(bytes: Buffer): unknown {
  try {
    const text = decoder.decode(bytes).trim();
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    throw new Error(`The content is not ${error instanceof SyntaxError ? "JSON" : "UTF-8"}; it may be truncated`);
  }
}
