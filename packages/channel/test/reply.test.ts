import { expect, test } from "vitest";
import { createTestHost, waitForNextTick } from "./create-test-host.ts";

test("finalizes a context in place, idempotently", () => {
  const { finalizeInboundContext } = createTestHost().reply;
  const ctx = {
    RawBody: "a\r\nb\\n",
    ChatType: "Group",
    From: "tg:-100",
    GroupSubject: "Ops",
    CommandAuthorized: 1,
    MediaPaths: ["/a", "/b"],
    MediaType: "image/png",
    media: [{ path: "/mine" }],
  };
  expect(finalizeInboundContext(ctx)).toBe(ctx);
  expect(ctx).toMatchObject({
    Body: "",
    BodyForAgent: "a\nb\\n",
    commandText: "a\nb\\n",
    ChatType: "group",
    CommandAuthorized: false,
    ConversationLabel: "Ops id:-100",
  });
  expect(ctx.media).toEqual([
    { path: "/mine", contentType: "image/png" },
    { path: "/b", contentType: "application/octet-stream" },
  ]);
  expect("MediaPaths" in ctx).toBe(false);
  expect(finalizeInboundContext(structuredClone(ctx))).toEqual(ctx);
});

test("formats envelopes and prefixes", () => {
  const { reply } = createTestHost();
  const timestamp = Date.UTC(2026, 0, 2, 3, 4, 5);
  const formatEnvelope = (timezone) =>
    reply.formatAgentEnvelope({
      channel: "IRC",
      from: "[a]\n b",
      timestamp,
      previousTimestamp: timestamp - 125_000,
      body: "[x]",
      envelope: { timezone },
    });
  expect(formatEnvelope("Mars/Base")).toBe("[IRC (a) b +2m Fri 2026-01-02T03:04:05Z] [x]");
  expect(formatEnvelope("Europe/Berlin")).toBe("[IRC (a) b +2m Fri 2026-01-02 04:04:05 GMT+1] [x]");
  const agents = {
    defaults: { humanDelay: { mode: "custom", minMs: 1 } },
    list: [{ id: "a", identity: { name: "Mo" }, humanDelay: { minMs: 2 } }],
  };
  const cfg = { agents, messages: { responsePrefix: "auto" }, channels: { irc: { responsePrefix: "" } } };
  expect(reply.resolveEffectiveMessagesConfig(cfg, "a")).toEqual({ messagePrefix: "[Mo]", responsePrefix: "[Mo]" });
  expect(reply.resolveEffectiveMessagesConfig(cfg, "b", { channel: "irc" })).toEqual({
    messagePrefix: "[openclaw]",
    responsePrefix: "",
  });
  expect(reply.resolveHumanDelayConfig(cfg, "a")).toEqual({ mode: "custom", minMs: 2 });
});

test.each([
  [" \n", "empty"],
  ["*no_reply* NO_REPLY.", "silent"],
  ['{"action": "NO_REPLY"}', "silent"],
  ["HEARTBEAT_OK", "heartbeat"],
  ["NO_REPLY\nhi NO_REPLY", "[m|{x}] hi"],
  ["NO_REPLY means silence", "[m|{x}] NO_REPLY means silence"],
  ["\n\n<final>a\n\na</final> HEARTBEAT_OK", "[m|{x}] a\n\na"],
  ["[m|{x}] once", "[m|{x}] once"],
])("prepares %j", async (text, expected) => {
  const events = [];
  const { dispatcher } = createTestHost().reply.createReplyDispatcherWithTyping({
    responsePrefix: "[{model}|{x}]",
    responsePrefixContext: { model: "m" },
    deliver: async (payload) => events.push(payload.text),
    onSkip: (_, { reason }) => events.push(reason),
  });
  expect(dispatcher.sendFinalReply({ text })).toBe(expected.startsWith("["));
  await dispatcher.waitForIdle();
  expect(events).toEqual([expected]);
});

