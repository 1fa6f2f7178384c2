import { assertEnforceable, type Config } from "@oc/config";
import { getOwnProperty, isRecord, OcError, sleep, stripTrailingSlashes, systemClock, trimToUndefined } from "@oc/core";
import type { GuardedRequest, GuardedResponse, SsrfPolicy } from "@oc/media";
import { isPrivateHost } from "@oc/media/addresses";
import { NO_KEY, type PluginModelAuth } from "@oc/model-auth";
import { resolveProviderOperationTimeoutMs } from "../http/requests.ts";
import { assertOkOrThrowProviderError, readProviderJsonObjectResponse } from "../http/response-body.ts";

export const DEFAULT_TIMEOUT_MS = 60_000;

export type GuardedFetch = (request: GuardedRequest) => Promise<GuardedResponse>;

type HeadersInit = ConstructorParameters<typeof Headers>[0];
type JsonObject = Record<string, unknown>;

/** `models.providers.<id>.request` */
type RequestOverrides = { headers?: Record<string, string>; allowPrivateNetwork?: boolean };

export interface RequestConfigParams {
  baseUrl?: string;
  defaultBaseUrl: string;
  headers?: HeadersInit;
  defaultHeaders?: HeadersInit;
  request?: RequestOverrides;
  allowPrivateNetwork?: boolean;
}

export interface ProviderRequest {
  url: string;
  headers?: HeadersInit;
  timeoutMs?: number;
  signal?: AbortSignal;
  allowPrivateNetwork?: boolean;
  ssrfPolicy?: SsrfPolicy;
}

export interface PollParams extends Omit<ProviderRequest, "headers"> {
  /** A function is called for each request. */
  headers?: HeadersInit | (() => HeadersInit);
  deadline: Parameters<typeof resolveProviderOperationTimeoutMs>[0]["deadline"];
  defaultTimeoutMs: number;
  maxAttempts: number;
  pollIntervalMs: number;
  requestFailedMessage: string;
  timeoutMessage: string;
  isComplete(payload: JsonObject): boolean;
  getFailureMessage?(payload: JsonObject): string | undefined;
}

export interface ProviderRequests {
  postJsonRequest(request: ProviderRequest & { body: unknown }): Promise<GuardedResponse>;
  postMultipartRequest(request: ProviderRequest & { body: FormData }): Promise<GuardedResponse>;
  postTranscriptionRequest(request: ProviderRequest & { body: FormData }): Promise<GuardedResponse>;
  postJsonResponse(request: ProviderRequest & { body: unknown; errorLabel: string }): Promise<JsonObject>;
  /** `timeoutMs` defaults to 60,000. The host's `fetch` is used, whatever `fetchFn` is. */
  fetchWithTimeoutGuarded(
    url: string,
    init: RequestInit,
    timeoutMs?: number,
    fetchFn?: unknown,
    options?: Pick<ProviderRequest, "ssrfPolicy">,
  ): Promise<GuardedResponse>;
  pollProviderOperationJson(params: PollParams): Promise<JsonObject>;
  resolveProviderApiKeyHttpRequestConfig(
    params: RequestConfigParams & { req: { cfg?: Config }; provider: string },
  ): Promise<ReturnType<typeof resolveProviderHttpRequestConfig>>;
}

/** Allows the origin of `baseUrl` to be private, because the operator or the plugin's catalog named it. */
export function createOriginPolicy(baseUrl: string | undefined): SsrfPolicy {
  const origin = URL.parse(baseUrl ?? "")?.origin;
  return { allowedOrigins: origin ? [origin] : [] };
}

/** Sends `request`, and releases its connection once `read` has settled. */
export async function withGuardedResponse<Result>(
  guardedFetch: GuardedFetch,
  request: GuardedRequest,
  read: (result: GuardedResponse) => Promise<Result>,
): Promise<Result> {
  const result = await guardedFetch(request);
  return Promise.try(read, result).finally(result.release);
}

/** Reads the JSON object of a successful response, and releases its connection. */
export function readJsonResult(
  { response, release }: GuardedResponse,
  label: string,
  maxBytes?: number,
): Promise<JsonObject> {
  return assertOkOrThrowProviderError(response, label)
    .then(() => readProviderJsonObjectResponse(response, label, { maxBytes }))
    .finally(release);
}

export const waitProviderOperationPollInterval = (
  params: Pick<PollParams, "deadline" | "pollIntervalMs" | "signal">,
): Promise<void> =>
  sleep(
    systemClock,
    resolveProviderOperationTimeoutMs({ ...params, defaultTimeoutMs: params.pollIntervalMs }),
    params.signal,
  );

