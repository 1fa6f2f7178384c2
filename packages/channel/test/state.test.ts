import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createTestHost, waitForNextTick } from "./create-test-host.ts";

const sessionKey = "agent:main:main";

test("records a session's origin and route without changing updatedAt", async () => {
  const { session, clock } = createTestHost();
  const scope = { storePath: session.resolveStorePath(undefined, { agentId: "main" }), sessionKey };
  const ctx = { Provider: "irc", ChatType: "group", From: "irc:group:#ops", To: "#ops", GroupSubject: "Ops" };
  expect(await session.recordSessionMetaFromInbound({ ...scope, ctx, createIfMissing: false })).toBeNull();
  const entry = await session.recordSessionMetaFromInbound({ ...scope, ctx });
  expect(entry).toMatchObject({
    groupId: "#ops",
    subject: "Ops",
    sessionStartedAt: clock.now(),
    delivery: { kind: "external", origin: { provider: "irc", to: "#ops" } },
  });
  await clock.advance(5);
  expect(await session.recordSessionMetaFromInbound({ ...scope, ctx })).toEqual(entry);
  await session.updateLastRoute({ ...scope, channel: "irc", to: "a", threadId: 1 });
  const skipped = [];
  const mainDmOwnerPin = { ownerRecipient: "a", senderRecipient: "eve", onSkip: (pin) => skipped.push(pin) };
  await session.recordInboundSession({
    ...scope,
    ctx,
    updateLastRoute: { sessionKey, channel: "sms", to: "eve", mainDmOwnerPin },
  });
  expect((await session.updateLastRoute({ ...scope, to: "b" })).delivery.context).toEqual({ channel: "irc", to: "b" });
  expect(session.readSessionUpdatedAt(scope)).toEqual(entry.updatedAt);
  expect(skipped.length).toBe(1);

  const getFreshness = (hours, reset) =>
    session.resolveEntryResetFreshness({
      ...scope,
      resetType: "group",
      sessionCfg: { reset },
      now: clock.now() + hours * 3_600_000,
    }).state;
  expect(getFreshness(99)).toBe("fresh");
  expect(getFreshness(25, {})).toBe("stale");
  expect(getFreshness(0.5, { mode: "idle", idleMinutes: 60 })).toBe("fresh");
  expect(getFreshness(2, { mode: "idle", idleMinutes: 60 })).toBe("stale");
});

test("acknowledges by scope, and removes only a reaction that was sent", async () => {
  const { reactions } = createTestHost();
  const mentioned = {
    isGroup: true,
    isMentionableGroup: true,
    requireMention: true,
    canDetectMention: true,
    effectiveWasMentioned: true,
  };
  const variants = [{}, { scope: "off" }, { inboundEventKind: "room_event" }, { requireMention: false }];
  expect(variants.map((overrides) => reactions.shouldAckReaction({ ...mentioned, ...overrides }))).toEqual([
    true,
    false,
    false,
    false,
  ]);
  const removed = [];
  for (const [ackReactionValue, send] of [
    ["a", async () => {}],
    ["b", () => JSON.parse("")],
    [" ", async () => {}],
  ]) {
    const ackReaction = reactions.createAckReactionHandle({
      ackReactionValue,
      send,
      remove: async () => removed.push(ackReactionValue),
    });
    reactions.removeAckReactionHandleAfterReply({ removeAfterReply: true, ackReaction });
  }
  await waitForNextTick();
  expect(removed).toEqual(["a"]);
});

test("shares runtime contexts, and ignores dispose of a replaced one", () => {
  const { runtimeContexts, runtime } = createTestHost();
  const events = [];
  const controller = new AbortController();
  const key = { channelId: "irc", capability: "client" };
  runtimeContexts.watch({ channelId: " irc", onEvent: ({ type }) => events.push(type) });
  runtimeContexts.watch({ accountId: "work", onEvent: () => events.push("wrong") });
  const first = runtimeContexts.register({ ...key, context: 1 });
  runtimeContexts.register({ ...key, context: 2, abortSignal: controller.signal });
  first.dispose();
  expect(runtime.forPlugin({ id: "other" }).channel.runtimeContexts.get(key)).toBe(2);
  controller.abort();
  expect(events).toEqual(["registered", "registered", "unregistered"]);
  expect(runtimeContexts.get(key)).toBeUndefined();
});

test("records activity, saves media, and delegates adapters and thread bindings to the channel", async () => {
  const { activity, media, outbound, threadBindings, registerChannel, clock } = createTestHost();
  activity.record({ channel: "irc", direction: "inbound" });
  activity.get({ channel: "irc" }).inboundAt = 0;
  expect(activity.get({ channel: "irc", accountId: "default" })).toEqual({ inboundAt: clock.now(), outboundAt: null });
  expect(readFileSync((await media.saveMediaBuffer(Buffer.from("hi"), "text/plain")).path, "utf8")).toBe("hi");
  const adapter = { textChunkLimit: 100 };
  registerChannel({
    id: "irc",
    outbound: adapter,
    conversationBindings: { setMaxAgeBySessionKey: (params) => [params] },
  });
  expect(await outbound.loadAdapter("irc")).toEqual(adapter);
  expect(await outbound.loadAdapter("sms")).toBeUndefined();
  expect(threadBindings.setMaxAgeBySessionKey({ channelId: "irc", maxAgeMs: 5 })).toEqual([{ maxAgeMs: 5 }]);
  expect(threadBindings.setIdleTimeoutBySessionKey({ channelId: "irc", idleTimeoutMs: 5 })).toEqual([]);
  expect(await threadBindings.setMaxAgeBySessionKeyAsync({ channelId: "irc", maxAgeMs: 5 })).toEqual([{ maxAgeMs: 5 }]);
  const conversationBindings = { setIdleTimeoutBySessionKeyAsync: async (params) => [params] };
  registerChannel({ id: "async", conversationBindings });
  expect(await threadBindings.setIdleTimeoutBySessionKeyAsync({ channelId: "async", idleTimeoutMs: 5 })).toEqual([
    { idleTimeoutMs: 5 },
  ]);
});
