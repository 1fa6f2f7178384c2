import { bindIngressLifecycleToReplyOptions } from "@oc/plugin-sdk";
import { expect, onTestFinished, test, vi } from "vitest";
import { createPayCall, createTextResult, SESSION_KEY, setUp } from "./setup.ts";

/** Adds the plugin `guard`, which requires approval for every call. */
async function setUpGuard(requirement = {}, config = {}) {
  const setup = await setUp(config);
  const resolutions = [];
  const onResolution = (resolution) => resolutions.push(resolution);
  const requireApproval = { title: "Pay?", description: "One euro", onResolution, ...requirement };
  await setup.loadPlugin("guard", (api) => api.on("before_tool_call", () => ({ requireApproval }), { priority: 1 }));
  return { ...setup, resolutions };
}

test.each([
  ["allow", "allow-once", 1],
  ["always", "allow-always", 1],
  ["reject", "deny", 0],
])("/approve with %s resumes the waiting turn", async (word, decision, paymentCount) => {
  const { kit, callPay, payments, resolutions } = await setUpGuard();
  const turn = callPay();
  const { id, request } = await kit.approvals.waitForRequest();
  await vi.waitFor(() => expect(kit.channel.sent[0].text).toMatch(new RegExp(`Pay\\?[^]*/approve ${id} `)));
  expect(request).toMatchObject({ pluginId: "guard", toolName: "pay", sessionKey: SESSION_KEY, severity: "warning" });
  expect(payments).toEqual([]);

  expect(await kit.channel.send(`/approve ${id} ${word}`)).toHaveLength(1);
  expect((await turn).isError).toBe(paymentCount === 0);
  expect(payments).toHaveLength(paymentCount);
  expect(resolutions).toEqual([decision]);
  expect(kit.model.requests).toHaveLength(2);
});

test("an unauthorized, malformed or disallowed decision leaves the request pending until its timeout", async () => {
  const { kit, callPay, payments, resolutions } = await setUpGuard({ allowedDecisions: ["allow-once"] });
  const turn = callPay();
  const { id } = await kit.approvals.waitForRequest();
  expect(await kit.channel.send(`/approve ${id} allow`, { authorized: false })).toEqual([]);
  expect((await kit.channel.send(`/approve ${id}`))[0].text).toMatch(/^Usage/);
  expect((await kit.channel.send(`/approve ${id} always`))[0].text).toMatch(/one of allow-once, deny/);
  expect(await kit.callGateway("plugin.approval.list")).toMatchObject([{ id }]);

  await kit.clock.advance(120_000);
  expect(await turn).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("timed out") }] });
  expect((await kit.channel.send(`/approve ${id} allow`))[0].text).toMatch(/already resolved: timeout/);
  expect(payments).toEqual([]);
  expect(resolutions).toEqual(["timeout"]);
});

test("a channel's approvalCapability restricts /approve to its approvers", async () => {
  const { kit, callPay, payments, loadPlugin } = await setUpGuard();
  const { api, report } = await loadPlugin("chat", (api) =>
    api.registerChannel({
      id: "chat",
      config: { listAccountIds: () => [], resolveAccount() {} },
      approvalCapability: { authorizeActorAction: ({ senderId }) => ({ authorized: senderId === "ada" }) },
    }),
  );
  const turn = callPay();
  const { id } = await kit.approvals.waitForRequest();
  const replies = [];
  for (const SenderId of ["bob", "ada"])
    await api.runtime.channel.reply.dispatchReplyWithBufferedBlockDispatcher({
      cfg: api.config,
      ctx: { Body: `/approve ${id} allow`, Provider: "chat", SenderId, CommandAuthorized: true },
      dispatcherOptions: { deliver: ({ text }) => replies.push(text) },
    });
  await turn;
  expect(replies).toEqual([expect.stringContaining("not an approver"), "Approved (allow-once)."]);
  expect(payments).toHaveLength(1);
  expect(report.ignored).toEqual([]);
});

test("/stop cancels the request", async () => {
  const { kit, callPay, payments, resolutions } = await setUpGuard();
  const turn = callPay();
  await kit.approvals.waitForRequest();
  await kit.channel.send("/stop");
  await turn;
  expect(resolutions).toEqual(["cancelled"]);
  expect(payments).toEqual([]);
  expect(await kit.callGateway("plugin.approval.list")).toEqual([]);
});

