import { join } from "node:path";
import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, findFreePort, startModelServer } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { BOT, createApiError, startBotApi, TOKEN } from "./bot-api.ts";

const ADA = 7;
const pollValue = (read) => expect.poll(read, { timeout: 20_000 });

async function setUp(account = {}, config = {}) {
  const [telegram, model] = await Promise.all([startBotApi(), startModelServer()]);
  const stateDir = createTempDirectory({
    "openclaw.json": {
      ...model.config,
      ...config,
      plugins: { load: { paths: [join(import.meta.dirname, "..")] } },
      channels: { telegram: { botToken: TOKEN, apiRoot: telegram.apiRoot, allowFrom: [ADA], ...account } },
    },
  });
  async function startHost() {
    const host = await createHost({ stateDir, env: {}, logger: silentLogger });
    onTestFinished(host.close);
    await host.start();
    return host;
  }
  const listTexts = () => telegram.state.sent.map(({ text }) => text);
  return { ...telegram, model, startHost, listTexts, host: await startHost() };
}

test("an unknown sender gets one pairing code, and replies after approval", async () => {
  const { pushMessage, listTexts, model, host } = await setUp();
  model.script.push("Welcome");
  pushMessage(8, { text: "let me in" });
  pushMessage(8, { photo: [{ file_id: "missing" }] });
  const queue = host.runtime.forPlugin({ id: "telegram" }).state.openChannelIngressQueue();
  await pollValue(listTexts).toEqual([expect.stringContaining("oc pairing approve telegram")]);
  await pollValue(async () => [...(await queue.listPending()), ...(await queue.listClaims())]).toEqual([]);
  expect(model.requests).toEqual([]);

  await host.runtime.channels.pairing.approve({ channel: "telegram", code: listTexts()[0].split(" ").at(-1) });
  pushMessage(8, { text: "am I in?" });
  await pollValue(() => listTexts().slice(1)).toEqual(["Welcome"]);
});

test.each(["allowlist", "disabled"])("dmPolicy %s offers no pairing", async (dmPolicy) => {
  const { pushMessage, listTexts, model } = await setUp({ dmPolicy, groups: { "-1": { requireMention: false } } });
  model.script.push("In the group");
  pushMessage(dmPolicy === "disabled" ? ADA : 8, { text: "hello" });
  pushMessage(ADA, { text: "hello", chat: { id: -1, type: "group" } });
  await pollValue(listTexts).toEqual(["In the group"]);
  expect(model.requests).toHaveLength(1);
});

test("in a listed group it replies to a mention or a reply, in the same topic", async () => {
  const { pushMessage, state, model } = await setUp({ groups: { "-100": {} }, groupAllowFrom: [ADA, 8] });
  const topic = { chat: { id: -100, type: "supergroup" }, is_topic_message: true, message_thread_id: 5 };
  model.script.push("one", "two");
  pushMessage(ADA, { text: "@oc_bot hello", chat: { id: -200, type: "group" } });
  pushMessage(9, { text: "@oc_bot hello", ...topic });
  pushMessage(8, { text: "no mention of @oc_bot_fan", ...topic });
  pushMessage(8, { text: "/new@oc_bot", ...topic });
  pushMessage(8, { text: "@OC_bot hello", ...topic });
  pushMessage(8, { text: "and then?", reply_to_message: { from: BOT }, ...topic });
  await pollValue(() => state.sent).toMatchObject([
    { chat_id: "-100", message_thread_id: 5, text: "one" },
    { chat_id: "-100", message_thread_id: 5, text: "two" },
  ]);
  expect(model.requests).toHaveLength(2);
});

