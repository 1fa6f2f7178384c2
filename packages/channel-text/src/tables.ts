import { createRequire } from "node:module";
import { createFenceTester } from "./fences.ts";
import { stripInlineMarkdown } from "./strip-inline-markdown.ts";

/** `off` leaves tables unchanged, and `bullets` renders lists. `code` and `block` render an aligned code block. */
export type TableMode = "off" | "bullets" | "code" | "block";

/**
 * Padding and repeated headers can make the output quadratic. A table that would grow by a larger factor is left
 * unchanged.
 */
const MAX_GROWTH = 64;
/** A longer cell is neither measured nor padded, and does not widen its column, because no screen can align it. */
const MAX_ALIGNED_LENGTH = 1000;

/** Renders `rows`, header first, as lines. Returns `undefined` if they would exceed `maxLength` code units. */
type RenderTable = (rows: string[][], maxLength: number) => string[] | undefined;

/**
 * Unlike `join`, concatenation copies no text. For a large table, allocating each copy costs more than the conversion.
 */
const concatStrings = (strings: string[], separator: string): string =>
  strings.reduce((text, part) => text + separator + part);

function splitRow(line: string): string[] {
  const row = line.trim();
  const inner = row.slice(row.startsWith("|") ? 1 : 0, row.endsWith("|") && !row.endsWith("\\|") ? -1 : undefined);
  return inner.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|"));
}

function isTableStart(header: string, delimiter: string | undefined): boolean {
  if (!header.includes("|") || !delimiter?.includes("-") || /^( {4}|\t)/.test(header)) return false;
  const cells = splitRow(delimiter);
  return (
    delimiter.includes("|") && cells.every((cell) => /^:?-+:?$/.test(cell)) && cells.length === splitRow(header).length
  );
}

const renderBullets: RenderTable = ([header = [], ...body], maxLength) => {
  const formatBullet = (cell: string, column: number): string[] =>
    cell ? [header[column] ? `• ${header[column]}: ${cell}` : `• ${cell}`] : [];
  const formatBold = (cell: string): string => (/^\*\*[^*]+\*\*$/.test(cell) ? cell : `**${cell}**`);
  if (body.length === 0 || body.length * header.join("").length > maxLength) return undefined;
  return body.flatMap((row, index) => {
    const lines = row.flatMap((cell, column) =>
      column === 0 && cell && header.length > 1 ? formatBold(cell) : formatBullet(cell, column),
    );
    return index > 0 ? ["", ...lines] : lines;
  });
};

function createWidthMeasure(): (text: string) => number {
  let measure: ((text: string) => number) | undefined;
  return (text) => {
    if (text.length > MAX_ALIGNED_LENGTH) return Infinity;
    if (/^[ -~]*$/.test(text)) return text.length;
    measure ??= (createRequire(import.meta.url)("string-width") as typeof import("string-width")).default;
    return measure(text);
  };
}

function createCodeRenderer(measureWidth: (text: string) => number): RenderTable {
  return (source, maxLength) => {
    const rows = source.map((row) => row.map(stripInlineMarkdown).map((text) => ({ text, width: measureWidth(text) })));
    const widths: number[] = [];
    for (const row of rows)
      for (const [column, { width }] of row.entries())
        widths[column] = Math.max(widths[column] ?? 0, Number.isFinite(width) ? width : 0);
    if (rows.length * widths.reduce((sum, width) => sum + width + 3, 0) > maxLength) return undefined;

    const formatRow = (cells: string[]): string => `| ${concatStrings(cells, " | ")} |`;
    const [header = "", ...body] = rows.map((row) =>
      formatRow(
        widths.map(
          (width, column) => (row[column]?.text ?? "") + " ".repeat(Math.max(width - (row[column]?.width ?? 0), 0)),
        ),
      ),
    );
    return ["```", header, formatRow(widths.map((width) => "-".repeat(Math.max(3, width)))), ...body, "```"];
  };
}

/** Rewrites GitHub-style tables for a platform that cannot render them. Text outside tables is unchanged. */
export function convertMarkdownTables(markdown: string, mode: TableMode): string {
  if (mode === "off" || !markdown.includes("|")) return markdown;
  const render = mode === "bullets" ? renderBullets : createCodeRenderer(createWidthMeasure());
  const inFence = createFenceTester(markdown);
  const lines = markdown.split("\n");
  const output: string[] = [];

  for (let first = 0, offset = 0; first < lines.length;) {
    const header = lines[first] ?? "";
    let end = first + 1;
    if (!inFence(offset) && isTableStart(header, lines[end])) {
      do end++;
      while (lines[end]?.includes("|") && !/^ {0,3}(```|~~~|>|#+ )/.test(lines[end] ?? ""));
    }
    const source = lines.slice(first, end);
    const text = concatStrings(source, "\n");
    const rendered = source.length > 1 && render(source.toSpliced(1, 1).map(splitRow), MAX_GROWTH * text.length);
    const lineEnd = header.endsWith("\r") ? "\r\n" : "\n";
    const suffix = source.at(-1)?.endsWith("\r") ? "\r" : "";
    output.push(rendered ? concatStrings(rendered, lineEnd) + suffix : text);
    offset += text.length + 1;
    first = end;
  }
  return concatStrings(output, "\n");
}
