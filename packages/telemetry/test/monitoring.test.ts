import { join } from "node:path";
import { openSqlite } from "@oc/db";
import { createTelemetry } from "@oc/telemetry";
import { createTempDirectory, describeEngines, repositoryRoot, runNode } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { startHost, startPricedModel } from "./fixtures.ts";

const GATEWAY = { port: 0, auth: { token: "gateway-secret-token" } };
const WITH_TOKEN = { headers: { authorization: "Bearer gateway-secret-token" } };

const fetchPath = ({ host }, path, options = undefined) =>
  fetch(`http://127.0.0.1:${host.gatewayPort()}${path}`, options);
const runCli = (env, ...args) => runNode([join(repositoryRoot, "packages/cli/src/main.ts"), ...args], { env });

test("the probes need no token, and /readyz follows the database and the shutdown", async () => {
  const db = openSqlite(":memory:");
  let isAvailable = true;
  const database = { ...db, run: (...args) => (isAvailable ? db.run(...args) : Promise.reject(new Error("down"))) };
  const started = await startHost({ config: { gateway: GATEWAY }, database });
  const probe = async (path) => {
    const response = await fetchPath(started, path);
    return `${response.status} ${(await response.json()).status}`;
  };
  expect(await probe("/readyz")).toBe("200 ready");
  isAvailable = false;
  expect(await probe("/readyz")).toBe("503 database-unavailable");
  expect(await probe("/healthz")).toBe("200 live");
  isAvailable = true;
  let whileStopping = "";
  started.host.runtime.agent.hooks.register({ id: "chat" }, "gateway_stop", async () => {
    whileStopping = await probe("/readyz");
  });
  await started.host.close();
  expect(whileStopping).toBe("503 stopping");
});

test("a plugin's route replaces a probe with the same path, and its prefix route does not", async () => {
  const started = await startHost({ config: { gateway: GATEWAY } });
  const { registerHttpRoute } = started.host.runtime.gateway;
  const handler = (_request, response) => response.end("plugin");
  registerHttpRoute({ id: "chat" }, { path: "/", match: "prefix", auth: "plugin", handler });
  registerHttpRoute({ id: "chat" }, { path: "/healthz", auth: "plugin", handler });
  expect(await (await fetchPath(started, "/healthz")).text()).toBe("plugin");
  expect(await (await fetchPath(started, "/readyz")).json()).toEqual({ ok: true, status: "ready" });
});

test("/metrics needs the token, and reports tokens, queues and retries", async () => {
  const { config } = await startPricedModel("reply");
  const started = await startHost({ config: { ...config, gateway: GATEWAY } });
  const { host, queue, startDrain } = started;
  expect((await fetchPath(started, "/metrics")).status).toBe(401);
  const scrape = async () => (await fetchPath(started, "/metrics", WITH_TOKEN)).text();
  await queue.enqueue("dead", "text");
  await queue.fail(await queue.claim("dead"), { reason: "invalid" });
  await queue.enqueue("m1", "hello", { receivedAt: Date.now() - 90_000 });
  await queue.release(await queue.claim("m1"), { releasedAt: Date.now() - 60_000 });
  const before = await scrape();
  expect(before).toMatch(/^oc_ingress_events{.*oc_state="pending".*} 1$/m);
  expect(before).toMatch(/^oc_ingress_events{.*oc_state="failed".*} 1$/m);
  expect(before).toMatch(/^oc_ingress_oldest_pending_age{.*} 9\d(\.\d+)?$/m);

  startDrain();
  await vi.waitFor(async () => expect(await scrape()).toMatch(/^oc_ingress_retries_total{.*} 1$/m), 5000);
  const after = await scrape();
  expect(after).toMatch(/^gen_ai_client_token_usage_sum{.*gen_ai_token_type="input".*} 10$/m);
  expect(after).toMatch(/^oc_model_cost_total{.*} 30$/m);
  expect(after).toMatch(/^nodejs_eventloop_delay_max/m);
  await host.close();
});

test("a scrape has the other metrics while the database hangs", async () => {
  const telemetry = createTelemetry({ env: {}, readState: () => new Promise(() => {}) });
  onTestFinished(telemetry.close);
  expect(await telemetry.renderMetrics()).toMatch(/^nodejs_eventloop_delay_max/m);
});

test("usage includes summaries, and attributes images and video to the calling plugin", async () => {
  const usageMetadata = { promptTokenCount: 300, candidatesTokenCount: 4 };
  const candidates = [{ content: { role: "model", parts: [{ text: "A cat" }] }, finishReason: "STOP" }];
  const sendGeminiReply = (response) => response.end(JSON.stringify({ candidates, usageMetadata }));
  const { config, baseUrl } = await startPricedModel(sendGeminiReply, "A dog", "one", "two", "three", "summary");
  config.agents.defaults.compaction = { keepRecentTokens: 1 };
  const { providers } = config.models;
  providers.mock.models.push({ id: "vision", input: ["text", "image"] });
  providers.google = { baseUrl, apiKey: "key", models: [{ id: "video", cost: { input: 1e6, output: 1e7 } }] };
  config.tools = { media: { models: [{ provider: "google", model: "video", capabilities: ["video"] }] } };
  const { host, runtime } = await startHost({ config });
  const filePath = join(createTempDirectory({ "a.mp4": Buffer.from("\0\0\0\x18ftypisom\0\0\0\0isommp42") }), "a.mp4");
  await runtime.mediaUnderstanding.describeVideoFile({ filePath });
  await runtime.mediaUnderstanding.extractStructuredWithModel({
    provider: "mock",
    model: "vision",
    instructions: "Describe",
    input: [{ type: "image", buffer: Buffer.from("image"), mime: "image/png" }],
    jsonMode: false,
  });
  const sessionKey = "agent:main:main";
  for (const prompt of ["first", "second", "third"]) await host.runtime.agent.run({ sessionKey, prompt });
  expect(await host.runtime.agent.compactSession({ sessionKey })).toMatchObject({ compacted: true });

  expect(await host.runtime.usage.list()).toMatchObject([
    { model: "google/video", pluginId: "chat", inputTokens: 300, outputTokens: 4, costUsd: 340 },
    { model: "mock/model", pluginId: "", callCount: 4 },
    { model: "mock/vision", pluginId: "chat", callCount: 1 },
  ]);
});

