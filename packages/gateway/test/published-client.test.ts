import { join } from "node:path";
import { createTempDirectory, startModelServer } from "@oc/test-kit";
import { OpenClawClient } from "openclaw-node";
import { expect, onTestFinished, test, vi } from "vitest";
import { startHost, TOKEN } from "./fixture.ts";

function createPublishedClient(url, options = {}) {
  const deviceIdentityPath = join(createTempDirectory(), "device.json");
  const client = new OpenClawClient({ url, token: TOKEN, autoReconnect: false, deviceIdentityPath, ...options });
  onTestFinished(() => client.disconnect());
  return client;
}

test("openclaw-node connects with the token, and not without", async () => {
  const { url } = await startHost();
  const client = createPublishedClient(url);
  await client.connect();
  expect(await client.health()).toMatchObject({ ok: true });
  await expect(createPublishedClient(url, { token: "wrong" }).connect()).rejects.toThrow("closed before handshake");
});

test("openclaw-node chats with streamed text, lists sessions and reads history", async () => {
  const model = await startModelServer("Hello there, Ada.", "Again.");
  const client = createPublishedClient((await startHost({ config: model.config })).url);
  await client.connect();
  const chunks = await Array.fromAsync(client.chat("Hi", { sessionKey: "main", label: "First" }));
  expect(chunks.filter(({ type }) => type === "text").map(({ text }) => text)).toEqual(["Hello", " there,", " Ada."]);

  expect(await client.sessions.list()).toMatchObject({
    count: 1,
    sessions: [{ key: "agent:main:main", label: "First" }],
  });
  expect(await client.agents.list()).toEqual({ defaultId: "main", mainKey: "main", agents: [{ id: "main" }] });
  expect(await client.sessions.send("agent:main:main", "More")).toMatchObject({ status: "started" });
  const listRoles = async () => (await client.sessions.history("main")).messages.map(({ role }) => role);
  await vi.waitFor(async () => expect(await listRoles()).toEqual(["user", "assistant", "user", "assistant"]));
});

test("openclaw-node as a device uses its device token, and is notified when it must pair", async () => {
  const { url, call } = await startHost();
  const device = { clientId: "cli", deviceIdentityPath: join(createTempDirectory(), "device.json") };
  await createPublishedClient(url, device).connect();
  await createPublishedClient(url, { ...device, token: undefined }).connect();

  const adminClient = createPublishedClient(url, { ...device, scopes: ["operator.admin"] });
  const requests = new Promise((resolve) => adminClient.on("pairingRequired", resolve));
  await expect(adminClient.connect()).rejects.toThrow("closed before handshake");
  await call("device.pair.approve", { requestId: (await requests).requestId });
  expect(await adminClient.connect()).toMatchObject({ auth: { scopes: ["operator.admin"] } });
});
