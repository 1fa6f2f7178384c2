import { MediaError } from "../errors.ts";
import type { GuardedRequest } from "../types.ts";
import { isListed } from "./addresses.ts";

const REDIRECTS = [301, 302, 303, 307, 308];
const CROSS_ORIGIN_SAFE_HEADER = /^(accept(-.+)?|user-agent|range|if-.+|cache-control|pragma)$/;

export interface Hop {
  url: URL;
  init: RequestInit & { headers: Headers };
}

/** Returns the request that `response` redirects to, if any. Another origin gets no credentials or body, unless `request` allows it. */
export function getNextHop({ url, init }: Hop, response: Response, request: GuardedRequest): Hop | undefined {
  const location = response.headers.get("location");
  if (!REDIRECTS.includes(response.status) || location === null) return undefined;
  const target = URL.parse(location, url.href);
  if (!target) throw new MediaError("URL_BLOCKED", "Blocked: the server redirected to something that is not a URL");

  const method = init.method?.toUpperCase() ?? "GET";
  const becomesGet = response.status === 303 ? method !== "HEAD" : response.status < 303 && method === "POST";
  const isSameOrigin = target.origin === url.origin;
  const keepsBody = (isSameOrigin || request.allowCrossOriginUnsafeRedirectReplay) && !becomesGet;
  const keepsAuthorization =
    target.protocol === "https:" &&
    isListed(target.hostname, request.retainAuthorizationRedirectHostnameAllowlist ?? []);
  const isSafeHeader = (name: string): boolean =>
    name === "authorization" ? keepsAuthorization : CROSS_ORIGIN_SAFE_HEADER.test(name);
  const headers = [...init.headers].filter(([name]) =>
    name.startsWith("content-") ? keepsBody : isSameOrigin || isSafeHeader(name),
  );
  return {
    url: target,
    init: {
      ...init,
      method: becomesGet ? "GET" : method,
      body: keepsBody ? init.body : undefined,
      headers: new Headers(headers),
    },
  };
}
