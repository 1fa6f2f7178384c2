import { getErrorMessage, type Message, trimToUndefined } from "@oc/core";
import type { ModelCandidate } from "@oc/llm-host";
import type { Sessions } from "@oc/session-store";
import type { CompactionFields } from "@oc/transcript-runtime";
import type { AttemptScope } from "../backends/types.ts";
import type { CompactionResult } from "../compaction-types.ts";
import type { InvokeEngine } from "../context-engines/engine-invoker.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { History, HistoryReader } from "../messages/history-reader.ts";
import { isSummaryMessage } from "../messages/summary-message.ts";
import { type Budget, BYTES_PER_TOKEN, estimateTotalBytes } from "../messages/token-budget.ts";
import { capToolResult } from "../messages/tool-result-limits.ts";
import type { ContextSize } from "./context-size.ts";
import { findCut } from "./find-cut.ts";
import { getCompactionTimeoutMs, MAX_INPUT_BUDGETS, Summarizer, type SummarizerDeps } from "./summarizer.ts";

const DEFAULT_KEEP_RECENT_TOKENS = 20_000;
const NOTHING_TO_COMPACT = { ok: true, compacted: false, reason: "There are no older messages to summarize" };

export interface CompactorDeps extends SummarizerDeps {
  sessions: Pick<Sessions, "patchSessionEntry">;
  hooks: Pick<HookBus, "run" | "has">;
  invokeEngine: InvokeEngine;
}

/** The turn, or the manual compaction, that holds the session's lease. */
export interface CompactionScope extends Pick<AttemptScope, "session" | "entry" | "hookContext" | "signal" | "events"> {
  readonly historyReader: Pick<HistoryReader, "readHistory" | "findFirstKeptId" | "invalidate">;
  /** Resolves to `false` if `firstKeptEntryId` is no longer on the active branch. */
  appendCompaction(fields: CompactionFields): Promise<boolean>;
}

export interface CompactionRequest {
  /** `engine` means that the result of a context engine's `assemble` exceeds the budget. */
  trigger: "threshold" | "overflow" | "manual" | "engine";
  candidate: ModelCandidate;
  budget: Budget;
  /** After an overflow, `budgetBytes` is below the size of the rejected request. */
  size: ContextSize;
  instructions?: string;
}

/** The history of a compaction, without its previous summary. */
interface Plan {
  history: History;
  summarized: Message[];
  retained: Message[];
  firstKeptEntryId: string;
}

const omitDetails = (message: Message): Message => {
  if (message.role !== "toolResult") return message;
  const { details: _, ...fields } = message;
  return fields;
};

/** Compacts one session while a turn holds its lease, with the context engine or else with a summary. */
export class Compactor {
  readonly #deps: CompactorDeps;
  readonly #scope: CompactionScope;
  readonly #summarizer: Summarizer;
  #compactionCount: number;

  constructor(deps: CompactorDeps, scope: CompactionScope) {
    this.#deps = deps;
    this.#scope = scope;
    this.#summarizer = new Summarizer(deps, scope);
    this.#compactionCount = Number(scope.entry.compactionCount) || 0;
  }

