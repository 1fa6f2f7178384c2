import type { AssistantMessage, Usage } from "@oc/core";
import type { AttemptOutcome } from "../backends/types.ts";
import { toReplyPayload } from "../messages/reply-payload.ts";
import type { RunResult } from "../run-types.ts";
import type { TurnContext } from "./turn-context.ts";
import type { SelectedModel } from "./types.ts";

interface TurnSummary {
  /** Absent if the turn was aborted or failed. */
  outcome?: AttemptOutcome;
  /** The last attempted model. Absent if the reply came from a hook or from the transcript. */
  model?: SelectedModel;
  durationMs: number;
}

function sumUsage(replies: readonly AssistantMessage[]): Usage {
  const sumField = (field: keyof Usage): number => replies.reduce((total, { usage }) => total + usage[field], 0);
  return {
    input: sumField("input"),
    output: sumField("output"),
    cacheRead: sumField("cacheRead"),
    cacheWrite: sumField("cacheWrite"),
    total: sumField("total"),
  };
}

export function buildResult(turn: TurnContext, { outcome, model, durationMs }: TurnSummary): RunResult {
  const { replies, messages } = turn.transcript;
  const reply = outcome?.reply;
  const payload = toReplyPayload(reply);
  const toolResults = messages.filter((message) => message.role === "toolResult");
  const tools = [...new Set(toolResults.map(({ toolName }) => toolName))];
  const failures = toolResults.filter(({ isError }) => isError).length;
  const lastReply = replies.at(-1);
  return {
    payloads: payload ? [payload] : [],
    meta: {
      durationMs,
      aborted: !reply,
      stopReason: reply?.stopReason ?? (turn.hasTimedOut() ? "timeout" : "aborted"),
      finalAssistantVisibleText: payload?.text,
      ...(toolResults.length > 0 && { toolSummary: { calls: toolResults.length, tools, failures } }),
      ...(reply && !lastReply && { replayed: true }),
      agentMeta: {
        sessionId: outcome?.sessionIdUsed ?? turn.session.sessionId,
        ...(model ?? { provider: reply?.provider, model: reply?.model }),
        ...(lastReply && { usage: sumUsage(replies), lastCallUsage: lastReply.usage }),
      },
    },
  };
}
