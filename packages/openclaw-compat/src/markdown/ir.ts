// The intermediate representation (IR) of Markdown: plain text, and ranges of UTF-16 offsets into it.

export interface Range {
  start: number;
  end: number;
}

export interface StyleSpan extends Range {
  style: string;
  language?: string;
}

export interface LinkSpan extends Range {
  href: string;
  /** Set for a bare URL that the parser detected. */
  origin?: "linkify";
}

export interface Annotation extends Range {
  type: "assistant_transcript_role";
}

/** Zero-based. `sourceEndLine` is exclusive. */
export type SourceLines = Record<"sourceStartLine" | "sourceEndLine", number>;

export interface Block extends Range, SourceLines {
  kind: "blockquote" | "code_block" | "heading" | "thematic_break";
  /** 1, plus the number of enclosing quotes and list items. */
  depth: number;
  blockquoteDepth: number;
  headingLevel?: number;
  headingOrigin?: "atx" | "setext";
  codeOrigin?: "fenced" | "indented";
  codeClosed?: boolean;
}

/** Its ranges are offsets into the Markdown source. */
export interface ItemSource extends SourceLines {
  sourceMarker: Range;
  sourceContent: Range;
  /** The column of the item's content. */
  sourceIndent: number;
}

export interface ListItem extends Range, ItemSource {
  kind: "bullet" | "ordered";
  listId: number;
  parentListId?: number;
  depth: number;
  listMarker?: Range;
  task?: true;
  taskMarker?: Range;
  contentStart?: number;
  contentEnd?: number;
  markerOnly?: true;
}

export interface MarkdownIR {
  text: string;
  styles: StyleSpan[];
  links: LinkSpan[];
  listItems?: ListItem[];
  annotations?: Annotation[];
  /** Only in the parser's result, not in a slice of it. */
  blocks?: Block[];
}

export const createEmptyIR = (): MarkdownIR => ({ text: "", styles: [], links: [] });

/** Returns `ir` with a new `text`, and with each offset converted by `mapOffset`. Ranges that become empty are dropped. */
function remapIR(ir: MarkdownIR, text: string, mapOffset: (offset: number) => number): MarkdownIR {
  function remapSpan<Span extends Range>(span: Span | undefined): Span[] {
    const mapped = span && { ...span, start: mapOffset(span.start), end: mapOffset(span.end) };
    return mapped && mapped.start < mapped.end ? [mapped] : [];
  }
  const listItems = ir.listItems
    ?.flatMap(remapSpan)
    .map((item) => ({ ...item, listMarker: remapSpan(item.listMarker)[0], taskMarker: remapSpan(item.taskMarker)[0] }));
  return {
    text,
    styles: ir.styles.flatMap(remapSpan),
    links: ir.links.flatMap(remapSpan),
    ...(listItems && { listItems }),
    ...(ir.annotations && { annotations: ir.annotations.flatMap(remapSpan) }),
  };
}

/** An offset inside a surrogate pair moves to the end of the pair. */
export function sliceMarkdownIR(ir: MarkdownIR, startOffset: number, endOffset: number): MarkdownIR {
  const toBoundary = (offset: number): number =>
    (ir.text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset + 1 : offset;
  const start = toBoundary(startOffset);
  const text = ir.text.slice(start, toBoundary(endOffset));
  return remapIR(ir, text, (offset) => Math.min(Math.max(offset - start, 0), text.length));
}

/** Replaces each range of `edits`, which must not overlap. Inserted text is outside the spans that end at its offset. */
export function editIR(ir: MarkdownIR, edits: (Range & { text: string })[]): MarkdownIR {
  if (edits.length === 0) return ir;
  const offsets = new Uint32Array(ir.text.length + 1);
  let text = "";
  let cursor = 0;
  for (const edit of [
    ...edits.toSorted((a, b) => a.start - b.start),
    { start: ir.text.length, end: ir.text.length, text: "" },
  ]) {
    const firstUnmapped = cursor === 0 ? 0 : cursor + 1;
    for (let offset = firstUnmapped; offset <= edit.end; offset++)
      offsets[offset] = text.length + Math.min(offset, edit.start) - cursor;
    text += ir.text.slice(cursor, edit.start) + edit.text;
    cursor = edit.end;
  }
  return remapIR(ir, text, (offset) => offsets[offset] ?? text.length);
}
