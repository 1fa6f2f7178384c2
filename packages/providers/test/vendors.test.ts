import { createManualClock } from "@oc/core";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory } from "@oc/test-kit";
import { getResponse, HttpResponse, http } from "msw";
import { describe, expect, onTestFinished, test } from "vitest";
import { anthropic, chat, google, responses } from "./wire.ts";

const PIXELS = "iVBORw0KGgo=";
const image = { type: "image", data: PIXELS, mimeType: "image/png" };
const createEventStreamResponse = (body) =>
  new HttpResponse(body, { headers: { "content-type": "text/event-stream" } });

/** The runtime's only `fetch` calls msw's handlers, and never the network. */
function setUp(vendor, ...script) {
  const requests = [];
  const handler = http.post(vendor.url, async ({ request }) => {
    requests.push({ headers: Object.fromEntries(request.headers), body: await request.json() });
    const reply = script.shift();
    return Array.isArray(reply) ? createEventStreamResponse(reply.join("")) : reply;
  });
  const fetch = async (url, init) =>
    (await getResponse([handler], new Request(url, init))) ?? Promise.reject(new Error(`Unexpected ${url}`));
  const clock = createManualClock();
  const stateDir = createTempDirectory({ "openclaw.json": vendor.config ?? {} });
  const runtime = createRuntime({ stateDir, env: vendor.env, fetch, clock });
  onTestFinished(runtime.close);
  const { llm, agent } = runtime.forPlugin({ id: "plugin" });
  return {
    runtime,
    requests,
    clock,
    complete: (overrides?) => llm.complete({ messages: [{ role: "user", content: "hi" }], ...overrides }),
    turn: () =>
      agent.runEmbeddedAgent({ sessionId: "s", runId: "r", workspaceDir: stateDir, prompt: "hi", timeoutMs: 1e6 }),
    async generate(request) {
      const [model] = await runtime.llm.resolveModels({ config: runtime.config.current(), agentId: "main" });
      return runtime.llm.generate(model, { messages: [{ role: "user", content: "hi" }], ...request });
    },
  };
}

test.each([chat, responses])("the turns of a session have one prompt_cache_key on $name", async (vendor) => {
  const { turn, complete, requests } = setUp(vendor, vendor.text("a"), vendor.text("b"), vendor.text("c"));
  await turn();
  await turn();
  await complete();
  const [first, ...others] = requests.map(({ body }) => body.prompt_cache_key);
  expect(first).toMatch(/^[\w-]{43}$/);
  expect(others).toEqual([first, undefined]);
});

test.each([
  ["anthropic/claude", { type: "ephemeral" }],
  ["other/model", undefined],
])("a turn with OpenRouter's model %s has the cache_control %j", async (model, cacheControl) => {
  const baseUrl = "https://openrouter.ai/api/v1";
  const config = {
    models: { providers: { router: { baseUrl, api: "openai-completions", apiKey: "key" } } },
    agents: { defaults: { model: `router/${model}` } },
  };
  const { turn, requests } = setUp({ config, env: {}, url: `${baseUrl}/chat/completions` }, chat.text("a"));
  await turn();
  expect(requests[0].body.cache_control).toEqual(cacheControl);
  expect(requests[0].body).not.toHaveProperty("prompt_cache_key");
});

