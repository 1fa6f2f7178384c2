import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance, sleep, systemClock, withTimeout } from "@oc/core";
import { type JobRow, MAX_RUNS_PER_JOB, type RunQuery, type RunRow, type SchedulerAdapter } from "./port.ts";

const BODY = JSON.stringify({ text: "\0 \\ ' \u{1f600} \uffff" });

const createRow = (id: string, dueAt: number | null = null, ownerKey: string | null = null): JobRow => ({
  id,
  revision: 1,
  dueAt,
  ownerKey,
  body: "{}",
});
const createRun = (sequence: number, status: RunRow["status"] = "ok"): RunRow => ({
  sequence,
  runId: `run${sequence}`,
  status,
  endedAt: sequence,
  body: `${sequence}`,
});
const listIds = (rows: JobRow[]): string[] => rows.map(({ id }) => id);
const listRuns = (adapter: SchedulerAdapter, query?: Partial<RunQuery>) =>
  adapter.listRuns({ limit: 10, offset: 0, ...query });

const cases: Record<string, (adapter: SchedulerAdapter) => Promise<void>> = {
  async "lists rows by id, by owner and by due time"(adapter) {
    for (const row of [createRow("a", 9, "x"), createRow("b", 0), createRow("c", null, "x"), createRow("d", 2 ** 42)])
      await adapter.insert(row);
    assert.equal(await adapter.count(), 4);
    assert.deepEqual(listIds(await adapter.listAfter("", 9)), ["a", "b", "c", "d"]);
    assert.deepEqual(listIds(await adapter.listAfter("a", 2)), ["b", "c"]);
    assert.deepEqual(listIds(await adapter.listOwned("x")).sort(), ["a", "c"]);
    assert.deepEqual(listIds(await adapter.listEarliest(9)), ["b", "a", "d"]);
    assert.deepEqual(listIds(await adapter.listEarliest(1)), ["b"]);
  },

  async "lists the leading rows, if it implements listLeading"(adapter) {
    if (!adapter.listLeading) return;
    for (const [id, dueAt] of Object.entries({ g: null, f: null, e: 9, d: 9, c: 8, b: 5, a: 0 }))
      await adapter.insert(createRow(id, dueAt));
    for (const [limit, includeUnscheduled, ids, total] of [
      [4, false, "abcd", 5],
      [9, false, "abcde", 5],
      [6, true, "abcdef", 7],
    ] as const) {
      const leading = await adapter.listLeading({ limit, includeUnscheduled });
      assert.equal(listIds(leading.rows).join(""), ids);
      assert.equal(leading.total, total);
    }
  },

  async "applies only the changes whose revision matches"(adapter) {
    for (const id of ["a", "b", "c", "d"]) await adapter.insert(createRow(id, 1));
    const next = { dueAt: null, body: BODY };
    const appliedIds = await adapter.apply([
      { id: "a", revision: 1, next },
      { id: "b", revision: 2, next, run: createRun(1) },
      { id: "c", revision: 1, next: null, run: createRun(2) },
      { id: "d", revision: 2, next: null },
      { id: "missing", revision: 1, next },
    ]);
    assert.deepEqual(appliedIds.sort(), ["a", "c"]);
    assert.deepEqual({ ...(await adapter.get("a")) }, { ...createRow("a"), ...next, revision: 2 });
    assert.deepEqual({ ...(await adapter.get("b")) }, createRow("b", 1));
    assert.equal(await adapter.get("c"), undefined);
    assert.equal(await adapter.count(), 3);
    assert.deepEqual(await listRuns(adapter), { bodies: ["2"], total: 1 });
  },

  async "applies one of several concurrent changes"(adapter) {
    await adapter.insert(createRow("a"));
    const attempts = [1, 2, 3].map((dueAt) => adapter.apply([{ id: "a", revision: 1, next: { dueAt, body: "{}" } }]));
    assert.deepEqual((await Promise.all(attempts)).flat(), ["a"]);
  },

  async "wakes a watcher after notify, if it implements both"(adapter) {
    let woken = Promise.withResolvers<void>();
    const unsubscribe = adapter.notify && adapter.watch?.(() => woken.resolve());
    if (!unsubscribe) return;
    // A wake for the subscription itself does not count.
    await sleep(systemClock, 100);
    woken = Promise.withResolvers();
    adapter.notify?.();
    await withTimeout(systemClock, 2000, woken.promise, () => new Error("watch did not call wake")).finally(
      unsubscribe,
    );
  },

  async "deletes the runs of one session"(adapter) {
    for (const [index, sessionKey] of ["x", "y", undefined].entries())
      await adapter.apply([{ id: "a", revision: null, next: null, run: { ...createRun(index + 1), sessionKey } }]);
    await adapter.deleteSessionRuns("x");
    assert.deepEqual((await listRuns(adapter)).bodies, ["3", "2"]);
  },

  async "filters, pages and prunes the history"(adapter) {
    await adapter.insert(createRow("a"));
    for (const [index, run] of [createRun(1), createRun(2, "error"), createRun(MAX_RUNS_PER_JOB + 1)].entries())
      await adapter.apply([{ id: "a", revision: index + 1, next: { dueAt: null, body: "{}" }, run }]);
    await adapter.apply([{ id: "deleted", revision: null, next: null, run: createRun(3) }]);
    assert.deepEqual(await listRuns(adapter, { limit: 1, offset: 1 }), { bodies: ["3"], total: 3 });
    assert.deepEqual((await listRuns(adapter, { jobId: "a" })).bodies, ["2001", "2"]);
    assert.deepEqual(await listRuns(adapter, { status: "error" }), { bodies: ["2"], total: 1 });
    assert.deepEqual(await listRuns(adapter, { status: "ok" }), { bodies: ["2001", "3"], total: 2 });
    assert.equal((await listRuns(adapter, { status: "error", runId: "run3" })).total, 0);
    assert.deepEqual((await listRuns(adapter, { runId: "run3" })).bodies, ["3"]);
    await adapter.deleteOrphanedRuns(3);
    assert.equal((await listRuns(adapter)).total, 3);
    await adapter.deleteOrphanedRuns(4);
    assert.deepEqual((await listRuns(adapter)).bodies, ["2001", "2"]);
  },
};

/** Registers the tests that every scheduler adapter must pass. */
export function testSchedulerAdapter(options: ConformanceOptions<SchedulerAdapter>): void {
  defineConformance(options, cases, (adapter) => adapter);
}
