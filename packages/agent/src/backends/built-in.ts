import { type AssistantMessage, type Clock, extractText, getErrorMessage, type Logger } from "@oc/core";
import { FailoverError, type LlmHost, resolveStreamParams, type StreamParams } from "@oc/llm-host";
import type { HookBus } from "../hooks/hook-bus.ts";
import { createImageFitter } from "../messages/fit-images.ts";
import { collectToolMediaUrls } from "../messages/reply-payload.ts";
import { BYTES_PER_TOKEN } from "../messages/token-budget.ts";
import { getToolCalls } from "../messages/tool-call-pairs.ts";
import { runModelLoop } from "./model-loop.ts";
import { type BuiltRequest, RequestBuilder } from "./request-builder.ts";
import type { SizeLimits } from "./size-limits.ts";
import { type AttemptContext, type AttemptOutcome, type Backend, BUILT_IN_BACKEND_ID, ModelFailure } from "./types.ts";

export interface BuiltInBackendDeps {
  llm: Pick<LlmHost, "generate">;
  hooks: Pick<HookBus, "run">;
  sizeLimits: SizeLimits;
  clock: Clock;
  logger: Logger;
}

/** Returns `reply`, or throws a `FailoverError` if it is incomplete or empty. `NO_REPLY` is not empty. */
function requireUsableReply({ candidate, turn }: AttemptContext, reply: AssistantMessage): AssistantMessage {
  if (reply.stopReason === "error") throw new FailoverError(candidate, reply.errorMessage ?? "the reply is incomplete");
  if (extractText(reply.content).trim() || getToolCalls(reply).length > 0) return reply;
  if (reply.stopReason === "length")
    throw new FailoverError(candidate, "the reply reached the token limit before any text. Raise maxTokens");
  // The media that a tool attached is a reply by itself.
  if (collectToolMediaUrls(turn.transcript.messages).length > 0) return reply;
  throw new FailoverError(candidate, "the reply has neither text nor a tool call", "empty_response");
}

/** Lowers the output limit to the free part of the context window. Servers such as vLLM reject a larger one. */
function limitOutputTokens({ candidate, turn }: AttemptContext, requestBytes: number): StreamParams | undefined {
  const { streamParams } = turn.params;
  const freeTokens = candidate.contextWindow - Math.ceil(requestBytes / BYTES_PER_TOKEN);
  const maxTokens = resolveStreamParams(candidate, streamParams).maxTokens ?? candidate.maxTokens ?? 0;
  return freeTokens > 0 && maxTokens > freeTokens ? { ...streamParams, maxTokens: freeTokens } : streamParams;
}

/** Creates the backend that calls the model through `llm` and executes its tool calls. */
export function createBuiltInBackend({ llm, hooks, sizeLimits, clock, logger }: BuiltInBackendDeps): Backend {
  /** A retry repeats `runAttempt` with the same context, and must continue with the same rewrites. */
  const requestBuilders = new WeakMap<AttemptContext, RequestBuilder>();
  const fitImages = createImageFitter(logger);

  /** Runs `sendRequest` between `model_call_started` and `model_call_ended`, which receive no message content. */
  async function withModelCallHooks(
    { turn, candidate }: AttemptContext,
    sendRequest: () => Promise<AssistantMessage>,
  ): Promise<AssistantMessage> {
    const { provider, model, api } = candidate;
    const { sessionKey, sessionId } = turn.session;
    const call = { runId: turn.params.runId, callId: crypto.randomUUID(), sessionKey, sessionId, provider, model, api };
    const startedAt = clock.now();
    const reportEnd = (outcome: "completed" | "error", errorCategory?: string): void => {
      const event = { ...call, outcome, errorCategory, durationMs: clock.now() - startedAt };
      void hooks.run("model_call_ended", event, turn.hookContext);
    };
    void hooks.run("model_call_started", call, turn.hookContext);
    try {
      const reply = await sendRequest();
      reportEnd("completed");
      return reply;
    } catch (error) {
      reportEnd("error", error instanceof FailoverError ? error.reason : undefined);
      throw error;
    }
  }

  /** Sends one request, and streams its reply to the run's listeners. */
  async function callModel(
    attempt: AttemptContext,
    { system, messages, totalBytes }: BuiltRequest,
  ): Promise<AssistantMessage> {
    const { turn, candidate, thinkLevel: thinking, declarations: tools } = attempt;
    const { signal } = turn;
    const { onText, onThinking, finish } = turn.events.createMessageStream();
    const request = {
      system,
      tools,
      messages: await fitImages(messages, turn.session.config.agents?.defaults?.imageMaxDimensionPx),
      thinking,
      streamParams: limitOutputTokens(attempt, totalBytes),
      cachePrompt: true,
      cacheKey: turn.session.sessionId,
      signal,
      onText,
      onThinking,
    };
    const reply = await withModelCallHooks(attempt, async () =>
      requireUsableReply(attempt, await llm.generate(candidate, request)),
    );
    finish();
    return reply;
  }

  function logOmissions({ turn, candidate, input }: AttemptContext, { system, omittedCount }: BuiltRequest): void {
    const model = `${candidate.provider}/${candidate.model}`;
    if (system !== input.systemPrompt)
      logger.warn(`The system prompt was shortened to fit the context window of ${model}`);
    if (omittedCount === 0 && !input.isHistoryPartial) return;
    const count = input.isHistoryPartial ? `more than ${omittedCount}` : omittedCount;
    logger.warn(
      `The request to ${model} omits ${count} earlier messages of sessionKey "${turn.session.sessionKey}", which no summary replaces`,
    );
  }

  async function runAttempt(attempt: AttemptContext): Promise<AttemptOutcome> {
    const requests = requestBuilders.getOrInsertComputed(attempt, () => new RequestBuilder(attempt, sizeLimits));

    /** Repeats the request while a rewrite may help. `runWithFallback` handles every other failure. */
    async function generateReply(): Promise<AssistantMessage> {
      for (;;) {
        const request = requests.build();
        if (request.omittedCount > 0 && (await requests.compactIfDisplaced(request))) continue;
        try {
          const reply = await callModel(attempt, request);
          requests.recordAccepted(request);
          logOmissions(attempt, request);
          return reply;
        } catch (cause) {
          if (!(await requests.rewrite(request, cause))) throw new ModelFailure("The model request failed", { cause });
          logger.warn(`Retrying the model request with rewritten input: ${getErrorMessage(cause)}`);
        }
      }
    }

    return { reply: await runModelLoop(attempt, generateReply) };
  }

  return { id: BUILT_IN_BACKEND_ID, runAttempt };
}
