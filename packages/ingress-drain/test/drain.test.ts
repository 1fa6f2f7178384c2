import { bindIngressLifecycleToReplyOptions } from "@oc/ingress-drain";
import { findUnboundedQueryPlans } from "@oc/test-kit";
import { describe, expect, test } from "vitest";
import { createFixture, DEFERRED } from "./create-fixture.ts";

const throwError = () => {
  throw new Error("boom");
};
const createLostError = (code) => ({ name: "IngressAdoptionLostError", code });

describe.each([
  ["the SQL queue", (queue) => queue],
  ["a queue without claimLaneHeads", ({ claimLaneHeads: _, ...queue }) => queue],
])("on %s", (_, wrap) => {
  test("starts one event per lane, skipping a long busy lane", async () => {
    const { enqueueAll, openDrain, handledIds } = createFixture({ wrap });
    await enqueueAll(...Array.from({ length: 150 }, (_, n) => `a${n}`), "b0", "c0");
    const drain = openDrain(undefined, { startLimit: 2 });
    expect(await drain.runPass()).toBe(2);
    expect(await drain.runPass()).toBe(2);
    expect(handledIds).toEqual(["a0", "b0", "a1", "c0"]);
  });

  test("backs off, unblocks the lane of an exhausted event, and dead-letters it only when it is old", async () => {
    const { enqueueAll, openDrain, handledIds, clock, queue } = createFixture({ wrap });
    await enqueueAll("a1", "a2", "a3");
    const drain = openDrain(({ id }) => id === "a1" && throwError());
    for (const seconds of [1, 2, 4, 8, 16, 32, 64]) {
      expect(await drain.runPass()).toBe(1);
      await clock.advance(seconds * 1000 - 1);
      expect(await drain.runPass()).toBe(0);
      await clock.advance(1);
    }
    while (await drain.runPass());
    expect(handledIds.slice(7)).toEqual(["a1", "a2", "a3"]);
    expect(await queue.listPending()).toMatchObject([{ payload: "a1", attempts: 8, lastError: "boom" }]);
    await clock.advance(86_400_000);
    await drain.runPass();
    expect(await queue.listFailed()).toMatchObject([{ reason: "retry-limit-exceeded", message: "boom" }]);
  });

  test("supersedes an unadopted event, after the last check", async () => {
    const { enqueueAll, openDrain, handledIds, lifecycles, getStatus } = createFixture({ wrap });
    const drain = openDrain(() => DEFERRED, {
      shouldSupersedePending:
        async ({ id }) =>
        () =>
          id === "a3",
    });
    await enqueueAll("a1", "a2");
    expect(await drain.runPass()).toBe(1);
    expect(await drain.runPass()).toBe(0);
    await enqueueAll("a3");
    await drain.runPass();
    expect(handledIds).toEqual(["a1", "a2"]);
    expect(await getStatus("a1")).toBe("completed");
    expect(lifecycles.a1.abortSignal.aborted).toBe(true);
    await expect(lifecycles.a1.onAdopted()).rejects.toMatchObject(createLostError("superseded"));
  });

  test("a deferred event can yield its lane and keep its claim", async () => {
    const { enqueueAll, openDrain, handledIds, getStatus } = createFixture({ wrap });
    await enqueueAll("a1", "a2");
    const drain = openDrain(() => DEFERRED, { deferredLaneOccupancy: "release" });
    while (await drain.runPass());
    expect(handledIds).toEqual(["a1", "a2"]);
    expect(await getStatus("a1")).toBe("claimed");
  });

  test("racing drains share no event, and recover only a stopped one's claims", async () => {
    const { enqueueAll, openDrain, handledIds, queue, lifecycles } = createFixture({ wrap });
    await enqueueAll("a1", "a2");
    const drains = ["w1", "w2"].map((ownerId) => openDrain(() => DEFERRED, { ownerId }));
    const started = await Promise.all(drains.map(({ runPass }) => runPass()));
    const [owner, other] = started[0] ? drains : drains.toReversed();
    expect(await other.runPass()).toBe(0);
    expect(handledIds).toEqual(["a1"]);
    owner.dispose();
    await expect(lifecycles.a1.onAdopted()).rejects.toMatchObject(createLostError("reclaimed"));
    expect(await other.runPass()).toBe(1);
    expect(await queue.listClaims()).toMatchObject([{ id: "a1", attempts: 1 }]);
  });

  test("releases without an attempt the events that shouldStop prevents from starting", async () => {
    const { enqueueAll, openDrain, handledIds, queue } = createFixture({ wrap });
    await enqueueAll("a", "b");
    expect(await openDrain().runPass({ shouldStop: () => handledIds.length > 0 })).toBe(1);
    expect(await queue.listPending()).toMatchObject([{ id: "b", attempts: 0 }]);
  });
});

