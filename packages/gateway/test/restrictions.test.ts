import { X509Certificate } from "node:crypto";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createDeviceKey, startHost } from "./fixture.ts";

test("gateway.tls.enabled serves only TLS, with a generated certificate that local commands accept", async () => {
  const { host, stateDir, url, connect } = await startHost({ gateway: { tls: { enabled: true } } });
  await expect(connect()).rejects.toMatchObject({ code: "UNAVAILABLE" });
  expect(await host.runtime.gateway.callRemote("health")).toMatchObject({ ok: true });
  expect(statSync(join(stateDir, "gateway", "tls-key.pem")).mode & 0o077).toBe(0);

  const { fingerprint256 } = new X509Certificate(readFileSync(join(stateDir, "gateway", "tls-cert.pem")));
  const secureUrl = url.replace("ws", "wss");
  await expect(connect({ url: secureUrl })).rejects.toThrow("self-signed");
  await expect(connect({ url: secureUrl, tlsFingerprint: "00" })).rejects.toThrow("tlsFingerprint");
  expect((await connect({ url: secureUrl, tlsFingerprint: `sha256:${fingerprint256}` })).auth.role).toBe("operator");
});

test("enabling TLS in a running host ends plain connections", async () => {
  const { host, connect } = await startHost();
  const { closed } = await connect();
  await host.runtime.config.mutateConfigFile({
    mutate: ({ gateway }) => Object.assign(gateway, { tls: { enabled: true } }),
  });
  await closed;
  await vi.waitFor(() => host.runtime.gateway.callRemote("health"), { timeout: 5000 });
  await expect(connect({ url: `ws://127.0.0.1:${host.gatewayPort()}` })).rejects.toMatchObject({ code: "UNAVAILABLE" });
});

test("a pinned client does not log in without TLS", async () => {
  const { connect } = await startHost();
  await expect(connect({ tlsFingerprint: "00" })).rejects.toThrow("tlsFingerprint");
});

test.each([
  [{ tls: { enabled: true, autoGenerate: false } }, "gateway.tls.certPath"],
  [{ tls: { enabled: "${UNSET}" } }, "gateway.tls.enabled"],
  [{ roles: { default: "guest" } }, "gateway.roles"],
  [{ mode: "remote" }, "gateway.mode"],
])("the gateway does not start with %j", async (gateway, key) => {
  await expect(startHost({ gateway })).rejects.toThrow(key);
});

test("autoApproveLocal: false requires approval for a device on loopback", async () => {
  const { connect } = await startHost({ gateway: { nodes: { pairing: { autoApproveLocal: false } } } });
  await expect(connect({ role: "node", deviceKey: createDeviceKey() })).rejects.toMatchObject({ code: "NOT_PAIRED" });
});

test("sends the configured Strict-Transport-Security header", async () => {
  const { http } = await startHost({
    gateway: { http: { securityHeaders: { strictTransportSecurity: "max-age=60" } } },
  });
  expect((await fetch(http)).headers.get("strict-transport-security")).toBe("max-age=60");
});

test("a device on loopback requires approval once autoApproveLocal is unresolved", async () => {
  const { host, connect } = await startHost();
  const { config } = host.runtime;
  const gateway = { ...config.source().gateway, nodes: { pairing: { autoApproveLocal: "${UNSET}" } } };
  writeFileSync(config.path, JSON.stringify({ gateway }));
  await config.reload();
  await expect(connect({ role: "node", deviceKey: createDeviceKey() })).rejects.toMatchObject({ code: "NOT_PAIRED" });
});
