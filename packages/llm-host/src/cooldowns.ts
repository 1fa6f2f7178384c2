import { BoundedMap, type Clock, computeBackoff, getMonotonicTime } from "@oc/core";
import type { Auth } from "@oc/model-auth";
import type { ModelCandidate } from "./candidates.ts";
import { FailoverError } from "./errors.ts";

const MAX_ENTRIES = 1000;
/** Bounds the effect of a wrong `Retry-After`. */
const MAX_COOLDOWN_MS = 3_600_000;
/** For a rate limit without `Retry-After`. */
const RATE_LIMIT_BACKOFF = { initialMs: 500, maxMs: 30_000 };

/** Vendors apply rate limits per model and credential. Profile ids are unique only within an agent. */
function getCooldownKey({ provider, model, baseUrl, agentId }: ModelCandidate, { source, profileId }: Auth): string {
  return JSON.stringify([provider, model, baseUrl, source, profileId && agentId]);
}

/** The periods during which a model must not receive requests, shared by all turns of this host. */
export class Cooldowns {
  readonly #entries = new BoundedMap<string, { endsAt: number; failureCount: number; cause: FailoverError }>(
    MAX_ENTRIES,
  );
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** During a cooldown, returns the error for a request that is not sent. */
  findError(candidate: ModelCandidate, auth: Auth): FailoverError | undefined {
    const entry = this.#entries.size > 0 ? this.#entries.get(getCooldownKey(candidate, auth)) : undefined;
    const retryAfterMs = entry ? Math.ceil(entry.endsAt - getMonotonicTime(this.#clock)) : 0;
    if (!entry || retryAfterMs <= 0) return undefined;
    const { status, reason } = entry.cause;
    const error = new Error(`no request was sent, because the cooldown lasts another ${retryAfterMs} ms`);
    return new FailoverError(candidate, Object.assign(error, { status, reason, retryAfterMs, isCooldown: true }));
  }

  /** Starts or extends a cooldown if `error` is a rate limit, or is transient and has a `Retry-After`. */
  recordFailure(candidate: ModelCandidate, auth: Auth, error: FailoverError): void {
    if (!error.isTransient || (error.retryAfterMs === undefined && error.reason !== "rate_limit")) return;
    const key = getCooldownKey(candidate, auth);
    const now = getMonotonicTime(this.#clock);
    const previous = this.#entries.get(key) ?? { endsAt: now, failureCount: 0 };
    // Requests that were already in progress when the cooldown started count as one failure.
    const failureCount = previous.failureCount + (now >= previous.endsAt ? 1 : 0);
    const durationMs = Math.min(
      error.retryAfterMs ?? computeBackoff(RATE_LIMIT_BACKOFF, failureCount),
      MAX_COOLDOWN_MS,
    );
    this.#entries.set(key, { endsAt: Math.max(previous.endsAt, now + durationMs), failureCount, cause: error });
  }

  /** Resets the backoff. A cooldown in progress remains, because the request may have started before it. */
  recordSuccess(candidate: ModelCandidate, auth: Auth): void {
    if (this.#entries.size > 0 && !this.findError(candidate, auth))
      this.#entries.delete(getCooldownKey(candidate, auth));
  }
}
