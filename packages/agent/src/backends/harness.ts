import { extractText, getErrorMessage, normalizeId, raceWithSignal, redactSecrets, separateReasoning } from "@oc/core";
import type { LlmHost } from "@oc/llm-host";
import { AgentError } from "../errors.ts";
import type { RunEvent } from "../events/types.ts";
import type { AgentHarness, AttemptParams } from "./plugin-types.ts";
import { getPromptText } from "./prompt-text.ts";
import { type AttemptContext, type AttemptOutcome, type Backend, ModelFailure } from "./types.ts";

/** Adapts a plugin's `harness` to `Backend`. */
export function createHarnessBackend(llm: Pick<LlmHost, "resolveAuth">, harness: AgentHarness): Backend {
  const id = normalizeId(harness.id);

  async function runAttempt(attempt: AttemptContext): Promise<AttemptOutcome> {
    const { turn, candidate } = attempt;
    const { events, signal } = turn;
    const auth = await raceWithSignal(
      llm.resolveAuth(candidate).catch(() => undefined),
      signal,
    );
    let stream = events.createMessageStream();
    let streamedText = "";
    let hasCalledTool = false;
    const params: AttemptParams = {
      ...turn.params,
      ...turn.session,
      timeoutMs: turn.timeoutMs,
      auth,
      resolvedApiKey: auth?.apiKey,
      abortSignal: signal,
      provider: candidate.provider,
      model: candidate.model,
      modelId: candidate.model,
      thinkLevel: attempt.thinkLevel,
      prompt: getPromptText(attempt),
      systemPrompt: attempt.input.systemPrompt,
      onPartialReply({ text = "" }) {
        if (!text.startsWith(streamedText)) {
          stream.finish();
          stream = events.createMessageStream();
          streamedText = "";
        }
        stream.onText(text.slice(streamedText.length));
        streamedText = text;
      },
      // The host emits the lifecycle events, the assistant text and the block replies, so the harness's are dropped.
      onAgentEvent({ stream: name, data }) {
        hasCalledTool ||= name === "tool";
        if (name !== "lifecycle" && name !== "assistant") events.emit({ stream: name, data } as RunEvent);
      },
      onBlockReply: undefined,
      onBlockReplyFlush: undefined,
    };
    // The original error is not attached as `cause`, because it may contain the API key.
    const createHarnessError = (error: unknown): AgentError => {
      const detail = redactSecrets(getErrorMessage(error), [auth?.apiKey]);
      return new AgentError("AGENT_HARNESS_FAILED", `The harness "${harness.id}" failed: ${detail}`);
    };

    const result = await raceWithSignal(
      Promise.try(() => harness.runAttempt(params)),
      signal,
    ).catch((error: unknown) => {
      throw createHarnessError(error);
    });
    const { terminal, assistantTexts, lastAssistant, sessionIdUsed } = result ?? {};
    if (terminal?.kind === "aborted" || terminal?.kind === "timeout") turn.abort(terminal.kind);
    signal.throwIfAborted();
    if (terminal?.kind !== "ok")
      throw createHarnessError(terminal?.error ?? lastAssistant?.errorMessage ?? "terminal.error is not set");

    const text = assistantTexts?.at(-1) ?? extractText(lastAssistant?.content ?? "");
    if (!separateReasoning(text).text.trim() && !result.didSendViaMessagingTool) {
      const cause = createHarnessError("the reply has no text");
      // The transcript lacks the harness's tool calls, so a fallback model would repeat them.
      throw hasCalledTool || result.toolMetas?.length ? cause : new ModelFailure("The harness failed", { cause });
    }

    stream.finish();
    const reply = await turn.transcript.addTextReply({
      text,
      source: id,
      candidate,
      usage: lastAssistant?.usage,
      isTruncated: lastAssistant?.stopReason === "length",
      isStreamed: streamedText !== "",
    });
    return { reply, sessionIdUsed };
  }

  return { id, hasNativeTools: harness.nativeToolMode !== "none", runAttempt };
}
