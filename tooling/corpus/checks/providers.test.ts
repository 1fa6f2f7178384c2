import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { createHost } from "@oc/host";
import {
  createTempDirectory,
  findExecutable,
  findFreePort,
  reportMissingExecutable,
  startModelServer,
} from "@oc/test-kit";
import { describe, expect, onTestFinished, TestRunner, test, vi } from "vitest";
import { buildTinyModel } from "../../../packages/llm-host/test/tiny-model.ts";

const getPluginPath = (name) => join(import.meta.dirname, "../.plugins/node_modules/@openclaw", name);

/** Starts a host with one plugin. `respond` serves the host's requests in place of the vendor, at its real URL. */
async function startProvider(name, { env = {}, config = {}, respond }) {
  const dns = process.getBuiltinModule("node:dns/promises");
  const lookup = vi.spyOn(dns, "lookup").mockResolvedValue([{ address: "93.184.215.14", family: 4 }]);
  for (const [key, value] of Object.entries(env)) vi.stubEnv(key, value);
  onTestFinished(() => {
    lookup.mockRestore();
    vi.unstubAllEnvs();
  });
  const requests = [];
  async function fetchVendor(url, init) {
    const request = { url: String(url), headers: Object.fromEntries(new Headers(init.headers)), body: init.body };
    requests.push({ ...request, body: typeof init.body === "string" ? JSON.parse(init.body) : init.body });
    const response = await respond(request);
    return response instanceof Response ? response : Response.json(response);
  }
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const host = await createHost({ stateDir, fetch: respond && fetchVendor });
  onTestFinished(host.close);
  const report = await host.load(getPluginPath(name));
  // The reporter builds the table of docs/compatibility.md from this.
  Object.assign(TestRunner.getCurrentTest().meta, { plugin: `@openclaw/${name}`, unsupported: report.unsupported });
  await host.start();
  const runtime = host.runtime.forPlugin({ id: "corpus" });
  const runTurn = (params) =>
    runtime.agent.runEmbeddedAgent({
      sessionId: "s",
      sessionKey: "agent:main:main",
      runId: crypto.randomUUID(),
      workspaceDir: join(stateDir, "workspace"),
      prompt: "ping",
      timeoutMs: 30_000,
      ...params,
    });
  return { runtime, runTurn, report, requests, stateDir };
}

/** Starts a model provider whose vendor lists `models`, and replies `pong`. */
async function startModelProvider(name, env, { config, models = [] } = {}) {
  const model = await startModelServer(...Array(5).fill("pong"));
  const respond = ({ url, body }) =>
    url.includes("/models") ? { data: models } : fetch(model.baseUrl, { method: "POST", body });
  return startProvider(name, { env, config, respond });
}

describe.each([
  ["deepseek-provider", "DEEPSEEK_API_KEY", "https://api.deepseek.com", "deepseek-v4-pro"],
  ["featherless-provider", "FEATHERLESS_API_KEY", "https://api.featherless.ai/v1", "Qwen/Qwen3-32B"],
  ["mistral-provider", "MISTRAL_API_KEY", "https://api.mistral.ai/v1", "mistral-large-latest"],
  ["qwen-provider", "DASHSCOPE_API_KEY", "https://coding-intl.dashscope.aliyuncs.com/v1", "qwen3.5-plus"],
  ["stepfun-provider", "STEPFUN_API_KEY", "https://api.stepfun.ai/v1", "step-3.5-flash"],
  ["venice-provider", "VENICE_API_KEY", "https://api.venice.ai/api/v1", "zai-org-glm-4.7"],
  ["zai-provider", "ZAI_API_KEY", "https://api.z.ai/api/paas/v4", "glm-5.2"],
])("%s", (name, variable, baseUrl, model) => {
  test("runs a turn with only its key", async () => {
    const { report, runTurn, requests } = await startModelProvider(name, { [variable]: "vendor-key" });
    expect(report.unsupported.missing).toEqual([]);
    expect((await runTurn()).payloads).toMatchObject([{ text: "pong" }]);
    expect(requests).toMatchObject([
      { url: `${baseUrl}/chat/completions`, headers: { authorization: "Bearer vendor-key" }, body: { model } },
    ]);
  });
});

