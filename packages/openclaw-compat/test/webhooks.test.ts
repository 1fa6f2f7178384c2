import { once } from "node:events";
import { createServer, request } from "node:http";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { openSdk } from "./sdk.ts";

async function serveWebhook() {
  const { sdk } = openSdk();
  const targetsByPath = new Map();
  const rateLimiter = sdk.createFixedWindowRateLimiter({ windowMs: 60_000, maxRequests: 6, maxTrackedKeys: 10 });
  const server = createServer(async (req, res) => {
    const guards = { allowMethods: ["POST"], requireJsonContentType: true, rateLimiter, rateLimitKey: "all" };
    const handled = await sdk.withResolvedWebhookRequestPipeline({
      req,
      res,
      targetsByPath,
      ...guards,
      async handle({ targets }) {
        if (
          !sdk.resolveWebhookTargetWithAuthOrRejectSync({
            targets,
            res,
            isMatch: ({ secret }) => secret === req.headers.secret,
          })
        )
          return;
        const body = await sdk.readJsonWebhookBodyOrReject({ req, res, maxBytes: 10, timeoutMs: 300 });
        if (body.ok) res.end();
      },
    });
    if (!handled) res.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  async function sendRequest(body, { method = "POST", end = true, ...extraHeaders } = {}) {
    const headers = { secret: "s", "content-type": "application/json", ...extraHeaders };
    const sent = request(`http://127.0.0.1:${server.address().port}/hook/?a=1`, { method, headers, agent: false }).on(
      "error",
      () => {},
    );
    sent.write(body);
    if (end) sent.end();
    return (await once(sent, "response"))[0].statusCode;
  }
  return {
    sendRequest,
    register: (hooks?) => sdk.registerWebhookTarget(targetsByPath, { path: "hook", secret: "s" }, hooks),
  };
}

test("responds to each kind of bad request with its status", async () => {
  const { sendRequest, register } = await serveWebhook();
  register();
  const statuses = [];
  for (const args of [
    ["{}"],
    ["{}", { method: "PUT" }],
    ["{}", { "content-type": "text/plain" }],
    ["{}", { secret: "x" }],
    ["{"],
    ["x".repeat(11)],
    ["{", { end: false }],
    ["{}"],
  ]) {
    statuses.push(await sendRequest(...args));
  }
  expect(statuses).toEqual([200, 405, 415, 401, 400, 413, 408, 429]);
});

test("rejects an ambiguous secret, and tears a path down with its last target", async () => {
  const { sendRequest, register } = await serveWebhook();
  const events = [];
  const [first, second] = [1, 2].map(() => register({ onFirstPathTarget: () => () => events.push("down") }));
  events.push(await sendRequest("{}"));
  first.unregister();
  events.push(await sendRequest("{}"));
  second.unregister();
  expect([...events, await sendRequest("{}")]).toEqual([401, 200, "down", 404]);
});

test("trusts a forwarding header only from a listed proxy", () => {
  const params = { remoteAddr: "10.0.0.1", forwardedFor: "192.0.2.9, 198.51.100.7, 10.0.0.2" };
  const { resolveClientIp } = openSdk().sdk;
  expect(resolveClientIp(params)).toBe("10.0.0.1");
  expect(resolveClientIp({ ...params, trustedProxies: ["10.0.0.0/8"] })).toBe("198.51.100.7");
});

test("claims a key once, frees it on release, and remembers a commit across a restart", async () => {
  const stateDir = createTempDirectory();
  const openDedupe = () =>
    openSdk(stateDir).sdk.createClaimableDedupe({
      ttlMs: 60_000,
      memoryMaxSize: 10,
      pluginId: "p",
      onDiskError: expect.unreachable,
    });
  const dedupe = openDedupe();
  const [first, second] = await Promise.all([dedupe.claim("m"), dedupe.claim("m")]);
  dedupe.release("m");
  await expect(second.pending).rejects.toThrow("released");
  expect(first.kind).toBe("claimed");
  expect(second.kind).toBe("inflight");
  expect((await dedupe.claim("m")).kind).toBe("claimed");
  expect(await dedupe.commit("m")).toBe(true);
  expect(await openDedupe().claim("m")).toEqual({ kind: "duplicate" });
  expect(await openDedupe().claim("m", { namespace: "other" })).toEqual({ kind: "claimed" });
});
