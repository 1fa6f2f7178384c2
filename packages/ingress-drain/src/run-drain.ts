import { getErrorMessage, getMonotonicTime, repeat, withTimeout } from "@oc/core";
import { validateLimit, validateNumber } from "@oc/ingress-queue";
import { AdaptiveConcurrency } from "./adaptive-concurrency.ts";
import { RELEASE_WITHOUT_ATTEMPT, resolveAttemptOutcome } from "./decisions.ts";
import { Drain } from "./drain.ts";
import { createClaimAgeTracker } from "./recovery.ts";
import { type DrainDeps, resolveDrainSettings } from "./settings.ts";
import type { RunDrainOptions, RunningDrain } from "./types.ts";

const PRUNE_INTERVAL_MS = 3_600_000;
/** How long a lane waits for a host that died on another machine or in a replaced container. */
const DEFAULT_CLAIM_LEASE_MS = 60_000;
const DEFAULT_COMPLETED_TTL_MS = 7 * 86_400_000;

/**
 * Releases deferred and buffered events without an attempt, and waits `timeoutMs` for running handlers. Slower ones count an
 * attempt.
 */
async function stopGracefully(drain: Drain, lastPass: Promise<void> | undefined, timeoutMs: number): Promise<void> {
  const { clock, policy, now } = drain.settings;
  const listActiveClaims = () => [...drain.activeClaims.values()];
  const waitWithTimeout = (work: Promise<unknown>) => withTimeout(clock, timeoutMs, work).catch(() => {});
  const releaseClaims = async (): Promise<void> => {
    await lastPass;
    const outcome = listActiveClaims().map(async (activeClaim) => {
      if (!activeClaim.isDeferred && !activeClaim.isBuffered) await activeClaim.waitForIdle();
      await activeClaim.revoke("reclaimed", RELEASE_WITHOUT_ATTEMPT);
    });
    await Promise.all(outcome);
  };
  await waitWithTimeout(releaseClaims());
  for (const activeClaim of listActiveClaims())
    void activeClaim.revoke("reclaimed", resolveAttemptOutcome(activeClaim.claim, undefined, policy, now()));
  await waitWithTimeout(
    Promise.all(listActiveClaims().map((activeClaim) => activeClaim.settle(RELEASE_WITHOUT_ATTEMPT))),
  );
  drain.dispose();
}

/**
 * Drains a queue until `stop()`, and keeps the process alive until then. Throws `INGRESS_INVALID_INPUT` for invalid
 * options.
 */
export function runDrain<P, M = unknown>(options: RunDrainOptions<P, M>, deps: DrainDeps = {}): RunningDrain {
  // `abortSignal` triggers a graceful stop here, so `Drain` must not receive it.
  const claimLeaseMs = options?.claimLeaseMs ?? DEFAULT_CLAIM_LEASE_MS;
  const settings = resolveDrainSettings({ ...options, claimLeaseMs, abortSignal: undefined } as RunDrainOptions, deps);
  const { queue, clock, now, log, startLimit } = settings;
  const concurrency = validateLimit("concurrency", options.concurrency ?? Infinity);
  const pollIntervalMs = validateNumber("pollIntervalMs", options.pollIntervalMs ?? 5000, 1);
  const completedTtlMs = validateNumber("completedTtlMs", options.completedTtlMs ?? DEFAULT_COMPLETED_TTL_MS, 0);
  const stopTimeoutMs = validateNumber("stopTimeoutMs", options.stopTimeoutMs ?? 5000, 0);
  // Nothing restarts this drain after an outage, so abandoning a write would block its lane indefinitely.
  const drain = new Drain({ ...settings, maxWriteAttempts: Infinity });
  const adaptiveConcurrency = options.concurrency === undefined ? new AdaptiveConcurrency(drain) : undefined;
  drain.observer = adaptiveConcurrency;
  const trackClaimAge = createClaimAgeTracker(clock);
  let stopping: Promise<void> | undefined;
  let looping: Promise<void> | undefined;
  let cancelTimer: (() => void) | undefined;
  let passRequested = false;
  /** Whether anything but the timer has requested a pass since the last one. */
  let isWoken = false;
  let recoverAt = Number.NEGATIVE_INFINITY;

  /** Resolves to the delay until the next pass, unless `requestPass` is called sooner. */
  async function runPass(): Promise<number> {
    const startedAt = getMonotonicTime(clock);
    const shouldRecover = startedAt >= recoverAt;
    // A multiple of the interval, so that all drains of the process poll at once, and share a statement.
    if (shouldRecover) recoverAt = (Math.floor(startedAt / pollIntervalMs) + 1) * pollIntervalMs;
    const isPoll = !isWoken;
    isWoken = false;
    if (isPoll && (await queue.isEmpty?.())) return Math.max(0, recoverAt - getMonotonicTime(clock));
    const limit = Math.min(startLimit, adaptiveConcurrency?.availableSlotCount ?? concurrency - drain.running.size);
    const { started, nextDueAt } = await drain.runPass({
      limit,
      shouldRecover,
      trackClaimAge,
      shouldStop: () => stopping !== undefined,
    });
    if (started > 0 && started === limit) requestPass();
    return Math.max(0, Math.min(recoverAt - getMonotonicTime(clock), (nextDueAt ?? Number.POSITIVE_INFINITY) - now()));
  }

  async function runLoop(): Promise<void> {
    let delayMs = pollIntervalMs;
    while (passRequested && !stopping) {
      // Handlers that end in this event loop iteration share the next pass, and timers are never starved.
      await new Promise(setImmediate);
      passRequested = false;
      delayMs = await runPass().catch((error: unknown) => {
        log(`An ingress pass failed and will be retried: ${getErrorMessage(error)}`);
        return pollIntervalMs;
      });
    }
    looping = undefined;
    if (!stopping) cancelTimer = clock.after(Math.ceil(Math.min(delayMs, pollIntervalMs)), startLoop);
  }

  function requestPass(): void {
    isWoken = true;
    startLoop();
  }

  function startLoop(): void {
    if (stopping) return;
    passRequested = true;
    cancelTimer?.();
    looping ??= runLoop();
  }

  async function pruneCompleted(): Promise<void> {
    try {
      await queue.prune?.({ completedTtlMs, now: now() });
    } catch (error) {
      log(`Could not prune completed ingress events: ${getErrorMessage(error)}`);
    }
  }

  const cleanups = [
    repeat(clock, PRUNE_INTERVAL_MS, pruneCompleted),
    queue.watch?.(requestPass),
    () => cancelTimer?.(),
  ];

  function stop(): Promise<void> {
    for (const cleanup of cleanups.splice(0)) cleanup?.();
    stopping ??= stopGracefully(drain, looping, stopTimeoutMs);
    return stopping;
  }

  drain.onFreed = requestPass;
  if (options.abortSignal?.aborted) void stop();
  else {
    options.abortSignal?.addEventListener("abort", stop, { signal: drain.stopped });
    void pruneCompleted();
    requestPass();
  }
  return { activeLaneKeys: () => new Set(drain.lanes.keys()), stop };
}
