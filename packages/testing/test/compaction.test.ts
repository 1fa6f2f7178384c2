import { extractText } from "@oc/core";
import { writePlugin } from "@oc/test-kit";
import { createTestHost } from "@oc/testing";
import { expect, onTestFinished, test } from "vitest";

const sessionKey = "agent:main:main";
const FULL = { text: "Noted", usage: { input: 8000, cacheRead: 100_001 } };
/** Returns the last paragraph of each message, which omits the time and the channel's context. */
const getTexts = ({ messages }) => messages.map(({ content }) => extractText(content).split("\n\n").at(-1));
const getReplyTexts = (replies) => replies.map(({ text }) => text);

/** Starts a host whose session has one turn, and a plugin that exposes its `api` and the SDK to `register`. */
async function setUp({ compaction = {}, defaults = {}, config = {}, register = (_api, _sdk) => {} } = {}) {
  const agents = { defaults: { compaction: { keepRecentTokens: 1, ...compaction }, ...defaults } };
  const app = await createTestHost({ config: { session: { dmScope: "main" }, agents, ...config } });
  onTestFinished(app.close);
  globalThis.registerCompactionProbe = register;
  const source = `import { delegateCompactionToRuntime } from "openclaw/plugin-sdk/core";
    export default (api) => globalThis.registerCompactionProbe(api, { delegateCompactionToRuntime });`;
  await app.load(writePlugin("probe", source));
  const { sessions, transcripts } = app.host.runtime;
  const getEntry = () => sessions.get({ agentId: "main", sessionKey });
  const readEvents = async () =>
    transcripts.readSessionTranscriptEvents({ agentId: "main", sessionId: (await getEntry()).sessionId });
  async function send(text, ...replies) {
    app.model.reply(...replies);
    return getReplyTexts(await app.channel.send(text));
  }
  await send("My order is 4711", "Thanks");
  return {
    ...{ app, send, getEntry, readEvents, requests: app.model.requests },
    readCompactions: async () => (await readEvents()).filter(({ type }) => type === "compaction"),
    getWarnings: () => app.logs.filter(({ level }) => level === "warn").map(({ message }) => message),
  };
}

test("compacts before the turn after the usage exceeds the threshold, and sends only the newest summary", async () => {
  const { send, requests, readEvents, readCompactions, getEntry } = await setUp();
  await send("at the threshold", { text: "ok", usage: { input: 108_000 - 100 } });
  expect(await send("second", FULL)).toEqual(["Noted"]);
  expect(requests).toHaveLength(3);
  expect(await send("third", "SUMMARY-1", FULL)).toEqual(["Noted"]);
  expect(requests[3].tools).toEqual([]);
  expect(requests[3].text).toContain("My order is 4711");
  expect(requests[3].text).not.toContain("third");
  expect(getTexts(requests[4])).toEqual([expect.stringContaining("SUMMARY-1"), "third"]);

  await send("fourth", "SUMMARY-2", "ok");
  expect(requests[5].text).toMatch(/SUMMARY-1.*third/s);
  expect(requests[5].text).not.toContain("4711");
  await send("fifth", "ok");
  expect(getTexts(requests[7])).toEqual([expect.stringContaining("SUMMARY-2"), "fourth", "ok", "fifth"]);

  const events = await readEvents();
  const { id } = events.find(({ message }) => message?.content === "fourth");
  expect((await readCompactions()).at(-1)).toMatchObject({ summary: "SUMMARY-2", parentId: id, firstKeptEntryId: id });
  expect(events.filter(({ type }) => type === "message")).toHaveLength(12);
  expect((await getEntry()).compactionCount).toBe(2);
});

test("agents.defaults.contextTokens lowers the threshold, and notifyUser reports the compaction", async () => {
  const { send } = await setUp({ compaction: { notifyUser: true }, defaults: { contextTokens: 16_000 } });
  await send("second", { text: "ok", usage: { input: 8001 } });
  expect(await send("third", "SUMMARY", "ok")).toEqual([
    "Compacting the conversation…",
    "Compacted the conversation.",
    "ok",
  ]);
});

test("with enabled: false, only an overflow compacts, and its message is stored once", async () => {
  const { send, requests, readEvents } = await setUp({ compaction: { enabled: false, keepRecentTokens: 20_000 } });
  await send(`${"word ".repeat(200)}\n\nsecond`, FULL);
  expect(await send("third", new Error("prompt is too long"), "SUMMARY", "ok")).toEqual(["ok"]);
  expect(getTexts(requests.at(-1))).toEqual([expect.stringContaining("SUMMARY"), "second", "Noted", "third"]);
  expect((await readEvents()).filter(({ message }) => message?.content === "third")).toHaveLength(1);
});

test("after 3 blank summaries, stores nothing and replies from the history", async () => {
  const { send, requests, readCompactions, getWarnings } = await setUp();
  await send("second", FULL);
  expect(await send("third", "", " ", "", "ok")).toEqual(["ok"]);
  expect(getTexts(requests.at(-1))).toHaveLength(5);
  expect(await readCompactions()).toEqual([]);
  expect(getWarnings().at(-1)).toMatch(/Cannot compact sessionKey "agent:main:main".*blank/);
});

