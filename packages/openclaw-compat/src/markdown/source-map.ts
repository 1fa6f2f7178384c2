// Locates blocks and list items in the Markdown source, for channels that restore its layout.
import { lazy } from "@oc/core";
import type { Token } from "./inline.ts";
import type { Block, ItemSource, Range, SourceLines } from "./ir.ts";

const LIST_MARKER = /([-+*]|\d+[.)])(?:[ \t]{1,4}(?=\S)|[ \t]?)/g;

const countColumns = (text: string): number =>
  [...text].reduce((column, character) => column + (character === "\t" ? 4 - (column % 4) : 1), 0);

const getSourceLines = ({ map }: Token): SourceLines => ({
  sourceStartLine: map?.[0] ?? 0,
  sourceEndLine: map?.[1] ?? 0,
});

/** Returns the fields of the block that `token` starts, or `undefined` for a paragraph, a list or a table. */
export function describeBlock(token: Token): Omit<Block, keyof Range | "depth" | "blockquoteDepth"> | undefined {
  const lines = getSourceLines(token);
  switch (token.type) {
    case "heading_open": {
      const headingOrigin = token.markup.startsWith("#") ? "atx" : "setext";
      return { ...lines, kind: "heading", headingLevel: Number(token.tag[1]), headingOrigin };
    }
    case "fence": {
      const contentLineCount = token.content.match(/\n|[^\n]$/g)?.length ?? 0;
      const codeClosed = lines.sourceEndLine - lines.sourceStartLine > contentLineCount + 1;
      return { ...lines, kind: "code_block", codeOrigin: "fenced", codeClosed };
    }
    case "code_block":
      return { ...lines, kind: "code_block", codeOrigin: "indented" };
    case "blockquote_open":
      return { ...lines, kind: "blockquote" };
    case "hr":
      return { ...lines, kind: "thematic_break" };
    default:
      return undefined;
  }
}

export class SourceMap {
  readonly #source: string;
  readonly #getLineEnds: () => number[];

  constructor(source: string) {
    this.#source = source;
    this.#getLineEnds = lazy(() => [...source.matchAll(/\r\n?|\n|$/g)].map(({ index }) => index));
  }

  #getLineStart(line: number): number {
    return Math.min((this.#getLineEnds()[line - 1] ?? -1) + 1, this.#source.length);
  }

  getRange({ map }: Token): Range {
    const [firstLine = 0, endLine = 0] = map ?? [];
    return { start: this.#getLineStart(firstLine), end: this.#getLineEnds()[endLine - 1] ?? 0 };
  }

  /** Whether the source line before `token` is not empty. */
  followsText({ map }: Token): boolean {
    const previousLine = (map?.[0] ?? 0) - 1;
    return this.#source.slice(this.#getLineStart(previousLine), this.#getLineEnds()[previousLine] ?? 0).trim() !== "";
  }

  /** `parent` is the enclosing item, which may start on the same line. */
  locateListItem(token: Token, parent: ItemSource | undefined): ItemSource {
    const lines = getSourceLines(token);
    const lineStart = this.#getLineStart(lines.sourceStartLine);
    LIST_MARKER.lastIndex = Math.max(lineStart, parent?.sourceContent.start ?? 0);
    const result = LIST_MARKER.exec(this.#source);
    const [match = "", marker = ""] = result ?? [];
    const index = result?.index ?? 0;
    const contentStart = index + match.length;
    return {
      ...lines,
      sourceMarker: { start: index, end: index + marker.length },
      sourceContent: { start: contentStart, end: this.#getLineStart(lines.sourceEndLine) },
      sourceIndent: countColumns(this.#source.slice(lineStart, contentStart)) + (match === marker ? 1 : 0),
    };
  }
}
