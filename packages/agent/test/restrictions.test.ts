import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { createErrorReply, createTextResult, createTool, createToolCallReply, plugin, setUp } from "./setup.ts";

const DENY_A = { deny: ["a"] };
const GROUP_KEY = "agent:main:irc:group:#room";

/** Creates a runtime with the tools `a` and `b`. */
async function setUpTools(config, { script = ["ok"], ...options } = {}) {
  const context = await setUp(script, { config, ...options });
  for (const name of ["a", "b"])
    context.agent.tools.register(
      plugin,
      createTool(name, () => createTextResult(name)),
    );

  function sendMessage(ctx) {
    return context.api.channel.reply.dispatchReplyWithBufferedBlockDispatcher({
      cfg: context.runtime.config.current(),
      ctx: { Body: "hi", Provider: "irc", ChatType: "direct", From: "ada", SenderId: "ada", ...ctx },
      dispatcherOptions: { async deliver() {} },
    });
  }
  return { ...context, sendMessage };
}

const createSenderConfig = (toolsBySender) => ({ tools: { toolsBySender } });
const createChannelConfig = (irc) => ({ channels: { irc } });
const IN_GROUP = { ChatType: "group", SessionKey: GROUP_KEY, To: "irc:#Room" };

test.each([
  [{ tools: { byProvider: { mock: DENY_A } } }, {}, ["b"]],
  [{ tools: { byProvider: { "Mock/model": { allow: ["a"] }, other: { deny: ["*"] } } } }, {}, ["a"]],
  [{ tools: { byProvider: { mock: { profile: "minimal", alsoAllow: ["b"] } } } }, {}, ["b"]],
  [{ agents: { entries: { main: { tools: { byProvider: { mock: DENY_A } } } } } }, {}, ["b"]],
  [createSenderConfig({ "*": DENY_A }), {}, ["b"]],
  [createSenderConfig({ "*": DENY_A, "channel:irc:ada": {} }), {}, ["a", "b"]],
  [createSenderConfig({ "*": DENY_A, "channel:other:ada": {} }), {}, ["b"]],
  [createSenderConfig({ "*": DENY_A, "id:ADA": {} }), {}, ["b"]],
  [createSenderConfig({ ADA: DENY_A }), {}, ["b"]],
  [createSenderConfig({ "e164:+15550100": DENY_A }), { SenderE164: "+15550100" }, ["b"]],
  [
    createSenderConfig({ "username:@Ada": DENY_A, "name:Ada": {} }),
    { SenderUsername: "ada", SenderName: "Ada" },
    ["b"],
  ],
  [
    {
      ...createSenderConfig({ ada: DENY_A }),
      agents: { entries: { main: { tools: { toolsBySender: { ada: {} } } } } },
    },
    {},
    ["a", "b"],
  ],
  [createChannelConfig({ groups: { "*": { tools: DENY_A } } }), IN_GROUP, ["b"]],
  [createChannelConfig({ groups: { "*": { tools: DENY_A } } }), {}, ["a", "b"]],
  [createChannelConfig({ groups: { "*": { tools: DENY_A }, "#Room": { tools: {} } } }), IN_GROUP, ["a", "b"]],
  [
    createChannelConfig({ groups: { "#Room": { tools: DENY_A } } }),
    { ...IN_GROUP, SessionKey: "agent:main:main" },
    ["b"],
  ],
  [createChannelConfig({ groups: { "#room": { tools: DENY_A, toolsBySender: { ada: {} } } } }), IN_GROUP, ["a", "b"]],
  [
    createChannelConfig({ accounts: { work: { rooms: { "#room": { tools: DENY_A } } } } }),
    { ...IN_GROUP, AccountId: "work" },
    ["b"],
  ],
  [
    createChannelConfig({ guilds: { g: { tools: DENY_A }, h: { tools: { deny: ["b"] } } } }),
    { ...IN_GROUP, GroupSpace: "g" },
    ["b"],
  ],
  [createChannelConfig({ direct: { "*": { tools: DENY_A } } }), {}, ["b"]],
])("with the config %j, the message %j has the tools %j", async (config, ctx, expected) => {
  const { sendMessage, getToolNames } = await setUpTools(config);
  await sendMessage(ctx);
  expect(getToolNames()).toEqual(expected);
});

