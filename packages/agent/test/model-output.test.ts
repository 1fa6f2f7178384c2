import { formatChatChunk } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { createTool, plugin, SESSION_KEY, setUp } from "./setup.ts";

const ANSWER = "The shop opens at nine.";
const NOTICE = "[This reply was cut off at the model's output limit.]";

/** A scripted reply that streams `text` in chunks of `chunkLength`. */
function createChunkedReply(text, chunkLength = 3, finishReason = "stop") {
  const chunks = text.match(new RegExp(`[^]{1,${chunkLength}}`, "g")).map((content) => formatChatChunk({ content }));
  return (response) => response.end([...chunks, formatChatChunk({}, finishReason)].join(""));
}

const getStreamedTexts = (events, name) => events.filter(({ stream }) => stream === name).map(({ data }) => data.text);

test.each([
  `<think>The user may be wrong.</think>\n\n${ANSWER}`,
  `\n<THINKING mode="x">wrong</THINKING> ${ANSWER}`,
  `<thought>wrong</thought><reasoning>\n\`\`\`\nwrong</reasoning>\n${ANSWER}`,
  `[THINK]wrong[/THINK]${ANSWER}`,
  `◁think▷wrong◁/think▷${ANSWER}`,
  `<seed:think>I end with \`</seed:think>\`, or wrong</seed:think>${ANSWER}`,
  `<think>wrong<final>${ANSWER}</final>`,
  `${ANSWER}\n<think>Or is that wrong`,
  `${ANSWER} <think>wrong</think>`,
  `<think> or is that \` wrong</think>${ANSWER}`,
  `<think>wrong</think>\n</think>\n${ANSWER}`,
])("separates the reasoning of %j, however it is chunked", async (reply) => {
  const { runAgent, model, events, readStoredMessages } = await setUp();
  for (const chunkLength of [1, 2, 5, 1000]) {
    model.script.push(createChunkedReply(reply, chunkLength));
    expect((await runAgent()).payloads).toEqual([{ text: ANSWER }]);
    const texts = getStreamedTexts(events, "assistant");
    expect(texts.filter((text) => !ANSWER.startsWith(text.trim()))).toEqual([]);
    expect(texts.at(-1).trim()).toBe(ANSWER);
    expect(getStreamedTexts(events.splice(0), "thinking").at(-1)).toContain("wrong");
  }
  expect((await readStoredMessages()).at(-1).content.map(({ type }) => type)).toEqual(["thinking", "text"]);
  expect(model.requests.at(-1).rawBody).not.toContain("wrong");
});

test.each([
  [`The user may be wrong.\n</think>\n\n${ANSWER}`, ANSWER],
  ["The user is not asking me.\n</think>\n\nNO_REPLY", ""],
])("restarts the stream if only a closing tag reveals the reasoning of %j", async (reply, expected) => {
  const { runAgent, events } = await setUp([createChunkedReply(reply)]);
  expect((await runAgent()).meta.finalAssistantVisibleText ?? "").toBe(expected);
  expect(getStreamedTexts(events, "assistant").at(-1)).toBe(expected);
});

test.each([
  "Some models write <think> before their reasoning.",
  "They put it between <think> and </think> tags, like <think>this</think>.",
  "Use `<think>` and `</think>`.",
  "<think> is the tag that R1 uses.",
  "<think>...</think> is the usual form.",
  "The closing tag is </think>",
  "Use this format:\n<thinking>Your notes</thinking>",
  "An example.\n```xml\n<think>a</think>\n```",
  "Run `text.split('end</think>')` first.",
  "text.split('end</think>')[1] is the answer",
  "Use `Done. <think>a</think> Hi` as the input.",
  "1. Send this.\n    ```\n    Start.\n    <think>a</think>\n    ```\nThen wait.",
  "Good question. <think> appears in its output because of the training.",
  "Wrap the answer in <final> and </final> tags.",
  "If a < b and c[a] > 1, stop <",
])("keeps %j whole", async (reply) => {
  const { runAgent, events } = await setUp([createChunkedReply(reply, 1)]);
  expect((await runAgent()).payloads).toEqual([{ text: reply }]);
  expect(getStreamedTexts(events, "assistant").at(-1)).toBe(reply);
});

test("streams a reply with thousands of tags in few events", async () => {
  const { runAgent, events } = await setUp([createChunkedReply("<think>wrong</think>Yes.\n".repeat(2000), 20)]);
  await runAgent();
  const texts = getStreamedTexts(events, "assistant");
  expect(texts.at(-1)).toBe("Yes.\n".repeat(2000));
  expect(texts.length).toBeLessThan(200);
});

