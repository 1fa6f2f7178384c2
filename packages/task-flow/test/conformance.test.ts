import { testTaskFlowAdapter } from "@oc/task-flow/conformance";
import { testBrokenAdapters } from "@oc/test-kit";
import { test } from "vitest";

/** Written from the port's documentation alone. */
function createMemoryAdapter() {
  const flows = new Map();
  const tasks = new Map();
  const listNewest = (rows, isSelected, limit) =>
    [...rows.values()]
      .filter(isSelected)
      .reverse()
      .sort((a, b) => b.createdAt - a.createdAt)
      .slice(0, limit)
      .map(({ json }) => json);
  const getIndexValue = (task, by) => (by === "activeInFlow" ? task.endedAt === undefined && task.flowId : task[by]);
  const removeRows = (rows, isSelected) =>
    [...rows.values()].filter((row) => isSelected(row) && rows.delete(row.id)).length;

  return {
    getFlow: async (id) => flows.get(id) && { json: flows.get(id).json, version: flows.get(id).version },
    listFlows: async (ownerKey, limit) => listNewest(flows, (flow) => flow.ownerKey === ownerKey, limit),
    listTasks: async (by, value, limit) => listNewest(tasks, (task) => getIndexValue(task, by) === value, limit),
    async commit(flow, version, task) {
      if ((flows.get(flow.id)?.version ?? 0) !== version) return false;
      flows.set(flow.id, { ...flow, version: version + 1 });
      if (task) tasks.set(task.id, task);
      return true;
    },
    listOverdue: async (seenBy) => ({
      flowIds: [...flows.values()].flatMap(({ id, cancelling }) => (cancelling ? id : [])),
      tasks: listNewest(tasks, ({ seenAt }) => seenAt <= seenBy),
    }),
    removeEnded: async (endedBy) =>
      removeRows(tasks, ({ endedAt }) => endedAt <= endedBy) +
      removeRows(flows, ({ id, endedAt }) => endedAt <= endedBy && !tasks.values().some(({ flowId }) => flowId === id)),
  };
}

testTaskFlowAdapter({ test, createAdapter: createMemoryAdapter });

testBrokenAdapters(testTaskFlowAdapter, createMemoryAdapter, {
  "ignores the version": ({ commit, getFlow }) => ({
    commit: async (flow, _, task) => commit(flow, (await getFlow(flow.id))?.version ?? 0, task),
  }),
  "ignores the limit of flows": ({ listFlows }) => ({ listFlows: (ownerKey) => listFlows(ownerKey) }),
  "ignores the limit of tasks": ({ listTasks }) => ({ listTasks: (by, value) => listTasks(by, value) }),
  "lists ended tasks as active": ({ listTasks }) => ({
    listTasks: (by, ...args) => listTasks(by === "activeInFlow" ? "flowId" : by, ...args),
  }),
  "ignores seenBy": ({ listOverdue }) => ({ listOverdue: () => listOverdue(Infinity) }),
  "ignores endedBy": ({ removeEnded }) => ({ removeEnded: () => removeEnded(Infinity) }),
});
