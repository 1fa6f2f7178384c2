import { type Clock, errorCode, type Logger, type Observer, type Usage } from "@oc/core";
import { computeCostUsd, describeModel, type LlmHost, type UsageRecord } from "@oc/llm-host";
import { BUILT_IN_BACKEND_ID } from "../backends/types.ts";
import type { RunningTurn, RunResult } from "../run-types.ts";
import type { TurnContext } from "./turn-context.ts";

export interface TurnMeterDeps {
  /** Returns the turn in whose async context the caller runs. */
  getCurrentTurn(): TurnContext | undefined;
  /** Receives the usage of harnesses and CLI backends, whose requests bypass `LlmHost`. */
  onUsage?(record: UsageRecord): void;
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

interface TurnTotals {
  startedAt: number;
  /** The last attempted model. */
  model?: string;
  /** Including cached tokens. */
  inputTokens: number;
  outputTokens: number;
  costUsd?: number;
}

function addUsage(totals: TurnTotals, usage: Usage, costUsd: number | undefined): void {
  totals.inputTokens += usage.input + usage.cacheRead + usage.cacheWrite;
  totals.outputTokens += usage.output;
  if (costUsd !== undefined) totals.costUsd = (totals.costUsd ?? 0) + costUsd;
}

const getTrigger = ({ params, options }: TurnContext): string | undefined =>
  options.compaction ? "compaction" : params.trigger;

/** Sums the usage of each turn's model calls, including summaries and rejected drafts, and logs one line for the turn. */
export class TurnMeter {
  readonly #deps: TurnMeterDeps;
  readonly #totalsByTurn = new Map<TurnContext, TurnTotals>();

  constructor(deps: TurnMeterDeps) {
    this.#deps = deps;
  }

  /** Returns an object that inherits from `llm`, and whose `generate` attributes its usage to the current turn. */
  applyTo(llm: LlmHost): LlmHost {
    const generate: LlmHost["generate"] = async (candidate, request) => {
      const turn = this.#deps.getCurrentTurn();
      const totals = turn && this.#totalsByTurn.get(turn);
      if (totals) totals.model = `${candidate.provider}/${candidate.model}`;
      const reply = await llm.generate(candidate, { ...request, pluginId: turn?.options.pluginId });
      if (totals) addUsage(totals, reply.usage, computeCostUsd(candidate, reply.usage));
      return reply;
    };
    return Object.create(llm, { generate: { value: generate } });
  }

  listRunningTurns(): RunningTurn[] {
    return [...this.#totalsByTurn].map(([turn, { startedAt }]) => {
      const { agentId, sessionKey } = turn.session;
      return { runId: turn.params.runId, agentId, sessionKey, trigger: getTrigger(turn), startedAt };
    });
  }

  measure(turn: TurnContext, runTurn: () => Promise<RunResult>): Promise<RunResult> {
    const { runId, jobId } = turn.params;
    const { agentId, sessionId } = turn.session;
    return this.#deps.observer.observe(
      "turn",
      { runId, agentId, sessionId, trigger: getTrigger(turn), jobId, pluginId: turn.options.pluginId },
      () => this.#runAndLog(turn, runTurn),
      ({ meta }) => ({ provider: meta.agentMeta.provider, model: meta.agentMeta.model, stopReason: meta.stopReason }),
    );
  }

  async #runAndLog(turn: TurnContext, runTurn: () => Promise<RunResult>): Promise<RunResult> {
    const totals = { startedAt: this.#deps.clock.now(), inputTokens: 0, outputTokens: 0 };
    this.#totalsByTurn.set(turn, totals);
    try {
      const result = await runTurn();
      this.#addBackendUsage(turn, totals, result.meta.agentMeta);
      this.#logTurn(turn, totals, result.meta.aborted ? result.meta.stopReason : "completed");
      return result;
    } catch (error) {
      this.#logTurn(turn, totals, "failed", errorCode(error));
      throw error;
    } finally {
      this.#totalsByTurn.delete(turn);
    }
  }

  #addBackendUsage(
    { session, options }: TurnContext,
    totals: TurnTotals,
    agentMeta: RunResult["meta"]["agentMeta"],
  ): void {
    const { agentHarnessId = BUILT_IN_BACKEND_ID, provider = "", model = "", lastCallUsage: usage } = agentMeta;
    if (agentHarnessId === BUILT_IN_BACKEND_ID || !usage) return;
    const { config, agentId } = session;
    const costUsd = computeCostUsd(describeModel(config, { provider, model }, agentId), usage);
    totals.model = `${provider}/${model}`;
    addUsage(totals, usage, costUsd);
    this.#deps.onUsage?.({ provider, model, agentId, pluginId: options.pluginId, usage, costUsd });
  }

  #logTurn(turn: TurnContext, { startedAt, ...totals }: TurnTotals, outcome: string, code?: string): void {
    const { clock, observer, logger } = this.#deps;
    const { runId } = turn.params;
    const { agentId, sessionKey, sessionId } = turn.session;
    const { model = "no model", inputTokens, outputTokens, costUsd } = totals;
    const durationMs = clock.now() - startedAt;
    const cost = costUsd === undefined ? "" : `, $${costUsd.toFixed(4)}`;
    const origin = {
      trigger: getTrigger(turn),
      pluginId: turn.options.pluginId,
      traceId: observer.getTraceParent()?.split("-")[1],
    };
    logger.info(
      `Turn ${runId} of ${sessionKey}: ${outcome} after ${durationMs} ms, ${model}, ${inputTokens} input and ${outputTokens} output tokens${cost}`,
      { event: "turn", runId, agentId, sessionKey, sessionId, ...origin, ...totals, durationMs, outcome, code },
    );
  }
}
