import type { Message } from "@oc/core";
import { shortenTurn } from "./shorten-turn.ts";
import { isSummaryMessage } from "./summary-message.ts";
import { estimateMessageBytes, estimateTotalBytes } from "./token-budget.ts";

/** In a small context window, a turn of this size may exceed a quarter of the budget. */
const ORDINARY_TURN_BYTES = 2048;

/** Returns the size to which a previous turn is shortened, so that one large turn cannot displace all earlier ones. */
export function computeTurnLimit(budgetBytes: number): number {
  return Math.floor(Math.max(budgetBytes / 4, Math.min(ORDINARY_TURN_BYTES, budgetBytes / 2)));
}

/** Splits `messages` before each user message. */
export function splitTurns(messages: readonly Message[]): Message[][] {
  const turns: Message[][] = [];
  for (const message of messages) {
    const turn = turns.at(-1);
    if (turn && message.role !== "user") turn.push(message);
    else turns.push([message]);
  }
  return turns;
}

/** Omits the oldest tool calls and replies of a turn that has too many to fit. Its user message and last step remain. */
function omitOldestSteps(turn: readonly Message[], budgetBytes: number): readonly Message[] {
  const firstStep = turn[0]?.role === "user" ? 1 : 0;
  let size = estimateTotalBytes(turn);
  let start = firstStep;
  let omittedBytes = 0;
  for (const [index, message] of turn.entries()) {
    if (size <= budgetBytes) break;
    if (index < firstStep) continue;
    if (message.role === "assistant") {
      start = index;
      size -= omittedBytes;
      omittedBytes = 0;
    }
    omittedBytes += estimateMessageBytes(message);
  }
  return start === firstStep ? turn : [...turn.slice(0, firstStep), ...turn.slice(start)];
}

/**
 * Returns `history` if it fits in `budgetBytes`. Otherwise it shortens each turn to `turnLimit`, and returns the summary
 * and the latest turns that fit.
 */
function fitHistory(
  history: readonly Message[],
  budgetBytes: number,
  turnLimit: number,
): Pick<FittedMessages, "history" | "historyBytes"> {
  const totalBytes = estimateTotalBytes(history);
  if (totalBytes <= budgetBytes) return { history, historyBytes: totalBytes };
  const turns = splitTurns(history);
  const limitTurn = (turn: readonly Message[]): readonly Message[] =>
    estimateTotalBytes(turn) > turnLimit ? omitOldestSteps(shortenTurn(turn, turnLimit), turnLimit) : turn;
  const shortenedSummary = isSummaryMessage(history[0]) ? limitTurn(turns.shift() ?? []) : [];
  const summary = estimateTotalBytes(shortenedSummary) <= budgetBytes ? shortenedSummary : [];
  const newestFirst: Message[] = [];
  let historyBytes = estimateTotalBytes(summary);
  for (const messages of turns.reverse()) {
    const turn = limitTurn(messages);
    const size = estimateTotalBytes(turn);
    if (historyBytes + size > budgetBytes) break;
    historyBytes += size;
    newestFirst.push(...turn.toReversed());
  }
  return { history: [...summary, ...newestFirst.reverse()], historyBytes };
}

export interface FittedMessages {
  history: readonly Message[];
  historyBytes: number;
  turn: readonly Message[];
  turnBytes: number;
}

/** Fits both parts of a request in `budgetBytes`. A large current `turn` is shortened to leave room for some history. */
export function fitMessages(
  history: readonly Message[],
  turn: readonly Message[],
  budgetBytes: number,
): FittedMessages {
  const turnLimit = computeTurnLimit(budgetBytes);
  const isLargeTurn = estimateTotalBytes(turn) > budgetBytes - turnLimit;
  const reservedBytes = isLargeTurn ? Math.min(estimateTotalBytes(history), turnLimit) : 0;
  const shortened = shortenTurn(turn, budgetBytes - reservedBytes, true);
  const turnBytes = estimateTotalBytes(shortened);
  return { turn: shortened, turnBytes, ...fitHistory(history, budgetBytes - turnBytes, turnLimit) };
}
