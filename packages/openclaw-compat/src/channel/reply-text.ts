// Converts a model's reply to the text that a chat platform displays.
import { chunkTextWithMode, createFenceTester, findFences, parseInlineDirectives } from "@oc/channel-text";
import { getOwnProperty, isSilentReply, stripHeartbeatTokens } from "@oc/core";

export { HEARTBEAT_TOKEN, SILENT_REPLY_TOKEN } from "@oc/core";

const REASONING_TAG = /<(\/?)(?:think|thinking|thought|reasoning)\s*>/gi;
const TOOL_CALL_TAG = /<(\/?)(?:tool_calls?|tool_result|function_calls?)\b[^<>]*>/g;
const MEMORY_TAG = /<(\/?)relevant[-_]memories>/gi;

function findTagsOutsideCode(text: string, pattern: RegExp): RegExpExecArray[] {
  const tags = [...text.matchAll(pattern)];
  const codeRegions = tags.length > 0 ? findCodeRegions(text) : [];
  return tags.filter(({ index }) => !isInsideCode(index, codeRegions));
}

/** Removes each element whose tags match `pattern`. An unclosed one is retained only if it reads as a word in a sentence. */
function removeElements(text: string, pattern: RegExp): string {
  let result = "";
  let offset = 0;
  let opening: RegExpExecArray | undefined;
  for (const tag of findTagsOutsideCode(text, pattern)) {
    if (!tag[1]) opening ??= tag;
    else if (opening) {
      result += text.slice(offset, opening.index);
      offset = tag.index + tag[0].length;
      opening = undefined;
    }
  }
  const isProse =
    opening && text[opening.index - 1] === " " && /^[ .,]?$/.test(text.charAt(opening.index + opening[0].length));
  return result + text.slice(offset, isProse ? undefined : opening?.index);
}

/** Removes the reasoning that some models emit in tags, and the `<final>` tags around their reply. Code is unchanged. */
export function stripReasoningTagsFromText(input: string, { trim = "both" } = {}): string {
  const text = removeElements(input, REASONING_TAG);
  const visible = findTagsOutsideCode(text, /<\/?final>/g).reduceRight(
    (result, { 0: tag, index }) => result.slice(0, index) + result.slice(index + tag.length),
    text,
  );
  return trim === "none" ? visible : trim === "start" ? visible.trimStart() : visible.trim();
}

/** Removes the tool calls that some models write as XML in their text. Code is unchanged. */
export const stripToolCallXmlTags = (text: string): string => removeElements(text, TOOL_CALL_TAG);

/** Removes reasoning, tool calls and echoed memories. */
export const sanitizeAssistantVisibleText = (text: string): string =>
  stripReasoningTagsFromText(stripToolCallXmlTags(removeElements(text, MEMORY_TAG)));

export {
  sanitizeAssistantVisibleText as sanitizeAssistantVisibleTextWithProfile,
  stripToolCallXmlTags as stripPlainTextToolCallBlocks,
};

export function stripInlineDirectiveTagsForDelivery(input: string): { text: string; changed: boolean } {
  const text = input.includes("[[") ? parseInlineDirectives(input).text : input;
  return { text, changed: text !== input };
}

export { stripInlineDirectiveTagsForDelivery as stripInlineDirectiveTagsForDisplay };

export const isSilentReplyText = (text = ""): boolean => isSilentReply(text);
export const formatReasoningMessage = (text: string): string =>
  text.trim() && `Thinking\n\n${text.trim().replace(/^.+$/gm, "_$&_")}`;

export function stripHeartbeatToken(input = ""): { text: string; shouldSkip: boolean; didStrip: boolean } {
  const text = stripHeartbeatTokens(input).trim();
  return { text, shouldSkip: text === "", didStrip: text !== input.trim() };
}

/** Packs paragraphs into chunks. Without `splitLongParagraphs`, a paragraph over `limit` remains whole. */
export function chunkByParagraph(text: string, limit: number, { splitLongParagraphs = true } = {}): string[] {
  if (splitLongParagraphs) return chunkTextWithMode(text, limit, "newline");
  const isInFence = createFenceTester(text);
  const breaks = [...text.matchAll(/\n[ \t]*\n+/g)].map(({ index }) => index).filter((index) => !isInFence(index));
  const offsets = [0];
  for (const [index, offset] of breaks.entries())
    if ((breaks[index + 1] ?? text.length) - (offsets.at(-1) ?? 0) > limit) offsets.push(offset);
  return offsets
    .map((start, index) => text.slice(start, offsets[index + 1]).replace(/^\s*\n/, ""))
    .filter((chunk) => chunk.trim());
}