test("switches thinking, and prices a completion", async () => {
  const { runTurn, runtime, requests, report } = await startModelProvider("deepseek-provider", {
    DEEPSEEK_API_KEY: "vendor-key",
  });
  await runTurn({ thinkLevel: "off" });
  expect(requests[0].body).toMatchObject({ thinking: { type: "disabled" }, max_tokens: 384_000 });
  expect(requests[0].body).not.toHaveProperty("reasoning_effort");
  await runTurn({ thinkLevel: "xhigh" });
  expect(requests[1].body).toMatchObject({ thinking: { type: "enabled" }, reasoning_effort: "max" });
  expect(requests[1].body.messages.at(-2)).toMatchObject({ role: "assistant", reasoning_content: "" });
  const { usage } = await runtime.llm.complete({ messages: [{ role: "user", content: "ping" }] });
  expect(usage.costUsd).toBeCloseTo((10 * 0.435 + 2 * 0.87) / 1e6, 12);
  expect(report.ignored).toContain("provider deepseek.fetchUsageSnapshot");
});

test("maps thinking levels under an alias", async () => {
  const { runTurn, requests } = await startModelProvider("zai-provider", { ZAI_API_KEY: "vendor-key" });
  await runTurn({ model: "z-ai/glm-5.2", thinkLevel: "off" });
  expect(requests[0].body).toMatchObject({ thinking: { type: "disabled" }, tool_stream: true });
  await runTurn({ model: "zai/glm-5.3", thinkLevel: "medium" });
  expect(requests[1].body).toMatchObject({ model: "glm-5.3", reasoning_effort: "high" });
});

test("sets its thinking fields", async () => {
  const { runTurn, requests } = await startModelProvider("qwen-provider", { QWEN_TOKEN_PLAN_API_KEY: "vendor-key" });
  await runTurn({ model: "qwen-token-plan/qwen3.8-max", thinkLevel: "low" });
  expect(requests[0].body).toMatchObject({ enable_thinking: true, reasoning_effort: "low" });
});

test("discovers an unlisted model once", async () => {
  const models = [{ id: "new-model", model_spec: { availableContextTokens: 64_000, maxCompletionTokens: 1234 } }];
  const { runTurn, requests } = await startModelProvider("venice-provider", { VENICE_API_KEY: "key" }, { models });
  await runTurn({ model: "venice/new-model" });
  await runTurn({ model: "venice/new-model" });
  expect(requests.map(({ url }) => url.split("/").at(-1))).toEqual(["models", "completions", "completions"]);
  expect(requests[0].headers).not.toHaveProperty("authorization");
  expect(requests[1].body.max_completion_tokens).toBe(1234);
  expect(requests[1].body).not.toHaveProperty("stream_options");
});

describe.each([
  ["qwen-provider", "QWEN_API_KEY", "qwen3.6-plus"],
  ["zai-provider", "ZAI_API_KEY", "glm-4.6v"],
])("%s", (name, variable, model) => {
  test("describes an image", async () => {
    const { runtime, stateDir } = await startModelProvider(name, { [variable]: "vendor-key" });
    const { filePath } = await runtime.media.writeQrPngTempFile("hello", { tmpRoot: stateDir, dirPrefix: "qr" });
    expect(await runtime.mediaUnderstanding.describeImageFile({ filePath })).toMatchObject({ text: "pong", model });
  });
});

