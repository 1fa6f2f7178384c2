import type { IncomingMessage } from "node:http";
import { errorCode, OcError } from "@oc/core";
import { asPositiveFiniteNumber, resolvePositiveTimerTimeoutMs } from "../util/numbers.ts";

export const DEFAULT_WEBHOOK_MAX_BODY_BYTES = 1024 * 1024;

const FAILURES = {
  PAYLOAD_TOO_LARGE: { statusCode: 413, text: "Payload too large" },
  REQUEST_BODY_TIMEOUT: { statusCode: 408, text: "Request body timeout" },
  CONNECTION_CLOSED: { statusCode: 400, text: "Connection closed" },
};

type BodyFailure = keyof typeof FAILURES;

export class RequestBodyLimitError extends OcError<BodyFailure> {
  override name = "RequestBodyLimitError";
  readonly statusCode: number;

  constructor(code: BodyFailure) {
    super(code, FAILURES[code].text);
    this.statusCode = FAILURES[code].statusCode;
  }
}

export const requestBodyErrorToText = (code: BodyFailure): string => FAILURES[code].text;

export function isRequestBodyLimitError(error: unknown, code?: BodyFailure): error is RequestBodyLimitError {
  return error instanceof RequestBodyLimitError && (code === undefined || errorCode(error) === code);
}

/** On failure it stops reading and leaves the socket open, so that the caller can still respond. */
export function readRequestBodyWithLimit(
  req: IncomingMessage,
  limits: { maxBytes?: number; timeoutMs?: number; encoding?: BufferEncoding },
): Promise<string> {
  const maxBytes = asPositiveFiniteNumber(limits.maxBytes) ?? DEFAULT_WEBHOOK_MAX_BODY_BYTES;
  const timeoutMs = resolvePositiveTimerTimeoutMs(limits.timeoutMs, 30_000);
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const rejectWithCode = (code: BodyFailure): void => reject(new RequestBodyLimitError(code));
  const timer = setTimeout(rejectWithCode, timeoutMs, "REQUEST_BODY_TIMEOUT");
  const chunks: Buffer[] = [];
  let size = 0;
  const collectChunk = (chunk: Buffer | string): void => {
    size += Buffer.byteLength(chunk);
    if (size > maxBytes) rejectWithCode("PAYLOAD_TOO_LARGE");
    else chunks.push(Buffer.from(chunk));
  };

  if (Number(req.headers["content-length"]) > maxBytes) rejectWithCode("PAYLOAD_TOO_LARGE");
  else if (req.destroyed) rejectWithCode("CONNECTION_CLOSED");
  else req.on("data", collectChunk).on("end", () => resolve(Buffer.concat(chunks).toString(limits.encoding)));
  req.on("error", () => rejectWithCode("CONNECTION_CLOSED")).on("close", () => rejectWithCode("CONNECTION_CLOSED"));

  return promise.finally(() => {
    clearTimeout(timer);
    req.off("data", collectChunk).pause();
  });
}

export function parseJsonBody(text: string, { emptyObjectOnEmpty = true }: { emptyObjectOnEmpty?: boolean }): unknown {
  return JSON.parse(text.trim() || (emptyObjectOnEmpty ? "{}" : ""));
}

export async function readJsonBodyWithLimit(
  req: IncomingMessage,
  options: { maxBytes: number; timeoutMs?: number; emptyObjectOnEmpty?: boolean },
): Promise<{ ok: true; value: unknown } | { ok: false; code: BodyFailure | "INVALID_JSON"; error: string }> {
  try {
    return { ok: true, value: parseJsonBody(await readRequestBodyWithLimit(req, options), options) };
  } catch (error) {
    if (isRequestBodyLimitError(error)) return { ok: false, code: error.code, error: error.message };
    return { ok: false, code: "INVALID_JSON", error: "The body is not JSON" };
  }
}
