import {
  type Clock,
  errorCode,
  getErrorMessage,
  type Logger,
  type Steps,
  type StepsOf,
  trimToUndefined,
} from "@oc/core";
import { copyRecord, type FlowRepository } from "./flow-repository.ts";
import { applyPatch, createFlow, getRejection, MUTATIONS, type Patch } from "./flow-rules.ts";
import { createFlowReads } from "./reads.ts";
import type { Flow } from "./records.ts";
import { createTask, getTaskRejectionReason, isDuplicateTask, mergeTasks } from "./task-rules.ts";
import type { Binding, ManagedFlows, Mutation, MutationResult, NewFlow } from "./types.ts";

/** Implements `ManagedFlows` for one session. Each write is a compare-and-set that is retried after a conflict. */
export function createManagedFlows(
  repository: FlowRepository,
  binding: Binding,
  { clock, logger }: { clock: Clock; logger: Logger },
): StepsOf<ManagedFlows> {
  const ownerKey = binding.sessionKey;

  /** Logs a storage error, which the caller reports as a result without its cause. Rethrows any other error. */
  function logOrRethrow(error: unknown): void {
    if (errorCode(error) !== "TASK_STORAGE_FAILED") throw error;
    logger.warn(`Could not store a flow: ${getErrorMessage(error)}`);
  }

  function* createManaged(params: NewFlow): Steps<Flow> {
    return (yield* repository.save(createFlow(binding, params, clock.now()), 0)) ?? (yield* createManaged(params));
  }

  const createMutation = (toPatch: (change: Mutation, now: number) => Patch) =>
    function* (change: Mutation): Steps<MutationResult> {
      const patch = toPatch(change, clock.now());
      let current: Flow | undefined;
      try {
        for (;;) {
          const snapshot = yield* repository.getOwnedFlow(ownerKey, change.flowId);
          if (!snapshot) return { applied: false, code: "not_found" };
          current = snapshot.flow;
          const rejection = getRejection(current, change.expectedRevision);
          if (rejection) return rejection;
          const flow = yield* repository.save(applyPatch(current, patch), snapshot.version);
          if (flow) return { applied: true, flow };
        }
      } catch (error) {
        logOrRethrow(error);
        return { applied: false, code: "persist_failed", current };
      }
    };

  return {
    ...createFlowReads(repository, ownerKey),
    createManaged,
    *tryCreateManaged(params) {
      try {
        return yield* createManaged(params);
      } catch (error) {
        logOrRethrow(error);
        return null;
      }
    },
    setWaiting: createMutation(MUTATIONS.setWaiting),
    resume: createMutation(MUTATIONS.resume),
    finish: createMutation(MUTATIONS.finish),
    fail: createMutation(MUTATIONS.fail),
    requestCancel: createMutation(MUTATIONS.requestCancel),

    *runTask(params) {
      const requestedTask = createTask(ownerKey, trimToUndefined(params.flowId) ?? "", params, clock.now());
      for (;;) {
        const snapshot = yield* repository.getOwnedFlow(ownerKey, params.flowId);
        if (!snapshot) return { created: false, found: false, reason: "Flow not found" };
        const { flow, version } = snapshot;
        const reason = getTaskRejectionReason(flow);
        if (reason) return { created: false, found: true, reason, flow };

        const runTasks = requestedTask.runId ? yield* repository.listTasks("runId", requestedTask.runId) : [];
        const existingTask = runTasks.findLast((other) => isDuplicateTask(other, requestedTask));
        // A task may be changed only by a commit to its own flow.
        if (existingTask && existingTask.parentFlowId !== flow.flowId)
          return { created: true, flow, task: existingTask };
        const task = existingTask ? mergeTasks(existingTask, requestedTask, params) : requestedTask;
        if (yield* repository.save(flow, version, task)) return { created: true, flow, task: copyRecord(task) };
      }
    },
  };
}
