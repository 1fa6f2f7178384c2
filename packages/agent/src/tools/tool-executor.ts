import type { JsonSchemaCheck } from "@oc/config";
import {
  type Clock,
  extractText,
  getErrorMessage,
  isRecord,
  LinkedAbort,
  type Logger,
  type MaybePromise,
  type Observer,
  raceWithSignal,
  type ToolCallBlock,
  type ToolResultMessage,
} from "@oc/core";
import { AgentError } from "../errors.ts";
import type { RunEventEmitter } from "../events/run-event-emitter.ts";
import { toContentBlocks } from "../messages/content-blocks.ts";
import { createErrorResult, INTERRUPTED_CALL_ERROR } from "../messages/tool-call-pairs.ts";
import { type AuthorizeCallDeps, type AuthorizingRun, authorizeCall } from "./authorize-call.ts";
import type { Tool, ToolResult, ToolResultEvent } from "./types.ts";

type ToolArguments = Record<string, unknown>;

export interface ToolExecutorDeps extends AuthorizeCallDeps {
  checkArguments: JsonSchemaCheck;
  observer: Observer;
  clock: Clock;
  logger: Logger;
}

/** The run that a tool call belongs to. */
export interface ToolCallContext extends AuthorizingRun {
  readonly events: RunEventEmitter;
  /** For a tool without its own `timeoutMs`. */
  readonly defaultTimeoutMs: number;
  releasePermitDuring<Result>(wait: () => Promise<Result>): Promise<Result>;
  onResult(event: ToolResultEvent): unknown;
}

/** Executes the tool calls of one turn, one at a time. */
export class ToolExecutor {
  readonly #deps: ToolExecutorDeps;
  readonly #context: ToolCallContext;
  #activeCall: ToolCallBlock | undefined;

  constructor(deps: ToolExecutorDeps, context: ToolCallContext) {
    this.#deps = deps;
    this.#context = context;
  }

  /** Whether the turn is waiting for a tool's `execute`. */
  get isExecuting(): boolean {
    return this.#activeCall !== undefined;
  }

