import type { Config } from "@oc/config";
import { MAX_TIMER_MS } from "@oc/core";
import { isOptions } from "./is-options.ts";

const DEFAULT_TIMEOUT_SECONDS = 48 * 3600;

export interface TimeoutOptions {
  /** Supplies `agents.defaults.timeoutSeconds` (default 48 hours). */
  cfg?: Config;
  /** Takes precedence over `overrideSeconds` and `cfg`. */
  overrideMs?: number;
  overrideSeconds?: number;
  /** The lower bound of the result. Default 1. */
  minMs?: number;
}

const toFinite = (value: number | undefined): number | undefined => (Number.isFinite(value) ? value : undefined);

/** Returns a timeout that is valid for `setTimeout`. 0 means unlimited, and a negative override is ignored. */
export function resolveAgentTimeoutMs(input: TimeoutOptions | Config = {}): number {
  const names = ["cfg", "overrideMs", "overrideSeconds", "minMs"] as const;
  const options: TimeoutOptions = isOptions<TimeoutOptions>(input, ...names) ? input : { cfg: input };
  const configuredMs = (toFinite(options.cfg?.agents?.defaults?.timeoutSeconds) ?? DEFAULT_TIMEOUT_SECONDS) * 1000;
  const override = toFinite(options.overrideMs) ?? (toFinite(options.overrideSeconds) ?? -1) * 1000;
  const timeoutMs = (override < 0 ? configuredMs : override) || MAX_TIMER_MS;
  return Math.min(Math.max(Math.floor(timeoutMs), toFinite(options.minMs) ?? 1, 1), MAX_TIMER_MS);
}
