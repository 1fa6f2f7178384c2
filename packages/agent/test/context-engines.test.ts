import { expect, test } from "vitest";
import { getContents, plugin, SESSION_KEY, setUp } from "./setup.ts";

async function setUpWithEngine(script, engine) {
  const created = await setUp(script, { config: { plugins: { slots: { contextEngine: "mine" } } } });
  created.agent.contextEngines.register(plugin, "mine", async () => engine);
  return created;
}

test("sends what the engine assembles, and passes each completed turn to it", async () => {
  const calls = [];
  const { runtime, runAgent, getSentMessages, getSystemPrompt } = await setUpWithEngine(["one", "two"], {
    bootstrap: () => calls.push("bootstrap"),
    assemble: ({ messages }) => ({
      messages: [{ role: "user", content: `${messages.length} so far` }],
      systemPromptAddition: "A fact.",
    }),
    afterTurn: ({ messages, prePromptMessageCount }) => calls.push([messages.length, prePromptMessageCount]),
    ingest: () => calls.push("ingest"),
    dispose: () => calls.push("dispose"),
  });
  await runAgent();
  await runAgent();
  expect(getContents(getSentMessages())).toEqual(["3 so far", "hi"]);
  expect(getSystemPrompt().endsWith("A fact.")).toBe(true);
  await runtime.close();
  expect(calls).toEqual(["bootstrap", [2, 0], [4, 2], "dispose"]);
});

test("calls compact when the engine exceeds tokenBudget, with a model bound to the session", async () => {
  let summary = null;
  const ingested = [];
  const { agent, runAgent, getSentMessages } = await setUpWithEngine(["summary", "ok"], {
    assemble: ({ messages }) => ({ messages, estimatedTokens: summary ? 1 : 1e9 }),
    async compact({ runtimeContext }) {
      summary = await runtimeContext.llm.complete({ messages: [{ role: "user", content: "Sum up" }] });
      return { ok: true, compacted: true };
    },
    ingest: ({ message }) => ingested.push(message.role),
  });
  agent.hooks.register(plugin, "before_compaction", ({ tokenCount }) => ingested.push(tokenCount));
  await runAgent();
  expect(summary.audit.sessionKey).toEqual(SESSION_KEY);
  expect(ingested).toEqual([1e9, "user", "assistant"]);
  expect(getContents(getSentMessages())).toEqual(["hi"]);
});

test("continues without an engine that fails", async () => {
  const { runAgent, warnings } = await setUpWithEngine(["ok"], {
    assemble: () => Promise.reject(new Error("graph is down")),
  });
  expect((await runAgent()).payloads).toEqual([{ text: "ok" }]);
  expect(warnings).toEqual([expect.stringContaining("graph is down")]);
});

test("logs the messages that do not fit in an engine's input", async () => {
  const { runAgent, appendMessages, warnings } = await setUpWithEngine(["ok"], {
    assemble: ({ messages }) => ({ messages }),
    compact: () => ({ ok: true, compacted: false }),
  });
  for (let turn = 0; turn < 12; turn++)
    await appendMessages({ role: "user", content: "x".repeat(50_000) }, { role: "assistant", content: "ok" });
  await runAgent();
  expect(warnings).toContainEqual(expect.stringMatching(/context engine's result omits .*agent:main:s/));
});
