import { type Clock, type Logger, systemClock } from "@oc/core";
import type { LeaseAdapter, Now } from "./port.ts";

export interface LeaseDeps {
  adapter: LeaseAdapter;
  clock: Clock;
  logger: Logger;
  now: Now;
}

/** The minimum timeout of a storage call, which may be waiting for a database lock. */
export const STORAGE_TIMEOUT_MS = 2000;

/** Returns the time source for lease expiry: the storage's clock, which all hosts share, unless `clock` is injected. */
export function createLeaseNow(clock: Clock = systemClock): Now {
  return clock === systemClock ? () => undefined : () => clock.now();
}
