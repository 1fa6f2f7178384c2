import { getErrorMessage } from "@oc/core";

export const formatErrorMessage = getErrorMessage;

export function extractErrorCode(error: unknown): string | undefined {
  const { code } = Object(error);
  return typeof code === "string" || typeof code === "number" ? String(code) : undefined;
}

/** Returns `error` and every value reachable through `getNested`, without duplicates. */
export function collectErrorGraphCandidates(
  error: unknown,
  getNested?: (error: object) => Iterable<unknown>,
): unknown[] {
  const candidates = new Set([error]);
  for (const candidate of candidates)
    if (candidate && typeof candidate === "object")
      for (const next of getNested?.(candidate) ?? []) candidates.add(next);
  return [...candidates].filter((candidate) => candidate !== undefined && candidate !== null);
}

/** Creates an error class. With `withReason`, its constructor takes a `reason` before the message. */
export function createChannelIngressError(name: string, { withReason = false } = {}): new (...args: never) => Error {
  return class extends Error {
    override name = name;
    readonly reason: unknown;

    constructor(...args: unknown[]) {
      super(...(args.slice(withReason ? 1 : 0) as [string, ErrorOptions]));
      this.reason = withReason ? args[0] : undefined;
    }
  };
}

export const readErrorName = (error: unknown): string => String(Object(error).name ?? "");
export const toStringifiedError = (error: unknown): Error =>
  error instanceof Error ? error : new Error(String(error));
export const coerceErrorMessage = (error: unknown): string => toStringifiedError(error).message;

export function toErrorObject(error: unknown, fallbackMessage: string): Error {
  if (error instanceof Error || typeof error === "string") return toStringifiedError(error);
  return Object.assign(new Error(fallbackMessage, { cause: error }), error);
}

/** The platform certainly did not receive the message, so a retry cannot duplicate it. */
export class PlatformMessageNotDispatchedError extends Error {
  override name = "PlatformMessageNotDispatchedError";
  readonly code = "OPENCLAW_PLATFORM_MESSAGE_NOT_DISPATCHED";
  readonly retryable: boolean;

  constructor(message: string, { retryable = true, ...options }: ErrorOptions & { retryable?: boolean } = {}) {
    super(message, options);
    this.retryable = retryable;
  }
}

const PRE_CONNECT_CODES = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|UND_ERR_CONNECT_TIMEOUT)$/;
const AMBIGUOUS_CODES = /^(ECONNRESET|ECONNABORTED|EPIPE|ETIMEDOUT|UND_ERR_(SOCKET|HEADERS_TIMEOUT|BODY_TIMEOUT))$/;

/** After a `pre-connect` error the request was not sent. After an `ambiguous` one the server may have processed it. */
export function classifyTransientNetworkErrorCode(code = ""): "pre-connect" | "ambiguous" | undefined {
  if (PRE_CONNECT_CODES.test(code.toUpperCase())) return "pre-connect";
  return AMBIGUOUS_CODES.test(code.toUpperCase()) ? "ambiguous" : undefined;
}

export function isTransientNetworkError(error: unknown): boolean {
  const candidates = collectErrorGraphCandidates(error, (nested) =>
    [Object(nested).cause, Object(nested).errors].flat(),
  );
  return candidates.some((candidate) => classifyTransientNetworkErrorCode(extractErrorCode(candidate)));
}
