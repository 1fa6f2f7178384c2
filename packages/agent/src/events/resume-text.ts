import type { TextDelta } from "./types.ts";

/** Forwards the text of one model request. */
export interface TextResumer {
  emitText(partial: TextDelta): void;
  /** Call it when the reply is complete. It retracts the failed request's text if the reply has not repeated it. */
  finish(): void;
}

/**
 * Continues a message of which a failed request has streamed `sentText`. Text that repeats `sentText` is not emitted
 * again. The first text that differs from it is emitted whole, with `replace`.
 */
export function createTextResumer(sentText: string, emit: (partial: TextDelta) => void): TextResumer {
  let isResuming = sentText !== "";
  let repeatedText = "";

  function resumeWith(text: string): void {
    isResuming = false;
    if (!text.startsWith(sentText)) emit({ text, delta: text, replace: true });
    else if (text !== sentText) emit({ text, delta: text.slice(sentText.length) });
  }

  return {
    emitText(partial) {
      if (!isResuming) emit(partial);
      else if (sentText.startsWith(partial.text)) repeatedText = partial.text;
      else resumeWith(partial.text);
    },
    finish() {
      if (isResuming) resumeWith(repeatedText);
    },
  };
}
