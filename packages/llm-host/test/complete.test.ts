import { createManualClock, silentLogger } from "@oc/core";
import { findFreePort, formatChatChunk, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { messages, openRuntime } from "./setup.ts";

const models = [
  { id: "model", cost: { input: 2, cacheRead: 1, output: 10 } },
  { id: "plain", reasoning: true, compat: { supportsReasoningEffort: true, maxTokensField: "max_tokens" } },
  { id: "deep", reasoning: true, compat: { supportsReasoningEffort: true, supportedReasoningEfforts: ["xhigh"] } },
  { id: "quiet", reasoning: true },
];

async function setUp({ policy = { allowModelOverride: true }, provider = {}, ...options }, ...script) {
  const server = await startModelServer(...script);
  const config = {
    models: { providers: { mock: { baseUrl: server.baseUrl, apiKey: "secret-key", models, ...provider } } },
    agents: {
      defaults: { model: "mock/model", models: { "mock/deep": { alias: "Sage" } } },
      entries: { main: {}, other: { model: "mock/quiet" } },
    },
    plugins: { entries: { p: { llm: policy } } },
  };
  return { ...openRuntime(config, options), requests: server.requests };
}

const createErrorReply = (status) => (response) => response.writeHead(status).end('{"error":{"message":"no"}}');

test("sends one system message, prices the usage and logs no text", async () => {
  const logged = [];
  const usage = { prompt_tokens: 1000, prompt_tokens_details: { cached_tokens: 400 }, completion_tokens: 100 };
  const { llm, requests } = await setUp(
    { provider: { headers: { "X-Team": "blue" } }, logger: { ...silentLogger, info: (...line) => logged.push(line) } },
    (response) =>
      response.end(
        `${formatChatChunk({ reasoning_content: "hm" })}${formatChatChunk({ content: "private" }, "stop")}data: ${JSON.stringify({ choices: [], usage })}\n\n`,
      ),
  );
  const history = [...messages, { role: "system", content: " b " }, { role: "assistant", content: "yes" }, ...messages];
  expect(
    await llm.complete({ systemPrompt: "a\n", messages: history, temperature: 0, maxTokens: 9, purpose: "test" }),
  ).toEqual({
    text: "private",
    stopReason: "stop",
    provider: "mock",
    model: "model",
    agentId: "main",
    audit: { caller: { kind: "plugin", id: "p" }, purpose: "test" },
    usage: {
      inputTokens: 600,
      outputTokens: 100,
      cacheReadTokens: 400,
      cacheWriteTokens: 0,
      totalTokens: 1100,
      costUsd: 0.0026,
    },
  });
  expect(requests[0].headers).toMatchObject({ authorization: "Bearer secret-key", "x-team": "blue" });
  expect(requests[0].body).toEqual({
    model: "model",
    messages: [{ role: "system", content: "a\n\nb" }, ...history.toSpliced(1, 1)],
    temperature: 0,
    max_completion_tokens: 9,
    stream: true,
    stream_options: { include_usage: true },
  });
  expect(logged).toMatchObject([[expect.any(String), { purpose: "test", model: "model" }]]);
  expect(JSON.stringify(logged)).not.toContain("private");
});

test("omits a cost without prices and a number that is not finite", async () => {
  const { llm, requests } = await setUp({}, "ok");
  const { usage } = await llm.complete({ messages, model: "plain", maxTokens: 5, temperature: Number.NaN });
  expect(usage).not.toHaveProperty("costUsd");
  expect(requests[0].body.max_tokens).toBe(5);
  expect(requests[0].body).not.toHaveProperty("temperature");
});

test.each([
  ["plain", "ultra", "high"],
  ["plain", "adaptive", "medium"],
  ["plain", "off", undefined],
  ["plain", undefined, undefined],
  ["deep", "max", "xhigh"],
  ["quiet", "high", undefined],
  ["model", "high", undefined],
])("model %s receives the level %s as the effort %s", async (model, reasoning, sent) => {
  const { llm, requests } = await setUp({}, "ok");
  await llm.complete({ messages, model, reasoning });
  expect(requests[0].body.reasoning_effort).toBe(sent);
});

test.each([
  [{}, { agentId: "main" }, "LLM_AGENT_OVERRIDE_DENIED", "cannot override"],
  [{ allowedModels: ["*"] }, { model: "mock/model" }, "LLM_MODEL_OVERRIDE_DENIED", "cannot override"],
  [
    { allowModelOverride: true, allowedModels: ["mock/model", "sage"] },
    { model: "sage" },
    "LLM_MODEL_NOT_ALLOWED",
    "not allowlisted",
  ],
  [{ allowModelOverride: true, allowedModels: [] }, { model: "model" }, "LLM_MODEL_NOT_ALLOWED", "not allowlisted"],
  [{ allowModelOverride: true }, { model: "nowhere/m" }, "LLM_PROVIDER_UNKNOWN", "models.providers.nowhere.baseUrl"],
  [{ allowModelOverride: true }, { model: "openai/m" }, "missing-provider-auth", "OPENAI_API_KEY"],
  [{}, { messages: [{ role: "tool", content: "" }] }, "LLM_INVALID_INPUT", "messages[0]"],
])("rejects before any request (%#)", async (policy, params, code, expectedText) => {
  const { llm, requests } = await setUp({ policy });
  await expect(llm.complete({ messages, ...params })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(expectedText),
  });
  expect(requests).toEqual([]);
});

