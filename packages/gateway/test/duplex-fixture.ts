import { createManualClock, silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { loggingOver } from "@oc/system";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, vi } from "vitest";
import { createDeviceKey, startHost, TOKEN } from "./fixture.ts";

const COMMANDS = { stream: true, either: "optional", unary: undefined, risky: true, "system.run": true };
export const READY = JSON.stringify({ v: 1, kind: "ready" });
export const createDataFrame = (message, bytes, fields = {}) =>
  JSON.stringify({ v: 1, kind: "data", message, index: 0, last: true, data: bytes.toBase64(), ...fields });
export const getRejection = (promise) => promise.then(expect.unreachable, (error) => error);

/** A gateway with a manual clock, whose trusted plugin `a` registers `COMMANDS`. */
export async function startDuplexFixture(policy?) {
  const clock = createManualClock();
  const fixture = await startHost({
    clock,
    gateway: { nodes: { commands: { allow: Object.keys(COMMANDS) } } },
    config: { plugins: { entries: { a: { trusted: true } } } },
  });
  const { api } = await fixture.load("a", (api) => {
    for (const [command, duplex] of Object.entries(COMMANDS))
      api.registerNodeHostCommand({ command, duplex, dangerous: command === "risky", handle() {} });
    if (policy) api.registerNodeInvokePolicy({ commands: ["stream"], handle: policy });
  });
  const { nodes } = api.runtime;
  const openChannel = (options?) => nodes.openDuplex({ nodeId: "mac", command: "stream", ...options });
  const changeConfig = (mutate) => api.runtime.config.mutateConfigFile({ mutate });

  async function approveNode() {
    const request = await vi.waitUntil(async () => (await fixture.call("node.pair.list")).pending[0]);
    await fixture.call("node.pair.approve", request);
    await vi.waitUntil(async () => (await nodes.list({ connected: true })).nodes.length);
  }

  /** Serves every command with `handle`, from a second host. `declarations` replaces their `duplex` values. */
  async function startNode(handle, declarations = COMMANDS) {
    const stateDir = createTempDirectory({ "openclaw.json": { gateway: { auth: { token: TOKEN } } } });
    const host = await createHost({ stateDir, env: {}, clock, logging: loggingOver(silentLogger) });
    const { gateway } = host.runtime;
    for (const [command, duplex] of Object.entries(declarations))
      gateway.registerNodeHostCommand({ id: "a" }, { command, duplex, handle });
    const controller = new AbortController();
    // It rejects if the device is removed.
    const serving = gateway
      .serveAsNode({ url: fixture.url, displayName: "mac", signal: controller.signal })
      .catch(() => {});
    const stopNode = () => {
      controller.abort();
      return serving.then(() => host.close());
    };
    onTestFinished(stopNode);
    await approveNode();
    return { stopNode };
  }

  /** Connects a node whose frames the test writes. */
  async function connectRawNode(displayName = "mac", { isApproved = true, url = fixture.url } = {}) {
    const node = await fixture.connect({
      url,
      role: "node",
      client: { id: "node-host", mode: "node", displayName },
      commands: Object.keys(COMMANDS),
      deviceKey: createDeviceKey(),
    });
    if (isApproved) await approveNode();
    const listEvents = (name) =>
      node.events.filter(({ event }) => event === `node.invoke.${name}`).map(({ payload }) => payload);

    /** Opens a channel, and returns the functions with which the node writes to it. */
    async function acceptChannel(options?) {
      const requestCount = listEvents("request").length;
      const opening = openChannel(options);
      const { id, nodeId } = await vi.waitUntil(() => listEvents("request")[requestCount], { interval: 2 });
      let seq = 0;
      const sendChunk = (chunk) => node.request("node.invoke.progress", { invokeId: id, nodeId, seq: seq++, chunk });
      const sendResult = () => node.request("node.invoke.result", { id, nodeId, ok: true, payloadJSON: "1" });
      await sendChunk(READY);
      return { channel: await opening, id, nodeId, sendChunk, sendResult };
    }
    return { ...node, listEvents, acceptChannel };
  }

  return { ...fixture, clock, nodes, openChannel, approveNode, changeConfig, startNode, connectRawNode };
}
