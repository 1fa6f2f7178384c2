// The argument shapes that OpenClaw documents for `api.runtime`, through a real host. Each package tests its own rules.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startPlugin } from "./call-forms.ts";

const agentId = "main";
const sessionKey = "agent:main:main";

test("agent: directories, thinking and a turn", async () => {
  const { runtime, cfg, model: server, stateDir } = await startPlugin();
  const { agent } = runtime;
  const { provider, model } = agent.defaults;
  expect(provider).toBe("openai");
  expect(model).toBe("gpt-5.6-sol");
  expect(agent.resolveAgentDir(cfg, agentId)).toBe(join(stateDir, "agents/main/agent"));
  expect(agent.resolveAgentIdentity(cfg)).toBeUndefined();
  expect(agent.normalizeThinkingLevel("extra high")).toBe("xhigh");
  const levels = agent.resolveThinkingPolicy({ provider, model }).levels.map(({ id }) => id);
  expect(levels).toContain(agent.resolveThinkingDefault({ cfg, provider, model }));

  const workspaceDir = agent.resolveAgentWorkspaceDir(cfg, agentId);
  await agent.ensureAgentWorkspace(cfg);
  expect(existsSync(workspaceDir)).toBe(true);

  const events = [];
  const updates = [];
  runtime.events.onAgentEvent((event) => events.push(event.runId));
  runtime.events.onSessionTranscriptUpdate((update) => updates.push(update));
  server.script.push("Done");
  const timeoutMs = agent.resolveAgentTimeoutMs(cfg);
  const result = await agent.runEmbeddedAgent({
    sessionId: "demo:1",
    runId: "r",
    workspaceDir,
    prompt: "Go",
    timeoutMs,
  });
  expect(result.payloads).toMatchObject([{ text: "Done" }]);
  expect(events).toContain("r");
  expect(updates.map(({ message }) => message?.role)).toEqual(["user", "assistant"]);
});

test("agent.session", async () => {
  const register = (api) =>
    api.registerAgentHarness({ id: "own", label: "Own", supports: () => ({ supported: false }), runAttempt() {} });
  const { runtime, cfg } = await startPlugin({}, register);
  const { session } = runtime.agent;
  const key = "agent:main:demo:job";
  await session.createSessionEntry({
    cfg,
    key,
    initialEntry: { agentHarnessId: "own", modelSelectionLocked: true, pluginExtensions: { demo: { step: 1 } } },
    afterCreate: async () => ({ pluginExtensions: { demo: { step: 2 } } }),
  });
  await session.patchSessionEntry({ agentId, sessionKey: key, update: () => ({ thinkingLevel: "high" }) });
  const entry = session.getSessionEntry({ agentId, sessionKey: key });
  expect(entry).toMatchObject({ thinkingLevel: "high", pluginExtensions: { demo: { step: 2 } } });
  expect(session.listSessionEntries({ agentId })).toEqual([{ sessionKey: key, entry }]);
  const storePath = session.resolveStorePath(cfg.session?.store, { agentId });
  expect(await session.runWithWorkAdmission({ storePath, sessionKey: key }, async (signal) => signal.aborted)).toBe(
    false,
  );
});

test("llm and modelAuth", async () => {
  const { runtime, cfg, model: server } = await startPlugin();
  server.script.push("Short");
  const messages = [{ role: "user", content: "Shorten" }];
  const options = { purpose: "demo.shorten", maxTokens: 64, temperature: 0.5, reasoning: "high" };
  expect(await runtime.llm.complete({ messages, ...options })).toMatchObject({ text: "Short" });
  expect(server.requests[0].body.temperature).toBe(0.5);
  const service = { providerId: "mock", baseUrl: server.baseUrl, headers: {} };
  expect(await runtime.llm.acquireLocalService(service, new AbortController().signal)).toBeUndefined();

  const model = { provider: "mock", id: "model" };
  for (const auth of [
    runtime.modelAuth.getApiKeyForModel({ model, cfg }),
    runtime.modelAuth.getRuntimeAuthForModel({ model, cfg }),
    runtime.modelAuth.resolveApiKeyForProvider({ provider: "mock", cfg }),
  ])
    expect(await auth).toMatchObject({ apiKey: "mock-secret-key" });
});

