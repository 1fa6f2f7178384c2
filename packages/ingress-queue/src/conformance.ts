import assert from "node:assert/strict";
import {
  type ConformanceOptions,
  createManualClock,
  defineConformance,
  type ManualClock,
  sleep,
  systemClock,
  withTimeout,
} from "@oc/core";
import { createIngressQueues } from "./ingress-queues.ts";
import type { IngressAdapter } from "./port.ts";
import type { IngressClaim, IngressQueue } from "./types.ts";

const WAKE_TIMEOUT_MS = 2000;

interface Fixture {
  adapter: IngressAdapter;
  clock: ManualClock;
  queue: IngressQueue;
  /** Opens the queue through a separate `createIngressQueues`, so that two handles race as two hosts do. */
  open(accountId?: string, pluginId?: string): IngressQueue;
}

const getIds = (events: { id: string }[]): string[] => events.map(({ id }) => id);
const enqueueAll = (queue: IngressQueue, names: string[], laneKey?: string): Promise<unknown> =>
  Promise.all(names.map((id) => queue.enqueue(id, id, { laneKey })));
const claimEvent = async (queue: IngressQueue, id: string): Promise<IngressClaim> =>
  (await queue.claim(id)) as IngressClaim;

const cases: Record<string, (fixture: Fixture) => Promise<void>> = {
  async "returns what was enqueued, and isolates queues"({ queue, open, adapter }) {
    const options = { metadata: { z: 1, a: "\0" }, laneKey: "l\0", receivedAt: 1.5 };
    const { record } = await queue.enqueue("a\0b", null, options);
    assert.deepEqual(await queue.listPending(), [record]);
    assert.deepEqual(await queue.enqueue("a\0b", 2), { kind: "pending", duplicate: true, record });
    for (const other of [open("second"), open("", "other")])
      assert.equal((await other.enqueue("a\0b", 1)).kind, "accepted");
    assert.equal((await adapter.listQueues()).length, 3);
  },

  async "orders by time and then arrival, or bytewise by id, across pages"({ queue }) {
    await enqueueAll(queue, ["9", "10", "😀", "\uffff"], "busy");
    await queue.enqueue("z", 1, { receivedAt: 0, laneKey: "busy" });
    await queue.enqueue("🙂", 1);
    assert.deepEqual(getIds(await queue.listPending({ limit: 3.9 })), ["z", "9", "10"]);
    assert.deepEqual(getIds(await queue.listPending({ orderBy: "id" })), ["10", "9", "z", "\uffff", "😀", "🙂"]);
    for (const orderBy of ["received", "id"] as const) {
      assert.equal((await queue.claimNext({ blockedLaneKeys: ["busy"], scanLimit: 2, orderBy }))?.id, "🙂");
      await queue.recoverStaleClaims();
    }
  },

  async "applies calls in call order, whether or not they are awaited"({ queue }) {
    const calls = [queue.enqueue("a", 1), queue.release("a"), queue.claimNext(), queue.delete("a")] as const;
    const [, released, claimed, deleted] = await Promise.all(calls);
    assert.equal(released, true);
    assert.equal(claimed?.attempts, 1);
    assert.equal(deleted, false);
  },

  async "settles a claim only with its current token"({ queue }) {
    await enqueueAll(queue, ["a"]);
    const staleClaim = await claimEvent(queue, "a");
    await queue.release(staleClaim, { lastError: "boom" });
    const current = await claimEvent(queue, "a");
    assert.equal(current.attempts, 1);
    assert.equal(current.lastError, "boom");
    for (const ref of [staleClaim, "a"]) assert.equal(await queue.complete(ref), false);
    assert.equal(await queue.complete(current, { metadata: "done" }), true);
    const { kind, record } = await queue.enqueue("a", 1);
    assert.equal(kind, "completed");
    assert.equal(record.metadata, "done");
    assert.equal("payload" in record, false);
  },

  async "grants a lane to one of several concurrent claims"({ queue, open }) {
    const candidateIds = ["a", "b", "c"];
    await enqueueAll(queue, candidateIds, "lane");
    const claims = await Promise.all(candidateIds.map(() => open().claimNext({ candidateIds })));
    assert.deepEqual(getIds(claims.filter((claimed) => claimed !== null)), ["a"]);
  },

  async "stores a claim's owner, unless one of rivals is claimed in its lane"({ queue, adapter }) {
    await enqueueAll(queue, ["a", "b"], "lane");
    const { queueName } = await claimEvent(queue, "a");
    const change = { kind: "claim", at: 1, laneKey: "lane", token: "t", ownerId: "o", process: "p" } as const;
    const expected = { id: "b", status: "pending" } as const;
    assert.equal(await adapter.change(queueName, expected, { ...change, rivals: ["a"] }), false);
    assert.equal(await adapter.change(queueName, expected, { ...change, rivals: ["c"] }), true);
    const claimed = { status: "claimed", token: "t", ownerId: "o", process: "p", updatedAt: 1 };
    assert.partialDeepStrictEqual(await adapter.read(queueName, ["b"]), [claimed]);
  },

  async "does not recover a claim that was refreshed meanwhile"({ queue, clock }) {
    await enqueueAll(queue, ["a"]);
    await claimEvent(queue, "a");
    await clock.advance(10);
    assert.equal(
      await queue.recoverStaleClaims({ staleMs: 10, shouldRecover: (claimed) => queue.refreshClaim(claimed) }),
      0,
    );
    await clock.advance(10);
    assert.equal(await queue.recoverStaleClaims({ staleMs: 10 }), 1);
  },

  async "resubmits a dead letter at the end of the queue"({ queue }) {
    await enqueueAll(queue, ["a", "b"], "lane");
    await queue.release("a");
    await queue.fail("a", { reason: "bad", message: "why" });
    const [deadLetter] = await queue.listFailed();
    assert.partialDeepStrictEqual(deadLetter, { payload: "a", reason: "bad", message: "why", attempts: 1 });
    const result = await queue.resubmit("a");
    const [, record] = await queue.listPending();
    assert.deepEqual(result, { kind: "resubmitted", record, previous: deadLetter });
  },

  async "prunes by age and count, except claims and protected ids"({ queue, clock }) {
    await enqueueAll(queue, ["a", "b", "c", "d", "e"]);
    await claimEvent(queue, "a");
    await queue.complete("unknown");
    await clock.advance(5);
    assert.equal(await queue.prune({ pendingTtlMs: 5, completedTtlMs: 4 }), 1);
    assert.equal(await queue.prune({ pendingMaxEntries: 1, protectIds: ["b"] }), 2);
    assert.deepEqual(getIds([...(await queue.listClaims()), ...(await queue.listPending())]), ["a", "b", "e"]);
  },

  async "appends to a lane in call order when the clock goes back, unless receivedAt is set"({ adapter }) {
    let time = 100;
    const queue = createIngressQueues({ adapter })
      .forPlugin({ id: "plugin" })
      .openChannelIngressQueue({ now: () => time-- });
    await queue.enqueue("a", 1, { laneKey: "lane" });
    await queue.enqueue("b", 1, { laneKey: "lane" });
    await queue.enqueue("c", 1, { laneKey: "lane", receivedAt: 50 });
    await queue.enqueue("d", 1, { laneKey: "other" });
    assert.deepEqual(getIds(await queue.listPending()), ["c", "d", "a", "b"]);
  },

  async "counts an attempt only if countsAttempt is set, and keeps the last error"({ queue, clock }) {
    await enqueueAll(queue, ["a"]);
    const lastAttemptAt = clock.now();
    await queue.release(await claimEvent(queue, "a"), { lastError: "boom" });
    await clock.advance(1);
    await queue.release(await claimEvent(queue, "a"), { recordAttempt: false });
    assert.partialDeepStrictEqual(await queue.listPending(), [{ attempts: 1, lastAttemptAt, lastError: "boom" }]);
  },

  async "erases the payload and metadata of a failed row only if erases is set"({ queue, adapter }) {
    for (const erases of [false, true]) {
      const { id, queueName } = (await queue.enqueue(`${erases}`, 1, { metadata: 2 })).record;
      await adapter.change(queueName, { id, status: "pending" }, { kind: "fail", at: 1, reason: "bad", erases });
      const expected = erases ? { payload: null, metadata: null } : { payload: "1", metadata: "2" };
      assert.partialDeepStrictEqual(await adapter.read(queueName, [id]), [{ status: "failed", ...expected }]);
    }
  },

  async "lists at most limit rows, after the previous page"({ queue, adapter }) {
    await enqueueAll(queue, ["a", "b", "c", "d"]);
    const { queueName } = (await queue.enqueue("e", 1)).record;
    for (const orderBy of ["received", "id"] as const) {
      const page = { status: "pending", orderBy, limit: 2 } as const;
      const first = await adapter.list(queueName, page);
      assert.deepEqual(getIds([...first, ...(await adapter.list(queueName, { ...page, after: first[1] }))]), [
        "a",
        "b",
        "c",
        "d",
      ]);
    }
  },

  async "counts the rows of each status, and is empty only without pending and claimed ones"({ queue, open, clock }) {
    await enqueueAll(open("second"), ["x"]);
    await enqueueAll(queue, ["a", "b", "c", "d"]);
    await Promise.all([queue.complete("a"), queue.fail("b", { reason: "bad" })]);
    const claim = await claimEvent(queue, "c");
    assert.deepEqual(await queue.getCounts(), { pending: 1, claimed: 1, failed: 1, oldestPendingAt: clock.now() });
    await queue.delete("d");
    assert.notEqual(await queue.isEmpty?.(), true);
    await queue.complete(claim);
    assert.notEqual(await queue.isEmpty?.(), false);
    assert.deepEqual(await queue.getCounts(), { pending: 0, claimed: 0, failed: 1 });
  },

  async "does not claim a row before notBefore, if it has supportsNotBefore"({ queue, adapter, clock }) {
    if (!adapter.supportsNotBefore) return;
    await queue.enqueue("a", 1, { notBefore: clock.now() + 10 });
    assert.equal(await queue.claim("a"), null);
    await clock.advance(10);
    assert.equal((await queue.claim("a"))?.notBefore, clock.now());
  },

  async "wakes a watcher after an insert and after the end of a claim, if it implements watch"({ queue, open }) {
    let woken = Promise.withResolvers<void>();
    const unsubscribe = queue.watch?.(() => woken.resolve());
    if (!unsubscribe) return;
    async function assertWakes(write: () => Promise<unknown>): Promise<void> {
      // A wake for an earlier write, or for the subscription itself, does not count.
      await sleep(systemClock, 100);
      woken = Promise.withResolvers();
      await write();
      await withTimeout(systemClock, WAKE_TIMEOUT_MS, woken.promise, () => new Error("watch did not call wake"));
    }
    try {
      await assertWakes(() => open().enqueue("a", 1));
      const claim = await claimEvent(queue, "a");
      await assertWakes(() => open().release(claim));
    } finally {
      unsubscribe();
    }
  },

  async "does not wake a watcher that has unsubscribed"({ adapter, queue }) {
    const { queueName } = (await queue.enqueue("a", 1)).record;
    let wakeCount = 0;
    adapter.watch?.(queueName, () => wakeCount++)();
    await sleep(systemClock, 100);
    wakeCount = 0;
    await queue.enqueue("b", 1);
    await sleep(systemClock, 100);
    assert.equal(wakeCount, 0);
  },

  async "claims the heads of free lanes, if it implements claimHeads"({ queue, clock }) {
    if (!queue.claimLaneHeads) return;
    const noExclusions = { blockedLaneKeys: [], yieldedIds: [], inspectLaneKeys: [] };
    const dueAt = clock.now() + 10;
    const claimHeads = async (): Promise<IngressClaim[]> => {
      const found = await queue.claimLaneHeads?.({
        ...noExclusions,
        ownerId: "drain",
        limit: 9,
        scanLimit: 2,
        orderBy: "received",
        now: clock.now(),
        getLaneKey: ({ id }) => id.charAt(0),
        planRetry: () => ({ dueAt, holdsLane: true }),
        policyKey: "test",
      });
      return found?.claims ?? [];
    };
    await enqueueAll(queue, ["a1", "a2", "a3", "b1", "b2"]);
    const [a1, b1] = (await claimHeads()) as [IngressClaim, IngressClaim];
    assert.deepEqual(getIds([a1, b1, ...(await claimHeads())]), ["a1", "b1"]);
    await Promise.all([queue.release(a1), queue.complete(b1)]);
    assert.deepEqual(getIds(await claimHeads()), ["b2"]);
    await clock.advance(10);
    assert.deepEqual(getIds(await claimHeads()), ["a1"]);
  },
};

/** Registers the tests that every ingress adapter must pass. */
export function testIngressAdapter(options: ConformanceOptions<IngressAdapter>): void {
  defineConformance(options, cases, (adapter): Fixture => {
    const clock = createManualClock();
    const open: Fixture["open"] = (accountId, id = "plugin") =>
      createIngressQueues({ adapter, clock }).forPlugin({ id }).openChannelIngressQueue({ accountId });
    return { adapter, clock, open, queue: open() };
  });
}
