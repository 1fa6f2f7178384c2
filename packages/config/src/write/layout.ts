import { isContainer } from "../tree.ts";
import type { Node } from "./locate.ts";

const LINE_END = /(?:[ \t]|\/\*(?:(?!\*\/)[^\r\n])*\*\/)*(?:\/\/[^\r\n\u2028\u2029]*)?(?=[\r\n])/y;

/** A file's formatting, which new text follows. */
export interface Style {
  newline: string;
  indent: string;
  bareKeys: boolean;
}

/** Returns the spaces and tabs before `position`, and whether they start their line. */
export function findBlanksBefore(text: string, position: number): { blanks: string; startsLine: boolean } {
  let start = position;
  while (text[start - 1] === " " || text[start - 1] === "\t") start--;
  return { blanks: text.slice(start, position), startsLine: text[start - 1] === "\n" };
}

/** Returns the end of the line, if only white space and comments follow `position`. */
export function findLineEnd(text: string, position: number): number | undefined {
  LINE_END.lastIndex = position;
  return LINE_END.test(text) ? LINE_END.lastIndex : undefined;
}

export function detectStyle(text: string, root: Node | undefined): Style {
  const first = root?.members?.[0];
  const before = first && findBlanksBefore(text, first.start);
  return {
    newline: text.includes("\r\n") ? "\r\n" : "\n",
    indent: (before?.startsLine && before.blanks) || "  ",
    bareKeys: first?.key !== undefined && !/["']/.test(text.charAt(first.start)),
  };
}

function quoteString(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

/** Serializes a member, on one line if `margin` is `undefined`, and without a name if `key` is. */
export function formatMember(
  key: string | undefined,
  value: unknown,
  style: Style,
  margin: string | undefined,
): string {
  const name =
    key === undefined ? "" : `${style.bareKeys && /^[A-Za-z_$][\w$]*$/.test(key) ? key : quoteString(key)}: `;
  if (typeof value === "string") return name + quoteString(value);
  if (!isContainer(value)) return name + (Object.is(value, -0) ? "-0" : String(value));

  const isList = Array.isArray(value);
  const [open, close] = isList ? "[]" : "{}";
  const inner = margin === undefined ? undefined : margin + style.indent;
  const items = Object.entries(value).map(([itemKey, item]) =>
    formatMember(isList ? undefined : itemKey, item, style, inner),
  );
  const padding = isList || items.length === 0 ? "" : " ";
  if (inner === undefined || items.length === 0) return `${name}${open}${padding}${items.join(", ")}${padding}${close}`;
  return `${name}${open}${items.map((item) => style.newline + inner + item).join(",")}${style.newline}${margin}${close}`;
}