describe.each([chat, responses, anthropic, google])("$name", (vendor) => {
  test("replies with only its key set", async () => {
    const { complete, requests } = setUp(vendor, vendor.text("Hello"));
    expect(await complete()).toMatchObject({
      text: "Hello",
      usage: { inputTokens: 6, cacheReadTokens: 4, outputTokens: 2, totalTokens: 12 },
    });
    expect(requests).toMatchObject([{ headers: vendor.keyHeader }]);
  });

  test("streams reasoning separately from text, and sends a user's image", async () => {
    const { generate, requests } = setUp(vendor, vendor.toolCall());
    const received = { text: "", thinking: "" };
    const reply = await generate({
      messages: [{ role: "user", content: [image] }],
      onText: (delta) => (received.text += delta),
      onThinking: (delta) => (received.thinking += delta),
    });
    expect(received).toEqual({ text: "", thinking: "Let me look" });
    expect(reply.stopReason).toBe("toolUse");
    expect(reply.content.at(-1)).toMatchObject({ type: "toolCall", name: "photo", arguments: { of: "cat" } });
    expect(JSON.stringify(requests[0].body)).toContain(PIXELS);
  });

  test.each([
    [401, "auth"],
    [429, "rate_limit"],
    [500, "server_error"],
  ])("rejects HTTP %i after one request, without the key", async (status, reason) => {
    const errorResponse = HttpResponse.json(vendor.errorBody("No good: secret-key"), { status });
    const { complete, requests } = setUp(vendor, errorResponse);
    const message = expect.stringMatching(/No good: \*\*\*$/);
    await expect(complete()).rejects.toMatchObject({ code: "LLM_REQUEST_FAILED", status, reason, message });
    expect(requests).toHaveLength(1);
  });

  test("rejects a stream that is truncated anywhere before its finish frame", async () => {
    const allFrames = vendor.text("Half");
    const finishIndex = allFrames.findIndex((frame) => /"stop"|"STOP"|end_turn|response.completed/.test(frame));
    const truncatedStreams = Array.from({ length: finishIndex + 1 }, (_, length) => allFrames.slice(0, length));
    const { complete } = setUp(vendor, ...truncatedStreams);
    for (const _ of truncatedStreams) await expect(complete()).rejects.toMatchObject({ name: "FailoverError" });
  });

  test("rejects an error frame, a filtered reply and a web page", async () => {
    const broken = [...vendor.text("Half").slice(0, vendor === google ? 1 : -3), ...vendor.errorFrame];
    const { complete } = setUp(vendor, broken, vendor.filtered(), HttpResponse.html("<p>Sign in to the Wi-Fi</p>"));
    await expect(complete()).rejects.toMatchObject({ reason: vendor.errorFrameReason });
    await expect(complete()).rejects.toThrow(/with the reason (content_filter|refusal|SAFETY)/);
    await expect(complete()).rejects.toMatchObject({ name: "FailoverError" });
  });

  test("rejects after the idle timeout", async () => {
    const { complete, clock, requests } = setUp(vendor, createEventStreamResponse(new ReadableStream()));
    const outcome = complete().catch((error) => error);
    await expect.poll(() => requests.length).toBe(1);
    await clock.advance(120_000);
    expect(await outcome).toMatchObject({ code: "LLM_REQUEST_FAILED", reason: "timeout" });
  });
});

/** The request of a second turn, whose history has come out of the transcript. */
async function getReplayedRequest(vendor) {
  const { runtime, turn, requests } = setUp(vendor, vendor.toolCall(), vendor.text("A cat"), vendor.text("Bye"));
  const execute = async () => ({ content: [{ type: "text", text: "taken" }, image] });
  const parameters = { type: "object", properties: { of: { type: "string" } } };
  runtime.agent.tools.register({ id: "plugin" }, { name: "photo", description: "Takes one", parameters, execute });
  expect((await turn()).payloads).toEqual([{ text: "A cat" }]);
  await turn();
  return requests[2].body;
}

describe("signatures and a tool's image come back from the transcript", () => {
  test("anthropic", async () => {
    expect((await getReplayedRequest(anthropic)).messages.slice(1, 3)).toMatchObject([
      {
        content: [
          { type: "thinking", thinking: "Let me look", signature: "SIGNATURE" },
          { type: "redacted_thinking", data: "REDACTED" },
          { type: "tool_use", id: "call_1", input: { of: "cat" } },
        ],
      },
      { content: [{ tool_use_id: "call_1", content: [{ text: "taken" }, { source: { data: PIXELS } }] }] },
    ]);
  });

  test("openai", async () => {
    const { input, ...body } = await getReplayedRequest(responses);
    expect(body).toMatchObject({ store: false, include: ["reasoning.encrypted_content"] });
    expect(input.slice(2, 5)).toMatchObject([
      { type: "reasoning", encrypted_content: "SIGNATURE", summary: [{ text: "Let me look" }] },
      { type: "function_call", call_id: "call_1", arguments: '{"of":"cat"}' },
      { call_id: "call_1", output: [{ text: "taken" }, { image_url: `data:image/png;base64,${PIXELS}` }] },
    ]);
  });

  test("google", async () => {
    const [, call, result] = (await getReplayedRequest(google)).contents;
    expect(call.parts.at(-1)).toMatchObject({ functionCall: { name: "photo" }, thoughtSignature: "SIGNATURE" });
    expect(result.parts).toMatchObject([{ functionResponse: { parts: [{ inlineData: { data: PIXELS } }] } }]);
  });

  test("chat completions", async () => {
    expect((await getReplayedRequest(chat)).messages.slice(2, 5)).toMatchObject([
      { reasoning_content: "Let me look", tool_calls: [{ id: "call_1" }] },
      { role: "tool", content: "taken" },
      { role: "user", content: [{ type: "text" }, { image_url: { url: `data:image/png;base64,${PIXELS}` } }] },
    ]);
  });
});

test("omits signed reasoning whose text has changed", async () => {
  const { generate, requests } = setUp(anthropic, anthropic.toolCall(), anthropic.text("Fine"));
  const reply = await generate({});
  reply.content[0].thinking = "Let me ***";
  await generate({ messages: [{ role: "user", content: "hi" }, reply] });
  expect(requests[1].body.messages[1].content).toMatchObject([{ type: "tool_use" }]);
});

