import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory, describeEngines, runNode } from "@oc/test-kit";
import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, onTestFinished, test, vi } from "vitest";
import { PRIVATE_TEXT, startCollector, startHost, startPricedModel, toTrees } from "./fixtures.ts";

const waitUntil = (check) => vi.waitFor(check, { timeout: 10_000, interval: 10 });
const runTurn = ({ host }, name = "main") =>
  host.runtime.agent.run({ sessionKey: `agent:main:${name}`, prompt: PRIVATE_TEXT });
const CALL_LOOKUP = { toolCalls: [{ name: "lookup", arguments: { query: PRIVATE_TEXT } }] };

describeEngines((engine) => {
  test("one trace covers a message from one host's enqueue to another's delivery, without its text", async () => {
    const [database, collector] = await Promise.all([engine.create(), startCollector()]);
    const { config } = await startPricedModel(CALL_LOOKUP, PRIVATE_TEXT);
    const receiver = await startHost({ config, env: collector.env, database: database.open() });
    const worker = await startHost({ config, env: collector.env, database: database.open() });
    await receiver.queue.enqueue("m1", PRIVATE_TEXT);
    const drain = worker.startDrain();
    await waitUntil(() => expect(worker.replies).toEqual([PRIVATE_TEXT]));
    await drain.stop();
    await Promise.all([receiver.host.close(), worker.host.close()]);

    const spans = collector.listSpans();
    const turn = { "invoke_agent main": ["chat model", "execute_tool lookup", "chat model"] };
    expect(toTrees(spans)).toEqual([
      { "send chat": [{ "process chat": [{ handle_message: [turn, "deliver_reply"] }] }] },
    ]);
    expect(spans.find(({ name }) => name === "chat model").attributes).toMatchObject({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "mock",
      "gen_ai.usage.input_tokens": 10,
      "gen_ai.usage.output_tokens": 2,
      "oc.usage.cost_usd": 30,
    });
    expect(worker.logs.find(({ fields }) => fields.event === "turn").fields.traceId).toBe(spans[0].traceId);
    const tokenUsage = collector.listMetrics().find(({ name }) => name === "gen_ai.client.token.usage");
    expect(tokenUsage.histogram.dataPoints.map(({ sum }) => sum)).toEqual([20, 4]);
    expect(collector.requests.map(({ body }) => body).join()).not.toMatch(/private-text|15550100|mock-secret-key/);
  });

  test("a host that redelivers a reply continues its trace", async () => {
    const [database, collector] = await Promise.all([engine.create(), startCollector()]);
    const { config } = await startPricedModel("reply");
    const deliver = vi.fn().mockRejectedValue(new Error(PRIVATE_TEXT));
    const first = await startHost({ config, env: collector.env, database: database.open(), deliver });
    await first.queue.enqueue("m1", "hello");
    const drain = first.startDrain();
    await waitUntil(() => expect(deliver).toHaveBeenCalled());
    await drain.stop();
    await first.host.close();
    const second = await startHost({ config, env: collector.env, database: database.open() });
    await waitUntil(() => expect(second.replies).toEqual(["reply"]));
    await second.host.close();

    const deliveries = collector.listSpans().filter(({ name }) => name === "deliver_reply");
    expect(deliveries.map(({ attributes }) => attributes["error.type"])).toEqual(["Error", undefined]);
    expect(new Set(collector.listSpans().map(({ traceId }) => traceId)).size).toBe(1);
    expect(collector.requests.map(({ body }) => body).join()).not.toContain(PRIVATE_TEXT);
  });
});

test("messages that wait in one session's queue have separate traces", async () => {
  const collector = await startCollector();
  const { config } = await startPricedModel("one", "two", "three");
  const { host, queue, replies, startDrain } = await startHost({ config, env: collector.env });
  await Promise.all(["m1", "m2", "m3"].map((id) => queue.enqueue(id, id)));
  const drain = startDrain();
  await waitUntil(() => expect(replies).toHaveLength(3));
  await drain.stop();
  await host.close();
  const tree = {
    "send chat": [{ "process chat": [{ handle_message: [{ "invoke_agent main": ["chat model"] }, "deliver_reply"] }] }],
  };
  expect(toTrees(collector.listSpans())).toEqual([tree, tree, tree]);
});

test("a due job has its own trace and reports its lag, and a retried request reports its reason", async () => {
  const collector = await startCollector();
  const { config } = await startPricedModel((response) => response.writeHead(429).end(PRIVATE_TEXT), "done");
  const { host } = await startHost({ config, env: collector.env });
  const { scheduler } = host.runtime.cron;
  const schedule = { kind: "at", at: new Date(Date.now() + 20).toJSON() };
  await scheduler.add({
    name: "job",
    schedule,
    payload: { kind: "agentTurn", message: "Report" },
    delivery: { mode: "none" },
  });
  await waitUntil(async () => expect((await scheduler.listRuns()).total).toBe(1));
  await host.close();
  const spans = collector.listSpans();
  expect(toTrees(spans)).toEqual([{ run_job: [{ "invoke_agent main": ["chat model", "chat model"] }] }]);
  expect(spans[0]).toMatchObject({ status: { code: 2 }, attributes: { "error.type": "rate_limit" } });
  expect(collector.listMetrics().find(({ name }) => name === "oc.scheduler.lag").histogram.dataPoints).toMatchObject([
    { count: 1 },
  ]);
});

