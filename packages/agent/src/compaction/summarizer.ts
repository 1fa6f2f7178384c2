import {
  type Clock,
  extractText,
  getErrorMessage,
  LinkedAbort,
  type Logger,
  type MaybePromise,
  type Registry,
  raceWithSignal,
  trimToUndefined,
  withTimeout,
} from "@oc/core";
import { FailoverError, type LlmHost, type ModelCandidate, normalizeThinkingLevel } from "@oc/llm-host";
import { canDependOnContent, findRejectionCause } from "../backends/rejection.ts";
import type { SizeLimits } from "../backends/size-limits.ts";
import type { CompactionProvider, SummaryInput } from "../compaction-types.ts";
import { shortenText, takeStart } from "../messages/shorten-turn.ts";
import { BYTES_PER_TOKEN, computeBudget } from "../messages/token-budget.ts";
import type { RunSession } from "../settings/run-session.ts";
import { buildSummaryPrompt, buildSummarySystemPrompt, formatMessage } from "./summary-prompt.ts";

const DEFAULT_TIMEOUT_SECONDS = 180;
/** Per turn. */
const MAX_FAILED_REQUESTS = 3;
/** The most input of one compaction, as a multiple of the request budget. */
export const MAX_INPUT_BUDGETS = 16;
const MIN_REQUEST_BYTES = 2048;
const MAX_SUMMARY_WORDS = 1500;
/** Limits a summary to about a tenth of the request budget. */
const BUDGET_BYTES_PER_WORD = 60;

export interface SummarizerDeps {
  llm: Pick<LlmHost, "generate" | "resolveModels">;
  providers: Pick<Registry<CompactionProvider>, "get">;
  sizeLimits: Pick<SizeLimits, "getLimit">;
  clock: Clock;
  logger: Logger;
}

