import { extractText } from "@oc/core";
import { joinParagraphs } from "../messages/content-blocks.ts";
import { RESUME_PROMPT } from "../messages/stored-message.ts";
import type { AttemptContext } from "./types.ts";

/** Returns the prompt for a harness or CLI backend. These keep their own history, so a resumed turn must be labelled. */
export function getPromptText({ turn, input }: AttemptContext): string {
  const text = extractText(input.userMessage.content);
  return turn.transcript.isResumed && !text.includes(RESUME_PROMPT) ? joinParagraphs(RESUME_PROMPT, text) : text;
}