export const normalizeBaseUrl = (baseUrl: string | undefined, fallback: string): string =>
  stripTrailingSlashes(trimToUndefined(baseUrl) ?? fallback);

export const sanitizeConfiguredModelProviderRequest = (request: unknown): RequestOverrides | undefined =>
  isRecord(request) ? request : undefined;

/** A later layer overrides a header of an earlier one, in any letter case. */
function mergeHeaders(...layers: HeadersInit[]): Headers {
  const headers = new Headers();
  for (const layer of layers) for (const [name, value] of new Headers(layer)) headers.set(name, value);
  return headers;
}

export function resolveProviderRequestHeaders(params: {
  defaultHeaders?: HeadersInit;
  callerHeaders?: HeadersInit;
  precedence?: "caller-wins" | "defaults-win";
}): Record<string, string> {
  const layers = [params.callerHeaders, params.defaultHeaders];
  return Object.fromEntries(mergeHeaders(...(params.precedence === "caller-wins" ? layers.reverse() : layers)));
}

export function resolveProviderHttpRequestConfig(params: RequestConfigParams): {
  baseUrl: string;
  headers: Headers;
  allowPrivateNetwork: boolean;
} {
  const baseUrl = normalizeBaseUrl(params.baseUrl, params.defaultBaseUrl);
  const headers = mergeHeaders(params.defaultHeaders, params.headers, params.request?.headers);
  const allowPrivateNetwork =
    params.allowPrivateNetwork ?? params.request?.allowPrivateNetwork ?? isPrivateHost(new URL(baseUrl).hostname);
  return { baseUrl, headers, allowPrivateNetwork };
}

export const toBearerHeaders = (apiKey: string | undefined): Record<string, string> =>
  apiKey && apiKey !== NO_KEY ? { authorization: `Bearer ${apiKey}` } : {};

export function createProviderRequests(
  guardedFetch: GuardedFetch,
  auth: Pick<PluginModelAuth, "resolveApiKeyForProvider">,
): ProviderRequests {
  function sendRequest(request: ProviderRequest, init: RequestInit = {}): Promise<GuardedResponse> {
    const { url, headers, timeoutMs, signal, allowPrivateNetwork, ssrfPolicy } = request;
    const policy = { allowPrivateNetwork, ...ssrfPolicy };
    return guardedFetch({ url, init: { headers, ...init }, policy, timeoutMs, signal });
  }

  const postForm: ProviderRequests["postMultipartRequest"] = (request) =>
    sendRequest(request, { method: "POST", body: request.body });

  const postJsonRequest: ProviderRequests["postJsonRequest"] = (request) => {
    const headers = { "content-type": "application/json", ...Object.fromEntries(new Headers(request.headers)) };
    return sendRequest(request, { method: "POST", headers, body: JSON.stringify(request.body) });
  };

  return {
    postJsonRequest,
    postMultipartRequest: postForm,
    postTranscriptionRequest: postForm,
    postJsonResponse: async (request) => readJsonResult(await postJsonRequest(request), request.errorLabel),
    fetchWithTimeoutGuarded: (url, init, timeoutMs = DEFAULT_TIMEOUT_MS, _fetchFn, options) =>
      sendRequest({ url, timeoutMs, signal: init.signal ?? undefined, ssrfPolicy: options?.ssrfPolicy }, init),

    async pollProviderOperationJson(params) {
      for (let attempt = 0; attempt < params.maxAttempts; attempt++) {
        const headers = typeof params.headers === "function" ? params.headers() : params.headers;
        const result = await sendRequest({ ...params, headers, timeoutMs: resolveProviderOperationTimeoutMs(params) });
        const payload = await readJsonResult(result, params.requestFailedMessage);
        if (params.isComplete(payload)) return payload;
        const failure = params.getFailureMessage?.(payload);
        if (failure) throw new OcError("GENERATION_FAILED", failure);
        await waitProviderOperationPollInterval(params);
      }
      throw new OcError("TIMEOUT", params.timeoutMessage);
    },

    async resolveProviderApiKeyHttpRequestConfig({ req: { cfg }, provider, ...params }) {
      if (cfg) assertEnforceable(cfg, "provider", provider);
      const { apiKey } = await auth.resolveApiKeyForProvider({ provider, cfg });
      const defaultHeaders = {
        ...toBearerHeaders(apiKey),
        ...getOwnProperty(cfg?.models?.providers, provider)?.headers,
      };
      return resolveProviderHttpRequestConfig({ ...params, defaultHeaders });
    },
  };
}
