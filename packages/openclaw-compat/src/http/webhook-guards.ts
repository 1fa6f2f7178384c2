import type { IncomingMessage, ServerResponse } from "node:http";
import type { InFlightLimiter, RateLimiter } from "./rate-limiters.ts";
import {
  DEFAULT_WEBHOOK_MAX_BODY_BYTES,
  isRequestBodyLimitError,
  parseJsonBody,
  type RequestBodyLimitError,
  readRequestBodyWithLimit,
} from "./request-body.ts";
import { sendHttpError } from "./send-http-error.ts";

interface HttpExchange {
  req: IncomingMessage;
  res: ServerResponse;
}

export interface GuardParams extends HttpExchange {
  allowMethods?: readonly string[];
  rateLimiter?: RateLimiter;
  rateLimitKey?: string;
  nowMs?: number;
  requireJsonContentType?: boolean;
  inFlightLimiter?: InFlightLimiter;
  inFlightKey?: string;
}

const POST_AUTH_LIMITS = { maxBytes: DEFAULT_WEBHOOK_MAX_BODY_BYTES, timeoutMs: 30_000 };

export const WEBHOOK_BODY_READ_DEFAULTS = Object.freeze({
  preAuth: { maxBytes: 64 * 1024, timeoutMs: 5000 },
  postAuth: POST_AUTH_LIMITS,
  postAuthResponseFirst: { ...POST_AUTH_LIMITS, destroyOnLimit: false },
});

export const runHttpConnectionRequest = (_req: IncomingMessage, handle: () => Promise<void>): Promise<void> =>
  Promise.try(handle);

/** Also closes the connection, because the request body may be unread. */
export async function sendHttpRequestRejection(
  _req: IncomingMessage,
  res: ServerResponse,
  status: number,
  text: string,
  type = "text/plain",
): Promise<void> {
  if (!res.headersSent) res.writeHead(status, { "content-type": type, connection: "close" }).end(text);
}

/** Returns `false` if it has responded with 405, 429 or 415. */
export function applyBasicWebhookRequestGuards({
  req,
  res,
  allowMethods,
  rateLimiter,
  rateLimitKey,
  nowMs,
  requireJsonContentType,
}: GuardParams): boolean {
  if (allowMethods?.length && !allowMethods.includes(req.method ?? "")) {
    res.setHeader("Allow", allowMethods.join(", "));
    return sendHttpError(res, 405, "Method Not Allowed");
  }
  if (rateLimitKey && rateLimiter?.isRateLimited(rateLimitKey, nowMs))
    return sendHttpError(res, 429, "Too Many Requests");
  const isJson = /^\s*application\/([\w.-]+\+)?json\s*(;|$)/i.test(req.headers["content-type"] ?? "");
  return (
    !requireJsonContentType || req.method !== "POST" || isJson || sendHttpError(res, 415, "Unsupported Media Type")
  );
}

export function beginWebhookRequestPipelineOrReject(
  guards: GuardParams,
): { ok: true; release(): void } | { ok: false } {
  if (!applyBasicWebhookRequestGuards(guards)) return { ok: false };
  const { inFlightKey = "" } = guards;
  let limiter = inFlightKey ? guards.inFlightLimiter : undefined;
  if (limiter && !limiter.tryAcquire(inFlightKey)) return { ok: sendHttpError(guards.res, 429, "Too Many Requests") };
  return {
    ok: true,
    release() {
      limiter?.release(inFlightKey);
      limiter = undefined;
    },
  };
}

type JsonBodyParams = HttpExchange & {
  maxBytes?: number;
  timeoutMs?: number;
  emptyObjectOnEmpty?: boolean;
  invalidJsonMessage?: string;
  /** `pre-auth` selects the lower default limits. */
  profile?: string;
};

async function readBodyOrReject<Value>(
  { req, res, profile, maxBytes, timeoutMs, invalidJsonMessage = "Bad Request" }: JsonBodyParams,
  parse: (text: string) => Value,
): Promise<{ ok: true; value: Value } | { ok: false }> {
  const defaults = WEBHOOK_BODY_READ_DEFAULTS[profile === "pre-auth" ? "preAuth" : "postAuth"];
  const limits = { maxBytes: maxBytes || defaults.maxBytes, timeoutMs: timeoutMs || defaults.timeoutMs };
  try {
    return { ok: true, value: parse(await readRequestBodyWithLimit(req, limits)) };
  } catch (error) {
    if (isRequestBodyLimitError(error)) return { ok: sendHttpError(res, error.statusCode, error.message) };
    return { ok: sendHttpError(res, 400, invalidJsonMessage) };
  }
}

export const readWebhookBodyOrReject = (params: JsonBodyParams) => readBodyOrReject(params, String);

export const readJsonWebhookBodyOrReject = (params: JsonBodyParams) =>
  readBodyOrReject(params, (text) => parseJsonBody(text, params));

/** Monitors a body that other code reads, and responds with 413 or 408 if it exceeds `limits`. */
export function installRequestBodyLimitGuard(
  req: IncomingMessage,
  res: ServerResponse,
  limits: { maxBytes: number; timeoutMs?: number },
): { isTripped(): boolean; dispose(): void } {
  let state: "watching" | "tripped" | "disposed" = "watching";
  readRequestBodyWithLimit(req, limits).catch((error: RequestBodyLimitError) => {
    if (state === "disposed") return;
    state = "tripped";
    sendHttpError(res, error.statusCode, error.message);
  });
  return {
    isTripped: () => state === "tripped",
    dispose() {
      if (state === "watching") state = "disposed";
    },
  };
}
