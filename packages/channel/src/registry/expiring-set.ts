import { BoundedMap, type Clock } from "@oc/core";

const MAX_KEYS = 5000;

/** An in-memory set whose keys expire after `ttlMs`. Beyond 5,000 keys, the oldest is evicted. */
export class ExpiringSet {
  readonly #expiries = new BoundedMap<string, number>(MAX_KEYS);
  readonly #clock: Clock;
  readonly #ttlMs: number;

  constructor(clock: Clock, ttlMs: number) {
    this.#clock = clock;
    this.#ttlMs = ttlMs;
  }

  has(key: string): boolean {
    return (this.#expiries.get(key) ?? -Infinity) > this.#clock.now();
  }

  add(key: string): void {
    this.#expiries.set(key, this.#clock.now() + this.#ttlMs);
  }

  delete(key: string): void {
    this.#expiries.delete(key);
  }
}
