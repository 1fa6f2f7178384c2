// Pure functions that decide what to claim, how a claim settles and when to retry. They use no storage or timers.
import { computeBackoff } from "@oc/core";
import type { AttemptHistory, IngressEvent, LaneHeadsOptions, RetryPlan } from "@oc/ingress-queue";
import type { RetryPolicy } from "./types.ts";

export type ClaimOutcome =
  | { kind: "complete" }
  | { kind: "release"; lastError?: string; recordAttempt?: boolean }
  | { kind: "fail"; reason: string; message: string };

export interface ResolvedRetryPolicy extends RetryPolicy {
  /** The maximum backoff of an event that has exhausted `maxAttempts`. It is set only if the caller omitted `maxMs`. */
  exhaustedMaxMs?: number;
}

/** The backoff stops doubling after this many attempts, even below `maxMs`, unless `exhaustedMaxMs` applies. */
const MAX_BACKOFF_STEPS = 9;

export const RELEASE_WITHOUT_ATTEMPT: ClaimOutcome = { kind: "release", recordAttempt: false };

/** A longer remaining backoff results from clock skew or a clock change, so such a retry is due immediately. */
export const getMaxBackoffMs = (maxMs: number): number => maxMs + 1000;

export function planRetry(
  { attempts, lastAttemptAt, lastError }: AttemptHistory,
  policy: ResolvedRetryPolicy,
  now: number,
): RetryPlan {
  const holdsLane = attempts < policy.maxAttempts;
  if (attempts === 0 || lastError === undefined || lastAttemptAt === undefined) return { holdsLane };
  const exhaustedMaxMs = holdsLane ? undefined : policy.exhaustedMaxMs;
  const maxMs = exhaustedMaxMs ?? policy.maxMs;
  const stepCount = exhaustedMaxMs === undefined ? Math.min(attempts, MAX_BACKOFF_STEPS) : attempts;
  const dueAt = lastAttemptAt + computeBackoff({ initialMs: policy.baseMs, maxMs }, stepCount);
  return dueAt > now + getMaxBackoffMs(maxMs) ? { holdsLane } : { holdsLane, dueAt };
}

/** Returns the outcome of an attempt that failed, was abandoned or lost its owner: a retry or a dead letter. */
export function resolveAttemptOutcome(
  event: IngressEvent,
  lastError: string | undefined,
  policy: RetryPolicy,
  now: number,
): ClaimOutcome {
  if (event.attempts + 1 < policy.maxAttempts || now - event.receivedAt < policy.deadLetterMinAgeMs) {
    return { kind: "release", lastError };
  }
  const message = lastError ?? event.lastError ?? "The drain stopped before the event was handled";
  return { kind: "fail", reason: "retry-limit-exceeded", message };
}

/** Selects the next event of each free lane, in queue order. Events that have exhausted `maxAttempts` come last. */
export function selectLaneHeads(
  pending: { event: IngressEvent; lane: string }[],
  busyLanes: Iterable<string>,
  { planRetry, now }: Pick<LaneHeadsOptions, "planRetry" | "now">,
): { heads: Map<string, IngressEvent>; nextDueAt?: number } {
  const busy = new Set(busyLanes);
  const retryable: typeof pending = [];
  const exhausted: typeof pending = [];
  let nextDueAt: number | undefined;
  for (const entry of pending) {
    const { dueAt = now, holdsLane } = planRetry(entry.event);
    if (dueAt > now) nextDueAt = Math.min(dueAt, nextDueAt ?? dueAt);
    if (dueAt <= now) (holdsLane ? retryable : exhausted).push(entry);
    else if (holdsLane) busy.add(entry.lane);
  }
  const heads = new Map<string, IngressEvent>();
  for (const { event, lane } of [...retryable, ...exhausted])
    if (!busy.has(lane) && !heads.has(lane)) heads.set(lane, event);
  return { heads, nextDueAt };
}
