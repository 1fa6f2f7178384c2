import { createManualClock } from "@oc/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { getContents, SESSION_KEY, setUp } from "./setup.ts";

const START_TIME = Date.parse("2027-01-08T23:30:00Z");
const getExactMessages = (model) => JSON.parse(model.requests.at(-1).rawBody).messages.slice(1);

test("prefixes a user message with its time in userTimezone, and never changes that prefix", async () => {
  const clock = createManualClock(START_TIME);
  const { runtime, runAgent, model, readStoredMessages } = await setUp(["one", "two"], {
    clock,
    defaults: { userTimezone: "Asia/Tokyo" },
  });
  await runAgent({ prompt: "first" });
  await clock.advance(60_000);
  const config = structuredClone(runtime.config.current());
  config.agents.defaults.userTimezone = "America/New_York";
  await runAgent({ prompt: "second", config });
  expect(getContents(getExactMessages(model))).toEqual([
    "[Sat 2027-01-09 08:30 +09:00 Asia/Tokyo] first",
    "one",
    "[Fri 2027-01-08 18:31 -05:00 America/New_York] second",
  ]);
  expect((await readStoredMessages())[0].content).toBe("first");
});

test("passes the time to subagents, heartbeats and harnesses", async () => {
  const { api, agent, runAgent, model } = await setUp(["done", "HEARTBEAT_OK"], {
    clock: createManualClock(START_TIME),
    defaults: { userTimezone: "UTC" },
  });
  const prefix = "[Fri 2027-01-08 23:30 +00:00 UTC] ";
  await api.subagent.waitForRun(await api.subagent.run({ sessionKey: "agent:main:subagent:a", message: "work" }));
  expect(getExactMessages(model)[0].content).toBe(`${prefix}work`);
  await api.system.runHeartbeatOnce({ sessionKey: SESSION_KEY });
  expect(getExactMessages(model)[0].content).toContain(`${prefix}This is a heartbeat`);
  const runAttempt = async ({ prompt }) => ({ terminal: { kind: "ok" }, assistantTexts: [prompt] });
  agent.harnesses.registerHarness({ id: "plugin" }, { id: "echo", supports: () => ({ supported: true }), runAttempt });
  expect((await runAgent()).payloads[0].text).toBe(`${prefix}hi`);
});

test.each([
  ["", undefined, "[Fri 2027-01-08 23:30 +00:00] hi"],
  ["JST-9", undefined, "[Sat 2027-01-09 08:30 +09:00] hi"],
  ["Europe/Berlin", "Mars/Olympus", "[Sat 2027-01-09 00:30 +01:00 Europe/Berlin] hi"],
])("uses the host's zone with TZ=%j and userTimezone %j", async (hostZone, userTimezone, expected) => {
  vi.stubEnv("TZ", hostZone);
  onTestFinished(() => vi.unstubAllEnvs());
  const clock = createManualClock(START_TIME);
  const { runAgent, model, warnings } = await setUp(["one", "two"], { clock, defaults: { userTimezone } });
  await runAgent();
  await runAgent();
  expect(getExactMessages(model)[0].content).toBe(expected);
  expect(warnings).toEqual(userTimezone ? [expect.stringContaining("agents.defaults.userTimezone")] : []);
});

test.each([
  [undefined, "ran"],
  ["user", "ran"],
  ["Europe/London", "skipped"],
])("a heartbeat's activeHours with timezone %j and userTimezone Asia/Tokyo: %s", async (timezone, status) => {
  const heartbeat = { activeHours: { start: "08:00", end: "09:00", timezone } };
  const { api } = await setUp(["HEARTBEAT_OK"], {
    clock: createManualClock(START_TIME),
    defaults: { userTimezone: "Asia/Tokyo", heartbeat },
  });
  expect((await api.system.runHeartbeatOnce()).status).toBe(status);
});