  /** Validates, authorizes and invokes one call. It never rejects: every failure becomes an error result for the model. */
  execute(tools: readonly Tool[], call: ToolCallBlock): Promise<ToolResultMessage> {
    const tool = tools.find(({ name }) => name === call.name);
    return this.#deps.observer.observe(
      "toolCall",
      { name: tool?.name, toolCallId: call.id },
      () => this.#executeCall(tool, call),
      ({ isError }) => ({ isError }),
    );
  }

  async #executeCall(tool: Tool | undefined, call: ToolCallBlock): Promise<ToolResultMessage> {
    const { clock } = this.#deps;
    const { events, signal } = this.#context;
    const { id: toolCallId, name } = call;
    const startedAt = clock.now();
    events.emit({ stream: "tool", data: { phase: "start", name, toolCallId, args: call.arguments } });

    let args = isRecord(call.arguments) ? call.arguments : {};
    let message: ToolResultMessage;
    try {
      signal.throwIfAborted();
      if (!tool) throw new Error(`There is no tool named "${name}"`);
      message = await this.#context.releasePermitDuring(async () => {
        const validateArguments = (input: unknown) => this.#validateArguments(tool, input);
        const validated = await raceWithSignal(validateArguments(call.arguments), signal);
        args = await authorizeCall(this.#deps, this.#context, call, validated, validateArguments);
        return this.#invokeWithMiddleware(tool, call, args);
      });
    } catch (error) {
      message = createErrorResult(call, signal.aborted ? INTERRUPTED_CALL_ERROR : getErrorMessage(error));
    }

    const timestamp = clock.now();
    this.#reportResult(message, args, timestamp - startedAt);
    return { ...message, timestamp };
  }

  /** Returns a copy of `input` that satisfies the tool's schema, with unambiguous mistakes repaired. */
  async #validateArguments(tool: Tool, input: unknown): Promise<ToolArguments> {
    if (!isRecord(input)) throw new Error("arguments must be object");
    const args = structuredClone(input);
    if (tool.checksArguments && (await tool.acceptsArguments?.(args)) !== false) return args;
    const validationError = this.#deps.checkArguments(tool.parameters ?? {}, args, "arguments");
    // If the repair failed, `execute` describes the model's own mistake.
    if (tool.checksArguments) return (await tool.acceptsArguments?.(args)) ? args : structuredClone(input);
    if (validationError) throw new Error(validationError);
    return args;
  }

  /** Invokes `tool`, and passes its result or its error through the result middleware. */
  async #invokeWithMiddleware(tool: Tool, call: ToolCallBlock, args: ToolArguments): Promise<ToolResultMessage> {
    const { hooks } = this.#deps;
    const { hookContext, signal } = this.#context;
    if (!hooks.has("tool_result_middleware")) return this.#invokeTool(tool, call, args);
    const message = await this.#invokeTool(tool, call, args).catch((error: unknown) =>
      createErrorResult(call, getErrorMessage(error)),
    );
    signal.throwIfAborted();
    const { toolCallId, toolName, content, details, isError } = message;
    const event = { toolCallId, toolName, args, isError, result: { content, details, isError } };
    const changed = await raceWithSignal(hooks.run("tool_result_middleware", event, hookContext), signal);
    return changed ? this.#toResultMessage(call, changed.result) : message;
  }

  async #invokeTool(tool: Tool, call: ToolCallBlock, args: ToolArguments): Promise<ToolResultMessage> {
    const { events } = this.#context;
    const { id: toolCallId, name } = call;
    const onUpdate = (partial: unknown): void => {
      if (this.#activeCall !== call) return;
      events.emit({ stream: "tool", data: { phase: "update", name, toolCallId, partialResult: partial } });
    };
    this.#activeCall = call;
    try {
      const result = await this.#runWithTimeout(tool, (signal) => tool.execute(toolCallId, args, signal, onUpdate));
      if (!Array.isArray(result?.content)) throw new Error("The tool returned no content");
      return this.#toResultMessage(call, result);
    } finally {
      this.#activeCall = undefined;
    }
  }

  #toResultMessage({ id: toolCallId, name }: ToolCallBlock, result: ToolResult): ToolResultMessage {
    return {
      role: "toolResult",
      toolCallId,
      toolName: name,
      isError: result.isError === true,
      content: toContentBlocks(result.content),
      details: this.#toStorableDetails(name, result.details),
    };
  }

  /** Calls `execute` with a signal that also aborts at the timeout of `tool`. Logs a failure with its stack. */
  async #runWithTimeout(tool: Tool, execute: (signal: AbortSignal) => MaybePromise<ToolResult>): Promise<ToolResult> {
    const { clock, logger } = this.#deps;
    const { signal: turnSignal, defaultTimeoutMs, hookContext } = this.#context;
    const timeoutMs = tool.timeoutMs ?? defaultTimeoutMs;
    using controller = new LinkedAbort(turnSignal);
    const onTimeout = (): void => {
      const message = `The tool timed out after ${timeoutMs} ms, and may or may not have taken effect`;
      controller.abort(new AgentError("TOOL_TIMEOUT", message));
    };
    const cancelTimer = timeoutMs > 0 ? clock.after(timeoutMs, onTimeout) : undefined;
    try {
      return await raceWithSignal(execute(controller.signal), controller.signal);
    } catch (error) {
      if (!turnSignal.aborted)
        logger.warn(`The tool "${tool.name}" failed: ${getErrorMessage(error)}`, { runId: hookContext.runId, error });
      throw error;
    } finally {
      cancelTimer?.();
    }
  }

  /** The tool has already taken effect, so `details` that are not JSON-serializable are dropped without failing the call. */
  #toStorableDetails(toolName: string, details: unknown): unknown {
    try {
      JSON.stringify(details);
      return details;
    } catch (error) {
      this.#deps.logger.warn(`Omitted the details of a result of tool "${toolName}": ${getErrorMessage(error)}`);
      return undefined;
    }
  }

  #reportResult(message: ToolResultMessage, params: ToolArguments, durationMs: number): void {
    const { events, hookContext, onResult } = this.#context;
    const { toolName, toolCallId, content, details, isError } = message;
    events.emit({
      stream: "tool",
      data: { phase: "result", name: toolName, toolCallId, isError, result: { content, details } },
    });

    const result = { content, details };
    void events.invokeCallback(() => onResult({ toolName, result, isError }));
    const error = isError ? extractText(content) : undefined;
    const event = { toolName, params, toolCallId, runId: hookContext.runId, result, error, durationMs };
    void this.#deps.hooks.run("after_tool_call", event, { ...hookContext, toolName });
  }
}
