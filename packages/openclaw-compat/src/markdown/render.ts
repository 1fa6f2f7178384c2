// Renders the IR in a platform's format.
import { editIR, type LinkSpan, type MarkdownIR, type Range, type StyleSpan, sliceMarkdownIR } from "./ir.ts";
import { applyProfile, type Profile } from "./profile.ts";

type Marked = Range & { open: string; close: string };
type StyleMap = Record<string, string | undefined>;
type LinkRenderer<Result> = (link: LinkSpan, text: string, context: { origin: string }) => Result;

interface MarkerOptions {
  styleMarkers: Record<string, { open: string | ((span: StyleSpan) => string); close: string } | undefined>;
  annotationMarkers?: Record<string, { open: string; close: string }>;
  escapeText(text: string): string;
  /** Returning `null` renders only the link's label. */
  buildLink?: LinkRenderer<Marked | null>;
}

/** Of spans with the same range, a lower rank encloses a higher one. Links have the rank 1. */
const getNestingRank = (style: string): number => (style === "blockquote" ? 0 : style.startsWith("code") ? 3 : 2);

function listMarkedSpans(ir: MarkdownIR, { styleMarkers, annotationMarkers, buildLink }: MarkerOptions): Marked[] {
  const activeEnds = new Map<string, number>();
  const styles = ir.styles.flatMap((span) => {
    const { open, close } = styleMarkers[span.style] ?? {};
    // Bold inside bold, such as in a heading, would end the outer marker early.
    if (open === undefined || close === undefined || span.end <= (activeEnds.get(span.style) ?? 0)) return [];
    activeEnds.set(span.style, span.end);
    return { ...span, open: typeof open === "function" ? open(span) : open, close, rank: getNestingRank(span.style) };
  });
  const links = ir.links.flatMap((link) => {
    const marked = buildLink?.(link, ir.text, { origin: link.origin ?? "authored" });
    return marked ? { ...marked, rank: 1 } : [];
  });
  const annotations = (ir.annotations ?? []).flatMap((span) => {
    const markers = annotationMarkers?.[span.type];
    return markers ? { ...span, ...markers, rank: 4 } : [];
  });
  // An annotation is rendered as code, where the markers of another span would be visible.
  const isOutsideAnnotations = (span: Range): boolean =>
    !annotations.some(({ start, end }) => [span.start, span.end].some((offset) => start < offset && offset < end));
  return [...[...styles, ...links].filter(isOutsideAnnotations), ...annotations]
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start || b.end - a.end || a.rank - b.rank);
}

/** Wraps each span in its markers. A span that crosses the end of another is closed there and reopened. */
export function renderMarkdownWithMarkers(input: MarkdownIR, options: MarkerOptions, profile?: Profile): string {
  const ir = applyProfile(
    { ...input, styles: input.styles.toSorted((a, b) => a.start - b.start || b.end - a.end) },
    profile,
  );
  const spans = listMarkedSpans(ir, options);
  const spansByStart = Map.groupBy(spans, ({ start }) => start);
  const offsets = [...new Set([0, ir.text.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  const openSpans: Marked[] = [];
  let output = "";
  for (const [index, offset] of offsets.entries()) {
    const firstEnded = openSpans.findIndex(({ end }) => end <= offset);
    const closing = firstEnded < 0 ? [] : openSpans.splice(firstEnded);
    const opening = [...closing.filter(({ end }) => end > offset), ...(spansByStart.get(offset) ?? [])];
    for (const { close } of closing.reverse()) output += close;
    for (const { open } of opening) output += open;
    openSpans.push(...opening);
    if (offset < ir.text.length) output += options.escapeText(ir.text.slice(offset, offsets[index + 1]));
  }
  return output;
}

/** Returns plain text and style ranges, for platforms with attributed text. */
export function renderMarkdownWithAttributedRanges(
  input: MarkdownIR,
  options: { styleMap: StyleMap; annotationStyleMap?: StyleMap; renderLink?: LinkRenderer<string>; trimEnd?: boolean },
  profile?: Profile,
) {
  const ir = applyProfile(input, profile);
  const getSuffix = (link: LinkSpan): string =>
    options.renderLink?.(link, ir.text, { origin: link.origin ?? "authored" }) ?? "";
  const edited = editIR(
    ir,
    ir.links.map((link) => ({ start: link.end, end: link.end, text: getSuffix(link) })),
  );
  const {
    text,
    styles,
    annotations = [],
  } = options.trimEnd ? sliceMarkdownIR(edited, 0, edited.text.trimEnd().length) : edited;
  const toRange = ({ start, end }: Range, style: string | undefined) => ({ start, length: end - start, style });
  const ranges = [
    ...styles.map((span) => toRange(span, options.styleMap[span.style])),
    ...annotations.map((span) => toRange(span, options.annotationStyleMap?.[span.type])),
  ];
  return { text, ranges: ranges.filter(({ style }) => style) };
}
