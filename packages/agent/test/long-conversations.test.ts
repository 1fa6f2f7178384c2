import { createManualClock, extractText } from "@oc/core";
import { VENDOR_IDS } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createTextResult, createTool, createToolCallReply, plugin, setUp } from "./setup.ts";
import { createCall, setUpVendors } from "./vendor-setup.ts";

const isSummaryRequest = ({ system }) => system.startsWith("Summarize");
const createProvider = (contextWindow) => ({ models: [{ id: "model", contextWindow }] });
const getToolResults = (messages) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);

/** Creates a runtime whose model counts `tokenLength` characters a token, and rejects a prompt above `contextWindow`. */
async function setUpWindow(
  contextWindow,
  getReply = (_request): object => ({ type: "text", text: "ok ".repeat(40) }),
  { tokenLength = 4, ...options } = {},
) {
  const requests = [];
  async function transport(_endpoint, { system, messages, streamParams }) {
    const text = [system, ...messages.map(({ role, content }) => `${role}: ${extractText(content)}`)].join("\n");
    const input = Math.ceil(text.length / tokenLength);
    const request = { system, messages, text, input, streamParams };
    requests.push(request);
    if (input > contextWindow) throw Object.assign(new Error("prompt is too long"), { status: 400 });
    const summary = { type: "text", text: `Known orders: ${text.match(/ORDER-\d+/g)}` };
    const content = [isSummaryRequest(request) ? summary : getReply(request)];
    return { content, stopReason: "stop", usage: { input, output: 9, cacheRead: 0, cacheWrite: 0, total: input + 9 } };
  }
  const adapters = { transports: { "openai-completions": transport } };
  return { ...(await setUp([], { provider: createProvider(contextWindow), adapters, ...options })), requests };
}

test("1,000 turns in an 8,000-token window retain a fact, and mostly repeat the previous request", async () => {
  const { runAgent, requests, warnings } = await setUpWindow(8000);
  for (let turn = 0; turn < 1000; turn++) {
    const prompt = turn === 0 ? "Remember ORDER-4711" : `${turn} ${"word ".repeat(10 + ((turn * 37) % 90))}`;
    expect((await runAgent({ prompt })).payloads).toHaveLength(1);
  }
  expect(requests.filter(({ input }) => input > 8000)).toEqual([]);
  expect(requests.filter(isSummaryRequest).length).toBeGreaterThan(20);
  expect(requests.every(({ text }) => text.includes("ORDER-4711"))).toBe(true);
  expect(warnings).toEqual([]);
  const sumLengths = (items) => items.reduce((total, { text }) => total + text.length, 0);
  const repeated = requests.filter(({ text }, index) => requests[index + 1]?.text.startsWith(text));
  expect(sumLengths(repeated) / sumLengths(requests)).toBeGreaterThan(0.8);
}, 60_000);

test("text with 2 bytes a token is not compacted at every turn", async () => {
  const { runAgent, requests } = await setUpWindow(8000, undefined, { tokenLength: 2 });
  for (let turn = 0; turn < 100; turn++) await runAgent({ prompt: "word ".repeat(60) });
  expect(requests.filter(isSummaryRequest).length).toBeLessThan(20);
});

test.each([0, 3000])("compacts before time prefixes and %i bytes from a hook displace the history", async (length) => {
  const { agent, runAgent, warnings } = await setUpWindow(8000, undefined, { provider: {} });
  agent.hooks.register(plugin, "before_prompt_build", () => ({ prependContext: "x".repeat(length) }));
  for (let turn = 0; turn < 250; turn++) await runAgent({ prompt: "word ".repeat(20) });
  expect(warnings).toEqual([expect.stringContaining("Retrying the model request")]);
});

test("a rejected reply reaches no summary, later request, context engine or agent_end", async () => {
  const entries = { plugin: { hooks: { allowConversationAccess: true } } };
  const config = { plugins: { entries, slots: { contextEngine: "mine" } } };
  const isRevision = ({ messages }) => messages.at(-1).content === "REVISE";
  const getReply = (request) => ({ type: "text", text: isRevision(request) ? "final" : "DRAFT ".repeat(300) });
  const { agent, runAgent, requests } = await setUpWindow(8000, getReply, { config });
  const received = [];
  const recordMessages = ({ messages }) => void received.push(messages);
  agent.contextEngines.register(plugin, "mine", () => ({ assemble: (params) => params, afterTurn: recordMessages }));
  agent.hooks.register(plugin, "agent_end", recordMessages);
  agent.hooks.register(plugin, "before_agent_finalize", () => ({ action: "revise", retry: { instruction: "REVISE" } }));
  for (let turn = 0; turn < 20; turn++)
    expect((await runAgent({ prompt: "word ".repeat(300) })).payloads).toEqual([{ text: "final" }]);
  expect(requests.filter(isSummaryRequest).length).toBeGreaterThan(1);
  expect(requests.filter(({ text }) => text.includes("DRAFT"))).toEqual(requests.filter(isRevision));
  expect(received).toHaveLength(40);
  expect(JSON.stringify(received)).not.toMatch(/DRAFT|REVISE/);
});

test("the size cap applies to the result of middleware, in this turn and the next", async () => {
  const { agent, runAgent, getSentMessages } = await setUp([createToolCallReply("dump"), "ok", "ok"]);
  agent.tools.register(
    plugin,
    createTool("dump", () => createTextResult("small")),
  );
  const result = createTextResult("y".repeat(100_000));
  agent.toolInterceptors.registerMiddleware(plugin, () => ({ result }), {}, ["openclaw"]);
  for (const prompt of ["one", "two"]) {
    await runAgent({ prompt });
    expect(getToolResults(getSentMessages())[0]).toHaveLength(32_000);
  }
});

