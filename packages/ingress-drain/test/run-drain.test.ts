import { runDrain } from "@oc/ingress-drain";
import { createRuntime } from "@oc/runtime";
import { createTempDirectory, describeEngines } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";
import { createFixture, DEFERRED } from "./create-fixture.ts";

const waitUntil = (check) => vi.waitFor(check, { timeout: 10_000, interval: 5 });

function startDrain({ createOptions, clock }, handler, overrides?) {
  const drain = runDrain(createOptions(handler, overrides), { clock });
  onTestFinished(drain.stop);
  return drain;
}

describeEngines((engine) => {
  test("wakes on another host's enqueue and on completion, without advancing its clock", async () => {
    const database = await engine.create();
    const localHost = createFixture({ db: database.open() });
    const remoteHost = createFixture({ db: database.open() });
    await localHost.enqueueAll("a0");
    startDrain(localHost, undefined);
    await waitUntil(async () => expect(await localHost.getStatus("a0")).toBe("completed"));
    await remoteHost.enqueueAll("a1", "a2");
    await waitUntil(() => expect(localHost.handledIds).toEqual(["a0", "a1", "a2"]));
  });

  test("onFailure receives each stored retry and dead letter, and no cancellation or completion", async () => {
    const { enqueueAll, openDrain } = createFixture({ db: (await engine.create()).open() });
    await enqueueAll("retried", "invalid", "cancelled", "ok");
    const failures = {};
    const drain = openDrain(
      ({ id }, lifecycle) => {
        if (id === "cancelled") return lifecycle.onCancelled();
        if (id !== "ok") throw new Error(id);
      },
      {
        resolveNonRetryableFailure: ({ message }) => (message === "invalid" ? { reason: "bad-input", message } : null),
        onFailure: ({ event, ...failure }) => Object.assign(failures, { [event.id]: failure }),
      },
    );
    await drain.runPass();
    expect(failures).toEqual({
      retried: { outcome: "retry", message: "retried" },
      invalid: { outcome: "dead-letter", message: "invalid", reason: "bad-input" },
    });
  });

  test("another machine's claim is recovered after its lease, and a corrupt event blocks nothing", async () => {
    const database = await engine.create();
    const { enqueueAll, openDrain, queue, clock, handledIds } = createFixture({ db: database.open() });
    await enqueueAll("a", "b1", "b2");
    await queue.claim("a");
    await database.sql("update ingress_event set process = 'far-' || process");
    await database.sql("update ingress_event set payload = '{', lane_key = 'b' where id = 'b1'");
    const drain = openDrain(undefined, { claimLeaseMs: 1000 });
    await clock.advance(999);
    await drain.runPass();
    expect(handledIds).toEqual(["b2"]);
    await clock.advance(1);
    await drain.runPass();
    expect(handledIds).toEqual(["b2", "a"]);
  });

  test.each([-1e9, 1e9])("measures a claim's age locally, from a machine whose clock is %i ms off", async (skew) => {
    const database = await engine.create();
    const fixture = createFixture({ db: database.open() });
    const { enqueueAll, queue, clock, handledIds } = fixture;
    await enqueueAll("a");
    const claim = await queue.claim("a");
    await database.sql("update ingress_event set process = 'far-' || process");
    await queue.refreshClaim(claim, { refreshedAt: clock.now() + skew });
    startDrain(fixture, undefined, { claimLeaseMs: 2000, pollIntervalMs: 1000 });
    // The pass that handles each marker event scans the claims first.
    async function runScan(marker) {
      await enqueueAll(marker);
      await waitUntil(async () => expect(await fixture.getStatus(marker)).toBe("completed"));
      await clock.advance(1000);
    }
    for (const marker of "bcd") {
      await runScan(marker);
      await queue.refreshClaim(claim, { refreshedAt: clock.now() + skew });
    }
    expect(handledIds).not.toContain("a");
    for (const marker of "efghi") await runScan(marker);
    expect(handledIds).toContain("a");
  });

  test("a clock that is set back neither reorders a lane nor lengthens a backoff", async () => {
    const { queue, clock, openDrain, handledIds } = createFixture({ db: (await engine.create()).open() });
    const getFutureTime = () => clock.now() + 1e9;
    await queue.enqueue("a1", 1, { laneKey: "a", receivedAt: getFutureTime() });
    const { record } = await queue.enqueue("a2", 2, { laneKey: "a" });
    expect(record.receivedAt).toBe(getFutureTime());
    const early = openDrain(() => Promise.reject("once"), { now: getFutureTime });
    for (const _ of ["fails", "notes the backoff"]) await early.runPass();
    const drain = openDrain();
    for (const _ of ["a1", "a2"]) await drain.runPass();
    expect(handledIds).toEqual(["a1", "a1", "a2"]);
  });
});

