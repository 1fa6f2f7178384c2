import { type Clock, type MaybePromise, withTimeout } from "@oc/core";
import { ChannelError } from "../errors.ts";

const DELIVERY_TIMEOUT_MS = 120_000;

/**
 * Settles as `delivery` does, or rejects with `CHANNEL_TIMEOUT` after 2 minutes. Its timer does not keep the process
 * alive, because a closing host does not wait for a delivery that hangs.
 */
export function withDeliveryTimeout<Result>(clock: Clock, delivery: MaybePromise<Result>): Promise<Result> {
  const createTimeoutError = (): Error =>
    new ChannelError("CHANNEL_TIMEOUT", `The channel's delivery timed out after ${DELIVERY_TIMEOUT_MS} ms`);
  return withTimeout(clock, DELIVERY_TIMEOUT_MS, delivery, createTimeoutError, { background: true });
}
