import { createManualClock } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, startModelServer, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const messages = [{ role: "user", content: "ping" }];

/** Loads a provider `acme` with a catalog and the members in the source text `members`. */
async function setUp(members = "", { config = {}, env = { ACME_KEY: "acme-key" }, script = ["pong"], clock } = {}) {
  const model = await startModelServer(...script);
  const source = `import * as sdk from "openclaw/plugin-sdk/provider-stream-shared";
    const models = [{ id: "small", contextWindow: 8000, maxTokens: 100, reasoning: true, cost: { input: 1, output: 1 } }];
    const provider = { baseUrl: "${model.baseUrl}", headers: { "x-catalog": "yes" }, models };
    export default (api) => api.registerProvider({
      id: "acme", aliases: ["acme-ai"], envVars: ["ACME_KEY"], defaultModel: "acme/small",
      catalog: { run: (context) => (context.resolveProviderApiKey().apiKey ? { provider } : null) },
      ${members}
    });`;
  const host = await createHost({ stateDir: createTempDirectory({ "openclaw.json": config }), env, clock });
  onTestFinished(host.close);
  const report = await host.load(writePlugin("acme", source));
  return { host, report, model, runtime: host.runtime.forPlugin({ id: "caller" }) };
}

test("a provider's key selects its default model, endpoint, limits and prices", async () => {
  const { runtime, model, report } = await setUp("fetchUsageSnapshot() {}, auth: []");
  expect(await runtime.llm.complete({ messages })).toMatchObject({ model: "small", usage: { costUsd: 0.000012 } });
  expect(model.requests).toMatchObject([
    { headers: { authorization: "Bearer acme-key", "x-catalog": "yes" }, body: { max_completion_tokens: 100 } },
  ]);
  expect(report.ignored).toEqual(["provider acme.fetchUsageSnapshot"]);
  expect(runtime.modelConfig.resolveDefaultModelForAgent({})).toEqual({ provider: "acme", model: "small" });
});

test("the config overrides the catalog by field", async () => {
  const proxy = await startModelServer("from the proxy");
  const acme = { baseUrl: proxy.baseUrl, models: [{ id: "small", maxTokens: 7 }] };
  const { runtime } = await setUp("", { config: { models: { providers: { acme } } } });
  expect(await runtime.llm.complete({ messages })).toMatchObject({
    text: "from the proxy",
    usage: { costUsd: 0.000012 },
  });
  expect(proxy.requests[0].body.max_completion_tokens).toBe(7);
});

test("a catalog that throws is replaced by the static one", async () => {
  const { runtime } = await setUp(`catalog: { run() { throw new Error("down"); } },
    staticCatalog: { run: () => ({ providers: { acme: provider } }) }`);
  expect((await runtime.llm.complete({ messages })).text).toBe("pong");
});

test("a catalog receives no other provider's key", async () => {
  const { runtime, model } = await setUp(
    `catalog: { run: (context) => ({ provider: { ...provider,
      headers: { "x-other": String(context.resolveProviderApiKey("mistral").apiKey) } } }) }`,
    { env: { ACME_KEY: "acme-key", MISTRAL_API_KEY: "other-key" } },
  );
  await runtime.llm.complete({ messages });
  expect(model.requests[0].headers["x-other"]).toBe("undefined");
});

const WRAPPER = `wrapStreamFn({ streamFn, thinkingLevel }) {
  const patched = sdk.createPayloadPatchStreamWrapper(streamFn, ({ payload }) => { payload.level = thinkingLevel; });
  return (model, context, options) => sdk.transformProviderStreamMessages(
    patched({ ...model, id: "small-fast" }, context, { ...options, headers: { "x-wrapper": "yes" } }),
    (message) => { for (const block of message.content) block.text = block.text.toUpperCase(); },
  );
}`;

test("a stream wrapper changes the model, headers, body and reply", async () => {
  const { runtime, model } = await setUp(WRAPPER, { config: { agents: { defaults: { model: "acme-ai/small" } } } });
  expect(await runtime.llm.complete({ messages, reasoning: "low" })).toMatchObject({ text: "PONG", provider: "acme" });
  expect(model.requests).toMatchObject([
    { headers: { "x-wrapper": "yes" }, body: { model: "small-fast", level: "low" } },
  ]);
});

