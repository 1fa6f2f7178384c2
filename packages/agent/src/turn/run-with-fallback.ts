import { getErrorMessage, raceWithSignal, sleep } from "@oc/core";
import { FailoverError, type LlmHost, type ModelCandidate } from "@oc/llm-host";
import type { BackendSelector } from "../backends/backend-selector.ts";
import { findPolicyRestriction, reportSkippedHooks } from "../backends/skipped-hooks.ts";
import {
  type AttemptContext,
  type AttemptOutcome,
  type Backend,
  BUILT_IN_BACKEND_ID,
  ModelFailure,
} from "../backends/types.ts";
import { Compactor, type CompactorDeps } from "../compaction/compactor.ts";
import { ingestTurn } from "../context-engines/ingest-turn.ts";
import { AgentError } from "../errors.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { TextTransformRegistry } from "../hooks/text-transforms.ts";
import { type PrepareAttemptDeps, prepareAttempt } from "./prepare-attempt.ts";
import { RetrySchedule } from "./retry-schedule.ts";
import { applyConfiguredModel, selectModel } from "./select-model.ts";
import { getUserText, type TurnContext } from "./turn-context.ts";
import type { TurnResources } from "./turn-resources.ts";
import type { SelectedModel } from "./types.ts";

export interface FallbackDeps extends Omit<PrepareAttemptDeps & CompactorDeps, "llm" | "hooks"> {
  hooks: Pick<HookBus, "has" | "run" | "listPluginIds">;
  textTransforms: Pick<TextTransformRegistry, "listPluginIds">;
  llm: Pick<LlmHost, "resolveModels" | "assertModelPolicy" | "getDefaultThinkingLevel" | "generate">;
  backends: Pick<BackendSelector, "select">;
  loadResources(turn: TurnContext): Promise<TurnResources>;
}

/** A model that has been attempted. A retry reuses its input, so that no hook or context engine runs again. */
interface PreparedModel {
  backend: Backend;
  attempt: AttemptContext;
}

async function resolveCandidates(
  { llm, hooks }: Pick<FallbackDeps, "llm" | "hooks">,
  turn: TurnContext,
): Promise<ModelCandidate[]> {
  const { config, agentId } = turn.session;
  const hookResult = await hooks.run("before_model_resolve", { prompt: getUserText(turn) }, turn.hookContext);
  const { params, options, entry } = turn;
  const choice = selectModel(params, entry, hookResult);
  await llm.assertModelPolicy({ ...choice, config, agentId });
  return llm.resolveModels({ ...applyConfiguredModel(choice, options, entry, params.trigger), config, agentId });
}

/**
 * Attempts the turn's models in order until one replies, and then retries those whose failure was transient. Each
 * attempt continues from the messages that the previous one stored, so no tool call is repeated. `onAttempt` is called
 * first in each attempt, so the caller knows the model even if the turn is aborted.
 */
export async function runWithFallback(
  deps: FallbackDeps,
  turn: TurnContext,
  onAttempt: (model: SelectedModel) => void,
): Promise<AttemptOutcome> {
  const { clock, logger } = deps;
  const { params, session, transcript, signal } = turn;
  const sharedInputs = await deps.loadResources(turn);
  const compactor = new Compactor(deps, turn);
  const retries = new RetrySchedule<PreparedModel>(clock);
  const failures: unknown[] = [];
  let lastModel: PreparedModel | undefined;

  /** Resolves to `undefined` after a failure that allows a retry or a fallback. */
  async function tryModel(prepared: PreparedModel): Promise<AttemptOutcome | undefined> {
    const { backend, attempt } = prepared;
    const { candidate, thinkLevel, budgetBytes } = attempt;
    const selection = { provider: candidate.provider, model: candidate.model, thinkLevel };
    if (prepared !== lastModel) void turn.events.invokeCallback(() => turn.options.onModelSelected?.(selection));
    lastModel = prepared;
    const messageCount = transcript.messages.length;
    try {
      const outcome = await backend.runAttempt(attempt);
      const { history, storedMessages: messages } = transcript;
      const isHeartbeat = params.trigger === "heartbeat";
      await ingestTurn(deps.invokeEngine, { session, signal, history, messages, budgetBytes, isHeartbeat });
      return outcome;
    } catch (error) {
      if (signal.aborted || !(error instanceof ModelFailure)) throw error;
      if (transcript.messages.length > messageCount) retries.resetLimits();
      retries.recordFailure(prepared, error.cause);
      failures.push(error.cause);
      return undefined;
    }
  }

  for (const requested of await raceWithSignal(resolveCandidates(deps, turn), signal)) {
    const { backend, candidate } = deps.backends.select(requested, params, turn.entry);
    const restriction =
      backend.hasNativeTools &&
      (sharedInputs.tools.findNativeRestriction(candidate) ?? findPolicyRestriction(deps.hooks));
    if (restriction) {
      const message = `The backend "${backend.id}" has its own tools, on which oc cannot enforce ${restriction}. Use another model, or remove that restriction`;
      failures.push(new AgentError("AGENT_TOOL_POLICY_UNSUPPORTED", message));
      continue;
    }
    if (failures.length > 0) {
      // Only the built-in loop receives the completed tool calls. Any other backend might repeat them.
      if (backend.id !== BUILT_IN_BACKEND_ID && transcript.messages.length > 1) continue;
      logger.warn(`Falling back to ${requested.provider}/${requested.model}: ${getErrorMessage(failures.at(-1))}`);
    }
    if (backend.id !== BUILT_IN_BACKEND_ID) reportSkippedHooks(deps, backend);
    onAttempt({ provider: candidate.provider, model: candidate.model, agentHarnessId: backend.id });
    await sharedInputs.prepare(candidate, backend.id === BUILT_IN_BACKEND_ID);
    const attempt = await prepareAttempt(deps, turn, { candidate, backendId: backend.id, compactor }, sharedInputs);
    const outcome = await tryModel({ backend, attempt });
    if (outcome) return outcome;
  }

  for (let retry = retries.findNext(); retry; retry = retries.findNext()) {
    const { delayMs } = retry;
    const { provider, model } = retry.model.attempt.candidate;
    logger.warn(`Retrying ${provider}/${model} in ${delayMs} ms: ${getErrorMessage(failures.at(-1))}`);
    if (delayMs > 0) await turn.releasePermitDuring(() => sleep(clock, delayMs, signal));
    onAttempt({ provider, model, agentHarnessId: retry.model.backend.id });
    const outcome = await tryModel(retry.model);
    if (outcome) return outcome;
    // A local error, such as a storage outage while credentials are read, must not be reported as the model's outage.
    const failure = failures.at(-1);
    if (!(failure instanceof FailoverError) && !retries.findNext()) throw failure;
  }
  // A provider's error is more useful than that of a fallback model that is not configured. A transient one tells the
  // caller that the turn may succeed later.
  const providerErrors = failures.filter((failure) => failure instanceof FailoverError);
  const lastErrors = [...new Map(providerErrors.map((error) => [`${error.provider}/${error.model}`, error])).values()];
  throw lastErrors.findLast(({ isTransient }) => isTransient) ?? providerErrors.at(-1) ?? failures[0];
}
