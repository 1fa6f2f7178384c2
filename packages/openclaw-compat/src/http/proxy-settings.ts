// Selects a request's proxy from OpenClaw's options and from the environment.
import { type Env, trimToUndefined } from "@oc/core";
import type { GuardedRequest } from "@oc/media";

export interface ProxyOptions {
  mode?: string;
  dispatcherPolicy?: { mode?: string; proxyUrl?: string };
}

export const readProxyVariable = (name: string, env: Env = process.env): string | undefined =>
  trimToUndefined(env[name] ?? env[name.toUpperCase()]);

export function resolveEnvHttpProxyAgentOptions(env?: Env): { httpProxy?: string; httpsProxy: string } | undefined {
  const httpProxy = readProxyVariable("http_proxy", env) ?? readProxyVariable("all_proxy", env);
  const httpsProxy = readProxyVariable("https_proxy", env) ?? httpProxy;
  return httpsProxy ? { httpProxy, httpsProxy } : undefined;
}

/** An entry of `NO_PROXY` is `*`, or a host with an optional port. It also matches subdomains. */
function findEnvProxyUrl({ protocol, hostname, port }: URL): string | undefined {
  const isHttps = protocol === "https:";
  const names = [`.${hostname}`, `.${hostname}:${port || (isHttps ? 443 : 80)}`];
  const isExcluded = (
    readProxyVariable("no_proxy")
      ?.toLowerCase()
      .match(/[^\s,]+/g) ?? []
  ).some((entry) => entry === "*" || names.some((name) => name.endsWith(entry.replace(/^\*?\.?/, "."))));
  return isExcluded ? undefined : resolveEnvHttpProxyAgentOptions()?.[isHttps ? "httpsProxy" : "httpProxy"];
}

/** Converts `mode` and `dispatcherPolicy` to the guard's `getProxyUrl`. */
export function withProxy(request: GuardedRequest & ProxyOptions): GuardedRequest {
  const { mode, dispatcherPolicy: policy } = request;
  if (policy?.proxyUrl) return { ...request, getProxyUrl: () => policy.proxyUrl };
  const usesEnvProxy = policy ? policy.mode === "env-proxy" : mode === "trusted_env_proxy";
  return usesEnvProxy ? { ...request, getProxyUrl: findEnvProxyUrl } : request;
}
