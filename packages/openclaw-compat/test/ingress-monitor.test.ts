import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSdk } from "./sdk.ts";

/** Each event is its own id and lane. `createOptions` receives the queue. */
function openMonitor(createOptions) {
  const { sdk, core } = openSdk();
  const queue = core.state.openChannelIngressQueue({ accountId: "a" });
  const delivered = [];
  const monitor = sdk.createChannelIngressMonitor({
    queue,
    inspect: (event) => ({ eventId: event, laneKey: event }),
    payload: { version: 1, serialize: String, deserialize: String },
    deliver: (event) => void delivered.push(event),
    ...createOptions(queue),
  });
  onTestFinished(monitor.stop);
  return { monitor, delivered, queue };
}

test.each([
  [[0, 1], "durable"],
  [[0], "busy"],
])("with appendRetryDelaysMs %j, an event whose first write fails is %s", async (appendRetryDelaysMs, expected) => {
  const { monitor } = openMonitor((queue) => ({
    queue: { ...queue, enqueue: vi.fn(queue.enqueue).mockRejectedValueOnce(new Error("busy")) },
    appendRetryDelaysMs,
  }));
  const result = await monitor.admit("a").catch((error) => ({ kind: error.message }));
  expect(result.kind).toBe(expected);
});

test("an event that onDurableAdmission completes is not delivered", async () => {
  const { monitor, delivered } = openMonitor((queue) => ({
    async onDurableAdmission(event) {
      if (event !== "duplicate") return;
      // The drain has been notified of the event, and would claim it in this time.
      await setTimeout(20);
      await queue.complete(event);
    },
  }));
  monitor.start();
  await monitor.admit("duplicate");
  await monitor.admit("new");
  await vi.waitFor(() => expect(delivered).toEqual(["new"]));
});

test("a running delivery is reported as activity, and does not delay waitForPumpIdle", async () => {
  const delivery = Promise.withResolvers();
  const activity = [];
  const { monitor } = openMonitor(() => ({
    deliver: () => delivery.promise,
    onActivityChange: (isActive) => activity.push(isActive),
  }));
  monitor.start();
  await monitor.admit("a");
  await vi.waitFor(() => expect(activity).toEqual([true]));
  await monitor.waitForPumpIdle();
  delivery.resolve();
  await vi.waitFor(() => expect(activity).toEqual([true, false]));
});

test("retention.completedTtlMs ends duplicate detection", async () => {
  const { monitor, queue } = openMonitor(() => ({ retention: { completedTtlMs: 1000 } }));
  await queue.complete("a", { completedAt: Date.now() - 2000 });
  monitor.start();
  await vi.waitFor(async () => expect((await monitor.admit("a")).queueResult.duplicate).toBe(false));
});
