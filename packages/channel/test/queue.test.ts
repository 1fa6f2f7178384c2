import { systemClock } from "@oc/core";
import { describeEngines, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createChatHost } from "./create-chat-host.ts";
import { waitForNextTick } from "./create-test-host.ts";

const sessionKey = "agent:main:chat:direct:ada";
const callTools = (...names) => ({ toolCalls: names.map((name) => ({ name, arguments: {} })) });

/** Starts a turn that waits in its first tool call until `finish`. */
async function startBusyTurn(queue, script, { firstReply = callTools("wait"), ...options } = {}) {
  const model = await startModelServer(firstReply, ...script);
  const host = createChatHost({ config: { ...model.config, messages: { queue } }, ...options });
  const started = Promise.withResolvers();
  const released = Promise.withResolvers();
  const toolCalls = [];
  async function execute(callId) {
    toolCalls.push(callId);
    started.resolve();
    await released.promise;
    return { content: [{ type: "text", text: "waited" }] };
  }
  host.runtime.agent.tools.register({ id: "test" }, { name: "wait", description: "", parameters: {}, execute });
  const adopted = [];
  const turns = [];
  const errors = [];
  async function send(text, ctx = {}, onAdopted = async () => void adopted.push(text)) {
    const replyOptions = { turnAdoptionLifecycle: { onAdopted } };
    turns.push(
      host.sendMessage(text, { ctx: { MessageSid: text, ...ctx }, replyOptions }).catch((error) => errors.push(error)),
    );
    await waitForNextTick();
  }
  async function finish() {
    released.resolve();
    await Promise.all(turns);
    const messages = await host.runtime.agent.readMessages({ sessionKey });
    return messages.filter(({ role }) => role === "user").map(({ content }) => content);
  }
  await send("first");
  await started.promise;
  return { ...host, model, send, finish, adopted, errors, toolCalls, turns, release: released.resolve };
}

test.each([
  [undefined, ["first", "a", "b", "c"]],
  [{ mode: "followup" }, ["first", "a", "b", "c"]],
  [{ mode: "followup", byChannel: { chat: "collect" }, debounceMs: 0 }, ["first", "a\n\nb\n\nc"]],
  [{ cap: 2 }, ["first", "a\n\nb", "c"]],
  [{ cap: 2, drop: "old" }, ["first", "b", "c"]],
  [{ cap: 2, drop: "new" }, ["first", "a", "b"]],
])("with the queue %j, the prompts are %j", async (queue, expected) => {
  const { send, finish, adopted, sent } = await startBusyTurn(queue, ["1", "2", "3", "4"]);
  for (const text of ["a", "b", "c"]) await send(text);
  expect(adopted).toEqual(["first"]);
  expect(await finish()).toEqual(expected);
  expect(sent).toHaveLength(expected.length);
  expect(adopted.toSorted()).toEqual(["a", "b", "c", "first"]);
});

test("collect merges neither another sender's message nor a command", async () => {
  const { send, finish } = await startBusyTurn({ mode: "collect", debounceMs: 0 }, ["1", "2", "3", "4"]);
  await send("a");
  await send("b", { SenderId: "bob" });
  await send("/whoami", { SenderId: "bob", CommandAuthorized: true });
  await send("c", { SenderId: "bob" });
  expect(await finish()).toEqual(["first", "a", "b", "c"]);
});

test("collect waits for a pause", async () => {
  const { send, finish, release, turns, clock } = await startBusyTurn({ mode: "collect" }, ["1", "2"]);
  await send("a");
  release();
  await turns[0];
  await clock.advance(400);
  await send("b");
  await clock.advance(500);
  expect(await finish()).toEqual(["first", "a\n\nb"]);
});

test("collect omits a message that a hook has handled", async () => {
  const { send, finish, registerHook } = await startBusyTurn({ mode: "collect", debounceMs: 0 }, ["1", "2"]);
  registerHook("before_dispatch", ({ content }) => (content === "b" ? { handled: true, text: "hook" } : undefined));
  for (const text of ["a", "b"]) await send(text);
  expect(await finish()).toEqual(["first", "a"]);
});

