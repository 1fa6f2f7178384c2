import { type Logger, lazy, trimToUndefined, type UserMessage } from "@oc/core";
import { type LlmHost, type ModelCandidate, normalizeThinkingLevel, resolveStreamParams } from "@oc/llm-host";
import type { SizeLimits } from "../backends/size-limits.ts";
import { type AttemptContext, type AttemptInput, BUILT_IN_BACKEND_ID } from "../backends/types.ts";
import type { CompactionRequest, Compactor } from "../compaction/compactor.ts";
import { type ContextSize, measureContext } from "../compaction/context-size.ts";
import { type AssembledContext, assembleContext } from "../context-engines/assemble-context.ts";
import type { InvokeEngine } from "../context-engines/engine-invoker.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import { copyMessages, joinParagraphs, wrapUserMessage } from "../messages/content-blocks.ts";
import { applyTimePrefix } from "../messages/time-prefix.ts";
import { BYTES_PER_TOKEN, computeBudget, estimateTotalBytes } from "../messages/token-budget.ts";
import { capToolResult, pruneToolResults } from "../messages/tool-result-limits.ts";
import { getUserText, type TurnContext } from "./turn-context.ts";
import type { TurnResources } from "./turn-resources.ts";

/** The share of a rejected request's size that the model is assumed to accept. */
const ACCEPTED_SHARE = 0.75;

export interface PrepareAttemptDeps {
  llm: Pick<LlmHost, "getDefaultThinkingLevel">;
  invokeEngine: InvokeEngine;
  sizeLimits: Pick<SizeLimits, "getLimit">;
  hooks: Pick<HookBus, "run" | "has">;
  logger: Logger;
}

/** Loads the history for `candidate`, compacts it if necessary, and applies the context engine and the prompt hooks. */
export async function prepareAttempt(
  { llm, hooks, invokeEngine, sizeLimits, logger }: PrepareAttemptDeps,
  turn: TurnContext,
  { candidate, backendId, compactor }: { candidate: ModelCandidate; backendId: string; compactor: Compactor },
  { tools, getPrompt }: TurnResources,
): Promise<AttemptContext> {
  const { params, session, transcript, hookContext, signal } = turn;
  const { provider, model } = candidate;
  const requestedLevel = normalizeThinkingLevel(params.thinkLevel ?? trimToUndefined(turn.entry.thinkingLevel));
  const thinkLevel = requestedLevel ?? llm.getDefaultThinkingLevel(candidate);
  const learnedLimit = sizeLimits.getLimit(candidate, session.sessionId);
  const budget = computeBudget(candidate, resolveStreamParams(candidate, params.streamParams).maxTokens, learnedLimit);
  // A harness or CLI backend keeps its own history.
  const isBuiltIn = backendId === BUILT_IN_BACKEND_ID;
  const compactsAtThreshold = isBuiltIn && session.config.agents?.defaults?.compaction?.enabled !== false;
  const userText = getUserText(turn);
  const storedUserMessage = transcript.messages[0] as UserMessage;

  let history = await transcript.loadHistory(budget);
  await compactor.repairEntry(history);
  const prompt = await getPrompt();
  const getTools = lazy(() => (candidate.compat?.supportsTools === false ? [] : tools.list(candidate)));
  const declarations = isBuiltIn
    ? getTools().map(({ name, description, parameters }) => ({ name, description, parameters }))
    : [];
  const toolBytes = Buffer.byteLength(JSON.stringify(declarations));
  const fixedBytes = toolBytes + Buffer.byteLength(prompt.systemPrompt);
  const addHookContext = (message: UserMessage): UserMessage =>
    wrapUserMessage(message, prompt.prependContext, prompt.appendContext);

  function measureSize(): ContextSize {
    const steps = transcript.messages.slice(1).map((message) => capToolResult(message, budget.maxResultLength));
    const turnBytes = estimateTotalBytes([addHookContext(storedUserMessage), ...steps]);
    return measureContext(history, budget, { fixedBytes, turnBytes });
  }

  async function compactHistory(trigger: CompactionRequest["trigger"], size: ContextSize): Promise<boolean> {
    const { compacted } = await compactor.compact({ trigger, candidate, budget, size });
    if (compacted) history = await transcript.loadHistory(budget);
    return compacted;
  }

  function assembleInput(): Promise<AssembledContext> {
    const request = { session, signal, history: history.messages, userMessage: storedUserMessage, model };
    const { budgetBytes } = measureSize();
    const isHistoryPartial = history.isPartial;
    return assembleContext({ invokeEngine, logger }, { ...request, prompt: userText, budgetBytes, isHistoryPartial });
  }

  function toInput(context: AssembledContext): AttemptInput {
    const capped = context.history.map((message) => applyTimePrefix(capToolResult(message, budget.maxResultLength)));
    const userMessage = addHookContext(context.userMessage);
    return {
      systemPrompt: joinParagraphs(prompt.systemPrompt, context.systemPromptAddition),
      history: pruneToolResults(session.config, capped, storedUserMessage, candidate.contextTokens),
      isHistoryPartial: history.isPartial && context.history === history.messages,
      // A context engine may have returned the user message without its `timePrefix`.
      userMessage: applyTimePrefix({ ...userMessage, timePrefix: storedUserMessage.timePrefix }),
    };
  }

  const size = measureSize();
  const isAboveThreshold = compactsAtThreshold && (size.tokenCount > budget.thresholdTokens || size.exceedsBudget);
  const isCompacted = isAboveThreshold && (await compactHistory("threshold", size));
  let context = await assembleInput();
  const { excessiveTokenCount: tokenCount } = context;
  if (tokenCount && !isCompacted && (await compactHistory("engine", { ...size, tokenCount })))
    context = await assembleInput();

  const attempt: AttemptContext = {
    turn,
    candidate,
    thinkLevel,
    input: toInput(context),
    budgetBytes: size.budgetBytes,
    maxResultLength: budget.maxResultLength,
    declarations,
    toolBytes,
    getTools,
    async compact(rejectedBytes) {
      const current = measureSize();
      if (rejectedBytes) {
        current.budgetBytes = Math.min(current.budgetBytes, rejectedBytes * ACCEPTED_SHARE);
        current.tokenCount = Math.max(current.tokenCount, Math.ceil(rejectedBytes / BYTES_PER_TOKEN));
      } else if (!compactsAtThreshold) return false;
      if (!(await compactHistory(rejectedBytes ? "overflow" : "threshold", current))) return false;
      attempt.input = toInput(await assembleInput());
      return true;
    },
  };
  if (hooks.has("llm_input")) {
    const call = { runId: params.runId, sessionId: session.sessionId, provider, model, prompt: userText };
    const { systemPrompt } = attempt.input;
    void hooks.run("llm_input", { ...call, systemPrompt, historyMessages: copyMessages(context.history) }, hookContext);
  }
  return attempt;
}
