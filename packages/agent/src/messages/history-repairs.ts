import type { AssistantMessage, Message } from "@oc/core";
import { createUsage } from "@oc/core";
import { splitTurns } from "./fit-history.ts";
import { isSummaryMessage } from "./summary-message.ts";
import { getToolCalls } from "./tool-call-pairs.ts";

// Rewrites for a history that a provider has rejected. They change the request, and never the transcript.

const PLACEHOLDER_REPLY: AssistantMessage = {
  role: "assistant",
  content: [{ type: "text", text: "[This turn ended without a reply.]" }],
  api: "",
  provider: "",
  model: "",
  stopReason: "stop",
  usage: createUsage(),
};

/** Whether `messages` ends with a turn that failed or was aborted. */
export function isLastTurnUnanswered(messages: readonly Message[]): boolean {
  const last = messages.at(-1);
  return last !== undefined && !isSummaryMessage(last) && (last.role !== "assistant" || getToolCalls(last).length > 0);
}

export const hasUnansweredTurn = (history: readonly Message[]): boolean =>
  splitTurns(history).some(isLastTurnUnanswered);

/** Adds a placeholder reply to a summary and each unanswered turn. The chat templates of Gemma and Mistral require one. */
export function addPlaceholderReplies(history: readonly Message[]): Message[] {
  return splitTurns(history).flatMap((turn) =>
    isLastTurnUnanswered(turn) || isSummaryMessage(turn.at(-1)) ? [...turn, PLACEHOLDER_REPLY] : turn,
  );
}

/** For a message that the provider rejects, and that therefore made its own turn fail. */
export function omitUnansweredTurns(history: readonly Message[]): Message[] {
  return splitTurns(history).flatMap((turn) => (isLastTurnUnanswered(turn) ? [] : turn));
}

/** For a reply that the provider rejects as input, and that therefore made a later turn fail. */
export function omitThroughLastUnansweredTurn(history: readonly Message[]): Message[] {
  const turns = splitTurns(history);
  return turns.slice(turns.findLastIndex(isLastTurnUnanswered) + 1).flat();
}

/** Removes reasoning and signatures. A message without them is returned unchanged. */
export function omitReasoning(message: Message): Message {
  if (message.role !== "assistant" || !message.content.some((block) => block.type === "thinking" || block.signature))
    return message;
  const content = message.content.flatMap((block) =>
    block.type === "thinking" ? [] : { ...block, signature: undefined },
  );
  return { ...message, content };
}
