import { createManualClock } from "@oc/core";
import { expect, test, vi } from "vitest";
import { createErrorReply, createPendingReply, setUp } from "./setup.ts";

const sessionKey = "agent:main:main";
const waitForEndedRuns = (events, count) =>
  vi.waitFor(() => expect(events.filter(({ data }) => data.phase === "end")).toHaveLength(count), { interval: 2 });

test("runs on the queued events, and delivers only replies other than acknowledgements, only with target last", async () => {
  const long = "x".repeat(301);
  const script = [
    "news",
    "HEARTBEAT_OK all fine",
    "fine **HEARTBEAT_OK**",
    `${long} HEARTBEAT_OK`,
    "news",
    createErrorReply(402),
  ];
  const { api, getSentMessages, createAgentWithDelivery } = await setUp(script, {
    defaults: { heartbeat: { prompt: "Check." } },
  });
  const { agent, delivered } = createAgentWithDelivery();
  const { runHeartbeatOnce } = agent.heartbeats.forPlugin();
  api.system.enqueueSystemEvent("disk is full", { sessionKey });
  expect(await runHeartbeatOnce()).toMatchObject({ status: "ran" });
  expect(getSentMessages()[0].content).toMatch(/^System: .* disk is full\n\nCheck.$/);
  for (const _ of [1, 2, 3, 4]) await runHeartbeatOnce({ heartbeat: { target: "last" } });
  expect(delivered).toEqual([
    [sessionKey, long],
    [sessionKey, "news"],
  ]);
  expect(await runHeartbeatOnce()).toMatchObject({ status: "failed" });
});

test.each([
  [{ every: "0m" }, "disabled"],
  [{ activeHours: { start: "22:00", end: "09:00", timezone: "Asia/Tokyo" } }, "quiet-hours"],
  [{ activeHours: { start: "22:00", end: "09:01", timezone: "Asia/Tokyo" } }, undefined],
])("follows the config: %j", async (heartbeat, reason) => {
  const { api } = await setUp(["ok"], { defaults: { heartbeat }, clock: createManualClock() });
  expect((await api.system.runHeartbeatOnce()).reason).toBe(reason);
});

test("coalesces requests, and retries a busy session after a second", async () => {
  const clock = createManualClock();
  const pending = createPendingReply();
  const { api, agent, events, model } = await setUp(["one", pending.reply, "two"], { clock });
  api.system.requestHeartbeat({ source: "test", intent: "event" });
  await clock.advance(200);
  api.system.requestHeartbeatNow({ sessionKey: "main", coalesceMs: 5000 });
  await clock.advance(50);
  await waitForEndedRuns(events, 1);

  const busy = agent.run({ sessionKey, prompt: "hi" });
  await pending.invoked;
  expect(await api.system.runHeartbeatOnce()).toEqual({ status: "skipped", reason: "requests-in-flight" });
  api.system.requestHeartbeatNow();
  await clock.advance(250);
  agent.abort({ sessionKey });
  await busy;
  await clock.advance(1000);
  await waitForEndedRuns(events, 3);
  await clock.advance(60_000);
  expect(agent.listActiveRuns({})).toEqual([]);
  expect(model.requests.length).toBe(3);
});

test("runs periodically only with a heartbeat config, and once per interval across two hosts", async () => {
  const clock = createManualClock();
  const { runtime, agent, api, openRuntime, events, model } = await setUp(["HEARTBEAT_OK"], { clock });
  agent.heartbeats.start();
  await clock.advance(3_600_000);
  expect(events).toEqual([]);
  expect(await runtime.sessions.list()).toEqual([]);

  const mutate = (draft) => void Object.assign(draft.agents.defaults, { heartbeat: { every: "10m" } });
  await api.config.mutateConfigFile({ mutate, afterWrite: { mode: "auto" } });
  const second = openRuntime().agent;
  second.onAgentEvent((event) => events.push(event));
  second.heartbeats.start();
  await clock.advance(601_000);
  await waitForEndedRuns(events, 1);
  await clock.advance(5000);
  expect(agent.listActiveRuns({})).toEqual([]);
  expect(second.listActiveRuns({})).toEqual([]);
  expect(model.requests.length).toBe(1);
});

test("does not count as the session's activity", async () => {
  const clock = createManualClock();
  const { api, runtime } = await setUp(["HEARTBEAT_OK"], { clock });
  const { updatedAt } = await runtime.sessions.ensureSessionEntry({ sessionKey });
  await clock.advance(1000);
  await api.system.runHeartbeatOnce();
  expect(await runtime.sessions.get({ sessionKey })).toMatchObject({ updatedAt, model: "model" });
});

test("dequeues the events that were queued for `main`, in the default agent's session only", async () => {
  const { api, getSentMessages } = await setUp(["ok", "ok"]);
  api.system.enqueueSystemEvent("disk is full", { sessionKey: "main" });
  await api.system.runHeartbeatOnce({ agentId: "other" });
  expect(getSentMessages()[0].content).not.toContain("disk is full");
  await api.system.runHeartbeatOnce({ sessionKey: "main" });
  expect(getSentMessages()[0].content).toContain("disk is full");
});
