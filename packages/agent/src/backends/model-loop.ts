import { type AssistantMessage, isRecord, type ToolCallBlock, type ToolResultMessage } from "@oc/core";
import { AgentError } from "../errors.ts";
import { createErrorResult, getToolCalls } from "../messages/tool-call-pairs.ts";
import { repairToolCalls } from "../tools/repair-calls.ts";
import { resolveToolSettings } from "../tools/settings.ts";
import { LoopDetector } from "./loop-detector.ts";
import type { AttemptContext } from "./types.ts";

const MAX_MODEL_CALLS = 100;
const TRUNCATED_CALL_ERROR =
  "The reply reached the output token limit within this call, so the tool did not run. Send shorter arguments";
const SKIPPED_CALL_ERROR = "The tool did not run, because the user has sent another message";

/** A call that was cut before its arguments looks like a call without any. */
function isTruncatedCall({ stopReason, content }: AssistantMessage, call: ToolCallBlock): boolean {
  const hasArguments = isRecord(call.arguments) && Object.keys(call.arguments).length > 0;
  return stopReason === "length" && content.at(-1) === call && !hasArguments;
}

/**
 * Alternates model requests and tool calls, and returns the first reply without a tool call. All progress is in the
 * turn's transcript, so a second loop continues where a failed one stopped.
 */
export async function runModelLoop(
  { turn, getTools }: Pick<AttemptContext, "turn" | "getTools">,
  generateReply: () => Promise<AssistantMessage>,
): Promise<AssistantMessage> {
  const { session, transcript, toolExecutor } = turn;
  const tools = getTools();
  const toolNames = tools.map(({ name }) => name);
  const loopDetector = resolveToolSettings(session).detectsLoops ? new LoopDetector(transcript.messages) : undefined;

  async function executeCall(reply: AssistantMessage, call: ToolCallBlock): Promise<ToolResultMessage> {
    if (turn.isSteered()) return createErrorResult(call, SKIPPED_CALL_ERROR);
    const result = isTruncatedCall(reply, call)
      ? createErrorResult(call, TRUNCATED_CALL_ERROR)
      : await toolExecutor.execute(tools, call);
    return loopDetector?.recordResult(call, result) ?? result;
  }

  const previousCallCount = transcript.messages.filter(({ role }) => role === "assistant").length;
  for (let callCount = previousCallCount; callCount < MAX_MODEL_CALLS; callCount++) {
    loopDetector?.assertProgress();
    const reply = repairToolCalls(await generateReply(), toolNames);
    const toolCalls = getToolCalls(reply);
    const canRevise = toolCalls.length === 0 && callCount + 1 < MAX_MODEL_CALLS;
    if (canRevise && (await turn.requestRevision(reply))) continue;
    await transcript.addMessage(reply);
    if (toolCalls.length === 0) return reply;
    loopDetector?.startStep();
    for (const call of toolCalls) await transcript.addMessage(await executeCall(reply, call));
    // The next turn continues from these results, with the new message after them.
    if (turn.isSteered()) {
      turn.abort("aborted");
      turn.signal.throwIfAborted();
    }
  }
  throw new AgentError("AGENT_TOO_MANY_CALLS", `The model was still calling tools after ${MAX_MODEL_CALLS} requests`);
}