test("a stream wrapper of a plugin without conversation access fails the request", async () => {
  const config = { plugins: { entries: { acme: { hooks: { allowConversationAccess: false } } } } };
  const { runtime, model } = await setUp(WRAPPER, { config });
  await expect(runtime.llm.complete({ messages })).rejects.toThrow(/allowConversationAccess/);
  expect(model.requests).toEqual([]);
});

test("createStreamFn serves an api that the host lacks", async () => {
  const { runtime } = await setUp(`catalog: { run: () => ({ provider: { ...provider, api: "acme-rpc" } }) },
    createStreamFn: () => (model, { messages }) => {
      const stream = sdk.createAssistantMessageEventStream();
      const content = [{ type: "text", text: "echo " + messages[0].content }];
      stream.push({ type: "done", message: { content, stopReason: "stop", usage: { input: 3, output: 1 } } });
      return stream;
    }`);
  expect(await runtime.llm.complete({ messages })).toMatchObject({ text: "echo ping", usage: { totalTokens: 4 } });
});

test("a provider classifies its vendor's errors", async () => {
  const createErrorReply = (status, code) => (response) =>
    response.writeHead(status).end(JSON.stringify({ error: { code, message: "no" } }));
  const { runtime } = await setUp(
    `${WRAPPER}, classifyFailoverReason: ({ code }) => (code === "1113" ? "billing" : undefined),
    matchesContextOverflowError: ({ code }) => code === "1261"`,
    { script: [createErrorReply(429, "1113"), createErrorReply(400, "1261")] },
  );
  await expect(runtime.llm.complete({ messages })).rejects.toMatchObject({ status: 429, reason: "billing" });
  await expect(runtime.llm.complete({ messages })).rejects.toMatchObject({ reason: "format", isContextOverflow: true });
});

test("subagent.complete uses an agent's model, under the subagent policy and a timeout", async () => {
  const clock = createManualClock();
  const { runtime, model } = await setUp("", { script: ["pong", () => {}], clock });
  const params = { agentId: "main", message: "ping", extraSystemPrompt: "Be brief" };
  expect(await runtime.subagent.complete(params)).toEqual({ text: "pong" });
  expect(model.requests[0].body.messages).toEqual([{ role: "system", content: "Be brief" }, ...messages]);
  await expect(runtime.subagent.complete({ ...params, model: "acme/large" })).rejects.toThrow(
    "plugins.entries.caller.subagent.allowModelOverride",
  );
  await expect(runtime.subagent.complete({ ...params, agentId: "unknown" })).rejects.toThrow("no agent unknown");
  const outcome = runtime.subagent.complete({ ...params, timeoutMs: 500 }).catch((error) => error);
  await expect.poll(() => model.requests.length).toBe(2);
  await clock.advance(500);
  expect(await outcome).toMatchObject({ code: "LLM_TIMEOUT" });
});

test("modelConfig applies aliases, the model policy and runtime settings", async () => {
  const models = { "acme/large": { alias: "big", agentRuntime: { id: "cli" } } };
  const defaults = { model: "acme/small", models, modelPolicy: { allow: ["acme/large"] } };
  const { modelConfig, agent } = (await setUp("", { config: { agents: { defaults } } })).runtime;
  expect(modelConfig.resolveAllowedModelRef({ raw: "big" })).toEqual({
    ref: { provider: "acme", model: "large" },
    key: "acme/large",
  });
  expect(modelConfig.resolveAllowedModelRef({ raw: "other" }).error).toContain("modelPolicy.allow");
  expect(modelConfig.resolveModelRuntimePolicy({ provider: "acme", modelId: "small" })).toEqual({});
  const query = { provider: "acme", modelIds: ["small", "large"], agentRuntime: "cli" };
  expect(agent.resolveSessionCatalogCreateTarget(query)).toEqual({ model: "acme/large", agentRuntime: "cli" });
});

