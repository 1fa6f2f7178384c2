import { extractText, type Logger, type Message, trimToUndefined, type UserMessage } from "@oc/core";
import { fitMessages } from "../messages/fit-history.ts";
import { toModelMessage } from "../messages/stored-message.ts";
import { BYTES_PER_TOKEN, estimateTotalBytes } from "../messages/token-budget.ts";
import { pairToolCalls } from "../messages/tool-call-pairs.ts";
import type { RunSession } from "../settings/run-session.ts";
import type { InvokeEngine } from "./engine-invoker.ts";
import type { AssembleResult } from "./types.ts";

/** The model input that precedes the turn's own replies and tool results. */
export interface AssembledContext {
  history: readonly Message[];
  userMessage: UserMessage;
  systemPromptAddition?: string;
  /** The size of an engine's result, if it exceeds the budget. */
  excessiveTokenCount?: number;
}

interface AssembleRequest {
  session: RunSession;
  signal: AbortSignal;
  history: readonly Message[];
  /** Whether there are messages before `history` that no summary replaces. */
  isHistoryPartial: boolean;
  userMessage: UserMessage;
  prompt: string;
  model: string;
  budgetBytes: number;
}

/** An engine may return only the history, or end with the user message, which it may have extended. */
function toAssembledContext(result: AssembleResult, userMessage: UserMessage): AssembledContext {
  const history = pairToolCalls(result.messages.flatMap((message) => toModelMessage(message) ?? [])).paired;
  const systemPromptAddition = trimToUndefined(result.systemPromptAddition);
  const last = history.at(-1);
  if (last?.role === "user" && extractText(last.content).includes(extractText(userMessage.content)))
    return { history: history.slice(0, -1), userMessage: last, systemPromptAddition };
  return { history, userMessage, systemPromptAddition };
}

/** Has the context engine assemble the model input. Default: the stored history. */
export async function assembleContext(
  { invokeEngine, logger }: { invokeEngine: InvokeEngine; logger: Logger },
  request: AssembleRequest,
): Promise<AssembledContext> {
  const { history, isHistoryPartial, userMessage, prompt, model, budgetBytes } = request;
  const assembled = await invokeEngine(request, async ({ engine, bootstrappedSessions }, session) => {
    if (!bootstrappedSessions.has(session.sessionId)) {
      await engine.bootstrap?.(session);
      bootstrappedSessions.set(session.sessionId, true);
    }
    const tokenBudget = Math.floor(budgetBytes / BYTES_PER_TOKEN);
    const input = [...fitMessages(history, [userMessage], budgetBytes).history, userMessage];
    const result = await engine.assemble({ ...session, messages: structuredClone(input), tokenBudget, model, prompt });
    const context = toAssembledContext(result, userMessage);
    const omittedCount = history.length - context.history.length;
    if (omittedCount > 0 || isHistoryPartial) {
      // An engine is expected to select messages. It cannot select those that exceed the budget, unless it stores them.
      const isInputTrimmed = isHistoryPartial || input.length <= history.length;
      const count = isHistoryPartial ? `more than ${Math.max(omittedCount, 0)}` : omittedCount;
      logger[isInputTrimmed && !engine.info?.ownsCompaction ? "warn" : "info"](
        `The context engine's result omits ${count} earlier messages of sessionKey "${request.session.sessionKey}"`,
      );
    }
    const tokenCount =
      result.estimatedTokens ||
      Math.floor(estimateTotalBytes([...context.history, context.userMessage]) / BYTES_PER_TOKEN);
    return tokenCount > tokenBudget && engine.compact ? { ...context, excessiveTokenCount: tokenCount } : context;
  });
  return assembled ?? { history, userMessage };
}
