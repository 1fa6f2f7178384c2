import { startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { createChatHost, createLifecycleSpy } from "./create-chat-host.ts";

const sessionKey = "agent:main:chat:direct:ada";
const REGISTRATION_ERROR = expect.objectContaining({ code: "CHANNEL_REGISTRATION_INVALID" });
const echoBody = (ctx) => ({ text: ctx.Body });
const createTool = (name) => ({ name, description: name, parameters: {}, execute: () => ({ content: [] }) });
const getToolNames = ({ body }) => (body.tools ?? []).map((tool) => tool.function.name);

/** Registers the tools `lookup`, `pay` and, for an owner only, `admin`. */
function registerTools({ runtime }) {
  const { tools } = runtime.agent;
  for (const name of ["lookup", "pay"]) tools.register({ id: "test" }, createTool(name));
  tools.register({ id: "test" }, ({ senderIsOwner }) => (senderIsOwner ? createTool("admin") : null), {
    name: "admin",
  });
}

/** Delivers `payloads` through the channel's `outbound` adapter, as a subagent does. */
async function deliverToLastRoute({ runtime, session, cfg }, ...payloads) {
  const entry = await session.updateLastRoute({ sessionKey, channel: "chat", to: "ada" });
  await runtime.channels.deliver({ config: cfg, agentId: "main", sessionKey, entry, payloads });
}

test.for([
  [{ SenderId: "Ada", OwnerAllowFrom: [" ada"] }, true],
  [{ SenderId: "7", OwnerAllowFrom: [7] }, true],
  [{ SenderId: "eve", OwnerAllowFrom: ["ada"] }, false],
  [{ SenderId: "ada", CommandAuthorized: true }, false],
  [{ OwnerAllowFrom: [""] }, false],
])("derives senderIsOwner from %j", async ([ctx, expected]) => {
  const model = await startModelServer("done");
  const host = createChatHost({ config: model.config });
  registerTools(host);
  await host.sendMessage("hi", { ctx });
  expect(getToolNames(model.requests[0]).includes("admin")).toBe(expected);
});

test.for([[["lookup"]], [[]]])("offers only toolsAllow %j through inbound.dispatch", async ([toolsAllow]) => {
  const model = await startModelServer("done");
  const host = createChatHost({ config: model.config });
  registerTools(host);
  await host.inbound.dispatch({
    cfg: host.cfg,
    channel: "chat",
    route: { agentId: "main", sessionKey },
    ctxPayload: { Body: "hi", Provider: "chat", To: "ada" },
    delivery: { deliver: async () => {} },
    toolsAllow,
  });
  expect(getToolNames(model.requests[0])).toEqual(toolsAllow);
});

test("retains toolsAllow and senderIsOwner when it recovers a turn", async () => {
  const model = await startModelServer(() => {}, "late");
  const first = createChatHost({ config: model.config });
  const ctx = { SenderId: "ada", OwnerAllowFrom: ["ada"] };
  const interrupted = first.sendMessage("hi", { ctx, toolsAllow: ["lookup", "admin"] });
  await expect.poll(() => model.requests.length).toBe(1);
  await Promise.all([first.runtime.close(), interrupted]);

  const second = createChatHost({ stateDir: first.stateDir });
  registerTools(second);
  await second.runtime.channels.recover();
  await expect.poll(() => second.outboundMessages).toMatchObject([{ text: "late" }]);
  expect(getToolNames(model.requests[1]).sort()).toEqual(["admin", "lookup"]);
});

test("runs no command or stop request that arrives in a room event", async () => {
  const model = await startModelServer("one", "two");
  const { sendMessage, runtime } = createChatHost({ config: model.config });
  const handler = vi.fn(() => ({}));
  runtime.channels.commands.register({ name: "ping", description: "Pongs", handler });
  for (const text of ["/ping", "/stop"]) {
    await sendMessage(text, { ctx: { CommandAuthorized: true, InboundEventKind: "room_event" } });
  }
  expect(handler).not.toHaveBeenCalled();
  expect(model.requests).toHaveLength(2);
});

test("runs only native commands if commands.text is false", async () => {
  const model = await startModelServer("from the model");
  const host = createChatHost({ config: { ...model.config, commands: { text: false } } });
  host.registerChannel({ id: "native", capabilities: { nativeCommands: true } });
  host.runtime.channels.commands.register({ name: "ping", description: "Pongs", handler: () => ({ text: "pong" }) });
  for (const CommandSource of ["text", "native"]) {
    await host.sendMessage("/ping", { ctx: { Provider: "native", CommandAuthorized: true, CommandSource } });
  }
  expect(host.getSentTexts()).toEqual(["from the model", "pong"]);
});

test("sends no status reply for an unauthorized command that a replyResolver ignores", async () => {
  const { sendMessage, sent } = createChatHost();
  await sendMessage("/new", { replyResolver: () => undefined });
  expect(sent).toEqual([]);
});

test("honours CommandTargetSessionKey only for a native command", async () => {
  const { sendMessage, registerHook } = createChatHost();
  const sessionKeys = [];
  registerHook("before_dispatch", (event) => void sessionKeys.push(event.sessionKey));
  for (const CommandSource of ["text", "native"]) {
    const ctx = { CommandSource, CommandTargetSessionKey: "agent:main:other" };
    await sendMessage("hi", { ctx, replyResolver: echoBody });
  }
  expect(sessionKeys).toEqual([sessionKey, "agent:main:other"]);
});

test("does not reset a stale session that has modelSelectionLocked", async () => {
  const model = await startModelServer("a", "b");
  const config = { ...model.config, session: { reset: { mode: "idle", idleMinutes: 0.01 } } };
  const { sendMessage, runtime, clock, getSentTexts } = createChatHost({ config });
  await sendMessage("hi");
  await runtime.sessions.patchSessionEntry({ sessionKey, update: () => ({ modelSelectionLocked: true }) });
  await clock.advance(700);
  await sendMessage("hi");
  expect(getSentTexts()).toEqual(["a", "b"]);
  expect(model.requests[1].body.messages).toHaveLength(4);
});

test("rejects a reserved or duplicate command name, and a duplicate channel id", () => {
  const { runtime, registerChannel } = createChatHost();
  const registerCommand = (name) => runtime.channels.commands.register({ name, description: "", handler: () => ({}) });
  registerCommand("ping");
  expect(() => registerCommand("PING")).toThrow(REGISTRATION_ERROR);
  expect(() => registerCommand("stop")).toThrow(REGISTRATION_ERROR);
  expect(() => registerChannel({ id: "Chat" })).toThrow(REGISTRATION_ERROR);
});

test.for([
  [{ session: { sendPolicy: { default: "deny" } } }, "direct", []],
  [{ messages: { visibleReplies: "message_tool" } }, "direct", []],
  [{ messages: { groupChat: { visibleReplies: "message_tool" } } }, "group", []],
  [{ messages: { groupChat: { visibleReplies: "message_tool" } } }, "direct", ["hi"]],
])("applies %j to a reply in a %s chat", async ([config, ChatType, expected]) => {
  const { sendMessage, getSentTexts } = createChatHost({ config });
  await sendMessage("hi", { ctx: { ChatType }, replyResolver: echoBody });
  expect(getSentTexts()).toEqual(expected);
});

test("applies the send policy to the outbound adapter, where a deny rule overrides an allow rule", async () => {
  const rules = [
    { action: "allow", match: { channel: "chat" } },
    { action: "deny", match: { keyPrefix: "chat:direct:" } },
  ];
  const host = createChatHost({ config: { session: { sendPolicy: { rules } } } });
  await deliverToLastRoute(host, { text: "hi" });
  expect(host.outboundMessages).toEqual([]);
});

test("sends neither reasoning nor a payload that a hook cancels through the outbound adapter", async () => {
  const host = createChatHost();
  host.registerHook("reply_payload_sending", ({ payload }) => ({ cancel: payload.text === "secret" }));
  await deliverToLastRoute(host, { text: "hm", isReasoning: true }, { text: "secret" }, { text: "public" });
  expect(host.outboundMessages.map(({ text }) => text)).toEqual(["public"]);
});

test.for(["drop", "handled"])("runs no turn for the admission %s, and completes its ingress event", async (kind) => {
  const { inbound, cfg } = createChatHost();
  const replyResolver = vi.fn();
  const lifecycleCalls = [];
  const result = await inbound.dispatch({
    cfg,
    channel: "chat",
    route: { agentId: "main", sessionKey },
    ctxPayload: { Body: "hi" },
    admission: { kind },
    delivery: { deliver: async () => {} },
    replyOptions: createLifecycleSpy(lifecycleCalls),
    replyResolver,
  });
  expect(result.dispatched).toBe(false);
  expect(replyResolver).not.toHaveBeenCalled();
  expect(lifecycleCalls).toEqual(["onAdopted"]);
});

test("disables mention patterns in a conversation that denyIn lists", () => {
  const { buildMentionRegexes } = createChatHost().mentions;
  const cfg = {
    messages: { groupChat: { mentionPatterns: ["bot"] } },
    channels: { irc: { mentionPatterns: { denyIn: ["#a"] } } },
  };
  expect(buildMentionRegexes(cfg, "main", { provider: "irc", conversationId: "#a" })).toEqual([]);
  expect(buildMentionRegexes(cfg, "main", { provider: "irc", conversationId: "#b" })).toEqual([/bot/i]);
});

test("stores no wildcard that normalizeAllowEntry produces", async () => {
  const { pairing, runtime, registerChannel } = createChatHost();
  registerChannel({ id: "irc", pairing: { normalizeAllowEntry: (entry) => entry.replace(/^irc:/, "") } });
  const { code } = await pairing.upsertPairingRequest({ channel: "irc", id: "irc:*" });
  await runtime.channels.pairing.approve({ channel: "irc", code });
  expect(await pairing.readAllowFromStore({ channel: "irc" })).toEqual([]);
});

test("commands.allowFrom does not match the address of a group", async () => {
  const { sendMessage, sent } = createChatHost({ config: { commands: { allowFrom: { chat: ["room"] } } } });
  await sendMessage("/help", { ctx: { From: "room", ChatType: "group" } });
  expect(sent).toEqual([]);
  await sendMessage("/help", { ctx: { From: "room" } });
  expect(sent).not.toEqual([]);
});

test("an unresolved commands.ownerAllowFrom has no owner", async () => {
  const model = await startModelServer("done");
  const host = createChatHost({ config: { ...model.config, commands: { ownerAllowFrom: "${UNSET}" } } });
  registerTools(host);
  await host.sendMessage("hi", { ctx: { SenderId: "ada", OwnerAllowFrom: ["ada"] } });
  expect(getToolNames(model.requests[0])).not.toContain("admin");
});

test("session.sendPolicy applies to a channel that passes an older config", async () => {
  const model = await startModelServer("done");
  const host = createChatHost({ config: { ...model.config, session: { sendPolicy: { default: "deny" } } } });
  await host.sendMessage("hi", { cfg: { ...host.cfg, session: {} } });
  expect(host.sent).toEqual([]);
});

test.for([
  [{ hasAnyMention: true }, { allowTextCommands: true, hasControlCommand: true, commandAuthorized: true }],
  [{ implicitMentionKinds: ["reply_to_bot"] }, { allowedImplicitMentionKinds: ["native"] }],
])("requireMention skips a message with the facts %j under the policy %j", ([facts, policy]) => {
  const { shouldSkip } = createChatHost().mentions.resolveInboundMentionDecision({
    facts: { canDetectMention: true, wasMentioned: false, ...facts },
    policy: { isGroup: true, requireMention: true, ...policy },
  });
  expect(shouldSkip).toBe(true);
});

test("a sender allowlist does not admit a group that groups omits", () => {
  const cfg = { channels: { chat: { groupPolicy: "allowlist", groups: { "#a": {} } } } };
  const params = { cfg, channel: "chat", groupId: "#b", hasGroupAllowFrom: true };
  expect(createChatHost().groups.resolveGroupPolicy(params).allowed).toBe(false);
});
