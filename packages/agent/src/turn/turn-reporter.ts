import { type Clock, extractText, getErrorMessage, type Logger } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { TaskFlows } from "@oc/task-flow";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { RunResult } from "../run-types.ts";
import type { TurnContext } from "./turn-context.ts";

export interface TurnReporterDeps {
  sessions: Pick<Sessions, "patchOptimistically">;
  tasks?: Pick<TaskFlows, "updateRun">;
  hooks: Pick<HookBus, "run">;
  clock: Clock;
  logger: Logger;
}

/** Reports the start and end of turns to event listeners, hooks, the task registry and the session entry. */
export interface TurnReporter {
  reportStart(turn: TurnContext, startedAt: number): void;
  /** For a turn that completed or was aborted. It never rejects. */
  reportEnd(turn: TurnContext, result: RunResult): Promise<void>;
  reportFailure(turn: TurnContext, partialResult: RunResult, error: string): void;
}

export function createTurnReporter({ sessions, tasks, hooks, clock, logger }: TurnReporterDeps): TurnReporter {
  /** The reply is already stored, so a failure here is logged and does not fail the run. */
  async function recordUsage({ params, session }: TurnContext, { meta }: RunResult): Promise<void> {
    const { agentHarnessId, model, provider, usage, lastCallUsage } = meta.agentMeta;
    const modelFields = agentHarnessId && usage && { model, modelProvider: provider };
    const tokens = usage && { inputTokens: usage.input, outputTokens: usage.output, totalTokens: lastCallUsage?.total };
    try {
      await sessions.patchOptimistically({
        ...session,
        // A heartbeat must not reset the session's idle time.
        preserveActivity: params.trigger === "heartbeat",
        update: (entry) => (entry.sessionId === session.sessionId ? { ...modelFields, ...tokens } : {}),
      });
    } catch (error) {
      logger.warn(`Cannot update the session entry "${session.sessionKey}": ${getErrorMessage(error)}`);
    }
  }

  function runEndHooks(
    { params: { runId }, transcript, hookContext }: TurnContext,
    { meta }: RunResult,
    error: string | undefined,
  ): void {
    if (transcript.messages.length === 0) return;
    const { agentHarnessId, sessionId, provider = "", model = "", usage } = meta.agentMeta;
    if (agentHarnessId && transcript.replies.length > 0) {
      const assistantTexts = transcript.replies.map(({ content }) => extractText(content)).filter(Boolean);
      void hooks.run("llm_output", { runId, sessionId, provider, model, assistantTexts, usage }, hookContext);
    }
    const messages = [...transcript.history, ...transcript.storedMessages];
    const event = { messages, success: !meta.aborted, error, durationMs: meta.durationMs, runId };
    void hooks.run("agent_end", event, hookContext);
  }

  return {
    reportStart({ params, events }, startedAt) {
      events.emit({ stream: "lifecycle", data: { phase: "start", startedAt } });
      void tasks?.updateRun({ runId: params.runId, status: "running" });
    },

    async reportEnd(turn, result) {
      const { aborted, stopReason } = result.meta;
      await recordUsage(turn, result);
      runEndHooks(turn, result, aborted ? stopReason : undefined);
      turn.events.end({ phase: "end", stopReason, aborted, endedAt: clock.now() });
      const abortedStatus = stopReason === "timeout" ? "timed_out" : "cancelled";
      void tasks?.updateRun({ runId: turn.params.runId, status: aborted ? abortedStatus : "succeeded" });
    },

    reportFailure(turn, partialResult, error) {
      runEndHooks(turn, partialResult, error);
      turn.events.end({ phase: "error", error, endedAt: clock.now() });
      void tasks?.updateRun({ runId: turn.params.runId, status: "failed", error });
    },
  };
}
