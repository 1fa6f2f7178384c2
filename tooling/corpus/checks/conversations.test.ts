// The same conversations on each large channel. Ada is on the allowlists, and Eve is not.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatChatChunk } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { IMAGE } from "./platforms/mock-server.ts";
import { PLATFORMS, startPlatformChat } from "./platforms/start-chat.ts";

describe.each(PLATFORMS)("$id", (platform) => {
  const { id, maxLength, bold, isTextOnly } = platform;
  const startChat = (options) => startPlatformChat(platform, options);

  test("direct messages, only from an allowed sender", async () => {
    const { host, send, expectMessages, getPrompts } = await startChat();
    const hookCalls = [];
    for (const hook of ["message_sending", "message_sent"])
      host.runtime.agent.hooks.register({ id: "observer" }, hook, () => void hookCalls.push(hook));
    await send("eve", "let me in");
    await send("ada", "ping");
    await expectMessages([{ chat: "ada", text: "pong" }]);
    await send("ada", "again");
    await expectMessages([{ chat: "ada" }, { chat: "ada" }]);
    expect(getPrompts()).toEqual([expect.stringContaining("ping"), expect.stringContaining("again")]);
    await expect.poll(() => hookCalls).toEqual(["message_sending", "message_sent", "message_sending", "message_sent"]);
  });

  test("mention gating in a group", async () => {
    const { send, mention, expectMessages, getPrompts } = await startChat();
    await send("eve", `${mention} let me in`, { inRoom: true });
    await send("ada", "small talk", { inRoom: true });
    await send("ada", `${mention} ping`, { inRoom: true });
    await expectMessages([{ chat: "room", text: "pong" }]);
    expect(getPrompts()).toEqual([expect.stringContaining("ping")]);
  });

  test("pairing", async () => {
    const { host, send, expectMessages, listMessages, getPrompts } = await startChat({ dmPolicy: "pairing" });
    await send("eve", "let me in");
    const findCode = async () =>
      /approve \w+ ([A-Z2-9]{8})/.exec((await listMessages()).map(({ text }) => text).join(" "))?.[1];
    await expect.poll(findCode).toBeDefined();
    const earlierMessages = structuredClone(await listMessages());
    await host.runtime.channels.pairing.approve({ channel: id, code: await findCode() });
    // Matrix caches the approved senders for 30 s, so the account is restarted.
    if (id === "matrix") {
      await host.channels.stop(id);
      await host.channels.start(id);
      await expect.poll(() => host.channels.status()).toMatchObject([{ connected: true }]);
    }
    await send("eve", "ping");
    await expectMessages([...earlierMessages, { chat: "eve", text: "pong" }]);
    expect(getPrompts()).toEqual([expect.stringContaining("ping")]);
  });

  test("commands", async () => {
    const commands = [{ name: "roll", description: "Rolls a die", handler: () => ({ text: "four" }) }];
    const { send, expectMessages, model } = await startChat({ commands });
    await send("eve", "/roll");
    await send("ada", "/roll");
    await expectMessages([{ chat: "ada", text: "four" }]);
    await send("ada", "/new");
    await expectMessages([{ text: "four" }, { text: "Started a fresh session." }]);
    expect(model.requests).toEqual([]);
  });

  test("a long Markdown reply", async () => {
    const words = Array.from({ length: isTextOnly ? 150 : 1200 }, (_, index) => `word${index}`);
    const reply = `# Title\n\nA **word0** ${words
      .slice(1)
      .join(" ")
      .replace(/(?<=[1-3]99) /g, "\n\n")}\n\n- \`one\`\n- two\n\n\`\`\`js\nconst last = 1 < 2;\n\`\`\``;
    const { send, listMessages } = await startChat({ script: [reply] });
    await send("ada", "ping");
    await expect
      .poll(async () => (await listMessages()).map(({ text }) => text).join(" "))
      .toMatch(/const last = 1 (<|&lt;) 2;/);
    const messages = await listMessages();
    expect(messages.flatMap(({ text }) => text.match(/word\d+/g) ?? [])).toEqual(words);
    expect(Math.max(...messages.map(({ text }) => text.length))).toBeLessThanOrEqual(maxLength);
    expect(messages.map(({ text, html }) => html ?? text).join(" ")).toContain(bold);
  });

  test("a message outside a turn", async () => {
    const { host, send, expectMessages } = await startChat();
    await send("ada", "ping");
    await expectMessages([{ text: "pong" }]);
    const { config, channels, sessions } = host.runtime;
    const [{ sessionKey, entry }] = sessions.api.listSessionEntries({ agentId: "main" });
    await channels.deliver({
      agentId: "main",
      sessionKey,
      entry,
      payloads: [{ text: "reminder" }],
      config: config.current(),
    });
    await expectMessages([{ text: "pong" }, { chat: "ada", text: "reminder" }]);
  });

  if (isTextOnly) return;

  test("threads", async () => {
    const { send, mention, createThread, expectMessages } = await startChat();
    const thread = createThread?.() ?? (await send("ada", "a topic", { inRoom: true }));
    await send("ada", `${mention} ping`, { inRoom: true, thread });
    await expectMessages([{ chat: "room", thread, text: "pong" }]);
  });

  test("an image in and out", async () => {
    const commands = [{ name: "draw", description: "Draws", handler: () => ({ text: "Done", mediaUrl: imagePath }) }];
    const { host, send, expectMessages, getPrompts } = await startChat({ commands });
    const imagePath = join(host.runtime.stateDir, "media", "drawing.png");
    await send("ada", "look", { fileName: "a.png" });
    await expectMessages([{ text: "pong" }]);
    expect(getPrompts()).toEqual([expect.stringContaining(IMAGE.toString("base64"))]);
    mkdirSync(join(imagePath, ".."), { recursive: true });
    writeFileSync(imagePath, IMAGE);
    await send("ada", "/draw");
    await expectMessages([{ text: "pong" }, { chat: "ada", image: IMAGE }]);
  });

  test("streaming previews", async () => {
    const firstPart = "This sentence is long enough to start a preview.";
    const previewSeen = Promise.withResolvers();
    async function streamReply(response) {
      response.writeHead(200, { "content-type": "text/event-stream" }).write(formatChatChunk({ content: firstPart }));
      await previewSeen.promise;
      response.end(`${formatChatChunk({ content: " The end." }, "stop")}data: [DONE]\n\n`);
    }
    const { send, expectMessages } = await startChat({ streaming: { mode: "partial" }, script: [streamReply] });
    await send("ada", "ping");
    await expectMessages([{ text: firstPart }]);
    previewSeen.resolve();
    await expectMessages([{ text: `${firstPart} The end.` }]);
  });

  test("tool progress", async () => {
    const previewSeen = Promise.withResolvers();
    const script = [{ toolCalls: [{ name: "lookup", arguments: {} }] }];
    const { host, send, listMessages } = await startChat({
      streaming: { mode: "progress", progress: { toolProgress: true } },
      script,
    });
    const execute = () => previewSeen.promise.then(() => ({ content: [{ type: "text", text: "found" }] }));
    host.runtime.agent.tools.register(
      { id: "tools" },
      { name: "lookup", description: "Looks up", parameters: { type: "object" }, execute },
    );
    await send("ada", "ping");
    await expect.poll(async () => JSON.stringify(await listMessages())).toContain("lookup");
    previewSeen.resolve();
    await expect.poll(async () => (await listMessages()).at(-1)?.text).toBe("pong");
  });

  if (id !== "matrix")
    test("consecutive messages as one turn", async () => {
      const { host, send, disconnect, expectMessages, getPrompts, listUnsettledEvents } = await startChat({
        messages: { inbound: { debounceMs: 60_000 } },
        expectsFailures: true,
      });
      await send("ada", "first");
      await send("ada", "second");
      await expect.poll(listUnsettledEvents).toMatchObject([{ claim: {} }, { claim: {} }]);
      // The buffer is lost when the account stops, and the queue delivers its messages again. Discord's plugin
      // would wait 5 s before its second login.
      if (id !== "discord") {
        await host.channels.stop(id);
        disconnect();
        await host.channels.start(id);
      }
      // A command is not buffered, and flushes the messages before it.
      await send("ada", "/status");
      await expect.poll(getPrompts).toEqual([expect.stringContaining("first\\nsecond")]);
      await expectMessages([{}, {}]);
      await expect.poll(listUnsettledEvents).toEqual([]);
    });

  if (id === "slack")
    test("Socket Mode", async () => {
      const { send, expectMessages } = await startChat({ usesSocket: true });
      await send("ada", "ping");
      await expectMessages([{ chat: "ada", text: "pong" }]);
    });

  if (id !== "discord") return;

  test("native slash commands", async () => {
    const commands = [{ name: "roll", description: "Rolls a die", handler: () => ({ text: "four" }) }];
    const { sendSlashCommand, listCommands, expectMessages } = await startChat({ commands });
    await expect.poll(listCommands).toEqual(expect.arrayContaining(["new", "roll"]));
    await sendSlashCommand({ from: "ada", name: "roll" });
    await expectMessages([{ text: "four" }]);
    await sendSlashCommand({ from: "ada", name: "new" });
    await expectMessages([{ text: "four" }, { text: "Started a fresh session." }]);
    await sendSlashCommand({ from: "eve", name: "roll" });
    await expectMessages([{}, {}, { chat: "eve", text: expect.stringContaining("not authorized") }]);
    await sendSlashCommand({ from: "ada", name: "think" });
    await expectMessages([{}, {}, {}, { chat: "ada", text: expect.stringMatching(/thinking/i) }]);
  });
});
