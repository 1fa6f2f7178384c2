import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

const policy = { allowPrivateNetwork: true };

/** Starts a server that records each request. `/redirect?<url>` redirects, and `/hang` and `/stall` never finish. */
async function startServer() {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    requests.push({ url, authorization: headers.authorization, body: await text(request) });
    if (url.startsWith("/redirect?")) response.writeHead(307, { location: url.slice(10) }).end();
    else if (url === "/stall") response.write("a");
    else if (url !== "/hang") response.end("ok");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${server.address().port}`, requests };
}

function stubEnv(variables) {
  for (const name of ["http_proxy", "https_proxy", "all_proxy", "no_proxy"]) vi.stubEnv(name, variables[name] ?? "");
  onTestFinished(() => void vi.unstubAllEnvs());
}

const createRedirectingFetch = (location) =>
  vi.fn(async () => new Response("ok")).mockResolvedValueOnce(Response.redirect(location, 307));

test("requireHttps blocks a redirect to http", async () => {
  const fetchImpl = createRedirectingFetch("http://127.0.0.1/");
  const request = { url: "https://127.0.0.1/", policy, fetchImpl, requireHttps: true };
  await expect(openSdk().sdk.fetchWithSsrFGuard(request)).rejects.toMatchObject({ code: "URL_BLOCKED" });
  expect(fetchImpl).toHaveBeenCalledOnce();
});

test.each([
  ["https://127.0.0.2/", "Bearer a"],
  ["http://127.0.0.2/", null],
  ["https://127.0.0.3/", null],
])("a redirect to %s has the authorization %s", async (location, expected) => {
  const fetchImpl = createRedirectingFetch(location);
  const { release } = await openSdk().sdk.fetchWithSsrFGuard({
    url: "https://127.0.0.1/",
    init: { headers: { authorization: "Bearer a" } },
    policy,
    fetchImpl,
    retainAuthorizationRedirectHostnameAllowlist: ["127.0.0.2"],
  });
  await release();
  expect(fetchImpl.mock.lastCall[1].headers.get("authorization")).toBe(expected);
});

test("beforeRequest prevents the request of a redirect", async () => {
  const { origin, requests } = await startServer();
  function beforeRequest() {
    if (requests.length > 0) throw new Error("revoked");
  }
  const request = { url: `${origin}/redirect?/next`, policy, beforeRequest };
  await expect(openSdk().sdk.fetchWithSsrFGuard(request)).rejects.toThrow("revoked");
  expect(requests).toHaveLength(1);
});

test.each([
  [true, "file"],
  [false, ""],
])("with allowCrossOriginUnsafeRedirectReplay %s, another origin gets the body %j", async (isAllowed, body) => {
  const source = await startServer();
  const target = await startServer();
  const { release } = await openSdk().sdk.fetchWithSsrFGuard({
    url: `${source.origin}/redirect?${target.origin}`,
    init: { method: "PUT", body: "file", headers: { authorization: "Bearer a" } },
    policy,
    allowCrossOriginUnsafeRedirectReplay: isAllowed,
  });
  await release();
  expect(target.requests).toEqual([{ url: "/", body, authorization: undefined }]);
});

test("a guarded request uses the plugin's proxy, only for a host that the policy allows", async () => {
  const proxy = await startServer();
  const { origin } = await startServer();
  const { sdk } = openSdk();
  const request = { url: origin, dispatcherPolicy: { mode: "explicit-proxy", proxyUrl: proxy.origin } };
  await expect(sdk.fetchWithSsrFGuard(request)).rejects.toMatchObject({ code: "URL_BLOCKED" });
  await (await sdk.fetchWithSsrFGuard({ ...request, policy })).release();
  expect(proxy.requests).toMatchObject([{ url: `${origin}/` }]);
});

test.each([
  ["", 1],
  ["other.test, 127.0.0.1", 0],
  ["127.0.0.1:1", 1],
])("with no_proxy=%j, the environment's proxy gets %i of each trusted request", async (no_proxy, count) => {
  const proxy = await startServer();
  const { origin: url } = await startServer();
  stubEnv({ all_proxy: proxy.origin, no_proxy });
  const { sdk } = openSdk();
  await (await sdk.fetchWithSsrFGuard({ url, policy })).release();
  await (await sdk.fetchWithSsrFGuard(sdk.withTrustedEnvProxyGuardedFetchMode({ url, policy }))).release();
  await sdk.withSelfHostedWebSearchEndpoint({ url }, (response) => response.text());
  expect(proxy.requests).toHaveLength(2 * count);
});

test("an outbound attachment is loaded through proxyUrl", async () => {
  const proxy = await startServer();
  const { origin } = await startServer();
  await openSdk().sdk.loadOutboundMediaFromUrl(origin, { ssrfPolicy: policy, proxyUrl: proxy.origin });
  expect(proxy.requests).toHaveLength(1);
});

test("a Node agent rejects a proxy that it would ignore, and uses all_proxy", async () => {
  const { sdk } = openSdk();
  expect(() => sdk.createNodeProxyAgent({ proxyUrl: "socks5://127.0.0.1:1" })).toThrow("must start with http");
  stubEnv({ all_proxy: "http://127.0.0.1:1" });
  expect((await sdk.resolveAmbientNodeProxyAgent()).options.proxyEnv.HTTPS_PROXY).toBe("http://127.0.0.1:1");
});

test("a download applies responseHeaderTimeoutMs", async () => {
  const { origin } = await startServer();
  const download = { url: `${origin}/hang`, ssrfPolicy: policy, responseHeaderTimeoutMs: 20 };
  await expect(openSdk().sdk.saveRemoteMedia(download)).rejects.toThrow("20 ms");
});

test("resolving a host ends when its signal aborts", async () => {
  const options = { lookupFn: () => new Promise(() => {}), signal: AbortSignal.abort(new Error("stopped")) };
  await expect(openSdk().sdk.resolvePinnedHostnameWithPolicy("a.test", options)).rejects.toThrow("stopped");
});

test.each([
  [{ chunkTimeoutMs: 20, onIdleTimeout: () => new Error("idle") }, "idle"],
  [{ timeoutMs: () => 20, onTimeout: () => new Error("total") }, "total"],
  [{ timeoutMs: 20 }, "timed out after 20 ms"],
  [{ signal: AbortSignal.abort(new Error("stopped")) }, "stopped"],
])("the body readers end a stalled response with %j", async (options, message) => {
  const { origin } = await startServer();
  const { sdk } = openSdk();
  const fetchStalled = () => fetch(`${origin}/stall`);
  await expect(sdk.readResponseWithLimit(await fetchStalled(), 10, options)).rejects.toThrow(message);
  await expect(sdk.readResponseTextLimited(await fetchStalled(), 10, options)).rejects.toThrow(message);
  await expect(sdk.readResponseTextSnippet(await fetchStalled(), options)).rejects.toThrow(message);
  await expect(sdk.readProviderJsonResponse(await fetchStalled(), "API", options)).rejects.toThrow(message);
});

test("a body reader with a timeout cancels a body over its limit", async () => {
  const cancel = vi.fn();
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(Buffer.from("abc")), cancel });
  expect(await openSdk().sdk.readResponseTextLimited(new Response(body), 4, { chunkTimeoutMs: 1000 })).toBe("abca");
  await vi.waitFor(() => expect(cancel).toHaveBeenCalledOnce());
});

test("media understanding names AAC audio .m4a, trims text, and reads a description from reasoning", async () => {
  const reply = { text: " hi ", choices: [{ message: { content: "", reasoning_content: "a cat" } }] };
  const server = createServer((_, response) => response.end(JSON.stringify(reply)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { sdk } = openSdk();
  const call = { baseUrl: `http://127.0.0.1:${server.address().port}`, buffer: Buffer.from("a"), fileName: "a.aac" };
  expect(sdk.buildAudioTranscriptionFormData(call).get("file").name).toBe("a.m4a");
  expect((await sdk.transcribeOpenAiCompatibleAudio(call)).text).toBe("hi");
  expect((await sdk.describeOpenAiCompatibleVideo(call)).text).toBe("a cat");
});
