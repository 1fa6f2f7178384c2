// The conversations of each large channel when a sender is refused, or the platform, the model or the host fails.
import { formatChatChunk } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { PLATFORMS, startPlatformChat } from "./platforms/start-chat.ts";

const neverRespond = () => {};

/** Returns an `onWrite` that fails the platform's `failedNumber`th write with `status`. */
function failWrite(failedNumber, status) {
  let writeCount = 0;
  return () => (++writeCount === failedNumber ? status : undefined);
}

describe.each(PLATFORMS)("$id", (platform) => {
  const { id, maxLength, isTextOnly } = platform;
  const startChat = (options) => startPlatformChat(platform, options);

  // Discord's plugin waits 10 s before it starts a second account.
  if (id !== "discord")
    test("two accounts", async () => {
      const { send, expectMessages } = await startChat({ hasTwoAccounts: true, script: ["one", "two"] });
      await send("ada", "ping");
      await expectMessages([{ bot: "bot", text: "one" }]);
      await send("ada", "ping", { bot: "bot2" });
      await expectMessages([{}, { bot: "bot2", chat: "ada", text: "two" }]);
    });

  if (id !== "matrix")
    // Slack's client waits 15 s before it reconnects, so it uses the Events API here.
    test(id === "slack" ? "a repeated event" : "a reconnect", async () => {
      const { send, disconnect, redeliver, expectMessages, getPrompts } = await startChat({ expectsFailures: true });
      const messageId = await send("ada", "first");
      await expectMessages([{ text: "pong" }]);
      disconnect();
      await redeliver(messageId);
      await send("ada", "second");
      await expectMessages([{ text: "pong" }, { text: "pong" }]);
      expect(getPrompts()).toEqual([expect.stringContaining("first"), expect.stringContaining("second")]);
    });

  test("a model error and /stop", async () => {
    const script = [(response) => response.writeHead(401).end("{}"), neverRespond];
    const { send, expectMessages, model } = await startChat({ script, expectsFailures: true });
    await send("ada", "first");
    await expectMessages([{ text: expect.stringContaining("Something went wrong") }]);
    await send("ada", "second");
    await expect.poll(() => model.requests.length).toBe(2);
    await send("ada", "/stop");
    await expectMessages([{}, { text: "Stopped." }]);
  });

  if (isTextOnly) return;

  test("a restart during a turn", async () => {
    const chat = await startChat({ script: [neverRespond, "one", "two"], expectsFailures: true });
    const { host, send, model, expectMessages } = chat;
    let receivedCount = 0;
    host.runtime.agent.hooks.register({ id: "observer" }, "message_received", () => void receivedCount++);
    await send("ada", "first");
    await expect.poll(() => model.requests.length).toBe(1);
    await send("ada", "second");
    await expect.poll(() => receivedCount).toBe(2);
    await host.close();
    await chat.startHost();
    const texts = id === "matrix" ? [expect.stringContaining("Send it again"), "one"] : ["one", "two"];
    await expectMessages(texts.map((text) => ({ text })));
  });

  test("a refused sender's threads, edits and reactions", async () => {
    const chat = await startChat({ overrides: { contextVisibility: "allowlist" } });
    const { send, edit, react, mention, expectMessages, model } = chat;
    await send("ada", `${mention} first`, { inRoom: true });
    await expectMessages([{ text: "pong" }]);
    const [reply] = await chat.listMessages();
    const thread = chat.createThread?.() ?? reply.id;
    const source = { from: "eve", inRoom: true };
    await send("eve", `${mention} forbidden`, { inRoom: true, thread });
    const messageId = await send("eve", "forbidden", { inRoom: true, replyTo: reply.id });
    await edit({ ...source, id: messageId, text: `${mention} forbidden` });
    await react({ ...source, id: reply.id });
    await send("ada", `${mention} second`, { inRoom: true });
    await expectMessages([{}, { text: "pong" }]);
    await send("ada", `${mention} third`, { inRoom: true, thread });
    await expectMessages([{}, {}, { thread, text: "pong" }]);
    expect(model.requests.map(({ rawBody }) => /forbidden|tada/.test(rawBody))).toEqual([false, false, false]);
  });

  if (id !== "matrix")
    test("slash commands in a group, only from an allowed sender", async () => {
      const overrides = id === "mattermost" && { commands: { native: true } };
      const { sendSlashCommand, listMessages, expectMessages } = await startChat({ usesSocket: true, overrides });
      await sendSlashCommand({ from: "eve", name: "new", inRoom: true });
      await expectMessages([{ text: expect.stringMatching(/not authorized|Unauthorized/) }]);
      await sendSlashCommand({ from: "ada", name: "new", inRoom: true });
      const listResets = () => listMessages().filter(({ text }) => text === "Started a fresh session.");
      await expect.poll(listResets).toMatchObject([{ chat: "room" }]);
    });

  if (id === "slack" || id === "discord")
    test("a reply to the bot instead of a mention", async () => {
      const { send, mention, listMessages, expectMessages } = await startChat();
      await send("ada", `${mention} first`, { inRoom: true });
      await expectMessages([{ text: "pong" }]);
      const [reply] = listMessages();
      await send("ada", "second", { inRoom: true, [id === "slack" ? "thread" : "replyTo"]: reply.id });
      await expectMessages([{}, { chat: "room", text: "pong" }]);
    });

  test("a text file", async () => {
    const { send, getPrompts, expectMessages } = await startChat();
    await send("ada", "read this", { fileName: "notes.txt" });
    await expectMessages([{ text: "pong" }]);
    expect(getPrompts()).toEqual([expect.stringContaining("The door code is 4711")]);
  });

  // Only a mock can fail a chosen request.
  if (id === "matrix" && process.env.OC_SYNAPSE) return;

  test("a rate limit during a long reply", async () => {
    const words = Array.from({ length: maxLength / 3 }, (_, index) => `word${index}`);
    const options = { script: [words.join(" ")], streaming: { mode: "off" }, expectsFailures: true };
    const { send, listMessages } = await startChat({ ...options, onWrite: failWrite(2, 429) });
    const listTexts = async () => (await listMessages()).map(({ text }) => text);
    await send("ada", "first");
    // Where the plugin does not retry, the host does before the chat's next turn, from the first chunk.
    await send("ada", "second");
    await expect.poll(listTexts).toContain("pong");
    expect([...new Set((await listTexts()).join(" ").split(/\s+/))]).toEqual([...words, "pong"]);
  });

  test("a server error for a preview", async () => {
    const writeFailed = Promise.withResolvers();
    const firstPart = "This sentence is long enough to start a preview.";
    async function streamReply(response) {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(formatChatChunk({ content: firstPart }));
      await writeFailed.promise;
      response.end(`${formatChatChunk({ content: " The end." }, "stop")}data: [DONE]\n\n`);
    }
    const getStatus = failWrite(1, 503);
    const onWrite = () => writeFailed.resolve() ?? getStatus();
    const options = { script: [streamReply], streaming: { mode: "partial" }, onWrite, expectsFailures: true };
    const { send, expectMessages } = await startChat(options);
    await send("ada", "ping");
    await expectMessages([{ text: `${firstPart} The end.` }]);
  });
});
