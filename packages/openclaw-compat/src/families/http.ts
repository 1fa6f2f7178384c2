// Webhook servers and guarded HTTP requests.

import { OcError, raceWithSignal } from "@oc/core";
import type { GuardedRequest } from "@oc/media";
import { isLocalNetworkHost, isPrivateHost } from "@oc/media/addresses";
import { createPinnedLookup } from "../http/pinned-lookup.ts";
import { createRouteExports } from "../http/plugin-routes.ts";
import { type ProxyOptions, withProxy } from "../http/proxy-settings.ts";
import { isPrivateNetworkOptInEnabled } from "../http/ssrf-policy.ts";
import type { SdkContext } from "../sdk-context.ts";

export { createAuthRateLimiter, safeEqualSecret } from "@oc/gateway/auth";
export * from "../http/client-ip.ts";
export { resolveEnvHttpProxyAgentOptions } from "../http/proxy-settings.ts";
export * from "../http/rate-limiters.ts";
export {
  DEFAULT_WEBHOOK_MAX_BODY_BYTES,
  isRequestBodyLimitError,
  RequestBodyLimitError,
  readJsonBodyWithLimit,
  readRequestBodyWithLimit,
  requestBodyErrorToText,
} from "../http/request-body.ts";
export * from "../http/requests.ts";
export * from "../http/response-body.ts";
export * from "../http/ssrf-policy.ts";
export * from "../http/webhook-guards.ts";
export * from "../http/webhook-targets.ts";
export { isLocalNetworkHost as isPrivateOrLoopbackHost };

/** A host with an empty label is blocked, and so is a numeric one that is not four decimal octets. */
export function isBlockedHostnameOrIp(host: string): boolean {
  const isMalformedAddress = /^[\d.]+$/.test(host) && !process.getBuiltinModule("node:net").isIPv4(host);
  return isMalformedAddress || /^\.|\.\./.test(host) || isPrivateHost(host);
}

export const isPrivateIpAddress = (address: string): boolean =>
  /^[\d.]+$|^0x|:/i.test(address.trim()) && isBlockedHostnameOrIp(address);

export function bindExports({ runtime: { media }, addRoute, warn }: SdkContext) {
  return {
    ...createRouteExports(addRoute, warn),
    fetchWithSsrFGuard: (request: GuardedRequest & ProxyOptions) => media.guardedFetch(withProxy(request)),
    async resolvePinnedHostnameWithPolicy(
      hostname: string,
      options?: Pick<GuardedRequest, "policy" | "lookupFn" | "signal">,
    ) {
      const host = hostname.includes(":") && !hostname.startsWith("[") ? `[${hostname}]` : hostname;
      const addresses = await raceWithSignal(media.checkUrl({ ...options, url: `https://${host}/` }), options?.signal);
      return { hostname, addresses, lookup: createPinnedLookup(addresses) };
    },
    /** Rejects an `http:` URL unless its host is private, so that no credential crosses the internet in clear text. */
    async assertHttpUrlTargetsPrivateNetwork(
      url: string,
      options: Pick<GuardedRequest, "lookupFn"> & { errorMessage?: string } = {},
    ) {
      const { protocol, hostname } = new URL(url);
      if (protocol !== "http:" || isLocalNetworkHost(hostname)) return;
      const policy = { allowPrivateNetwork: true };
      const addresses = isPrivateNetworkOptInEnabled(options) ? await media.checkUrl({ ...options, url, policy }) : [];
      if (addresses.length === 0 || !addresses.every(isLocalNetworkHost))
        throw new OcError(
          "URL_NOT_PRIVATE",
          options.errorMessage ?? "An http: URL must name a private or loopback host",
        );
    },
  };
}