test("modelAuth inspects profiles synchronously, without their secrets", async () => {
  const { host, runtime } = await setUp("", { env: {} });
  const { modelAuth } = runtime;
  expect(modelAuth.isProviderApiKeyConfigured({ provider: "acme" })).toBe(false);
  const { profiles } = host.runtime.modelAuth;
  await profiles.add("main", "key", { type: "api_key", provider: "acme", key: "secret-1" });
  await profiles.add("main", "token", { type: "token", provider: "acme", token: "secret-2" });
  await profiles.add("main", "expired", { type: "token", provider: "acme", token: "secret-3", expires: 1 });
  const store = modelAuth.ensureAuthProfileStore();
  expect(JSON.stringify(store)).not.toContain("secret");
  expect(modelAuth.resolveProviderIdForAuth(" Acme-AI ")).toBe("acme");
  expect(modelAuth.listProfilesForProvider(store, "acme-ai").sort()).toEqual(["expired", "key", "token"]);
  expect(modelAuth.resolveAuthProfileOrder({ store, provider: "acme" })).toEqual(["token", "key"]);
  expect(modelAuth.resolveAuthProfileOrder({ store, provider: "acme", preferredProfile: "key" })[0]).toBe("key");
  expect(modelAuth.isProviderApiKeyConfigured({ provider: "acme" })).toBe(true);
  expect(modelAuth.isProviderApiKeyConfigured({ provider: "acme", acceptsApiKey: () => false })).toBe(false);
  expect(modelAuth.isProviderApiKeyConfigured({ provider: "acme", profileTypes: ["oauth"] })).toBe(false);
});

test.each([
  [{}, { enabled: true, maxBytes: 20 * 1024 * 1024 }],
  [{ audio: { enabled: false } }, { enabled: false }],
  [
    { audio: { maxBytes: 5000 }, models: [{ provider: "openai", maxBytes: 9000 }] },
    { enabled: true, maxBytes: 9000 },
  ],
])("resolveAudioInputBudget reads %j", async (media, expected) => {
  const { runtime } = await setUp("", { config: { tools: { media } } });
  expect(await runtime.mediaUnderstanding.resolveAudioInputBudget()).toEqual(expected);
});

test("a hook turn marks its message as untrusted, and runs once for a key", async () => {
  const { host, model } = await setUp(WRAPPER);
  await host.load(writePlugin("mail", "export default (api) => { globalThis.mailRuntime = api.runtime; }"));
  const { hooks, subagent } = globalThis.mailRuntime;
  const turn = { name: "Inbox", agentId: "main", sessionKey: "hook:1", message: "Hi", idempotencyKey: "1" };
  expect(await hooks.dispatchHookAgentTurn({ ...turn, sessionKey: "main" })).toMatchObject({ ok: false });
  expect((await hooks.dispatchHookAgentTurn({ ...turn, model: "acme/large" })).reason).toContain("cannot override");
  const { runId } = await hooks.dispatchHookAgentTurn({ ...turn, thinking: "high" });
  expect(await hooks.dispatchHookAgentTurn(turn)).toEqual({ ok: true, runId });
  expect(await subagent.waitForRun({ runId })).toEqual({ status: "ok" });
  expect(model.requests).toMatchObject([{ body: { level: "high" }, rawBody: expect.stringContaining("UNTRUSTED") }]);
});

test("the load report lists the methods of a search or media provider that the host never calls", async () => {
  const source = `export default (api) => {
    api.registerWebSearchProvider({ id: "search", createTool() {}, applySelectionConfig() {} });
    api.registerSpeechProvider({ id: "speech", isConfigured() {}, synthesize() {}, listVoices() {}, resolveTalkConfig() {} });
    api.registerMediaUnderstandingProvider({ id: "vision", describeImage() {}, describeImages() {} });
  }`;
  expect((await (await setUp()).host.load(writePlugin("media", source))).ignored).toEqual([
    "provider search.applySelectionConfig",
    "provider speech.resolveTalkConfig",
    "provider vision.describeImages",
  ]);
});

test("llm.complete sends responseFormat, and nothing if requiredAuthMode or execution cannot be met", async () => {
  const { runtime, model } = await setUp();
  const { complete } = runtime.llm;
  await expect(complete({ messages, requiredAuthMode: "oauth" })).rejects.toMatchObject({
    code: "LLM_AUTH_MODE_MISMATCH",
  });
  await expect(complete({ messages, execution: { authProfileId: "work" } })).rejects.toThrow("execution");
  await complete({ messages, requiredAuthMode: "api-key", responseFormat: { type: "json_object" } });
  expect(model.requests).toMatchObject([{ body: { response_format: { type: "json_object" } } }]);
});