test("wakes when a backoff ends, and prunes completed rows but not dead letters", async () => {
  const fixture = createFixture();
  await fixture.enqueueAll("a", "dead");
  await fixture.queue.fail("dead", { reason: "bad" });
  const options = { pollIntervalMs: 1e9, completedTtlMs: 1000 };
  startDrain(fixture, ({ attempts }) => (attempts ? undefined : Promise.reject("once")), options);
  await waitUntil(async () => expect(await fixture.queue.listPending()).toMatchObject([{ attempts: 1 }]));
  await fixture.clock.advance(1000);
  await waitUntil(async () => expect(await fixture.getStatus("a")).toBe("completed"));
  await fixture.clock.advance(3_600_000);
  expect(await fixture.getStatus("a")).toBe("accepted");
  expect(await fixture.getStatus("dead")).toBe("failed");
});

test("limits concurrency, and on stop counts an attempt only for a handler that exceeds the timeout", async () => {
  const fixture = createFixture();
  const finish = Promise.withResolvers();
  await fixture.enqueueAll("deferred", "quick", "slow", "waiting");
  const work = { deferred: DEFERRED, quick: finish.promise, slow: new Promise(() => {}) };
  const drain = startDrain(fixture, ({ id }) => work[id], { concurrency: 2 });
  await waitUntil(() => expect(fixture.handledIds).toEqual(["deferred", "quick", "slow"]));
  const stopped = drain.stop();
  finish.resolve();
  await waitUntil(async () => expect(await fixture.getStatus("quick")).toBe("completed"));
  await fixture.clock.advance(5000);
  await stopped;
  const remaining = (await fixture.queue.listPending()).map(({ id, attempts }) => `${id} ${attempts}`);
  expect(remaining).toEqual(["deferred 0", "slow 1", "waiting 0"]);
  expect(fixture.lifecycles.slow.abortSignal.aborted).toBe(true);
});

test("a handler that stalls and never returns frees its concurrency slot", async () => {
  const fixture = createFixture();
  await fixture.enqueueAll("hung", "next");
  startDrain(fixture, ({ id }) => (id === "hung" ? new Promise(() => {}) : undefined), {
    concurrency: 1,
    adoptionStallTimeoutMs: 100,
  });
  await waitUntil(() => expect(fixture.handledIds).toEqual(["hung"]));
  await fixture.clock.advance(100);
  await waitUntil(() => expect(fixture.handledIds).toEqual(["hung", "next"]));
});

test("a plugin's drains serve its own queue, and stop with the runtime", async () => {
  const runtime = createRuntime({ stateDir: createTempDirectory() });
  const { state } = runtime.forPlugin({ id: "chat" });
  const signals = [];
  const dispatchClaimedEvent = (_, { abortSignal }) => signals.push(abortSignal) && DEFERRED;
  for (const accountId of ["one", "two"]) await state.openChannelIngressQueue({ accountId }).enqueue("m", 1);
  await state.openChannelIngressDrain({ accountId: "one", dispatchClaimedEvent }).drainOnce();
  state.runChannelIngressDrain({ accountId: "two", dispatchClaimedEvent });
  await waitUntil(() => expect(signals).toHaveLength(2));
  await runtime.close();
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true]);
});

test("resumes a lane after an outage of any length", async () => {
  let failures = 0;
  const wrap = (queue) => ({
    ...queue,
    complete: (...args) => (failures++ < 12 ? Promise.reject(new Error("down")) : queue.complete(...args)),
  });
  const fixture = createFixture({ wrap });
  await fixture.enqueueAll("a1", "a2");
  startDrain(fixture, undefined);
  await waitUntil(async () => {
    await fixture.clock.advance(64_000);
    expect(fixture.handledIds).toEqual(["a1", "a2"]);
  });
});

