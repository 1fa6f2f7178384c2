import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createManualClock } from "@oc/core";
import { expect, test } from "vitest";
import { createPendingReply, createTool, plugin, setUp } from "./setup.ts";

const withCompat = (compat, fields = {}) => ({ provider: { models: [{ id: "model", compat, ...fields }] } });

test("merges params by precedence, and the run's own win", async () => {
  const { runAgent, model, api } = await setUp(["a", "b", "c"], {
    provider: { params: { seed: 1, top_p: 0.1 } },
    defaults: {
      params: { temperature: 0.9, topP: 0.5, presence_penalty: 1 },
      models: { "mock/model": { params: { temperature: 0.2, maxTokens: 100, stop: "END" } } },
    },
    config: { agents: { entries: { main: { models: { "mock/model": { params: { max_tokens: 200 } } } } } } },
  });
  await runAgent();
  await runAgent({ streamParams: { temperature: 0, maxTokens: 300 } });
  await api.llm.complete({ messages: [{ role: "user", content: "hi" }] });
  const configured = { temperature: 0.2, top_p: 0.5, seed: 1, stop: ["END"], presence_penalty: 1 };
  expect(model.requests.map(({ body }) => body)).toMatchObject([
    { ...configured, max_completion_tokens: 200 },
    { ...configured, temperature: 0, max_completion_tokens: 300 },
    { ...configured, max_completion_tokens: 200 },
  ]);
});

test("extra_body overrides the request, except for the run's own parameters", async () => {
  const params = { extra_body: { temperature: 1, seed: 7, min_p: 0.1 }, seed: 1, provider: { sort: "price" } };
  const { runAgent, model } = await setUp(["a"], { defaults: { params } });
  await runAgent({ streamParams: { temperature: 0 } });
  expect(model.requests[0].body).toMatchObject({ temperature: 0, seed: 7, min_p: 0.1, provider: { sort: "price" } });
  expect(model.requests[0].body).not.toHaveProperty("extraBody");
});

test("omits the features that the model's compat disables", async () => {
  const compat = { supportsTools: false, supportsTemperature: false, supportsUsageInStreaming: false };
  const { runAgent, model, agent } = await setUp(["a"], withCompat(compat));
  agent.tools.register(
    plugin,
    createTool("lookup", () => ({ content: [] })),
  );
  await runAgent({ streamParams: { temperature: 1 } });
  const fields = Object.keys(model.requests[0].body);
  expect(fields.filter((field) => ["tools", "temperature", "stream_options"].includes(field))).toEqual([]);
});

test("adapts tool schemas and tool results to compat", async () => {
  const compat = { unsupportedToolSchemaKeywords: ["pattern"], requiresToolResultName: true };
  const script = [{ toolCalls: [{ name: "grep", arguments: {} }] }, "done"];
  const { runAgent, model, agent, getSentMessages } = await setUp(script, withCompat(compat));
  const parameters = { type: "object", properties: { pattern: { type: "string", pattern: "^a" } } };
  agent.tools.register(plugin, { ...createTool("grep", () => ({ content: [] })), parameters });
  await runAgent();
  const declared = model.requests[0].body.tools.find((tool) => tool.function.name === "grep");
  expect(declared.function.parameters.properties).toEqual({ pattern: { type: "string" } });
  expect(getSentMessages().at(-1)).toMatchObject({ role: "tool", name: "grep" });
});

test.each([
  [{ thinkingFormat: "qwen" }, "off", { enable_thinking: false }],
  [{ thinkingFormat: "qwen-chat-template" }, "high", { chat_template_kwargs: { enable_thinking: true } }],
  [{ thinkingFormat: "openrouter" }, "low", { reasoning: { effort: "low" } }],
  [{ supportsReasoningEffort: true, reasoningEffortMap: { high: "deep" } }, "high", { reasoning_effort: "deep" }],
])("with compat %j, the level %s is sent as %j", async (compat, thinkLevel, expected) => {
  const { runAgent, model } = await setUp(["a"], withCompat(compat, { reasoning: true }));
  await runAgent({ thinkLevel });
  expect(model.requests[0].body).toMatchObject(expected);
  expect(model.requests[0].body.reasoning_effort).toBe(expected.reasoning_effort);
});

test("applies a provider's request headers, authentication and output limit", async () => {
  const request = {
    headers: { "x-team": "a" },
    auth: { mode: "header", headerName: "x-key", value: "k", prefix: "P " },
  };
  const { runAgent, model } = await setUp(["a"], { provider: { apiKey: "unused", request, maxTokens: 64 } });
  await runAgent();
  expect(model.requests[0].headers).toMatchObject({ "x-team": "a", "x-key": "P k" });
  expect(model.requests[0].headers).not.toHaveProperty("authorization");
  expect(model.requests[0].body.max_completion_tokens).toBe(64);
});

test("a heartbeat uses its own model, whatever the session's selection and modelPolicy", async () => {
  const defaults = { heartbeat: { model: "mock/cheap" }, modelPolicy: { allow: ["mock/other"] } };
  const { api, model, runtime } = await setUp(["HEARTBEAT_OK"], { defaults });
  const session = { agentId: "main", sessionKey: "agent:main:main" };
  await runtime.sessions.ensureSessionEntry(session);
  await runtime.sessions.patchSessionEntry({ ...session, update: () => ({ modelOverride: "mock/other" }) });
  await api.system.runHeartbeatOnce();
  expect(model.requests[0].body.model).toBe("cheap");
});

