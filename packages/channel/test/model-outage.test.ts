import { setTimeout as sleep } from "node:timers/promises";
import { describeEngines, formatChatChunk, sqlite, startModelServer } from "@oc/test-kit";
import { expect, test } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

const createOutageReply = (retryAfter) => (response) =>
  response.writeHead(503, { "retry-after": retryAfter }).end('{"error":{"message":"overloaded"}}');

describeEngines((engine) => {
  test("a message that fails throughout a long outage is a dead letter, and gets a reply when resubmitted", async () => {
    const toolCall = { toolCalls: [{ name: "pay", arguments: {} }] };
    const model = await startModelServer(toolCall, createOutageReply("900"), "paid");
    const host = createChatHost({ config: model.config, database: (await engine.create()).open() });
    const { agent, channels, transcripts } = host.runtime;
    const { pendingTurns } = transcripts;
    let callCount = 0;
    const execute = () => ({ content: [{ type: "text", text: String(++callCount) }] });
    agent.tools.register({ id: "p" }, { name: "pay", description: "Pays", parameters: {}, execute });
    async function resubmitTurn() {
      await pendingTurns.resubmit((await pendingTurns.listFailed())[0].id);
      await channels.recover();
      await expect.poll(() => pendingTurns.list()).toEqual([]);
    }

    await host.sendMessage("hi");
    expect(host.getSentTexts()).toEqual([expect.stringContaining("The model is unavailable")]);
    // During the outage, any number of resubmissions leaves it a dead letter, and sends no further notice.
    for (let round = 0; round < 6; round++) await resubmitTurn().then(() => sleep(20));
    expect(await pendingTurns.listFailed()).toMatchObject([{ data: { outage: { attemptCount: 7 } } }]);

    await host.clock.advance(900_000);
    await resubmitTurn();
    expect(host.outboundMessages).toMatchObject([{ text: "paid" }]);
    expect(await pendingTurns.listFailed()).toEqual([]);
    expect(callCount).toBe(1);
  }, 20_000);
});

test("a storage error during a retry is not reported as a model outage", async () => {
  const database = await sqlite.create();
  const model = await startModelServer(createOutageReply("30"));
  const host = createChatHost({ config: model.config, database: database.open() });
  const turn = host.sendMessage("hi");
  await expect.poll(() => host.logged).toContainEqual(expect.stringContaining("in 30000 ms"));
  await database.sql("drop table auth_profile");
  await host.clock.advance(30_000);
  await turn;
  expect(host.logged).toContainEqual(expect.stringMatching(/The turn .* failed: .*auth_profile/));
  expect(await host.runtime.transcripts.pendingTurns.listFailed()).toEqual([]);
});

test("/stop ends a turn that waits for a retry", async () => {
  const model = await startModelServer(createOutageReply("30"));
  const host = createChatHost({ config: model.config });
  const turn = host.sendMessage("hi");
  await expect.poll(() => host.logged).toContainEqual(expect.stringContaining("in 30000 ms"));
  await host.sendMessage("/stop", { ctx: { CommandAuthorized: true } });
  await turn;
  expect(host.sent).toHaveLength(1);
  expect(await host.runtime.transcripts.pendingTurns.listFailed()).toEqual([]);
  expect(model.requests).toHaveLength(1);
});

test("a preview replaces the text of a cut stream, which is never delivered", async () => {
  const model = await startModelServer((response) => response.end(formatChatChunk({ content: "Maybe" })), "Yes");
  const host = createChatHost({ config: model.config });
  const previews = [];
  const replyOptions = { disableBlockStreaming: false, onPartialReply: (preview) => previews.push(preview) };
  const turn = host.sendMessage("hi", { replyOptions });
  await expect.poll(() => host.logged).toContainEqual(expect.stringContaining("Retrying"));
  await host.clock.advance(1000);
  await turn;
  expect(previews).toEqual([
    { text: "Maybe", delta: "Maybe" },
    { text: "Yes", delta: "Yes", replace: true },
  ]);
  expect(host.getSentTexts()).toEqual(["Yes"]);
});
