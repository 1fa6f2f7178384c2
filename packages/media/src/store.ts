import { join, posix, win32 } from "node:path";
import { type Body, getBaseName } from "./download/body.ts";
import { createInvalidInputError } from "./errors.ts";
import { detectMime, extensionForMime, getExtension, getMimeFromName, SNIFF_BYTES } from "./mime.ts";
import type { SavedMedia, SaveOptions } from "./types.ts";

/** File systems allow a name 255 bytes, and the rest of an id takes up to 56. */
const MAX_STEM_BYTES = 190;

export function resolveMediaDirectory(mediaDir: string, subdir: string | undefined): string {
  const name = subdir ?? "inbound";
  if (win32.isAbsolute(name) || name.includes("\0") || name.split(/[\\/]/).includes(".."))
    throw createInvalidInputError(`subdir must be a relative path with no ".." part, not ${JSON.stringify(name)}`);
  return join(mediaDir, name);
}

function toSafeStem(fileName = ""): string {
  const safe = posix
    .parse(fileName.normalize())
    .name.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, "_")
    .replace(/^_+|(?<!_)_+$/g, "");
  const characters = [...safe].slice(0, 60);
  while (Buffer.byteLength(characters.join("")) > MAX_STEM_BYTES) characters.pop();
  return characters.join("");
}

/** Streams to a temporary file and renames it, so a failure leaves no file. */
export async function saveBody(directory: string, body: Body, { originalFilename }: SaveOptions): Promise<SavedMedia> {
  const { mkdir, rename, rm, writeFile } = process.getBuiltinModule("node:fs/promises");
  const uuid = crypto.randomUUID();
  const partial = join(directory, `.${uuid}.part`);
  const head: Uint8Array[] = [];
  let size = 0;

  async function* readAndMeasure(): AsyncGenerator<Uint8Array> {
    for await (const chunk of body.chunks) {
      if (size < SNIFF_BYTES) head.push(chunk);
      size += chunk.byteLength;
      yield chunk;
    }
  }

  await mkdir(directory, { recursive: true, mode: 0o700 });
  try {
    await writeFile(partial, readAndMeasure(), { flag: "wx" });
    const original = getBaseName(originalFilename ?? undefined);
    const contentType = await detectMime({
      buffer: Buffer.concat(head, Math.min(size, SNIFF_BYTES)),
      filePath: [body.mimeHints.filePath, original].find(getMimeFromName),
      headerMime: body.mimeHints.headerMime,
    });
    const originalExtension = /^\.[a-z\d]{1,16}$/.exec(getExtension(original ?? body.fileName))?.[0];
    const stem = toSafeStem(original);
    const id = `${stem && `${stem}---`}${uuid}${extensionForMime(contentType) ?? originalExtension ?? ""}`;
    const path = join(directory, id);
    await rename(partial, path);
    return { id, path, size, contentType, ...(body.fileName && { fileName: body.fileName }) };
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}