test("allows what the policy lists, and checks the subagent policy separately", async () => {
  const policy = { allowAgentIdOverride: true, allowModelOverride: true, allowedModels: ["mock/deep"] };
  const { llm, runtime, choice } = await setUp({ policy }, "ok", "ok");
  expect(await llm.complete({ messages, model: "sage" })).toMatchObject({ model: "deep" });
  expect(await llm.complete({ messages, agentId: "Other" })).toMatchObject({ agentId: "other", model: "quiet" });
  await expect(
    runtime.llm.authorizeModel({ pluginId: "p", section: "subagent" }, { ...choice, provider: "mock" }),
  ).rejects.toThrow("plugins.entries.p.subagent.allowModelOverride");
});

test("binds a context engine to its session's agent", async () => {
  const { runtime } = await setUp({ policy: { allowAgentIdOverride: true } }, "ok");
  const sessionKey = "agent:other:main";
  const { complete } = runtime.llm.forContextEngine({ id: "p" }, { sessionKey });
  expect(await complete({ messages })).toMatchObject({
    model: "quiet",
    audit: { caller: { kind: "context-engine" }, sessionKey },
  });
  await expect(complete({ messages, agentId: "main" })).rejects.toMatchObject({ code: "LLM_AGENT_OVERRIDE_DENIED" });
  await expect(runtime.llm.forContextEngine({ id: "p" }, {}).complete({ messages })).rejects.toMatchObject({
    code: "LLM_AGENT_UNBOUND",
  });
});

test.each([
  [createErrorReply(400), "format"],
  [createErrorReply(402), "billing"],
  [createErrorReply(403), "auth"],
  [createErrorReply(404), "model_not_found"],
  [createErrorReply(529), "overloaded"],
  [(response) => response.write(formatChatChunk({ content: "half" }), () => response.destroy()), "unknown"],
  [(response) => response.end(formatChatChunk({ reasoning_content: "hm" }, "length")), "format"],
])("rejects a failure, and the next request succeeds (%#)", async (failure, reason) => {
  const { llm } = await setUp({}, failure, "back");
  await expect(llm.complete({ messages })).rejects.toMatchObject({ name: "FailoverError", provider: "mock", reason });
  expect((await llm.complete({ messages })).text).toBe("back");
});

test.each([
  { models: { providers: { openai: { baseUrl: `\${UNSET}` } } } },
  { models: { providers: { openai: { apiKey: { source: "env", provider: "default", id: "UNSET" } } } } },
  { agents: { defaults: { model: `\${UNSET}` } } },
  { agents: { entries: { Main: { model: `\${UNSET}` } } } },
])("does not fall back to a vendor's defaults when a setting is unresolved (%#)", async (config) => {
  const { llm } = openRuntime(config, { env: { OPENAI_API_KEY: "k" } });
  await expect(llm.complete({ messages })).rejects.toMatchObject({
    code: "CONFIG_UNRESOLVED",
    message: expect.stringContaining("UNSET"),
  });
});

