import type { GuardedRequest, GuardedResponse } from "@oc/media";
import { withProxy } from "../http/proxy-settings.ts";
import {
  assertOkOrThrowProviderError,
  createProviderHttpError,
  readResponseTextPrefix,
} from "../http/response-body.ts";
import { createOriginPolicy, type GuardedFetch, toBearerHeaders, withGuardedResponse } from "../providers/requests.ts";

type SearchRequest = Pick<GuardedRequest, "url" | "init" | "signal"> & { timeoutSeconds?: number };

export interface JsonRequest extends SearchRequest {
  apiKey: string;
  body: unknown;
  errorLabel: string;
  extraHeaders?: Record<string, string>;
}

export async function throwWebSearchApiError(response: Response, label: string): Promise<never> {
  throw await createProviderHttpError(response, `${label} API error`);
}

export async function readResponseText(response: Response, { maxBytes = 16 * 1024 * 1024 } = {}): Promise<object> {
  const { text, size, truncated } = await readResponseTextPrefix(response, maxBytes);
  return { text, truncated, bytesRead: Math.min(size, maxBytes) };
}

/** Creates the request functions of search plugins. Only the origin of a self-hosted endpoint may be private. */
export function createSearchEndpoints(guardedFetch: GuardedFetch) {
  function createRunner(trust: "strict" | "trusted" | "self-hosted") {
    const mode = trust === "strict" ? trust : "trusted_env_proxy";
    return <Result>(request: SearchRequest, read: (result: GuardedResponse) => Promise<Result>) => {
      const { url, init, signal, timeoutSeconds } = request;
      const policy = trust === "self-hosted" ? createOriginPolicy(url) : {};
      const timeoutMs = timeoutSeconds && timeoutSeconds * 1000;
      return withGuardedResponse(guardedFetch, withProxy({ url, init, signal, policy, timeoutMs, mode }), read);
    };
  }

  const withTrustedWebToolsEndpoint = createRunner("trusted");
  const withSelfHostedWebToolsEndpoint = createRunner("self-hosted");
  type ReadResponse = (response: Response) => Promise<unknown>;

  return {
    withTrustedWebToolsEndpoint,
    withStrictWebToolsEndpoint: createRunner("strict"),
    withSelfHostedWebToolsEndpoint,
    withTrustedWebSearchEndpoint: (request: SearchRequest, read: ReadResponse) =>
      withTrustedWebToolsEndpoint(request, ({ response }) => read(response)),
    withSelfHostedWebSearchEndpoint: (request: SearchRequest, read: ReadResponse) =>
      withSelfHostedWebToolsEndpoint(request, ({ response }) => read(response)),
    postTrustedWebToolsJson({ apiKey, body, errorLabel, extraHeaders, ...request }: JsonRequest, read: ReadResponse) {
      const headers = { ...extraHeaders, ...toBearerHeaders(apiKey), "content-type": "application/json" };
      const init = { method: "POST", headers, body: JSON.stringify(body) };
      return withTrustedWebToolsEndpoint({ ...request, init }, async ({ response }) => {
        await assertOkOrThrowProviderError(response, `${errorLabel} API error`);
        return read(response);
      });
    },
  };
}
