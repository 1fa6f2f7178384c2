import type { Sync } from "@oc/core";

/** A flow's JSON, with its indexed fields. */
export interface FlowRow {
  id: string;
  ownerKey: string;
  createdAt: number;
  /** Set for a flow that has ended. */
  endedAt: number | undefined;
  /** Whether cancellation was requested and the flow has not ended. */
  cancelling: boolean;
  json: string;
}

export interface TaskRow {
  id: string;
  flowId: string;
  ownerKey: string;
  runId: string | undefined;
  childSessionKey: string | undefined;
  createdAt: number;
  /** Set for a task that is no longer active. */
  endedAt: number | undefined;
  /** For an active task of a watched run: when the run was last reported alive. */
  seenAt: number | undefined;
  json: string;
}

export interface StoredFlow {
  json: string;
  /** The number of commits to the flow and its tasks, starting at 1. */
  version: number;
}

export type TaskIndex = "id" | "flowId" | "activeInFlow" | "ownerKey" | "runId" | "childSessionKey";

/** The storage operations. Each is atomic. Lists are in descending order of `createdAt`, and then of insertion. */
export interface TaskStorage {
  /** Returns the flow, or `undefined` if there is none. */
  getFlow(id: string): Promise<StoredFlow | undefined>;
  /** Returns the JSON of the owner's first `limit` flows. */
  listFlows(ownerKey: string, limit: number): Promise<string[]>;
  /** Returns the JSON of the first `limit` tasks whose field `by` is `value`. `activeInFlow` is `flowId`, unless the task has ended. */
  listTasks(by: TaskIndex, value: string, limit: number): Promise<string[]>;
  /** Writes the flow, and inserts or replaces the task, only if the flow is at `version`; 0 creates the flow. */
  commit(flow: FlowRow, version: number, task?: TaskRow): Promise<boolean>;
  /** Returns the ids of the `cancelling` flows, and the tasks whose `seenAt` is at or before `seenBy`. */
  listOverdue(seenBy: number): Promise<{ flowIds: string[]; tasks: string[] }>;
  /**
   * Deletes one batch of the tasks, and of the flows without tasks, that ended by `endedBy`.
   * Returns the deleted count.
   */
  removeEnded(endedBy: number): Promise<number>;
}

/** The storage port of flows and tasks. `@oc/task-flow/conformance` tests an implementation. */
export interface TaskFlowAdapter extends TaskStorage {
  /** The synchronous methods. Without them, only `tasks.async` works. */
  sync?: Sync<TaskStorage>;
}
