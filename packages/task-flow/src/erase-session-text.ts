import type { Steps } from "@oc/core";
import type { FlowRepository } from "./flow-repository.ts";
import { type Flow, hasEnded, type Task } from "./records.ts";

const ERASED = "[deleted]";

function eraseFlow({ currentStep, blockedSummary, stateJson, waitJson, ...flow }: Flow): Flow {
  return { ...flow, goal: ERASED };
}

function eraseTask({ label, error, progressSummary, ...task }: Task): Task {
  return { ...task, task: ERASED };
}

/** Rewrites a flow, and its task `taskId` if there is one, retrying after a concurrent write. */
function* eraseRecords(repository: FlowRepository, sessionKey: string, flowId: string, taskId?: string): Steps<void> {
  for (;;) {
    const snapshot = yield* repository.getFlow(flowId);
    if (!snapshot) return;
    const { flow, version } = snapshot;
    const [task] = taskId ? yield* repository.listTasks("id", taskId) : [];
    // The state of an active managed flow belongs to its controller, which still needs it.
    const erasesFlow = flow.syncMode === "task_mirrored" || (flow.ownerKey === sessionKey && hasEnded(flow));
    if (!erasesFlow && !task) return;
    if (yield* repository.save(erasesFlow ? eraseFlow(flow) : flow, version, task && eraseTask(task))) return;
  }
}

/** Removes the text of the tasks that ran in the session or belong to it, and of its ended flows. Ids and statuses remain. */
export function* eraseSessionText(repository: FlowRepository, sessionKey: string): Steps<void> {
  for (const index of ["childSessionKey", "ownerKey"] as const) {
    for (const { parentFlowId, taskId } of yield* repository.listTasks(index, sessionKey))
      yield* eraseRecords(repository, sessionKey, parentFlowId, taskId);
  }
  for (const { flowId } of yield* repository.listFlows(sessionKey)) yield* eraseRecords(repository, sessionKey, flowId);
}
