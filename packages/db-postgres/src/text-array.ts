import pg from "pg";

const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const NULL_LENGTH = -1;

/**
 * Encodes a `text[]` parameter in PostgreSQL's binary format, which its `array_recv` defines. An array literal would
 * escape every quote of a JSON text, and the server would unescape it.
 */
export function encodeTextArray(texts: readonly (string | null | undefined)[]): Buffer {
  const textBytes = texts.reduce((total, text) => total + Buffer.byteLength(text ?? ""), 0);
  const buffer = Buffer.allocUnsafe(HEADER_BYTES + texts.length * LENGTH_BYTES + textBytes);
  // The dimension count, a flag that the server recomputes, the element type, the length and the lower bound.
  const header = [1, 0, pg.types.builtins.TEXT, texts.length, 1];
  let offset = header.reduce((start, field) => buffer.writeInt32BE(field, start), 0);
  for (const text of texts) {
    const byteLength = buffer.write(text ?? "", offset + LENGTH_BYTES);
    offset = buffer.writeInt32BE(typeof text === "string" ? byteLength : NULL_LENGTH, offset) + byteLength;
  }
  return buffer;
}
