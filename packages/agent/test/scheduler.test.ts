import { describeEngines, formatChatChunk } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import {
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

const finishResponse = (response) => response.end(`${formatChatChunk({ content: "ok" }, "stop")}data: [DONE]\n\n`);

test("runs a session's turns in order, each on the history before it", async () => {
  const { runAgent, getSentMessages } = await setUp(["one", "two"]);
  await Promise.all([runAgent({ prompt: "first" }), runAgent({ prompt: "second", sessionKey: SESSION_KEY })]);
  expect(getContents(getSentMessages())).toEqual(["first", "one", "second"]);
});

test("a full lane delays other sessions, but not other lanes", async () => {
  const pending = createPendingReply();
  const { runAgent, events } = await setUp([pending.reply, "side", "next"], { defaults: { maxConcurrent: 1 } });
  const first = runAgent({ runId: "first" });
  const response = await pending.invoked;
  const second = runAgent({ sessionId: "b", runId: "second" });
  await runAgent({ sessionId: "c", runId: "side", lane: "subagent" });
  finishResponse(response);
  await Promise.all([first, second]);
  const lifecycle = events.filter(({ stream }) => stream === "lifecycle").map(({ runId }) => runId);
  expect(lifecycle).toEqual(["first", "side", "side", "first", "second", "second"]);
});

test("a turn that waits for a tool releases its permit, and resumes before the turns that have not started", async () => {
  const [tool, request] = [createPendingReply(), createPendingReply()];
  const script = [createToolCallReply("wait"), request.reply, "first", "third"];
  const { agent, runAgent } = await setUp(script, { defaults: { maxConcurrent: 1 } });
  agent.tools.register(
    plugin,
    createTool("wait", () => new Promise(tool.reply)),
  );
  const first = runAgent();
  const resolveTool = await tool.invoked;
  const second = runAgent({ sessionId: "b" });
  const response = await request.invoked;
  const third = runAgent({ sessionId: "c" });
  resolveTool(createTextResult("done"));
  finishResponse(response);
  const results = await Promise.all([first, second, third]);
  expect(results.map(({ payloads }) => payloads[0].text)).toEqual(["first", "ok", "third"]);
});

test("a run inside a tool shares its parent's permit, and is rejected in its parent's session", async () => {
  const script = [
    createToolCallReply("ask", { sessionId: "inner" }),
    "inner",
    createToolCallReply("ask", { sessionId: "s" }),
    "done",
  ];
  const { agent, runAgent, getSentMessages } = await setUp(script, { defaults: { maxConcurrent: 1 } });
  agent.tools.register(
    plugin,
    createTool("ask", async (_, args) => createTextResult((await runAgent(args)).payloads[0].text)),
  );
  await runAgent();
  expect(getContents(getSentMessages().filter(({ role }) => role === "tool"))).toEqual([
    "inner",
    expect.stringContaining("own session"),
  ]);
});

test("a reset ends the running turn, fires the hooks, and a queued turn gets the new transcript", async () => {
  const pending = createPendingReply();
  const { agent, getSentMessages } = await setUp([pending.reply, "fresh"]);
  const receivedEvents = [];
  for (const name of ["session_start", "before_reset", "session_end"])
    agent.hooks.register(plugin, name, (event) =>
      receivedEvents.push([name, event.messageCount ?? event.messages?.length]),
    );
  const [first, second] = ["old", "new"].map((prompt) => agent.run({ sessionKey: SESSION_KEY, prompt }));
  await pending.invoked;
  const { sessionId } = await agent.resetSession({ sessionKey: SESSION_KEY });
  expect((await first).meta.aborted).toBe(true);
  expect((await second).meta.agentMeta.sessionId).toBe(sessionId);
  expect(getContents(getSentMessages())).toEqual(["new"]);
  expect(receivedEvents).toEqual([
    ["session_start", undefined],
    ["before_reset", 1],
    ["session_end", 1],
    ["session_start", undefined],
  ]);
});

test("closing aborts running and waiting turns", async () => {
  const pending = createPendingReply();
  const { runtime, runAgent } = await setUp([pending.reply]);
  const runs = Promise.allSettled([runAgent(), runAgent()]);
  await pending.invoked;
  await runtime.close();
  expect(await runs).toMatchObject([{ value: { meta: { aborted: true } } }, { reason: { name: "AbortError" } }]);
  await expect(runAgent()).rejects.toMatchObject({ code: "AGENT_CLOSED" });
});

describeEngines((engine) => {
  test("two hosts never run one session at once", async () => {
    const database = await engine.create();
    const script = Array.from({ length: 8 }, () => [createToolCallReply("work"), "done"]).flat();
    const { runtime, openRuntime, readStoredMessages } = await setUp(script, { database: database.open() });
    const hosts = [runtime, openRuntime({ database: database.open() })];
    let running = 0;
    let maxRunning = 0;
    for (const { agent } of hosts)
      agent.onAgentEvent(({ stream, data }) => {
        if (stream === "lifecycle") running += data.phase === "start" ? 1 : -1;
        maxRunning = Math.max(maxRunning, running);
      });
    await Promise.all(
      Array.from({ length: 8 }, (_, n) => hosts[n % 2].agent.run({ sessionKey: SESSION_KEY, prompt: `${n}` })),
    );
    expect(maxRunning).toBe(1);
    expect(getRoles(await readStoredMessages())).toEqual(
      Array(8).fill(["user", "assistant", "toolResult", "assistant"]).flat(),
    );
  });

  test("a turn that has lost its lease fails, and writes nothing more", async () => {
    const pending = createPendingReply();
    const { runtime, runAgent, readStoredMessages, events } = await setUp([pending.reply], {
      database: (await engine.create()).open(),
    });
    const acquire = vi.spyOn(runtime.transcripts, "acquireTurnLease");
    const running = runAgent();
    const response = await pending.invoked;
    await (await acquire.mock.results[0].value).release();
    finishResponse(response);
    await expect(running).rejects.toMatchObject({ code: "PLUGIN_STATE_LEASE_LOST" });
    expect(getRoles(await readStoredMessages())).toEqual(["user"]);
    expect(events.at(-1).data.phase).toBe("error");
  });
});
