// The argument shapes that OpenClaw documents for `api.runtime`, through a real host. Each package tests its own rules.
import { expect, test } from "vitest";
import { startPlugin } from "./call-forms.ts";

test("state", async () => {
  const { runtime, stateDir } = await startPlugin();
  const { state } = runtime;
  expect(state.resolveStateDir(process.env)).toBe(stateDir);

  const store = state.openKeyedStore({ namespace: "a", maxEntries: 10, defaultTtlMs: 60_000 });
  await store.register("one", { n: 1 });
  expect(await store.registerIfAbsent("two", { n: 2 })).toBe(true);
  expect(await store.deleteIf("one", ({ n }) => n === 1)).toBe(true);
  expect(await store.lookup("one")).toBeUndefined();
  expect(await store.consume("two")).toEqual({ n: 2 });
  await store.clear();

  const limits = { maxEntries: 10, maxBytesPerEntry: 1024, maxBytesPerNamespace: 4096, defaultTtlMs: 60_000 };
  const blobs = state.openBlobStore({ namespace: "a", ...limits });
  await blobs.register("one", new TextEncoder().encode("abc"), { type: "text" });
  expect(await blobs.lookup("one")).toMatchObject({ sizeBytes: 3, metadata: { type: "text" } });

  const lease = { namespace: "a", key: "k", database: { scope: "agent", agentId: "main" }, leaseMs: 60_000, waitMs: 0 };
  const aborted = await state.withLease(lease, async ({ signal, assertOwned }) => {
    assertOwned();
    return signal.aborted;
  });
  expect(aborted).toBe(false);
});

test("tasks", async () => {
  const flows = (await startPlugin()).runtime.tasks.managedFlows.fromToolContext({ sessionKey: "agent:main:main" });
  const { flowId, revision } = flows.createManaged({ controllerId: "demo/batch", goal: "Sort the mail" });
  const child = { runtime: "acp", childSessionKey: "agent:main:subagent:a", status: "running", startedAt: Date.now() };
  expect(flows.runTask({ flowId, task: "Sort one", ...child })).toMatchObject({ created: true });
  const wait = { currentStep: "ask", waitJson: { kind: "reply" } };
  expect(flows.setWaiting({ flowId, expectedRevision: revision, ...wait })).toMatchObject({
    applied: true,
    flow: wait,
  });
});

test("config and logging", async () => {
  const { config, logging } = (await startPlugin()).runtime;
  await config.mutateConfigFile({
    afterWrite: { mode: "auto" },
    mutate(draft) {
      draft.plugins ??= {};
    },
  });
  expect(config.current().plugins).toEqual({});
  expect(logging.shouldLogVerbose()).toBe(false);
  expect(logging.getChildLogger({ plugin: "demo" }, { level: "debug" }).debug).toBeTypeOf("function");
});

test("channel.mentions", async () => {
  const { mentions } = (await startPlugin()).runtime.channel;
  const matchMention = (text) =>
    mentions.matchesMentionWithExplicit(text, { mentionRegexes: [/bot/], mentionPatterns: [] });
  const shouldSkip = (text, isReply) =>
    mentions.resolveInboundMentionDecision({
      facts: {
        canDetectMention: true,
        wasMentioned: matchMention(text).matched,
        implicitMentionKinds: mentions.implicitMentionKindWhen("reply_to_bot", isReply),
      },
      policy: {
        isGroup: true,
        requireMention: true,
        allowTextCommands: true,
        hasControlCommand: false,
        commandAuthorized: false,
      },
    }).shouldSkip;
  expect(shouldSkip("hi bot", false)).toBe(false);
  expect(shouldSkip("hi", true)).toBe(false);
  expect(shouldSkip("hi", false)).toBe(true);
});

test("channel.inbound: a prepared turn with a bot loop guard", async () => {
  const { channel } = (await startPlugin()).runtime;
  const routeSessionKey = "agent:main:main";
  let dispatches = 0;
  const createTurn = () => ({
    channel: "demo",
    routeSessionKey,
    storePath: channel.session.resolveStorePath(undefined, { agentId: "main" }),
    ctxPayload: channel.reply.finalizeInboundContext({ Body: "hi", SessionKey: routeSessionKey }),
    recordInboundSession: channel.session.recordInboundSession,
    runDispatch: async () => ({ queuedFinal: true, counts: { final: ++dispatches } }),
    botLoopProtection: {
      scopeId: "account",
      conversationId: "room",
      senderId: "one",
      receiverId: "other",
      config: undefined,
      defaultsConfig: { maxEventsPerWindow: 1, windowSeconds: 60, cooldownSeconds: 60 },
      defaultEnabled: true,
    },
  });
  await channel.inbound.runPreparedReply(createTurn());
  expect((await channel.inbound.runPreparedReply(createTurn())).admission.reason).toBe("bot-loop-protection");
  expect(dispatches).toBe(1);
});
