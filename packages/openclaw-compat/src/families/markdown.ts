// Markdown parsing and rendering for platforms with their own markup. The parser is imported by the first parse.
import { lazy } from "@oc/core";
import { loadMarkdownIt, markdownToIR } from "../markdown/parse.ts";

export { chunkTextRanges, renderMarkdownIRChunksWithinLimit } from "../markdown/chunk.ts";
export { sliceMarkdownIR } from "../markdown/ir.ts";
export { getMarkdownTableSource, markdownToIR, markdownToIRWithMeta } from "../markdown/parse.ts";
export { FormatCapabilityProfile } from "../markdown/profile.ts";
export * from "../markdown/render.ts";
export * from "../markdown/strip-markdown.ts";

const HTML_TAG = /<(\/?)([a-z][a-z\d-]*)(?:\s+[a-z_:][\w:.-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?)*\s*(\/?)>/gi;

/** Source file extensions that are also top-level domains. */
const FILE_NAME = /^(?:[^\s./]+\/)*[^\s/]+\.(?:md|go|py|pl|sh|am|at|be|cc|rs)$/i;

/** Returns the text of `markdown` without its markup and link targets. */
export const markdownToText = (markdown: string): string => markdownToIR(markdown).text;

export function* tokenizeHtmlTags(html: string): Generator<object> {
  for (const { 0: raw, 1: closing, 2: name = "", 3: selfClosing, index: start } of html.matchAll(HTML_TAG))
    yield {
      raw,
      start,
      end: start + raw.length,
      name: name.toLowerCase(),
      closing: closing === "/",
      selfClosing: selfClosing === "/",
    };
}

/** Whether the parser turned a file name, such as `README.md`, into a link. */
export const isAutoLinkedFileRef = (href: string, label: string): boolean =>
  href.replace(/^https?:\/\//i, "") === label && FILE_NAME.test(label);

const getParserUtilities = lazy(() => new (loadMarkdownIt())("zero").utils);

export function decodeHtmlEntities(text: string): string {
  return text.replace(/&#?\w+;/g, (entity) => getParserUtilities().unescapeAll(entity));
}
