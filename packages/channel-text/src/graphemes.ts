/** Below this code point, only CR LF forms a multi-character grapheme cluster. */
const FIRST_JOINING = 0x300;

let segmenter: Intl.Segmenter | undefined;

/** Returns the start of the grapheme cluster that contains `offset`, but not less than `start`. */
export function findClusterStart(text: string, start: number, offset: number): number {
  if (text.charCodeAt(offset - 1) < FIRST_JOINING && text.charCodeAt(offset) < FIRST_JOINING) {
    return offset > start && text.startsWith("\r\n", offset - 1) ? offset - 1 : offset;
  }
  // Constructing a segmenter takes milliseconds, so it is created on first use.
  segmenter ??= new Intl.Segmenter("en");
  return start + (segmenter.segment(text.slice(start, offset + 2)).containing(offset - start)?.index ?? offset - start);
}

/**
 * Returns a break offset at most `capacity` code units after `start`: between clusters, unless one is longer than that.
 */
export function findHardBreak(text: string, start: number, capacity: number): number {
  const end = start + capacity;
  const boundary = findClusterStart(text, start, end);
  if (boundary > start) return boundary;
  const splitsPair = (text.codePointAt(end - 1) ?? 0) > 0xffff;
  return splitsPair ? end + (capacity > 1 ? -1 : 1) : end;
}
