import {
  type AssistantMessage,
  type Clock,
  computeBackoff,
  extractText,
  getErrorMessage,
  LinkedAbort,
  type Logger,
  sleep,
} from "@oc/core";
import { FailoverError } from "./errors.ts";
import type { ModelRequest } from "./request-sender.ts";
import type { CompleteParams } from "./types.ts";
import { createVisibleTextStream } from "./visible-text-stream.ts";

const RETRY_BACKOFF = { initialMs: 500, maxMs: 8000, jitter: 0.25 };
/** If the provider asks for a longer delay, the call rejects, and the caller can read `retryAfterMs`. */
const MAX_RETRY_AFTER_MS = 60_000;

export interface AttemptDeps {
  clock: Clock;
  logger: Logger;
  closing: AbortSignal;
}

type SendAttempt = (options: Pick<ModelRequest, "signal" | "onText">) => Promise<AssistantMessage>;

function assertHasText(reply: AssistantMessage): AssistantMessage {
  const text = extractText(reply.content);
  if (!text && reply.stopReason === "length")
    throw new FailoverError(reply, "the reply reached the token limit before any text. Raise maxTokens", "format");
  if (!text.trim()) throw new FailoverError(reply, "the reply has no text", "empty_response");
  return reply;
}

/** Returns a reply that has text. A transient failure is retried `maxRetries` times, unless `onText` has been called. */
export async function runAttempts(
  { clock, logger, closing }: AttemptDeps,
  sendAttempt: SendAttempt,
  { signal, onText, maxRetries = 0 }: CompleteParams,
): Promise<AssistantMessage> {
  if (!onText && maxRetries === 0) return assertHasText(await sendAttempt({ signal }));
  using call = new LinkedAbort(signal, closing);
  let hasStreamed = false;

  function emitText(delta: string): void {
    hasStreamed = true;
    try {
      if (!call.signal.aborted) onText?.(delta);
    } catch (error) {
      call.abort(error);
    }
  }

  for (let attempt = 1; ; attempt++) {
    const stream = onText && createVisibleTextStream(emitText);
    try {
      const reply = assertHasText(await sendAttempt({ signal: call.signal, onText: stream?.write }));
      stream?.finish(extractText(reply.content));
      call.signal.throwIfAborted();
      return reply;
    } catch (error) {
      if (!(error instanceof FailoverError && error.isTransient) || hasStreamed || attempt > maxRetries) throw error;
      const delayMs = error.retryAfterMs ?? computeBackoff(RETRY_BACKOFF, attempt);
      if (delayMs > MAX_RETRY_AFTER_MS) throw error;
      logger.warn(`Retrying llm.complete in ${delayMs} ms: ${getErrorMessage(error)}`);
      await sleep(clock, delayMs, call.signal);
    }
  }
}
