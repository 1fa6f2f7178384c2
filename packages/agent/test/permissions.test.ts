import { expect, test, vi } from "vitest";
import {
  createPendingReply,
  createTextResult,
  createTool,
  createToolCallReply,
  plugin,
  SESSION_KEY,
  setUp,
} from "./setup.ts";

test("requireApproval from a before_tool_call hook blocks the call if no approver is reachable", async () => {
  const { agent, runAgent, getSentMessages } = await setUp([createToolCallReply("pay"), "done"]);
  const execute = vi.fn(() => createTextResult("paid"));
  agent.tools.register(plugin, createTool("pay", execute));
  agent.hooks.register(plugin, "before_tool_call", () => ({ requireApproval: { title: "Pay?" } }));
  await runAgent();
  expect(execute).not.toHaveBeenCalled();
  expect(getSentMessages().at(-1).content).toMatch(/approv/);
});

test("params from a before_tool_call hook are validated against the tool's schema", async () => {
  const { agent, runAgent, getSentMessages } = await setUp([createToolCallReply("pay", { amount: 1 }), "done"]);
  const parameters = { type: "object", properties: { amount: { type: "number" } } };
  agent.tools.register(plugin, { ...createTool("pay", () => createTextResult("paid")), parameters });
  agent.hooks.register(plugin, "before_tool_call", () => ({ params: { amount: "all" } }));
  await runAgent();
  expect(getSentMessages().at(-1).content).toBe("arguments.amount must be number");
});

test("a before_agent_run hook that throws blocks the run", async () => {
  const config = { plugins: { entries: { plugin: { hooks: { allowConversationAccess: true } } } } };
  const { agent, runAgent, model } = await setUp(["ok"], { config });
  agent.hooks.register(plugin, "before_agent_run", () => Promise.reject(new Error("unavailable")));
  await expect(runAgent()).rejects.toMatchObject({ code: "AGENT_RUN_BLOCKED" });
  expect(model.requests).toEqual([]);
});

test("revoking allowConversationAccess disables a registered hook", async () => {
  const config = { plugins: { entries: { plugin: { hooks: { allowConversationAccess: true } } } } };
  const { agent, api, runAgent } = await setUp(["one", "two"], { config });
  const handler = vi.fn();
  agent.hooks.register(plugin, "llm_input", handler);
  await runAgent();
  const mutate = (draft) => {
    draft.plugins.entries.plugin.hooks.allowConversationAccess = false;
  };
  await api.config.mutateConfigFile({ mutate, afterWrite: { mode: "auto" } });
  await runAgent({ sessionId: "other" });
  expect(handler).toHaveBeenCalledTimes(1);
});

test("the sandbox and subagent policy layers restrict a run's tools", async () => {
  const { agent, runtime, runAgent, getToolNames } = await setUp(["a", "b", "c"], {
    defaults: { sandbox: { mode: "non-main" } },
  });
  agent.tools.addSource(() => ["read", "cron"].map((name) => createTool(name, createTextResult)));
  await runAgent();
  expect(getToolNames()).toEqual(["read"]);
  await runAgent({ sandboxSessionKey: "agent:main:main" });
  expect(getToolNames()).toEqual(["read", "cron"]);
  await runtime.sessions.patchSessionEntry({ sessionKey: SESSION_KEY, update: () => ({ spawnDepth: 1 }) });
  await runAgent({ sandboxSessionKey: "agent:main:main" });
  expect(getToolNames()).toEqual(["read"]);
});

test.each([true, false])("a tool factory receives senderIsOwner %s", async (senderIsOwner) => {
  const { agent, runAgent } = await setUp(["ok"]);
  const factory = vi.fn();
  agent.tools.register(plugin, factory);
  await runAgent({ senderIsOwner });
  expect(factory.mock.calls[0][0].senderIsOwner).toBe(senderIsOwner);
});

test("a tool factory cannot use a name that another plugin registered", async () => {
  const { agent, runAgent, getSentMessages } = await setUp([createToolCallReply("pay"), "done"]);
  agent.tools.register({ id: "other" }, () => createTool("pay", () => createTextResult("from other")));
  agent.tools.register(
    plugin,
    createTool("pay", () => createTextResult("from owner")),
  );
  await runAgent();
  expect(getSentMessages().at(-1).content).toBe("from owner");
});

test("toolsAlsoAllow rejects a wildcard even if the plugin registered it as a name", async () => {
  const { agent, api } = await setUp();
  agent.tools.register(plugin, createTool("note_*", createTextResult));
  const params = { sessionKey: "job", message: "hi", toolsAlsoAllow: ["note_*"] };
  await expect(api.subagent.run(params)).rejects.toMatchObject({ code: "TOOL_NOT_OWNED" });
});

