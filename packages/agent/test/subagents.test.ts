import { createManualClock } from "@oc/core";
import { expect, test, vi } from "vitest";
import {
  createErrorReply,
  createPendingReply,
  createTextResult,
  createTool,
  createToolCallReply,
  getRoles,
  plugin,
  setUp,
} from "./setup.ts";

const sessionKey = "agent:main:subagent:job";
const job = { sessionKey, message: "work" };

test("accepts a key once in 5 minutes, and keeps the outcome for 10", async () => {
  const clock = createManualClock();
  const { api, model, runtime: host } = await setUp(["done", createErrorReply(402)], { clock });
  const { run, waitForRun, getSessionMessages } = api.subagent;
  const keyed = { ...job, idempotencyKey: "k" };
  const runtime = { harness: "openclaw", provider: "mock", model: "model" };
  expect(await Promise.all([run(keyed), run(keyed)])).toEqual([{ runId: "k", runtime }, { runId: "k" }]);
  await expect(host.forPlugin({ id: "other" }).subagent.run(keyed)).rejects.toThrow("Another caller");
  expect(await waitForRun({ runId: "k" })).toEqual({ status: "ok" });
  expect(await waitForRun({ runId: "k", timeoutMs: 0 })).toEqual({ status: "ok" });
  expect(getRoles((await getSessionMessages({ sessionKey })).messages)).toEqual(["user", "assistant"]);
  expect(getRoles((await getSessionMessages({ sessionKey, limit: 0 })).messages)).toEqual(["assistant"]);
  expect(await getSessionMessages({ sessionKey: "nobody" })).toEqual({ messages: [] });
  expect(model.requests.length).toBe(1);

  await clock.advance(5 * 60_000);
  await run(keyed);
  expect(await waitForRun({ runId: "k" })).toEqual({ status: "error", error: expect.stringContaining("HTTP 402") });
  await clock.advance(10 * 60_000);
  expect(await waitForRun({ runId: "k" })).toEqual({ status: "timeout" });
});

test("a run continues after a wait times out, is listed as a task, and stops when that is cancelled", async () => {
  const pending = createPendingReply();
  const { api, agent } = await setUp([pending.reply]);
  const ended = createPendingReply();
  agent.hooks.register(plugin, "subagent_ended", ended.reply);
  const { runId } = await api.subagent.run(job);
  await pending.invoked;
  expect(await api.subagent.waitForRun({ runId, timeoutMs: 1 })).toEqual({ status: "timeout" });
  const tasks = api.tasks.runs.bindSession({ sessionKey: "agent:main:main" });
  await vi.waitFor(() => expect(tasks.list()).toMatchObject([{ runId, status: "running" }]));
  expect(await tasks.cancel({ taskId: tasks.list()[0].id })).toMatchObject({ cancelled: true });
  expect(await ended.invoked).toMatchObject({ runId, targetSessionKey: sessionKey, outcome: "killed" });
});

test("a tool can run a subagent and wait for it, which becomes its session's task", async () => {
  const { api, agent, runAgent, getSentMessages } = await setUp([createToolCallReply("delegate"), "inner", "outer"]);
  const delegate = async () => createTextResult((await api.subagent.waitForRun(await api.subagent.run(job))).status);
  agent.tools.register(plugin, createTool("delegate", delegate));
  await runAgent();
  expect(getSentMessages().at(-1).content).toBe("ok");
  await vi.waitFor(() =>
    expect(api.tasks.runs.bindSession({ sessionKey: "agent:main:s" }).list()).toMatchObject([{ status: "succeeded" }]),
  );
});

test("checks overrides and extra tools before anything starts", async () => {
  const config = {
    plugins: { entries: { plugin: { subagent: { allowModelOverride: true, allowedModels: ["mock/b"] } } } },
  };
  const { runtime, api, agent, getToolNames, model } = await setUp(["ok"], { config });
  agent.tools.register(plugin, createTool("mine", createTextResult), { optional: true });
  const other = runtime.forPlugin({ id: "other" }).subagent;
  await expect(other.run({ ...job, model: "mock/b" })).rejects.toMatchObject({ code: "LLM_MODEL_OVERRIDE_DENIED" });
  await expect(api.subagent.run({ ...job, model: "mock/c" })).rejects.toMatchObject({ code: "LLM_MODEL_NOT_ALLOWED" });
  for (const name of ["mine", "exec", "*"])
    await expect(other.run({ ...job, toolsAlsoAllow: [name] })).rejects.toMatchObject({ code: "TOOL_NOT_OWNED" });
  expect(await runtime.sessions.list()).toEqual([]);
  await api.subagent.waitForRun(await api.subagent.run({ ...job, model: "mock/b", toolsAlsoAllow: ["mine"] }));
  expect(getToolNames()).toEqual(["mine"]);
  expect(model.requests[0].body.model).toBe("b");
});

test("only its creator deletes a session, including its queued runs", async () => {
  const pending = createPendingReply();
  const { runtime, api } = await setUp([pending.reply]);
  const other = runtime.forPlugin({ id: "other" }).subagent;
  const runs = [await api.subagent.run(job), await other.run(job)];
  await pending.invoked;
  await expect(other.deleteSession(job)).rejects.toMatchObject({
    name: "GatewayClientRequestError",
    code: "INVALID_REQUEST",
  });
  await api.subagent.deleteSession(job);
  expect(await Promise.all(runs.map(other.waitForRun))).toMatchObject([{ status: "error" }, { status: "error" }]);
  expect(await runtime.sessions.list()).toEqual([]);
  expect(await other.deleteSession(job)).toBeUndefined();
  await runtime.close();
  await expect(other.run(job)).rejects.toMatchObject({ code: "OPENCLAW_SUBAGENT_RUNTIME_REQUEST_SCOPE" });
});

test("delivers a reply only with deliver: true", async () => {
  const { agent, delivered } = (await setUp(["quiet", "loud"])).createAgentWithDelivery();
  const { run, waitForRun } = agent.subagents.forPlugin(plugin);
  for (const deliver of [false, true]) await waitForRun(await run({ ...job, deliver }));
  expect(delivered).toEqual([[sessionKey, "loud"]]);
});