test.each([
  { tools: "${UNSET}" },
  { tools: { byProvider: { mock: { deny: "${UNSET}" } } } },
  createSenderConfig({ "*": "${UNSET}" }),
  createChannelConfig({ groups: "${UNSET}" }),
  createChannelConfig({ groups: { "*": { tools: { deny: ["${UNSET}"] } } } }),
  createChannelConfig({ groups: { "*": { tools: { deny: "a" } } } }),
])("the unusable restriction %j fails the turn", async (config) => {
  const { runAgent, model } = await setUpTools(config);
  await expect(runAgent({ sessionKey: GROUP_KEY })).rejects.toMatchObject({ code: expect.stringMatching(/^CONFIG_/) });
  expect(model.requests).toEqual([]);
});

test("a group's tools apply to a heartbeat in its session, whichever account has them", async () => {
  const config = createChannelConfig({ accounts: { work: { groups: { "#room": { tools: DENY_A } } } } });
  const { api, getToolNames } = await setUpTools(config);
  await api.system.runHeartbeatOnce({ sessionKey: `${GROUP_KEY}:thread:7` });
  expect(getToolNames()).toEqual(["b"]);
});

test("the pending-turn record contains what a recovered turn needs for the same layers", async () => {
  const { agent, runtime, sendMessage, getToolNames } = await setUpTools(
    createChannelConfig({ groups: { "#Room": { toolsBySender: { "username:ada": DENY_A } } } }),
    { script: ["ok", "ok"] },
  );
  const config = { listAccountIds: () => [], resolveAccount: () => ({}) };
  runtime.channels.registry.register({ id: "irc", config, outbound: { sendText: async () => ({}) } });
  const records = [];
  agent.hooks.register(
    plugin,
    "before_prompt_build",
    async () => void records.push(...(await runtime.transcripts.pendingTurns.list())),
  );
  await sendMessage({ ...IN_GROUP, SessionKey: "agent:main:main", SenderUsername: "ada" });
  await agent.run({ ...records[0].data.run, prompt: "again" });
  expect(getToolNames()).toEqual(["b"]);
});

test.each(["task", "agent:main:subagent:1"])("tools.subagents applies to a subagent in %s", async (sessionKey) => {
  const { api, runAgent, getToolNames } = await setUpTools(
    { tools: { subagents: { tools: DENY_A } } },
    { script: ["ok", "ok"] },
  );
  await api.subagent.waitForRun(await api.subagent.run({ sessionKey, message: "hi" }));
  expect(getToolNames()).toEqual(["b"]);
  await runAgent();
  expect(getToolNames()).toEqual(["a", "b"]);
});

test("a subagent that a tool starts inherits the sender's restrictions", async () => {
  const script = [createToolCallReply("spawn"), "child", "done"];
  const { api, agent, model, sendMessage } = await setUpTools(createSenderConfig({ ada: DENY_A }), { script });
  const spawnSubagent = async () =>
    createTextResult(
      (await api.subagent.waitForRun(await api.subagent.run({ sessionKey: "task", message: "hi" }))).status,
    );
  agent.tools.register(plugin, createTool("spawn", spawnSubagent));
  await sendMessage({});
  expect(model.requests[1].body.tools.map((tool) => tool.function.name)).toEqual(["b", "spawn"]);
});

test("tools.byProvider applies to a fallback model", async () => {
  const config = { tools: { byProvider: { "mock/second": DENY_A } } };
  const { runAgent, getToolNames } = await setUpTools(config, { script: [createErrorReply(401), "ok"] });
  await runAgent({ modelFallbacksOverride: ["mock/second"] });
  expect(getToolNames()).toEqual(["b"]);
});

test("a reloaded restriction applies to a run that passes an older snapshot", async () => {
  const { runtime, runAgent, getToolNames } = await setUpTools({});
  const config = runtime.config.current();
  writeFileSync(runtime.config.path, JSON.stringify({ ...config, tools: DENY_A }));
  await runtime.config.reload();
  await runAgent({ config });
  expect(getToolNames()).toEqual(["b"]);
});

test("group:memory denies a plugin's memory tool", async () => {
  const { agent, runAgent, getToolNames } = await setUpTools({ tools: { deny: ["group:memory"] } });
  agent.tools.register(
    plugin,
    createTool("memory_search", () => {}),
  );
  await runAgent();
  expect(getToolNames()).toEqual(["a", "b"]);
});