test("delivers in order despite failures, delays between blocks, and reports idle once complete", async () => {
  const { reply, clock } = createTestHost();
  const events = [];
  const { dispatcher } = reply.createReplyDispatcherWithTyping({
    humanDelay: { mode: "custom", minMs: 50, maxMs: 50 },
    beforeDeliver: (payload) =>
      payload.text === "hang" ? new Promise(() => {}) : payload.text === "veto" ? null : payload,
    deliver: async ({ text, mediaUrl }) => events.push(text ?? mediaUrl),
    onError: (error) => events.push(error.code),
    typingCallbacks: { onIdle: () => events.push("idle") },
  });
  for (const text of ["one", "hang"]) dispatcher.sendBlockReply({ text });
  dispatcher.sendToolResult({ text: "veto" });
  dispatcher.sendFinalReply({ mediaUrl: "u" });
  await waitForNextTick();
  await clock.advance(15_049);
  expect(events).toEqual(["one"]);
  await clock.advance(1);
  await expect(reply.withReplyDispatcher({ dispatcher, run: () => Promise.reject(new Error("boom")) })).rejects.toThrow(
    "boom",
  );
  dispatcher.markComplete();
  expect(events).toEqual(["one", "CHANNEL_TIMEOUT", "u", "idle"]);
  expect(dispatcher.getQueuedCounts().block).toBe(2);
  expect(dispatcher.getFailedCounts().block).toBe(1);
  expect(dispatcher.getCancelledCounts().tool).toBe(1);
});

test("debounces by key, preserves an immediate item's position, and cancels what has not started", async () => {
  const { debounce, clock } = createTestHost();
  const flushed = [];
  const cancelled = [];
  const flushBarrier = Promise.withResolvers();
  const { enqueue, cancelKey } = debounce.createInboundDebouncer({
    debounceMs: 100,
    maxWaitMs: 250,
    buildKey: (item) => item[0],
    shouldDebounce: (item) => !item.endsWith("!"),
    async onFlush(items) {
      flushed.push(items.join());
      if (items[0] === "c1") await flushBarrier.promise;
      throw new Error("every flush fails");
    },
    onCancel: (items) => cancelled.push(items.join()),
  });
  for (const item of ["a1", "a2", "a3"]) await enqueue(item).then(() => clock.advance(90));
  await Promise.all(["b1", "b!", "b2"].map(enqueue));
  await clock.advance(100);
  const enqueued = Promise.all(["c1", "c!", "c2"].map(enqueue));
  await waitForNextTick();
  expect(cancelKey("c")).toBe(true);
  expect(cancelKey("a")).toBe(false);
  flushBarrier.resolve();
  await enqueued;
  expect(flushed).toEqual(["a1,a2,a3", "b1", "b!", "b2", "c1"]);
  expect(cancelled).toEqual(["c!", "c2"]);
  const cfg = { messages: { inbound: { debounceMs: 5, byChannel: { irc: 0 } } } };
  expect(["irc", "sms"].map((channel) => debounce.resolveInboundDebounceMs({ cfg, channel }))).toEqual([0, 5]);
});

test("flushes a buffer after 5 windows, and when the claim of one of its items is revoked", async () => {
  const { debounce, clock } = createTestHost();
  const flushed = [];
  const batches = [];
  const revocation = new AbortController();
  const turnAdoptionLifecycle = { abortSignal: revocation.signal, onBuffered: (batch) => batches.push(batch) };
  const { enqueue } = debounce.createInboundDebouncer({
    debounceMs: 100,
    buildKey: () => "chat",
    onFlush: async (items) => void flushed.push(items.length),
  });
  for (let index = 0; index < 6; index++) await enqueue({}).then(() => clock.advance(90));
  expect(flushed).toEqual([6]);

  await enqueue({ turnAdoptionLifecycle });
  await enqueue({ opts: { turnAdoptionLifecycle } });
  expect(batches).toHaveLength(2);
  expect(batches[0]).toBe(batches[1]);
  revocation.abort();
  await waitForNextTick();
  expect(flushed).toEqual([6, 2]);
});