test("diagnostics.otel takes precedence over the variables, defaults to protobuf, and applies on reload", async () => {
  const [configured, other] = await Promise.all([startCollector(), startCollector()]);
  const model = await startPricedModel("one", "two");
  const otel = {
    enabled: true,
    endpoint: `${configured.endpoint}/`,
    serviceName: "my-bot",
    headers: { "x-team": "a" },
    metrics: false,
  };
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: other.endpoint,
    OTEL_EXPORTER_OTLP_HEADERS: "x-team=b,x-region=eu%20west",
  };
  const started = await startHost({ config: { ...model.config, diagnostics: { otel } }, env });
  await runTurn(started);
  writeFileSync(
    join(started.stateDir, "openclaw.json"),
    JSON.stringify({ ...model.config, diagnostics: { otel: { ...otel, sampleRate: 0 } } }),
  );
  await waitUntil(() => expect(configured.requests).toHaveLength(1));
  await runTurn(started);
  await started.host.close();

  const headers = { "content-type": "application/x-protobuf", "x-team": "a", "x-region": "eu west" };
  expect(configured.requests).toMatchObject([{ url: "/v1/traces", headers }]);
  expect(configured.requests[0].body.toString()).toMatch(/my-bot.*invoke_agent main/s);
  expect(other.requests).toEqual([]);
});

test.each([
  [{ OTEL_SDK_DISABLED: "TRUE" }, {}, []],
  [{}, { diagnostics: { otel: { enabled: false } } }, []],
  [{ OTEL_TRACES_EXPORTER: "none" }, {}, ["/v1/metrics"]],
  [{ OTEL_TRACES_SAMPLER: "always_off" }, {}, ["/v1/metrics"]],
  [{ OTEL_METRICS_EXPORTER: "prometheus" }, {}, ["/v1/traces"], "OTEL_METRICS_EXPORTER is prometheus"],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, {}, [], "protocol is grpc"],
  [{ OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: "collector:4318" }, {}, ["/v1/metrics"], "http or https URL"],
])("with %j and %j, the collector receives %j", async (env, config, expectedPaths, expectedError = undefined) => {
  const collector = await startCollector();
  const model = await startPricedModel("reply");
  const started = await startHost({ config: { ...model.config, ...config }, env: { ...collector.env, ...env } });
  await runTurn(started);
  await started.host.close();
  expect(collector.requests.map(({ url }) => url)).toEqual(expectedPaths);
  expect(started.logs.find(({ level }) => level === "error")?.message).toEqual(
    expectedError && expect.stringContaining(expectedError),
  );
});

test("a collector's error response is logged without the headers, and fails neither a turn nor close", async () => {
  const collector = await startCollector(401, "Unknown team header-value");
  const env = { ...collector.env, OTEL_EXPORTER_OTLP_HEADERS: "x-team=header-value" };
  const started = await startHost({ config: (await startPricedModel("reply")).config, env });
  expect(started.host.runtime.config.redactor.redactText("x-team=header-value")).toBe("***");
  expect((await runTurn(started)).payloads).toEqual([{ text: "reply" }]);
  await started.host.close();
  expect(started.logs.map(({ message }) => message)).toContain("Cannot export traces: HTTP 401 Unknown team ***");
});

test("a turn that times out is a failure", async () => {
  const collector = await startCollector();
  const { host } = await startHost({ config: (await startPricedModel(() => {})).config, env: collector.env });
  await host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "hello", timeoutMs: 100 });
  await host.close();
  const turn = collector.listSpans().find(({ name }) => name === "invoke_agent main");
  expect(turn).toMatchObject({ status: { code: 2 }, attributes: { "error.type": "timeout" } });
});

test("an embedder's provider receives the spans, under its active span", async () => {
  const exporter = new InMemorySpanExporter();
  trace.setGlobalTracerProvider(new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }));
  context.setGlobalContextManager(new AsyncLocalStorageContextManager());
  onTestFinished(() => trace.disable());
  onTestFinished(() => context.disable());
  const started = await startHost({ config: (await startPricedModel("reply")).config });
  const requestSpan = trace.getTracer("app").startSpan("request");
  await context.with(trace.setSpan(context.active(), requestSpan), () => runTurn(started));
  const [modelCall, turn] = exporter.getFinishedSpans();
  expect(modelCall.parentSpanContext.spanId).toBe(turn.spanContext().spanId);
  expect(turn.parentSpanContext.spanId).toBe(requestSpan.spanContext().spanId);
});

test.each([
  [{}, false],
  [{ OTEL_TRACES_EXPORTER: "otlp", OTEL_TRACES_SAMPLER: "always_off" }, true],
])("with the variables %j, a host imports OpenTelemetry: %s", async (env, expected) => {
  const { config } = await startPricedModel("reply");
  const stateDir = createTempDirectory({ "openclaw.json": { ...config, gateway: { port: 0 } } });
  const script = `
    import { registerHooks } from "node:module";
    let isImported = false;
    registerHooks({ resolve: (name, context, next) => ((isImported ||= name.startsWith("@opentelemetry/")), next(name, context)) });
    const host = await (await import("@oc/host")).createHost({ stateDir: ${JSON.stringify(stateDir)} });
    await host.start();
    await host.runtime.agent.run({ sessionKey: "agent:main:main", prompt: "hello" });
    await host.close();
    console.log(isImported);`;
  const { stdout } = await runNode(["--input-type=module", "--eval", script], { env, cwd: import.meta.dirname });
  expect(stdout).toBe(`${expected}\n`);
});
