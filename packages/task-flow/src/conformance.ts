import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance } from "@oc/core";
import type { FlowRow, TaskFlowAdapter, TaskRow } from "./port.ts";

const createFlowRow = (id: string, overrides?: Partial<FlowRow>): FlowRow => ({
  id,
  ownerKey: "owner",
  createdAt: 1,
  endedAt: undefined,
  cancelling: false,
  json: `"${id}"`,
  ...overrides,
});

const createTaskRow = (id: string, overrides?: Partial<TaskRow>): TaskRow => ({
  ...createFlowRow(id),
  flowId: "flow",
  runId: undefined,
  childSessionKey: undefined,
  seenAt: undefined,
  ...overrides,
});

const parseIds = (jsonRows: string[]): string[] => jsonRows.map((json) => JSON.parse(json));

async function addTasks(adapter: TaskFlowAdapter, ...tasks: TaskRow[]): Promise<void> {
  for (const row of tasks) {
    const version = (await adapter.getFlow(row.flowId))?.version ?? 0;
    assert.equal(await adapter.commit(createFlowRow(row.flowId), version, row), true);
  }
}

const cases: Record<string, (adapter: TaskFlowAdapter) => Promise<void>> = {
  async "commits only at the expected version, and otherwise writes nothing"(adapter) {
    assert.equal(await adapter.commit(createFlowRow("flow"), 1), false);
    assert.equal(await adapter.commit(createFlowRow("flow"), 0), true);
    assert.equal(await adapter.commit(createFlowRow("flow", { json: "2" }), 0, createTaskRow("task")), false);
    assert.equal(await adapter.commit(createFlowRow("flow", { json: "3" }), 1), true);
    assert.deepEqual({ ...(await adapter.getFlow("flow")) }, { json: "3", version: 2 });
    assert.deepEqual(await adapter.listTasks("id", "task", 9), []);
  },

  async "has one winner for each version"(adapter) {
    for (let version = 0; version < 10; version++) {
      const results = await Promise.all(
        [1, 2, 3, 4].map((n) => adapter.commit(createFlowRow("flow"), version, createTaskRow(`${version}-${n}`))),
      );
      assert.equal(results.filter(Boolean).length, 1);
    }
    assert.equal((await adapter.listTasks("flowId", "flow", 99)).length, 10);
  },

  async "lists an owner's flows newest first, and the later one first on a tie"(adapter) {
    const rows = [
      createFlowRow("m"),
      createFlowRow("newest", { createdAt: 2 }),
      createFlowRow("z"),
      createFlowRow("a"),
      createFlowRow("other", { ownerKey: "Owner" }),
    ];
    for (const row of rows) await adapter.commit(row, 0);
    await adapter.commit(createFlowRow("m"), 1);
    assert.deepEqual(parseIds(await adapter.listFlows("owner", 9)), ["newest", "a", "z", "m"]);
    assert.deepEqual(parseIds(await adapter.listFlows("owner", 1)), ["newest"]);
  },

  async "finds tasks by each index, and preserves the order of a replaced task"(adapter) {
    const runFields = { runId: "run", childSessionKey: "child" };
    await addTasks(
      adapter,
      createTaskRow("z", runFields),
      createTaskRow("a"),
      createTaskRow("other", { ...runFields, flowId: "other", ownerKey: "other" }),
      createTaskRow("z", { ...runFields, endedAt: 2 }),
    );
    const findTaskIds = async (...args: Parameters<TaskFlowAdapter["listTasks"]>): Promise<string[]> =>
      parseIds(await adapter.listTasks(...args));
    assert.deepEqual(await findTaskIds("id", "z", 9), ["z"]);
    assert.deepEqual(await findTaskIds("activeInFlow", "flow", 9), ["a"]);
    assert.deepEqual(await findTaskIds("flowId", "flow", 9), ["a", "z"]);
    assert.deepEqual(await findTaskIds("ownerKey", "owner", 1), ["a"]);
    assert.deepEqual(await findTaskIds("runId", "run", 9), ["other", "z"]);
    assert.deepEqual(await findTaskIds("childSessionKey", "child", 9), ["other", "z"]);
  },

  async "lists cancelling flows and stale tasks"(adapter) {
    await addTasks(
      adapter,
      createTaskRow("stale", { seenAt: 5 }),
      createTaskRow("fresh", { seenAt: 6 }),
      createTaskRow("unwatched"),
    );
    await adapter.commit(createFlowRow("marked", { cancelling: true }), 0);
    assert.deepEqual(await adapter.listOverdue(5), { flowIds: ["marked"], tasks: ['"stale"'] });
  },

  async "removes only ended records, and no flow that has a task"(adapter) {
    await adapter.commit(
      createFlowRow("done", { endedAt: 5 }),
      0,
      createTaskRow("done", { flowId: "done", endedAt: 5 }),
    );
    await adapter.commit(createFlowRow("busy", { endedAt: 5 }), 0, createTaskRow("active", { flowId: "busy" }));
    await adapter.commit(createFlowRow("recent", { endedAt: 6 }), 0);
    while ((await adapter.removeEnded(5)) > 0);
    assert.deepEqual(parseIds(await adapter.listFlows("owner", 9)), ["recent", "busy"]);
    assert.deepEqual(parseIds(await adapter.listTasks("ownerKey", "owner", 9)), ["active"]);
  },

  async "shares its records with its sync form, if it has one"(adapter) {
    assert.equal(await (adapter.sync ?? adapter).commit(createFlowRow("flow"), 0), true);
    assert.deepEqual(parseIds(await adapter.listFlows("owner", 9)), ["flow"]);
  },
};

/** Registers the tests that every task-flow adapter must pass, with any test runner. */
export function testTaskFlowAdapter(options: ConformanceOptions<TaskFlowAdapter>): void {
  defineConformance(options, cases, (adapter) => adapter);
}
