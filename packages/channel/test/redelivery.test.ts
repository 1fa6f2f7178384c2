import { setTimeout as sleep } from "node:timers/promises";
import { openPostgres } from "@oc/db-postgres";
import { describeEngines, formatChatChunk, hasPostgres, startModelServer, startPostgres } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { createChatHost } from "./create-chat-host.ts";

const sessionKey = "agent:main:chat:direct:ada";
const DAY_MS = 86_400_000;
const NOTICE = "An earlier reply is delayed, because it could not be sent.";
const rejectDelivery = () => Promise.reject(new Error("down"));

/** Creates a host whose channel rejects the texts for which `channel.isDown` is true. */
async function createOutage(database, ...script) {
  const model = await startModelServer(...script);
  // A delivery would otherwise wait for the disk in real time, while `advanceUntil` advances the clock.
  const config = { ...model.config, storage: { synchronous: "normal" } };
  const host = createChatHost({ config, database: database?.open() });
  const channel = { isDown: (_text) => true, attemptTimes: [], sentTexts: [] };
  host.outbound.sendText = async ({ text }) => {
    channel.attemptTimes.push(host.clock.now());
    if (channel.isDown(text)) throw new Error("down");
    channel.sentTexts.push(text);
  };
  const { pendingTurns } = host.runtime.transcripts;

  /** Advances the clock in steps of 1 s until `isDone`. */
  async function advanceUntil(isDone) {
    for (let step = 0; step < 3000 && !(await isDone()); step++) await host.clock.advance(1000).then(() => sleep(2));
    expect(await isDone()).toBe(true);
  }
  const getFailureCount = async () => (await pendingTurns.list())[0]?.data.delivery?.failureCount ?? 0;
  return { ...host, model, channel, pendingTurns, advanceUntil, getFailureCount };
}

test("retries at most 2 minutes apart, and sends only the remaining chunks when the channel is back", async () => {
  const host = await createOutage(undefined, "first chunk then more");
  const { channel, clock, advanceUntil } = host;
  channel.isDown = (text) => text !== "first chunk";
  await host.sendMessage("hi", { deliver: rejectDelivery });
  await host.runtime.channels.recover();
  const startedAt = clock.now();
  await advanceUntil(() => clock.now() > startedAt + 600_000);
  const gaps = channel.attemptTimes.slice(1).map((time, index) => time - channel.attemptTimes[index]);
  expect(Math.max(...gaps)).toBeGreaterThan(100_000);
  expect(Math.max(...gaps)).toBeLessThanOrEqual(120_000);

  channel.isDown = () => false;
  await advanceUntil(async () => (await host.pendingTurns.list()).length === 0);
  expect(channel.sentTexts).toEqual(["first chunk", "then more"]);
  expect(host.model.requests).toHaveLength(1);
}, 30_000);

/** Creates a host that has failed to deliver the reply `one`. */
async function createUndeliveredReply(database, ...script) {
  const host = await createOutage(database, "one", ...script);
  await host.sendMessage("a", { deliver: rejectDelivery });
  await host.runtime.channels.recover();
  await host.advanceUntil(async () => (await host.getFailureCount()) > 0);
  return host;
}

test("keeps the order if the outage ends between an attempt and the next reply, and streams nothing ahead", async () => {
  const host = await createUndeliveredReply(undefined, "two");
  const { channel } = host;
  const deliver = async ({ text }) => {
    channel.isDown = () => false;
    channel.sentTexts.push(text);
  };
  await host.sendMessage("b", { deliver, replyOptions: { onPartialReply: deliver } });
  expect(channel.sentTexts).toEqual([NOTICE, "one", "two"]);
});

test("a reply that the channel always rejects delays the next one once", async () => {
  const host = await createUndeliveredReply(undefined, "two", "three");
  const turn = host.sendMessage("b");
  await host.advanceUntil(() => host.sent.length === 2);
  await turn;
  await host.sendMessage("c");
  expect(host.getSentTexts()).toEqual([NOTICE, "two", "three"]);

  host.channel.isDown = () => false;
  await host.advanceUntil(() => host.channel.sentTexts.includes("one"));
});

test("a reply that the channel always rejects does not block the stored ones after an outage", async () => {
  const host = await createUndeliveredReply(undefined, "two");
  await host.sendMessage("b", { deliver: rejectDelivery });
  host.channel.isDown = (text) => text === "one";
  await host.advanceUntil(() => host.channel.sentTexts.includes("two"));
  expect(host.channel.sentTexts.join(" ")).toBe(`${NOTICE} two`);
});

