import { getErrorMessage, isRecord, trimToUndefined } from "@oc/core";
import type { FailoverReason, TransportFailure } from "@oc/llm-host";

/** Google returns 400 for an invalid key. For exhausted credit, OpenAI returns 429 and Anthropic 400. */
const REASON_OVERRIDES: [RegExp, FailoverReason][] = [
  [/API_KEY_INVALID/, "auth"],
  [/insufficient_quota|credit balance is too low/, "billing"],
];
/** The errors that the SDK throws before it sends a request. */
const INVALID_CALL_ERROR = /^AI_(InvalidArgument|InvalidPrompt|UnsupportedFunctionality)/;

/** A content filter stopped the reply. The same request would be stopped again. */
export class FilteredReplyError extends Error {}

function parseErrorStatus(value: unknown): number | undefined {
  const status = Number(value);
  return status >= 400 && status <= 599 ? status : undefined;
}

/** Reads `retry-after-ms`, `Retry-After` in seconds or as a date, or Google's `retryDelay` in the body. */
function parseRetryAfterMs(headers: Record<string, unknown>, body: string): number | undefined {
  const retryAfter = trimToUndefined(headers["retry-after"]) ?? "NaN";
  const delaysMs = [
    Number(trimToUndefined(headers["retry-after-ms"])),
    Number(retryAfter) * 1000,
    // The server's own date makes the delay independent of clock skew.
    Date.parse(retryAfter) - (Date.parse(String(headers.date)) || Date.now()),
    Number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const delayMs = delaysMs.find(Number.isFinite);
  return delayMs === undefined ? undefined : Math.max(0, Math.ceil(delayMs));
}

/** Converts an SDK error or a stream's error frame to the error that `Transport` specifies. */
export function toTransportError(error: unknown): Error & TransportFailure {
  if (error instanceof FilteredReplyError) return Object.assign(error, { reason: "format" } as const);
  const { name, message, statusCode, code, responseBody, responseHeaders, cause } = isRecord(error) ? error : {};
  const body = trimToUndefined(responseBody) ?? "";
  // For a body in an unknown format, the SDK reports only the status text. `fetch` reports only "fetch failed".
  const isParsedBySdk = isRecord(error) && error.data !== undefined;
  const summary = trimToUndefined(message) ?? trimToUndefined(getErrorMessage(error));
  const detail = isParsedBySdk ? undefined : trimToUndefined(body || (cause && getErrorMessage(cause)));
  const text = detail && !summary?.includes(detail) ? `${summary}: ${detail}` : summary;
  const reason = REASON_OVERRIDES.find(([pattern]) => pattern.test(`${code} ${body}`))?.[1];
  const status = parseErrorStatus(statusCode) ?? parseErrorStatus(code);
  return Object.assign(new Error(text), {
    status,
    reason,
    vendorCode: /"code":\s*"?([\w.-]+)/.exec(body)?.[1],
    retryAfterMs: parseRetryAfterMs(isRecord(responseHeaders) ? responseHeaders : {}, body),
    isInterrupted: !status && !reason && !INVALID_CALL_ERROR.test(String(name)),
  });
}
