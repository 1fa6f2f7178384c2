import { type AssistantMessage, type Clock, errorCode, getErrorMessage, raceWithSignal } from "@oc/core";
import type { AttemptOutcome } from "../backends/types.ts";
import { AgentError } from "../errors.ts";
import type { HookBus } from "../hooks/hook-bus.ts";
import { collectMediaUrls } from "../messages/reply-payload.ts";
import type { RunResult } from "../run-types.ts";
import { buildResult } from "./build-result.ts";
import { getUserText, type TurnContext } from "./turn-context.ts";
import type { TurnReporter } from "./turn-reporter.ts";
import type { SelectedModel } from "./types.ts";

export interface RunTurnDeps {
  storeUserMessage(turn: TurnContext): Promise<AssistantMessage | undefined>;
  runWithFallback(turn: TurnContext, onAttempt: (model: SelectedModel) => void): Promise<AttemptOutcome>;
  reporter: TurnReporter;
  hooks: Pick<HookBus, "has" | "run">;
  clock: Clock;
}

/** Runs one turn, from its first event to its last. An abort or timeout resolves with `meta.aborted`; a failure rejects. */
export async function runTurn(
  { storeUserMessage, runWithFallback, reporter, hooks, clock }: RunTurnDeps,
  turn: TurnContext,
): Promise<RunResult> {
  const { signal } = turn;
  const startedAt = clock.now();
  const cancelTimeout = clock.after(turn.timeoutMs, () => turn.abort("timeout"));
  reporter.reportStart(turn, startedAt);

  let model: SelectedModel | undefined;
  let outcome: AttemptOutcome | undefined;
  try {
    signal.throwIfAborted();
    // 1. This precedes the write, so that a blocked message never reaches a model as history.
    if (hooks.has("before_agent_run")) await assertRunAllowed(hooks, turn);
    // 2. A previous run may have completed this turn, in which case its reply is returned.
    let reply = await storeUserMessage(turn);
    // 3. A plugin may reply instead of the model.
    if (hooks.has("before_agent_reply")) reply ??= await getHookReply(hooks, turn);
    // 4. The model loop, a harness or a CLI backend generates the reply and stores it.
    outcome = reply
      ? { reply }
      : await runWithFallback(turn, (selected) => {
          model = selected;
        });
  } catch (thrown) {
    const error = signal.aborted ? signal.reason : thrown;
    // A lost lease aborts `signal` too, but it is a failure, because no caller requested it.
    if (!signal.aborted || errorCode(error) === "PLUGIN_STATE_LEASE_LOST") {
      const partialResult = buildResult(turn, { model, durationMs: clock.now() - startedAt });
      reporter.reportFailure(turn, partialResult, getErrorMessage(error));
      throw error;
    }
  } finally {
    cancelTimeout();
  }

  // 5. The session entry, hooks, listeners and task receive the result.
  const result = buildResult(turn, { outcome, model, durationMs: clock.now() - startedAt });
  await reporter.reportEnd(turn, result);
  return result;
}

/** Throws `AGENT_RUN_BLOCKED` if a `before_agent_run` hook blocks the run. A resumed turn has already passed it. */
async function assertRunAllowed(
  hooks: RunTurnDeps["hooks"],
  { params, options, hookContext, signal }: TurnContext,
): Promise<void> {
  if (options.resume) return;
  const decision = await raceWithSignal(hooks.run("before_agent_run", { prompt: params.prompt }, hookContext), signal);
  if (decision?.outcome === "block")
    throw new AgentError("AGENT_RUN_BLOCKED", decision.message ?? "A plugin blocked this run");
}

/** Stores and returns the reply of a `before_agent_reply` hook that handles the turn. */
async function getHookReply(hooks: RunTurnDeps["hooks"], turn: TurnContext): Promise<AssistantMessage | undefined> {
  const event = { cleanedBody: getUserText(turn) };
  const result = await raceWithSignal(hooks.run("before_agent_reply", event, turn.hookContext), turn.signal);
  if (!result?.handled) return undefined;
  return turn.transcript.addTextReply({
    source: "hook",
    text: result.reply?.text ?? "",
    mediaUrls: collectMediaUrls(result.reply),
  });
}