test("by default, handlers that wait do not block other lanes", async () => {
  const fixture = createFixture();
  const { promise: finished, resolve: finish } = Promise.withResolvers();
  await fixture.enqueueAll(...Array.from({ length: 40 }, (_, index) => `event${index}`));
  startDrain(fixture, () => finished, { deriveLaneKey: ({ id }) => id });
  await waitUntil(() => expect(fixture.handledIds).toHaveLength(32));
  await fixture.lifecycles.event0.onAdopted();
  await waitUntil(() => expect(fixture.handledIds).toHaveLength(33));
  await fixture.clock.advance(250);
  await waitUntil(() => expect(fixture.handledIds).toHaveLength(40));
  finish();
});

describeEngines((engine) => {
  test.for([
    ["queued", {}],
    ["deferred", { deferredLaneOccupancy: "release" }],
  ])("later events pass a %s one, and are released behind it if it is retried", async ([, options]) => {
    const fixture = createFixture({ db: (await engine.create()).open() });
    const { enqueueAll, handledIds, lifecycles, clock } = fixture;
    await enqueueAll("a1", "a2", "a3");
    startDrain(
      fixture,
      (_, lifecycle) => {
        if (handledIds.length > 3) return undefined;
        lifecycle.onQueued();
        return DEFERRED;
      },
      options,
    );
    await waitUntil(() => expect(handledIds).toEqual(options.deferredLaneOccupancy ? ["a1", "a2", "a3"] : ["a1"]));
    await clock.advance(250);
    await waitUntil(() => expect(handledIds).toEqual(["a1", "a2", "a3"]));
    const { abortSignal } = lifecycles.a3;
    await lifecycles.a1.onFailed(new Error("once"));
    expect(abortSignal.aborted).toBe(true);
    await waitUntil(async () => {
      await clock.advance(500);
      expect(handledIds.slice(3)).toEqual(["a1", "a2", "a3"]);
    });
  });
});

describeEngines((engine) => {
  /** Buffers a1 to a3 in one batch. Their handlers return when `finishHandlers` is called, except that of a3. */
  async function startBatch(options?) {
    const fixture = createFixture({ db: (await engine.create()).open() });
    const handlersFinished = Promise.withResolvers();
    const batch = {};
    await fixture.enqueueAll("a1", "a2", "a3");
    const drain = startDrain(
      fixture,
      ({ id }, lifecycle) => {
        lifecycle.onBuffered(batch);
        return id === "a3" ? DEFERRED : handlersFinished.promise;
      },
      options,
    );
    await waitUntil(() => expect(fixture.handledIds).toEqual(["a1", "a2", "a3"]));
    const listStatuses = () => Promise.all(["a1", "a2", "a3"].map(fixture.getStatus));
    return { ...fixture, drain, listStatuses, finishHandlers: handlersFinished.resolve };
  }

  test.for([{}, { deferredLaneOccupancy: "release" }])(
    "a batch is completed with its last event, with %j",
    async (options) => {
      const { lifecycles, clock, listStatuses, finishHandlers } = await startBatch(options);
      finishHandlers();
      for (let minute = 0; minute < 6; minute++) {
        lifecycles.a3.onDeferredHeartbeat();
        await clock.advance(60_000);
      }
      expect(await listStatuses()).toEqual(["claimed", "claimed", "claimed"]);
      await lifecycles.a3.onAdopted();
      await waitUntil(async () => expect(await listStatuses()).toEqual(["completed", "completed", "completed"]));
    },
  );

  test("a batch is dispatched again, in order, if its last event is cancelled", async () => {
    const { lifecycles, handledIds, finishHandlers } = await startBatch();
    finishHandlers();
    await lifecycles.a3.onCancelled();
    await waitUntil(() => expect(handledIds.slice(3)).toEqual(["a1", "a2", "a3"]));
  });

  test("stop() releases a batch without waiting for its handlers", async () => {
    const { drain, queue } = await startBatch();
    await drain.stop();
    expect(await queue.listPending()).toMatchObject([{ attempts: 0 }, { attempts: 0 }, { attempts: 0 }]);
  });
});
