import type { Message, UserMessage } from "@oc/core";
import { shortenText } from "./shorten-turn.ts";

const SUMMARY_HEADING = "The earlier part of this conversation was replaced by this summary:";

/** Returns the user message that replaces the compacted messages in a request. */
export function createSummaryMessage(summary: string, maxBytes: number): UserMessage & { isSummary: true } {
  return { role: "user", content: `${SUMMARY_HEADING}\n\n${shortenText(summary, maxBytes)}`, isSummary: true };
}

export function isSummaryMessage(message: Message | undefined): boolean {
  return message !== undefined && "isSummary" in message && message.isSummary === true;
}
