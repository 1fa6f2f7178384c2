import { createManualClock } from "@oc/core";
import { expect, test } from "vitest";
import { createErrorReply, createToolCallReply, getRoles, plugin, SESSION_KEY, setUp } from "./setup.ts";

const createHarness = (id, overrides?) => ({
  id,
  supports: () => ({ supported: true }),
  runAttempt: async () => ({ terminal: { kind: "ok" }, assistantTexts: ["first", `by ${id}`] }),
  ...overrides,
});
const getReplyText = async (running) => (await running).payloads[0].text;

test("chooses the run's harness, else the model's, else the highest priority", async () => {
  const defaults = { models: { "mock/pinned": { agentRuntime: { id: "low" } } } };
  const { agent, runAgent, readStoredMessages } = await setUp(["built-in"], { defaults });
  agent.harnesses.registerHarness(plugin, createHarness("low"));
  agent.harnesses.registerHarness(
    plugin,
    createHarness("high", { supports: () => ({ supported: true, priority: 9 }) }),
  );
  agent.harnesses.registerHarness(
    plugin,
    createHarness("no", { supports: () => ({ supported: false, reason: "too old" }) }),
  );
  const runs = [{}, { model: "pinned" }, { model: "pinned", agentHarnessRuntimeOverride: "openclaw" }];
  expect(await Promise.all(runs.map((overrides) => getReplyText(runAgent(overrides))))).toEqual([
    "by high",
    "by low",
    "built-in",
  ]);
  expect(getRoles(await readStoredMessages())).toEqual(Array(3).fill(["user", "assistant"]).flat());
  await expect(runAgent({ agentHarnessId: "no" })).rejects.toThrow("too old");
  await expect(runAgent({ agentHarnessId: "gone" })).rejects.toMatchObject({ code: "AGENT_HARNESS_UNAVAILABLE" });
  expect(() => agent.harnesses.registerHarness({ id: "other" }, createHarness("LOW"))).toThrow("taken");
});

test("passes the credential to a harness, streams its text, and does not fall back after it fails", async () => {
  const { agent, runAgent, model, events } = await setUp();
  const runAttempt = async ({ prompt, resolvedApiKey, onPartialReply }) => {
    for (const text of ["a", "ab"]) onPartialReply({ text });
    return { terminal: { kind: prompt.split(" ").at(-1) }, assistantTexts: [resolvedApiKey] };
  };
  agent.harnesses.registerHarness(
    plugin,
    createHarness("h", { runAttempt, supports: ({ modelId }) => ({ supported: modelId === "model" }) }),
  );
  expect(await getReplyText(runAgent({ prompt: "ok" }))).toBe("mock-secret-key");
  expect(events.flatMap(({ data }) => data.delta ?? [])).toEqual(["a", "b"]);
  expect((await runAgent({ prompt: "timeout" })).meta).toMatchObject({ aborted: true, stopReason: "timeout" });
  await expect(runAgent({ prompt: "failed", modelFallbacksOverride: ["mock/b"] })).rejects.toMatchObject({
    code: "AGENT_HARNESS_FAILED",
  });
  expect(model.requests).toEqual([]);

  const fallingBack = { prompt: "ok", model: "b", modelFallbacksOverride: ["mock/model"] };
  model.script.push(createErrorReply(404), createToolCallReply("none"), createErrorReply(404));
  expect((await runAgent(fallingBack)).meta.agentMeta.agentHarnessId).toBe("h");
  await expect(runAgent(fallingBack)).rejects.toMatchObject({ status: 404 });
});

test("a locked session runs for its owner and an exact delegate only", async () => {
  const { agent, runtime, api, runAgent } = await setUp();
  agent.harnesses.registerHarness(plugin, createHarness("h", { delegatedExecutionPluginIds: ["friend"] }));
  const initialEntry = { agentHarnessId: "h", modelSelectionLocked: true };
  const { sessionId } = await api.agent.session.createSessionEntry({ key: SESSION_KEY, initialEntry });
  expect(await getReplyText(runAgent({ sessionId, agentHarnessId: "openclaw" }))).toBe("by h");

  const runAsPlugin = (id, overrides?) =>
    runtime.forPlugin({ id }).agent.runEmbeddedAgent({ sessionId, prompt: "hi", ...overrides });
  const storePath = api.agent.session.resolveStorePath(undefined, { agentId: "main" });
  const sessionTarget = { agentId: "main", sessionKey: SESSION_KEY, sessionId, storePath };
  const exact = { ...initialEntry, agentId: "main", agentHarnessRuntimeOverride: "h", sessionTarget };
  await expect(runAsPlugin("unrelated", exact)).rejects.toMatchObject({ code: "SESSION_NOT_OWNER" });
  await expect(runAsPlugin("friend")).rejects.toMatchObject({ code: "SESSION_DELEGATE_MISMATCH" });
  expect(await getReplyText(runAsPlugin("friend", exact))).toBe("by h");
  const subagent = runtime.forPlugin({ id: "unrelated" }).subagent;
  await expect(subagent.run({ sessionKey: SESSION_KEY, message: "hi" })).rejects.toMatchObject({
    code: "SESSION_NOT_OWNER",
  });
});

