const RESERVED_CHARACTERS = /[%/]/g;

/** Escapes `text` as one segment of a lock name, so that a prefix matches only whole segments. */
export function encodeNameSegment(text: string): string {
  return text.replace(RESERVED_CHARACTERS, encodeURIComponent);
}
