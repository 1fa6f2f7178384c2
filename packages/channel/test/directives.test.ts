import { formatChatChunk, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

/** Streams `reply` one character at a time, and returns the delivered payloads and the previews. */
async function deliverReply(reply) {
  const chunks = [...reply].map((content) => formatChatChunk({ content }));
  const model = await startModelServer((response) => response.end([...chunks, formatChatChunk({}, "stop")].join("")));
  const { sendMessage, sent } = createChatHost({ config: model.config });
  const previews = [];
  const replyOptions = { onPartialReply: ({ text }) => previews.push(text) };
  await sendMessage("hi", { ctx: { MessageSid: "m1", ChatType: "group" }, replyOptions });
  return { sent, previews };
}

const MEDIA_URL = "https://example.test/a.png";

test.each([
  ["<think>Hmm.</think>\n\n[[reply_to_current]] Hello", { replyToId: "m1" }],
  ["[[  Reply_To_Current  ]]\nHello", { replyToId: "m1" }],
  ["[[reply_to_current] Hello", { replyToId: "m1" }],
  ["[reply_to_current] Hello", { replyToId: "m1" }],
  ["[[reply_to_current Hello", { replyToId: "m1" }],
  ["[[reply\\_to\\_current]] Hello", { replyToId: "m1" }],
  ["[[reply_to_current]]Hello[[/reply_to_current]]", { replyToId: "m1" }],
  ["[[reply_to:current]] Hello", { replyToId: "m1" }],
  ["[[reply_to 42]] Hello", { replyToId: "42" }],
  ["[[reply-to=42]] Hello", { replyToId: "42" }],
  ["[[reply_to:42 Hello", { replyToId: "42" }],
  ["[[reply_to:]] Hello", {}],
  ["[[reply_to]] Hello", {}],
  ["Hello [[reply_to_cu", {}],
  ["[[audio as voice]] Hello", { audioAsVoice: true }],
  ["<final>Hello</final>", {}],
  [`Hello\n**MEDIA:** <${MEDIA_URL}>`, { mediaUrl: MEDIA_URL }],
  [`MEDIA:  "${MEDIA_URL}"\r\nHello`, { mediaUrl: MEDIA_URL }],
  ["Hello\nMEDIA:", {}],
])("neither the reply nor a preview shows the directive in %j", async (reply, fields) => {
  const { sent, previews } = await deliverReply(reply);
  expect(sent).toMatchObject([{ text: "Hello", ...fields }]);
  expect(previews.at(-1).trim()).toBe("Hello");
  expect(previews.filter((text) => !"Hello".startsWith(text.trim()))).toEqual([]);
});

test.each([
  "Write `[[reply_to_current]]` first.",
  "```\n[[reply_to_current]]\nMEDIA:https://example.test/a.png\n```",
  "See [[Reply to Bob]], [[audio]] and [reply_to_current](https://example.test).",
  "Read message[reply_to] and [Reply-To: a@example.test].",
  "Media:\n- radio",
  "No reply.",
])("delivers %j unchanged", async (reply) => {
  const { sent, previews } = await deliverReply(reply);
  expect(sent).toEqual([{ text: reply }]);
  expect(previews.at(-1)).toBe(reply);
});

test.each([
  "<think>Not for me.</think>\nNO_REPLY",
  "[[reply_to_current]] NO_REPLY",
  "**NO\\_REPLY**",
  "<NO_REPLY>",
  "NO REPLY",
  "HEARTBEAT_OK",
])("neither delivers nor previews %j", async (reply) => {
  expect(await deliverReply(reply)).toEqual({ sent: [], previews: [] });
});

test.each(["Wrap it in <final> and </final> tags.", "Use `<final>`.", "```xml\n<final>Hello</final>\n```"])(
  "delivers the mention in %j",
  async (text) => {
    expect((await deliverReply(text)).sent).toMatchObject([{ text }]);
  },
);