test("text with 4 bytes a token reaches the threshold of a large window before it is compacted", async () => {
  const { runAgent, requests, warnings } = await setUpWindow(128_000);
  while (!requests.some(isSummaryRequest)) await runAgent({ prompt: "word ".repeat(2000) });
  expect(requests[requests.findIndex(isSummaryRequest) - 1].input).toBeGreaterThan(104_000);
  expect(warnings).toEqual([]);
});

test("summarizes a history of several windows in parts", async () => {
  const { runAgent, requests, appendMessages, warnings } = await setUpWindow(8000);
  for (let turn = 0; turn < 20; turn++)
    await appendMessages(
      { role: "user", content: `ORDER-${turn} ${"x".repeat(4000)}` },
      { role: "assistant", content: "ok" },
    );
  await runAgent();
  expect(requests.filter(isSummaryRequest).length).toBeGreaterThan(3);
  expect(new Set(requests.at(-1).text.match(/ORDER-\d+/g)).size).toBe(20);
  expect(warnings).toEqual([]);
});

test("compacts within a turn whose tool results displace the history", async () => {
  const countResults = ({ messages }) => messages.filter(({ role }) => role === "toolResult").length;
  const { runAgent, agent, requests, appendMessages } = await setUpWindow(8000, (request) =>
    countResults(request) < 2
      ? { type: "toolCall", id: "c", name: "dump", arguments: { page: countResults(request) } }
      : { type: "text", text: "done" },
  );
  agent.tools.register(
    plugin,
    createTool("dump", () => createTextResult("y".repeat(6000))),
  );
  for (let turn = 0; turn < 4; turn++)
    await appendMessages(
      { role: "user", content: `ORDER-${turn} ${"x".repeat(2000)}` },
      { role: "assistant", content: "ok" },
    );
  await runAgent();
  expect(requests.map(isSummaryRequest)).toEqual([false, false, true, false]);
  expect(requests.at(-1).text).toContain("ORDER-0");
  expect(countResults(requests.at(-1))).toBe(2);
});

test.each([
  [8000, 7200],
  [64_000, 16_000],
  [100_000, 32_000],
  [200_000, 64_000],
])("in a window of %i tokens, a tool result has at most %i characters in every request", async (window, maxLength) => {
  const script = [createToolCallReply("dump"), "seen", "ok"];
  const { runAgent, agent, getSentMessages } = await setUp(script, { provider: createProvider(window) });
  agent.tools.register(
    plugin,
    createTool("dump", () => createTextResult("x".repeat(100_000))),
  );
  await runAgent();
  const results = getToolResults(getSentMessages());
  expect(results[0]).toHaveLength(maxLength);
  expect(results[0]).toMatch(/^x+\n\[The rest/);
  await runAgent();
  expect(getToolResults(getSentMessages())).toEqual(results);
});

test("cache-ttl pruning starts after ttl, exempts recent and denied results, and then stays the same", async () => {
  const clock = createManualClock();
  const names = ["dump", "notes", "dump", "dump"];
  const script = [...names.flatMap((name) => [createToolCallReply(name), "seen"]), "ok", "ok", "ok"];
  const defaults = { contextPruning: { mode: "cache-ttl", ttl: "1m", tools: { deny: ["not*"] } } };
  const { runAgent, agent, getSentMessages } = await setUp(script, {
    provider: createProvider(32_000),
    defaults,
    clock,
  });
  for (const name of ["dump", "notes"])
    agent.tools.register(
      plugin,
      createTool(name, () => createTextResult("x".repeat(8000))),
    );
  const runTurn = async (pauseMs) => {
    await clock.advance(pauseMs);
    await runAgent();
    return getToolResults(getSentMessages()).map(({ length }) => length < 3100);
  };
  for (const _ of names) await runTurn(0);
  expect(await runTurn(59_000)).toEqual([false, false, false, false]);
  expect(await runTurn(60_000)).toEqual([true, false, true, false]);
  expect(await runTurn(0)).toEqual([true, false, true, false]);
});

test.each(VENDOR_IDS)("between compactions, each request to %s extends the previous one", async (vendor) => {
  const respond = ({ messages, tools }) =>
    tools.length > 0 && messages.at(-1).role === "user" ? createCall("dump") : { text: "ok" };
  const { getReply, addTool, requests, clock, runtime } = await setUpVendors(vendor, respond, {
    defaults: { compaction: { keepRecentTokens: 1 } },
    provider: createProvider(128_000),
  });
  addTool("dump", () => "x".repeat(40_000));
  for (let turn = 0; turn < 5; turn++) {
    if (turn === 2) await runtime.agent.compactSession({ sessionKey: "agent:main:s" });
    await getReply();
    await clock.advance(61_000);
  }
  const serialize = (value) => JSON.stringify(value, (key, field) => (key === "cache_control" ? undefined : field));
  const prompts = requests.map(({ body: { messages, input, contents, ...fields } }) =>
    serialize([fields, messages ?? input ?? contents]).slice(0, -2),
  );
  const changedIndexes = prompts.flatMap((prompt, index) => (prompt.startsWith(prompts[index - 1] ?? "") ? [] : index));
  expect(changedIndexes).toEqual([4, 5]);
});
