import { computeBackoff, OcError } from "@oc/core";
import { sleep } from "./async.ts";
import { isTransientNetworkError } from "./errors.ts";
import { asFiniteNumber, parseStrictNonNegativeInteger } from "./numbers.ts";

export { computeBackoff };

interface RetryOptions {
  attempts?: number;
  minDelayMs?: number;
  maxDelayMs?: number;
  jitter?: number;
  shouldRetry?(error: unknown, attempt: number): boolean;
  retryAfterMs?(error: unknown): number | undefined;
  delayMs?(failure: { attempt: number; err: unknown }): number;
  onRetry?(failure: { attempt: number; err: unknown; maxAttempts: number; delayMs: number }): unknown;
  sleep?(delayMs: number): Promise<void>;
}

/** Retries `work` with exponential backoff, and rejects with the last error. A number is short for `{ attempts }`. */
export async function retryAsync<Result>(
  work: () => Promise<Result>,
  attemptsOrOptions: number | RetryOptions = {},
  firstDelayMs = 300,
): Promise<Result> {
  const options = typeof attemptsOrOptions === "number" ? { attempts: attemptsOrOptions } : attemptsOrOptions;
  const { attempts = 3, minDelayMs: initialMs = firstDelayMs, maxDelayMs: maxMs = 30_000, jitter = 0 } = options;
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (err) {
      if (!(attempt < attempts && (options.shouldRetry?.(err, attempt) ?? true))) throw err;
      const requestedDelayMs = options.retryAfterMs?.(err) ?? options.delayMs?.({ attempt, err });
      const delayMs = requestedDelayMs ?? computeBackoff({ initialMs, maxMs, jitter }, attempt);
      await options.onRetry?.({ attempt, err, maxAttempts: attempts, delayMs });
      await (options.sleep ?? sleep)(delayMs);
    }
  }
}

const RETRY_DEFAULTS = { attempts: 3, minDelayMs: 300, maxDelayMs: 30_000, jitter: 0 };
type RetryConfig = typeof RETRY_DEFAULTS;

export function resolveRetryConfig(defaults = RETRY_DEFAULTS, overrides: Partial<RetryConfig> = {}): RetryConfig {
  const readOption = (key: keyof RetryConfig, min: number): number =>
    Math.max(min, asFiniteNumber(overrides?.[key]) ?? defaults[key]);
  const minDelayMs = readOption("minDelayMs", 0);
  return {
    attempts: Math.round(readOption("attempts", 1)),
    minDelayMs,
    maxDelayMs: readOption("maxDelayMs", minDelayMs),
    jitter: Math.min(1, readOption("jitter", 0)),
  };
}

/** Returns a function that retries rate limits and transient network errors or, with `strictShouldRetry`, only what `shouldRetry` accepts. */
export function createChannelApiRetryRunner(
  params: Pick<RetryOptions, "shouldRetry" | "retryAfterMs"> &
    Partial<Record<"retry" | "configRetry", Partial<RetryConfig>>> & { strictShouldRetry?: boolean },
): <Result>(work: () => Promise<Result>) => Promise<Result> {
  const config = resolveRetryConfig(RETRY_DEFAULTS, { ...params.configRetry, ...params.retry });
  const shouldRetry = (error: unknown, attempt: number): boolean =>
    params.shouldRetry?.(error, attempt) ||
    (!params.strictShouldRetry && (Object(error).status === 429 || isTransientNetworkError(error)));
  return (work) => retryAsync(work, { ...config, shouldRetry, retryAfterMs: params.retryAfterMs });
}

/** Parses a `Retry-After` header, which contains seconds or an HTTP date. */
export function parseRetryAfterHeaderSeconds(header?: string | null, now = Date.now()): number | undefined {
  if (!header?.endsWith("GMT")) return parseStrictNonNegativeInteger(header);
  return asFiniteNumber(Math.max(0, (Date.parse(header) - now) / 1000));
}

/** Polls `check` until it succeeds or `abortSignal` aborts. Rejects with `TIMEOUT` after `timeoutMs`. */
export async function waitForTransportReady(params: {
  label: string;
  timeoutMs: number;
  pollIntervalMs?: number;
  abortSignal?: AbortSignal;
  check(): Promise<{ ok: boolean; error?: string | null }>;
}): Promise<void> {
  const { label, timeoutMs, pollIntervalMs = 150, abortSignal } = params;
  const deadline = performance.now() + timeoutMs;
  while (!abortSignal?.aborted) {
    const { ok, error } = await params.check();
    if (ok) return;
    if (performance.now() >= deadline)
      throw new OcError("TIMEOUT", `${label} was not ready after ${timeoutMs} ms: ${error}`);
    await sleep(pollIntervalMs, abortSignal).catch(() => {});
  }
}