/** Returns the timeout of one summary request, or of one call of a provider or a context engine. */
export function getCompactionTimeoutMs({ config }: RunSession): number {
  return (config.agents?.defaults?.compaction?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
}

/** Returns the start of `text` that fits in `maxBytes`, up to the end of a paragraph if one is near. */
function takeChunk(text: string, maxBytes: number): string {
  const chunk = takeStart(text, maxBytes);
  const end = chunk.length < text.length ? chunk.lastIndexOf("\n\n") : -1;
  return end > chunk.length / 2 ? chunk.slice(0, end) : chunk;
}

/** Writes the summaries of one turn, with the configured provider or else with a model. */
export class Summarizer {
  readonly #deps: SummarizerDeps;
  readonly #session: RunSession;
  readonly #signal: AbortSignal;
  #failureCount = 0;

  constructor(deps: SummarizerDeps, { session, signal }: { session: RunSession; signal: AbortSignal }) {
    this.#deps = deps;
    this.#session = session;
    this.#signal = signal;
  }

  /** Whether this turn sends no more summary requests. */
  get isExhausted(): boolean {
    return this.#failureCount >= MAX_FAILED_REQUESTS;
  }

  /** Resolves to a summary that is not blank, or rejects. No request to the session's model exceeds `maxBytes`. */
  async summarize(input: SummaryInput, sessionModel: ModelCandidate, maxBytes: number): Promise<string> {
    const providedSummary = await this.#callProvider(input);
    if (providedSummary) return providedSummary;
    const { config, agentId, sessionId } = this.#session;
    const model = trimToUndefined(config.agents?.defaults?.compaction?.model);
    const [candidate] = model ? await this.#deps.llm.resolveModels({ config, agentId, model }) : [sessionModel];
    const { requestBytes } = computeBudget(candidate, undefined, this.#deps.sizeLimits.getLimit(candidate, sessionId));
    const sessionBytes = computeBudget(sessionModel, undefined, maxBytes).requestBytes;
    const maxWords = Math.min(Math.ceil(sessionBytes / BUDGET_BYTES_PER_WORD), MAX_SUMMARY_WORDS);
    const budgetBytes = Math.max(Math.min(requestBytes, model ? Infinity : maxBytes), MIN_REQUEST_BYTES);
    return this.#summarizeInChunks(input, candidate, buildSummarySystemPrompt(maxWords), budgetBytes);
  }

  async #callProvider(input: SummaryInput): Promise<string | undefined> {
    const id = trimToUndefined(this.#session.config.agents?.defaults?.compaction?.provider);
    if (!id) return undefined;
    try {
      const provider = this.#deps.providers.get(id);
      if (!provider) throw new Error("no plugin has registered it");
      const messages = structuredClone(input.messages);
      const summary = await this.#runWithTimeout((signal) => provider.summarize({ ...input, messages, signal }));
      if (!trimToUndefined(summary)) throw new Error("it returned no text");
      return summary.trim();
    } catch (error) {
      this.#signal.throwIfAborted();
      this.#deps.logger.warn(`Using the model instead of the compaction provider "${id}": ${getErrorMessage(error)}`);
      return undefined;
    }
  }

  /** Each request contains the next part of the conversation, and the summary of the previous parts. */
  async #summarizeInChunks(
    { messages, previousSummary, customInstructions }: SummaryInput,
    candidate: ModelCandidate,
    system: string,
    budgetBytes: number,
  ): Promise<string> {
    const { logger } = this.#deps;
    const { sessionKey } = this.#session;
    const conversation = messages.map(formatMessage).join("\n\n");
    let remainingText = shortenText(conversation, budgetBytes * MAX_INPUT_BUDGETS);
    if (remainingText !== conversation)
      logger.warn(
        `The summary of sessionKey "${sessionKey}" omits the middle of its ${conversation.length} characters`,
      );
    let summary = previousSummary;
    for (let maxBytes = budgetBytes; ;) {
      const previous = summary && shortenText(summary, maxBytes / 2);
      const instructions = customInstructions && shortenText(customInstructions, maxBytes / 4);
      const fixedBytes = Buffer.byteLength(system + buildSummaryPrompt("", previous, instructions));
      const chunk = takeChunk(remainingText, Math.floor(Math.max(maxBytes - fixedBytes, maxBytes / 4)));
      try {
        summary = await this.#sendRequest(candidate, system, buildSummaryPrompt(chunk, previous, instructions));
        remainingText = remainingText.slice(chunk.length).trimStart();
        if (!remainingText) return summary;
      } catch (error) {
        this.#signal.throwIfAborted();
        const failure = error instanceof FailoverError ? error : undefined;
        const isSizeSuspect =
          failure && (findRejectionCause(failure) === "size" || (!failure.isTransient && canDependOnContent(failure)));
        const canRetry = isSizeSuspect || (failure?.isTransient && !failure.isCooldown && failure.reason !== "timeout");
        this.#failureCount = canRetry ? this.#failureCount + 1 : MAX_FAILED_REQUESTS;
        if (this.isExhausted) throw error;
        logger.warn(`Repeating the summary request of sessionKey "${sessionKey}": ${getErrorMessage(error)}`);
        if (isSizeSuspect) maxBytes = Math.max((fixedBytes + Buffer.byteLength(chunk)) / 2, MIN_REQUEST_BYTES);
      }
    }
  }

  async #sendRequest(candidate: ModelCandidate, system: string, content: string): Promise<string> {
    const thinking = normalizeThinkingLevel(this.#session.config.agents?.defaults?.compaction?.thinkingLevel);
    // Servers such as vLLM reject an output limit above the free part of the context window.
    const freeTokens = candidate.contextWindow - Math.ceil(Buffer.byteLength(system + content) / BYTES_PER_TOKEN);
    const streamParams = candidate.maxTokens && freeTokens > 0 ? { maxTokens: freeTokens } : undefined;
    const request = { system, messages: [{ role: "user" as const, content }], thinking, streamParams };
    const reply = await this.#runWithTimeout((signal) => this.#deps.llm.generate(candidate, { ...request, signal }));
    const summary = reply.stopReason !== "error" && extractText(reply.content).trim();
    if (!summary) throw new FailoverError(candidate, "the summary is blank or incomplete", "empty_response");
    return summary;
  }

  async #runWithTimeout<Result>(run: (signal: AbortSignal) => MaybePromise<Result>): Promise<Result> {
    using controller = new LinkedAbort(this.#signal);
    const timeoutMs = getCompactionTimeoutMs(this.#session);
    const result = raceWithSignal(Promise.try(run, controller.signal), this.#signal);
    return await withTimeout(this.#deps.clock, timeoutMs, result, () => {
      const error = new Error(`timed out after ${timeoutMs} ms (compaction.timeoutSeconds)`);
      controller.abort(error);
      return error;
    });
  }
}
