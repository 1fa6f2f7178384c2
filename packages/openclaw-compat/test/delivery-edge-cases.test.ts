import { expect, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

const command = { agentId: "main", sessionPrefix: "slack:slash", userId: "U1", targetSessionKey: "target" };
const location = { latitude: 1, longitude: 2, accuracy: 5.2, isLive: true, caption: "here" };

test.each([
  ["stripMarkdown", ["See [the docs](https://a.example)"], "See the docs (https://a.example)"],
  ["stripMarkdown", ["[the docs](https://a.example)", { linkStyle: "label" }], "the docs"],
  ["stripMarkdown", ["# Title\n\n```py\na_b_ *c*\n```\n\n- x &amp; y"], "Title\n\na_b_ *c*\n\n• x & y"],
  ["sanitizeAssistantVisibleText", ["Yes.<reasoning >secret</reasoning> Done"], "Yes. Done"],
  ["sanitizeAssistantVisibleText", ["`<think>` <think>secret</think><final>ok</final>"], "`<think>` ok"],
  ["sanitizeAssistantVisibleText", ['<relevant-memories>x</relevant-memories>ok <tool_call>{"a":'], "ok"],
  ["sanitizeAssistantVisibleText", ["Use the <think> tag"], "Use the <think> tag"],
  ["formatReasoningMessage", ["a\nb"], "Thinking\n\n_a_\n_b_"],
  ["resolveOutboundMediaUrls", [{ mediaUrls: [""], mediaUrl: "a.png" }], ["a.png"]],
  ["resolveMessageReceiptPrimaryId", [{ platformMessageIds: [], parts: [{ platformMessageId: "7" }] }], "7"],
  ["hasFinalInboundReplyDispatch", [undefined, { fallbackDelivered: true }], true],
  ["getReplyPayloadTtsSupplement", [{ ttsSupplement: { spokenText: "hi" } }], undefined],
  ["kindFromMime", ["Video/MP4; codecs=avc1"], "video"],
  ["formatMediaPlaceholderText", [[{ kind: "unknown", path: "/a.png" }]], "<media:image>"],
  ["formatLocationText", [location], "Live location: 1.000000, 2.000000 ±5m"],
  ["formatInboundEnvelope", [{ channel: "chat", from: "ada", body: "hi", fromMe: true }], "[chat ada] (self): hi"],
  ["resolveAgentIdFromSessionKey", ["global", "ops"], "ops"],
  ["resolveSessionAgentIdStrict", [{ fallbackAgentId: "ops" }], "ops"],
  ["sanitizeTerminalText", ["a\nb"], "a\\nb"],
])("%s(%j) returns %j", (name, args, expected) => {
  expect(openSdk().sdk[name](...args)).toEqual(expected);
});

test.each([
  ["markdownToIR", ["```\na\n```\n\nb"], { text: "a\n\nb" }],
  ["markdownToIR", ["1. a\n   ```\n   x\n   ```\n2. b"], { text: "1. a\nx\n2. b" }],
  ["markdownToIR", ["# A\nb\n\nc\n```\nx\n```\nd", { preserveSourceBlockSpacing: true }], { text: "A\nb\n\nc\nx\nd" }],
  [
    "buildChannelInboundMediaPayload",
    [[{ url: "https://a.example" }]],
    { MediaUrl: "https://a.example", MediaPaths: [""] },
  ],
  [
    "resolveNativeCommandSessionTargets",
    [{ ...command, sessionKeyCase: "lowercase" }],
    { sessionKey: "agent:main:slack:slash:u1" },
  ],
  ["sliceMarkdownIR", [{ text: "a😀b", styles: [], links: [] }, 0, 2], { text: "a😀" }],
  ["toLocationContext", [location], { LocationIsLive: true, LocationCaption: "here" }],
  ["channelBlockedPatch", ["logged out"], { terminalDisconnect: true }],
  ["createSubsystemLogger", ["chat"], { trace: expect.any(Function), isEnabled: expect.any(Function) }],
])("%s(%j) has %j", (name, args, expected) => {
  expect(openSdk().sdk[name](...args)).toMatchObject(expected);
});

test("sendTextMediaPayload sends a voice message as one", async () => {
  const sendMedia = vi.fn();
  const ctx = { payload: { mediaUrl: "a.ogg", audioAsVoice: true } };
  await openSdk().sdk.sendTextMediaPayload({ channel: "chat", ctx, adapter: { sendMedia } });
  expect(sendMedia).toHaveBeenCalledWith(expect.objectContaining({ audioAsVoice: true }));
});

test("the no-op of an asynchronous export returns a promise", async () => {
  const { sdk } = openSdk();
  await expect(sdk.promptResolvedAllowFrom()).resolves.toEqual([]);
  await expect(sdk.extractArchive()).rejects.toMatchObject({ code: "PLUGIN_SDK_UNSUPPORTED" });
});
