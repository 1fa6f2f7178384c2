import type { LlmHost } from "@oc/llm-host";
import { Compactor, type CompactorDeps } from "../compaction/compactor.ts";
import { measureContext } from "../compaction/context-size.ts";
import { computeBudget } from "../messages/token-budget.ts";
import type { RunResult } from "../run-types.ts";
import { selectModel } from "./select-model.ts";
import type { TurnContext } from "./turn-context.ts";

/** Compacts the session instead of running a turn. It stores no message, and fires only the compaction hooks. */
export async function runCompaction(
  deps: CompactorDeps & { llm: Pick<LlmHost, "assertModelPolicy"> },
  turn: TurnContext,
): Promise<RunResult> {
  const { llm, sizeLimits, clock } = deps;
  const { config, agentId, sessionId } = turn.session;
  const startedAt = clock.now();
  const choice = { ...selectModel(turn.params, turn.entry), config, agentId };
  await llm.assertModelPolicy(choice);
  const [candidate] = await llm.resolveModels(choice);
  const budget = computeBudget(candidate, undefined, sizeLimits.getLimit(candidate, sessionId));
  const size = measureContext(await turn.historyReader.readHistory(budget), budget, { fixedBytes: 0, turnBytes: 0 });
  const request = { trigger: "manual" as const, candidate, budget, size, ...turn.options.compaction };
  const compaction = await new Compactor(deps, turn).compact(request);
  const durationMs = clock.now() - startedAt;
  return {
    payloads: [],
    meta: { durationMs, aborted: false, stopReason: "stop", compaction, agentMeta: { sessionId } },
  };
}
