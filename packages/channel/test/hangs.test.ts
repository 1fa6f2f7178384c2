import { bindIngressLifecycleToReplyOptions } from "@oc/ingress-drain";
import { startModelServer } from "@oc/test-kit";
import { expect, test, vi } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

const waitForever = () => new Promise(() => {});

/** Creates a host whose messages pass through an ingress queue. `replies` has the delivered texts by chat. */
function createDrainedHost(config) {
  const host = createChatHost({ config });
  const { state } = host.runtime.forPlugin({ id: "chat" });
  const queue = state.openChannelIngressQueue();
  const replies = {};
  state.runChannelIngressDrain({
    async dispatchClaimedEvent({ id, payload, laneKey: chat }, lifecycle) {
      await host.sendMessage(payload, {
        ctx: { MessageSid: id, To: chat, SessionKey: `agent:main:chat:direct:${chat}`, CommandAuthorized: true },
        deliver: async ({ text }) => Object.assign(replies, { [chat]: [...(replies[chat] ?? []), text] }),
        replyOptions: bindIngressLifecycleToReplyOptions(lifecycle),
      });
    },
  });
  const waitUntil = (check) => vi.waitFor(() => host.clock.advance(100).then(check), { timeout: 10_000, interval: 10 });
  const enqueue = (chat, text) => queue.enqueue(crypto.randomUUID(), text, { laneKey: chat });
  return { ...host, replies, enqueue, waitUntil };
}

test("40 tool calls that never resolve delay no other chat", async () => {
  const model = await startModelServer(...Array(40).fill({ toolCalls: [{ name: "hang", arguments: {} }] }), "Hello");
  const { runtime, enqueue, replies } = createDrainedHost(model.config);
  const execute = vi.fn(waitForever);
  runtime.agent.tools.register({ id: "test" }, { name: "hang", description: "", parameters: {}, execute });
  for (let index = 0; index < 40; index++) await enqueue(`chat${index}`, "hang");
  await vi.waitFor(() => expect(execute).toHaveBeenCalledTimes(40), { timeout: 10_000 });
  await enqueue("other", "hi");
  await vi.waitFor(() => expect(replies).toEqual({ other: ["Hello"] }), { timeout: 10_000 });
});

test("/stop passes 40 chats that wait for a permit, and the waiting messages of its own chat", async () => {
  const model = await startModelServer(...Array(10).fill(waitForever));
  const agents = { defaults: { model: "mock/model", maxConcurrent: 1 } };
  const { enqueue, replies, waitUntil } = createDrainedHost({ ...model.config, agents });
  await enqueue("running", "hi");
  await waitUntil(() => expect(model.requests).toHaveLength(1));
  for (let index = 0; index < 40; index++) await enqueue(`chat${index}`, "hi");
  await enqueue("chat39", "/stop");
  await waitUntil(() => expect(replies).toEqual({ chat39: ["Stopped."] }));
  for (const text of [...Array(40).fill("Hello?"), "/stop"]) await enqueue("running", text);
  await waitUntil(() => expect(replies.running).toEqual(["Stopped."]));
});

test("a command fails after 2 minutes, and one that throws logs its stack", async () => {
  const warn = vi.fn();
  const logger = { debug() {}, info() {}, warn, error() {} };
  const { runtime, sendMessage, getSentTexts, clock } = createChatHost({ logger });
  const handler = vi.fn(waitForever);
  runtime.channels.commands.register({ name: "hang", description: "", handler });
  runtime.channels.commands.register({ name: "fail", description: "", handler: () => JSON.parse("{") });
  const hanging = sendMessage("/hang", { ctx: { CommandAuthorized: true } });
  await vi.waitFor(() => expect(handler).toHaveBeenCalled());
  for (let second = 0; second < 120; second++) await clock.advance(1000);
  await hanging;
  expect(getSentTexts()).toEqual([expect.stringContaining("Something went wrong")]);
  await sendMessage("/fail", { ctx: { CommandAuthorized: true } });
  expect(warn.mock.lastCall[1].error.stack).toContain("hangs.test.ts");
});