test("a summary that exceeds timeoutSeconds does not fail the turn", async () => {
  const { app, send, getWarnings } = await setUp({ compaction: { timeoutSeconds: 2 } });
  await send("second", FULL);
  const stall = () => new Promise(() => void app.clock.advance(2000));
  expect(await send("third", stall, "ok")).toEqual(["ok"]);
  expect(getWarnings().at(-1)).toContain("timeoutSeconds");
});

test("/compact sends one reply, and passes its instructions to compaction.model", async () => {
  const { app, send, requests, getEntry } = await setUp({ compaction: { notifyUser: true, model: "scripted/small" } });
  expect(await send("/compact")).toEqual(["There is nothing to compact yet."]);
  await send("second", "ok");
  expect(await app.channel.send("/compact", { authorized: false })).toEqual([]);
  expect(await send("/compact", new Error("secret detail"))).toEqual([expect.stringMatching(/^Compaction failed\. T/)]);
  expect(await send("/compact Keep the numbers", "SUMMARY")).toEqual(["Compacted the conversation."]);
  expect(requests.at(-1)).toMatchObject({ model: "small", text: expect.stringMatching(/4711.*Keep the numbers/s) });
  expect((await getEntry()).totalTokens).toBeUndefined();
  await send("third", "ok");
  expect(getTexts(requests.at(-1))).toEqual([expect.stringContaining("SUMMARY"), "second", "ok", "third"]);
  await send("/new");
  expect((await getEntry()).compactionCount).toBeUndefined();
});

test("sessions.compact resolves with the result, and creates no session", async () => {
  const { app, send } = await setUp();
  const { gateway, sessions } = app.host.runtime;
  await send("second", "ok");
  app.model.reply("SUMMARY");
  const outcome = await gateway.call("sessions.compact", { key: "main" });
  expect(outcome).toMatchObject({ ok: true, key: sessionKey, compacted: true, result: { summary: "SUMMARY" } });
  expect(outcome.result.tokensBefore).toBeGreaterThan(0);
  expect(await gateway.call("sessions.compact", { key: "main" })).toMatchObject({ ok: true, compacted: false });
  expect(await gateway.call("sessions.compact", { key: "other" })).toMatchObject({ ok: true, compacted: false });
  expect(await sessions.get({ agentId: "main", sessionKey: "agent:main:other" })).toBeFalsy();
});

test("a provider writes the summary, and the model does if the provider returns none", async () => {
  const calls = [];
  const summaries = ["PROVIDED", " "];
  const summarize = async (params) => calls.push(params) && summaries.shift();
  const { send, readCompactions, getWarnings } = await setUp({
    compaction: { provider: "mine" },
    register: (api) => api.registerCompactionProvider({ id: "mine", label: "Mine", summarize }),
  });
  await send("second", FULL);
  await send("third", FULL);
  await send("fourth", "MODEL", "ok");
  expect(calls.map(getTexts)).toEqual([
    ["My order is 4711", "Thanks", "second", "Noted"],
    ["third", "Noted"],
  ]);
  expect(calls[1].previousSummary).toBe("PROVIDED");
  expect((await readCompactions()).map(({ summary }) => summary)).toEqual(["PROVIDED", "MODEL"]);
  expect(getWarnings().at(-1)).toContain('compaction provider "mine"');
});

test("fires the compaction hooks and the session:compact events", async () => {
  const calls = [];
  const { send } = await setUp({
    register(api) {
      for (const hook of ["before_compaction", "after_compaction"])
        api.on(hook, ({ messageCount, compactedCount }, context) => {
          calls.push([hook, messageCount, compactedCount, context.sessionKey]);
        });
      api.registerHook("session", ({ type, action }) => void calls.push(`${type} ${action}`), { name: "probe" });
    },
  });
  await send("second", FULL);
  await send("third", "SUMMARY", "ok");
  expect(calls).toEqual([
    ["before_compaction", 5, undefined, sessionKey],
    "session compact:before",
    ["after_compaction", 1, 4, sessionKey],
    "session compact:after",
  ]);
});

test.each([false, true])("an engine delegates to the built-in compaction (ownsCompaction: %s)", async (owns) => {
  const forces = [];
  const { send, requests, getEntry } = await setUp({
    config: { plugins: { slots: { contextEngine: "mine" } } },
    register: (api, sdk) =>
      api.registerContextEngine("mine", () => ({
        info: { id: "mine", name: "Mine", ownsCompaction: owns },
        assemble: ({ messages }) => ({ messages }),
        compact: (params) => forces.push(params.force) && sdk.delegateCompactionToRuntime(params),
      })),
  });
  await send("second", FULL);
  await send("third", ...(owns ? [] : ["FIRST"]), "ok");
  await send("fourth", new Error("context length exceeded"), "SUMMARY", "ok");
  expect(forces).toEqual(owns ? [true] : [false, true]);
  expect(getTexts(requests.at(-1))).toEqual([expect.stringContaining("SUMMARY"), "fourth"]);
  expect((await getEntry()).compactionCount).toBe(forces.length);
});

test("the next turn counts a compaction whose host died before it updated the session entry", async () => {
  const { app, send, getEntry } = await setUp();
  await send("second", "ok");
  await send("/compact", "SUMMARY");
  const update = () => ({ compactionCount: 0 });
  await app.host.runtime.sessions.patchSessionEntry({ agentId: "main", sessionKey, update });
  await app.restart();
  await send("third", "ok");
  expect((await getEntry()).compactionCount).toBe(1);
});