test("a subagent's reply waits for an undelivered one, and a reply to another chat does not", async () => {
  const host = await createUndeliveredReply(undefined, "other", "two");
  await host.sendMessage("b", { ctx: { To: "eve" } });
  expect(host.getSentTexts()).toEqual(["other"]);

  host.channel.isDown = () => false;
  await host.session.updateLastRoute({ sessionKey, channel: "chat", to: "ada" });
  const { subagent } = host.runtime.forPlugin({ id: "p" });
  await subagent.waitForRun(await subagent.run({ sessionKey, message: "go", deliver: true }));
  await host.advanceUntil(() => host.channel.sentTexts.length === 2);
  expect(host.channel.sentTexts).toEqual(["one", "two"]);
});

describeEngines((engine) => {
  test("keeps a dead letter after 24 hours, which a resubmission sends even after a reset", async () => {
    const database = await engine.create();
    const host = await createOutage(database, "stored");
    const { runtime, channel, clock, pendingTurns, advanceUntil } = host;
    await host.sendMessage("hi", { deliver: rejectDelivery });
    await runtime.channels.recover();
    await advanceUntil(async () => (await host.getFailureCount()) > 0);
    const [{ data }] = await pendingTurns.list();
    const [recent, old] = [data.delivery.firstFailedAt, clock.now() - DAY_MS].map((time) => `"firstFailedAt":${time}`);
    const ageRecord = () => database.sql(`update pending_turn set json = replace(json, '${recent}', '${old}')`);
    await advanceUntil(async () => (await ageRecord()) && (await pendingTurns.listFailed()).length === 1);
    expect(await pendingTurns.list()).toEqual([]);
    expect(host.logged).toContainEqual(expect.stringContaining("dead letter"));

    await runtime.agent.resetSession({ sessionKey });
    channel.isDown = () => false;
    await pendingTurns.resubmit((await pendingTurns.listFailed())[0].id);
    await advanceUntil(() => channel.sentTexts.length > 0);
    expect(channel.sentTexts).toEqual(["stored"]);
  }, 30_000);

  test("retries a subagent's reply before the next message, and deletes it with its session", async () => {
    const host = await createOutage(await engine.create(), "one", "next", "two");
    const { runtime, channel, pendingTurns } = host;
    await host.session.updateLastRoute({ sessionKey, channel: "chat", to: "ada" });
    const { subagent } = runtime.forPlugin({ id: "p" });
    const runSubagent = async () =>
      subagent.waitForRun(await subagent.run({ sessionKey, message: "go", deliver: true }));
    await runSubagent();
    channel.isDown = (text) => text === "two";
    await host.sendMessage("hi", { deliver: host.outbound.sendText });
    expect(channel.sentTexts).toEqual(["one", "next"]);

    await runSubagent();
    expect(await pendingTurns.list()).toHaveLength(1);
    await runtime.agent.deleteSession({ sessionKey });
    expect(await pendingTurns.list()).toEqual([]);
  });

  test("sends an undelivered reply first if the channel comes back during the next turn", async () => {
    const restoreChannel = (response) => {
      host.channel.isDown = () => false;
      response.end(formatChatChunk({ content: "two" }, "stop"));
    };
    const host = await createUndeliveredReply(await engine.create(), restoreChannel);
    await host.sendMessage("b", { deliver: host.outbound.sendText });
    expect(host.channel.sentTexts).toEqual(["one", "two"]);
  });

  test("sends replies in order after an outage of hours, from a host that was restarted", async () => {
    const database = await engine.create();
    const first = await createUndeliveredReply(database, "two", "three");
    // The channel would accept the later replies, so any attempt to send one fails the test.
    const deliver = async ({ text }) => (text === NOTICE ? rejectDelivery() : first.channel.sentTexts.push(text));
    await first.sendMessage("b", { deliver });
    await first.sendMessage("c", { deliver });
    expect(first.channel.sentTexts).toEqual([]);
    await first.runtime.close();

    const second = await createOutage(database);
    second.channel.isDown = (text) => !["two", "three"].includes(text);
    await second.clock.advance(3 * 3_600_000);
    await second.runtime.channels.recover();
    const failureCount = await second.getFailureCount();
    await second.advanceUntil(async () => (await second.getFailureCount()) > failureCount + 1);
    second.channel.isDown = () => false;
    await second.advanceUntil(async () => (await second.pendingTurns.list()).length === 0);
    expect(second.channel.sentTexts.filter((text) => !NOTICE.includes(text))).toEqual(["one", "two", "three"]);
    expect(second.model.requests).toEqual([]);
  });

  test("does not pass a reply that another host is sending", async () => {
    const database = await engine.create();
    const first = await createUndeliveredReply(database, "two");
    await first.sendMessage("b", { deliver: rejectDelivery });
    const second = await createOutage(database);
    second.channel.isDown = () => false;
    const [{ id }] = await first.pendingTurns.list();
    await second.clock.advance(first.clock.now() - second.clock.now());
    const record = await first.pendingTurns.takeOver(id);
    await second.runtime.channels.recover();
    await record.release();
    await second.advanceUntil(() => second.channel.sentTexts.length === 2);
    expect(second.channel.sentTexts).toEqual(["one", "two"]);
  });

  test.for(["{", "null"])("a pending turn stored as %s blocks no other", async (json) => {
    const database = await engine.create();
    const host = await createOutage(database, "lost", "kept");
    await host.sendMessage("a", { deliver: rejectDelivery });
    await database.sql(`update pending_turn set json = '${json}'`);
    const [{ id }] = await host.pendingTurns.list();
    await host.sendMessage("b", { deliver: rejectDelivery });
    host.channel.isDown = () => false;
    await host.runtime.channels.recover();
    await expect.poll(() => host.channel.sentTexts).toEqual(["kept"]);
    expect(host.logged).toContainEqual(expect.stringContaining(id));
  });

  test.for(["{", "null", "{}"])("/new repairs a session stored as %s", async (json) => {
    const database = await engine.create();
    const { runtime, cfg, inbound, session } = await createOutage(database, "before", "after");
    const replies = [];
    const dispatchMessage = (Body) =>
      inbound.dispatch({
        cfg,
        channel: "chat",
        route: { agentId: "main", sessionKey },
        ctxPayload: { Body, Provider: "chat", To: "ada", SessionKey: sessionKey, CommandAuthorized: true },
        record: { updateLastRoute: { sessionKey, channel: "chat", to: "ada" } },
        delivery: { deliver: async ({ text }) => void replies.push(text) },
      });
    await dispatchMessage("hi");
    const { sessionId } = await runtime.sessions.get({ sessionKey });
    await database.sql(`update session set json = '${json}'`);
    expect(session.readSessionUpdatedAt({ sessionKey })).toBeUndefined();
    for (const text of ["hi", "/new", "hi"]) await dispatchMessage(text);
    expect(replies).toEqual(["before", expect.stringContaining("Send /new"), "Started a fresh session.", "after"]);
    expect(await runtime.sessions.get({ sessionKey })).toMatchObject({ previousSessionId: sessionId });
    expect(await database.sql("select prunable from session_usage")).toEqual([
      { prunable: engine.name === "sqlite" ? 1 : "1" },
    ]);
  });
});