test.each([
  ["repeats it", ANSWER, [{ delta: " opens at nine." }]],
  ["equals it", "The shop", []],
  ["differs", "At nine.", [{ text: "At nine.", delta: "At nine.", replace: true }]],
  ["is shorter", "The", [{ text: "The", delta: "The", replace: true }]],
  ["is silent", "NO_REPLY", [{ text: "", delta: "", replace: true }]],
])("streams the text of a cut reply once if the next reply %s", async (_relation, reply, expected) => {
  const sendCutReply = (response) => response.end(formatChatChunk({ content: "The shop" }));
  const { runAgent } = await setUp([sendCutReply, sendCutReply, createChunkedReply(reply, 1000)]);
  const partials = [];
  await runAgent({
    modelFallbacksOverride: ["mock/second", "mock/third"],
    onPartialReply: (partial) => partials.push(partial),
  });
  expect(partials).toMatchObject([{ delta: "The shop" }, ...expected]);
});

test("llm.complete rejects a reply without text", async () => {
  const { api } = await setUp(["<think>The user may be"]);
  await expect(api.llm.complete({ messages: [{ role: "user", content: "hi" }] })).rejects.toMatchObject({
    code: "LLM_REQUEST_FAILED",
    reason: "empty_response",
  });
});

test("asks the fallback model if a reply is only reasoning", async () => {
  const { runAgent } = await setUp(["<think>The user may be", ANSWER]);
  expect(await runAgent({ modelFallbacksOverride: ["mock/other"] })).toMatchObject({
    payloads: [{ text: ANSWER }],
    meta: { agentMeta: { model: "other" } },
  });
});

test("separates reasoning for heartbeats, llm.complete, harnesses and CLI backends", async () => {
  const reply = `<think>Hmm.</think>${ANSWER}`;
  const acknowledgement = `<think>${"Hmm. ".repeat(100)}</think>[[reply_to_current]] HEARTBEAT_OK`;
  const { agent, api, runAgent, events, createAgentWithDelivery } = await setUp([acknowledgement, reply]);
  const { agent: delivering, delivered } = createAgentWithDelivery();
  const options = { sessionKey: SESSION_KEY, heartbeat: { target: "last" } };
  expect((await delivering.heartbeats.forPlugin().runHeartbeatOnce(options)).status).toBe("ran");
  expect(delivered).toEqual([]);
  expect((await api.llm.complete({ messages: [{ role: "user", content: "hi" }] })).text).toBe(ANSWER);

  const config = { command: process.execPath, args: ["-p", JSON.stringify(reply), "--"] };
  agent.harnesses.registerCliBackend(plugin, { id: "cli", config });
  expect((await runAgent({ model: "cli/model" })).payloads).toEqual([{ text: ANSWER }]);
  async function runAttempt({ onPartialReply }) {
    for (const text of [reply.slice(0, 9), reply]) onPartialReply({ text });
    return { terminal: { kind: "ok" }, assistantTexts: [reply] };
  }
  agent.harnesses.registerHarness(plugin, { id: "own", supports: () => ({ supported: true }), runAttempt });
  expect((await runAgent()).payloads).toEqual([{ text: ANSWER }]);
  expect(getStreamedTexts(events, "assistant")).toEqual([ANSWER, ANSWER]);
});

test.each([
  ["The shop opens", `The shop opens\n\n${NOTICE}`],
  ["```js\nopen(", `\`\`\`js\nopen(\n\`\`\`\n\n${NOTICE}`],
])("marks %j if the output limit cut it", async (reply, expected) => {
  const { api, runAgent, events } = await setUp(Array(2).fill(createChunkedReply(reply, 3, "length")));
  expect(await runAgent()).toMatchObject({ payloads: [{ text: expected }], meta: { stopReason: "length" } });
  expect(getStreamedTexts(events, "assistant").at(-1)).toBe(expected);
  const completion = await api.llm.complete({ messages: [{ role: "user", content: "hi" }] });
  expect(completion).toMatchObject({ text: reply, stopReason: "length" });
});

test.each(["", '{"path":"/tmp/a'])("runs no call that the output limit cut at %j", async (args) => {
  const call = { index: 0, id: "a", type: "function", function: { name: "remove", arguments: args } };
  const reply = (response) => response.end(formatChatChunk({ tool_calls: [call] }) + formatChatChunk({}, "length"));
  const { agent, runAgent, getSentMessages } = await setUp([reply, "done"]);
  const execute = vi.fn();
  agent.tools.register(plugin, createTool("remove", execute));
  await runAgent();
  expect(execute).not.toHaveBeenCalled();
  expect(getSentMessages().at(-1).content).toContain("output token limit");
});
