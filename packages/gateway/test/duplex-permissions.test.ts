import { createRuntime } from "@oc/runtime";
import { expect, test, vi } from "vitest";
import { createDataFrame, getRejection, startDuplexFixture } from "./duplex-fixture.ts";

const revokeTrust = (config) => void Object.assign(config.plugins.entries.a, { trusted: false });
const denyCommand = (config) => void Object.assign(config.gateway.nodes.commands, { deny: ["stream"] });

test("openDuplex requires a trusted plugin that registered the command", async () => {
  const { openChannel, connectRawNode, load, changeConfig } = await startDuplexFixture();
  const node = await connectRawNode();
  const { nodes } = (await load("b", undefined, { trusted: true })).api.runtime;
  const error = await getRejection(nodes.openDuplex({ nodeId: "mac", command: "stream" }));
  expect(error.details.code).toBe("DUPLEX_NOT_DECLARED");
  await changeConfig(revokeTrust);
  expect(await getRejection(openChannel())).toMatchObject({
    code: "FORBIDDEN",
    details: { code: "PLUGIN_NOT_TRUSTED" },
  });
  await node.request("health");
  expect(node.listEvents("request")).toEqual([]);
});

test("openDuplex requires a gateway in this process", async () => {
  const { openChannel, host } = await startDuplexFixture();
  await host.runtime.gateway.close();
  await expect(openChannel()).rejects.toThrow("runs no gateway");
  host.runtime.gateway.useRemote();
  await expect(openChannel()).rejects.toThrow("A CLI command cannot use nodes.openDuplex");
});

test("openDuplex has the approval, scope, policy and allowlist checks of invoke", async () => {
  const fixture = await startDuplexFixture(() => ({ ok: false, code: "NO", message: "Not today" }));
  const { openChannel, nodes, approveNode, changeConfig } = fixture;
  const node = await fixture.connectRawNode("mac", { isApproved: false });
  const getDetails = async (options?) => (await getRejection(openChannel(options))).details;
  const [{ nodeId }] = (await nodes.list()).nodes;
  expect(await getDetails({ nodeId })).toEqual({ code: "NODE_NOT_APPROVED" });
  await approveNode();
  expect(await getDetails({ command: "system.run" })).toMatchObject({ missingScope: "operator.admin" });
  expect(await getDetails({ command: "risky" })).toMatchObject({ code: "PLUGIN_POLICY_MISSING" });
  expect(await getDetails()).toEqual({ code: "NO", nodeCommandDispatched: false });
  await changeConfig(denyCommand);
  expect(await getDetails()).toMatchObject({ reason: "command not allowlisted" });
  await node.acceptChannel({ command: "system.run", scopes: ["operator.admin"] });
  expect(node.listEvents("request")).toMatchObject([{ command: "system.run" }]);
});

test("a policy can change the params of a channel, and dispatch it only once", async () => {
  let repeated: unknown;
  const { connectRawNode } = await startDuplexFixture(async ({ invokeNode }) => {
    const result = await invokeNode({ params: "changed" });
    repeated = await invokeNode();
    return result;
  });
  const node = await connectRawNode();
  const { channel, sendResult } = await node.acceptChannel({ params: "original" });
  await sendResult();
  expect((await channel.closed).payload).toBe(1);
  expect(repeated).toMatchObject({ ok: false, message: expect.stringContaining("only once") });
  expect(node.listEvents("request")).toMatchObject([{ paramsJSON: '"changed"' }]);
});

test("a channel that is cancelled while its policy waits never reaches the node", async () => {
  const { promise, resolve } = Promise.withResolvers();
  const { openChannel, connectRawNode } = await startDuplexFixture((context) => new Promise(() => resolve(context)));
  const node = await connectRawNode();
  const controller = new AbortController();
  const rejection = getRejection(openChannel({ signal: controller.signal }));
  const { invokeNode } = await promise;
  controller.abort("enough");
  expect(await rejection).toBe("enough");
  expect((await invokeNode()).ok).toBe(false);
  await node.request("health");
  expect(node.listEvents("request")).toEqual([]);
});

test("only the invoked node can send frames to a channel", async () => {
  const { connectRawNode, connect } = await startDuplexFixture();
  const { channel, id, nodeId, sendChunk } = await (await connectRawNode()).acceptChannel();
  const listener = vi.fn();
  channel.onMessage(listener);
  const other = await connectRawNode("other");
  const { nodeId: otherId } = await other.request("node.pluginTools.update", { tools: [] });
  const operator = await connect({ scopes: ["operator.admin"] });
  const progress = { invokeId: id, nodeId, seq: 1, chunk: createDataFrame(0, Uint8Array.of(9)) };
  await expect(other.request("node.invoke.progress", progress)).rejects.toThrow("not this connection's");
  await expect(operator.request("node.invoke.progress", progress)).rejects.toThrow("unauthorized role");
  expect(await other.request("node.invoke.progress", { ...progress, nodeId: otherId })).toEqual({
    ok: true,
    ignored: true,
  });
  expect(await sendChunk(createDataFrame(0, Uint8Array.of(1)))).toEqual({ ok: true, ignored: false });
  expect(listener.mock.calls).toEqual([[Uint8Array.of(1)]]);
});

test.each([
  ["trust", revokeTrust, "Only trusted plugins"],
  ["the allowlist entry", denyCommand, "not allowlisted"],
])("revoking %s stops the frames of both directions", async (_name, mutate, message) => {
  const { connectRawNode, changeConfig } = await startDuplexFixture();
  const node = await connectRawNode();
  const outgoing = await node.acceptChannel();
  const incoming = await node.acceptChannel();
  const listener = vi.fn();
  incoming.channel.onMessage(listener);
  await changeConfig(mutate);
  await expect(outgoing.channel.send(Uint8Array.of(1))).rejects.toThrow(message);
  await incoming.sendChunk(createDataFrame(0, Uint8Array.of(1)));
  await expect(incoming.channel.closed).rejects.toThrow(message);
  expect(listener).not.toHaveBeenCalled();
  expect(node.listEvents("input")).toEqual([]);
});

test("removing the device on another host closes the channel within 5 s", async () => {
  const { connectRawNode, clock, stateDir } = await startDuplexFixture();
  const { channel, nodeId } = await (await connectRawNode()).acceptChannel();
  await using otherRuntime = createRuntime({ stateDir, env: {} });
  await otherRuntime.gateway.call("device.pair.remove", { deviceId: nodeId });
  await clock.advance(5000);
  await expect(channel.closed).rejects.toMatchObject({ details: { code: "NODE_NOT_FOUND" } });
});