const createCliConfig = (source, overrides?) => ({
  command: process.execPath,
  args: ["-e", source, "--"],
  ...overrides,
});

test("a CLI backend gets the prompt as text, and resumes its own session", async () => {
  const { agent, runAgent } = await setUp([], {
    env: { HIDDEN: "1" },
    clock: createManualClock(),
    defaults: { userTimezone: "UTC" },
  });
  const source = `console.log("a warning");
    const result = JSON.stringify([...process.argv.slice(1), fs.readFileSync(0, "utf8"), process.env.HIDDEN]);
    console.log(JSON.stringify({ type: "result", result, session_id: "theirs", usage: { input_tokens: 3 } }))`;
  const prefix = "[Tue 2030-01-01 00:00 +00:00 UTC] ";
  const settings = { output: "jsonl", modelArg: "--model", modelAliases: { big: "large" }, sessionMode: "existing" };
  const config = createCliConfig(source, {
    ...settings,
    resumeArgs: ["-e", source, "--", "{sessionId}"],
    clearEnv: ["HIDDEN"],
    maxPromptArgChars: prefix.length + 20,
  });
  agent.harnesses.registerCliBackend(plugin, { id: "cli", config });
  const runCli = async (prompt) => JSON.parse(await getReplyText(runAgent({ model: "cli/big", prompt })));
  expect(await runCli("--yes $& {prompt}")).toEqual(["--model", "large", `${prefix}--yes $& {prompt}`, "", null]);
  expect(await runCli("x".repeat(21))).toEqual(["theirs", "--model", "large", prefix + "x".repeat(21), null]);
});

test.each([
  ["console.error('bad', process.env.MY_TOKEN); process.exit(3)", "bad *** (exit 3)"],
  ["", "printed no reply"],
  ['console.log(JSON.stringify({ is_error: true, result: "logged out" }))', "logged out"],
])("a CLI backend that fails rejects with AGENT_CLI_FAILED (%#)", async (source, message) => {
  const { agent, runAgent } = await setUp();
  agent.harnesses.registerCliBackend(plugin, {
    id: "cli",
    config: createCliConfig(source, { output: "json", env: { MY_TOKEN: "hush-hush" } }),
  });
  await expect(runAgent({ model: "cli/m" })).rejects.toMatchObject({
    code: "AGENT_CLI_FAILED",
    message: expect.stringContaining(message),
  });
});

test("dispatches to a backend on a subscription, and to the provider on an API key", async () => {
  const { agent, api, runtime, runAgent } = await setUp(["direct"], { provider: { agentRuntime: { id: "cli" } } });
  const backend = {
    id: "cli",
    modelProvider: "mock",
    subscriptionAuthDispatch: true,
    config: createCliConfig("console.log('by cli')"),
  };
  agent.harnesses.registerCliBackend(plugin, backend);
  agent.harnesses.registerCliBackend(plugin, { id: "plain", config: backend.config });
  await runtime.modelAuth.profiles.add("main", "mock:key", { type: "api_key", provider: "mock", key: "k" });
  await runtime.modelAuth.profiles.add("main", "mock:plan", { type: "token", provider: "mock", token: "t" });
  const [key, plan] = ["mock:key", "mock:plan"].map((authProfileId) => ({
    provider: "mock",
    model: "model",
    authProfileId,
  }));
  const queries = [key, plan, { provider: "CLI" }, { provider: "plain" }, {}];
  const backends = queries.map((query) => api.agent.resolveCliBackendDispatchEligibility(query)?.provider);
  expect(backends).toEqual([undefined, "cli", "cli", undefined, undefined]);
  const dispatch = (overrides) => getReplyText(runAgent({ ...overrides, cliBackendDispatch: "subscription-auth" }));
  expect(await dispatch(key)).toBe("direct");
  expect(await dispatch(plan)).toBe("by cli");
});
