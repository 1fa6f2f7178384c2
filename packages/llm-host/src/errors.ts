import { getErrorMessage, OcError, redactSecrets } from "@oc/core";
import type { Endpoint } from "./port.ts";
import type { CompleteResult } from "./types.ts";

export type LlmErrorCode =
  | "LLM_INVALID_INPUT"
  | "LLM_AGENT_OVERRIDE_DENIED"
  | "LLM_AGENT_UNBOUND"
  | "LLM_MODEL_OVERRIDE_DENIED"
  | "LLM_MODEL_NOT_ALLOWED"
  | "LLM_PROVIDER_UNKNOWN"
  | "LLM_API_UNKNOWN"
  | "LLM_SERVICE_URL_MISMATCH"
  | "LLM_SERVICE_START_FAILED"
  | "LLM_AUTH_MODE_MISMATCH"
  | "LLM_TIMEOUT"
  | "LLM_CLOSED";

/** An error that occurs before a request is sent, or in a local service. Test `code`. */
export class LlmError extends OcError<LlmErrorCode> {
  override name = "LlmError";
}

/** The reply does not yield a value of `schema`. */
export class OutputError extends OcError<"LLM_OUTPUT_INVALID"> {
  override name = "OutputError";
  /** The reply, with its `text`, `stopReason` and `usage`. */
  readonly result: CompleteResult;

  constructor(result: CompleteResult, detail: string) {
    super("LLM_OUTPUT_INVALID", `The reply of ${result.provider}/${result.model} does not match schema: ${detail}`);
    this.result = result;
  }
}

export const FAILOVER_REASONS = [
  "format",
  "auth",
  "billing",
  "model_not_found",
  "rate_limit",
  "overloaded",
  "server_error",
  "timeout",
  "empty_response",
  "unknown",
] as const;

/** The category of a failed model request. */
export type FailoverReason = (typeof FAILOVER_REASONS)[number];

const REASONS_BY_STATUS: Record<number, FailoverReason> = {
  400: "format",
  401: "auth",
  402: "billing",
  403: "auth",
  404: "model_not_found",
  408: "timeout",
  413: "format",
  422: "format",
  429: "rate_limit",
  503: "overloaded",
  529: "overloaded",
};

const TRANSIENT_REASONS: FailoverReason[] = ["rate_limit", "overloaded", "server_error", "timeout", "empty_response"];
const MAX_DETAIL_LENGTH = 2000;

/** The optional fields of a transport's error. */
export interface TransportFailure {
  /** The HTTP status. */
  status?: number;
  /** Set it if `status` alone would be misclassified. */
  reason?: FailoverReason;
  /** The delay that the server requested. */
  retryAfterMs?: number;
  /** The connection failed, or the stream ended early or contained an error without a status. */
  isInterrupted?: boolean;
  /** Prevents retries, whatever the status. */
  isFinal?: boolean;
  /** The error code in the response body, for a provider plugin's hooks. */
  vendorCode?: string;
  /** The request exceeded the context window, although the message may not say so. */
  isContextOverflow?: boolean;
}

/** A provider rejected a request, or its reply was incomplete. */
export class FailoverError extends OcError<"LLM_REQUEST_FAILED"> {
  override name = "FailoverError";
  readonly provider: string;
  readonly model: string;
  readonly status: number | undefined;
  readonly reason: FailoverReason;
  /** Whether the same request may succeed later. */
  readonly isTransient: boolean;
  /** The delay that the provider requested, or the remainder of the cooldown. */
  readonly retryAfterMs: number | undefined;
  /** No request was sent, because an earlier one started a cooldown. */
  readonly isCooldown: boolean;
  /** The transport has ruled out a retry. */
  readonly isFinal: boolean;
  /** The transport or the provider's plugin has identified an overflow of the context window. */
  readonly isContextOverflow: boolean;

  // `failure` is not attached as `cause`, because vendors include the API key in their messages.
  constructor(
    { provider, model, apiKey, headers = {} }: Pick<Endpoint, "provider" | "model" | "apiKey" | "headers">,
    failure: unknown,
    reason?: FailoverReason,
  ) {
    const reported: TransportFailure & { isCooldown?: boolean } = Object(failure);
    const { status, reason: reportedReason } = reported;
    const detail = redactSecrets(getErrorMessage(failure), [apiKey, ...extractSecrets(headers)]).slice(
      0,
      MAX_DETAIL_LENGTH,
    );
    super("LLM_REQUEST_FAILED", `${provider}/${model} failed${status ? ` with HTTP ${status}` : ""}: ${detail}`);
    this.provider = provider;
    this.model = model;
    this.status = status;
    this.reason =
      reason ??
      reportedReason ??
      REASONS_BY_STATUS[status ?? 0] ??
      (status && status >= 500 ? "server_error" : "unknown");
    this.isCooldown = reported.isCooldown === true;
    this.isFinal = reported.isFinal === true;
    this.isContextOverflow = reported.isContextOverflow === true;
    this.isTransient =
      !this.isFinal &&
      (TRANSIENT_REASONS.includes(this.reason) || status === 409 || reported.isInterrupted === true || this.isCooldown);
    this.retryAfterMs = reported.retryAfterMs;
  }
}

/** Returns the possible secrets in `values`: each value, and its part after a prefix such as `Bearer ` or `--key=`. */
export function extractSecrets(values: Record<string, string> | string[]): string[] {
  return Object.values(values)
    .flatMap((value) => [value, value.replace(/^[^\s=]+[\s=]+/, "")])
    .filter((value) => value.length >= 4);
}
