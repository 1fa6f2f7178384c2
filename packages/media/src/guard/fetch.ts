import { type Clock, raceWithSignal, systemClock } from "@oc/core";
import { createInvalidInputError, MediaError } from "../errors.ts";
import type { FetchImpl, GuardedRequest, GuardedResponse, LookupFn } from "../types.ts";
import type { Connection } from "./connection.ts";
import type { Hop } from "./redirect.ts";

export interface GuardDeps {
  clock?: Clock;
  fetch?: FetchImpl;
  lookup?: LookupFn;
  /** Aborts every request in progress. */
  closing?: AbortSignal;
}

const lookupHost: LookupFn = (host, options) => process.getBuiltinModule("node:dns/promises").lookup(host, options);

function createFirstHop({ url, init }: GuardedRequest): Hop {
  const parsed = URL.parse(url);
  if (!parsed) throw createInvalidInputError("url must be an absolute http or https URL");
  try {
    return { url: parsed, init: { ...init, headers: new Headers(init?.headers) } };
  } catch {
    // The platform's own message quotes the header, which may be a credential.
    throw createInvalidInputError("A request header has a character that HTTP does not allow");
  }
}

/** Applies the guard to a URL that other code will fetch, and returns its addresses. */
export async function checkUrl(
  { url, policy = {}, lookupFn }: GuardedRequest,
  deps: GuardDeps = {},
): Promise<string[]> {
  const { resolveAllowedAddresses } = await import("./addresses.ts");
  return resolveAllowedAddresses(createFirstHop({ url }).url, policy, lookupFn ?? deps.lookup ?? lookupHost);
}

/** A `fetch` that rejects private addresses, before the first request and before each redirect. */
export async function guardedFetch(request: GuardedRequest, deps: GuardDeps = {}): Promise<GuardedResponse> {
  const { timeoutMs, maxRedirects = 3 } = request;
  const policy = request.policy ?? {};
  const send = request.fetchImpl ?? deps.fetch ?? fetch;
  const lookup = request.lookupFn ?? deps.lookup ?? lookupHost;
  let hop = createFirstHop(request);

  const controller = new AbortController();
  const signal = AbortSignal.any([controller.signal, request.signal, hop.init.signal, deps.closing].filter((s) => !!s));
  const onTimeout = (): void =>
    controller.abort(new MediaError("FETCH_TIMEOUT", `The request timed out after ${timeoutMs} ms`));
  const cancelTimer = timeoutMs
    ? (deps.clock ?? systemClock).after(timeoutMs, onTimeout, { background: true })
    : undefined;
  let connection: Connection | undefined;

  async function releaseConnection(): Promise<void> {
    cancelTimer?.();
    controller.abort();
    await connection?.close();
  }

  try {
    const [
      { assertAllowedHost, resolveAllowedAddresses },
      { createPinnedConnection, createProxyConnection },
      { getNextHop },
    ] = await Promise.all([import("./addresses.ts"), import("./connection.ts"), import("./redirect.ts")]);
    for (let redirects = 0; ; redirects++) {
      signal.throwIfAborted();
      if (request.requireHttps && hop.url.protocol !== "https:")
        throw new MediaError("URL_BLOCKED", "Blocked: requireHttps is set, and the URL is not https");
      const proxyUrl = request.getProxyUrl?.(hop.url);
      if (proxyUrl) assertAllowedHost(hop.url, policy);
      connection = proxyUrl
        ? createProxyConnection(proxyUrl)
        : createPinnedConnection(await raceWithSignal(resolveAllowedAddresses(hop.url, policy, lookup), signal));
      request.beforeRequest?.();
      const init = { ...hop.init, redirect: "manual" as const, dispatcher: connection.dispatcher, signal };
      const response = await raceWithSignal(send(hop.url.href, init), signal);
      const next = hop.init.redirect === "manual" ? undefined : getNextHop(hop, response, request);
      if (!next) return { response, finalUrl: hop.url.href, release: releaseConnection };

      response.body?.cancel().catch(() => {});
      await connection.close();
      const allowed = hop.init.redirect === "error" ? 0 : maxRedirects;
      if (!(redirects < allowed))
        throw new MediaError("TOO_MANY_REDIRECTS", `Too many redirects: the limit is ${allowed}`);
      hop = next;
    }
  } catch (error) {
    await releaseConnection();
    throw error;
  }
}
