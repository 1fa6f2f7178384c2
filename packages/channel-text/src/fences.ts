/** A fenced code block, as offsets into its text. */
export interface Fence {
  start: number;
  /** The start of the first line of code. */
  bodyStart: number;
  /** The start of the closing line, or the end of the text for an unclosed block. */
  bodyEnd: number;
  /** The end of the closing line, before its newline. */
  end: number;
  /** The opening line's indent and its run of backticks or tildes. */
  marker: string;
}

/** Returns the fenced code blocks of `text`, in order. */
export function findFences(text: string): Fence[] {
  const fences: Fence[] = [];
  let open: (Fence & { run: string }) | undefined;
  for (const match of text.matchAll(/(^|\n)( {0,3}(`{3,}|~{3,}))([^\n]*)/g)) {
    const [line, newline = "", marker = "", run = "", rest = ""] = match;
    const start = match.index + newline.length;
    const end = match.index + line.length;
    if (!open) {
      open = { start, bodyStart: end + 1, bodyEnd: text.length, end: text.length, marker, run };
      fences.push(open);
    } else if (run.startsWith(open.run) && !rest.trim()) {
      open.bodyEnd = start;
      open.end = end;
      open = undefined;
    }
  }
  return fences;
}

/** Returns a predicate for whether an offset is inside a fenced block. Call it with ascending offsets. */
export function createFenceTester(text: string): (offset: number) => boolean {
  const fences = findFences(text);
  let next = 0;
  return (offset) => {
    while ((fences[next]?.end ?? Infinity) <= offset) next++;
    return (fences[next]?.start ?? Infinity) <= offset;
  };
}
