import { isRecord, type Message, type ToolCallBlock, type ToolResultMessage } from "@oc/core";
import { AgentError } from "../errors.ts";
import { getToolCalls } from "../messages/tool-call-pairs.ts";

const WARNING_STEP_COUNT = 5;
const MAX_REPEATED_STEPS = 12;
/** Higher, because a search with different arguments may get the same error several times before it succeeds. */
const MAX_FAILED_STEPS = 24;
const WARNING =
  "System: your recent tool calls repeat earlier ones, with the same results. Try something else or reply to the user, or this turn will be stopped.";

const sortKeys = (_: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

function computeDigest(...values: unknown[]): string {
  return process.getBuiltinModule("node:crypto").hash("sha256", JSON.stringify(values, sortKeys));
}

/**
 * Detects a turn that makes no progress. A step is one model reply with its tool calls. It makes progress if one of
 * its calls has a combination of name, arguments and result that is new in the turn, so cycles are detected too.
 */
export class LoopDetector {
  readonly #digests = new Set<string>();
  /** The number of steps since the last new combination, including the current step. */
  #repeatedStepCount = 0;
  /** The number of steps since the last successful call or new error message, including the current step. */
  #failedStepCount = 0;
  #lastToolName = "";

  /** `messages` are those that earlier attempts and interrupted runs added to the turn. */
  constructor(messages: readonly Message[]) {
    let calls: ToolCallBlock[] = [];
    for (const message of messages) {
      if (message.role === "assistant") {
        calls = getToolCalls(message);
        this.startStep();
      } else if (message.role === "toolResult") this.recordResult(calls.shift(), message);
    }
  }

  startStep(): void {
    this.#repeatedStepCount++;
    this.#failedStepCount++;
  }

  /** Returns `result`, with a warning for the model if the turn is about to be stopped. */
  recordResult(call: ToolCallBlock | undefined, result: ToolResultMessage): ToolResultMessage {
    const content = result.content.filter((block) => block.type !== "text" || block.text !== WARNING);
    const resultDigest = computeDigest(result.toolName, result.isError, content);
    if (this.#addDigest(computeDigest(resultDigest, call?.arguments))) this.#repeatedStepCount = 0;
    if (!result.isError || this.#addDigest(resultDigest)) this.#failedStepCount = 0;
    this.#lastToolName = result.toolName;
    if (this.#repeatedStepCount !== WARNING_STEP_COUNT) return result;
    return { ...result, content: [...content, { type: "text", text: WARNING }] };
  }

  /** Throws `AGENT_TOOL_LOOP` if the last steps made no progress. */
  assertProgress(): void {
    if (this.#repeatedStepCount < MAX_REPEATED_STEPS && this.#failedStepCount < MAX_FAILED_STEPS) return;
    const stepCount = Math.max(this.#repeatedStepCount, this.#failedStepCount);
    const message = `The tool calls of the last ${stepCount} model requests had no new result. The last tool was "${this.#lastToolName}". To allow this, set tools.loopDetection.enabled to false`;
    throw new AgentError("AGENT_TOOL_LOOP", message);
  }

  /** Returns whether `digest` is new. */
  #addDigest(digest: string): boolean {
    return this.#digests.size < this.#digests.add(digest).size;
  }
}
