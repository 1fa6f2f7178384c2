import { hash, sign } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createManualClock } from "@oc/core";
import { writePlugin } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { buildConnectParams, createDeviceKey, openSocket, startHost } from "./fixture.ts";

const cli = { id: "cli", version: "1", platform: "linux", mode: "operator" };

function signV2(key, nonce, signedAt) {
  const publicKey = key.export({ format: "jwk" }).x;
  const id = hash("sha256", Buffer.from(publicKey, "base64url"));
  const text = `v2|${id}|cli|operator|operator|operator.admin|${signedAt}|test-token|${nonce}`;
  return { id, publicKey, signedAt, nonce, signature: sign(null, Buffer.from(text), key).toString("base64url") };
}

async function getRejection(url, params, method = "connect") {
  const { request, closed, nonce } = await openSocket(url);
  const { error } = await request(method, buildConnectParams(typeof params === "function" ? params(nonce) : params));
  return [error.details?.code ?? error.code, (await closed)[0]];
}

test("a failed handshake returns the reason, then closes", async () => {
  const { url } = await startHost();
  expect(await getRejection(url, { minProtocol: 3, maxProtocol: 3 })).toEqual(["PROTOCOL_MISMATCH", 1002]);
  expect(await getRejection(url, { auth: { token: "wrong" } })).toEqual(["AUTH_TOKEN_MISMATCH", 1008]);
  expect(await getRejection(url, { role: "node" })).toEqual(["DEVICE_IDENTITY_REQUIRED", 1008]);
  expect(await getRejection(url, {}, "health")).toEqual(["INVALID_REQUEST", 1008]);
  const faults = {
    NONCE_REQUIRED: { nonce: undefined },
    NONCE_MISMATCH: { nonce: "other" },
    SIGNATURE_INVALID: { signature: "AAAA" },
    SIGNATURE_EXPIRED: { signedAt: Date.now() - 121_000 },
    DEVICE_ID_MISMATCH: { id: "0" },
    PUBLIC_KEY_INVALID: { publicKey: "AAAA" },
  };
  for (const [code, fault] of Object.entries(faults)) {
    const buildParams = (nonce) => ({
      client: cli,
      device: { ...signV2(createDeviceKey(), nonce, Date.now()), ...fault },
    });
    expect(await getRejection(url, buildParams)).toEqual([`DEVICE_AUTH_${code}`, 1008]);
  }
});

test("a client that is not local gets no scopes until its device is approved, and a request expires", async () => {
  const clock = createManualClock();
  const { url, http, call } = await startHost({
    clock,
    gateway: { controlUi: { allowedOrigins: ["https://ui.example/"] } },
  });
  await expect(openSocket(url, { origin: "https://other.example" })).rejects.toThrow("403");
  for (const options of [
    { origin: http },
    { origin: "https://ui.example" },
    { headers: { "x-forwarded-for": "192.0.2.1" } },
  ]) {
    const { payload } = await (await openSocket(url, options)).request("connect", buildConnectParams());
    expect(payload.auth.scopes).toEqual([]);
  }

  const key = createDeviceKey();
  async function attemptConnection() {
    const { request, nonce } = await openSocket(url, { origin: http });
    return request("connect", buildConnectParams({ client: cli, device: signV2(key, nonce, clock.now()) }));
  }
  const { error } = await attemptConnection();
  expect(error).toMatchObject({ code: "NOT_PAIRED", details: { code: "PAIRING_REQUIRED" } });
  expect((await attemptConnection()).error).toEqual(error);
  await clock.advance(300_000);
  await expect(call("device.pair.approve", error.details)).rejects.toThrow("unknown requestId");
  await call("device.pair.reject", (await attemptConnection()).error.details);
  const { details } = (await attemptConnection()).error;
  await expect(call("device.pair.approve", details, { scopes: ["operator.pairing"] })).rejects.toThrow(
    "operator.admin",
  );
  await call("device.pair.approve", details);
  expect((await attemptConnection()).payload.auth).toMatchObject({
    scopes: ["operator.admin"],
    deviceToken: expect.any(String),
  });
});

test("failed logins lock an address out for a while, also when they come at once", async () => {
  const clock = createManualClock();
  const { connect } = await startHost({ clock });
  const sendWrongToken = () =>
    connect({ auth: { token: "wrong" }, deviceKey: createDeviceKey() }).catch((error) => error.details.code);
  const codes = await Promise.all(Array.from({ length: 14 }, sendWrongToken));
  expect(codes.filter((code) => code === "AUTH_TOKEN_MISMATCH")).toHaveLength(10);
  await expect(connect()).rejects.toMatchObject({ details: { code: "AUTH_RATE_LIMITED" }, retryAfterMs: 60_000 });
  await clock.advance(60_000);
  await connect();
});

