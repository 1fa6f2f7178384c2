import { startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { createDeviceKey, startHost, TOKEN } from "./fixture.ts";

const setConfig = (host, mutate) => host.runtime.config.mutateConfigFile({ mutate });

/** Connects and approves a node that declares `commands` and never responds. */
async function connectApprovedNode({ connect, call }, commands) {
  const client = { id: "node-host", mode: "node", platform: "linux", displayName: "box" };
  const node = await connect({ role: "node", client, commands, deviceKey: createDeviceKey() });
  await call("node.pair.approve", (await call("node.pair.list")).pending[0]);
  return node;
}

test.each([
  ["operator.admin", true],
  ["operator.write", false],
])("a run by a client with %s has senderIsOwner %s", async (scope, expected) => {
  const { connect, load } = await startHost({ config: (await startModelServer("Done.")).config });
  const contexts = [];
  await load("a", (api) => api.registerTool((context) => void contexts.push(context), { name: "spy" }));
  const client = await connect({ scopes: [scope] });
  await client.request("agent.wait", await client.request("chat.send", { sessionKey: "main", message: "Go" }));
  expect(contexts).toMatchObject([{ senderIsOwner: expected }]);
});

test("removing a device requires the scopes that it was granted", async () => {
  const { connect, call } = await startHost();
  await connect({ deviceKey: createDeviceKey(), client: { id: "cli" }, scopes: ["operator.admin"] });
  const [device] = (await call("device.pair.list")).paired;
  await expect(call("device.pair.remove", device, { scopes: ["operator.pairing"] })).rejects.toMatchObject({
    code: "FORBIDDEN",
  });
  expect((await call("device.pair.list")).paired).toHaveLength(1);
});

test.runIf(process.platform === "linux")("the generated token is sent only to a loopback host", async () => {
  const { host } = await startHost({ gateway: { auth: undefined } });
  // On Linux this reaches the test's gateway, under a host that is not a loopback address.
  await setConfig(host, (draft) =>
    Object.assign(draft.gateway, { remote: { url: `ws://0.0.0.0:${host.gatewayPort()}` } }),
  );
  await expect(host.runtime.gateway.callRemote("health")).rejects.toMatchObject({
    details: { code: "AUTH_TOKEN_MISSING" },
  });
});

test("wrong bearer tokens lock an address out of HTTP routes", async () => {
  const { load, http } = await startHost({ gateway: { auth: { token: TOKEN, rateLimit: { maxAttempts: 2 } } } });
  await load("a", (api) =>
    api.registerHttpRoute({ path: "/private", auth: "gateway", handler: (_, res) => res.end() }),
  );
  const statuses = [];
  for (const token of [TOKEN, "wrong", "wrong", TOKEN])
    statuses.push((await fetch(`${http}/private`, { headers: { authorization: `Bearer ${token}` } })).status);
  expect(statuses).toEqual([200, 401, 401, 429]);
});

test("a method's broadcast reaches only the clients that may call the method", async () => {
  const { load, connect, call } = await startHost();
  await load("a", (api) => {
    for (const scope of ["operator.write", "operator.read"])
      api.registerGatewayMethod(scope, ({ context }) => context.broadcast(scope, {}) ?? true, { scope });
  });
  const reader = await connect({ scopes: ["operator.read"] });
  await call("operator.write");
  await call("operator.read");
  await vi.waitFor(() => expect(reader.events).toEqual([{ event: "operator.read", payload: {} }]));
});

test("a command that is denied while its policy waits is not sent", async () => {
  const fixture = await startHost({ gateway: { nodes: { allowCommands: ["run"] } } });
  await fixture.load("a", (api) =>
    api.registerNodeInvokePolicy({
      commands: ["run"],
      async handle({ invokeNode }) {
        await setConfig(fixture.host, (draft) => Object.assign(draft.gateway.nodes, { denyCommands: ["run"] }));
        return invokeNode({ timeoutMs: 100 });
      },
    }),
  );
  await connectApprovedNode(fixture, ["run"]);
  await expect(
    fixture.call("node.invoke", { nodeId: "box", command: "run", idempotencyKey: "k" }),
  ).rejects.toMatchObject({
    details: { reason: "command not allowlisted", nodeCommandDispatched: false },
  });
});

test("a dangerous command is not allowed by its defaultPlatforms", async () => {
  const fixture = await startHost();
  await fixture.load("a", (api) => {
    api.registerNodeInvokePolicy({ commands: ["safe"], defaultPlatforms: ["linux"], handle() {} });
    api.registerNodeInvokePolicy({ commands: ["risky"], defaultPlatforms: ["linux"], dangerous: true, handle() {} });
  });
  await connectApprovedNode(fixture, ["safe", "risky"]);
  expect((await fixture.call("node.list")).nodes[0].commands).toEqual(["safe"]);
});

test("an unresolved deny list fails invocations", async () => {
  const fixture = await startHost({ gateway: { nodes: { allowCommands: ["run"] } } });
  await connectApprovedNode(fixture, ["run"]);
  await setConfig(fixture.host, (draft) => Object.assign(draft.gateway.nodes, { denyCommands: ["${UNSET}"] }));
  await expect(
    fixture.call("node.invoke", { nodeId: "box", command: "run", idempotencyKey: "k", timeoutMs: 100 }),
  ).rejects.toThrow("UNSET is not set");
});

test.each([
  [{}, ["remote"]],
  [{ pluginTools: { enabled: false } }, []],
  [{ denyCommands: ["run"] }, []],
])("after gateway.nodes gains %j, the agent gets the node tools %j", async (change, expected) => {
  const model = await startModelServer("Done.");
  const fixture = await startHost({ config: model.config, gateway: { nodes: { allowCommands: ["run"] } } });
  const node = await connectApprovedNode(fixture, ["run"]);
  await node.request("node.pluginTools.update", {
    tools: [{ pluginId: "a", name: "remote", description: "", command: "run" }],
  });
  await setConfig(fixture.host, (draft) => Object.assign(draft.gateway.nodes, change));
  await fixture.call("agent.wait", await fixture.call("chat.send", { sessionKey: "main", message: "Go" }));
  expect((model.requests[0].body.tools ?? []).map((tool) => tool.function.name)).toEqual([...expected, "cron"]);
});

test("a paired device cannot log in with a wrong token", async () => {
  const { connect } = await startHost();
  const device = { deviceKey: createDeviceKey(), client: { id: "cli" }, scopes: ["operator.read"] };
  await connect(device);
  await expect(connect({ ...device, auth: { token: "wrong" } })).rejects.toMatchObject({
    details: { code: "AUTH_TOKEN_MISMATCH" },
  });
});
