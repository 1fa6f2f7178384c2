import { createManualClock, silentLogger } from "@oc/core";
import { expect, test, vi } from "vitest";
import { createPendingReply, createTextResult, createTool, createToolCallReply, plugin, setUp } from "./setup.ts";

const parameters = {
  type: "object",
  required: ["items"],
  properties: {
    items: { type: "array", items: { type: "string" } },
    dueDate: { type: "string" },
    priority: { enum: ["low", "high"] },
    options: { type: "object", properties: { count: { type: "integer" }, urgent: { type: "boolean" } } },
    note: { anyOf: [{ type: "string" }, { type: "array" }] },
  },
  additionalProperties: false,
};

/** Returns the arguments with which the tool `add_items` runs after `reply`, or `undefined` if it does not run. */
async function getExecutedArguments(reply) {
  const { agent, runAgent } = await setUp([reply, "done"]);
  const execute = vi.fn(() => createTextResult("ok"));
  agent.tools.register(plugin, { ...createTool("add_items", execute), parameters });
  await runAgent();
  return execute.mock.lastCall?.[1];
}

const items = ["rice", "tea"];

test.each([
  [{ items: '["rice","tea"]' }, { items }],
  [{ items: "['rice', 'tea']" }, { items }],
  [{ items: "rice" }, { items: ["rice"] }],
  [
    { items: "[1]", dueDate: ["today"] },
    { items: ["1"], dueDate: "today" },
  ],
  [
    { Items: items, due_date: "today", priority: "High" },
    { items, dueDate: "today", priority: "high" },
  ],
  [
    { items, options: '{"count":" 2","urgent":"True"}' },
    { items, options: { count: 2, urgent: true } },
  ],
  [{ name: "add_items", arguments: { items } }, { items }],
  [[{ items }], { items }],
  [JSON.stringify(JSON.stringify({ items })), { items }],
  ['```json\n{"items": ["rice", "tea",],}\n```', { items }],
  ["{'items': ['True\nNone'], 'options': {'urgent': True}}", { items: ["True\nNone"], options: { urgent: true } }],
  [
    { items: ['["a"]', "007"], note: '["a"]' },
    { items: ['["a"]', "007"], note: '["a"]' },
  ],
  [{ items: "rice, tea" }, undefined],
  ['{"items": [1234567890123456789]}', undefined],
  ['{"items": [3.10]}', undefined],
  [{ items: '["rice","te' }, undefined],
  [{ items, dueDate: ["today", "tomorrow"] }, undefined],
  [{ items, priority: "highest" }, undefined],
  [{ Items: ["rice"], ITEMS: ["tea"] }, undefined],
  ['{"items": ["rice"', undefined],
  ['{"items": ["C:\\dir"]}', undefined],
])("the arguments %j become %j", async (args, expected) => {
  expect(await getExecutedArguments(createToolCallReply("add_items", args))).toEqual(expected);
});

test.each([
  ["addItems", { items }],
  [" functions.add-items", { items }],
  ["add_items<|channel|>commentary", { items }],
  ["add_item", undefined],
])("a call of %j runs add_items with %j", async (name, expected) => {
  expect(await getExecutedArguments(createToolCallReply(name, { items }))).toEqual(expected);
});

test("runs a call that is the whole text of a reply, and none that the text quotes", async () => {
  const text = `<tool_call>\n${JSON.stringify({ name: "add_items", arguments: { items } })}\n</tool_call>`;
  expect(await getExecutedArguments(text)).toEqual({ items });
  expect(await getExecutedArguments(`For example: ${text}`)).toBeUndefined();
});

/** Runs a turn whose model calls `poll` 40 times, with the arguments and the result that the two functions return. */
async function runPollingTurn(getArguments, getResult, config = {}) {
  const script = Array.from({ length: 40 }, (_, index) => createToolCallReply("poll", getArguments(index)));
  const { agent, runAgent, model } = await setUp([...script, "done"], { config });
  let callCount = 0;
  agent.tools.register(
    plugin,
    createTool("poll", () => createTextResult(getResult(callCount++))),
  );
  const outcome = await runAgent().then(
    ({ payloads }) => payloads[0].text,
    ({ code }) => code,
  );
  return { outcome, requestCount: model.requests.length, lastRequest: model.requests.at(-1).rawBody };
}

test.each([
  ["one call", (index) => (index % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 }), () => "pending", 13],
  ["a cycle of calls", (index) => ({ page: index % 3 }), () => "pending", 15],
  ["one error", (index) => ({ index }), () => JSON.parse("{"), 25],
])("stops a turn that repeats %s", async (_, getArguments, getResult, requestCount) => {
  expect(await runPollingTurn(getArguments, getResult)).toMatchObject({ outcome: "AGENT_TOOL_LOOP", requestCount });
});

test("warns the model before it stops a turn", async () => {
  const { lastRequest } = await runPollingTurn(
    () => ({}),
    () => "pending",
  );
  expect(lastRequest.match(/repeat earlier ones/g)).toHaveLength(1);
});

const disabled = { tools: { loopDetection: { enabled: false } } };

test.each([
  ["new results", () => ({}), (index) => `${index}%`, {}],
  ["new arguments", (index) => ({ index }), () => "ok", {}],
  ["tools.loopDetection disabled", () => ({}), () => "ok", disabled],
  ["the agent's loopDetection disabled", () => ({}), () => "ok", { agents: { entries: { main: disabled } } }],
])("completes a long turn with %s", async (_, getArguments, getResult, config) => {
  expect((await runPollingTurn(getArguments, getResult, config)).outcome).toBe("done");
});

test.each([
  [600_000, {}, undefined],
  [5000, { tools: { timeoutSeconds: 5 } }, undefined],
  [9000, { tools: { timeoutSeconds: 5 } }, 9000],
])("a tool times out after %i ms with the config %j and timeoutMs %j", async (expectedMs, config, timeoutMs) => {
  const clock = createManualClock();
  const { invoked, reply } = createPendingReply();
  const { agent, runAgent, getSentMessages } = await setUp([createToolCallReply("hang"), "done"], { clock, config });
  agent.tools.register(plugin, {
    ...createTool("hang", (_, __, signal) => new Promise(() => reply(signal))),
    timeoutMs,
  });
  const running = runAgent();
  const signal = await invoked;
  await clock.advance(expectedMs - 1);
  expect(signal.aborted).toBe(false);
  await clock.advance(1);
  expect(signal.reason.code).toBe("TOOL_TIMEOUT");
  expect((await running).payloads).toEqual([{ text: "done" }]);
  expect(getSentMessages().at(-1).content).toContain(`timed out after ${expectedMs} ms`);
});

test("logs the stack of a tool that throws", async () => {
  const logger = { ...silentLogger, warn: vi.fn() };
  const { agent, runAgent } = await setUp([createToolCallReply("fail"), "done"], { logger });
  agent.tools.register(
    plugin,
    createTool("fail", () => JSON.parse("{")),
  );
  await runAgent();
  expect(logger.warn.mock.lastCall[1].error.stack).toContain("tool-calls.test.ts");
});