test("an isolated, light heartbeat has its session's events and tool policy, but no history or workspace file", async () => {
  const sessionKey = "agent:main:chat:group:g";
  const { api, agent, stateDir, getSentMessages, getSystemPrompt, getToolNames } = await setUp(["a", "b", "c"], {
    defaults: { heartbeat: { isolatedSession: true, lightContext: true } },
    config: { channels: { chat: { groups: { g: { tools: { deny: ["denied"] } } } } } },
  });
  for (const name of ["denied", "allowed"])
    agent.tools.register(
      plugin,
      createTool(name, () => ({ content: [] })),
    );
  mkdirSync(join(stateDir, "workspace"));
  writeFileSync(join(stateDir, "workspace", "AGENTS.md"), "workspace rules");
  await agent.run({ sessionKey, prompt: "earlier" });
  await api.system.runHeartbeatOnce({ sessionKey });
  api.system.enqueueSystemEvent("the build ended", { sessionKey });
  await api.system.runHeartbeatOnce({ sessionKey });
  expect(getSentMessages()).toHaveLength(1);
  expect(JSON.stringify(getSentMessages())).toContain("the build ended");
  expect(getSystemPrompt()).not.toContain("workspace rules");
  expect(getToolNames()).toContain("allowed");
  expect(getToolNames()).not.toContain("denied");
});

test("a subagent uses the configured model and timeout, and the call's model wins", async () => {
  const { api, model } = await setUp(["a", createPendingReply().reply], {
    defaults: { subagents: { model: "mock/cheap", runTimeoutSeconds: 60 } },
    config: {
      agents: { entries: { main: {}, hasty: { subagents: { runTimeoutSeconds: 0.01 } } } },
      plugins: { entries: { plugin: { subagent: { allowModelOverride: true } } } },
    },
  });
  const configured = await api.subagent.run({ sessionKey: "one", message: "go" });
  await api.subagent.waitForRun(configured);
  const overridden = await api.subagent.run({ sessionKey: "agent:hasty:two", message: "go", model: "mock/own" });
  expect(await api.subagent.waitForRun(overridden)).toEqual({ status: "timeout", error: "The run timed out" });
  expect(model.requests[0].body.model).toBe("cheap");
  expect(overridden.runtime.model).toBe("own");
});

test("skipBootstrap creates no workspace file", async () => {
  const { api } = await setUp([], { defaults: { skipBootstrap: true } });
  const { dir } = await api.agent.ensureAgentWorkspace({ ensureBootstrapFiles: true });
  expect(existsSync(join(dir, "AGENTS.md"))).toBe(false);
});

test.each([
  ["anthropic-messages", { cacheRetention: "long" }, { system: [{ cache_control: { ttl: "1h" } }] }],
  ["google-generative-ai", { temperature: 0.2, topK: 3 }, { generationConfig: { temperature: 0.2, topK: 3 } }],
  ["ollama", { num_ctx: 2048, keep_alive: "1m", top_k: 3 }, { keep_alive: "1m", options: { num_ctx: 2048, top_k: 3 } }],
  ["openai-responses", { temperature: 0.2, serviceTier: "default" }, { temperature: 0.2, service_tier: "default" }],
])("%s receives the params %j, and a bearer token with authHeader", async (api, params, expected) => {
  const requests = [];
  async function fetch(_url, { headers, body }) {
    requests.push({ authorization: new Headers(headers).get("authorization"), body: JSON.parse(body) });
    return Response.json({ error: { message: "no" } }, { status: 401 });
  }
  const provider = { api, apiKey: "key", authHeader: true };
  const { runAgent } = await setUp([], { provider, defaults: { params }, fetch });
  await expect(runAgent()).rejects.toMatchObject({ code: "LLM_REQUEST_FAILED" });
  expect(requests[0]).toMatchObject({ authorization: "Bearer key", body: expected });
});

test("a periodic heartbeat runs for heartbeat.agentId, in heartbeat.session", async () => {
  const clock = createManualClock();
  const defaults = { heartbeat: { agentId: "ops", session: "monitor" } };
  const config = { agents: { entries: { main: {}, ops: {} } } };
  const { agent, events } = await setUp(["HEARTBEAT_OK"], { defaults, config, clock });
  agent.heartbeats.start();
  await clock.advance(1_800_000);
  await expect.poll(() => clock.advance(250).then(() => events[0]?.sessionKey)).toBe("agent:ops:monitor");
});

test("the system agent is the default one, and its limits override the defaults", async () => {
  const { runAgent, stateDir, getSystemPrompt } = await setUp(["a"], {
    defaults: { systemAgent: { agentId: "ops" }, bootstrapMaxChars: 1000 },
    config: {
      agents: { entries: { main: {}, ops: { bootstrapMaxChars: 8, skillsLimits: { maxSkillsPromptChars: 0 } } } },
    },
  });
  writeFileSync(join(stateDir, "AGENTS.md"), "a long list of workspace rules");
  mkdirSync(join(stateDir, "skills", "trip"), { recursive: true });
  writeFileSync(join(stateDir, "skills", "trip", "SKILL.md"), "---\nname: trip\ndescription: Plans journeys\n---\n");
  await runAgent();
  expect(getSystemPrompt()).toContain("is omitted");
  expect(getSystemPrompt()).not.toContain("Plans journeys");
});