test.each([
  [{ toolsBySender: { "*": { deny: ["exec"] } } }, undefined, "tools.toolsBySender.*"],
  [{ exec: { security: "deny" } }, undefined, "tools.exec.security"],
  [{ deny: ["exec"] }, "none", "from the harness"],
  [{ profile: "coding", deny: ["a"] }, undefined, "from the harness"],
])("with the tools %j, a harness with nativeToolMode %s yields %s", async (tools, nativeToolMode, expected) => {
  const { agent, runAgent } = await setUpTools({ tools });
  const runAttempt = async () => ({ terminal: { kind: "ok" }, assistantTexts: ["from the harness"] });
  agent.harnesses.registerHarness(plugin, {
    id: "h",
    supports: () => ({ supported: true }),
    runAttempt,
    nativeToolMode,
  });
  expect(await runAgent().then(({ payloads }) => payloads[0].text, String)).toContain(expected);
});

test.each([
  [undefined, "cannot enforce the trusted tool policy of the plugin plugin"],
  ["none", "from the harness"],
])("with a trusted tool policy, a harness with nativeToolMode %s yields %s", async (nativeToolMode, expected) => {
  const { agent, runAgent } = await setUp();
  const runAttempt = async () => ({ terminal: { kind: "ok" }, assistantTexts: ["from the harness"] });
  agent.harnesses.registerHarness(plugin, {
    id: "h",
    supports: () => ({ supported: true }),
    runAttempt,
    nativeToolMode,
  });
  agent.toolInterceptors.registerPolicy(plugin, { id: "limit", evaluate: () => ({ allow: false }) }, ["limit"]);
  expect(await runAgent().then(({ payloads }) => payloads[0].text, String)).toContain(expected);
});

test("the registrations that a CLI backend does not apply are logged once, by name", async () => {
  const { agent, runAgent, warnings } = await setUp([], { env: { PATH: process.env.PATH } });
  agent.harnesses.registerCliBackend(plugin, { id: "cli", config: { command: "echo", output: "text" } });
  agent.hooks.register({ id: "guard" }, "before_tool_call", () => ({ block: true }));
  agent.toolInterceptors.registerMiddleware({ id: "filter" }, () => {}, {}, ["openclaw"]);
  agent.textTransforms.register({ id: "mask" }, { input: [{ from: "a", to: "b" }] });
  for (const prompt of ["one", "two"]) await runAgent({ provider: "cli", model: "m", prompt });
  expect(warnings).toEqual([
    expect.stringMatching(/"cli".*before_tool_call.*guard.*Middleware.*filter.*Transforms.*mask/),
  ]);
});

test("a CLI backend is skipped for a fallback model if the shell is restricted", async () => {
  const { agent, runtime, runAgent } = await setUpTools({ tools: { deny: ["exec"] } });
  const runCommand = vi.spyOn(runtime.system, "runCommandWithTimeout");
  agent.harnesses.registerCliBackend(plugin, { id: "cli", config: { command: "echo" } });
  const { payloads } = await runAgent({ provider: "cli", model: "m", modelFallbacksOverride: ["mock/model"] });
  expect(payloads).toEqual([{ text: "ok" }]);
  expect(runCommand).not.toHaveBeenCalled();
});

test("modelPolicy.allow restricts overrides, but not the agent's own model", async () => {
  const { runAgent } = await setUp(["ok", "ok"], { defaults: { modelPolicy: { allow: ["mock/small/*"] } } });
  await expect(runAgent({ model: "mock/large" })).rejects.toThrow("agents.defaults.modelPolicy.allow");
  for (const model of ["mock/small/1", "mock/model"]) expect((await runAgent({ model })).payloads).toHaveLength(1);
});

test("contextInjection: never omits the workspace files", async () => {
  const { runAgent, stateDir, getSystemPrompt } = await setUp(["ok"], { defaults: { contextInjection: "never" } });
  writeFileSync(join(stateDir, "USER.md"), "private note");
  await runAgent();
  expect(getSystemPrompt()).not.toContain("private note");
});

test("a provider with request.proxy receives no request", async () => {
  const { runAgent, model } = await setUp([], { provider: { request: { proxy: { mode: "env-proxy" } } } });
  await expect(runAgent()).rejects.toThrow("cannot enforce models.providers.mock.request.proxy");
  expect(model.requests).toEqual([]);
});
