// Appends markdown-it's inline tokens to the IR.

import type MarkdownIt from "markdown-it";
import type { MarkdownIR } from "./ir.ts";
import type { ParseOptions } from "./options.ts";

export type Token = ReturnType<InstanceType<typeof MarkdownIt>["parse"]>[number];
const INLINE_STYLES: Record<string, string> = { strong: "bold", em: "italic", s: "strikethrough" };

/** Appends one text token. The parser has no rule for `||spoiler||` and `<u>`, so their delimiters are found here. */
function createTextAppender(ir: MarkdownIR, tokens: Token[], options: ParseOptions): (text: string) => void {
  const patterns = [options.enableSpoilers && "\\|\\|", options.enableHtmlUnderline && "</?(?:u|ins)>"].filter(Boolean);
  const delimiter = new RegExp(`(${patterns.join("|") || "(?!)"})`, "i");
  const starts = new Map<string, number>();
  let remainingBars = tokens.reduce(
    (count, { type, content }) => count + (type === "text" ? content.split("||").length - 1 : 0),
    0,
  );
  return (text) => {
    for (const [index, part] of (patterns.length > 0 ? text.split(delimiter) : [text]).entries()) {
      const style = part === "||" ? "spoiler" : "underline";
      const start = starts.get(style);
      const isDelimiter = index % 2 === 1;
      const canOpen = isDelimiter && (style === "spoiler" ? --remainingBars > 0 : part[1] !== "/");
      if (isDelimiter && start !== undefined) {
        ir.styles.push({ start, end: ir.text.length, style });
        starts.delete(style);
      } else if (canOpen) starts.set(style, ir.text.length);
      else ir.text += part;
    }
  };
}

/** Converts the `__` around a word to text, if the word is a member or is called. */
function restoreDunderIdentifiers(tokens: Token[]): void {
  for (const [index, open] of tokens.entries()) {
    const [word, close, next] = tokens.slice(index + 1, index + 4);
    if (open.type !== "strong_open" || close?.markup !== "__" || !/^\w+$/.test(word?.content ?? "")) continue;
    if (/[\w)\]]\.$/.test(tokens[index - 1]?.content.slice(-2) ?? "") || next?.content.startsWith("("))
      for (const token of [open, close]) Object.assign(token, { type: "text", nesting: 0, content: "__" });
  }
}

export function appendInline(ir: MarkdownIR, tokens: Token[], options: ParseOptions): void {
  if (options.preserveDunderIdentifiers) restoreDunderIdentifiers(tokens);
  const appendText = createTextAppender(ir, tokens, options);
  const openTokens: { token: Token; start: number }[] = [];
  for (const token of tokens) {
    const start = ir.text.length;
    if (token.nesting === 1) openTokens.push({ token, start });
    else if (token.nesting === -1) {
      const opening = openTokens.pop();
      const range = { start: opening?.start ?? start, end: start };
      const href = opening?.token.attrGet("href");
      if (href)
        ir.links.push({ ...range, href: String(href), ...(token.markup === "linkify" && { origin: "linkify" }) });
      else if (token.tag !== "a") ir.styles.push({ ...range, style: INLINE_STYLES[token.tag] ?? token.tag });
    } else if (token.type === "text") appendText(token.content);
    else ir.text += token.type.endsWith("break") ? "\n" : token.content;
    if (token.type === "code_inline") ir.styles.push({ start, end: ir.text.length, style: "code" });
  }
}
