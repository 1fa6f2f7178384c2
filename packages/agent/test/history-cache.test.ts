import { createManualClock } from "@oc/core";
import { describeEngines } from "@oc/test-kit";
import { createSqlTranscriptAdapter, createTranscripts } from "@oc/transcript-runtime";
import { expect, onTestFinished, test, vi } from "vitest";
import { getContents, plugin, SESSION_KEY, setUp } from "./setup.ts";

const id = { agentId: "main", sessionId: "s" };
const createEvent = (content) => ({ type: "message", id: content, message: { role: "user", content } });

describeEngines((engine) => {
  async function setUpHosts() {
    const database = await engine.create();
    const defaults = { compaction: { keepRecentTokens: 1 } };
    const first = await setUp(Array(20).fill("ok"), { database: database.open(), defaults });
    const other = first.openRuntime({ database: database.open() });
    async function runTurn(prompt) {
      await first.runAgent({ prompt });
      return getContents(first.getSentMessages());
    }
    await runTurn("one");
    return { ...first, other, runTurn };
  }

  test("a turn reads only the events since its last turn, in one read", async () => {
    const { runtime, other, runTurn } = await setUpHosts();
    await other.transcripts.appendEvents(
      id,
      Array.from({ length: 300 }, (_, index) => createEvent(`m${index}`)),
    );
    await runTurn("two");
    await other.agent.run({ sessionKey: SESSION_KEY, prompt: "elsewhere" });
    const read = vi.spyOn(runtime.transcripts, "readActiveEvents");
    const sent = await runTurn("three");
    expect(sent).toHaveLength(307);
    expect(sent.slice(-5)).toEqual(["two", "ok", "elsewhere", "ok", "three"]);
    expect(read.mock.settledResults.map(({ value }) => value.events.length)).toEqual([4]);
  });

  test("a turn follows another host's rewrite, branch switch, compaction and deletion", async () => {
    const { other, runTurn, model } = await setUpHosts();
    await other.transcripts.replaceEvents(id, ["a", "b"].map(createEvent));
    expect(await runTurn("two")).toEqual(["a", "b", "two"]);
    await other.transcripts.appendEvents(id, [{ ...createEvent("c"), parentId: "a" }]);
    expect(await runTurn("three")).toEqual(["a", "c", "three"]);
    model.script.unshift("SUMMARY");
    await other.agent.compactSession({ sessionKey: SESSION_KEY });
    expect(await runTurn("four")).toEqual([expect.stringContaining("SUMMARY"), "three", "ok", "four"]);
    await other.agent.deleteSession({ sessionKey: SESSION_KEY, deleteTranscript: true });
    expect(await runTurn("five")).toEqual(["five"]);
  });

  test("stores no summary of a transcript that was rewritten meanwhile", async () => {
    const { agent, other, runTurn } = await setUpHosts();
    await runTurn("two");
    agent.hooks.register(plugin, "before_compaction", () => other.transcripts.replaceEvents(id, [createEvent("a")]));
    expect(await agent.compactSession({ sessionKey: SESSION_KEY })).toMatchObject({ ok: false, compacted: false });
    expect(await runTurn("three")).toEqual(["a", "three"]);
  });

  test("an adapter without activeTail returns the same events", async () => {
    const adapter = createSqlTranscriptAdapter((await engine.create()).open());
    const stores = [adapter, { ...adapter, activeTail: undefined }].map((item) => createTranscripts({ adapter: item }));
    for (const store of stores) onTestFinished(() => store.close());
    await stores[0].appendEvents(id, [..."abcdef"].map(createEvent));
    await stores[0].appendEvents(id, [{ ...createEvent("g"), parentId: "b" }]);
    for (const [range, expected] of [
      [{ limit: 2 }, "bg"],
      [{ limit: 9, after: 1 }, "bg"],
      [{ limit: 3, before: 7 }, "ab"],
    ]) {
      const [page, scanned] = await Promise.all(stores.map((store) => store.readActiveEvents({ ...id, ...range })));
      expect(page.events.map(({ event }) => event.id).join("")).toBe(expected);
      expect(scanned).toEqual(page);
    }
  });
});

test("a hook that modifies its messages does not change later requests", async () => {
  const { agent, runAgent, getSentMessages } = await setUp(["ok", "ok", "ok"]);
  agent.hooks.register(plugin, "before_prompt_build", ({ messages }) => {
    for (const message of messages) message.content = "modified";
  });
  for (const prompt of ["one", "two", "three"]) await runAgent({ prompt });
  expect(getContents(getSentMessages())).toEqual(["one", "ok", "two", "ok", "three"]);
});

test.each([
  ["29 idle minutes", true, ({ clock }) => clock.advance(29 * 60_000)],
  ["35 idle minutes", false, ({ clock }) => clock.advance(35 * 60_000)],
  ["an erasure", false, ({ agent }) => agent.deleteSession({ sessionKey: SESSION_KEY, deleteTranscript: true })],
])("after %s, whether the history is still cached is %s", async (_, isCached, changeState) => {
  const clock = createManualClock();
  const { agent, runtime, runAgent } = await setUp(["ok", "ok"], { clock });
  await runAgent();
  await changeState({ agent, clock });
  const read = vi.spyOn(runtime.transcripts, "readActiveEvents");
  await runAgent();
  expect(read.mock.calls[0][0].after !== undefined).toBe(isCached);
});
