import { expect, test } from "vitest";
import { createChatHost, createLifecycleSpy } from "./create-chat-host.ts";

const route = { agentId: "main", sessionKey: "agent:main:chat:group:ops" };
const contextParams = {
  channel: "chat",
  from: "chat:group:ops",
  sender: { id: "ada" },
  conversation: { kind: "group", id: "ops", label: "Ops" },
  route: { agentId: "main", routeSessionKey: route.sessionKey },
  reply: { to: "ops" },
  message: { rawBody: "hi" },
};

function createInboundHost(options) {
  const host = createChatHost(options);
  const createTurn = (messageId, overrides) => ({
    cfg: host.cfg,
    channel: "chat",
    route,
    ctxPayload: host.inbound.buildContext({ ...contextParams, messageId }),
    delivery: { deliver: async (payload) => ({ messageIds: [`sent${host.sent.push(payload)}`] }) },
    replyResolver: () => ({ text: "pong" }),
    ...overrides,
  });
  return { ...host, createTurn };
}

test("builds a context that omits unlisted authors' content according to contextVisibility", () => {
  const supplemental = { quote: { body: "q", senderAllowed: false }, thread: { starterBody: "t" } };
  const buildContext = (contextVisibility) =>
    createInboundHost().inbound.buildContext({ ...contextParams, supplemental, contextVisibility });
  expect(buildContext()).toMatchObject({
    agentText: "hi",
    GroupSubject: "Ops",
    OriginatingTo: "ops",
    Surface: "chat",
    CommandAuthorized: false,
    ThreadStarterBody: "t",
  });
  const visibleFields = ["allowlist", "allowlist_quote"]
    .map(buildContext)
    .map((ctx) => [ctx.ReplyToBody, ctx.ThreadStarterBody]);
  expect(visibleFields).toEqual([
    [undefined, undefined],
    ["q", undefined],
  ]);
});

test("records the session, replies with the prefix, clears the history, and drops echoes and loops", async () => {
  const { inbound, createTurn, getSentTexts, runtime } = createInboundHost({
    config: { messages: { responsePrefix: ">" } },
  });
  const history = { isGroup: true, historyKey: "ops", historyMap: new Map([["ops", [{}]]]), limit: 5 };
  const ids = { scopeId: "s", conversationId: "ops", senderId: "a", receiverId: "b" };
  const botLoopProtection = { ...ids, config: { maxEventsPerWindow: 1 }, defaultEnabled: true };
  await inbound.dispatch(createTurn("1", { history }));
  await inbound.dispatch(createTurn("2", { replyPipeline: {}, botLoopProtection }));
  const dropped = [
    await inbound.dispatch(createTurn("sent1")),
    await inbound.dispatch(createTurn("3", { botLoopProtection })),
  ];
  expect(dropped.map(({ admission }) => admission.reason)).toEqual(["outbound-echo", "bot-loop-protection"]);
  expect(await inbound.dispatch(createTurn("4", { admission: { kind: "observeOnly" } }))).toMatchObject({
    dispatched: true,
  });
  const hidden = await inbound.dispatch(
    createTurn("5", { delivery: { deliver: async () => ({ visibleReplySent: false }) } }),
  );
  expect(getSentTexts()).toEqual(["pong", "> pong"]);
  expect(history.historyMap.get("ops")).toEqual([]);
  expect(hidden.dispatchResult.queuedFinal).toBe(false);
  expect((await runtime.sessions.get(route)).subject).toBe("Ops");
});

test("ends a run early without finalizing, and finalizes one that fails", async () => {
  const { inbound, createTurn } = createInboundHost();
  const finalized = [];
  const prepared = createTurn("1", { runDispatch: async () => "plugin result" });
  const runAdapter = (adapter, overrides) =>
    inbound.run({
      channel: "chat",
      raw: {},
      adapter: {
        ingest: () => ({ id: "1" }),
        resolveTurn: () => prepared,
        onFinalize: ({ dispatched }) => finalized.push(dispatched),
        ...adapter,
      },
      ...overrides,
    });
  const terminatingAdapters = [
    { ingest: () => null },
    { classify: () => ({ kind: "join", canStartAgentTurn: false }) },
    { preflight: () => ({ kind: "drop", reason: "policy" }) },
  ];
  expect(
    (await Promise.all(terminatingAdapters.map((adapter) => runAdapter(adapter)))).map(
      ({ admission }) => admission.reason,
    ),
  ).toEqual(["ingest-null", "event:join", "policy"]);
  expect(await runAdapter()).toMatchObject({ dispatchResult: "plugin result", routeSessionKey: route.sessionKey });
  await expect(runAdapter({}, createLifecycleSpy([]))).rejects.toMatchObject({ code: "CHANNEL_INVALID_INPUT" });
  await expect(
    runAdapter({ resolveTurn: () => ({ ...prepared, afterRecord: () => Promise.reject(new Error("full")) }) }),
  ).rejects.toThrow("full");
  expect(finalized).toEqual([true, false, false]);
});

