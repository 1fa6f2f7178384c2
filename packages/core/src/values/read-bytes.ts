/**
 * Reads `source` until it ends or exceeds `maxBytes`, and then cancels it. A result longer than `maxBytes` means that
 * the limit was exceeded.
 */
export async function readBytesUpTo(source: AsyncIterable<Uint8Array> | null, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source ?? []) {
    chunks.push(chunk);
    size += chunk.byteLength;
    if (size > maxBytes) break;
  }
  return Buffer.concat(chunks);
}
