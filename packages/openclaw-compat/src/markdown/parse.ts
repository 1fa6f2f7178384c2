// Converts Markdown to the IR, with markdown-it.

import { createRequire } from "node:module";
import { convertMarkdownTables } from "@oc/channel-text";
import { lazy } from "@oc/core";
import type MarkdownIt from "markdown-it";
import { BlockWriter, type Table } from "./block-writer.ts";
import { type MarkdownIR, type Range, sliceMarkdownIR } from "./ir.ts";
import type { ParseOptions } from "./options.ts";
import { annotateRoleHeaders } from "./role-headers.ts";

type Parser = InstanceType<typeof MarkdownIt>;
export const loadMarkdownIt = lazy((): typeof MarkdownIt => createRequire(import.meta.url)("markdown-it"));
const parsers = new Map<string, Parser>();

function getParser({ linkify = true, autolink = true, tableMode }: ParseOptions): Parser {
  const disabledRules = [...(autolink ? [] : ["autolink"]), ...(tableMode === "block" ? [] : ["table"])];
  return parsers.getOrInsertComputed(`${linkify} ${disabledRules}`, () => {
    const parser = new (loadMarkdownIt())({ linkify }).disable(disabledRules);
    parser.linkify.set({ fuzzyLink: true });
    return parser;
  });
}

export function markdownToIRWithMeta(markdown: string, options: ParseOptions = {}) {
  const { tableMode = "off" } = options;
  const source = tableMode === "block" ? (markdown ?? "") : convertMarkdownTables(markdown ?? "", tableMode);
  const writer = new BlockWriter(source, options);
  for (const token of getParser(options).parse(source, {})) writer.write(token);
  const { text, styles } = writer.ir;
  styles.sort((a, b) => a.start - b.start || b.end - a.end);
  // A code block retains its last line break, before which renderers do not put one.
  const end = Math.max(text.trimEnd().length, styles.findLast(({ style }) => style === "code_block")?.end ?? 0);
  const getTexts = (cells: MarkdownIR[]): string[] => cells.map((cell) => cell.text);
  const tables = writer.tables.map(
    ({ cells: [headerCells = [], ...rowCells], source: tableSource, placeholderOffset }) => ({
      headers: getTexts(headerCells),
      rows: rowCells.map(getTexts),
      headerCells,
      rowCells,
      placeholderOffset: Math.min(placeholderOffset, end),
      source: tableSource,
    }),
  );
  const blocks = writer.blocks.map((block) => ({
    ...block,
    start: Math.min(block.start, end),
    end: Math.min(block.end, end),
  }));
  const trimmed = { ...sliceMarkdownIR(writer.ir, 0, end), blocks };
  const ir = options.assistantTranscriptRoleHeaders ? annotateRoleHeaders(trimmed) : trimmed;
  return { ir, hasTables: tables.length > 0 || source !== markdown, tables };
}

export const markdownToIR = (markdown: string, options?: ParseOptions): MarkdownIR =>
  markdownToIRWithMeta(markdown, options).ir;

export const getMarkdownTableSource = ({ source }: Pick<Table, "source">): Range => source;
