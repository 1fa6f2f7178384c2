import { DIRECTIVE_START, parseInlineDirectives } from "@oc/channel-text";
import { isSilentReply, isSilentReplyPrefix, REASONING_TAG, separateReasoning } from "@oc/core";
import type { TextDelta } from "./types.ts";

/** The end of a chunk that a later chunk can turn into a reasoning tag or a directive, or whose meaning it decides. */
const PARTIAL_TAG =
  /(?:< ?\/? ?(?:[a-z:]{1,20}(?: [^<>\n]{0,80})?)?|\[\[? {0,8}\/?(?:[art][^[\]\n]{0,280})?(?:\] ?\]?)?|◁\/?[a-z]{0,5})$/i;

/** After this many parses, the input must grow by `PARSE_GROWTH_FACTOR` before each one, which keeps the cost linear. */
const MAX_IMMEDIATE_PARSES = 32;
const PARSE_GROWTH_FACTOR = 1.1;

/** Receives the chunks of one assistant message. */
export interface MessageStream {
  onText(delta: string): void;
  onThinking(delta: string): void;
  /** Emits the text that is still buffered. Call it when the message is complete. */
  finish(): void;
  /** Emits `text` unparsed, after `finish`. */
  append(text: string): void;
}

interface MessageStreamListeners {
  emitText(partial: TextDelta): void;
  emitThinking(partial: TextDelta): void;
}

/**
 * Creates a stream that emits tagged reasoning as thinking, strips directives, and buffers text while it is a prefix of
 * `NO_REPLY`. If a later tag changes the meaning of emitted text, the text restarts.
 */
export function createMessageStream({ emitText, emitThinking }: MessageStreamListeners): MessageStream {
  /** The input, except `partialTag`. */
  let source = "";
  let partialTag = "";
  /** Set from a tag until the text after it has been parsed. Meanwhile only a parse emits text. */
  let needsParse = false;
  let parseCount = 0;
  let parsedLength = 0;
  let isInReasoning = false;
  let text = "";
  // Slicing `text` would flatten the whole string for each chunk, so the unsent part is tracked separately.
  let pendingDelta = "";
  let hasEmittedText = false;
  let thinking = "";
  let taggedReasoningLength = 0;

  function flushText(): void {
    emitText({ text, delta: pendingDelta });
    pendingDelta = "";
    hasEmittedText = true;
  }

  function appendText(delta: string): void {
    text += delta;
    pendingDelta += delta;
    if (pendingDelta && (pendingDelta.length < text.length || !isSilentReplyPrefix(text))) flushText();
  }

  function appendThinking(delta: string): void {
    thinking += delta;
    if (delta) emitThinking({ text: thinking, delta });
  }

  function appendTaggedReasoning(delta: string): void {
    taggedReasoningLength += delta.length;
    appendThinking(delta);
  }

  /** Parses all input again. It runs once or twice per tag, and not for each chunk. */
  function parseSource(isPartial: boolean): void {
    parseCount++;
    parsedLength = source.length;
    const separated = separateReasoning(source, { isPartial });
    const visibleText = parseInlineDirectives(separated.text).text.trimStart();
    isInReasoning = separated.endsInReasoning;
    appendTaggedReasoning(separated.reasoning.slice(taggedReasoningLength));
    if (!visibleText.startsWith(text)) {
      text = "";
      pendingDelta = "";
    }
    appendText(visibleText.slice(text.length));
  }

  function appendChunk(chunk: string): void {
    source += chunk;
    const containsTag = REASONING_TAG.test(chunk) || DIRECTIVE_START.test(chunk);
    needsParse ||= containsTag;
    const canParse = parseCount < MAX_IMMEDIATE_PARSES || source.length >= parsedLength * PARSE_GROWTH_FACTOR;
    if (!needsParse) (isInReasoning ? appendTaggedReasoning : appendText)(chunk);
    else if (canParse && chunk.trim()) {
      needsParse = containsTag;
      parseSource(true);
    }
  }

  return {
    onText(delta) {
      const chunk = partialTag + delta;
      partialTag = PARTIAL_TAG.exec(chunk)?.[0] ?? "";
      appendChunk(chunk.slice(0, chunk.length - partialTag.length));
    },
    onThinking: appendThinking,
    append: appendText,
    finish() {
      appendChunk(partialTag);
      partialTag = "";
      if (parseCount > 0) parseSource(false);
      if (pendingDelta.length < text.length) return;
      if (text.trim() && !isSilentReply(text)) flushText();
      else if (hasEmittedText) emitText({ text: "", delta: "" });
    },
  };
}
