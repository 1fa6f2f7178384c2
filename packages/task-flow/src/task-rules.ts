// Pure functions that create tasks, and apply a task's changes to its flow. The caller supplies storage and time.
import { normalizeSessionKey, parseSessionKey, trimToUndefined } from "@oc/core";
import { applyPatch, markCancelled } from "./flow-rules.ts";
import {
  ACTIVE_STATUSES,
  DELIVERY_STATUSES,
  type Flow,
  hasEnded,
  NOTIFY_POLICIES,
  RUNTIMES,
  type Task,
} from "./records.ts";
import type { NewTask } from "./types.ts";
import { requireText, validateEnum, validateOptionalId, validateOptionalTime } from "./validation.ts";

const getAgentId = (key: string | undefined): string | undefined =>
  parseSessionKey(normalizeSessionKey(key ?? ""))?.agentId;

export function createTask(ownerKey: string, parentFlowId: string, params: NewTask, now: number): Task {
  const status = validateEnum("status", params.status ?? "queued", ACTIVE_STATUSES);
  const deliveryStatus = validateEnum("deliveryStatus", params.deliveryStatus ?? "pending", DELIVERY_STATUSES);
  const defaultPolicy = deliveryStatus === "not_applicable" ? "silent" : "done_only";
  const childSessionKey = validateOptionalId("childSessionKey", params.childSessionKey);
  const progress: Partial<NewTask> = status === "running" ? params : {};
  const startedAt = validateOptionalTime("startedAt", progress.startedAt);
  return {
    taskId: crypto.randomUUID(),
    runtime: validateEnum("runtime", params.runtime, RUNTIMES),
    task: requireText("task", params.task),
    ownerKey,
    requesterSessionKey: ownerKey,
    scopeKind: "session",
    status,
    deliveryStatus,
    notifyPolicy: validateEnum("notifyPolicy", params.notifyPolicy ?? defaultPolicy, NOTIFY_POLICIES),
    parentFlowId,
    parentTaskId: trimToUndefined(params.parentTaskId),
    childSessionKey,
    sourceId: trimToUndefined(params.sourceId),
    agentId: trimToUndefined(params.agentId) ?? getAgentId(childSessionKey) ?? getAgentId(ownerKey),
    runId: validateOptionalId("runId", params.runId),
    label: trimToUndefined(params.label),
    createdAt: Math.min(now, startedAt ?? now),
    startedAt,
    lastEventAt: validateOptionalTime("lastEventAt", progress.lastEventAt) ?? startedAt ?? now,
    progressSummary: trimToUndefined(progress.progressSummary)?.replace(/\s+/g, " "),
  };
}

/** Whether `task` duplicates `existingTask`, which has the same `runId`. */
export function isDuplicateTask(existingTask: Task, task: Task): boolean {
  const isSameField = (field: keyof Task): boolean => existingTask[field] === task[field];
  if (!(isSameField("runtime") && isSameField("ownerKey") && isSameField("childSessionKey"))) return false;
  return task.runtime === "acp" || (isSameField("parentFlowId") && isSameField("label") && isSameField("task"));
}

/** Fills in the fields that `existingTask` lacks. With `preferMetadata`, `task` and `label` are replaced. */
export function mergeTasks(existingTask: Task, task: Task, { preferMetadata }: Pick<NewTask, "preferMetadata">): Task {
  return {
    ...task,
    ...existingTask,
    ...(preferMetadata && { task: task.task, label: task.label ?? existingTask.label }),
  };
}

/** Returns the reason why `flow` accepts no new task, or `undefined` if it does. */
export function getTaskRejectionReason(flow: Flow): string | undefined {
  if (flow.syncMode !== "managed") return "The flow is not managed";
  if (hasEnded(flow)) return `The flow has ended as ${flow.status}`;
  return flow.cancelRequestedAt === undefined ? undefined : "The flow's cancellation has been requested";
}

/**
 * Returns `flow` after a change to `task`. A mirrored flow copies the status; a managed flow
 * can only become cancelled.
 */
export function applyTaskToFlow(
  flow: Flow,
  task: Task,
  { hasActiveTasks, now }: { hasActiveTasks: boolean; now: number },
): Flow {
  if (hasEnded(flow)) return flow;
  if (flow.cancelRequestedAt !== undefined && !hasActiveTasks) return markCancelled(flow, now);
  const status = task.status === "timed_out" ? "failed" : task.status;
  return flow.syncMode === "managed" || status === flow.status
    ? flow
    : applyPatch(flow, { status, updatedAt: now, endedAt: task.endedAt });
}
