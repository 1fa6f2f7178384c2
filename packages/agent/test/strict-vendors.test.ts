import { VENDOR_IDS } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { plugin } from "./setup.ts";
import { createCall, setUpVendors } from "./vendor-setup.ts";

const BROKEN_TEXT = "deploy ok 🚀".slice(0, -1);
const TOO_LONG = { status: 400, message: "Input is too long for requested model." };
const limitLength =
  (limit, error, respond = (_request) => ({ text: "ok" })) =>
  (request) =>
    request.textLength > limit ? error : respond(request);
const callOnce = (name) => (request) => (request.messages.at(-1).role === "user" ? createCall(name) : { text: "ok" });

describe.each(VENDOR_IDS)("%s", (vendor) => {
  test("replaces a lone surrogate in any part of a request", async () => {
    const script = [{ text: BROKEN_TEXT, ...createCall("deploy", { [BROKEN_TEXT]: BROKEN_TEXT }) }];
    const { getReply, addTool, getSentTexts } = await setUpVendors(vendor, script);
    addTool("deploy", () => BROKEN_TEXT, { description: BROKEN_TEXT });
    expect(await getReply({ prompt: BROKEN_TEXT, extraSystemPrompt: BROKEN_TEXT })).toBe("ok");
    expect(await getReply()).toBe("ok");
    expect(getSentTexts()).toContain("deploy ok \uFFFD");
  });

  test("makes call ids unique, and each request extends the previous one", async () => {
    const twoCalls = { toolCalls: [3, 4].flatMap((n) => createCall("echo", { n }, "x".repeat(70) + n).toolCalls) };
    const script = [createCall("echo", { n: 1 }), { text: "a" }, createCall("echo", { n: 2 }), twoCalls];
    const { getReply, addTool, requests } = await setUpVendors(vendor, script);
    addTool("echo", ({ n }) => `result ${n}`);
    for (let turn = 0; turn < 3; turn++) await getReply();
    const results = requests.at(-1).messages.filter(({ role }) => role === "tool");
    expect(results.map(({ text }) => text)).toEqual(["result 1", "result 2", "result 3", "result 4"]);
    const conversations = requests.map(({ body }) =>
      JSON.stringify(body.messages ?? body.input ?? body.contents, (key, value) =>
        key === "cache_control" ? undefined : value,
      ),
    );
    for (const [index, next] of conversations.slice(1).entries())
      expect(next).toContain(conversations[index].slice(0, -1));
  });

  test("declares any tool in a valid form, and routes its calls", async () => {
    const respond = ({ messages, tools }) =>
      messages.at(-1).role === "user"
        ? { toolCalls: tools.map(({ name }, index) => ({ id: `c${index}`, name, arguments: { a: "x" } })) }
        : { text: "ok" };
    const { getReply, addTool, requests } = await setUpVendors(vendor, respond);
    const createVariant = (name) => ({ type: "object", properties: { [name]: { type: "string" } }, required: [name] });
    const schemas = {
      "notes.add": {},
      notes_add: undefined,
      "2fa": { anyOf: [createVariant("a"), createVariant("b")] },
      [`long ${"n".repeat(70)}`]: { $ref: "#/$defs/a", $defs: { a: createVariant("a") } },
    };
    const calls = Object.entries(schemas).map(([name, parameters]) => addTool(name, undefined, { parameters }));
    expect(await getReply()).toBe("ok");
    expect(calls).toEqual(Array(4).fill([{ a: "x" }]));
    expect(requests[0].tools.map(({ schema }) => Object.keys(schema.properties).join()).sort()).toEqual([
      "",
      "",
      "a",
      "a,b",
    ]);
  });

  test("shortens the current turn's tool result after a rejection", async () => {
    const { getReply, addTool, getSentTexts } = await setUpVendors(
      vendor,
      limitLength(24_000, TOO_LONG, callOnce("dump")),
    );
    const calls = addTool("dump", () => "x".repeat(60_000));
    expect(await getReply()).toBe("ok");
    expect(calls).toHaveLength(1);
    expect(getSentTexts().at(-1)).toMatch(/^x{10000,}\n\[The rest/);
  });
});

test.each([
  TOO_LONG,
  { status: 400, message: "This model's maximum prompt length is 8000" },
  { status: 429, message: "Request too large for m on tokens per min" },
  { status: 422, message: "Eingabe zu lang" },
  { status: 413, message: "nginx" },
  { status: 403, message: "Forbidden" },
  { status: 500, message: "Internal error" },
  { fault: "reset" },
])("a session outgrows an unknown window that is reported as %j", async (error) => {
  const { getReply, requests } = await setUpVendors("chat", limitLength(8000, error));
  for (let turn = 0; turn < 40; turn++) expect(await getReply({ prompt: `${turn} ${"x".repeat(500)}` })).toBe("ok");
  const rejectedTurns = requests
    .filter(({ textLength }) => textLength > 8000)
    .map(({ messages }) => messages.at(-1).text);
  expect(new Set(rejectedTurns).size).toBeLessThanOrEqual(2);
  const turnRequests = requests.filter(({ messages }) => !messages[0].text.startsWith("Summarize"));
  expect(turnRequests.length).toBeLessThanOrEqual(50);
  expect(Math.max(...turnRequests.slice(-10).map(({ textLength }) => textLength))).toBeGreaterThan(5000);
});

test("a limit that a model has named applies to other sessions for an hour", async () => {
  const { getReply, requests, clock } = await setUpVendors("chat", limitLength(8000, TOO_LONG));
  const prompt = "x".repeat(9000);
  await getReply({ prompt });
  await getReply({ prompt, sessionId: "second" });
  await clock.advance(3_600_000);
  await getReply({ prompt, sessionId: "third" });
  expect(requests.map(({ textLength }) => textLength > 8000)).toEqual([true, false, false, true, false]);
});

test.each([
  [500, 4],
  [503, 5],
  [529, 5],
])("an outage with status %i for %i requests does not reduce the history", async (status, failureCount) => {
  const script = [];
  const { getReply, getSentTexts } = await setUpVendors("chat", script);
  const prompt = "x".repeat(9000);
  await getReply({ prompt });
  script.push(...Array(failureCount).fill({ status }));
  await getReply();
  expect(getSentTexts()[1]).toContain(prompt);
});

test("an overflow that is reported as 503 does not leave the session unusable", async () => {
  const { getReply } = await setUpVendors("chat", limitLength(8000, { status: 503 }));
  await getReply({ prompt: "x".repeat(5000) });
  await expect(getReply({ prompt: "x".repeat(5000) })).rejects.toMatchObject({ status: 503 });
  expect(await getReply()).toBe("ok");
});

test("isolated errors without a cause do not limit the history of later turns", async () => {
  const script = [];
  const { getReply, getSentTexts } = await setUpVendors("chat", script);
  const prompt = "x".repeat(9000);
  await getReply({ prompt });
  for (let round = 0; round < 2; round++) {
    script.push({ status: 400, message: "Provider returned error" });
    await getReply();
    await getReply();
    expect(getSentTexts()[1]).toContain(prompt);
  }
});

test.each([
  { status: 400, message: "Your credit balance is too low" },
  { status: 400, message: "API_KEY_INVALID" },
  { status: 402, message: "Payment required" },
])("sends no smaller request after %j", async (error) => {
  const { getReply, requests } = await setUpVendors("chat", [{ text: "ok" }, error]);
  await getReply({ prompt: "x".repeat(9000) });
  await expect(getReply()).rejects.toMatchObject({ status: error.status });
  expect(requests).toHaveLength(2);
});

test("shortens a system prompt that exceeds the window", async () => {
  const { getReply, getSentTexts } = await setUpVendors("chat", limitLength(8000, TOO_LONG));
  expect(await getReply({ extraSystemPrompt: "x".repeat(50_000), prompt: "the question" })).toBe("ok");
  expect(getSentTexts().at(-1)).toContain("the question");
});

test.each([
  ["message", [{ text: "ok" }], "POISON"],
  ["reply", [{ text: "ok" }, { text: "POISON" }], "second"],
])("a %s that the vendor rejects fails one turn only", async (_kind, script, prompt) => {
  const respond = ({ messages }) =>
    messages.some(({ text }) => text.includes("POISON"))
      ? { status: 400, message: "Flagged" }
      : (script.shift() ?? { text: "ok" });
  const { getReply } = await setUpVendors("chat", respond);
  const replies = [];
  for (const text of ["first", prompt, "third", "fourth", "fifth"])
    replies.push(await getReply({ prompt: text }).catch(() => "failed"));
  expect(replies.filter((reply) => reply === "failed")).toHaveLength(1);
  expect(replies.slice(-2)).toEqual(["ok", "ok"]);
});

test.each([
  ["paste", [], `start ${"x".repeat(400_000)} end`],
  ["tool result", [createCall("dump")], "dump it"],
  ["tool argument", [createCall("dump", { text: "y".repeat(400_000) })], "write it"],
])("one 400 KB %s does not hide the history before it", async (_kind, actions, prompt) => {
  const script = [{ text: "Hello Mira" }, ...actions];
  const { getReply, addTool, requests } = await setUpVendors("chat", script);
  addTool("dump", () => "x".repeat(400_000));
  for (const text of ["I am Mira", prompt, "Who am I?"]) await getReply({ prompt: text });
  for (const { messages, body } of requests.slice(1)) {
    expect(messages[2].text).toBe("Hello Mira");
    expect(messages[3].text.slice(-4)).toBe(prompt.slice(-4));
    expect(JSON.stringify(body).length).toBeLessThan(128_000 * 3);
  }
});

describe("Anthropic", () => {
  const countThinkingBlocks = ({ body }) => JSON.stringify(body.messages).split('"signature"').length - 1;

  test("replays thinking only while its prefix is unchanged", async () => {
    const { runtime, getReply, addTool, requests } = await setUpVendors("anthropic", []);
    const extraSystemPrompt = "edited";
    await getReply();
    await getReply();
    await getReply({ extraSystemPrompt });
    await getReply({ extraSystemPrompt });
    addTool("added");
    await getReply({ extraSystemPrompt });
    runtime.agent.hooks.register({ ...plugin, trusted: true }, "before_prompt_build", () => ({
      prependContext: "context",
    }));
    await getReply({ extraSystemPrompt });
    await getReply({ extraSystemPrompt });
    expect(requests.map(countThinkingBlocks)).toEqual([0, 1, 0, 1, 0, 1, 1]);
  });

  test("a turn requests prompt caching, and a single completion does not", async () => {
    const { getReply, llm, requests } = await setUpVendors("anthropic", []);
    await getReply();
    await llm.complete({ messages: [{ role: "user", content: "hi" }] });
    const cached = { cache_control: { type: "ephemeral" } };
    expect(requests[0].body).toMatchObject({ system: [cached], messages: [{ content: [cached] }] });
    expect(JSON.stringify(requests[1].body)).not.toContain("cache_control");
  });

  test.each([
    ["claude-haiku-4-5", "medium", 8192, { type: "enabled", budget_tokens: 2457 }],
    ["claude-haiku-4-5", "high", 1000, { type: "disabled" }],
    ["claude-opus-5-5", "high", 8192, { type: "adaptive" }],
    ["claude-sonnet-5", "off", 8192, { type: "disabled" }],
  ])("%s at the level %s stays within maxTokens %i", async (model, thinkLevel, maxTokens, thinking) => {
    const provider = { models: [{ id: model, reasoning: true, maxTokens }] };
    const { getReply, requests } = await setUpVendors("anthropic", [], { provider });
    await getReply({ provider: "anthropic", model, thinkLevel });
    expect(requests[0].body).toMatchObject({ max_tokens: maxTokens, thinking });
  });
});

test.each([
  ["chat", { max_completion_tokens: 500 }],
  ["mistral", { max_tokens: 500 }],
  ["responses", { max_output_tokens: 500 }],
  ["google", { generationConfig: { maxOutputTokens: 500 } }],
  ["ollama", { options: { num_predict: 500, num_ctx: 16_000 } }],
])("sends the model's limits to %s", async (vendor, body) => {
  const provider = { models: [{ id: "model", maxTokens: 500, contextWindow: 16_000 }] };
  const { getReply, requests } = await setUpVendors(vendor, [], { provider });
  await getReply();
  expect(requests[0].body).toMatchObject(body);
});

test("the output limit does not exceed the free part of the window", async () => {
  const provider = { models: [{ id: "model", maxTokens: 8000, contextWindow: 8000 }] };
  const { getReply, requests } = await setUpVendors("chat", [], { provider });
  await getReply({ prompt: "x".repeat(9000) });
  expect(requests[0].body.max_completion_tokens).toBeLessThan(5000);
});