test("a message has its own turn if the one that collected it loses its claim", async () => {
  const { send, finish, adopted, errors } = await startBusyTurn({ mode: "collect", debounceMs: 0 }, ["1", "2"]);
  await send("a", {}, () => Promise.reject(new Error("reclaimed")));
  await send("b");
  expect((await finish()).at(-1)).toBe("b");
  expect(adopted).toEqual(["first", "b"]);
  expect(errors).toMatchObject([{ message: "reclaimed" }]);
});

test("steer lets the running tool finish, skips the next, and replies once", async () => {
  const firstReply = callTools("wait", "wait");
  const { send, finish, toolCalls, model, getSentTexts, runtime } = await startBusyTurn({ mode: "steer" }, ["done"], {
    firstReply,
  });
  await send("instead");
  await finish();
  expect(toolCalls).toHaveLength(1);
  expect(model.requests[1].body.messages.slice(-3)).toMatchObject([
    { role: "tool", content: "waited" },
    { role: "tool", content: expect.stringContaining("did not run") },
    { role: "user", content: "instead" },
  ]);
  expect(getSentTexts()).toEqual(["done"]);
  expect(await runtime.transcripts.pendingTurns.list()).toEqual([]);
});

test("another sender does not steer a turn", async () => {
  const { send, finish, getSentTexts } = await startBusyTurn({ mode: "steer" }, ["1", "2"]);
  await send("a", { SenderId: "bob" });
  await finish();
  expect(getSentTexts()).toEqual(["1", "2"]);
});

test("interrupt aborts the turn, and retains its message", async () => {
  const { send, finish, turns, getSentTexts, runtime } = await startBusyTurn({ mode: "interrupt" }, ["done"]);
  await send("instead");
  await Promise.all(turns);
  expect(await finish()).toEqual(["first", "instead"]);
  expect(getSentTexts()).toEqual(["done"]);
  expect(await runtime.transcripts.pendingTurns.list()).toEqual([]);
});

test("a restarted host replies to a collected turn once, and skips the redelivery of its messages", async () => {
  const requested = Promise.withResolvers();
  const first = await startBusyTurn({ mode: "collect", debounceMs: 0 }, ["1", () => requested.resolve(), "resumed"]);
  for (const text of ["a", "b"]) await first.send(text);
  first.release();
  await requested.promise;
  await first.runtime.close();
  expect(first.errors).toEqual([]);

  const second = createChatHost({ stateDir: first.stateDir });
  await second.sendMessage("b", { ctx: { MessageSid: "b" } });
  expect(second.outboundMessages).toMatchObject([{ text: "resumed" }]);
  expect(second.sent).toEqual([]);
  expect(first.model.requests.at(-1).body.messages.at(-1).content).toBe("a\n\nb");
});

describeEngines((engine) => {
  test("collects the ingress events of one lane, and completes them all", async () => {
    const replying = Promise.withResolvers();
    const model = await startModelServer(callTools("wait"), "1", "2");
    const config = { ...model.config, messages: { queue: { mode: "collect", debounceMs: 0 } } };
    const { runtime, sendMessage, getSentTexts } = createChatHost({
      config,
      clock: systemClock,
      database: (await engine.create()).open(),
    });
    const execute = () => replying.promise.then(() => ({ content: [] }));
    runtime.agent.tools.register({ id: "test" }, { name: "wait", description: "", parameters: {}, execute });
    const { state } = runtime.forPlugin({ id: "chat", trusted: true });
    const queue = state.openChannelIngressQueue();
    const turns = [];
    state.runChannelIngressDrain({
      dispatchClaimedEvent({ id }, lifecycle) {
        turns.push(sendMessage(id, { ctx: { MessageSid: id }, replyOptions: { turnAdoptionLifecycle: lifecycle } }));
        return turns.at(-1).then(() => {});
      },
    });
    for (const id of ["a", "b", "c", "d"]) await queue.enqueue(id, {}, { laneKey: "ada" });
    await expect.poll(() => turns.length, { timeout: 10_000 }).toBe(4);
    expect(await queue.listClaims()).toHaveLength(3);
    replying.resolve();
    await Promise.all(turns);
    expect(model.requests.at(-1).body.messages.at(-1).content).toBe("b\n\nc\n\nd");
    expect(getSentTexts()).toEqual(["1", "2"]);
    expect(await queue.listClaims()).toEqual([]);
  });
});