test("a delivery that hangs times out after 2 minutes, and is retried", async () => {
  const host = await createOutage(undefined, "stored");
  const { clock, outbound, advanceUntil } = host;
  let requestCount = 0;
  const hang = () => new Promise(() => requestCount++);
  const turn = host.sendMessage("hi", { deliver: hang });
  await expect.poll(() => requestCount).toBe(1);
  await clock.advance(120_000);
  expect(await turn).toMatchObject({ failedCounts: { final: 1 } });

  const { sendText } = outbound;
  outbound.sendText = hang;
  await host.runtime.channels.recover();
  await expect.poll(() => requestCount).toBe(2);
  outbound.sendText = sendText;
  host.channel.isDown = () => false;
  await advanceUntil(() => host.channel.sentTexts.length > 0);
  expect(host.logged).toContainEqual(expect.stringMatching(/attempt 1, .* timed out after 120000 ms/));
});

test.skipIf(!hasPostgres)("a PostgreSQL restart during 8 sends repeats no reply", { timeout: 60_000 }, async () => {
  const server = await startPostgres();
  onTestFinished(server.destroy);
  const chats = Array.from({ length: 8 }, (_, index) => `chat${index}`);
  const model = await startModelServer(...chats);
  const host = createChatHost({ config: model.config, database: openPostgres(server.url), clock: undefined });
  const serverStopped = Promise.withResolvers();
  let sendCount = 0;
  const deliver = () => ++sendCount && serverStopped.promise;
  const turns = chats.map((To) => host.sendMessage("hi", { ctx: { To, SessionKey: `agent:main:${To}` }, deliver }));
  await expect.poll(() => sendCount, { timeout: 20_000 }).toBe(8);
  await server.stop();
  serverStopped.resolve();
  await sleep(200);
  await server.start();
  await Promise.all(turns);
  expect(await host.runtime.transcripts.pendingTurns.list()).toEqual([]);
  expect(host.outboundMessages).toEqual([]);
});