test("adoption frees the lane and is final", async () => {
  const { enqueueAll, openDrain, lifecycles, getStatus } = createFixture();
  await enqueueAll("a1");
  const drain = openDrain(() => new Promise(() => {}));
  await drain.drainOnce();
  const { onAdopted, onAbandoned, abortSignal } = bindIngressLifecycleToReplyOptions(
    lifecycles.a1,
  ).turnAdoptionLifecycle;
  for (const call of [onAdopted, onAbandoned, onAdopted, drain.waitForIdle]) await call();
  expect(drain.activeLaneKeys().size).toBe(0);
  drain.dispose();
  expect(await getStatus("a1")).toBe("completed");
  expect(abortSignal.aborted).toBe(false);
});

test("deferred work is abandoned, fails or is cancelled", async () => {
  const { enqueueAll, openDrain, lifecycles, queue } = createFixture();
  await enqueueAll("a", "b", "c");
  await openDrain((_, { onDeferred }) => onDeferred()).runPass();
  await Promise.all([lifecycles.a.onAbandoned(), lifecycles.b.onFailed(new Error("late")), lifecycles.c.onCancelled()]);
  const rows = (await queue.listPending()).map(({ attempts, lastError }) => `${attempts} ${lastError}`);
  expect(rows).toEqual(["1 turn-abandoned", "1 late", "0 undefined"]);
  await expect(lifecycles.a.onAdopted()).rejects.toMatchObject(createLostError("reclaimed"));
});

test("only an event without heartbeats or finalization stalls", async () => {
  const { enqueueAll, openDrain, lifecycles, queue, clock } = createFixture();
  await enqueueAll("a", "b", "c");
  const drain = openDrain(() => new Promise(() => {}));
  await drain.drainOnce();
  lifecycles.c.onAdoptionFinalizing();
  for (let step = 0; step < 8; step++) {
    await clock.advance(lifecycles.b.deferredHeartbeatIntervalMs);
    lifecycles.b.onDeferredHeartbeat();
  }
  await expect(lifecycles.a.onAdopted()).rejects.toMatchObject(createLostError("guillotined"));
  await Promise.all([lifecycles.b.onAdopted(), lifecycles.c.onAdopted()]);
  expect(await queue.listFailed()).toMatchObject([{ id: "a", reason: "handler-timeout" }]);
});

test("a failed refresh aborts the event and frees its lane", async () => {
  const { enqueueAll, openDrain, lifecycles, queue, clock } = createFixture();
  await enqueueAll("a");
  const drain = openDrain(() => DEFERRED, { claimLeaseMs: 300 });
  await drain.runPass();
  await queue.recoverStaleClaims();
  expect(await drain.runPass()).toBe(0);
  await clock.advance(100);
  await expect(lifecycles.a.onAdopted()).rejects.toMatchObject(createLostError("guillotined"));
  expect(lifecycles.a.abortSignal.aborted).toBe(true);
  expect(await drain.runPass()).toBe(1);
});

