import { createIngressQueues } from "@oc/ingress-queue";
import { describeEngines } from "@oc/test-kit";
import { expect, test } from "vitest";

const IDS = ["g", "f", "e", "d", "c", "b", "a"];
/** 200 KB in UTF-8, so three reach the size limit of a page. */
const PAYLOAD = "é".repeat(100_000);
const HEADS_OPTIONS = {
  ownerId: "owner",
  limit: 32,
  now: Date.now(),
  orderBy: "received",
  scanLimit: 100,
  getLaneKey: ({ id }) => id,
  planRetry: () => ({ holdsLane: true }),
  policyKey: "policy",
  blockedLaneKeys: [],
  yieldedIds: [],
  inspectLaneKeys: [],
};
const getIds = (events) => events.map(({ id }) => id);

describeEngines((engine) => {
  /** `onResult` receives the result of each operation after the enqueues. */
  async function createFullQueue(onResult) {
    const db = (await engine.create()).open();
    const openQueue = (db) => createIngressQueues({ db }).forPlugin({ id: "chat" }).openChannelIngressQueue();
    for (const id of IDS) await openQueue(db).enqueue(id, PAYLOAD, { laneKey: id });
    async function runOperation(operation, lane) {
      const result = await db.run(operation, lane);
      onResult(result);
      return result;
    }
    return openQueue({ ...db, run: runOperation });
  }

  test("large events are listed and claimed whole and in order, a few per operation", async () => {
    const rowCounts = [];
    const queue = await createFullQueue((result) => rowCounts.push((result?.claimed ?? result)?.length ?? 0));
    expect(getIds(await queue.listPending())).toEqual(IDS);
    expect(getIds(await queue.listPending({ orderBy: "id", limit: 5 }))).toEqual(IDS.toSorted().slice(0, 5));
    const { claims } = await queue.claimLaneHeads({ ...HEADS_OPTIONS, limit: 6 });
    expect(getIds(claims)).toEqual(IDS.slice(0, 6));
    expect(getIds(await queue.listClaims())).toEqual(IDS.slice(0, 6));
    expect(Math.max(...rowCounts)).toBe(3);
    expect(await Promise.all(claims.map((claim) => queue.complete(claim)))).toEqual(claims.map(() => true));
  });

  test.each([
    { step: "the next claim", options: {} },
    { step: "the list of waiting events", options: { limit: 2, inspectLaneKeys: ["a"] } },
  ])("a pass returns its claims if $step fails", async ({ options }) => {
    let claimedIds = [];
    const queue = await createFullQueue((result) => {
      if (claimedIds.length > 0) throw new Error("connection lost");
      claimedIds = getIds(result?.claimed ?? []);
    });
    const { claims } = await queue.claimLaneHeads({ ...HEADS_OPTIONS, ...options });
    expect(getIds(claims)).toEqual(IDS.slice(0, options.limit ?? 3));
  });
});