test("transcribes audio", async () => {
  const env = { MISTRAL_API_KEY: "vendor-key" };
  const { runtime, requests } = await startProvider("mistral-provider", { env, respond: () => ({ text: "hello" }) });
  const filePath = join(createTempDirectory({ "note.mp3": "x".repeat(2000) }), "note.mp3");
  expect(await runtime.mediaUnderstanding.transcribeAudioFile({ filePath })).toMatchObject({ text: "hello" });
  expect(requests[0].url).toBe("https://api.mistral.ai/v1/audio/transcriptions");
  expect(requests[0].body.get("model")).toBe("voxtral-mini-latest");
});

test("describes and generates a video", async () => {
  const responses = {
    completions: { choices: [{ message: { content: "A crab" } }] },
    "video-synthesis": { output: { task_id: "task" } },
    task: { output: { task_status: "SUCCEEDED", video_url: "https://files.example.org/video" } },
    video: new Response("frames", { headers: { "content-type": "video/mp4" } }),
  };
  const respond = ({ url }) => responses[url.split("/").at(-1)];
  const { runtime, requests } = await startProvider("qwen-provider", { env: { QWEN_API_KEY: "vendor-key" }, respond });
  const filePath = join(createTempDirectory({ "clip.mp4": "frames" }), "clip.mp4");
  expect(await runtime.mediaUnderstanding.describeVideoFile({ filePath })).toMatchObject({ text: "A crab" });
  const { videos } = await runtime.videoGeneration.generate({ prompt: "A crab", aspectRatio: "9:16" });
  expect(String(videos[0].buffer)).toBe("frames");
  expect(requests[1].body).toMatchObject({ model: "wan2.6-t2v", parameters: { size: "720*1280" } });
  expect(requests.at(-1).headers).not.toHaveProperty("authorization");
});

test("generates a video", async () => {
  const responses = {
    generations: { id: "task" },
    task: { task_status: "SUCCESS", video_result: [{ url: "https://files.example.org/video" }] },
    video: new Response("frames", { headers: { "content-type": "video/mp4" } }),
  };
  const respond = ({ url }) => responses[url.split("/").at(-1)];
  const { runtime, requests } = await startProvider("zai-provider", { env: { ZAI_API_KEY: "vendor-key" }, respond });
  const { videos } = await runtime.videoGeneration.generate({ prompt: "A crab", aspectRatio: "1:1" });
  expect(String(videos[0].buffer)).toBe("frames");
  expect(requests[0]).toMatchObject({ headers: { authorization: "Bearer vendor-key" }, body: { size: "1024x1024" } });
});

