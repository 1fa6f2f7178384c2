import { testSchedulerAdapter } from "@oc/scheduler/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  const jobs = new Map();
  let runs = [];
  function removeRuns(isSelected) {
    runs = runs.filter((run) => !isSelected(run));
  }
  function applyChange({ id, revision, next, run }) {
    if (revision !== null && jobs.get(id)?.revision !== revision) return [];
    if (next) jobs.set(id, { ...jobs.get(id), ...next, revision: revision + 1 });
    else jobs.delete(id);
    if (run) {
      removeRuns(({ jobId, sequence }) => jobId === id && sequence <= run.sequence - 2000);
      runs.push({ ...run, jobId: id });
    }
    return id;
  }

  return {
    insert: async (row) => void jobs.set(row.id, row),
    get: async (id) => jobs.get(id),
    listOwned: async (ownerKey) => [...jobs.values()].filter((job) => job.ownerKey === ownerKey),
    listAfter: async (afterId, limit) =>
      [...jobs.values()]
        .filter(({ id }) => id > afterId)
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .slice(0, limit),
    count: async () => jobs.size,
    listEarliest: async (limit) =>
      [...jobs.values()]
        .filter(({ dueAt }) => dueAt !== null)
        .sort((a, b) => a.dueAt - b.dueAt)
        .slice(0, limit),
    apply: async (changes) => changes.flatMap(applyChange),
    async listRuns({ limit, offset, ...filter }) {
      const matches = runs.filter((run) =>
        Object.entries(filter).every(([field, value]) => (value ?? run[field]) === run[field]),
      );
      const page = matches.sort((a, b) => b.endedAt - a.endedAt).slice(offset, offset + limit);
      return { bodies: page.map(({ body }) => body), total: matches.length };
    },
    deleteOrphanedRuns: async (endedBefore) =>
      removeRuns(({ jobId, endedAt }) => !jobs.has(jobId) && endedAt < endedBefore),
    deleteSessionRuns: async (sessionKey) => removeRuns((run) => run.sessionKey === sessionKey),
  };
}

testSchedulerAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testSchedulerAdapter, createMemoryAdapter, {
  "ignores the revision": ({ apply }) => ({
    apply: (changes) => apply(changes.map((change) => ({ ...change, revision: null }))),
  }),
  "ignores the owner": ({ listAfter }) => ({ listOwned: () => listAfter("", 9) }),
  "ignores afterId": ({ listAfter }) => ({ listAfter: (_, limit) => listAfter("", limit) }),
  "ignores limit": ({ listEarliest }) => ({ listEarliest: () => listEarliest() }),
  "ignores offset": ({ listRuns }) => ({ listRuns: (query) => listRuns({ ...query, offset: 0 }) }),
  "ignores endedBefore": ({ deleteOrphanedRuns }) => ({ deleteOrphanedRuns: () => deleteOrphanedRuns(Infinity) }),
  "keeps a session's runs": () => ({ deleteSessionRuns: async () => {} }),
  "never wakes a watcher": () => ({ notify() {}, watch: () => () => {} }),
});
