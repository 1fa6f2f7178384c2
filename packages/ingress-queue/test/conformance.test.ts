import { testIngressAdapter } from "@oc/ingress-queue/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  const queues = new Map();
  const watchers = new Set();
  let arrival = 0;
  const listRows = (queue) => [...(queues.get(queue)?.values() ?? [])];
  function wakeWatchers(queue) {
    for (const watcher of watchers) if (watcher.queue === queue) queueMicrotask(watcher.wake);
  }
  const unclaimed = { token: null, ownerId: null, process: null };
  const getSortTime = (row) => (row.status === "pending" ? row.receivedAt : row.updatedAt);
  const comparators = {
    received: (a, b) => getSortTime(a) - getSortTime(b) || a.arrival - b.arrival,
    id: (a, b) => Buffer.compare(Buffer.from(a.id), Buffer.from(b.id)),
  };
  const transitions = {
    claim: (row, { token, ownerId, process, laneKey = null }) => ({
      status: "claimed",
      token,
      ownerId,
      process,
      laneKey: row.laneKey ?? laneKey,
    }),
    refresh: () => ({}),
    release: (row, { at, countsAttempt, lastError = row.lastError }) => ({
      ...unclaimed,
      status: "pending",
      lastError,
      ...(countsAttempt && { attempts: row.attempts + 1, lastAttemptAt: at }),
    }),
    complete: (_, { metadata = null }) => ({
      ...unclaimed,
      status: "completed",
      payload: null,
      lastError: null,
      metadata,
    }),
    fail: (_, { reason, message = null, erases }) => ({
      ...unclaimed,
      status: "failed",
      reason,
      lastError: message,
      ...(erases && { payload: null, metadata: null }),
    }),
    resubmit: (_, { at }) => ({
      status: "pending",
      receivedAt: at,
      arrival: ++arrival,
      attempts: 0,
      lastAttemptAt: null,
      lastError: null,
      reason: null,
      notBefore: null,
    }),
  };

  return {
    supportsNotBefore: true,
    async insert(queue, row, atEnd) {
      const rows = queues.getOrInsert(queue, new Map());
      if (rows.has(row.id)) return rows.get(row.id);
      const lane = listRows(queue).filter(({ laneKey }) => atEnd && laneKey !== null && laneKey === row.laneKey);
      row.receivedAt = Math.max(row.receivedAt, ...lane.map(({ receivedAt }) => receivedAt));
      rows.set(row.id, { ...row, arrival: ++arrival });
      wakeWatchers(queue);
    },
    read: async (queue, ids) => listRows(queue).filter(({ id }) => ids.includes(id)),
    list: async (queue, { status, orderBy, after, limit }) =>
      listRows(queue)
        .filter((row) => row.status === status && (!after || comparators[orderBy](row, after) > 0))
        .sort(comparators[orderBy])
        .slice(0, limit),
    async change(queue, { id, status, token = null, updatedBy = Infinity }, change) {
      const row = queues.get(queue)?.get(id);
      if (row?.status !== status || row.token !== token || row.updatedAt > updatedBy) return false;
      const isRival = (other) =>
        other.status === "claimed" && other.laneKey === change.laneKey && change.rivals?.includes(other.id);
      if (change.kind === "claim" && (row.notBefore > change.at || listRows(queue).some(isRival))) return false;
      if (change.kind === "delete") queues.get(queue).delete(id);
      else queues.get(queue).set(id, { ...row, ...transitions[change.kind](row, change), updatedAt: change.at });
      wakeWatchers(queue);
      return true;
    },
    prune: async (queue, { status, before = -Infinity, keep = Infinity, protectIds }) =>
      listRows(queue)
        .filter((row) => row.status === status)
        .sort((a, b) => b.updatedAt - a.updatedAt || b.arrival - a.arrival)
        .filter((row, index) => (index >= keep || row.updatedAt < before) && !protectIds.includes(row.id))
        .filter(({ id }) => queues.get(queue).delete(id)).length,
    listQueues: async () => [...queues.keys()],
    watch(queue, wake) {
      const watcher = { queue, wake };
      watchers.add(watcher);
      return () => watchers.delete(watcher);
    },
  };
}

const overrideChange = (fields) => (adapter) => ({
  change: (queue, expected, change) => adapter.change(queue, expected, { ...change, ...fields }),
});

testIngressAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testIngressAdapter, createMemoryAdapter, {
  "ignores atEnd": ({ insert }) => ({ insert: (queue, row) => insert(queue, row) }),
  "assumes atEnd": ({ insert }) => ({ insert: (queue, row) => insert(queue, row, true) }),
  "ignores countsAttempt: false": overrideChange({ countsAttempt: true }),
  "ignores erases": overrideChange({ erases: false }),
  "always erases": overrideChange({ erases: true }),
  "ignores rivals": overrideChange({ rivals: undefined }),
  "ignores limit": ({ list }) => ({ list: (queue, page) => list(queue, { ...page, limit: Infinity }) }),
  "ignores updatedBy": ({ change }) => ({
    change: (queue, expected, next) => change(queue, { ...expected, updatedBy: undefined }, next),
  }),
  "ignores notBefore": ({ insert }) => ({
    insert: (queue, row, atEnd) => insert(queue, { ...row, notBefore: null }, atEnd),
  }),
  "ignores protectIds": ({ prune }) => ({ prune: (queue, request) => prune(queue, { ...request, protectIds: [] }) }),
  "is always empty": () => ({ isEmpty: async () => true }),
  "omits the claim's process": overrideChange({ process: null }),
  "never unsubscribes a watcher": ({ watch }) => ({
    watch(queue, wake) {
      watch(queue, wake);
      return () => {};
    },
  }),
  "never wakes a watcher": () => ({ watch: () => () => {} }),
});