test("subagent", async () => {
  const plugins = { entries: { demo: { subagent: { allowModelOverride: true } } } };
  const tool = { name: "demo_progress", description: "Reports", parameters: { type: "object" }, execute() {} };
  const register = (api) => api.registerTool(tool, { optional: true });
  const { runtime, model } = await startPlugin({ plugins }, register);
  const { subagent } = runtime;
  model.script.push("Found");
  const child = { sessionKey: "agent:main:subagent:helper" };
  const choices = { toolsAlsoAllow: [tool.name], provider: "mock", model: "other", deliver: false };
  const { runId } = await subagent.run({ ...child, message: "Look", ...choices });
  expect(await subagent.waitForRun({ runId, timeoutMs: 30_000 })).toMatchObject({ status: "ok" });
  expect(model.requests[0].body).toMatchObject({ model: "other", tools: [{ function: { name: tool.name } }] });
  expect((await subagent.getSessionMessages({ ...child, limit: 10 })).messages).toHaveLength(2);
  await subagent.deleteSession(child);
  expect(runtime.agent.session.getSessionEntry(child)).toBeUndefined();
});

test("sandbox", async () => {
  const { runtime, cfg, stateDir } = await startPlugin();
  const target = { config: cfg, agentId, sessionKey };
  expect(runtime.sandbox.resolveWorkspaceAuthority(target)).toMatchObject({ sandboxed: false });
  const preparing = { ...target, workspaceDir: stateDir, confinedToolNames: ["demo_progress"] };
  expect(await runtime.sandbox.prepareWorkspaceAuthority(preparing)).toMatchObject({ sandboxed: false });
});

test("gateway and nodes", async () => {
  const register = (api) =>
    api.registerGatewayMethod("demo.dial", ({ params }) => ({ callId: params.to }), { scope: "operator.write" });
  const { host, runtime } = await startPlugin({ gateway: { port: 0 } }, register);
  await host.start();
  expect(await runtime.gateway.isAvailable()).toBe(true);
  expect(await runtime.gateway.request("demo.dial", { to: "1" }, { timeoutMs: 60_000 })).toEqual({ callId: "1" });
  expect(await runtime.nodes.list({ connected: true })).toMatchObject({ nodes: [] });
  const invocation = { nodeId: "absent", command: "demo.run", params: { on: true }, timeoutMs: 30_000 };
  await expect(runtime.nodes.invoke(invocation)).rejects.toMatchObject({ details: { code: "NODE_NOT_FOUND" } });
});

test("system", async () => {
  const { system } = (await startPlugin()).runtime;
  expect(await system.runCommandWithTimeout("echo", ["hi"], { timeoutMs: 5000 })).toMatchObject({ stdout: "hi\n" });
  expect(system.formatNativeDependencyHint("sharp")).toContain("pnpm rebuild sharp");
});

test("system: runHeartbeatOnce sends the queued event to the model", async () => {
  const { runtime, model } = await startPlugin();
  model.script.push("HEARTBEAT_OK");
  expect(await runtime.system.enqueueSystemEvent({ text: "Build 7 passed", sessionKey })).toBe(true);
  expect(await runtime.system.runHeartbeatOnce({ reason: "demo" })).toEqual({
    status: "ran",
    durationMs: expect.any(Number),
  });
  expect(model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests[0].body.messages)).toContain("Build 7 passed");
});

test.each([
  ["requestHeartbeat", { source: "other", intent: "event", reason: "demo" }],
  ["requestHeartbeatNow", { reason: "demo" }],
])("system: %s starts a heartbeat turn", async (method, request) => {
  const { runtime, model } = await startPlugin();
  model.script.push("HEARTBEAT_OK");
  runtime.system.enqueueSystemEvent("Build 7 passed", { sessionKey });
  runtime.system[method](request);
  await expect.poll(() => model.requests).toHaveLength(1);
  expect(JSON.stringify(model.requests[0].body.messages)).toContain("Build 7 passed");
});