test("names the cause when nothing listens", async () => {
  const { llm } = await setUp({ provider: { baseUrl: `http://127.0.0.1:${await findFreePort()}/v1` } });
  await expect(llm.complete({ messages })).rejects.toThrow("ECONNREFUSED");
});

test("measures the idle timeout from the last chunk, and closes the connection", async () => {
  const clock = createManualClock();
  let stream = null;
  let text = "";
  const { runtime, choice } = await setUp(
    { clock, provider: { timeoutSeconds: 10 } },
    (response) => (stream = response),
  );
  const [model] = await runtime.llm.resolveModels(choice);
  const outcome = runtime.llm.generate(model, { messages, onText: (delta) => (text += delta) }).catch((error) => error);
  await expect.poll(() => stream).not.toBeNull();
  for (const expected of ["a", "aa"]) {
    await clock.advance(9000);
    stream.write(formatChatChunk({ content: "a" }));
    await expect.poll(() => text).toBe(expected);
  }
  await clock.advance(10_000);
  expect(await outcome).toMatchObject({ reason: "timeout" });
  await expect.poll(() => stream.closed).toBe(true);
});

test("rejects on an abort and on close", async () => {
  const abort = new AbortController();
  const { llm, runtime } = await setUp(
    {},
    () => abort.abort(),
    () => runtime.llm.close(),
  );
  await expect(llm.complete({ messages, signal: abort.signal })).rejects.toMatchObject({ name: "AbortError" });
  await expect(llm.complete({ messages })).rejects.toMatchObject({ code: "LLM_CLOSED" });
});

test("rotates profiles for a turn but not for complete, and tries a rejected one last", async () => {
  const { llm, runtime, choice, requests } = await setUp(
    { provider: { apiKey: undefined } },
    createErrorReply(429),
    createErrorReply(401),
    "ok",
    createErrorReply(500),
  );
  for (const key of ["a", "b", "c"])
    await runtime.modelAuth.profiles.add("main", key, { type: "api_key", provider: "mock", key });
  const [model] = await runtime.llm.resolveModels(choice);
  await expect(llm.complete({ messages })).rejects.toMatchObject({ status: 429 });
  await runtime.llm.generate(model, { messages });
  await expect(runtime.llm.generate(model, { messages })).rejects.toMatchObject({ status: 500 });
  expect(requests.map(({ headers }) => headers.authorization.at(-1))).toEqual(["a", "b", "c", "c"]);
});

test("sends streamParams, the prepared key, and a note for an image that the model cannot read", async () => {
  const { runtime, choice, requests } = await setUp({}, "ok");
  runtime.modelAuth.providers.register({ id: "mock", prepareRuntimeAuth: ({ apiKey }) => ({ apiKey: `${apiKey}-2` }) });
  const [model] = await runtime.llm.resolveModels(choice);
  await runtime.llm.generate(model, {
    messages: [{ role: "user", content: [{ type: "image", data: "AAAA", mimeType: "image/png" }] }],
    streamParams: { topP: 0.5, seed: 1, stop: "END", responseFormat: { type: "json_object" } },
  });
  expect(requests[0]).toMatchObject({
    headers: { authorization: "Bearer secret-key-2" },
    body: {
      top_p: 0.5,
      seed: 1,
      stop: ["END"],
      response_format: { type: "json_object" },
      messages: [{ content: expect.stringContaining("image is left out") }],
    },
  });
});

test("rejects a model override if allowedModels is unresolved", async () => {
  const { llm } = await setUp({ policy: { allowModelOverride: true, allowedModels: [`\${UNSET}`] } }, "ok");
  await expect(llm.complete({ messages, model: "plain" })).rejects.toMatchObject({ code: "CONFIG_UNRESOLVED" });
});

test("a localService without a configured baseUrl accepts only a loopback URL", async () => {
  const { llm } = openRuntime({
    models: { providers: { vllm: { localService: { command: "/no/such/executable" } } } },
  });
  await expect(llm.acquireLocalService({ providerId: "vllm", baseUrl: "https://vllm.test/v1" })).rejects.toMatchObject({
    code: "LLM_SERVICE_URL_MISMATCH",
  });
});
