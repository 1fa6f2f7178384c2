import { setTimeout as sleep } from "node:timers/promises";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, sqlite } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";
import { STALL_LIMIT_MS, watchStalls } from "../probe-plugin/stalls.js";

/** Just below 1 MiB as JSON. */
const LARGE_TEXT = "x y ".repeat(262_000);
const LARGE_COUNT = 40;

async function createFixture() {
  const database = await sqlite.create();
  const runtime = createRuntime({ stateDir: createTempDirectory(), env: {}, database: database.open() });
  onTestFinished(() => runtime.close());
  const { state } = runtime.forPlugin({ id: "probe", trusted: true });
  const queue = state.openChannelIngressQueue();
  const drain = state.openChannelIngressDrain({ queue, dispatchClaimedEvent: () => ({ kind: "completed" }) });
  return { database, queue, drain, transcripts: runtime.transcripts };
}

async function runWithinStallLimit(label, work) {
  const stopWatching = watchStalls();
  const result = await work();
  // The timer measures the last stall.
  await sleep(5);
  const stall = stopWatching();
  expect.soft(stall.ownMs, `${label}: ${JSON.stringify(stall)}`).toBeLessThanOrEqual(STALL_LIMIT_MS);
  return result;
}

test("a backlog of 1 MiB events is listed and drained within the stall limit", async () => {
  const { queue, drain } = await createFixture();
  for (let index = 0; index < LARGE_COUNT; index++)
    await queue.enqueue(`m${index}`, LARGE_TEXT, { laneKey: `${index}` });
  expect((await runWithinStallLimit("listPending", () => queue.listPending())).length).toBe(LARGE_COUNT);
  await runWithinStallLimit("drain", async () => {
    while (!(await queue.isEmpty())) await drain.drainOnce().then(() => drain.waitForIdle());
  });
});

test("a transcript of 1 MiB messages is read within the stall limit", async () => {
  const { transcripts } = await createFixture();
  const id = { agentId: "main", sessionId: "s" };
  for (let index = 0; index < LARGE_COUNT; index++)
    await transcripts.appendSessionTranscriptMessageByIdentity({
      ...id,
      message: { role: "user", content: LARGE_TEXT },
    });
  const events = await runWithinStallLimit("read", () => transcripts.readSessionTranscriptEvents(id));
  expect(events.filter(({ type }) => type === "message").length).toBe(LARGE_COUNT);
});

test("writes that queue behind another connection's lock stay within the stall limit", async () => {
  const { database, queue } = await createFixture();
  await queue.enqueue("first", 0);
  await database.sql("begin immediate");
  await runWithinStallLimit("enqueue", async () => {
    const writes = [];
    for (let index = 0; index < LARGE_COUNT; index++) {
      writes.push(queue.enqueue(`m${index}`, LARGE_TEXT));
      await sleep(5);
    }
    await database.sql("commit");
    await Promise.all(writes);
  });
  expect((await queue.getCounts()).pending).toBe(LARGE_COUNT + 1);
});
