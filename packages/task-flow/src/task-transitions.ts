import { type Clock, getErrorMessage, runSteps, type Steps } from "@oc/core";
import type { FlowRepository } from "./flow-repository.ts";
import { applyPatch, markCancelled } from "./flow-rules.ts";
import { listOwnedTasks } from "./reads.ts";
import { type Flow, hasEnded, isActive, type Task } from "./records.ts";
import { applyTaskToFlow } from "./task-rules.ts";
import type { FlowCancel, RunCancel } from "./types.ts";
import { toRunView } from "./views.ts";

/** Stops the run of `task` in its runtime. Resolves to whether such a run existed. */
export type StopRun = (task: Task & { childSessionKey: string }) => Promise<boolean>;

/** The state changes that take no `expectedRevision`: task updates and cancellation. */
export class TaskTransitions {
  readonly #repository: FlowRepository;
  readonly #clock: Clock;
  readonly #stopRun: StopRun | undefined;

  constructor(repository: FlowRepository, clock: Clock, stopRun: StopRun | undefined) {
    this.#repository = repository;
    this.#clock = clock;
    this.#stopRun = stopRun;
  }

  /**
   * Applies `change` to a task that is still active, and updates its flow in the same
   * commit. Returns the current task.
   */
  *updateTask(knownTask: Task, change: (task: Task, now: number) => Partial<Task> | undefined): Steps<Task> {
    for (;;) {
      const snapshot = yield* this.#repository.getFlow(knownTask.parentFlowId);
      const [current = knownTask] = yield* this.#repository.listTasks("id", knownTask.taskId);
      const now = this.#clock.now();
      const patch = isActive(current) && change(current, now);
      if (!snapshot || !patch) return current;
      const task = { ...current, ...patch, lastEventAt: now };
      if (!isActive(task)) task.endedAt = now;
      const activeTasks = yield* this.#repository.listTasks("activeInFlow", task.parentFlowId, 2);
      const hasActiveTasks = isActive(task) || activeTasks.length > 1;
      const flow = applyTaskToFlow(snapshot.flow, task, { hasActiveTasks, now });
      if (yield* this.#repository.save(flow, snapshot.version, task)) return task;
    }
  }

  /**
   * Sets `cancelRequestedAt` on a flow that has not ended, and cancels it if no task is
   * active. Returns the current flow.
   */
  *settleCancellation(flowId: string): Steps<Flow | undefined> {
    for (;;) {
      const snapshot = yield* this.#repository.getFlow(flowId);
      if (!snapshot || hasEnded(snapshot.flow)) return snapshot?.flow;
      const now = this.#clock.now();
      const requestedFlow =
        snapshot.flow.cancelRequestedAt === undefined
          ? applyPatch(snapshot.flow, { cancelRequestedAt: now, updatedAt: now })
          : snapshot.flow;
      const hasActiveTask = (yield* this.#repository.listTasks("activeInFlow", flowId, 1)).length > 0;
      if (hasActiveTask && requestedFlow === snapshot.flow) return requestedFlow;
      const saved = yield* this.#repository.save(
        hasActiveTask ? requestedFlow : markCancelled(requestedFlow, now),
        snapshot.version,
      );
      if (saved) return saved;
    }
  }

  async cancelFlow(ownerKey: string, flowId: string): ReturnType<FlowCancel["cancel"]> {
    const before = (await runSteps(this.#repository.getOwnedFlow(ownerKey, flowId)))?.flow;
    if (!before) return { found: false, cancelled: false, reason: "Flow not found" };
    if (!hasEnded(before)) {
      await runSteps(this.settleCancellation(before.flowId));
      for (const task of await runSteps(this.#repository.listTasks("activeInFlow", before.flowId)))
        await this.#stopTask(task);
    }
    const flow = (await runSteps(this.#repository.getFlow(flowId)))?.flow ?? before;
    const tasks = await runSteps(this.#repository.listTasks("flowId", flow.flowId));
    if (flow.status === "cancelled" && !hasEnded(before)) return { found: true, cancelled: true, flow, tasks };
    const reason = hasEnded(flow)
      ? `The flow has ended as ${flow.status}`
      : "Some of the flow's tasks are still active";
    return { found: true, cancelled: false, reason, flow, tasks };
  }

  async cancelTask(ownerKey: string, taskId: string): ReturnType<RunCancel["cancel"]> {
    const [before] = await runSteps(listOwnedTasks(this.#repository, ownerKey, "id", taskId));
    if (!before) return { found: false, cancelled: false, reason: "Task not found" };
    const { task, reason } = isActive(before) ? await this.#stopTask(before) : { task: before, reason: undefined };
    const result = { found: true, task: toRunView(task) };
    if (task.status === "cancelled" && isActive(before)) return { ...result, cancelled: true };
    return { ...result, cancelled: false, reason: reason ?? `The task has ended as ${task.status}` };
  }

  async #stopTask(task: Task): Promise<{ task: Task; reason?: string }> {
    const reason = await this.#tryStopRun(task);
    if (reason) return { task, reason };
    return {
      task: await runSteps(this.updateTask(task, () => ({ status: "cancelled", error: "Cancelled on request" }))),
    };
  }

  /** Stops the run of `task`. Returns the reason if it could not be stopped. */
  async #tryStopRun(task: Task): Promise<string | undefined> {
    const { runtime, childSessionKey } = task;
    if (runtime === "cli" || (runtime === "cron" && !childSessionKey)) return undefined;
    if (!childSessionKey) return "The task has no child session to stop";
    try {
      return (await this.#stopRun?.({ ...task, childSessionKey }))
        ? undefined
        : `The ${runtime} runtime has no such run`;
    } catch (error) {
      return `The run could not be stopped: ${getErrorMessage(error)}`;
    }
  }
}
