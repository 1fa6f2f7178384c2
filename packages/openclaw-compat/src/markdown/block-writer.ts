import { appendInline, type Token } from "./inline.ts";
import { type Block, createEmptyIR, type ListItem, type MarkdownIR, type Range } from "./ir.ts";
import type { ParseOptions } from "./options.ts";
import { describeBlock, SourceMap } from "./source-map.ts";

export type Table = { placeholderOffset: number; cells: MarkdownIR[][]; source: Range };

/** Lays out the block tokens: a blank line between blocks, and one line break inside a tight list. */
export class BlockWriter {
  readonly ir = createEmptyIR();
  readonly tables: Table[] = [];
  readonly blocks: Block[] = [];
  readonly #source: SourceMap;
  readonly #options: ParseOptions;
  readonly #openItems: ListItem[] = [];
  readonly #lists: { id: number; nextNumber?: number }[] = [];
  /** For each open block, the functions that end it. */
  readonly #closers: ((() => void) | undefined)[][] = [];
  #listCount = 0;
  #quoteDepth = 0;
  #separator = "";
  #endsWithCode = false;
  #endsWithLooseParagraph = false;
  #newItem: ListItem | undefined;
  #table: Table | undefined;

  constructor(source: string, options: ParseOptions) {
    this.#source = new SourceMap(source);
    this.#options = options;
  }

  write(token: Token): void {
    if (this.#options.preserveSourceBlockSpacing && token.level === 0 && this.#source.followsText(token))
      this.#separator = this.#separator.slice(1);
    if (token.nesting !== -1) this.#endsWithCode = token.type === "fence" || token.type === "code_block";
    if (token.nesting !== -1 && token.type !== "inline")
      this.#endsWithLooseParagraph = token.type === "paragraph_open" && !token.hidden;
    const endTracking = this.#trackBlock(token);
    if (token.nesting === 1) this.#closers.push([this.#openBlock(token), endTracking]);
    else if (token.nesting === -1) for (const close of this.#closers.pop() ?? []) close?.();
    else if (token.type === "inline") this.#writeInline(token.children ?? []);
    else if (token.type === "hr") this.#writeLeaf(this.#options.horizontalRuleText ?? "───");
    else {
      const language = token.info.trim().split(/\s/)[0];
      this.ir.styles.push({
        ...this.#writeLeaf(token.content.replace(/\n?$/, "\n")),
        style: "code_block",
        ...(language && { language }),
      });
    }
    if (token.nesting === 0) endTracking?.();
  }

  /** Writes the pending separator and `text`, and returns the range of `text`. */
  #appendText(text: string): Range {
    const start = this.ir.text.length + this.#separator.length;
    this.ir.text += this.#separator + text;
    this.#separator = "";
    return { start, end: this.ir.text.length };
  }

  #endBlock(): void {
    this.#newItem = undefined;
    // A code block ends with a line break of its own.
    this.#separator = (this.#lists.length > 0 && !this.#endsWithLooseParagraph ? "\n" : "\n\n").slice(
      this.#endsWithCode ? 1 : 0,
    );
  }

  #writeLeaf(text: string): Range {
    const range = this.#appendText(text);
    this.#endBlock();
    return range;
  }

  #writeInline(tokens: Token[]): void {
    if (this.#table) {
      const cell = createEmptyIR();
      appendInline(cell, tokens, this.#options);
      this.#table.cells.at(-1)?.push(cell);
      return;
    }
    const { start } = this.#appendText("");
    if (this.#newItem && this.#options.enableTaskLists && /^\[[ x]\] /i.test(tokens[0]?.content ?? ""))
      Object.assign(this.#newItem, { task: true, taskMarker: { start, end: start + 4 } });
    appendInline(this.ir, tokens, this.#options);
    this.#endBlock();
  }

  #openStyle(style: string | undefined, prefix = ""): () => void {
    const { end: start } = this.#appendText(prefix);
    return () => style && this.ir.styles.push({ start, end: this.ir.text.length, style });
  }

  /** Starts the block of `token` if `blocks` lists its kind. Returns the function that records its end. */
  #trackBlock(token: Token): (() => void) | undefined {
    const fields = describeBlock(token);
    if (!fields) return undefined;
    const depth = 1 + this.#quoteDepth + this.#openItems.length;
    const isQuote = fields.kind === "blockquote";
    if (isQuote) this.#quoteDepth++;
    const start = this.ir.text.length + this.#separator.length;
    const block = { ...fields, start, end: start, depth, blockquoteDepth: this.#quoteDepth };
    this.blocks.push(block);
    return () => {
      block.end = Math.max(start, this.ir.text.length);
      if (isQuote) this.#quoteDepth--;
    };
  }

  #openListItem(token: Token): () => void {
    const [list, parent] = this.#lists.toReversed();
    const depth = this.#lists.length - 1;
    const { start } = this.#appendText("  ".repeat(depth));
    const kind = list?.nextNumber === undefined ? "bullet" : "ordered";
    const listMarker = this.#appendText(list?.nextNumber === undefined ? "• " : `${list.nextNumber++}. `);
    const item: ListItem = {
      ...this.#source.locateListItem(token, this.#openItems.at(-1)),
      kind,
      listMarker,
      listId: list?.id ?? 0,
      parentListId: parent?.id,
      depth,
      start,
      end: start,
    };
    this.#newItem = item;
    this.#openItems.push(item);
    return () => {
      item.end = this.ir.text.length;
      const contentEnd = item.end - (this.#endsWithCode ? 1 : 0);
      Object.assign(
        item,
        contentEnd > listMarker.end ? { contentStart: listMarker.end, contentEnd } : { markerOnly: true },
      );
      this.#openItems.pop();
      this.ir.listItems ??= [];
      this.ir.listItems.push(item);
      this.#endBlock();
    };
  }

  #openBlock(token: Token): (() => void) | undefined {
    const { headingStyle, blockquotePrefix } = this.#options;
    switch (token.type) {
      case "heading_open":
        return this.#openStyle(
          { rich: `heading_${token.tag[1]}`, bold: "bold", none: undefined }[headingStyle ?? "none"],
        );
      case "blockquote_open":
        return this.#openStyle("blockquote", blockquotePrefix);
      case "list_item_open":
        return this.#openListItem(token);
      case "bullet_list_open":
      case "ordered_list_open":
        this.#lists.push({
          id: this.#listCount++,
          nextNumber: token.tag === "ol" ? Number(token.attrGet("start") ?? 1) : undefined,
        });
        return () => {
          this.#lists.pop();
          this.#endBlock();
        };
      case "table_open":
        this.#table = {
          placeholderOffset: this.#appendText("").start,
          cells: [],
          source: this.#source.getRange(token),
        };
        this.tables.push(this.#table);
        return () => {
          this.#table = undefined;
        };
      case "tr_open":
        this.#table?.cells.push([]);
        return undefined;
      default:
        return undefined;
    }
  }
}
