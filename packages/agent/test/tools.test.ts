import { expect, test } from "vitest";
import { createTextResult, createTool, createToolCallReply, getContents, plugin, SESSION_KEY, setUp } from "./setup.ts";

test("returns one result for every tool call, in call order", async () => {
  const toolCalls = [{ n: "2" }, { n: "two" }, "{oops", { n: 0 }].map((args) => ({ name: "half", arguments: args }));
  const { agent, runAgent, getSentMessages } = await setUp([
    { toolCalls: [...toolCalls, { name: "other", arguments: {} }] },
    "done",
  ]);
  agent.tools.register(plugin, {
    ...createTool("half", async (_, { n }) =>
      n ? { ...createTextResult(String(n / 2)), details: 1n } : Promise.reject(new Error("zero")),
    ),
    parameters: { type: "object", properties: { n: { type: "number" } } },
  });
  await runAgent();
  expect(getContents(getSentMessages().slice(2))).toEqual([
    ...["1", "arguments.n must be number", "arguments must be object", "zero", 'There is no tool named "other"'],
  ]);
});

test("offers the tools that the policy allows, from plugins and from the host", async () => {
  const script = ["a", "b", "c", createToolCallReply("denied"), "d"];
  const { agent, runAgent, getToolNames, getSentMessages } = await setUp(script, {
    config: { tools: { deny: ["denied", "far"] } },
  });
  let context = {};
  agent.tools.register(plugin, (input) => {
    context = input;
    return [
      createTool("plain", createTextResult),
      createTool("denied", createTextResult),
      createTool("exec", createTextResult),
    ];
  });
  agent.tools.register(plugin, createTool("extra", createTextResult), { optional: true });
  agent.tools.register(plugin, () => JSON.parse("a broken factory"));
  const remove = agent.tools.addSource(() => [
    createTool("read", createTextResult),
    { ...createTool("remote", createTextResult), pluginId: "far" },
  ]);
  await runAgent({ senderId: "7" });
  expect(getToolNames()).toEqual(["plain", "read"]);
  expect(context).toMatchObject({ sessionKey: SESSION_KEY, sandboxed: false, requesterSenderId: "7" });
  await runAgent({ toolsAllow: ["extra", "denied"] });
  expect(getToolNames()).toEqual(["extra"]);
  await runAgent({ disableTools: true });
  expect(getToolNames()).toBeUndefined();
  remove();
  await runAgent();
  expect(getToolNames()).toEqual(["plain"]);
  expect(getSentMessages().at(-1).content).toEqual('There is no tool named "denied"');
});

test("reserves a tool name for its first owner, and the core names for the host", async () => {
  const { agent } = await setUp();
  agent.tools.register(plugin, createTool("mine", createTextResult));
  expect(() => agent.tools.register({ id: "other" }, createTool("MINE", createTextResult))).toThrow(
    "belongs to the plugin plugin",
  );
  expect(() => agent.tools.register(plugin, createTool("bash", createTextResult))).toThrow("reserved");
});

test("sends the media that a tool names with the reply, on a replay too, and never a local file", async () => {
  const { agent } = await setUp([createToolCallReply("draw"), "Here"]);
  const mediaUrls = ["https://example.com/a.png", "media://inbound/b.png"];
  const media = { mediaUrl: "/etc/passwd", mediaUrls: [...mediaUrls, "file:///etc/passwd"] };
  agent.tools.register(
    plugin,
    createTool("draw", () => ({ ...createTextResult("drawn"), details: { media } })),
  );
  for (const replayed of [undefined, true]) {
    const { payloads, meta } = await agent.run({ sessionKey: SESSION_KEY, prompt: "hi" }, { idempotencyKey: "k" });
    expect(payloads).toEqual([{ text: "Here", mediaUrl: mediaUrls[0], mediaUrls }]);
    expect(meta.replayed).toEqual(replayed);
  }
});
