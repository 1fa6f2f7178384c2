import { setTimeout as sleep } from "node:timers/promises";
import { defineSchema } from "@oc/db";
import { runDrain } from "@oc/ingress-drain";
import { createIngressQueues, ingressSchema } from "@oc/ingress-queue";
import { describeEngines } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";

const openQueue = (db, accountId?) =>
  createIngressQueues({ db }).forPlugin({ id: "p" }).openChannelIngressQueue({ accountId });

function startDrain(options) {
  const drain = runDrain(options);
  onTestFinished(drain.stop);
  return drain;
}

describeEngines((engine) => {
  test("three hosts that enqueue, claim, retry and complete at once never run two events of a lane", async () => {
    const database = await engine.create();
    const queues = [1, 2, 3].map(() => openQueue(database.open()));
    const busyLanes = new Set();
    const handled = [];
    const problems = [];
    async function dispatchClaimedEvent({ laneKey, payload, attempts }) {
      if (busyLanes.has(laneKey)) problems.push(`Two events of ${laneKey} ran at once`);
      busyLanes.add(laneKey);
      await sleep(payload.serial % 3);
      busyLanes.delete(laneKey);
      if (payload.serial % 11 === 0 && attempts === 0) throw new Error("retry");
      handled.push({ laneKey, ...payload });
    }
    for (const queue of queues) {
      const onLog = (message) => message.endsWith("retry") || problems.push(message);
      const deriveLaneKey = ({ payload }) => `lane-${payload.serial % 4}`;
      startDrain({ queue, dispatchClaimedEvent, deriveLaneKey, onLog, retryPolicy: { baseMs: 1 } });
    }

    // The second producer's events overtake others, and the third producer's have no lane key.
    await Promise.all(
      queues.map(async (queue, producer) => {
        for (let serial = 0; serial < 100; serial++) {
          const laneKey = producer === 2 ? undefined : `lane-${serial % 4}`;
          const receivedAt = producer === 1 ? 1000 - serial : undefined;
          await queue.enqueue(`${producer}-${serial}`, { producer, serial }, { laneKey, receivedAt });
          await sleep(serial % 5);
        }
      }),
    );
    await vi.waitFor(() => expect(handled).toHaveLength(300), 30_000);
    expect(problems).toEqual([]);
    const inOrder = handled.filter(({ producer }) => producer !== 1);
    for (const events of Map.groupBy(inOrder, ({ laneKey, producer }) => `${laneKey} ${producer}`).values())
      expect(events).toEqual(events.toSorted((a, b) => a.serial - b.serial));
  });

  test("a queue whose lanes had several ready events, or one behind a claim, keeps its order", async () => {
    const database = await engine.create();
    const releasedSchema = defineSchema({ area: ingressSchema.area, migrations: ingressSchema.migrations.slice(0, 1) });
    await database.open().run(releasedSchema.read(function* () {})());
    await database.sql(`insert into ingress_queue (name, by_id) values ('["p","default"]', 0)`);
    const states = { a1: 2, a2: 2, a3: 3, b1: 0, b2: 2 };
    for (const [id, gate] of Object.entries(states)) {
      await database.sql(`
        insert into ingress_event (queue, id, status, token, listed_at, gate, aside, place, lane_key, received_at, updated_at, attempts, payload)
        values (1, '${id}', ${gate ? "'pending', null" : "'claimed', 't'"}, 1, ${gate}, 0, '', '${id[0]}', 1, ${Date.now()}, 0, '1')`);
    }
    const queue = openQueue(database.open());
    const events = [];
    startDrain({
      queue,
      async dispatchClaimedEvent({ id }) {
        events.push(id);
        await sleep(5);
        events.push(id);
      },
    });
    await vi.waitFor(() => expect(events.join(" ")).toBe("a1 a1 a2 a2 a3 a3"), 5000);
    await queue.complete({ id: "b1", claim: { token: "t" } });
    await vi.waitFor(() => expect(events.slice(6)).toEqual(["b2", "b2"]), 5000);
  });

  test("a poll of empty queues claims nothing, and finds an event that caused no notification", async () => {
    const database = await engine.create();
    const statements = [];
    const db = database.open({ trace: (sql) => statements.push(sql) });
    const handled = [];
    for (const accountId of ["a", "b", "c"]) {
      const queue = { ...openQueue(db, accountId), watch: undefined };
      startDrain({ queue, pollIntervalMs: 50, dispatchClaimedEvent: ({ id }) => void handled.push(id) });
    }
    const isPoll = (sql) => sql.startsWith('select "name" from "ingress_queue"');
    await vi.waitFor(() => expect(statements.slice(-9).filter(isPoll)).toHaveLength(9), 10_000);
    await openQueue(database.open(), "b").enqueue("late", 1);
    await vi.waitFor(() => expect(handled).toEqual(["late"]), 5000);
  });
});