/** The host's final payload has the complete text, so the transcript is not read. */
export const resolveTranscriptBackedChannelFinalText = async ({ finalText }: { finalText: string }): Promise<string> =>
  finalText;

type Region = { start: number; end: number };

/** What Discord needs to close a code span at the end of a message, and to reopen it in the next. */
interface SpanSource {
  /** The code, without its backticks and padding. */
  value: string;
  /** For each offset in the span, and for its end, the offset in `value`. */
  offsets: number[];
  /** The list and quote markers to repeat before a reopened span. It is always empty. */
  prefix: Region & { ownerStart: number; text: string };
}

const CODE_SPAN = /(?<![`\\])(`+)(?!`)([^\n]+?)(?<!`)\1(?!`)/g;

function buildSpanSource({ 0: span, 2: content = "", index: start }: RegExpExecArray): SpanSource {
  const value = /^ .* $/s.test(content) && content.trim() ? content.slice(1, -1) : content;
  const valueStart = (span.length - value.length) / 2;
  const offsets = Array.from({ length: span.length + 1 }, (_, offset) =>
    Math.min(Math.max(offset - valueStart, 0), value.length),
  );
  return { value, offsets, prefix: { start, end: start, ownerStart: start, text: "" } };
}

/** Returns the ranges of fenced code blocks and of the inline code spans within a line, in order. */
export function findCodeRegions(
  text: string,
  { includeSource = false } = {},
): (Region & { block: boolean; source?: SpanSource })[] {
  const isInFence = createFenceTester(text);
  const spans = [...text.matchAll(CODE_SPAN)]
    .filter(({ index }) => !isInFence(index))
    .map((match) => ({
      start: match.index,
      end: match.index + match[0].length,
      block: false,
      ...(includeSource && { source: buildSpanSource(match) }),
    }));
  const blocks = findFences(text).map(({ start, end }) => ({ start, end, block: true }));
  return [...blocks, ...spans].sort((a, b) => a.start - b.start);
}

export const isInsideCode = (offset: number, regions: Region[]): boolean =>
  regions.some(({ start, end }) => start <= offset && offset < end);

/** Maps each known HTML element to replacements for its tags. Other tags are retained: `<T>` may not be HTML. */
function buildTagReplacements(bold: string, strike: string): Record<string, [open: string, close?: string]> {
  const rules: [tags: string, open: string, close?: string][] = [
    ["b strong", bold],
    ["i em", "_"],
    ["s strike del", strike],
    ["code", "`"],
    ["br hr p div tr", "\n"],
    ["li", "• ", "\n"],
    ["td th", "", " "],
    ["h1 h2 h3 h4 h5 h6", `\n${bold}`, `${bold}\n`],
    ["a u ul ol span pre table thead tbody blockquote details summary sub sup", ""],
  ];
  return Object.fromEntries(
    rules.flatMap(([tags, ...replacements]) => tags.split(" ").map((tag) => [tag, replacements])),
  );
}

const AUTOLINK_PREFIXES = ["http://", "https://", "mailto:"];
/** The text between a tag's angle brackets. Attributes need an `=`, which excludes comparisons such as `x<a and b>c`. */
const TAG_CONTENT = /^(?<slash>\/?)(?<name>[a-z][a-z\d]*)(?:\s[^=]*=.*| ?\/)?$/is;

/** Whether `content`, the text between angle brackets, is the URL of a Markdown autolink. */
function isAutolink(content: string): boolean {
  const prefix = AUTOLINK_PREFIXES.find((candidate) => content.toLowerCase().startsWith(candidate));
  return prefix !== undefined && content.length > prefix.length && !/\s/.test(content);
}

/** Converts HTML tags to chat markup, and autolinks to bare URLs. Code is unchanged. */
export function sanitizeForPlainText(text: string, { style = "chat" } = {}): string {
  const replacements = style === "markdown" ? buildTagReplacements("**", "~~") : buildTagReplacements("*", "~");
  function convertBrackets(token: string, content: string): string {
    if (isAutolink(content)) return content;
    const { slash, name = "" } = TAG_CONTENT.exec(content)?.groups ?? {};
    const [open = token, close = open] = getOwnProperty(replacements, name.toLowerCase()) ?? [];
    return slash ? close : open;
  }
  const convertProse = (prose: string): string =>
    prose.replace(/<([^<>]+)>/g, convertBrackets).replace(/\n{3,}/g, "\n\n");

  let result = "";
  let offset = 0;
  for (const { start, end } of findCodeRegions(text)) {
    result += convertProse(text.slice(offset, start)) + text.slice(start, end);
    offset = end;
  }
  return result + convertProse(text.slice(offset));
}
