import { inspect } from "node:util";
import { formatChatChunk } from "@oc/test-kit";
import { expect, test } from "vitest";
import {
  createErrorReply,
  createTextResult,
  createTool,
  createToolCallReply,
  getContents,
  getRoles,
  plugin,
  setUp,
} from "./setup.ts";

const createErrorMessageReply = (status, message) => (response) =>
  response.writeHead(status).end(JSON.stringify({ error: { message } }));
const alternate = createErrorMessageReply(500, "Conversation roles must alternate user/assistant/user/assistant/...");
const tooLong = createErrorMessageReply(400, "the request exceeds the available context size, try increasing it");

test("after a failed turn, a server that requires alternating roles still replies", async () => {
  const { runAgent, getSentMessages, readStoredMessages } = await setUp([createErrorReply(401), alternate, "back"]);
  await expect(runAgent()).rejects.toMatchObject({ reason: "auth" });
  expect((await runAgent()).payloads).toEqual([{ text: "back" }]);
  expect(getRoles(getSentMessages())).toEqual(["user", "assistant", "user"]);
  expect(getRoles(await readStoredMessages())).toEqual(["user", "user", "assistant"]);
});

test("a history that is longer than the actual context window is halved if its summary fails", async () => {
  const { runAgent, getSentMessages } = await setUp(["a", "b", tooLong, createErrorMessageReply(401, "no"), "c"]);
  for (const prompt of ["1", "2", "3"]) await runAgent({ prompt });
  expect(getContents(getSentMessages())).toEqual(["2", "b", "3"]);
});

test.each([createErrorMessageReply(400, "roles must alternate"), tooLong])(
  "a provider error that no history rewrite resolves is not retried (%#)",
  async (errorReply) => {
    const { runAgent, model } = await setUp([errorReply]);
    await expect(runAgent()).rejects.toMatchObject({ name: "FailoverError" });
    expect(model.requests).toHaveLength(1);
  },
);

test("a reply that spends its tokens on thinking is a failure, and not an empty success", async () => {
  const replyWithOnlyThinking = (response) =>
    response.end(formatChatChunk({ reasoning_content: "hm" }) + formatChatChunk({}, "length"));
  const { runAgent } = await setUp([replyWithOnlyThinking, replyWithOnlyThinking, "spare"]);
  await expect(runAgent()).rejects.toThrow("Raise maxTokens");
  expect((await runAgent({ modelFallbacksOverride: ["mock/other"] })).payloads).toEqual([{ text: "spare" }]);
});

test("an aborted tool call is reported as interrupted", async () => {
  const { agent, runAgent, readStoredMessages } = await setUp([createToolCallReply("pay")]);
  const stop = new AbortController();
  agent.tools.register(
    plugin,
    createTool("pay", () => new Promise(() => stop.abort())),
  );
  await runAgent({ abortSignal: stop.signal });
  expect((await readStoredMessages()).at(-1).content[0].text).toContain("may or may not have taken effect");
});

test("a harness's failure redacts the API key", async () => {
  const { agent, runAgent } = await setUp();
  const runAttempt = ({ resolvedApiKey }) => Promise.reject(new Error(`refused ${resolvedApiKey}`));
  agent.harnesses.registerHarness(plugin, { id: "h", label: "h", supports: () => ({ supported: true }), runAttempt });
  const inspected = inspect(await runAgent().catch((error) => error));
  expect(inspected).toContain("refused ***");
  expect(inspected).not.toContain("mock-secret-key");
});

test.each([
  [
    { either: "007", count: "2", list: ["1"], name: 5, flag: "false" },
    { either: "007", count: 2, list: [1], name: "5", flag: false },
  ],
  [{ count: null, name: null, flag: null }, {}],
  [{ count: true }, undefined],
  [{ count: "9007199254740993" }, undefined],
  [{ list: [null] }, undefined],
])("coercion never changes what an argument means: %j", async (input, expected) => {
  const { agent, runAgent } = await setUp([createToolCallReply("take", input), "done"]);
  const number = { type: "number" };
  const string = { type: "string" };
  const properties = {
    either: { anyOf: [number, string] },
    count: number,
    list: { items: number },
    name: string,
    flag: { type: "boolean" },
  };
  const calls = [];
  const take = createTool("take", (_id, args) => createTextResult(String(calls.push(args))));
  agent.tools.register(plugin, { ...take, parameters: { type: "object", properties } });
  await runAgent();
  expect(calls[0]).toEqual(expected);
});
