import { OcError } from "../errors.ts";

/**
 * Decodes the content of the text file at `path` as UTF-8, without a byte order mark. With `isPrefix`, an incomplete
 * last character is dropped. Throws an error that names the file if it has another encoding, such as UTF-16 or Latin-1.
 */
export function decodeTextFile(path: string, bytes: Uint8Array, { isPrefix = false } = {}): string {
  try {
    // UTF-16 without a byte order mark is valid UTF-8, apart from its NUL bytes.
    if (!bytes.includes(0)) return new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: isPrefix });
  } catch {
    // Reported below.
  }
  throw new OcError("FILE_NOT_UTF8", `${path} is not UTF-8 text: it may be UTF-16 or Latin-1. Save it as UTF-8`);
}
