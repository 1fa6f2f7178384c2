import { OcError } from "@oc/core";

export type TaskFlowErrorCode =
  "TASK_INVALID_INPUT" | "TASK_LIMIT_EXCEEDED" | "TASK_CORRUPT" | "TASK_STORAGE_FAILED" | "TASK_SYNC_UNSUPPORTED";

/** An error from `api.runtime.tasks`. */
export class TaskFlowError extends OcError<TaskFlowErrorCode> {
  override name = "TaskFlowError";
}
