import { type AssistantMessage, extractText } from "./messages.ts";

const TAG_NAME = "(?:[a-z]{1,8}:)?(?:think|thinking|antthinking|thought|thoughts|reasoning)";
/** Captures `/` if the tag is a closing one. The second form is Mistral's, and the third Kimi's. */
const TAG = String.raw`< ?(\/?) ?${TAG_NAME}(?: [^<>\n]{0,80})?>|(?-i:\[(\/?)THINK\])|◁(\/?)think▷`;
/** A fence may be inside a list item or a quotation. */
const FENCE = String.raw`^[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(\`{3,}|~{3,})`;
const TAG_OR_CODE = new RegExp(`${TAG}|${FENCE}|(\`[^\`\\n]+\`?)`, "gim");
/** A model that uses `<final>` may omit the closing tag. */
const TAG_OR_FINAL = new RegExp(`${TAG}|(?=<final>)`, "gi");
/** What follows a tag that is the subject of a sentence, or the end of a string literal. */
const MENTION_SUFFIX =
  / (?:is|are|and|or|tags?|tokens?|blocks?|elements?|marks|means|opens|closes|starts|ends)\b|['"][),\]]/y;
/** After visible text, an unclosed tag that a lowercase word follows is part of a sentence. */
const SENTENCE_CONTINUATION = / \p{Ll}/uy;
const MENTION_BODY = /^\s*(?:and|or|\/|…|\.\.\.)\s*$/;
const LOOKBEHIND_LENGTH = 64;

/** Matches a reasoning tag. */
export const REASONING_TAG: RegExp = new RegExp(TAG, "i");

/** A model's text, with its tagged reasoning separated. */
interface SeparatedText {
  text: string;
  reasoning: string;
  /** Whether the input ends inside a reasoning block. */
  endsInReasoning: boolean;
}

const isClosingTag = (match: RegExpExecArray): boolean => Boolean(match[1] || match[2] || match[3]);

function findMatch(pattern: RegExp, source: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(source);
}

/** Whether `precedingText` is blank, or ends with a sentence or a line that does not introduce an example. */
function endsAtBoundary(precedingText: string): boolean {
  const tail = precedingText.slice(-LOOKBEHIND_LENGTH);
  return !tail.trim() || /[.!?。！？]\s*$|[^\s:：>][ \t\r]*\n\s*$/.test(tail);
}

function findBlockEnd(source: string, start: number): RegExpExecArray | undefined {
  for (let match = findMatch(TAG_OR_FINAL, source, start); match; match = TAG_OR_FINAL.exec(source)) {
    if (match[0] && !isClosingTag(match)) continue;
    if (source[match.index - 1] !== "`" || source[match.index - 2] === "`") return match;
    TAG_OR_FINAL.lastIndex = match.index + 1;
  }
  return undefined;
}

/**
 * Separates the reasoning in tags such as `<think>` from the answer. A block starts at a line or sentence boundary
 * outside code, and may be unclosed. A tag elsewhere is a mention, and remains. `isPartial` is for streamed text.
 */
export function separateReasoning(source: string, { isPartial = false } = {}): SeparatedText {
  const result = { text: "", reasoning: "", endsInReasoning: false };
  /** The start of the text that is not in `result` yet. */
  let position = 0;
  let openFence: string | undefined;
  let hasMention = false;
  let hasUnclosedMention = false;
  let endsInWhitespace = true;

  function appendText(end: number): void {
    const text = source.slice(position, end);
    const isRedundantWhitespace = position > 0 && endsInWhitespace;
    result.text += isRedundantWhitespace ? text.trimStart() : text;
    if (text) endsInWhitespace = /\s/.test(text.slice(-1));
  }

  function appendReasoning(text: string): void {
    result.reasoning += result.reasoning && text ? `\n${text}` : text;
  }

  for (let index = 0; ;) {
    const match = findMatch(TAG_OR_CODE, source, index);
    if (!match) break;
    const { index: start, 0: tag, 4: fence, 5: codeSpan } = match;
    index = start + tag.length;
    if (codeSpan) {
      const isCode = codeSpan.endsWith("`") || (isPartial && index === source.length);
      if (!isCode) index = start + 1;
      continue;
    }
    if (fence && (!openFence || fence.startsWith(openFence))) openFence = openFence ? undefined : fence;
    if (fence || openFence) continue;

    const isBoundary = endsAtBoundary(source.slice(position, start));
    const isSubject = findMatch(MENTION_SUFFIX, source, index) !== null;
    if (isClosingTag(match)) {
      const isAttached = /[\p{L}\p{N}]/u.test(source[start - 1] ?? "");
      if (hasMention || isSubject || !(isBoundary || isAttached)) continue;
      // Some chat templates put the opening tag in the prompt, so the reply has only the closing one.
      if (position === 0) appendReasoning(source.slice(0, start));
      else appendText(start);
      position = index;
      continue;
    }

    const blockEnd: RegExpExecArray | undefined =
      isBoundary && !hasUnclosedMention ? findBlockEnd(source, index) : undefined;
    const body = source.slice(index, blockEnd?.index);
    const followsText = result.text !== "" || /\S/.test(source.slice(position, start));
    const isInSentence = isSubject || (followsText && findMatch(SENTENCE_CONTINUATION, source, index) !== null);
    if (!isBoundary || (blockEnd ? MENTION_BODY.test(body) : isInSentence && !isPartial)) {
      hasMention = true;
      hasUnclosedMention ||= isBoundary && !blockEnd;
      continue;
    }
    if (position > 0 || source.slice(0, start).trim()) appendText(start);
    appendReasoning(body);
    result.endsInReasoning = !blockEnd;
    position = blockEnd ? blockEnd.index + blockEnd[0].length : source.length;
    index = position;
  }
  appendText(source.length);
  return result;
}

/** Returns a reply's `content` with the tagged reasoning of its text in a thinking block. */
export function separateReplyReasoning(content: AssistantMessage["content"]): AssistantMessage["content"] {
  const source = extractText(content);
  const { text, reasoning } = separateReasoning(source);
  if (text === source) return content;
  const thinking = reasoning.trim();
  const firstTextBlock = content.find(({ type }) => type === "text");
  return content.flatMap((block): AssistantMessage["content"] => {
    if (block.type !== "text") return [block];
    if (block !== firstTextBlock) return [];
    const thinkingBlocks = thinking ? [{ type: "thinking", thinking, isInline: true } as const] : [];
    return text || block.signature ? [...thinkingBlocks, { ...block, text }] : thinkingBlocks;
  });
}
