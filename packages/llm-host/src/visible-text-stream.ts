import { REASONING_TAG, separateReasoning } from "@oc/core";

/** The end of a chunk that the next chunk can turn into a reasoning tag. */
const PARTIAL_TAG = /(?:< ?\/? ?(?:[a-z:]{1,20}(?: [^<>\n]{0,80})?)?|\[\/?[a-z]{0,5}|◁\/?[a-z]{0,5})$/i;
/** After this many parses the rest is emitted by `finish`, which keeps the cost linear. */
const MAX_PARSES = 32;
const MAX_LEADING_WHITESPACE = 64;

/** Receives the chunks of one reply. */
export interface VisibleTextStream {
  write(delta: string): void;
  /** Emits the part of the complete reply `text` that has not been emitted. */
  finish(text: string): void;
}

/** Creates a stream that calls `emit` with the text of a reply, without its reasoning in tags such as `<think>`. */
export function createVisibleTextStream(emit: (delta: string) => void): VisibleTextStream {
  /** The input, except `buffered`. */
  let source = "";
  let buffered = "";
  let emitted = "";
  /** Set from a tag until the text after it has been parsed. */
  let needsParse = false;
  let parseCount = 0;
  let isInReasoning = false;

  function emitDelta(delta: string): void {
    emitted += delta;
    if (delta) emit(delta);
  }

  /** A closing tag without an opening one reveals that the emitted text was reasoning. The reply then follows it. */
  function emitRemainder(text: string): void {
    if (emitted.startsWith(text) && text) return;
    if (!text.startsWith(emitted)) emitted = "";
    emitDelta(text.slice(emitted.length));
  }

  return {
    write(delta) {
      const input = buffered + delta;
      const chunk = input.slice(0, PARTIAL_TAG.exec(input)?.index);
      // Whitespace before a leading tag is not part of the reply.
      const isBlankStart = !source && !chunk.trim() && chunk.length < MAX_LEADING_WHITESPACE;
      buffered = isBlankStart ? input : input.slice(chunk.length);
      if (isBlankStart) return;
      source += chunk;
      const containsTag = REASONING_TAG.test(chunk);
      needsParse ||= containsTag;
      if (!needsParse) return emitDelta(isInReasoning ? "" : chunk);
      if (!chunk.trim() || parseCount++ >= MAX_PARSES) return;
      needsParse = containsTag;
      const { text, endsInReasoning } = separateReasoning(source, { isPartial: true });
      isInReasoning = endsInReasoning;
      emitRemainder(text);
    },
    finish: emitRemainder,
  };
}