test.each([
  ["allowFrom by default", {}, {}, 8],
  ["the group's allowFrom", { groupPolicy: "open" }, { allowFrom: ["tg:7"] }, 8],
  ["the topic's allowFrom", { groupAllowFrom: ["*"] }, { topics: { 5: { allowFrom: [9] } } }, 8],
  ["a disabled topic", {}, { topics: { 5: { enabled: false } } }, ADA],
])("a group applies %s", async (_, account, group, refusedId) => {
  const groups = { "*": { requireMention: false }, "-1": group };
  const { pushMessage, listTexts, model, host } = await setUp({ ...account, groups });
  const chat = { id: -1, type: "supergroup" };
  model.script.push("Allowed", "Refused");
  pushMessage(refusedId, { text: "hello", chat, is_topic_message: true, message_thread_id: 5 });
  pushMessage(ADA, { text: "hello", chat });
  await pollValue(listTexts).toContain("Allowed");
  const queue = host.runtime.forPlugin({ id: "telegram" }).state.openChannelIngressQueue();
  await pollValue(async () => [...(await queue.listPending()), ...(await queue.listClaims())]).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

test("a photo reaches the model, and a reply's image is sent as a photo", async () => {
  const { pushMessage, state, model } = await setUp();
  model.script.push("A pixel\nMEDIA: https://example.org/pixel.png");
  pushMessage(ADA, { caption: "What is it?", photo: [{ file_id: "small" }, { file_id: "large" }] });
  await pollValue(() => state.sent).toMatchObject([{ text: "A pixel" }, { photo: "https://example.org/pixel.png" }]);
  expect(model.requests[0].rawBody).toContain("data:image/png;base64,");
});

test("Markdown becomes entities, across the messages of a long reply", async () => {
  const { pushMessage, state, model } = await setUp();
  const intro = "# Title\n\n**a <b>** [site](https://example.org) `x_y`\n\n1. one\n   - two\n\n> quoted\n\n";
  model.script.push(`${intro}\`\`\`js\n${"🦞".repeat(3000)}\n\`\`\``);
  pushMessage(ADA, { text: "hello" });
  await pollValue(() => state.sent.length).toBe(2);
  const [first, second] = state.sent;
  const listEntities = ({ text, entities }) =>
    entities.map(({ type, offset, length }) => `${type} ${text.slice(offset, offset + length).replace(/🦞+/u, "🦞")}`);
  expect(first.text).toMatch(/^Title\n\na <b> site x_y\n\n1\. one\n {2}• two\n\nquoted\n\n🦞/u);
  expect(listEntities(first)).toEqual([
    "bold Title",
    "bold a <b>",
    "text_link site",
    "code x_y",
    "blockquote quoted",
    "pre 🦞",
  ]);
  expect(listEntities(second)).toEqual(["pre 🦞"]);
  expect((first.text + second.text).match(/🦞/gu)).toHaveLength(3000);
});

test("it outlasts a failed poll and a rate limit, and drops rejected formatting", async () => {
  const { pushMessage, state, model } = await setUp();
  state.failures.getUpdates = [createApiError(502, "Bad Gateway")];
  state.failures.sendMessage = [
    createApiError(429, "Too Many Requests: retry after 1", { retry_after: 1 }),
    createApiError(400, "Bad Request: wrong HTTP URL"),
  ];
  model.script.push("[one](https://a)", "two");
  const startedAt = performance.now();
  pushMessage(ADA, { text: "first" });
  await pollValue(() => state.sent).toEqual([{ chat_id: "7", text: "one" }]);
  expect(performance.now() - startedAt).toBeGreaterThan(1000);
  pushMessage(ADA, { text: "second" });
  await pollValue(() => state.sent.at(-1).text).toBe("two");
});

test("a pairing code that could not be sent is sent by the retry", async () => {
  const { pushMessage, state, listTexts } = await setUp();
  state.failures.sendMessage = [createApiError(502, "Bad Gateway")];
  pushMessage(8, { text: "let me in" });
  await pollValue(listTexts).toEqual([expect.stringContaining("oc pairing approve telegram")]);
});

test("after a conflict it polls again, and leaves another host's webhook", async () => {
  const { pushMessage, state, model, listTexts } = await setUp();
  model.script.push("one", "two");
  pushMessage(ADA, { text: "first" });
  await pollValue(listTexts).toEqual(["one"]);
  const conflict = createApiError(409, "Conflict: terminated by other getUpdates request");
  state.failures = { getUpdates: [conflict], deleteWebhook: [createApiError(500, "Unexpected call")] };
  pushMessage(ADA, { sticker: {} });
  await pollValue(() => state.failures.getUpdates).toEqual([]);
  pushMessage(ADA, { text: "second" });
  await pollValue(listTexts).toEqual(["one", "two"]);
  expect(state.failures.deleteWebhook).toHaveLength(1);
});

test("a group that becomes a supergroup retains its settings and session, and gets the pending reply", async () => {
  const groups = { "*": { requireMention: false }, "-1": { requireMention: false, allowFrom: [8] } };
  const { pushMessage, state, model } = await setUp({ groups });
  const chat = { id: -1001, type: "supergroup" };
  model.script.push("one", "two");
  state.failures.sendMessage = [
    createApiError(400, "Bad Request: group chat was upgraded to a supergroup chat", { migrate_to_chat_id: chat.id }),
  ];
  pushMessage(8, { text: "first", chat: { id: -1, type: "group" } });
  await pollValue(() => state.sent).toMatchObject([{ chat_id: chat.id, text: "one" }]);
  pushMessage(8, { chat, migrate_from_chat_id: -1 });
  pushMessage(ADA, { chat, text: "refused" });
  pushMessage(8, { chat, text: "second" });
  await pollValue(() => state.sent).toMatchObject([{}, { chat_id: "-1001", text: "two" }]);
  expect(model.requests[1].rawBody).toMatch(/first.*second/);
  expect(model.requests[1].rawBody).not.toContain("refused");
});

test("a document and a quoted message reach the model", async () => {
  const { pushMessage, listTexts, model } = await setUp();
  model.script.push("one", "![](https://example.org/a.png)");
  const reply_to_message = { from: { id: 8, first_name: "Bo" }, text: "Where is the key?" };
  pushMessage(ADA, { document: { file_id: "notes", file_name: "notes.txt" }, reply_to_message });
  pushMessage(ADA, { document: { file_id: "huge", file_name: "huge.zip", file_size: 30_000_000 } });
  await pollValue(listTexts).toEqual(["one", "https://example.org/a.png"]);
  expect(model.requests[0].rawBody).toMatch(/Where is the key\?.*The door code is 4711/);
  expect(model.requests[1].rawBody).toContain("huge.zip");
});

test("a retry repeats no message, and a rejected photo is sent as a document", async () => {
  const { pushMessage, state, model, host, listTexts } = await setUp();
  model.script.push("one");
  pushMessage(ADA, { text: "first" });
  await pollValue(listTexts).toEqual(["one"]);
  const { config, channels, sessions, media } = host.runtime;
  const png = Buffer.from(await media.forPlugin().renderQrPngBase64("x"), "base64");
  const { path } = await host.runtime.forPlugin({ id: "test" }).channel.media.saveMediaBuffer(png);
  state.failures.sendMessage = [undefined, createApiError(502, "Bad Gateway")];
  state.failures.sendPhoto = [createApiError(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")];
  const paragraphs = ["a".repeat(4000), "b".repeat(2000)];
  const payloads = [{ text: paragraphs.join("\n\n"), mediaUrl: path }];
  const [{ sessionKey, entry }] = sessions.api.listSessionEntries({ agentId: "main" });
  await channels.deliver({ agentId: "main", sessionKey, entry, payloads, config: config.current() });
  // The chat's next turn makes the retry at once.
  model.script.push("two");
  pushMessage(ADA, { text: "second" });
  await pollValue(() => state.sent.map(({ text, document }) => text ?? (document && "document"))).toEqual([
    "one",
    ...paragraphs,
    "document",
    "two",
  ]);
});

test("confirmed messages get their replies in order after a restart", async () => {
  const { pushMessage, state, model, host, startHost, listTexts } = await setUp();
  model.script.push(() => {}, "one", "two");
  for (const text of ["first", "second"]) pushMessage(ADA, { text });
  await pollValue(() => model.requests.length).toBe(1);
  await pollValue(() => state.updates).toEqual([]);
  await host.close();
  await startHost();
  await pollValue(listTexts).toEqual(["one", "two"]);
});

test("the webhook requires its secret, and a repeated update gets one reply", async () => {
  const port = await findFreePort();
  const account = { webhookUrl: "https://bot.example.org/telegram/webhook", webhookSecret: "hook-secret" };
  const { state, createUpdate, model, listTexts } = await setUp(account, { gateway: { port } });
  const postUpdate = async (update, secret) => {
    const headers = { "x-telegram-bot-api-secret-token": secret };
    const init = { method: "POST", headers, body: JSON.stringify(update) };
    return (await fetch(`http://127.0.0.1:${port}/telegram/webhook`, init)).status;
  };
  model.script.push("one", "two");
  await pollValue(() => postUpdate(createUpdate(ADA, { text: "forged" }), "wrong")).toBe(401);
  expect(state.webhook).toMatchObject({ url: account.webhookUrl, secret_token: "hook-secret" });
  expect(await postUpdate("not an update", "hook-secret")).toBe(400);
  const repeated = createUpdate(ADA, { text: "first" });
  for (const update of [repeated, repeated, createUpdate(ADA, { text: "second" })])
    expect(await postUpdate(update, "hook-secret")).toBe(200);
  await pollValue(listTexts).toEqual(["one", "two"]);
  expect(model.requests[1].body.messages.at(-1).content).toContain("second");
});
