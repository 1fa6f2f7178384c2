import { createManualClock } from "@oc/core";
import { startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { createDeviceKey, startHost } from "./fixture.ts";

const COMMANDS = ["echo", "guarded", "risky", "denied", "unlisted", "fails", "hangs", "system.run"];
const gateway = {
  nodes: {
    commands: { allow: ["risky", "denied", "fails", "extra", "system.run"], deny: ["denied"] },
    allowCommands: ["hangs"],
  },
};

async function startNodeFixture(options = {}) {
  const fixture = await startHost({ gateway, ...options });
  const { api } = await fixture.load("a", (api) => {
    const agentTool = { name: "echo", description: "", defaultPlatforms: ["macos"] };
    api.registerNodeHostCommand({ command: "echo", agentTool, handle() {} });
    api.registerNodeHostCommand({ command: "risky", dangerous: true, handle() {} });
    api.registerNodeInvokePolicy({
      commands: ["guarded"],
      defaultPlatforms: ["macos"],
      handle: ({ params, invokeNode }) =>
        params ? invokeNode({ params: params.pass }) : { ok: false, code: "NO", message: "Not today" },
    });
  });

  async function connectNode(overrides = {}) {
    const requests = [];
    const node = await fixture.connect({
      role: "node",
      client: { id: "node-host", mode: "node", platform: "darwin", displayName: "mac" },
      caps: ["test"],
      commands: COMMANDS,
      deviceKey: createDeviceKey(),
      ...overrides,
      onEvent(event, request) {
        if (event !== "node.invoke.request") return;
        requests.push(request);
        const { id, nodeId, command, paramsJSON } = request;
        if (command === "hangs" || paramsJSON === '"hang"') return;
        const reply =
          command === "fails"
            ? { ok: false, error: { code: "OOPS", message: "no" } }
            : { ok: true, payloadJSON: paramsJSON };
        void node.request("node.invoke.result", { id, nodeId, ...reply }).catch(() => {});
      },
    });
    return { ...node, requests };
  }

  const approve = async (scopes) =>
    fixture.call("node.pair.approve", (await fixture.call("node.pair.list")).pending[0], { scopes });
  const { nodes } = api.runtime;
  const invoke = (command, rest) => nodes.invoke({ nodeId: "mac", command, ...rest }).catch((error) => error);
  return { ...fixture, nodes, connectNode, approve, invoke };
}

test("a node needs its commands approved, and more of them approved again", async () => {
  const { nodes, connectNode, approve, invoke, call } = await startNodeFixture();
  const deviceKey = createDeviceKey();
  const node = await connectNode({ deviceKey });
  const [{ nodeId, ...listed }] = (await nodes.list()).nodes;
  expect(listed).toMatchObject({ connected: true, caps: [], commands: [] });
  expect(await invoke("echo", { nodeId })).toMatchObject({
    code: "UNAVAILABLE",
    retryable: false,
    details: { code: "NODE_NOT_APPROVED" },
  });
  expect(await invoke("echo")).toMatchObject({ retryable: false, details: { code: "NODE_NOT_FOUND" } });
  expect((await call("node.pair.list")).pending[0].commands).toEqual([
    "echo",
    "guarded",
    "risky",
    "fails",
    "hangs",
    "system.run",
  ]);
  await expect(approve(["operator.pairing", "operator.write"])).rejects.toThrow("missing scope: operator.admin");
  await approve();
  expect(await invoke("echo", { params: { a: 1 } })).toEqual({
    ok: true,
    nodeId,
    command: "echo",
    payload: { a: 1 },
    payloadJSON: '{"a":1}',
  });

  const again = await connectNode({ deviceKey, commands: ["echo", "extra"] });
  expect(await node.closed).toContain("replaced");
  expect((await invoke("extra")).details).toEqual({ reason: "command not approved", command: "extra" });
  expect((await invoke("fails")).details.reason).toBe("command not declared");
  await approve(["operator.pairing", "operator.write"]);
  expect((await invoke("extra")).ok).toBe(true);

  await again.close();
  await vi.waitFor(async () => expect(await nodes.list({ connected: true })).toEqual({ nodes: [] }));
  expect((await nodes.list()).nodes[0]).not.toHaveProperty("invocableCommands");
  expect(await invoke("echo")).toMatchObject({
    code: "UNAVAILABLE",
    retryable: true,
    details: { code: "NOT_CONNECTED" },
  });
});

test("each step of an invocation fails in its own way", async () => {
  const clock = createManualClock();
  const { connectNode, approve, invoke, load } = await startNodeFixture({ clock });
  const node = await connectNode();
  await approve();

  expect(await invoke("denied")).toMatchObject({
    code: "INVALID_REQUEST",
    details: { reason: "command not allowlisted", command: "denied" },
  });
  expect(await invoke("risky")).toMatchObject({ code: "INVALID_REQUEST", details: { code: "PLUGIN_POLICY_MISSING" } });
  expect(await invoke("guarded")).toMatchObject({
    code: "INVALID_REQUEST",
    message: "Not today",
    details: { code: "NO", nodeCommandDispatched: false },
  });
  expect((await invoke("system.run", { scopes: ["operator.admin"] })).code).toBe("FORBIDDEN");
  expect((await invoke("echo", { params: "x".repeat(26_214_400) })).message).toContain("over 25 MiB");
  expect(node.requests).toEqual([]);
  const trusted = (await load("b", undefined, { trusted: true })).api.runtime.nodes;
  expect((await trusted.invoke({ nodeId: "mac", command: "system.run", scopes: ["operator.admin"] })).ok).toBe(true);
  expect((await invoke("guarded", { params: { pass: 2 } })).payload).toBe(2);
  expect(await invoke("fails")).toMatchObject({
    code: "UNAVAILABLE",
    details: { nodeError: { code: "OOPS", message: "no" } },
  });

  node.requests.length = 0;
  const timedOut = invoke("guarded", { params: { pass: "hang" }, timeoutMs: 100 });
  const disconnected = invoke("hangs");
  await vi.waitFor(() => expect(node.requests).toHaveLength(2));
  const other = await connectNode();
  const { id, nodeId } = node.requests.find(({ command }) => command === "hangs");
  await expect(other.request("node.invoke.result", { id, nodeId, ok: true })).rejects.toMatchObject({
    code: "INVALID_REQUEST",
  });
  await clock.advance(100);
  expect(await timedOut).toMatchObject({
    code: "UNAVAILABLE",
    details: { nodeError: { code: "TIMEOUT" }, nodeCommandDispatched: true },
  });
  await node.close();
  expect(await disconnected).toMatchObject({ code: "UNAVAILABLE", details: { nodeError: { code: "DISCONNECTED" } } });
});

test("a node's tools are offered to the agent while it is connected", async () => {
  const model = await startModelServer(
    { toolCalls: [{ name: "repeat", arguments: { word: "hi" } }] },
    "Done.",
    "None.",
  );
  const { connectNode, approve, call, nodes } = await startNodeFixture({ config: model.config });
  const node = await connectNode();
  const createTool = (name, command = "echo") => ({ pluginId: "a", name, description: "d".repeat(2000), command });
  const publishTools = (tools) => node.request("node.pluginTools.update", { tools });
  expect((await publishTools([createTool("early")])).tools).toEqual([]);
  await approve();
  expect((await publishTools(Array.from({ length: 200 }, (_, index) => createTool(`t${index}`)))).tools).toHaveLength(
    128,
  );
  const { tools, nodeId } = await publishTools([
    createTool("repeat"),
    createTool("exec"),
    createTool("1bad"),
    createTool("no", "denied"),
    null,
  ]);
  expect(tools.map(({ name, description }) => [name, description.length])).toEqual([
    ["repeat", 1024],
    ["exec", 1024],
  ]);

  const runTurn = async () => call("agent.wait", await call("chat.send", { sessionKey: "main", message: "Go" }));
  await runTurn();
  expect(model.requests[0].body.tools.map((each) => each.function.name)).toEqual([
    "repeat",
    `exec_${nodeId.slice(0, 8)}`,
    "cron",
  ]);
  expect(model.requests[1].body.messages.at(-1).content).toContain('{"word":"hi"}');
  await node.close();
  await vi.waitFor(async () => expect((await nodes.list()).nodes[0].connected).toBe(false));
  await runTurn();
  expect(model.requests[2].body.tools).toMatchObject([{ function: { name: "cron" } }]);
});
