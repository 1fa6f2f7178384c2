import { globalAgent } from "node:https";
import type { Env } from "@oc/core";
import { Agent, EnvHttpProxyAgent, interceptors } from "undici";
import { sendRequest } from "./send-request.ts";

export interface Connections {
  fetch: typeof globalThis.fetch;
  close(): Promise<void>;
}

/** The limit of `fetch`. */
const MAX_REDIRECTS = 20;

/**
 * Opens the connection pool for model requests. Node's global pool has a 300 s idle timeout, which a local model can
 * exceed, waits a millisecond before it reuses a connection, and cannot be closed.
 */
export function openConnections(env: Env): Connections {
  const options = { headersTimeout: 0, bodyTimeout: 0 };
  // Node sets `proxyEnv` however its proxy support was enabled, such as by `--use-env-proxy` or `NODE_OPTIONS`.
  const proxyEnv = env.NODE_USE_ENV_PROXY === "1" ? env : globalAgent.options.proxyEnv;
  const agent = proxyEnv
    ? new EnvHttpProxyAgent({
        ...options,
        httpProxy: proxyEnv.http_proxy ?? proxyEnv.HTTP_PROXY,
        httpsProxy: proxyEnv.https_proxy ?? proxyEnv.HTTPS_PROXY,
        noProxy: proxyEnv.no_proxy ?? proxyEnv.NO_PROXY,
      })
    : new Agent(options);
  const dispatcher = agent.compose(interceptors.redirect({ maxRedirections: MAX_REDIRECTS }));
  return {
    fetch: (url, init) => sendRequest(dispatcher, new URL(url as string | URL), init),
    close: () => agent.destroy(),
  };
}
