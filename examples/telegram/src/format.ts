import type { MessageEntity } from "grammy/types";
import MarkdownIt from "markdown-it";

/** Plain text with its formatting. Offsets and lengths are in UTF-16 code units, as in JavaScript's strings. */
export interface FormattedText {
  text: string;
  entities: MessageEntity[];
}

export const MAX_MESSAGE_LENGTH = 4096;
const ENTITY_TYPES: Record<string, "bold" | "italic" | "strikethrough" | "blockquote"> = {
  strong: "bold",
  heading: "bold",
  em: "italic",
  s: "strikethrough",
  blockquote: "blockquote",
};

const parser = new MarkdownIt().disable("table");
type Token = ReturnType<typeof parser.parse>[number];

/** Converts Markdown to entities. Unlike `parse_mode`, they need no escaping, so no text can make a message invalid. */
export function formatMarkdown(markdown: string): FormattedText {
  let text = "";
  const entities: MessageEntity[] = [];
  const openTokens: { token: Token; offset: number }[] = [];

  function addEntity(token: Token, offset: number): void {
    const range = { offset, length: text.trimEnd().length - offset };
    const type = ENTITY_TYPES[token.type.replace("_open", "")];
    const url = String(token.attrGet("href") ?? token.attrGet("src") ?? "");
    if (type) entities.push({ type, ...range });
    else if (/^https?:\/\//i.test(url)) entities.push({ type: "text_link", url, ...range });
    else if (token.type === "code_inline") entities.push({ type: "code", ...range });
    else if (token.type === "fence" || token.type === "code_block")
      entities.push({ type: "pre", language: token.info.trim().split(" ")[0] || undefined, ...range });
  }

  function endLines(count: number): void {
    text = text.slice(0, -2) + text.slice(-2).replace(/\n*$/, "\n".repeat(count));
  }

  for (const token of parser
    .parse(markdown, {})
    .flatMap((block) => (block.type === "inline" ? (block.children ?? []) : block))) {
    const offset = text.length;
    if (token.type === "list_item_open") {
      const depth = openTokens.filter((open) => open.token.type === "list_item_open").length;
      text += `${"  ".repeat(depth)}${token.info ? `${token.info}.` : "•"} `;
    }
    if (token.nesting === 1) openTokens.push({ token, offset });
    else {
      text += token.type.endsWith("break")
        ? "\n"
        : token.type === "hr"
          ? "———"
          : token.content || (token.attrGet("src") ?? "");
      const start = (token.nesting === -1 && openTokens.pop()) || { token, offset };
      addEntity(start.token, start.offset);
      if (token.block) endLines(token.level === 0 ? 2 : 1);
    }
  }
  return { text: text.trimEnd(), entities };
}

/** Returns where a message that starts at `start` ends: at a line break or space if possible, never in a surrogate pair. */
function findMessageEnd(text: string, start: number): number {
  const window = text.slice(start, start + MAX_MESSAGE_LENGTH);
  if (start + window.length === text.length) return text.length;
  const separators = ["\n", " "].map((separator) => window.lastIndexOf(separator) + 1);
  const length = separators.find((index) => index > MAX_MESSAGE_LENGTH / 2);
  return start + (length ?? window.replace(/[\ud800-\udbff]$/, "").length);
}

/** Splits formatted text into messages. An entity that crosses a boundary continues in the next message. */
export function splitMessages({ text, entities }: FormattedText): FormattedText[] {
  const messages: FormattedText[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = findMessageEnd(text, start);
    const clipped = entities.map((entity) => {
      const offset = Math.max(entity.offset, start);
      return { ...entity, offset: offset - start, length: Math.min(entity.offset + entity.length, end) - offset };
    });
    messages.push({ text: text.slice(start, end), entities: clipped.filter(({ length }) => length > 0) });
  }
  return messages.filter((message) => message.text.trim());
}
