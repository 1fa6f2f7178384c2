import type { Clock, Steps } from "@oc/core";
import type { FlowRepository } from "./flow-repository.ts";
import { createFlow } from "./flow-rules.ts";
import type { Task } from "./records.ts";
import { createTask } from "./task-rules.ts";
import type { TaskTransitions } from "./task-transitions.ts";
import type { NewTask } from "./types.ts";
import { validateBinding } from "./validation.ts";

const LOST_AFTER_MS = 5 * 60_000;

/** A status change of a run on this host. */
export interface RunUpdate {
  runId: string;
  status: Exclude<Task["status"], "queued" | "lost">;
  error?: string;
}

/** Applies the status of this host's runs to their tasks, and marks the tasks of dead hosts `lost`. */
export class RunWatcher {
  readonly #repository: FlowRepository;
  readonly #transitions: TaskTransitions;
  readonly #clock: Clock;
  readonly #runningIds = new Set<string>();

  constructor(repository: FlowRepository, transitions: TaskTransitions, clock: Clock) {
    this.#repository = repository;
    this.#transitions = transitions;
    this.#clock = clock;
  }

  *recordRun(ownerKey: string, params: NewTask): Steps<void> {
    const now = this.#clock.now();
    const flow = createFlow(
      validateBinding(ownerKey, undefined),
      { controllerId: "host", goal: params.task, status: params.status },
      now,
    );
    const task = createTask(flow.ownerKey, flow.flowId, params, now);
    yield* this.#repository.save({ ...flow, syncMode: "task_mirrored", controllerId: undefined }, 0, task);
  }

  *applyUpdate({ runId, status, error }: RunUpdate): Steps<void> {
    if (status === "running") this.#runningIds.add(runId);
    else this.#runningIds.delete(runId);
    for (const task of yield* this.#repository.listTasks("runId", runId)) {
      yield* this.#transitions.updateTask(task, ({ startedAt }, now) => ({
        status,
        error,
        startedAt: startedAt ?? now,
        watched: true,
      }));
    }
  }

  /**
   * Each host refreshes `lastEventAt` for its own runs, so a task that is stale for
   * `LOST_AFTER_MS` has lost its host.
   */
  *sweep(): Steps<void> {
    // Computed first, so that a pause during the sweep cannot make this host's own runs stale.
    const seenBy = this.#clock.now() - LOST_AFTER_MS;
    for (const runId of this.#runningIds) yield* this.applyUpdate({ runId, status: "running" });
    const { flowIds, tasks } = yield* this.#repository.listOverdue(seenBy);
    for (const task of tasks) {
      yield* this.#transitions.updateTask(task, ({ lastEventAt = 0 }) =>
        lastEventAt <= seenBy ? { status: "lost", error: "The host that ran the task has stopped" } : undefined,
      );
    }
    for (const flowId of flowIds) yield* this.#transitions.settleCancellation(flowId);
  }
}
