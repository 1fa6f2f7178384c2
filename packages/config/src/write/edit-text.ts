import { isRecord } from "@oc/core";
import { getValueAt, isEqual, type Tree } from "../tree.ts";
import { alignItems } from "./align.ts";
import { detectStyle, findBlanksBefore, findLineEnd, formatMember, type Style } from "./layout.ts";
import { listComments, locateValues, type Member, type Node, type Span } from "./locate.ts";

/** An item of a container after the edit: a retained one, with its previous value, or a new one. */
interface Entry {
  member?: Member;
  key?: string;
  before?: unknown;
  after: unknown;
}

function listObjectEntries(members: Member[], before: Tree, after: Tree): Entry[] {
  // For a duplicate key the last occurrence is effective, and the others are not edited.
  const effectiveMembers = new Map(members.map((member) => [member.key, member]));
  const retained = members.flatMap((member): Entry[] => {
    const key = member.key as string;
    if (!Object.hasOwn(after, key)) return [];
    return [{ member, before: effectiveMembers.get(key) === member ? before[key] : after[key], after: after[key] }];
  });
  const added = Object.keys(after).filter((key) => !effectiveMembers.has(key));
  return [...retained, ...added.map((key) => ({ key, after: getValueAt(after, key) }))];
}

function listEntries(members: Member[], before: unknown, after: unknown): Entry[] | undefined {
  if (isRecord(before) && isRecord(after)) return listObjectEntries(members, before, after);
  if (!Array.isArray(before) || !Array.isArray(after)) return undefined;
  return alignItems(before, after).map((old = -1, index) => ({
    member: members[old],
    before: before[old],
    after: after[index],
  }));
}

class TextEdit {
  readonly #splices: (Span & { text: string })[] = [];
  readonly #text: string;
  readonly #style: Style;

  constructor(text: string, style: Style) {
    this.#text = text;
    this.#style = style;
  }

  /** `margin` is the indentation of the node's line, or `undefined` for a single-line layout. */
  update(node: Node, before: unknown, after: unknown, margin: string | undefined): void {
    if (isEqual(before, after)) return;
    const { members } = node;
    const isBare = members?.length === 0 && !this.#text.slice(node.start + 1, node.end - 1).trim();
    const entries = members && !isBare ? listEntries(members, before, after) : undefined;
    if (members && entries) this.#updateMembers(node, members, entries, margin);
    else
      this.#addSplice(
        node.start,
        node.end,
        this.#extractComments(node, margin) + formatMember(undefined, after, this.#style, margin),
      );
  }

  result(): string {
    let result = "";
    let cursor = 0;
    for (const { start, end, text } of this.#splices.sort((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.#text.slice(cursor, Math.max(cursor, start)) + text;
      cursor = Math.max(cursor, end);
    }
    return result + this.#text.slice(cursor);
  }

  #addSplice(start: number, end: number, text = ""): void {
    this.#splices.push({ start, end, text });
  }

  #getMargin(member: Member | undefined): string | undefined {
    const before = member && findBlanksBefore(this.#text, member.start);
    return before?.startsLine ? before.blanks : undefined;
  }

  /** Returns the comments inside a span that is about to be deleted. */
  #extractComments({ start, end }: Span, margin = ""): string {
    return listComments(this.#text.slice(start, end))
      .map((comment) => comment + this.#style.newline + margin)
      .join("");
  }

  #updateMembers(node: Node, members: Member[], entries: Entry[], outerMargin = ""): void {
    const trailingComma = members.at(-1)?.comma !== undefined;
    const margin = this.#getMargin(members[0]) ?? outerMargin + this.#style.indent;
    let anchor = node.start + 1;

    for (const [index, { member, key, before, after }] of entries.entries()) {
      const comma = index < entries.length - 1 || trailingComma ? "," : "";
      if (member) {
        this.update(member.value, before, after, this.#getMargin(member));
        if (member.comma === undefined) this.#addSplice(member.end, member.end, comma);
        else if (!comma) this.#addSplice(member.comma, member.comma + 1);
        anchor = member.comma === undefined ? member.end : member.comma + 1;
        continue;
      }
      // A new line is inserted after the previous line's trailing comment.
      const lineEnd = findLineEnd(this.#text, anchor);
      const text = formatMember(key, after, this.#style, lineEnd === undefined ? undefined : margin) + comma;
      if (lineEnd !== undefined) this.#addSplice(lineEnd, lineEnd, this.#style.newline + margin + text);
      else this.#addSplice(anchor, anchor, this.#text[anchor - 1] === "[" && comma ? `${text} ` : ` ${text}`);
    }

    const retained = new Set(entries.map(({ member }) => member));
    for (const member of members) if (!retained.has(member)) this.#removeMember(member);
  }

  #removeMember({ start, end: valueEnd, comma }: Member): void {
    const text = this.#text;
    const end = comma === undefined ? valueEnd : comma + 1;
    const { blanks, startsLine } = findBlanksBefore(text, start);
    const comments = this.#extractComments({ start, end }, blanks);
    const lineEnd = findLineEnd(text, end);
    const isAloneOnLine = startsLine && lineEnd !== undefined && !text.slice(end, lineEnd).trim();
    if (comments) this.#addSplice(start, end, comments);
    else if (isAloneOnLine)
      this.#addSplice(start - blanks.length - (text[start - blanks.length - 2] === "\r" ? 2 : 1), lineEnd);
    else if (blanks && !startsLine) this.#addSplice(start - blanks.length, end);
    else this.#addSplice(start, text[end] === " " ? end + 1 : end);
  }
}

/** Edits JSON5 `text` from the value `before` to `after`. Comments and the text of unchanged values are retained. */
export function editText(text: string, before: unknown, after: unknown): string {
  const root = locateValues(text);
  const style = detectStyle(text, root);
  if (!root) {
    const separator = text && !text.endsWith("\n") ? style.newline : "";
    return text + separator + formatMember(undefined, after, style, "") + style.newline;
  }
  const edit = new TextEdit(text, style);
  edit.update(root, before, after, "");
  return edit.result();
}
