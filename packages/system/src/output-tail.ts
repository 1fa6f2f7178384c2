const isContinuationByte = (byte = 0): boolean => (byte & 0xc0) === 0x80;

/** Retains the last `maxBytes` of a stream. */
export class OutputTail {
  readonly #maxBytes: number;
  readonly #chunks: Buffer[] = [];
  #retainedBytes = 0;
  #totalBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  push(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#retainedBytes += chunk.length;
    this.#totalBytes += chunk.length;
    while (this.#retainedBytes - (this.#chunks[0]?.length ?? 0) > this.#maxBytes)
      this.#retainedBytes -= this.#chunks.shift()?.length ?? 0;
  }

  /** Decodes the retained bytes as UTF-8, starting at a character boundary. */
  read(): { text: string; droppedBytes: number } {
    const bytes = Buffer.concat(this.#chunks).subarray(Math.max(0, this.#retainedBytes - this.#maxBytes));
    let start = 0;
    while (this.#totalBytes > bytes.length && start < 3 && isContinuationByte(bytes[start])) start++;
    return { text: bytes.toString("utf8", start), droppedBytes: this.#totalBytes - bytes.length + start };
  }
}