test("each turn logs one line, also when it fails", async () => {
  const { config } = await startPricedModel({ toolCalls: [{ name: "lookup", arguments: {} }] }, "reply");
  const { host, logs } = await startHost({ config });
  const runTurn = (runId) => host.runtime.agent.run({ runId, sessionKey: "agent:main:main", prompt: "hello" });
  await runTurn("first");
  await expect(runTurn("second")).rejects.toThrow("unscripted");
  const [completed, failed, ...others] = logs.filter(({ fields }) => fields.event === "turn");
  expect(completed.message).toMatch(
    /^Turn first of agent:main:main: completed after \d+ ms, mock\/model, 20 input and 4 output tokens, \$60.0000$/,
  );
  expect(completed.fields).toMatchObject({
    runId: "first",
    agentId: "main",
    model: "mock/model",
    inputTokens: 20,
    outputTokens: 4,
    costUsd: 60,
  });
  expect(failed.fields).toMatchObject({ runId: "second", model: "mock/model", outcome: "failed" });
  expect(others).toEqual([]);
});

describeEngines((engine) => {
  test("usage is summed over hosts, by plugin, for turns, subagents, harnesses and llm.complete", async () => {
    const database = await engine.create();
    const { config } = await startPricedModel("one", "two", "three");
    const first = await startHost({ config, database: database.open() });
    const second = await startHost({ config, database: database.open() });
    await first.host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "hello" });
    await first.runtime.llm.complete({ messages: [{ role: "user", content: "hello" }] });
    const { subagent } = second.runtime;
    await subagent.waitForRun(await subagent.run({ sessionKey: "agent:main:subagent:1", message: "hello" }));
    const lastAssistant = { usage: { input: 5, output: 0, cacheRead: 7, cacheWrite: 0, total: 12 } };
    const harness = {
      id: "other",
      label: "Other",
      supports: () => ({ supported: true }),
      runAttempt: () => ({ terminal: { kind: "ok" }, assistantTexts: ["four"], lastAssistant }),
    };
    second.host.runtime.agent.harnesses.registerHarness({ id: "chat" }, harness);
    await second.host.runtime.agent.run({ sessionKey: "agent:main:other", prompt: "hello", agentHarnessId: "other" });
    await first.host.close();

    expect(await second.host.runtime.usage.list()).toMatchObject([
      {
        model: "mock/model",
        agentId: "main",
        pluginId: "",
        callCount: 2,
        inputTokens: 15,
        cacheReadTokens: 7,
        costUsd: 35,
      },
      { model: "mock/model", agentId: "main", pluginId: "chat", callCount: 2, outputTokens: 4, costUsd: 60 },
    ]);
  });
});

test("oc status shows a host with its queue and running turn, and oc usage its cost", { timeout: 60_000 }, async () => {
  const request = Promise.withResolvers();
  const { config } = await startPricedModel("one", request.resolve);
  const { host, runtime, queue, stateDir } = await startHost({ config });
  const env = { OPENCLAW_STATE_DIR: stateDir, HOME: createTempDirectory() };
  const readJson = async (...args) => JSON.parse((await runCli(env, ...args, "--json")).stdout);
  await runtime.llm.complete({ messages: [{ role: "user", content: "hello" }] });
  await queue.enqueue("m1", "hello");
  const turn = host.runtime.agent.run({ runId: "slow", sessionKey: "agent:main:main", prompt: "hello" });
  await request.promise;

  const expectedHost = { pid: process.pid, channels: [{ channel: "chat" }], turns: [{ runId: "slow" }] };
  const expectedStatus = { hosts: [expectedHost], queues: [{ channelId: "chat", pending: 1 }] };
  await vi.waitFor(async () => expect(await readJson("status")).toMatchObject(expectedStatus), 30_000);
  expect((await runCli(env, "status")).stdout).toMatch(/slow .* agent:main:main/);
  await host.close();
  await turn;
  expect((await readJson("status")).hosts).toEqual([]);
  expect(await readJson("usage", "--by", "plugin")).toMatchObject({
    groups: [{ pluginId: "chat", costUsd: 30 }],
    total: { callCount: 1 },
  });
  expect((await runCli(env, "usage")).stdout).toMatch(/mock\/model +main +chat +1 +10 +0 +0 +2 +\$30\.0000/);
  expect((await runCli(env, "usage", "--by", "week")).stderr).toContain("--by must list");
});
