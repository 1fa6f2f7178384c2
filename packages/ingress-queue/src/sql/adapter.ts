import { batchable, type Database, type Operation } from "@oc/db";
import { getContentBytes } from "../page-size.ts";
import type { IngressAdapter, Page, PruneRequest } from "../port.ts";
import { COMPARATORS } from "../records.ts";
import { changeEvent } from "./changes.ts";
import { insertAll, insertOne } from "./insert.ts";
import * as lanes from "./lanes.ts";
import { claimHeads } from "./pass.ts";
import * as queries from "./queries.ts";
import { MIN_TIMESTAMP, schema } from "./schema.ts";

const PRUNE_BATCH_SIZE = 500;
/** A full batch of smaller rows is below its size limit. */
const MIN_LARGE_ROW_BYTES = 8 * 1024;

const read = schema.read((name: string, ids: readonly string[]) => queries.read.all({ name, ids }));

const list = schema.read(function* (name: string, { status, orderBy, after, limit }: Page) {
  if (orderBy === "id")
    return (yield* queries.listById.all({ name, status, limit, id: after?.id ?? "" })).sort(COMPARATORS.id);
  const time = status === "pending" ? "receivedAt" : "updatedAt";
  const at = after?.[time] ?? -Number.MAX_VALUE;
  const rows = yield* queries.listByTime.all({ name, status, limit, at, arrival: after?.arrival ?? 0 });
  return rows.sort((a, b) => a[time] - b[time] || a.arrival - b.arrival);
});

const findSurplus = schema.read((name: string, status: PruneRequest["status"], limit: number) =>
  queries.PRUNE_QUERIES[status].findSurplus.first({ name, status, limit }),
);

const listQueues = schema.read(() => queries.listQueues.all({}));

const count = schema.read(function* (name: string) {
  const {
    pending = 0,
    claimed = 0,
    failed = 0,
    oldestPendingAt,
  } = (yield* queries.countByStatus.first({ name })) ?? {};
  return { pending, claimed, failed, ...(pending > 0 && { oldestPendingAt }) };
});

const checkEmpty = schema.read(function* (names: string[]) {
  const nonEmptyNames = new Set((yield* queries.listNonEmptyQueues.all({ names })).map(({ name }) => name));
  return names.map((name) => !nonEmptyNames.has(name));
});

const pruneBatch = schema.transaction(function* (
  name: string,
  { status, protectIds }: PruneRequest,
  upTo: { at: number; arrival: number },
) {
  if (status === "pending") yield* lanes.lockQueue.send({ name });
  const args = { name, status, ...upTo, protectIds, limit: PRUNE_BATCH_SIZE };
  const rows = yield* queries.PRUNE_QUERIES[status].removeUpTo.all(args);
  if (status === "pending") yield* lanes.promoteByKey.send({ name }, lanes.toLanes(rows));
  return rows.length;
});

/** Creates the ingress adapter for SQLite or PostgreSQL. */
export function createSqlIngressAdapter(db: Database): IngressAdapter {
  /** The queues that are known to have their row. */
  const storedQueues = new Set<string>();
  /** By queue, the last write that a claim must wait for. A claim does not wait for the completion of other claims. */
  const lastWrites = new Map<string, Promise<unknown>>();
  /** By token, the size of each large row that `claimHeads` has claimed. SQLite rewrites or erases it on a change. */
  const claimedBytes = new Map<string | null | undefined, number>();

  function runBeforeClaims<Result>(queue: string, operation: Operation<Result>): Promise<Result> {
    const result = db.run(operation, queue);
    const settled = result.then(
      () => {},
      () => {},
    );
    lastWrites.set(queue, settled);
    return result;
  }

  return {
    supportsNotBefore: true,
    async insert(name, row, atEnd = false) {
      const item = { name, row, atEnd, mayBeFirst: !storedQueues.has(name) };
      const bytes = (row.payload?.length ?? 0) + (row.metadata?.length ?? 0);
      let stored: Awaited<ReturnType<typeof runInsert>>;
      const runInsert = () =>
        runBeforeClaims(name, batchable({ combine: insertAll, item, key: row.id, bytes }, insertOne(item)));
      do stored = await runInsert();
      while (!stored);
      storedQueues.add(name);
      const existing = "status" in stored ? stored : undefined;
      if (!existing) {
        row.receivedAt = stored.receivedAt;
        db.notify(name);
      }
      // Also for a duplicate: the caller acknowledges it, and the sync of its first insert may not have finished.
      await db.flush?.();
      return existing;
    },
    async change(queue, expected, change) {
      const operation = changeEvent(queue, expected, change, claimedBytes.get(expected.token) ?? 0);
      if (change.kind !== "refresh") claimedBytes.delete(expected.token);
      const endsClaim = change.kind === "complete" && expected.status === "claimed";
      const isChanged = await (endsClaim || change.kind === "refresh"
        ? db.run(operation, queue)
        : runBeforeClaims(queue, operation));
      if (isChanged && change.kind !== "claim" && change.kind !== "refresh") db.notify(queue);
      return isChanged;
    },
    read: (queue, ids) => db.run(read(queue, ids), queue),
    list: (queue, page) => db.run(list(queue, page), queue),
    async claimHeads(queue, request) {
      await lastWrites.get(queue);
      const step = await claimHeads((operation) => db.run(operation), queue, request);
      for (const row of step.claimed) {
        const bytes = getContentBytes(row);
        if (bytes >= MIN_LARGE_ROW_BYTES) claimedBytes.set(row.token, bytes);
      }
      return step;
    },
    async prune(queue, request) {
      const { status, before = MIN_TIMESTAMP, keep } = request;
      const surplus = keep === undefined ? undefined : await db.run(findSurplus(queue, status, keep), queue);
      const upTo = surplus && surplus.at >= before ? surplus : { at: before, arrival: 0 };
      for (let deletedCount = 0; ;) {
        const batchCount = await db.run(pruneBatch(queue, request, upTo), queue);
        deletedCount += batchCount;
        if (batchCount < PRUNE_BATCH_SIZE) return deletedCount;
      }
    },
    count: (queue) => db.run(count(queue), queue),
    isEmpty: (queue) => db.run(batchable({ combine: checkEmpty, item: queue }), "ingress-queue:poll"),
    listQueues: async () => (await db.run(listQueues())).map(({ name }) => name),
    watch: (queue, wake) => db.listen(queue, wake),
  };
}