test("searches a self-hosted endpoint, and caches the result", async () => {
  const urls = [];
  const server = createServer(async (request, response) => {
    urls.push(request.url + (await text(request)));
    response.end(JSON.stringify({ web: { results: [{ title: "Lobsters", url: "https://example.org/a" }] } }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const webSearch = { apiKey: "vendor-key", baseUrl: `http://127.0.0.1:${server.address().port}` };
  const config = { plugins: { entries: { brave: { config: { webSearch } } } } };
  const { runtime, report } = await startProvider("brave-plugin", { config });
  expect(report.unsupported.missing).toEqual([]);
  const args = { query: "lobster", freshness: "week" };
  const { result } = await runtime.webSearch.search({ args });
  expect(result.results).toMatchObject([{ title: expect.stringMatching(/UNTRUSTED.*Lobsters/s) }]);
  expect((await runtime.webSearch.search({ args })).result.cached).toBe(true);
  expect(urls).toEqual(["/res/v1/web/search?q=lobster&freshness=pw&count=5"]);
});

test("searches with only its key", async () => {
  const { runtime, report, requests } = await startProvider("perplexity-plugin", {
    env: { PERPLEXITY_API_KEY: "pplx-key" },
    respond: () => ({ results: [{ title: "Lobsters", url: "https://example.org/a", snippet: "Ten legs" }] }),
  });
  expect(report.unsupported.missing).toEqual([]);
  expect(report.ignored).toContain("provider perplexity.resolveRuntimeMetadata");
  const found = await runtime.webSearch.search({ args: { query: "lobster", date_after: "2024-01-05" } });
  expect(found).toMatchObject({ provider: "perplexity", result: { results: [{ siteName: "example.org" }] } });
  expect(requests).toMatchObject([
    { url: "https://api.perplexity.ai/search", body: { query: "lobster", search_after_date_filter: "1/5/2024" } },
  ]);
});

test("speaks with only its key, also as a stream", async () => {
  const { runtime, report, requests } = await startProvider("fish-audio-speech", {
    env: { FISH_API_KEY: "vendor-key" },
    respond: () => new Response("audio", { headers: { "content-type": "audio/mpeg" } }),
  });
  expect(report.unsupported.missing).toEqual([]);
  expect(await runtime.tts.textToSpeech({ text: "hello" })).toMatchObject({ success: true, provider: "fish-audio" });
  expect(requests).toMatchObject([
    { url: "https://api.fish.audio/v1/tts", headers: { authorization: "Bearer vendor-key" }, body: { text: "hello" } },
  ]);
  const { audioStream, release } = await runtime.tts.textToSpeechStream({ text: "hello" });
  expect(await text(audioStream)).toBe("audio");
  await release();
});

const llamaServerPath = findExecutable("llama-server");
if (!llamaServerPath)
  reportMissingExecutable(
    "llama-server",
    "micromamba create -p ~/.cache/oc/llama.cpp -c conda-forge 'llama.cpp=*=cpu*'",
  );

describe.skipIf(!llamaServerPath)("llama-cpp-provider", () => {
  async function prepareLlamaServer() {
    const modelPath = join(createTempDirectory({ "tiny.gguf": buildTinyModel() }), "tiny.gguf");
    const port = await findFreePort();
    const options = `-a tiny --host 127.0.0.1 --port ${port} --chat-template chatml --offline -t 1 -n 8 --temp 0 -np 1 -c 8192`;
    return { modelPath, args: ["-m", modelPath, ...options.split(" ")], baseUrl: `http://127.0.0.1:${port}/v1` };
  }

  const startLlamaProvider = (settings, respond) =>
    startProvider("llama-cpp-provider", {
      respond,
      config: { models: { providers: { "llama-cpp": settings } }, agents: { defaults: { model: "llama-cpp/tiny" } } },
    });

  test("discovers the model of a running llama-server, and runs a turn", async () => {
    const { args, baseUrl } = await prepareLlamaServer();
    const server = spawn(llamaServerPath, args, { stdio: "ignore" });
    onTestFinished(() => void server.kill());
    await expect.poll(() => fetch(`${baseUrl}/models`).then(({ status }) => status), { timeout: 20_000 }).toBe(200);
    const forwardRequest = ({ url, body }) => fetch(url, { method: body ? "POST" : "GET", body });
    const { runTurn, report, requests } = await startLlamaProvider({ baseUrl }, forwardRequest);
    const { payloads } = await runTurn({ thinkLevel: "off" });
    expect(payloads).toMatchObject([{ text: expect.stringMatching(/^[ -~]{6,8}\n/) }]);
    expect(requests.map(({ url }) => url.split("/").at(-1))).toEqual(["models", "props", "completions"]);
    expect(requests[2].body.chat_template_kwargs).toMatchObject({ enable_thinking: false });
    expect(report.unsupported.missing).toEqual([]);
    expect(report.warnings).toEqual([expect.stringContaining("registerEmbeddingProvider")]);
  });

  test("runs a turn on a llama-server that the host starts", async () => {
    const { args, baseUrl, modelPath } = await prepareLlamaServer();
    const models = [{ id: "tiny", params: { modelPath } }];
    const { runTurn } = await startLlamaProvider({ baseUrl, models, localService: { command: llamaServerPath, args } });
    expect((await runTurn()).payloads).toMatchObject([{ text: expect.stringMatching(/^[ -~]{6,8}\n/) }]);
  });
});
