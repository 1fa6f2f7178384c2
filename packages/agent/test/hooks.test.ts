import { createManualClock, silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { loggingOver } from "@oc/system";
import { writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import {
  createErrorReply,
  createTextResult,
  createTool,
  createToolCallReply,
  getContents,
  plugin,
  setUp,
} from "./setup.ts";

const withHookPolicy = (hooks) => ({ config: { plugins: { entries: { plugin: { hooks } } } } });

test("merges prompt hooks by priority, skips one that fails or hangs, and stores none of it", async () => {
  const clock = createManualClock();
  const { agent, runAgent, getSentMessages, getSystemPrompt, readStoredMessages } = await setUp(["ok"], { clock });
  const registerPromptHook = (handler, options?) =>
    agent.hooks.register(plugin, "before_prompt_build", handler, options);
  registerPromptHook(() => ({ prependContext: "low", systemPrompt: "lost", appendSystemContext: "after" }));
  registerPromptHook(() => Promise.reject(new Error("broken")));
  registerPromptHook(() => new Promise(() => setImmediate(clock.advance, 15_000)));
  registerPromptHook(() => ({ prependContext: "high", appendContext: "end", systemPrompt: "won" }), { priority: 5 });
  await runAgent();
  expect(getSystemPrompt()).toBe("won\n\nafter");
  expect(getSentMessages()[0].content).toBe("high\n\nlow\n\nhi\n\nend");
  expect((await readStoredMessages())[0].content).toBe("hi");
});

test("before_tool_call changes or blocks a call, and blocks it when it throws", async () => {
  const toolCalls = [1, 2, 3].map((n) => ({ name: "echo", arguments: { n } }));
  const { agent, runAgent, getSentMessages } = await setUp([{ toolCalls }, "done"]);
  agent.tools.register(
    plugin,
    createTool("echo", (_, { n }) => createTextResult(`${n}`)),
  );
  const errors = [];
  agent.hooks.register(plugin, "before_tool_call", ({ params }) => ({ params: { n: params.n * 10 } }));
  agent.hooks.register(plugin, "before_tool_call", ({ params: { n } }) =>
    n === 30 ? JSON.parse("broken") : { block: n === 20, blockReason: "not twenty" },
  );
  agent.hooks.register(plugin, "after_tool_call", ({ error }) => errors.push(error));
  await runAgent();
  const blocked = ["not twenty", 'The before_tool_call hook of plugin "plugin" failed'];
  expect(getContents(getSentMessages().slice(2))).toEqual(["10", ...blocked]);
  expect(errors).toEqual([undefined, ...blocked]);
});

test("with conversation access, hooks choose the model, block a run, supply its reply and receive agent_end", async () => {
  const { agent, runAgent, model, readStoredMessages } = await setUp(
    [createToolCallReply("none"), "ok"],
    withHookPolicy({ allowConversationAccess: true }),
  );
  const receivedEvents = {};
  for (const name of ["llm_input", "llm_output", "agent_end"])
    agent.hooks.register(plugin, name, (event) => Object.assign(receivedEvents, { [name]: event }));
  agent.hooks.register(plugin, "before_model_resolve", () => ({ modelOverride: "other" }));
  agent.hooks.register(plugin, "before_agent_run", ({ prompt }) => ({ outcome: prompt === "bad" ? "block" : "pass" }));
  agent.hooks.register(plugin, "before_agent_reply", (event) => ({
    handled: event.cleanedBody === "ping",
    reply: { text: "pong", mediaUrl: "/a.png" },
  }));
  await runAgent();
  expect(receivedEvents).toMatchObject({
    llm_input: { prompt: "hi", model: "other" },
    llm_output: { assistantTexts: ["ok"], usage: { total: 24 } },
    agent_end: { success: true, messages: { length: 4 } },
  });
  await expect(runAgent({ prompt: "bad" })).rejects.toMatchObject({ code: "AGENT_RUN_BLOCKED" });
  expect((await runAgent({ prompt: "ping" })).payloads).toEqual([
    { text: "pong", mediaUrl: "/a.png", mediaUrls: ["/a.png"] },
  ]);
  expect(model.requests.length).toBe(2);
  expect(getContents(await readStoredMessages()).includes("bad")).toBe(false);
});

test("each message_sending handler receives the previous result, and cancel skips the rest", async () => {
  const { hooks } = (await setUp()).agent;
  hooks.register(plugin, "message_sending", ({ content }) => ({ content: `${content}!` }));
  hooks.register(plugin, "message_sending", ({ content }) => ({ cancel: content === "stop!" }));
  hooks.register(plugin, "message_sending", ({ content }) => ({ content: `${content}?` }));
  const send = (content) => hooks.run("message_sending", { to: "a", content }, { channelId: "c" });
  expect([await send("go"), await send("stop")]).toMatchObject([
    { content: "go!?" },
    { content: "stop!", cancel: true },
  ]);
});

test.each([
  [{}, ["before_prompt_build", "inbound_claim"], 3],
  [{ allowConversationAccess: true, allowPromptInjection: false }, ["agent_end", "inbound_claim"], 3],
])("api.on enforces the hook policy with warnings: %j", async (hooks, registered, warnings) => {
  const { stateDir } = await setUp([], withHookPolicy(hooks));
  const host = await createHost({ stateDir, env: {}, logging: loggingOver(silentLogger) });
  onTestFinished(host.close);
  const names = JSON.stringify(["before_agent_start", "agent_end", "inbound_claim", "made_up"]);
  const report = await host.load(
    writePlugin("plugin", `export default (api) => ${names}.forEach((name) => api.on(name, () => {}));`),
  );
  expect(report.registered.hooks).toEqual(registered);
  expect(report.warnings.length).toEqual(warnings);
  expect(report.warnings).toContain("The plugin registered the hook inbound_claim, which this host never fires");
});

test.each([
  ["before_tool_call", 30_000, { block: true, blockReason: 'The before_tool_call hook of plugin "plugin" failed' }],
  ["before_dispatch", 120_000, undefined],
  ["gateway_start", 30_000, undefined],
  ["gateway_stop", 5000, undefined],
])("times out a handler of %s after %i ms", async (name, timeoutMs, expected) => {
  const clock = createManualClock();
  const { agent } = await setUp([], { clock });
  agent.hooks.register(plugin, name, () => new Promise(() => {}));
  const running = agent.hooks.run(name, {}, {});
  await clock.advance(timeoutMs);
  expect(await running).toEqual(expected);
});

test("hooks change what is stored, while the turn continues with the original", async () => {
  const { agent, runAgent, getSentMessages, readStoredMessages } = await setUp([
    createToolCallReply("card"),
    "private",
  ]);
  agent.tools.register(
    plugin,
    createTool("card", () => createTextResult("4111")),
  );
  agent.hooks.register(plugin, "tool_result_persist", ({ toolName }) => ({
    message: createTextResult(`${toolName} number`),
  }));
  agent.hooks.register(plugin, "before_message_write", ({ message }) =>
    message.role === "user" ? { message: { ...message, content: "masked" } } : { block: message.stopReason === "stop" },
  );
  expect((await runAgent()).payloads).toEqual([{ text: "private" }]);
  expect(getSentMessages()[0].content).toBe("hi");
  expect(getSentMessages()[2].content).toBe("4111");
  expect(await readStoredMessages()).toMatchObject([
    { role: "user", content: "masked" },
    { content: [{ name: "card" }] },
    { role: "toolResult", toolCallId: "call_1_0", ...createTextResult("card number") },
    { role: "assistant", ...createTextResult("[A plugin kept this message out of the transcript.]") },
  ]);
});

test("hooks fire for each model call and for a spawned subagent", async () => {
  const { agent, api } = await setUp([createToolCallReply("none"), createErrorReply(402)]);
  const receivedEvents = [];
  for (const name of ["subagent_spawned", "model_call_started", "model_call_ended"])
    agent.hooks.register(plugin, name, (event) => receivedEvents.push(event));
  await api.subagent.waitForRun(await api.subagent.run({ sessionKey: "job", message: "hi" }));
  expect(receivedEvents).toMatchObject([
    { childSessionKey: "agent:main:job" },
    { provider: "mock", model: "model" },
    { callId: receivedEvents[1].callId, outcome: "completed" },
    {},
    { callId: receivedEvents[3].callId, outcome: "error", errorCategory: "billing" },
  ]);
});

test("a heartbeat's context joins that of the other prompt hooks, in heartbeats only", async () => {
  const { agent, api, runAgent, getSentMessages } = await setUp(["ok", "ok"], {
    defaults: { heartbeat: { prompt: "beat" } },
  });
  for (const name of ["before_prompt_build", "heartbeat_prompt_contribution", "agent_turn_prepare"])
    agent.hooks.register(plugin, name, () => ({ appendContext: name[0] }));
  await runAgent();
  expect(getSentMessages()[0].content).toBe("hi\n\na\n\nb");
  await api.system.runHeartbeatOnce();
  expect(getSentMessages()[0].content).toBe("beat\n\na\n\nh\n\nb");
});
