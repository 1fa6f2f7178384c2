import { computeBackoff, getErrorMessage, sleep } from "@oc/core";
import type { IngressClaim } from "@oc/ingress-queue";
import { type ClaimOutcome, resolveAttemptOutcome } from "./decisions.ts";
import type { DrainSettings } from "./settings.ts";
import type { DrainFailure } from "./types.ts";

const WRITE_BACKOFF = { initialMs: 1000, maxMs: 64_000 };

/** Returns the outcome of a handler's `error`: a dead letter if it is non-retryable, else that of a failed attempt. */
export function resolveFailureOutcome(
  { options, invokeCallback, policy, now }: DrainSettings,
  claim: IngressClaim,
  error: unknown,
): ClaimOutcome {
  const nonRetryable = invokeCallback("resolveNonRetryableFailure", () => options.resolveNonRetryableFailure?.(error));
  if (nonRetryable)
    return {
      kind: "fail",
      reason: `${nonRetryable.reason || "non-retryable"}`,
      message: `${nonRetryable.message ?? getErrorMessage(error)}`,
    };
  const message = invokeCallback("formatError", () => options.formatError?.(error)) ?? getErrorMessage(error);
  return resolveAttemptOutcome(claim, `${message}`, policy, now());
}

/** Returns the log line for a failed attempt. */
export function describeFailure({ id, channelId, attempts }: IngressClaim, outcome: ClaimOutcome): string {
  const summary = `The ingress event ${JSON.stringify(id)} of ${channelId} failed in attempt ${attempts + 1}`;
  if (outcome.kind === "fail") return `${summary}, and is a dead letter (${outcome.reason}): ${outcome.message}`;
  return `${summary}, and will be retried: ${(outcome.kind === "release" && outcome.lastError) || "it was abandoned"}`;
}

/** Stores `outcome`, and resolves to whether the claim was still current. */
export function writeOutcome(settings: DrainSettings, claim: IngressClaim, outcome: ClaimOutcome): Promise<boolean> {
  const { queue, now } = settings;
  if (outcome.kind === "complete") return queue.complete(claim, { completedAt: now() });
  const writing =
    outcome.kind === "fail"
      ? queue.fail(claim, { reason: outcome.reason, message: outcome.message, failedAt: now() })
      : queue.release(claim, { lastError: outcome.lastError, recordAttempt: outcome.recordAttempt, releasedAt: now() });
  return writing.then((isWritten) => {
    if (isWritten) reportFailure(settings, claim, outcome);
    return isWritten;
  });
}

function reportFailure(
  settings: DrainSettings,
  event: IngressClaim,
  outcome: Exclude<ClaimOutcome, { kind: "complete" }>,
): void {
  if (outcome.kind === "release" && outcome.recordAttempt === false) return;
  const failure: DrainFailure =
    outcome.kind === "fail"
      ? { event, outcome: "dead-letter", message: outcome.message, reason: outcome.reason }
      : { event, outcome: "retry", message: outcome.lastError ?? "The drain stopped before the event was handled" };
  settings.invokeCallback("onFailure", () => settings.options.onFailure?.(failure));
}

/** `writeOutcome`, retried with exponential backoff until `maxWriteAttempts` or until `stopped` aborts. */
export async function writeOutcomeWithRetry(
  settings: DrainSettings,
  claim: IngressClaim,
  outcome: ClaimOutcome,
  stopped: AbortSignal,
): Promise<boolean> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await writeOutcome(settings, claim, outcome);
    } catch (error) {
      settings.log(
        `Could not ${outcome.kind} the ingress event ${JSON.stringify(claim.id)}: ${getErrorMessage(error)}`,
      );
      const delayMs = computeBackoff(WRITE_BACKOFF, attempt);
      if (attempt < settings.maxWriteAttempts) await sleep(settings.clock, delayMs, stopped).catch(() => {});
      if (attempt === settings.maxWriteAttempts || stopped.aborted) throw error;
    }
  }
}