test("applies the retry limit to abandoned and recovered events, and logs errors of its callbacks", async () => {
  const { enqueueAll, openDrain, queue, logs } = createFixture();
  await enqueueAll("abandoned", "recovered", "fatal", "thrown");
  await queue.claim("recovered");
  const handler = ({ id }, { onAbandoned }) => (id === "abandoned" ? onAbandoned() : Promise.reject(id));
  await openDrain(handler, {
    retryPolicy: { maxAttempts: 1, deadLetterMinAgeMs: 0 },
    resolveNonRetryableFailure: (error) => (error === "fatal" ? { reason: "bad", message: "no" } : throwError()),
  }).runPass();
  const limit = "retry-limit-exceeded";
  expect((await queue.listFailed()).map(({ reason }) => reason)).toEqual([limit, limit, "bad", limit]);
  expect(logs).toContainEqual(expect.stringContaining("resolveNonRetryableFailure failed: boom"));
  expect(logs.filter((line) => line.includes("is a dead letter"))).toHaveLength(4);
});

test.for([
  [{}, 3_600_000],
  [{ maxMs: 200_000 }, 200_000],
])(
  "a handler that always throws is logged, and with retryPolicy %j backs off to %i ms",
  async ([retryPolicy, maxMs]) => {
    const { enqueueAll, openDrain, queue, logs, clock, handledIds } = createFixture();
    await enqueueAll("a");
    const drain = openDrain(throwError, { retryPolicy });
    const attemptTimes = [];
    while (attemptTimes.length < 15) {
      if (await drain.runPass()) attemptTimes.push(clock.now());
      await clock.advance(20_000);
    }
    expect(attemptTimes.at(-1) - attemptTimes.at(-2)).toBe(maxMs);
    expect(logs).toHaveLength(handledIds.length);
    expect(logs.at(-1)).toBe('The ingress event "a" of chat failed in attempt 15, and will be retried: boom');
    await clock.advance(86_400_000);
    await drain.runPass();
    expect(await queue.listFailed()).toHaveLength(1);
  },
);

test("a completion that cannot be written is tried 8 times, and never becomes a retry", async () => {
  const { enqueueAll, openDrain, logs, clock, getStatus } = createFixture({
    wrap: (queue) => ({ ...queue, complete: async () => throwError() }),
  });
  await enqueueAll("a1", "a2");
  const drain = openDrain();
  await drain.drainOnce();
  await new Promise(setImmediate);
  await clock.advance(400_000);
  expect(logs.length).toBe(8);
  expect(await drain.runPass()).toBe(0);
  expect(await getStatus("a1")).toBe("claimed");
});

test("after an abort only explicit outcomes are written", async () => {
  const { enqueueAll, openDrain, getStatus } = createFixture();
  await enqueueAll("explicit", "plain");
  const controller = new AbortController();
  const barrier = Promise.withResolvers();
  const handler = ({ id }) => barrier.promise.then(() => (id === "explicit" ? { kind: "completed" } : undefined));
  const drain = openDrain(handler, { abortSignal: controller.signal });
  await drain.drainOnce();
  controller.abort();
  barrier.resolve();
  await drain.waitForIdle();
  expect(await getStatus("explicit")).toBe("completed");
  expect(await getStatus("plain")).toBe("claimed");
  expect(await drain.runPass()).toBe(0);
});

test.each([{ startLimit: Number.NaN }, { retryPolicy: { baseMs: -1 } }, { dispatchClaimedEvent: 1 }])(
  "rejects %j",
  (invalidOptions) => {
    expect(() => createFixture().openDrain(undefined, invalidOptions)).toThrow(
      expect.objectContaining({ code: "INGRESS_INVALID_INPUT" }),
    );
  },
);

test("no statement of a pass costs more as the queue grows", async () => {
  const plans = await findUnboundedQueryPlans(async (db) => {
    const { enqueueAll, openDrain, clock, queue } = createFixture({ db });
    await enqueueAll("a1", "a2", "b1");
    await queue.enqueue("c1", 1, { laneKey: "c" });
    const drain = openDrain(({ id }) => id === "b1" && throwError());
    while (await drain.runPass()) await clock.advance(1000);
    await queue.prune({ completedTtlMs: 0, completedMaxEntries: 1 });
  });
  expect(plans).toEqual([]);
});
