import { type Steps, type StepsOf, trimToUndefined } from "@oc/core";
import type { FlowRepository } from "./flow-repository.ts";
import type { TaskIndex } from "./port.ts";
import type { Flow, Task } from "./records.ts";
import type { FlowReads, Reads } from "./types.ts";
import {
  type FlowDetail,
  type FlowView,
  type RunView,
  summarizeTasks,
  toFlowDetail,
  toFlowView,
  toRunView,
} from "./views.ts";

export function createFlowReads(repository: FlowRepository, ownerKey: string): StepsOf<FlowReads<Flow>> {
  const reads: StepsOf<FlowReads<Flow>> = {
    *get(flowId) {
      return (yield* repository.getOwnedFlow(ownerKey, flowId))?.flow;
    },
    list: () => repository.listFlows(ownerKey),
    *findLatest() {
      return (yield* repository.listFlows(ownerKey, 1))[0];
    },
    resolve: (token) => (trimToUndefined(token) === ownerKey ? reads.findLatest() : reads.get(token)),
    *getTaskSummary(flowId) {
      const flow = yield* reads.get(flowId);
      return flow && summarizeTasks(yield* repository.listTasks("flowId", flow.flowId));
    },
  };
  return reads;
}

export function createFlowViews(
  repository: FlowRepository,
  ownerKey: string,
): StepsOf<FlowReads<FlowDetail, FlowView>> {
  const reads = createFlowReads(repository, ownerKey);

  function* loadDetail(flowLookup: Steps<Flow | undefined>): Steps<FlowDetail | undefined> {
    const flow = yield* flowLookup;
    return flow && toFlowDetail(flow, yield* repository.listTasks("flowId", flow.flowId));
  }

  return {
    get: (flowId) => loadDetail(reads.get(flowId)),
    *list() {
      return (yield* reads.list()).map(toFlowView);
    },
    findLatest: () => loadDetail(reads.findLatest()),
    resolve: (token) => loadDetail(reads.resolve(token)),
    getTaskSummary: reads.getTaskSummary,
  };
}

export function* listOwnedTasks(
  repository: FlowRepository,
  ownerKey: string,
  by: TaskIndex,
  value: unknown,
  limit?: number,
): Steps<Task[]> {
  return (yield* repository.listTasks(by, trimToUndefined(value) ?? "", limit)).filter(
    (task) => task.ownerKey === ownerKey,
  );
}

export function createRunViews(repository: FlowRepository, ownerKey: string): StepsOf<Reads<RunView>> {
  function* findRuns(by: TaskIndex, value: string, limit?: number): Steps<RunView[]> {
    return (yield* listOwnedTasks(repository, ownerKey, by, value, limit)).map(toRunView);
  }

  const views: StepsOf<Reads<RunView>> = {
    *get(taskId) {
      return (yield* findRuns("id", taskId))[0];
    },
    list: () => findRuns("ownerKey", ownerKey),
    *findLatest() {
      return (yield* findRuns("ownerKey", ownerKey, 1))[0];
    },
    *resolve(token) {
      const byId = yield* views.get(token);
      if (byId) return byId;
      const runsById = yield* findRuns("runId", token);
      const byRun = runsById.findLast(({ runtime }) => runtime !== "cli") ?? runsById.at(-1);
      if (byRun) return byRun;
      return trimToUndefined(token) === ownerKey
        ? yield* views.findLatest()
        : (yield* findRuns("childSessionKey", token))[0];
    },
  };
  return views;
}
