import { type ImageBlock, isRecord, type Message, type TextBlock, type UserMessage } from "@oc/core";

/** The required string fields of each block type. */
const REQUIRED_FIELDS = new Map<unknown, string[]>([
  ["text", ["text"]],
  ["image", ["data", "mimeType"]],
  ["thinking", ["thinking"]],
  ["toolCall", ["id", "name"]],
]);

/** Returns the well-formed blocks of untrusted `content` that have one of `types`. A string becomes a text block. */
export function filterBlocks<Block>(content: unknown, types: readonly unknown[]): Block[] {
  if (typeof content === "string") return content ? [{ type: "text", text: content } as Block] : [];
  const isValidBlock = (block: unknown): boolean =>
    isRecord(block) &&
    types.includes(block.type) &&
    Boolean(REQUIRED_FIELDS.get(block.type)?.every((field) => typeof block[field] === "string"));
  return Array.isArray(content) ? content.filter(isValidBlock) : [];
}

/** Returns the well-formed text and image blocks of untrusted `content`. */
export function toContentBlocks(content: unknown): (TextBlock | ImageBlock)[] {
  return filterBlocks(content, ["text", "image"]);
}

/** Returns copies of `messages` and their blocks, which a plugin may modify. Unlike a deep clone, it shares strings. */
export function copyMessages(messages: readonly Message[]): Message[] {
  return messages.map(({ content, ...fields }) => ({
    ...fields,
    content: typeof content === "string" ? content : content.map((block) => ({ ...block })),
  })) as Message[];
}

/** Joins the non-empty `texts` with blank lines. */
export function joinParagraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}

/** Returns `message` with the paragraphs `before` and `after` around its content. */
export function wrapUserMessage(message: UserMessage, before?: string, after?: string): UserMessage {
  if (!before && !after) return message;
  const { content } = message;
  if (typeof content === "string") return { ...message, content: joinParagraphs(before, content, after) };
  return {
    ...message,
    content: [...toContentBlocks(before && `${before}\n\n`), ...content, ...toContentBlocks(after && `\n\n${after}`)],
  };
}