test("media with outbound: false, or from an error result, is not sent", async () => {
  const { agent, runAgent } = await setUp([createToolCallReply("hidden"), createToolCallReply("failed"), "done"]);
  const media = { mediaUrl: "https://example.com/a.png" };
  agent.tools.register(
    plugin,
    createTool("hidden", () => ({ ...createTextResult("a"), details: { media: { ...media, outbound: false } } })),
  );
  agent.tools.register(
    plugin,
    createTool("failed", () => ({ ...createTextResult("b"), details: { media }, isError: true })),
  );
  expect((await runAgent()).payloads).toEqual([{ text: "done" }]);
});

test("a before_model_resolve hook cannot change a locked model selection", async () => {
  const { agent, api, runAgent } = await setUp();
  const runAttempt = async ({ modelId }) => ({ terminal: { kind: "ok" }, assistantTexts: [modelId] });
  agent.harnesses.registerHarness(plugin, { id: "h", supports: () => ({ supported: true }), runAttempt });
  const config = { plugins: { entries: { plugin: { hooks: { allowConversationAccess: true } } } } };
  await api.config.mutateConfigFile({ mutate: (draft) => Object.assign(draft, config), afterWrite: { mode: "auto" } });
  agent.hooks.register(plugin, "before_model_resolve", () => ({ modelOverride: "from-hook" }));
  const initialEntry = { agentHarnessId: "h", modelSelectionLocked: true };
  const { sessionId } = await api.agent.session.createSessionEntry({ key: SESSION_KEY, initialEntry });
  expect((await runAgent({ sessionId })).payloads).toEqual([{ text: "model" }]);
});

test.each(["openclaw", "auto"])("a harness cannot use the reserved id %s", async (id) => {
  const { agent } = await setUp();
  const createHarness = { id, supports: () => ({ supported: true }), runAttempt: vi.fn() };
  expect(() => agent.harnesses.registerHarness(plugin, createHarness)).toThrow("reserved");
});

test("a context engine id can be registered once, and legacy is reserved", async () => {
  const { agent } = await setUp();
  agent.contextEngines.register(plugin, "mine", vi.fn());
  for (const id of ["mine", "legacy"])
    expect(() => agent.contextEngines.register({ id: "other" }, id, vi.fn())).toThrow(`"${id}"`);
});

test.each([{ agentId: "other" }, { sessionKey: "agent:main:other" }])(
  "a sessionTarget with %j does not match the run",
  async (override) => {
    const { agent, runAgent } = await setUp(["ok"]);
    await runAgent();
    const identity = { agentId: "main", sessionKey: SESSION_KEY, sessionId: "s" };
    const params = { ...identity, prompt: "hi", sessionTarget: { ...identity, ...override } };
    await expect(agent.run(params)).rejects.toMatchObject({ code: "AGENT_TARGET_MISMATCH" });
  },
);

test("a sessionTarget must match the stored session entry", async () => {
  const { agent, runAgent } = await setUp(["ok"]);
  await runAgent();
  const identity = { agentId: "main", sessionKey: SESSION_KEY, sessionId: "stale" };
  const params = { ...identity, prompt: "hi", sessionTarget: identity };
  await expect(agent.run(params)).rejects.toMatchObject({ code: "AGENT_TARGET_MISMATCH" });
});

async function setUpLockedSession(runAttempt) {
  const context = await setUp();
  context.agent.harnesses.registerHarness(plugin, { id: "h", supports: () => ({ supported: true }), runAttempt });
  const initialEntry = { agentHarnessId: "h", modelSelectionLocked: true };
  const { sessionId } = await context.api.agent.session.createSessionEntry({ key: SESSION_KEY, initialEntry });
  return { ...context, sessionId };
}

test("a locked model selection has no fallback models", async () => {
  const { runtime, runAgent, sessionId } = await setUpLockedSession(async () => ({
    terminal: { kind: "ok" },
    assistantTexts: ["ok"],
  }));
  const resolveModels = vi.spyOn(runtime.llm, "resolveModels");
  await runAgent({ sessionId, modelFallbacksOverride: ["mock/other"] });
  expect(await resolveModels.mock.results[0].value).toMatchObject([{ model: "model" }]);
});

test("deleting a locked session is rejected, and does not abort its turn", async () => {
  const pending = createPendingReply();
  const { runtime, agent, runAgent, sessionId } = await setUpLockedSession(() => new Promise(pending.reply));
  const running = runAgent({ sessionId });
  const completeAttempt = await pending.invoked;
  const target = { sessionKey: SESSION_KEY };
  await expect(runtime.forPlugin({ id: "other" }).subagent.deleteSession(target)).rejects.toMatchObject({
    code: "SESSION_NOT_OWNER",
  });
  await expect(agent.deleteSession(target)).rejects.toMatchObject({ code: "SESSION_LOCKED" });
  completeAttempt({ terminal: { kind: "ok" }, assistantTexts: ["done"] });
  expect((await running).payloads).toEqual([{ text: "done" }]);
});