test("after a restart, the resumed turn does not run the call, and the request cannot be allowed", async () => {
  const { kit, callPay, payments } = await setUpGuard();
  const turn = callPay();
  const { id } = await kit.approvals.waitForRequest();
  await kit.restart();
  await turn;
  await expect(kit.callGateway("plugin.approval.resolve", { id, decision: "allow-once" })).rejects.toMatchObject({
    code: "INVALID_REQUEST",
  });
  await vi.waitFor(() => expect(kit.channel.sent.at(-1).text).toBe("done"));
  expect(payments).toEqual([]);
});

test("a run without a chat or an approver is cancelled at once, and a scripted decision allows it", async () => {
  const { kit, payments, resolutions } = await setUpGuard();
  kit.model.reply(createPayCall(), "done", createPayCall(), "done");
  await kit.host.runtime.agent.run({ sessionKey: SESSION_KEY, prompt: "pay" });
  kit.approvals.decide("allow-once");
  await kit.host.runtime.agent.run({ sessionKey: SESSION_KEY, prompt: "pay" });
  expect(resolutions).toEqual(["cancelled", "allow-once"]);
  expect(payments).toHaveLength(1);
});

test("a chat to which the send policy forbids sending is no route", async () => {
  const { callPay, resolutions } = await setUpGuard({}, { session: { sendPolicy: { default: "deny" } } });
  await callPay();
  expect(resolutions).toEqual(["cancelled"]);
});

test("a malformed requirement blocks the call and is logged", async () => {
  const { kit, callPay, payments } = await setUpGuard({ title: undefined });
  expect((await callPay()).isError).toBe(true);
  expect(payments).toEqual([]);
  expect(kit.logs).toContainEqual({ level: "warn", message: expect.stringContaining("plugin guard requires") });
});

test("a later plugin cannot change the approved arguments or the request, but can block", async () => {
  const { kit, callPay, loadPlugin, payments, resolutions } = await setUpGuard();
  await loadPlugin("later", (api) =>
    api.on("before_tool_call", ({ params }) => {
      const block = params.amount === 2;
      params.amount = 100;
      return { block, params: { amount: 200 }, requireApproval: { title: "Other", description: "" } };
    }),
  );
  kit.approvals.decide("allow-once");
  await callPay({ amount: 1 });
  await callPay({ amount: 2 });
  expect(payments).toEqual([{ amount: 1 }]);
  expect(kit.approvals.requests).toMatchObject([{ request: { title: "Pay?" } }]);
  expect(resolutions).toEqual(["allow-once", "cancelled"]);
});

test("a plugin's own /approve receives the calls without an approval id", async () => {
  const { kit, loadPlugin } = await setUp();
  const command = { name: "approve", description: "", acceptsArgs: true, handler: () => ({ text: "own" }) };
  await loadPlugin("own", (api) => api.registerCommand(command));
  expect(await kit.channel.send("/approve invoice 7")).toMatchObject([{ text: "own" }]);
});

test("/approve passes the waiting messages of its ingress lane, on a channel without an outbound adapter", async () => {
  const { kit, payments } = await setUpGuard();
  const { state, channel, config } = kit.host.runtime.forPlugin({ id: "chat" });
  const queue = state.openChannelIngressQueue({});
  const delivered = [];
  const drain = state.runChannelIngressDrain({
    queue,
    dispatchClaimedEvent: async ({ id, payload }, lifecycle) =>
      void (await channel.reply.dispatchReplyWithBufferedBlockDispatcher({
        cfg: config.current(),
        ctx: { Body: payload, MessageSid: id, Provider: "chat", From: "ada", To: "ada", CommandAuthorized: true },
        dispatcherOptions: { deliver: async ({ text }) => delivered.push(text) },
        replyOptions: bindIngressLifecycleToReplyOptions(lifecycle),
      })),
  });
  onTestFinished(drain.stop);
  const enqueueText = (text) => queue.enqueue(crypto.randomUUID(), text, { laneKey: "ada" });

  kit.model.reply(createPayCall(), "paid", "second", "third");
  await enqueueText("pay");
  const { id } = await kit.approvals.waitForRequest();
  for (const text of ["two", "three", `/approve ${id} allow`]) await enqueueText(text);
  await vi.waitFor(async () => {
    await kit.clock.advance(250);
    expect(delivered).toHaveLength(5);
  });
  expect(delivered[0]).toContain(`/approve ${id}`);
  expect(delivered.slice(1).filter((text) => !text.startsWith("Approved"))).toEqual(["paid", "second", "third"]);
  expect(payments).toHaveLength(1);
  expect(kit.model.requests[1].messages.at(-1)).toMatchObject(createTextResult("paid with card 4111"));
});
