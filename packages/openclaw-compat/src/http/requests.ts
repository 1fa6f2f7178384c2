// Outgoing requests that a plugin makes itself: deadlines, proxies and pinned addresses.
import { createRequire } from "node:module";
import { lazy, OcError, trimToUndefined } from "@oc/core";
import type * as Undici from "undici";
import { buildTimeoutAbortSignal } from "../util/async.ts";
import { createPinnedLookup } from "./pinned-lookup.ts";
import { readProxyVariable, resolveEnvHttpProxyAgentOptions } from "./proxy-settings.ts";

const loadUndici = lazy((): typeof Undici => createRequire(import.meta.url)("undici"));

/** Node's `fetch` accepts `init.dispatcher` and any abort signal, so these need no adapter. */
export const fetchWithRuntimeDispatcher: typeof fetch = (input, init) => fetch(input, init);
export { fetchWithRuntimeDispatcher as fetchWithRuntimeDispatcherOrMockedGlobal };
export const resolveFetch = (fetchImpl: typeof fetch = fetch): typeof fetch => fetchImpl;
export { resolveFetch as wrapFetchWithAbortSignal };

export const resolveRequestUrl = (input: string | URL | Request): string =>
  input instanceof Request ? input.url : String(input);

/** `timeoutMs` applies until the response headers arrive. */
export async function fetchWithTimeout(
  url: string,
  init: RequestInit,
  timeoutMs: number,
  fetchImpl = fetch,
): Promise<Response> {
  const { signal, cleanup } = buildTimeoutAbortSignal({ timeoutMs, signal: init.signal ?? undefined });
  return Promise.try(fetchImpl, url, { ...init, signal }).finally(cleanup);
}

interface Deadline {
  label: string;
  timeoutMs?: number;
  deadlineAtMs?: number;
}

export const createProviderOperationDeadline = ({ label, timeoutMs }: Deadline): Deadline =>
  timeoutMs && timeoutMs > 0 ? { label, timeoutMs, deadlineAtMs: Date.now() + timeoutMs } : { label };

/** Returns the time that remains, at most `defaultTimeoutMs`. Throws `TIMEOUT` after the deadline. */
export function resolveProviderOperationTimeoutMs({
  deadline,
  defaultTimeoutMs,
}: {
  deadline: Deadline;
  defaultTimeoutMs: number;
}): number {
  const remainingMs = (deadline.deadlineAtMs ?? Infinity) - Date.now();
  if (remainingMs <= 0) throw new OcError("TIMEOUT", `${deadline.label} timed out after ${deadline.timeoutMs}ms`);
  return Math.min(remainingMs, defaultTimeoutMs);
}

export const createProviderOperationTimeoutResolver =
  (params: Parameters<typeof resolveProviderOperationTimeoutMs>[0]) => () =>
    resolveProviderOperationTimeoutMs(params);

export { trimToUndefined as resolveEffectiveDebugProxyUrl };

export const createHttp1EnvHttpProxyAgent = (options?: object): object =>
  new (loadUndici().EnvHttpProxyAgent)({ ...resolveEnvHttpProxyAgentOptions(), ...options, allowH2: false });
export const createHttp1ProxyAgent = (options: { uri: string }): object =>
  new (loadUndici().ProxyAgent)({ ...options, allowH2: false });

export function makeProxyFetch(uri: string): typeof fetch {
  const getDispatcher = lazy(() => createHttp1ProxyAgent({ uri }) as RequestInit["dispatcher"]);
  return (input, init) => fetch(input, { ...init, dispatcher: getDispatcher() });
}

/** Returns a `node:https` agent for `proxyUrl` or, without one, for the proxy in the environment. */
export function createNodeProxyAgent({
  proxyUrl,
  protocol,
}: {
  proxyUrl?: string | URL;
  protocol?: string;
}): object | undefined {
  const { httpProxy, httpsProxy } = resolveEnvHttpProxyAgentOptions() ?? {};
  if (!proxyUrl && !httpsProxy) return undefined;
  // Node's agent would ignore such a proxy, and connect directly.
  if (!/^https?:\/\//i.test(String(proxyUrl || httpsProxy)))
    throw new OcError("PLUGIN_SDK_UNSUPPORTED", "The proxy URL must start with http:// or https://");
  const proxyEnv = proxyUrl
    ? { HTTP_PROXY: String(proxyUrl), HTTPS_PROXY: String(proxyUrl) }
    : { HTTP_PROXY: httpProxy, HTTPS_PROXY: httpsProxy, NO_PROXY: readProxyVariable("no_proxy") };
  return new (process.getBuiltinModule(protocol === "http" ? "node:http" : "node:https").Agent)({ proxyEnv });
}

export const withTrustedEnvProxyGuardedFetchMode = <Request>(request: Request): Request => ({
  ...request,
  mode: "trusted_env_proxy",
});

/** Returns a dispatcher that connects only to the checked `addresses`, or to the proxy that `policy` names. */
export function createPinnedDispatcher(
  { addresses }: { addresses: string[] },
  policy: { mode?: string; proxyUrl?: string; connect?: object } = {},
): object {
  if (policy.proxyUrl) return createHttp1ProxyAgent({ uri: policy.proxyUrl });
  const lookup = createPinnedLookup(addresses);
  const options = { connect: { ...policy.connect, lookup }, autoSelectFamily: true };
  return policy.mode === "env-proxy" ? createHttp1EnvHttpProxyAgent(options) : new (loadUndici().Agent)(options);
}

export const closeDispatcher = async (dispatcher?: Undici.Dispatcher | null): Promise<void> => dispatcher?.destroy();

/** Matches the guard's `URL_BLOCKED` errors in an `instanceof` test. */
export class SsrFBlockedError extends Error {
  override name = "SsrFBlockedError";

  static override [Symbol.hasInstance](error: unknown): boolean {
    return Object(error).name === "SsrFBlockedError" || Object(error).code === "URL_BLOCKED";
  }
}

/** Returns an HTTPS agent for the proxy in the environment, if there is one. */
export const resolveAmbientNodeProxyAgent = ({ onError }: { onError?(error: unknown): void } = {}): Promise<unknown> =>
  Promise.try(createNodeProxyAgent, {}).catch(onError);