test("converts another model's history to a valid request", async () => {
  const { generate, requests } = setUp(anthropic, anthropic.text("Fine"));
  const signature = JSON.stringify({ anthropic: { signature: "SIGNATURE" } });
  const content = [
    { type: "thinking", thinking: "Hm", signature },
    { type: "text", text: "" },
    { type: "toolCall", id: "functions.photo:0", name: "photo", arguments: "{oops" },
  ];
  const result = { role: "toolResult", toolCallId: "functions.photo:0", toolName: "photo", content: [], isError: true };
  await generate({
    messages: [{ role: "user", content: "hi" }, { role: "assistant", model: "other", content }, result],
  });
  expect(requests[0].body.messages.slice(1)).toMatchObject([
    { content: [{ type: "tool_use", id: "functions_photo_0", input: {} }] },
    { content: [{ tool_use_id: "functions_photo_0", is_error: true }] },
  ]);
});

test.each([
  [responses, { reasoning: { effort: "high" } }],
  [anthropic, { thinking: { type: "adaptive" }, output_config: { effort: "high" } }],
  [google, { generationConfig: { thinkingConfig: { thinkingLevel: "high", includeThoughts: true } } }],
])("sends a thinking level in the vendor's form (%#)", async (vendor, body) => {
  const { complete, requests } = setUp(vendor, vendor.text("Hello"));
  await complete({ reasoning: "high" });
  expect(requests[0].body).toMatchObject(body);
});

test.each([
  [responses, { reasoning: { effort: "none" } }],
  [anthropic, { output_config: { effort: "low" } }],
  [google, { generationConfig: { thinkingConfig: { thinkingLevel: expect.stringMatching(/minimal|low/) } } }],
])("the level off selects the lowest setting of a vendor's default model (%#)", async (vendor, body) => {
  const { turn, requests } = setUp(vendor, vendor.text("Hello"));
  await turn();
  expect(requests[0].body).toMatchObject(body);
});

test("the level off sends nothing to a custom provider", async () => {
  const home = { baseUrl: "http://127.0.0.1:1", api: "anthropic-messages" };
  const config = { models: { providers: { home } }, agents: { defaults: { model: "home/m" } } };
  const { turn, requests } = setUp({ config, url: `${home.baseUrl}/v1/messages` }, anthropic.text("Hello"));
  await turn();
  expect(requests[0].body).not.toHaveProperty("thinking");
});

test.each([
  [google, 400, google.errorBody("API key not valid", [{ reason: "API_KEY_INVALID" }]), "auth"],
  [responses, 429, responses.errorBody("You exceeded your current quota", "insufficient_quota"), "billing"],
])("classifies an error by its body when the status is misleading (%#)", async (vendor, status, body, reason) => {
  await expect(setUp(vendor, HttpResponse.json(body, { status })).complete()).rejects.toMatchObject({ status, reason });
});

test("sends Anthropic's OAuth token as a bearer token", async () => {
  const { complete, requests } = setUp({ ...anthropic, env: { ANTHROPIC_OAUTH_TOKEN: "t" } }, anthropic.text("Hello"));
  await complete();
  expect(requests[0].headers).toMatchObject({ authorization: "Bearer t" });
  expect(requests[0].headers).not.toHaveProperty("x-api-key");
});

test.each([
  [
    "ollama",
    { text: (content) => [JSON.stringify({ message: { content }, done: true })] },
    "/api/chat",
    { options: { num_predict: 5 } },
  ],
  ["openai-responses", responses, "/responses", { max_output_tokens: 5 }],
  ["anthropic-messages", anthropic, "/v1/messages", { max_tokens: 5 }],
])("sends no key to a local %s server", async (api, vendor, path, body) => {
  const baseUrl = "http://127.0.0.1:11434";
  const config = { models: { providers: { home: { baseUrl, api } } }, agents: { defaults: { model: "home/m" } } };
  const { complete, requests } = setUp({ ...vendor, config, url: baseUrl + path }, vendor.text("Hello"));
  await complete({ maxTokens: 5 });
  expect(requests[0].body).toMatchObject(body);
  expect(requests[0].headers.authorization || requests[0].headers["x-api-key"]).toBeFalsy();
});

test("detects Anthropic's OAuth token by its prefix", async () => {
  const env = { ANTHROPIC_API_KEY: "sk-ant-oat01-t" };
  const { complete, requests } = setUp({ ...anthropic, env }, anthropic.text("Hello"));
  await complete();
  const [{ headers }] = requests;
  expect(headers.authorization).toBe("Bearer sk-ant-oat01-t");
  expect(headers["x-api-key"]).toBeUndefined();
  expect(headers["anthropic-beta"]).toContain("oauth-2025-04-20");
});
