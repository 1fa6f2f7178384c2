import { startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

const sessionKey = "agent:main:chat:direct:ada";

/** Closes a host in mid-turn, and returns a second host on the same state directory. */
async function interruptTurn(ctx) {
  const model = await startModelServer(() => {}, "late");
  const first = createChatHost({ config: model.config });
  const interrupted = first.sendMessage("hi", { ctx, toolsAllow: ["lookup"] });
  await expect.poll(() => model.requests.length).toBe(1);
  await Promise.all([first.runtime.close(), interrupted]);
  return createChatHost({ stateDir: first.stateDir });
}

test("stores a pending turn in format 1", async () => {
  const { runtime } = await interruptTurn({ MessageSid: "m1", SenderId: "ada" });
  const [{ data }] = await runtime.transcripts.pendingTurns.list(`main/${sessionKey}`);
  expect(data).toEqual({
    place: { channel: "chat", to: "ada", agentId: "main", sessionKey, chatType: "direct" },
    idempotencyKey: expect.stringMatching(/^m1:[\w-]{22}$/),
    run: {
      agentId: "main",
      sessionKey,
      trigger: "user",
      messageChannel: "chat",
      messageProvider: "chat",
      senderId: "ada",
      toolsAllow: ["lookup"],
    },
    messageId: "m1",
    seenKey: '["chat","default","ada","m1","main","",""]',
  });
});

test("recovers a turn whose plugin supplied a numeric message id and a null thread id", async () => {
  const { runtime, outboundMessages } = await interruptTurn({ MessageSid: 7, MessageThreadId: null });
  await runtime.channels.recover();
  await expect.poll(() => outboundMessages).toMatchObject([{ to: "ada", text: "late" }]);
});

test("skips an invalid record, and logs it once", async () => {
  const model = await startModelServer("done");
  const { runtime, logged } = createChatHost({ config: model.config });
  const pendingTurn = await runtime.transcripts.pendingTurns.open({ place: { sessionKey } });
  await runtime.agent.run({ sessionKey, prompt: "hi" }, { pendingTurn });
  await pendingTurn.release();
  await runtime.channels.recover();
  await runtime.channels.recover();
  expect(logged).toEqual([expect.stringContaining("place.agentId is missing or invalid")]);
  expect(await runtime.transcripts.pendingTurns.list()).toMatchObject([{ attempts: 1 }]);
});