  /** Rejects only if the turn is aborted or storage fails. Any other failure is logged, and stores nothing. */
  async compact(request: CompactionRequest): Promise<CompactionResult> {
    const { session, signal } = this.#scope;
    const { trigger, size, instructions } = request;
    if (this.#summarizer.isExhausted) return { ok: false, compacted: false, reason: "The summary requests failed" };
    const engine = await this.#deps.invokeEngine(this.#scope, async (instance) => instance.engine);
    if (engine?.info?.ownsCompaction && trigger === "threshold") return NOTHING_TO_COMPACT;
    if (!engine?.compact) {
      const plan = await this.#createPlan(request);
      return plan ? this.#runWithHooks(request, () => this.#storeSummary(request, plan)) : NOTHING_TO_COMPACT;
    }

    const compactBuiltIn = async (customInstructions?: string): Promise<CompactionResult> => {
      const plan = await this.#createPlan(request);
      const delegated = { ...request, instructions: trimToUndefined(customInstructions) ?? instructions };
      return plan ? this.#storeSummary(delegated, plan) : NOTHING_TO_COMPACT;
    };
    return this.#runWithHooks(request, async () => {
      let delegation: Promise<CompactionResult> | undefined;
      const timeoutMs = getCompactionTimeoutMs(session);
      const result = await this.#deps.invokeEngine({ session, signal, timeoutMs }, async (_, engineSession) =>
        engine.compact?.({
          ...engineSession,
          runtimeContext: {
            ...engineSession.runtimeContext,
            delegateCompaction: (params) => (delegation ??= compactBuiltIn(params?.customInstructions)),
          },
          tokenBudget: Math.floor(size.budgetBytes / BYTES_PER_TOKEN),
          force: trigger === "overflow" || trigger === "manual",
          currentTokenCount: size.tokenCount,
          customInstructions: instructions,
          abortSignal: signal,
        }),
      );
      // No delegated summary may start or be stored after the turn has continued, even if the engine has timed out.
      const started = delegation;
      delegation ??= Promise.resolve({ ok: false, compacted: false, reason: "The call of compact has ended" });
      const delegated = await started;
      signal.throwIfAborted();
      if (delegated?.compacted && !result?.compacted) return delegated;
      if (result) return result;
      if (engine.info?.ownsCompaction) return { ok: false, compacted: false, reason: "The context engine failed" };
      return delegated ?? compactBuiltIn();
    });
  }

  /** Completes a compaction whose host was killed after it had stored the event, and before it updated the entry. */
  async repairEntry({ compaction }: History): Promise<void> {
    const { entry, session } = this.#scope;
    if (compaction && compaction.count > this.#compactionCount && entry.sessionId === session.sessionId)
      await this.#updateEntry(compaction.count);
  }

  async #createPlan({ trigger, budget, size }: CompactionRequest): Promise<Plan | undefined> {
    const { session, historyReader } = this.#scope;
    const history = await historyReader.readHistory(budget, budget.requestBytes * MAX_INPUT_BUDGETS);
    await this.repairEntry(history);
    const messages = history.messages
      .filter((message) => !isSummaryMessage(message))
      .map((message) => capToolResult(message, budget.maxResultLength));
    const { keepRecentTokens = DEFAULT_KEEP_RECENT_TOKENS } = session.config.agents?.defaults?.compaction ?? {};
    const { thresholdBytes, fixedBytes } = size;
    // The other half of the room below the threshold is for later turns, whose requests repeat each other.
    const roomBytes = thresholdBytes - fixedBytes - Buffer.byteLength(history.compaction?.summary ?? "");
    const maxRetainedBytes = Math.max(roomBytes / 2, thresholdBytes / 4);
    const recentBytes = Math.max(
      Math.min(keepRecentTokens * BYTES_PER_TOKEN, maxRetainedBytes, (size.budgetBytes - fixedBytes) / 3),
      1,
    );
    const cut = findCut(messages, recentBytes - size.turnBytes, trigger === "overflow");
    const summarized = messages.slice(0, cut);
    const firstKeptEntryId = historyReader.findFirstKeptId(messages[cut]);
    if (cut === 0 || !firstKeptEntryId) return undefined;
    // With a large system prompt the context stays above the threshold, and every turn would summarize one turn.
    const isPremature =
      trigger === "threshold" &&
      !size.exceedsBudget &&
      fixedBytes > thresholdBytes / 4 &&
      estimateTotalBytes(summarized) < Math.min(thresholdBytes / 2, keepRecentTokens * BYTES_PER_TOKEN);
    return isPremature ? undefined : { history, summarized, retained: messages.slice(cut), firstKeptEntryId };
  }

  async #storeSummary({ candidate, size, instructions }: CompactionRequest, plan: Plan): Promise<CompactionResult> {
    const { logger } = this.#deps;
    const { session, signal } = this.#scope;
    const { history, summarized, retained, firstKeptEntryId } = plan;
    const createFailure = (reason: string): CompactionResult => {
      logger.warn(`Cannot compact sessionKey "${session.sessionKey}": ${reason}`);
      return { ok: false, compacted: false, reason };
    };
    const input = {
      messages: summarized.map(omitDetails),
      previousSummary: history.compaction?.summary,
      customInstructions: instructions,
    };
    let summary: string;
    try {
      summary = await this.#summarizer.summarize(input, candidate, size.budgetBytes);
    } catch (error) {
      signal.throwIfAborted();
      return createFailure(getErrorMessage(error));
    }

    const fields = { summary, firstKeptEntryId, tokensBefore: Math.max(size.tokenCount, 1) };
    if (!(await this.#scope.appendCompaction({ ...fields, details: { compactionCount: this.#compactionCount + 1 } })))
      return createFailure("The transcript was rewritten during the summary");
    if (history.isPartial)
      logger.warn(
        `The summary of sessionKey "${session.sessionKey}" covers only its latest ${summarized.length} messages`,
      );
    const bytesAfter = size.fixedBytes + Buffer.byteLength(summary) + estimateTotalBytes(retained) + size.turnBytes;
    return { ok: true, compacted: true, result: { ...fields, tokensAfter: Math.ceil(bytesAfter / BYTES_PER_TOKEN) } };
  }

  /** Runs `compact` between the compaction hooks and events, and updates the session entry if it compacts. */
  async #runWithHooks(
    { trigger, budget, size: { tokenCount, turnBytes } }: CompactionRequest,
    compact: () => Promise<CompactionResult>,
  ): Promise<CompactionResult> {
    const { hooks, logger } = this.#deps;
    const { session, hookContext, events, historyReader } = this.#scope;
    const readMessages = async (): Promise<readonly Message[]> => (await historyReader.readHistory(budget)).messages;
    const countMessages = (history: readonly Message[]): number =>
      history.filter((message) => !isSummaryMessage(message)).length + (turnBytes > 0 ? 1 : 0);
    const previousMessages = await readMessages();
    const previousCount = countMessages(previousMessages);
    if (previousCount === 0) return NOTHING_TO_COMPACT;
    if (hooks.has("before_compaction")) {
      const event = { messageCount: previousCount, tokenCount, messages: structuredClone([...previousMessages]) };
      await hooks.run("before_compaction", event, hookContext);
    }
    events.emit({ stream: "compaction", data: { phase: "start", trigger } });
    const outcome = await compact();
    if (outcome.compacted) {
      historyReader.invalidate();
      await this.#updateEntry(this.#compactionCount + 1);
      const messageCount = countMessages(await readMessages());
      const compactedCount = Math.max(previousCount - messageCount, 0);
      logger.info(`Compacted sessionKey "${session.sessionKey}" at ${tokenCount} tokens (trigger: ${trigger})`);
      const event = { messageCount, compactedCount, tokenCount: outcome.result?.tokensAfter };
      void hooks.run("after_compaction", event, hookContext);
    }
    events.emit({ stream: "compaction", data: { phase: "end", trigger, completed: outcome.compacted === true } });
    return outcome;
  }

  async #updateEntry(compactionCount: number): Promise<void> {
    const { session } = this.#scope;
    const patch = { compactionCount, inputTokens: undefined, outputTokens: undefined, totalTokens: undefined };
    this.#compactionCount = compactionCount;
    await this.#deps.sessions.patchSessionEntry({
      ...session,
      preserveActivity: true,
      update: ({ sessionId }) => (sessionId === session.sessionId ? patch : null),
    });
  }
}
