import { BoundedMap, type Clock } from "@oc/core";
import type { ModelCandidate } from "@oc/llm-host";

const MAX_ENTRIES = 5000;
/** A limit expires, because the server may be restarted with a larger context window. */
const LIMIT_TTL_MS = 3_600_000;
/** The range of a limit, as shares of the rejected size. The remainder leaves room for the reply. */
const MIN_SHARE = 0.75;
const MAX_SHARE = 0.85;

const getModelKey = ({ provider, model, baseUrl }: ModelCandidate): string => `${provider}/${model} ${baseUrl}`;

/** A rejection that a smaller request resolved. */
export interface SizeRejection {
  bytes: number;
  /** Whether the error named the size as its cause. Otherwise the cause may be particular to the session. */
  isExplicit: boolean;
}

/** The request sizes, in estimated bytes, that models have accepted and rejected in this process. */
export class SizeLimits {
  readonly #largestAccepted = new BoundedMap<string, number>(MAX_ENTRIES);
  readonly #limits = new BoundedMap<string, { bytes: number; expiresAt: number }>(MAX_ENTRIES);
  /** By model and session, the size of a rejected request whose error named no cause. */
  readonly #suspectedSizes = new BoundedMap<string, number>(MAX_ENTRIES);
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  getLargestAccepted(candidate: ModelCandidate): number {
    return this.#largestAccepted.get(getModelKey(candidate)) ?? 0;
  }

  /** Returns the learned limit of a model without a configured `contextWindow`, or `Infinity`. */
  getLimit(candidate: ModelCandidate, sessionId: string): number {
    if (candidate.isContextWindowConfigured || this.#limits.size === 0) return Infinity;
    const key = getModelKey(candidate);
    const limits = [this.#limits.get(key), this.#limits.get(`${key} ${sessionId}`)];
    return Math.min(...limits.map((limit) => (limit && limit.expiresAt > this.#clock.now() ? limit.bytes : Infinity)));
  }

  /**
   * Records an accepted request. With `rejection`, it sets a limit between the two sizes. An error that named no cause
   * may have been a coincidence, so it sets a limit only if it recurs before a request of its size is accepted.
   */
  recordAccepted(candidate: ModelCandidate, sessionId: string, bytes: number, rejection?: SizeRejection): void {
    const key = getModelKey(candidate);
    let largestAccepted = Math.max(bytes, this.getLargestAccepted(candidate));
    const sessionKey = `${key} ${sessionId}`;
    const suspectedBytes = this.#suspectedSizes.get(sessionKey);
    if (suspectedBytes !== undefined && bytes >= suspectedBytes) this.#suspectedSizes.delete(sessionKey);
    if (rejection && !rejection.isExplicit && suspectedBytes === undefined) {
      this.#suspectedSizes.set(sessionKey, rejection.bytes);
    } else if (rejection) {
      // The server has changed, or this text has more tokens per byte.
      if (largestAccepted >= rejection.bytes) largestAccepted = bytes;
      const estimate = Math.max(rejection.bytes * MIN_SHARE, Math.min(largestAccepted, rejection.bytes * MAX_SHARE));
      this.#limits.set(rejection.isExplicit ? key : sessionKey, {
        bytes: Math.floor(Math.max(estimate, bytes)),
        expiresAt: this.#clock.now() + LIMIT_TTL_MS,
      });
    }
    this.#largestAccepted.set(key, largestAccepted);
  }
}
