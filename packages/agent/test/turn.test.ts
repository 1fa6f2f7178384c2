import { createManualClock } from "@oc/core";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import {
  createErrorReply,
  createPendingReply,
  createTextResult,
  createTool,
  createToolCallReply,
  getContents,
  getRoles,
  plugin,
  SESSION_KEY,
  setUp,
} from "./setup.ts";

test("numbers a run's events without gaps, redacts secrets in them, and ends once", async () => {
  const { agent, api, runAgent, events } = await setUp([
    { text: "wait", ...createToolCallReply("log_in", { password: "pw" }) },
    "all done",
  ]);
  agent.tools.register(
    plugin,
    createTool(
      "log_in",
      (_id, _args, _signal, onUpdate) => onUpdate(createTextResult("half")) ?? createTextResult("in"),
    ),
  );
  api.events.onAgentEvent(() => Promise.reject(new Error("a bad listener")));
  const blocks = [];
  const result = await runAgent({ onBlockReply: (block) => blocks.push(block.text), onPartialReply: JSON.parse });

  expect(result).toMatchObject({
    payloads: [{ text: "all done" }],
    meta: {
      toolSummary: { calls: 1, tools: ["log_in"], failures: 0 },
      agentMeta: {
        agentHarnessId: "openclaw",
        usage: { input: 20, output: 4, total: 24 },
        lastCallUsage: { total: 12 },
      },
    },
  });
  expect(blocks).toEqual(["wait", "all done"]);
  expect(events.map(({ stream, data }) => data.phase ?? data.text ?? stream)).toEqual([
    ...["start", "wait", "usage", "start", "update", "result", "all", "all done", "usage", "end"],
  ]);
  expect(events.map(({ seq, sessionKey }) => [seq, sessionKey])).toEqual(
    events.map((_, index) => [index + 1, SESSION_KEY]),
  );
  expect(events[3].data.args).toEqual({ password: "***" });
});

test("neither streams nor returns NO_REPLY", async () => {
  const { runAgent, events } = await setUp(["NO_REPLY", "NO"]);
  expect((await runAgent()).payloads).toEqual([]);
  await runAgent();
  expect(events.flatMap(({ data }) => data.delta ?? [])).toEqual(["NO"]);
});

test("builds the system prompt from the workspace, within its limits", async () => {
  const workspaceDir = createTempDirectory({ "AGENTS.md": "\uFEFFBe kind.", "SOUL.md": "雪".repeat(50_000) });
  const { runAgent, getSystemPrompt } = await setUp(["a", "b"]);
  await runAgent({ workspaceDir, extraSystemPrompt: "Extra." });
  expect(getSystemPrompt()).toMatch(
    /## AGENTS.md\n\nBe kind.\n\n## SOUL.md\n\n雪{15000}\n\[The middle of this file is omitted.\]\n雪{5000}\n\nExtra.$/,
  );
  await runAgent({ workspaceDir, bootstrapContextMode: "lightweight" });
  expect(getSystemPrompt()).not.toContain("Be kind");
});

const failures = [
  ["401", createErrorReply(401), "auth"],
  ["404", createErrorReply(404), "model_not_found"],
];

test.each(failures)(
  "rejects with a code or falls back after %s, and the next turn succeeds",
  async (_, failure, reason) => {
    const { runAgent, events, model, readStoredMessages } = await setUp([failure, failure, "spare", "back"]);
    await expect(runAgent()).rejects.toMatchObject({ name: "FailoverError", code: "LLM_REQUEST_FAILED", reason });
    expect(events.at(-1).data.phase).toBe("error");
    expect(await runAgent({ modelFallbacksOverride: ["mock/spare"] })).toMatchObject({
      payloads: [{ text: "spare" }],
      meta: { agentMeta: { model: "spare" } },
    });
    expect((await runAgent()).payloads).toEqual([{ text: "back" }]);
    expect(model.requests.map(({ body }) => body.model)).toEqual(["model", "model", "spare", "model"]);
    expect(getRoles(await readStoredMessages())).toEqual(["user", "user", "assistant", "user", "assistant"]);
  },
);

test("a fallback model continues from the completed tool call", async () => {
  const defaults = { model: { primary: "mock/model", fallbacks: ["mock/spare"] } };
  const { agent, runAgent, getSentMessages } = await setUp(
    [createToolCallReply("pay"), createErrorReply(500), "paid"],
    { defaults },
  );
  let paid = 0;
  agent.tools.register(
    plugin,
    createTool("pay", () => createTextResult(String(++paid))),
  );
  await runAgent();
  expect(paid).toBe(1);
  expect(getSentMessages().at(-1).content).toBe("1");
});

test("ends at its timeout, and starts nothing once aborted", async () => {
  const clock = createManualClock();
  const { runAgent, events } = await setUp([() => clock.advance(5000)], { clock });
  await expect(runAgent({ abortSignal: AbortSignal.abort("why") })).rejects.toMatchObject({ name: "AbortError" });
  expect(events).toEqual([]);
  expect((await runAgent({ timeoutMs: 5000 })).meta).toMatchObject({ aborted: true, stopReason: "timeout" });
  expect(events.at(-1).data).toMatchObject({ phase: "end", aborted: true });
});

test("aborts by run id and by session key, also inside a tool that ignores it", async () => {
  const { agent, runAgent, readStoredMessages } = await setUp([createToolCallReply("stuck")]);
  const { invoked, reply } = createPendingReply();
  agent.tools.register(
    plugin,
    createTool("stuck", (_id, _args, signal) => new Promise(() => reply(signal))),
  );
  const first = runAgent();
  const second = runAgent({ runId: "waiting" });
  const signal = await invoked;
  expect(agent.abort({})).toEqual([]);
  expect(agent.abort({ runId: "waiting" })).toEqual(["waiting"]);
  await expect(second).rejects.toMatchObject({ name: "AbortError" });
  expect(agent.abort({ sessionKey: SESSION_KEY.toUpperCase() })).toEqual(["r"]);
  expect((await first).meta).toMatchObject({ aborted: true, stopReason: "aborted" });
  expect(signal.aborted).toBe(true);
  expect(getRoles(await readStoredMessages())).toEqual(["user", "assistant", "toolResult"]);
});

test("stops a model that never stops calling tools", async () => {
  const { runAgent, model } = await setUp(Array(101).fill(createToolCallReply("none")), {
    config: { tools: { loopDetection: { enabled: false } } },
  });
  await expect(runAgent()).rejects.toMatchObject({ code: "AGENT_TOO_MANY_CALLS" });
  expect(model.requests).toHaveLength(100);
});

test("finds the entry of a sessionId, and rejects a mismatched sessionTarget", async () => {
  const { runtime, runAgent, events, getSentMessages } = await setUp(["one", "two"]);
  const sessionKey = "agent:main:named";
  await Promise.all([runAgent({ sessionKey }), runAgent({ prompt: "again" })]);
  expect(events.at(-1).sessionKey).toEqual(sessionKey);
  expect(getContents(getSentMessages())).toEqual(["hi", "one", "again"]);
  expect(await runtime.sessions.list()).toMatchObject([{ entry: { model: "model", modelProvider: "mock" } }]);
  const sessionTarget = { agentId: "main", sessionKey, sessionId: "other" };
  await expect(runAgent({ sessionTarget })).rejects.toMatchObject({ code: "AGENT_TARGET_MISMATCH" });
  await expect(runAgent({ sessionId: undefined })).rejects.toMatchObject({ code: "AGENT_INVALID_INPUT" });
  await expect(runAgent({ prompt: "" })).rejects.toMatchObject({ code: "AGENT_INVALID_INPUT" });
});
