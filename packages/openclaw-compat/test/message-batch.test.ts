import { silentLogger } from "@oc/core";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { openSdk } from "./sdk.ts";

const source = `
import { sendDurableMessageBatch } from "openclaw/plugin-sdk/channel-outbound";
export default (api) => {
  const sent = [];
  async function sendText({ text }) {
    if (text === "FAIL") throw new Error("HTTP 500");
    return { messageId: String(sent.push(text)) };
  }
  const config = { listAccountIds: () => [], resolveAccount: () => ({}) };
  api.registerChannel({ plugin: { id: "chat", config, outbound: { sendText } } });
  api.on("message_sending", ({ content }) => ({ cancel: content === "secret", content: content.toUpperCase() }));
  api.registerService({ id: "sender", async start() {
    const payloads = TEXTS.map((text) => ({ text }));
    const { status } = await sendDurableMessageBatch({ cfg: {}, channel: "chat", to: "ada", payloads });
    api.logger.info(JSON.stringify({ status, sent }));
  } });
}`;

test.each([
  [["a", "secret", "b"], "sent", ["A", "B"]],
  [["secret"], "suppressed", []],
  [["fail", "b"], "failed", []],
  [["a", "fail", "b"], "partial_failed", ["A"]],
])("sendDurableMessageBatch applies message_sending to %j", async (texts, status, sent) => {
  const logged = [];
  const logger = { ...silentLogger, info: (message) => logged.push(message) };
  const host = await createHost({ stateDir: createTempDirectory(), env: {}, logger });
  onTestFinished(host.close);
  await host.load(writePlugin("chat", source.replace("TEXTS", JSON.stringify(texts))));
  await host.start();
  expect(logged).toContainEqual(expect.stringContaining(JSON.stringify({ status, sent })));
});

async function sendBatch(params) {
  const { sdk, runtime } = openSdk();
  const sent = [];
  const sendText = async (message) => ({ messageId: String(sent.push(message)) });
  const config = { listAccountIds: () => [], resolveAccount: () => ({}) };
  runtime.channels.registry.register({ id: "chat", config, outbound: { sendText, sendMedia: sendText } });
  await sdk.sendDurableMessageBatch({ cfg: {}, channel: "chat", to: "ada", ...params });
  return sent;
}

test("a batch omits blank, silent and reasoning payloads", async () => {
  const payloads = [{ text: " " }, { text: "NO_REPLY" }, { text: "a", isReasoning: true }, { text: "b" }];
  expect(await sendBatch({ payloads })).toMatchObject([{ text: "b" }]);
});

test("with replyToMode off, only a payload's own replyToId applies", async () => {
  const payloads = [{ text: "a" }, { text: "b", replyToId: "2" }];
  expect(await sendBatch({ payloads, replyToId: "1", replyToMode: "off" })).toMatchObject([
    { replyToId: undefined },
    { replyToId: "2", replyToIdSource: "explicit" },
  ]);
});

test("a batch passes the roots of mediaAccess as mediaLocalRoots", async () => {
  const sent = await sendBatch({ payloads: [{ mediaUrl: "/a/b.png" }], mediaAccess: { localRoots: ["/a"] } });
  expect(sent).toMatchObject([{ mediaLocalRoots: ["/a"] }]);
});
