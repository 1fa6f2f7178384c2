import {
  type Clock,
  exceedsBytes,
  getErrorMessage,
  type Logger,
  type Observer,
  silentLogger,
  silentObserver,
  systemClock,
  trimToUndefined,
} from "@oc/core";
import {
  IngressError,
  type IngressEvent,
  type IngressOrder,
  MAX_KEY_BYTES,
  validateLimit,
  validateNumber,
  validateOrder,
} from "@oc/ingress-queue";
import type { ResolvedRetryPolicy } from "./decisions.ts";
import { createOwnerId } from "./owners.ts";
import type { DrainOptions, RetryPolicy } from "./types.ts";

/** The default `adoptionStallTimeoutMs`. */
export const DEFAULT_INGRESS_ADOPTION_STALL_MS = 300_000;
/** The default `retryPolicy.maxAttempts`. */
export const DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS = 8;
/** The default `retryPolicy.deadLetterMinAgeMs`. */
export const DEFAULT_INGRESS_RETRY_DEAD_LETTER_MIN_AGE_MS = 86_400_000;

export interface DrainDeps {
  /** Runs the timers, and supplies the time unless the option `now` is set. */
  clock?: Clock;
  /** Receives warnings unless the option `onLog` is set. */
  logger?: Logger;
  observer?: Observer;
}

/** A drain's validated options, with defaults applied. */
export interface DrainSettings extends Pick<DrainOptions, "queue"> {
  options: DrainOptions;
  clock: Clock;
  observer: Observer;
  policy: ResolvedRetryPolicy;
  stallMs: number;
  leaseMs: number;
  /** The maximum number of attempts to write a claim's outcome. */
  maxWriteAttempts: number;
  startLimit: number;
  scanLimit: number;
  orderBy: IngressOrder;
  ownerId: string;
  now(): number;
  log(message: string): void;
  getLaneKey(event: IngressEvent): string;
  /** Calls one of the caller's callbacks. If it throws, logs the error and returns `undefined`. */
  invokeCallback<T>(name: string, callback: () => T): T | undefined;
}

const CALLBACKS = [
  "deriveLaneKey",
  "resolveNonRetryableFailure",
  "shouldSupersedePending",
  "now",
  "formatError",
  "onFailure",
  "onLog",
] as const;

function validateOptionTypes(options: DrainOptions): void {
  const throwInvalidInput = (message: string): never => {
    throw new IngressError("INGRESS_INVALID_INPUT", message);
  };
  if (typeof options?.dispatchClaimedEvent !== "function") throwInvalidInput("dispatchClaimedEvent must be a function");
  if (typeof options.queue?.complete !== "function") throwInvalidInput("queue must be an ingress queue");
  for (const name of CALLBACKS)
    if (options[name] && typeof options[name] !== "function") throwInvalidInput(`${name} must be a function`);
  if (!["hold", "release"].includes(options.deferredLaneOccupancy ?? "hold")) {
    throwInvalidInput('deferredLaneOccupancy must be "hold" or "release"');
  }
}

function resolveRetryPolicy(policy: Partial<RetryPolicy>): ResolvedRetryPolicy {
  const minAgeMs = policy.deadLetterMinAgeMs ?? DEFAULT_INGRESS_RETRY_DEAD_LETTER_MIN_AGE_MS;
  return {
    maxAttempts: validateLimit("retryPolicy.maxAttempts", policy.maxAttempts ?? DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS),
    deadLetterMinAgeMs: validateNumber("retryPolicy.deadLetterMinAgeMs", minAgeMs, 0),
    baseMs: validateNumber("retryPolicy.baseMs", policy.baseMs ?? 1000, 0),
    maxMs: validateNumber("retryPolicy.maxMs", policy.maxMs ?? 180_000, 0),
    exhaustedMaxMs: policy.maxMs === undefined ? 3_600_000 : undefined,
  };
}

export function resolveDrainSettings(
  options: DrainOptions,
  { clock = systemClock, logger = silentLogger, observer = silentObserver }: DrainDeps,
): DrainSettings {
  validateOptionTypes(options);

  function log(message: string): void {
    try {
      (options.onLog ?? logger.warn)(message);
    } catch {
      logger.warn(message);
    }
  }

  function invokeCallback<T>(name: string, callback: () => T): T | undefined {
    try {
      return callback();
    } catch (error) {
      log(`The ingress drain's ${name} failed: ${getErrorMessage(error)}`);
      return undefined;
    }
  }

  function getLaneKey(event: IngressEvent): string {
    if (event.laneKey) return event.laneKey;
    const lane = `${invokeCallback("deriveLaneKey", () => options.deriveLaneKey?.(event)) ?? ""}` || event.id;
    // Truncating a key can only merge lanes, which preserves their order. Rejecting it would block the whole queue.
    return (exceedsBytes(lane, MAX_KEY_BYTES) ? lane.slice(0, MAX_KEY_BYTES / 3) : lane).toWellFormed();
  }

  return {
    options,
    queue: options.queue,
    clock,
    observer,
    policy: resolveRetryPolicy(options.retryPolicy ?? {}),
    stallMs: validateNumber(
      "adoptionStallTimeoutMs",
      options.adoptionStallTimeoutMs ?? DEFAULT_INGRESS_ADOPTION_STALL_MS,
      1,
    ),
    leaseMs: validateNumber("claimLeaseMs", options.claimLeaseMs ?? 1_800_000, 1),
    maxWriteAttempts: 8,
    startLimit: validateLimit("startLimit", options.startLimit ?? 32),
    scanLimit: validateLimit("scanLimit", options.scanLimit ?? 100),
    orderBy: validateOrder(options.orderBy),
    ownerId: trimToUndefined(options.ownerId) ?? createOwnerId(),
    now: options.now ?? (() => clock.now()),
    log,
    getLaneKey,
    invokeCallback,
  };
}
