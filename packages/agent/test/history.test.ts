import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createTextResult, createTool, createToolCallReply, getContents, getRoles, plugin, setUp } from "./setup.ts";

const createUserMessage = (content) => ({ role: "user", content });
const createCallMessage = (id, overrides?) => ({
  role: "assistant",
  content: [{ type: "toolCall", id, name: "t", arguments: {} }],
  ...overrides,
});
const createResultMessage = (toolCallId) => ({
  role: "toolResult",
  toolCallId,
  toolName: "t",
  ...createTextResult("out"),
});
const provider = { models: [{ id: "model", contextWindow: 1000 }] };

test("adds a result to an interrupted tool call, and omits an aborted message with its results", async () => {
  const { runAgent, getSentMessages, appendMessages } = await setUp(["fine"]);
  await appendMessages(
    createUserMessage("first"),
    createCallMessage("t0", { stopReason: "aborted" }),
    createResultMessage("t0"),
    createCallMessage("t1"),
  );
  await runAgent();
  expect(getSentMessages()).toMatchObject([
    createUserMessage("first"),
    { role: "assistant" },
    { role: "tool", tool_call_id: "t1" },
    createUserMessage("hi"),
  ]);
});

test("for any transcript, each tool call in the request has exactly one result", async () => {
  const { runtime, runAgent, getSentMessages, model } = await setUp();
  const id = fc.constantFrom("a", "b", "c");
  const malformedMessage = fc.constantFrom(
    createUserMessage("u"),
    { role: "assistant", content: "plain" },
    { role: "user" },
    { role: "assistant", content: [null] },
  );
  const messages = fc.array(
    fc.oneof(
      malformedMessage,
      id.map((item) => createCallMessage(item)),
      id.map(createResultMessage),
    ),
    { maxLength: 10 },
  );
  const property = fc.asyncProperty(messages, async (history) => {
    const sessionId = crypto.randomUUID();
    for (const message of history)
      await runtime.transcripts.appendSessionTranscriptMessageByIdentity({ agentId: "main", sessionId, message });
    model.script.push("ok");
    await runAgent({ sessionId });
    const expected = getSentMessages().map((_, index) => getSentMessages()[index - 1]?.tool_calls?.[0].id);
    expect(getSentMessages().map((message) => message.tool_call_id)).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

test("without compaction, omits and logs complete turns, oldest first, and reads only the tail", async () => {
  const { runtime, runAgent, getSentMessages, appendMessages, readStoredMessages, warnings } = await setUp(["ok"], {
    provider,
    defaults: { compaction: { enabled: false } },
  });
  for (let n = 0; n < 100; n++)
    await appendMessages(
      createUserMessage(`${n} ${"x".repeat(200)}`),
      createCallMessage(`c${n}`),
      createResultMessage(`c${n}`),
    );
  const read = vi.spyOn(runtime.transcripts, "readActiveEvents");
  await runAgent();
  expect(read.mock.calls.map(([{ limit }]) => limit)).toEqual([8, 32]);
  expect(warnings).toEqual([
    expect.stringMatching(/omits more than \d+ earlier messages of sessionKey "agent:main:s"/),
  ]);
  expect(getSentMessages().flatMap(({ role, content }) => (role === "user" ? content.split(" ")[0] : []))).toEqual([
    "93",
    "94",
    "95",
    "96",
    "97",
    "98",
    "99",
    "hi",
  ]);
  expect(getSentMessages()[0].role).toBe("user");
  expect((await readStoredMessages()).length).toBe(302);
});

test("truncates an oversized tool result in the request only, and the next turn succeeds", async () => {
  const { agent, runAgent, getSentMessages, readStoredMessages } = await setUp(
    [createToolCallReply("dump"), "seen", "next"],
    { provider },
  );
  agent.tools.register(
    plugin,
    createTool("dump", () => createTextResult("😀".repeat(50_000))),
  );
  await runAgent();
  const shortened = getSentMessages().at(-1).content;
  expect(shortened).toMatch(/^(😀){400,450}\n\[The rest/u);
  expect((await readStoredMessages())[2].content[0].text).toHaveLength(100_000);
  await runAgent({ prompt: "more" });
  expect(getRoles(getSentMessages())).toEqual(["user", "assistant", "tool", "assistant", "user"]);
  expect(getContents(getSentMessages()).slice(-2)).toEqual(["seen", "more"]);
});

test("omits an assistant message with no text or tool call", async () => {
  const { runAgent, getSentMessages, appendMessages } = await setUp(["fine"]);
  await appendMessages(createUserMessage("first"), {
    role: "assistant",
    content: [{ type: "thinking", thinking: "hm" }, ...createTextResult(" ").content],
  });
  await runAgent();
  expect(getRoles(getSentMessages())).toEqual(["user", "user"]);
});

test("an image that the provider rejects fails only the turn that contains it", async () => {
  const rejectImage = (response) => response.writeHead(400).end('{"error":{"message":"image exceeds 5 MB maximum"}}');
  const { runAgent, getSentMessages, agent } = await setUp([
    rejectImage,
    rejectImage,
    "ok",
    createToolCallReply("shot"),
    rejectImage,
    "ok",
  ]);
  const image = { type: "image", data: "AAAA", mimeType: "image/png" };
  agent.tools.register(
    plugin,
    createTool("shot", () => ({ content: [image] })),
  );
  await expect(runAgent({ images: [image] })).rejects.toMatchObject({ status: 400 });
  for (const sessionId of ["s", "with-tool"]) {
    expect((await runAgent({ sessionId })).payloads).toEqual([{ text: "ok" }]);
    expect(JSON.stringify(getSentMessages())).toContain("An image is left out");
  }
});