test("a secret is always required", async () => {
  const { stateDir, connect, host } = await startHost({ gateway: { auth: undefined } });
  const path = join(stateDir, "gateway", "token");
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await expect(connect({ auth: {} })).rejects.toThrow("token missing");
  await connect({ auth: { token: readFileSync(path, "utf8").trim() } });
  expect(await host.runtime.gateway.callRemote("health")).toMatchObject({ ok: true });

  await (await startHost({ gateway: { auth: { mode: "password", password: "p" } } })).connect({
    auth: { password: "p" },
  });
  await (await startHost({ gateway: { auth: undefined }, env: { OPENCLAW_GATEWAY_TOKEN: "e" } })).connect({
    auth: { token: "e" },
  });
  await expect(startHost({ gateway: { auth: { mode: "none" } } })).rejects.toMatchObject({
    code: "GATEWAY_CONFIG_INVALID",
  });
  await expect(
    startHost({ gateway: { auth: { token: { source: "env", provider: "default", id: "UNSET" } } } }),
  ).rejects.toMatchObject({
    code: "CONFIG_UNRESOLVED",
  });
  await expect(startHost({ gateway: { port: host.gatewayPort() } })).rejects.toMatchObject({
    code: "GATEWAY_LISTEN_FAILED",
  });
});

test("sizes and times are limited", async () => {
  const clock = createManualClock();
  const { url } = await startHost({ clock });
  const big = await openSocket(url);
  const idle = await openSocket(url);
  const known = await openSocket(url);
  big.ws.send("x".repeat(70_000), { fin: false });
  const [, health] = await Promise.all([
    known.request("connect", buildConnectParams()),
    known.request("health", { pad: "x".repeat(1e6) }),
  ]);
  expect(health.ok).toBe(true);
  await clock.advance(30_000);
  expect((await big.closed)[0]).toBe(1009);
  expect(await idle.closed).toEqual([1008, "handshake timeout"]);
  await vi.waitFor(() => expect(known.frames.at(-1)).toMatchObject({ event: "tick", seq: 1 }));
  known.ws.send("x".repeat(26_214_401));
  expect((await known.closed)[0]).toBe(1009);
});

test("a client that does not read is dropped", async () => {
  const { url, host } = await startHost();
  const { ws, request, closed, frames } = await openSocket(url);
  await request("connect", buildConnectParams());
  ws.pause();
  const events = host.runtime.gateway.eventsFor({ id: "a" });
  for (let sent = 0; sent < 70; sent++) events.emit("big", "x".repeat(1e6), { scope: "operator.read" });
  ws.resume();
  expect((await closed)[0]).toBe(1006);
  expect(frames.length < 30).toBe(true);
});

test("a service receives session changes until it unsubscribes", async () => {
  const { host, load } = await startHost();
  const receivedEvents = [];
  const sessionKey = "agent:main:a";
  const stops = [];
  const start = (ctx) => void stops.push(ctx.gatewayEvents.onSessionsChanged((change) => receivedEvents.push(change)));
  await load("a", (api) => api.registerService({ id: "index", start }));
  const { sessions } = host.runtime;
  await sessions.ensureSessionEntry({ sessionKey });
  await sessions.patchSessionEntry({ sessionKey, update: () => ({ label: "A" }) });
  await sessions.patchSessionEntry({ sessionKey, update: () => null });
  await sessions.deleteSessionEntry({ sessionKey });
  stops[0]();
  await sessions.ensureSessionEntry({ sessionKey });
  expect(receivedEvents).toEqual([
    { sessionKey, agentId: "main", reason: "create" },
    { sessionKey, agentId: "main", label: "A", reason: "update" },
    { sessionKey, agentId: "main", label: "A", reason: "delete" },
  ]);
});

test("close() runs the hooks, then closes the connections", async () => {
  const { host, connect, load } = await startHost();
  const receivedEvents = [];
  await load("a", (api) => api.on("gateway_stop", (_, { port }) => void receivedEvents.push(port)));
  const port = host.gatewayPort();
  const client = await connect();
  await host.close();
  expect(receivedEvents).toEqual([port]);
  expect(await client.closed).toBe("gateway stopping");
  expect(host.gatewayPort()).toBeUndefined();
});

test.runIf(process.platform === "linux")(
  "a gateway bound to one address serves loopback too, and is open when gateway_start runs",
  async () => {
    const source = `export default (api) => api.on("gateway_start", ({ port }) => api.runtime.state.openKeyedStore({ namespace: "n", maxEntries: 1 }).register("port", port))`;
    const config = { plugins: { load: { paths: [writePlugin("a", source)] } } };
    const { host, connect } = await startHost({ config, gateway: { bind: "127.0.0.2" } });
    await connect();
    await connect({ url: `ws://127.0.0.2:${host.gatewayPort()}` });
    const store = host.runtime.forPlugin({ id: "a" }).state.openKeyedStore({ namespace: "n", maxEntries: 1 });
    expect(await store.lookup("port")).toBe(host.gatewayPort());
  },
);
