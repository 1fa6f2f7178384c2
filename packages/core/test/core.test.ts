import { homedir } from "node:os";
import { join, resolve } from "node:path";
import {
  createListeners,
  createManualClock,
  getErrorMessage,
  KeyedQueue,
  normalizeAccountId,
  normalizeAgentId,
  normalizeSessionKey,
  parseSessionKey,
  repeat,
  resolveStateDir,
  runSteps,
  runStepsSync,
  silentLogger,
  sleep,
  wait,
  withTimeout,
} from "@oc/core";
import { expect, test } from "vitest";

test.each([
  [" Big Bot ", "big-bot", "big-bot"],
  ["../Two Words", "two-words", "two-words"],
  ["", "main", "default"],
  ["constructor", "constructor", "default"],
  ["x".repeat(70), "x".repeat(64), "x".repeat(64)],
])("normalizes the id %j", (id, agent, account) => {
  expect(normalizeAgentId(id)).toEqual(agent);
  expect(normalizeAccountId(id)).toEqual(account);
});

test.each([
  [" Agent:Main:Direct:Bob ", "agent:main:direct:bob"],
  ["agent:A:Signal:Group:AbC=:Thread:X", "agent:a:signal:group:AbC=:thread:x"],
  ["agent:A:Matrix:Channel:!Room:Host.org:THREAD:$Ev", "agent:a:matrix:channel:!Room:Host.org:thread:$Ev"],
])("normalizes the session key %j", (key, normalized) => {
  expect(normalizeSessionKey(key)).toBe(normalized);
});

test("parses only keys that name an agent", () => {
  expect(["agent:a:b:c", "agent:a:", "global"].map(parseSessionKey)).toEqual([
    { agentId: "a", rest: "b:c" },
    undefined,
    undefined,
  ]);
});

test.each([
  [{}, join(homedir(), ".oc")],
  [{ OPENCLAW_STATE_DIR: " ", OPENCLAW_HOME: "/a", HOME: "/b" }, "/a/.oc"],
  [{ OPENCLAW_STATE_DIR: " ~/state ", USERPROFILE: "/$&" }, "/$&/state"],
  [{ OPENCLAW_STATE_DIR: "~state" }, resolve("~state")],
])("resolves the state directory for %j", (env, directory) => {
  expect(resolveStateDir(env)).toBe(directory);
});

test("returns a message for any thrown value", () => {
  const thrown = [new Error("a"), "b", new AggregateError([new Error("c")]), Object.create(null)];
  expect(thrown.map(getErrorMessage)).toEqual(["a", "b", "c", "[Object: null prototype] {}"]);
});

test("runs the same steps with and without promises", async () => {
  function* double(get) {
    try {
      return 2 * (yield* wait(get()));
    } catch (error) {
      return error.message;
    }
  }
  expect(runStepsSync(double(() => 2))).toBe(4);
  expect(await runSteps(double(async () => 2))).toBe(4);
  expect(await runSteps(double(() => Promise.reject(new Error("no"))))).toBe("no");
  expect(runStepsSync(double(async () => 2))).toContain("received a promise");
});

test("queues by key, and continues after a failure", async () => {
  const queue = new KeyedQueue();
  const clock = createManualClock();
  const order = [];
  const failed = queue.run("a", () => withTimeout(clock, 10, new Promise(() => {}), () => new Error("late")));
  queue.run("a", () => order.push("a"));
  await queue.run("b", () => order.push("b"));
  await clock.advance(10);
  await queue.idle();
  await expect(failed).rejects.toThrow("late");
  expect(order).toEqual(["b", "a"]);
  expect(queue.has("a")).toBe(false);
});

test("repeats until stopped, and wakes a sleeper on abort", async () => {
  const clock = createManualClock();
  const controller = new AbortController();
  let runs = 0;
  const stop = repeat(clock, 10, async () => void runs++);
  await clock.advance(35);
  stop();
  await clock.advance(100);
  const sleeping = sleep(clock, 10, controller.signal);
  controller.abort("enough");
  await expect(sleeping).rejects.toBe("enough");
  expect(runs).toBe(3);
});

test("isolates a failing listener", async () => {
  const receivedEvents = [];
  const warnings = [];
  const listeners = createListeners("ticks", { ...silentLogger, warn: (message) => warnings.push(message) });
  listeners.add(() => JSON.parse("{"));
  listeners.add(() => Promise.reject(new Error("later")));
  const remove = listeners.add((event) => receivedEvents.push(event));
  listeners.emit(1);
  remove();
  listeners.emit(2);
  await expect.poll(() => warnings.length).toBe(4);
  expect(receivedEvents).toEqual([1]);
});
