import { createManualClock } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createChannelIngressDrain } from "@oc/ingress-drain";
import { createIngressQueues } from "@oc/ingress-queue";
import { onTestFinished } from "vitest";

export const DEFERRED = { kind: "deferred" };

/** Creates a queue on a manual clock. An event's lane is the first letter of its id. */
export function createFixture({ db = openSqlite(":memory:"), wrap = (queue) => queue } = {}) {
  const clock = createManualClock();
  const queue = wrap(createIngressQueues({ db, clock }).forPlugin({ id: "chat" }).openChannelIngressQueue());
  const handledIds = [];
  const logs = [];
  const lifecycles = {};
  onTestFinished(() => db.close());

  const createOptions = (handler, overrides) => ({
    queue,
    deriveLaneKey: ({ id }) => id[0],
    onLog: (message) => logs.push(message),
    dispatchClaimedEvent(event, lifecycle) {
      handledIds.push(event.id);
      lifecycles[event.id] = lifecycle;
      return handler?.(event, lifecycle);
    },
    ...overrides,
  });

  function openDrain(handler?, overrides?) {
    const drain = createChannelIngressDrain(createOptions(handler, overrides), { clock });
    onTestFinished(drain.dispose);
    const runPass = async (options?) => {
      const { started } = await drain.drainOnce(options);
      await drain.waitForIdle();
      return started;
    };
    return { ...drain, runPass };
  }

  const enqueueAll = (...ids) => Promise.all(ids.map((id) => queue.enqueue(id, id)));
  const getStatus = async (id) => (await queue.enqueue(id, id)).kind;
  return { clock, queue, handledIds, logs, lifecycles, createOptions, openDrain, enqueueAll, getStatus };
}
