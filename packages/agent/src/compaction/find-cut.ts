import type { Message } from "@oc/core";
import { splitTurns } from "../messages/fit-history.ts";
import { estimateTotalBytes } from "../messages/token-budget.ts";

/**
 * Returns how many of `messages` to summarize: those before the latest turns whose size reaches `retainedBytes`. With
 * `isForced`, it is at least the first turn. A turn starts with a user message, so no tool call loses its result.
 */
export function findCut(messages: readonly Message[], retainedBytes: number, isForced: boolean): number {
  let cut = messages.length;
  let bytes = 0;
  for (const turn of splitTurns(messages).reverse()) {
    if (bytes >= retainedBytes || (isForced && cut === turn.length)) break;
    bytes += estimateTotalBytes(turn);
    cut -= turn.length;
  }
  return cut;
}
