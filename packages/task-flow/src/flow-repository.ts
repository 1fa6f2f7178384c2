import { exceedsBytes, getErrorMessage, type MaybePromise, type Steps, type Sync, wait } from "@oc/core";
import { TaskFlowError } from "./errors.ts";
import type { FlowRow, TaskIndex, TaskRow, TaskStorage } from "./port.ts";
import { type Flow, hasEnded, isActive, type Task } from "./records.ts";

const MAX_RECORD_BYTES = 16 * 1024 * 1024;
const NO_LIMIT = Number.MAX_SAFE_INTEGER;

/** A flow with the version at which it was read. `FlowRepository.save` writes only at that version. */
export interface FlowSnapshot {
  flow: Flow;
  version: number;
}

function serializeRecord(record: object): string {
  let json: string;
  try {
    json = JSON.stringify(record);
  } catch (cause) {
    throw new TaskFlowError("TASK_INVALID_INPUT", `stateJson and waitJson must be JSON: ${getErrorMessage(cause)}`, {
      cause,
    });
  }
  if (exceedsBytes(json, MAX_RECORD_BYTES))
    throw new TaskFlowError("TASK_LIMIT_EXCEEDED", "A flow or task may have at most 16 MiB as JSON");
  return json;
}

function parseRecord<Decoded>(json: string): Decoded {
  try {
    return JSON.parse(json);
  } catch {
    throw new TaskFlowError(
      "TASK_CORRUPT",
      "A stored flow or task is not valid JSON. Restore the database from a backup",
    );
  }
}

/** Returns a copy of `record` through a JSON round trip, as storage would return it. */
export const copyRecord = <Copied extends object>(record: Copied): Copied => parseRecord(serializeRecord(record));

/** Returns `flow` as the port stores it. Throws `TASK_LIMIT_EXCEEDED` above 16 MiB. */
export function toFlowRow(flow: Flow): FlowRow {
  const { flowId: id, ownerKey, createdAt } = flow;
  const endedAt = hasEnded(flow) ? (flow.endedAt ?? flow.updatedAt) : undefined;
  return {
    id,
    ownerKey,
    createdAt,
    endedAt,
    cancelling: !hasEnded(flow) && flow.cancelRequestedAt !== undefined,
    json: serializeRecord(flow),
  };
}

/** Returns `task` as the port stores it. Throws `TASK_LIMIT_EXCEEDED` above 16 MiB. */
export function toTaskRow(task: Task): TaskRow {
  const { taskId: id, parentFlowId: flowId, ownerKey, runId, childSessionKey, createdAt, endedAt } = task;
  const seenAt = task.watched && isActive(task) ? task.lastEventAt : undefined;
  return { id, flowId, ownerKey, runId, childSessionKey, createdAt, endedAt, seenAt, json: serializeRecord(task) };
}

function* callStorage<Result>(call: () => MaybePromise<Result>): Steps<Result> {
  try {
    return yield* wait(call());
  } catch (cause) {
    throw new TaskFlowError("TASK_STORAGE_FAILED", getErrorMessage(cause), { cause });
  }
}

/** Reads and writes flows and tasks as records, through the sync or the async form of the port. */
export class FlowRepository {
  readonly #storage: TaskStorage | Sync<TaskStorage>;

  constructor(storage: TaskStorage | Sync<TaskStorage>) {
    this.#storage = storage;
  }

  *getFlow(flowId: unknown): Steps<FlowSnapshot | undefined> {
    const row = typeof flowId === "string" ? yield* callStorage(() => this.#storage.getFlow(flowId.trim())) : undefined;
    return row && { flow: parseRecord(row.json), version: row.version };
  }

  /** Returns `undefined` for another session's flow. */
  *getOwnedFlow(ownerKey: string, flowId: unknown): Steps<FlowSnapshot | undefined> {
    const snapshot = yield* this.getFlow(flowId);
    return snapshot?.flow.ownerKey === ownerKey ? snapshot : undefined;
  }

  /** Returns the stored flow, or `undefined` on a version conflict. `version` is 0 for a new flow. */
  *save(flow: Flow, version: number, task?: Task): Steps<Flow | undefined> {
    const row = toFlowRow(flow);
    const taskRow = task && toTaskRow(task);
    return (yield* callStorage(() => this.#storage.commit(row, version, taskRow)))
      ? parseRecord<Flow>(row.json)
      : undefined;
  }

  *listFlows(ownerKey: string, limit = NO_LIMIT): Steps<Flow[]> {
    return (yield* callStorage(() => this.#storage.listFlows(ownerKey, limit))).map(parseRecord<Flow>);
  }

  *listTasks(by: TaskIndex, value: string, limit = NO_LIMIT): Steps<Task[]> {
    return (yield* callStorage(() => this.#storage.listTasks(by, value, limit))).map(parseRecord<Task>);
  }

  *listOverdue(seenBy: number): Steps<{ flowIds: string[]; tasks: Task[] }> {
    const { flowIds, tasks } = yield* callStorage(() => this.#storage.listOverdue(seenBy));
    return { flowIds, tasks: tasks.map(parseRecord<Task>) };
  }
}
