import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

const directMessage = {
  cfg: {},
  channel: "chat",
  channelLabel: "Chat",
  peer: { kind: "direct", id: "ada" },
  senderId: "ada",
  senderAddress: "chat:ada",
  recipientAddress: "chat:bot",
  conversationLabel: "ada",
  messageId: "1",
  rawBody: "/whoami",
  commandAuthorized: true,
};

test("a direct message's turn adopts its ingress claim", async () => {
  const turnAdoptionLifecycle = { onAdopted: vi.fn() };
  await openSdk().sdk.dispatchInboundDirectDm({ ...directMessage, deliver() {}, turnAdoptionLifecycle });
  expect(turnAdoptionLifecycle.onAdopted).toHaveBeenCalledOnce();
});

test("a direct message whose sender fails the second check gets no reply", async () => {
  const deliver = vi.fn();
  const resolveChannelIngress = () => Promise.reject(new Error("revoked"));
  const dispatch = openSdk().sdk.dispatchInboundDirectDm({ ...directMessage, deliver, resolveChannelIngress });
  await expect(dispatch).rejects.toThrow("revoked");
  expect(deliver).not.toHaveBeenCalled();
});

test("the typing indicator is repeated until the reply ends, or for maxDurationMs", async () => {
  const { createTypingCallbacks } = openSdk().sdk;
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const start = vi.fn();
  const typing = createTypingCallbacks({ start, keepaliveIntervalMs: 1000, maxDurationMs: 2500 });
  await typing.onReplyStart();
  await vi.advanceTimersByTimeAsync(9000);
  expect(start).toHaveBeenCalledTimes(3);
  await typing.onReplyStart();
  typing.onCleanup();
  await vi.advanceTimersByTimeAsync(9000);
  expect(start).toHaveBeenCalledTimes(4);
});

test("resolveResponsePrefix names the selected model", () => {
  const cfg = { messages: { responsePrefix: "[{model}]" } };
  const pipeline = openSdk().sdk.createChannelMessageReplyPipeline({ cfg, agentId: "main" });
  pipeline.onModelSelected({ provider: "p", model: "m" });
  expect(pipeline.resolveResponsePrefix()).toBe("[m]");
});

test("a receipt retains the channel's results, and identifies a poll", () => {
  const results = [{ messageId: "1", conversationId: "c" }, { pollId: "2" }];
  const receipt = openSdk().sdk.createMessageReceiptFromOutboundResults({ results });
  expect(receipt).toMatchObject({
    platformMessageIds: ["1", "2"],
    raw: results,
    parts: results.map((raw) => ({ raw })),
  });
});

test("the JSON file readers do not follow a symbolic link", async () => {
  const { sdk } = openSdk();
  const directory = createTempDirectory();
  writeFileSync(join(directory, "file"), "1");
  symlinkSync("file", join(directory, "link"));
  expect(sdk.loadJsonFile(join(directory, "file"))).toBe(1);
  expect(sdk.loadJsonFile(join(directory, "link"))).toBeUndefined();
  expect(await sdk.readJsonFileWithFallback(join(directory, "link"), 0)).toEqual({ value: 0, exists: true });
});

test("an outbound attachment is read with mediaAccess's workspaceDir and the caller's reader", async () => {
  const directory = createTempDirectory();
  const { buffer } = await openSdk().sdk.loadOutboundMediaFromUrl("a.txt", {
    mediaAccess: { localRoots: [directory], workspaceDir: directory },
    mediaReadFile: async (path) => Buffer.from(path),
  });
  expect(String(buffer)).toBe(join(directory, "a.txt"));
});

test.each([
  ["failed: token=abc123 retry", "failed: token=*** retry"],
  ['{"botToken":"a b"}', '{"botToken":"***"}'],
  ["API_KEY: abc --password hunter2", "API_KEY: *** --password ***"],
  ["max_tokens=100", "max_tokens=100"],
])("redactSensitiveText converts %j", (text, expected) => {
  expect(openSdk().sdk.redactSensitiveText(text)).toBe(expected);
});

test("stripReasoningTagsFromText can retain indentation", () => {
  expect(openSdk().sdk.stripReasoningTagsFromText("<think>a</think>    b\n", { trim: "none" })).toBe("    b\n");
});

test("a search cache key is case-sensitive, as a URL is", () => {
  expect(openSdk().sdk.normalizeCacheKey(" /A ")).toBe("/A");
});
