import { startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

const session = { agentId: "main", sessionKey: "agent:main:chat:direct:ada" };
const toolCall = { toolCalls: [{ name: "lookup", arguments: {} }] };

async function setUp(script = [], { defaults = {}, ...config } = {}) {
  const model = await startModelServer(...script);
  const reasoning = { reasoning: true, compat: { supportsReasoningEffort: true } };
  const models = [{ id: "model", ...reasoning, cost: { input: 1000, output: 1000 } }, { id: "big" }, { id: "secret" }];
  const host = createChatHost({
    config: {
      models: { providers: { mock: { ...model.config.models.providers.mock, models } } },
      agents: { defaults: { model: "mock/model", models: { "mock/big": { alias: "Big" } }, ...defaults } },
      ...config,
    },
  });
  const execute = () => ({ content: [{ type: "text", text: "tool output" }] });
  host.runtime.agent.tools.register({ id: "test" }, { name: "lookup", description: "", parameters: {}, execute });
  async function send(text, ctx = {}, overrides = {}) {
    const sentCount = host.sent.length;
    await host.sendMessage(text, { ctx: { CommandAuthorized: true, SenderId: "u1", ...ctx }, ...overrides });
    return host.getSentTexts().slice(sentCount).join("|");
  }
  return { ...host, model, send };
}

test("an unauthorized sender gets no reply and changes nothing", async () => {
  const { send, runtime, model } = await setUp();
  for (const text of ["/status", "/model big", "/t high", "/v on", "/usage full", "/whoami", "/id", "/commands"])
    expect(await send(text, { CommandAuthorized: false })).toBe("");
  const { modelOverride, thinkingLevel, verboseLevel, responseUsage } = await runtime.sessions.get(session);
  expect([modelOverride, thinkingLevel, verboseLevel, responseUsage].filter(Boolean)).toEqual([]);
  expect(model.requests).toEqual([]);
});

test("/model selects the session's model until /model default", async () => {
  const { send, model } = await setUp(["a", "b", "c"]);
  expect(await send("/model big -s")).toBe("This session now uses mock/big.");
  await send("hi");
  await send("/new hi");
  expect(await send("/model default")).toBe("This session now uses mock/model.");
  await send("hi");
  expect(model.requests.map(({ body }) => body.model)).toEqual(["big", "big", "model"]);
});

test.each([
  ["mock/secret", "is not allowed"],
  ["typo", "is not allowed"],
  ["absent/x", "is not available"],
  ["big -g", "only this session"],
])("/model %s is rejected", async (name, reason) => {
  const { send } = await setUp([], { defaults: { modelPolicy: { allow: ["big", "absent/*"] } } });
  expect(await send(`/model ${name}`)).toContain(reason);
  expect(await send("/model")).toContain("Model: mock/model\nAvailable: mock/model, mock/big\n");
});

test("/model rejects an unlisted bare id", async () => {
  expect(await (await setUp()).send("/model typo")).toContain("is unknown");
});

test("/think sets the level for the session, or for the text that follows it", async () => {
  const { send, model } = await setUp(["a", "b", "c"]);
  expect(await send("/think: high")).toBe("Thinking level set to high.");
  expect(await send("/think huge")).toContain("no such thinking level");
  await send("/t low what now");
  await send("hi");
  await send("/think default");
  await send("hi");
  expect(model.requests.map(({ body }) => body.reasoning_effort)).toEqual(["low", "high", "medium"]);
  expect(model.requests[0].body.messages.at(-1).content).toMatch(/\nwhat now$/);
});

test("/verbose overrides verboseDefault", async () => {
  const { send } = await setUp([toolCall, "a", toolCall, "b", toolCall, "c"], { defaults: { verboseDefault: "on" } });
  expect(await send("hi")).toBe("The tool lookup finished.|a");
  await send("/verbose full");
  expect(await send("hi")).toBe("The tool lookup finished.\n> tool output|b");
  await send("/v off");
  expect(await send("hi")).toBe("c");
});

test("/usage overrides messages.responseUsage, and sums the cost", async () => {
  const { send } = await setUp(["a", "b", "c"], { messages: { responseUsage: { chat: "tokens" } } });
  expect(await send("hi")).toMatch(/^a\n\nUsage: \d+ tokens in, \d+ out$/);
  await send("/usage full");
  expect(await send("hi")).toMatch(/mock\/model, \$0\.0\d+$/);
  await send("/usage off");
  expect(await send("hi")).toBe("c");
  expect(await send("/usage cost")).toMatch(/^This session: [1-9].*\nCost: \$0\.\d+$/);
});

test("/status replies during a turn, to an authorized sender only", async () => {
  const started = Promise.withResolvers();
  const { send } = await setUp([() => started.resolve()]);
  const turn = send("hi");
  await started.promise;
  expect(await send("/status")).toMatch(/\(running\)\nModel: mock\/model\nContext: 0 of 128000/);
  const deliver = vi.fn();
  const unauthorized = send("/status", { CommandAuthorized: false }, { deliver });
  await send("/status");
  await send("/stop");
  await Promise.all([turn, unauthorized]);
  expect(deliver).not.toHaveBeenCalled();
  expect(await send("/status")).toContain("(idle)");
});

test("a command that fails gets an error reply, and is not retried", async () => {
  const { send } = await setUp([], { defaults: { model: { source: "env", provider: "default", id: "UNSET" } } });
  expect(await send("/status")).toContain("Something went wrong");
});

test("/whoami and /commands need no model", async () => {
  const { send } = await setUp();
  expect(await send("/whoami")).toBe("Channel: chat\nSender id: u1");
  expect(await send("/commands")).toContain("/usage");
});

test("a reset trigger applies to authorized senders only", async () => {
  const { send, model } = await setUp(["a", "b", "c", "d"], { session: { resetTriggers: ["start over"] } });
  await send("hi");
  await send("start over", { CommandAuthorized: false });
  await send("start overnight");
  await send("Start Over please");
  expect(model.requests.map(({ body }) => body.messages.length)).toEqual([2, 4, 6, 2]);
});

test("session.resetByChannel replaces session.reset", async () => {
  const session = { reset: { mode: "none" }, resetByChannel: { Chat: { mode: "idle", idleMinutes: 1 } } };
  const { send, model, clock } = await setUp(["a", "b"], { session });
  await send("hi");
  await clock.advance(61_000);
  await send("hi");
  expect(model.requests[1].body.messages).toHaveLength(2);
});

test.each([
  ["never", 0],
  ["message", 1],
])("typingMode %s starts the indicator %d times", async (typingMode, expectedCount) => {
  const { send } = await setUp(["a"], { defaults: { typingMode } });
  let startCount = 0;
  await send("hi", {}, { replyOptions: { onReplyStart: () => startCount++ } });
  expect(startCount).toBe(expectedCount);
});

test("session.groupScope routes a group to the main session", async () => {
  const { routing, cfg } = await setUp([], { session: { groupScope: "main" } });
  const route = routing.resolveAgentRoute({ cfg, channel: "chat", peer: { kind: "group", id: "g" } });
  expect(route.sessionKey).toBe("agent:main:main");
});

test("blockStreamingDefault sends the text that precedes a tool call", async () => {
  const { send } = await setUp([{ ...toolCall, text: "Looking" }, "a"], { defaults: { blockStreamingDefault: "on" } });
  expect(await send("hi")).toBe("Looking|a");
});

test("envelopeTimestamp removes the time from an envelope", async () => {
  const { reply, cfg } = await setUp([], { defaults: { envelopeTimestamp: "off" } });
  const envelope = reply.resolveEnvelopeFormatOptions(cfg);
  expect(reply.formatAgentEnvelope({ channel: "chat", timestamp: 1e12, body: "hi", envelope })).toBe("[chat] hi");
});

test("/whoami with arguments is a message for the model, not a command", async () => {
  const { send } = await setUp(["from the model"]);
  expect(await send("/whoami please", { CommandAuthorized: false })).toBe("from the model");
});

test("/model does not change a session that has modelSelectionLocked", async () => {
  const { send, runtime } = await setUp(["a"]);
  await send("hi");
  await runtime.sessions.patchSessionEntry({ ...session, update: () => ({ modelSelectionLocked: true }) });
  expect(await send("/model big")).toBe("The model of this session is locked.");
});
