import { findBreak } from "../markdown/chunk.ts";

/** Buffers streamed text, and emits it in blocks that end at a paragraph once they have `minChars`. */
export class EmbeddedBlockChunker {
  bufferedText = "";
  readonly #limits: { minChars: number; maxChars: number };

  constructor(limits = { minChars: 1, maxChars: Infinity }) {
    this.#limits = limits;
  }

  append(text: string): void {
    this.bufferedText += text;
  }

  reset(): void {
    this.bufferedText = "";
  }

  hasBuffered(): boolean {
    return this.bufferedText !== "";
  }

  /** The emitted blocks, concatenated, equal the appended text. `force` also emits an incomplete block. */
  drain({ force, emit }: { force: boolean; emit(block: string): void }): void {
    const { minChars, maxChars } = this.#limits;
    while (this.hasBuffered()) {
      const text = this.bufferedText;
      const paragraphEnd = text.slice(0, maxChars).lastIndexOf("\n\n") + 2;
      const length =
        force || text.length > maxChars
          ? findBreak(text, Math.max(1, maxChars))
          : paragraphEnd > Math.max(1, minChars)
            ? paragraphEnd
            : 0;
      if (length === 0) return;
      this.bufferedText = text.slice(length);
      emit(text.slice(0, length));
    }
  }
}
