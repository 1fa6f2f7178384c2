import { findClusterStart, findHardBreak } from "./graphemes.ts";

const NEWLINE = 10;
const SPACE = 32;
const OPEN_PARENTHESIS = 40;
const CLOSE_PARENTHESIS = 41;

export const isWhitespace = (text: string, offset: number): boolean => /\s/.test(text.charAt(offset));

/** Finds the offset at which to end one chunk: its last newline, else its last whitespace, outside parentheses. */
export class BreakFinder {
  readonly #text: string;
  readonly #start: number;
  #depth = 0;
  #newline = 0;
  #space = 0;

  constructor(text: string, start: number) {
    this.#text = text;
    this.#start = start;
  }

  /** Scans a range in which a break is allowed. Ranges must be scanned in ascending order. */
  scan(from: number, to: number): this {
    const text = this.#text;
    let depth = this.#depth;
    let newline = this.#newline;
    let space = this.#space;
    for (let offset = from; offset < to; offset++) {
      const code = text.charCodeAt(offset);
      // Skips the characters between `)` and the no-break space. Literals are faster: the bundler turns constants into variables.
      if (code > 0x29 && code < 0xa0) continue;
      if (code === OPEN_PARENTHESIS) depth++;
      else if (depth > 0) depth -= code === CLOSE_PARENTHESIS ? 1 : 0;
      else if (code === NEWLINE) newline = offset;
      else if (code === SPACE || isWhitespace(text, offset)) space = offset;
    }
    this.#depth = depth;
    this.#newline = newline;
    this.#space = space;
    return this;
  }

  /** Returns the offset of the preferred whitespace in the scanned ranges, if there is any. */
  findWhitespaceBreak(): number | undefined {
    const text = this.#text;
    const start = this.#start;
    if (this.#newline > start) return this.#newline;
    // A space followed by a combining mark belongs to a grapheme cluster, so it cannot be dropped.
    const isDroppable = this.#space > start && isWholeCluster(text, this.#space);
    return isDroppable ? this.#space : undefined;
  }

  /** Returns the offset of the preferred whitespace, or else of a hard break within `capacity` code units. */
  findBreak(capacity: number): number {
    return this.findWhitespaceBreak() ?? findHardBreak(this.#text, this.#start, capacity);
  }
}

/** Whether the whitespace at `offset` is a grapheme cluster by itself, and so can be dropped. */
export function isWholeCluster(text: string, offset: number): boolean {
  if (text[offset] === "\n" || text[offset] === "\r") return true;
  const context = Math.max(0, offset - 2);
  return (
    findClusterStart(text, context, offset) === offset && findClusterStart(text, context, offset + 1) === offset + 1
  );
}

/** Normalizes a chunk limit. `NaN`, zero and negative values become `Infinity`. */
export function toLimit(limit: number): number {
  return limit > 0 ? Math.max(1, Math.floor(limit)) : Infinity;
}
