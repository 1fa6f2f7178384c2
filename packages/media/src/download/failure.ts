import { errorCode, getErrorMessage, redactUrls } from "@oc/core";
import { MediaFetchError } from "../errors.ts";

const TRANSIENT_ERROR_CODES =
  /^(ECONN(RESET|REFUSED|ABORTED)|EPIPE|ETIMEDOUT|EAI_AGAIN|E(NET|HOST)UNREACH|UND_ERR_(SOCKET|.*TIMEOUT)|FETCH_TIMEOUT)$/;

/** `fetch` throws only "fetch failed", with the reason in `cause`. */
function getRootCause(error: unknown): unknown {
  return error instanceof TypeError && error.cause ? error.cause : error;
}

export function toFetchError(url: string, error: unknown): MediaFetchError {
  if (error instanceof MediaFetchError) return error;
  const cause = getRootCause(error);
  return new MediaFetchError("fetch_failed", redactUrls(`Cannot fetch ${url} (${getErrorMessage(cause)})`), { cause });
}

export function isTransientError(error: unknown): boolean {
  if (!(error instanceof MediaFetchError)) return false;
  if (error.status) return error.status === 408 || error.status >= 500;
  return TRANSIENT_ERROR_CODES.test(errorCode(error.cause) ?? "");
}