test("runs a prepared turn that names the run's adoption lifecycle", async () => {
  const { inbound, createTurn } = createInboundHost();
  const lifecycle = createLifecycleSpy([]);
  const runDispatchLifecycle = { ...lifecycle, onDispatchSkipped() {} };
  const prepared = createTurn("1", { runDispatch: async () => "plugin result", runDispatchLifecycle });
  const adapter = { ingest: () => ({ id: "1" }), resolveTurn: () => prepared };
  expect(await inbound.run({ channel: "chat", raw: {}, adapter, ...lifecycle })).toMatchObject({
    dispatchResult: "plugin result",
  });
});

test("runs an assembled turn on the plugin's own recorder and dispatch function", async () => {
  const { inbound, createTurn, getSentTexts, reply } = createInboundHost();
  const recorded = [];
  const calls = [];
  const assembled = createTurn("1", {
    route: undefined,
    agentId: "main",
    routeSessionKey: route.sessionKey,
    storePath: "store",
    recordInboundSession: async ({ storePath, sessionKey }) => recorded.push(storePath, sessionKey),
    dispatchReplyWithBufferedBlockDispatcher: reply.dispatchReplyWithBufferedBlockDispatcher,
  });
  const adapter = { ingest: () => ({ id: "1" }), resolveTurn: () => assembled };
  await inbound.run({ channel: "chat", raw: {}, adapter, ...createLifecycleSpy(calls) });
  expect(recorded).toEqual(["store", route.sessionKey]);
  expect(getSentTexts()).toEqual(["pong"]);
  expect(calls).toEqual(["onAdopted"]);
});

test("preserves message order when only the first message changes the session metadata", async () => {
  const { inbound, createTurn, getSentTexts, runtime } = createInboundHost();
  const sendMessage = (id, label) => {
    const ctxPayload = inbound.buildContext({
      ...contextParams,
      messageId: id,
      conversation: { ...contextParams.conversation, label },
    });
    return inbound.dispatch(createTurn(id, { ctxPayload, replyResolver: () => ({ text: id }) }));
  };
  await sendMessage("1", "Ops");
  await Promise.all([sendMessage("2", "Renamed"), sendMessage("3", "Ops")]);
  expect(getSentTexts()).toEqual(["1", "2", "3"]);
  expect((await runtime.sessions.get(route)).subject).toBe("Ops");
});

test("a buffered reply is sent by onSettled, and its finalization decides the outcome", async () => {
  const { inbound, createTurn, registerHook } = createInboundHost();
  const events = [];
  registerHook("message_sent", ({ success }) => void events.push(`message_sent ${success}`));
  async function dispatchBuffered(messageId, settle) {
    const finalization = Promise.withResolvers();
    const delivery = {
      deliver: async () => ({ visibleReplySent: false, finalization: finalization.promise }),
      onDelivered: (_payload, _info, result) => events.push(`onDelivered ${result.visibleReplySent}`),
      onError: (error) => events.push(error.message),
    };
    const dispatcherOptions = { onSettled: () => settle(finalization) };
    return (await inbound.dispatch(createTurn(messageId, { delivery, dispatcherOptions }))).dispatchResult;
  }
  const sent = await dispatchBuffered("m1", ({ resolve }) => resolve({ visibleReplySent: true }));
  expect(sent).toMatchObject({ queuedFinal: true });
  const failed = await dispatchBuffered("m2", ({ reject }) => reject(new Error("expired")));
  expect(failed).toMatchObject({ queuedFinal: false, failedCounts: { final: 1 } });
  await expect
    .poll(() => events.toSorted())
    .toEqual(["expired", "message_sent false", "message_sent true", "onDelivered true"]);
});

test("onSettled and onFreshSettledDelivery are called once, after the last delivery", async () => {
  const { inbound, createTurn, sent } = createInboundHost();
  const calls = [];
  const dispatcherOptions = {
    onSettled: () => calls.push(`settled ${sent.length}`),
    onFreshSettledDelivery: () => calls.push("fresh"),
  };
  await inbound.dispatch(createTurn("m1", { dispatcherOptions }));
  expect(calls).toEqual(["settled 1", "fresh"]);
});
