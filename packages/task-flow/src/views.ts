import {
  type Flow,
  isActive,
  RUNTIMES,
  TASK_STATUSES,
  type Task,
  type TaskRuntime,
  type TaskStatus,
} from "./records.ts";

export interface TaskSummary {
  total: number;
  active: number;
  terminal: number;
  /** Failed, timed out or lost. */
  failures: number;
  byStatus: Record<TaskStatus, number>;
  byRuntime: Record<TaskRuntime, number>;
}

export interface RunView extends Omit<Task, "taskId" | "task" | "parentFlowId" | "requesterSessionKey" | "scopeKind"> {
  id: string;
  title: string;
  flowId: string;
  sessionKey: string;
  scope: "session";
}

type DetailOnlyField =
  "flowId" | "syncMode" | "controllerId" | "revision" | "stateJson" | "waitJson" | "blockedTaskId" | "blockedSummary";

export interface FlowView extends Omit<Flow, DetailOnlyField> {
  id: string;
}

export interface FlowDetail extends FlowView {
  state?: Flow["stateJson"];
  wait?: Flow["waitJson"];
  blocked?: { taskId?: string; summary?: string };
  tasks: RunView[];
  taskSummary: TaskSummary;
}

function countBy<Key extends string>(keys: readonly Key[], values: Key[]): Record<Key, number> {
  return Object.fromEntries(keys.map((key) => [key, values.filter((value) => value === key).length])) as Record<
    Key,
    number
  >;
}

export function summarizeTasks(tasks: Task[]): TaskSummary {
  const active = tasks.filter(isActive).length;
  const byStatus = countBy(
    TASK_STATUSES,
    tasks.map(({ status }) => status),
  );
  const byRuntime = countBy(
    RUNTIMES,
    tasks.map(({ runtime }) => runtime),
  );
  const failures = byStatus.failed + byStatus.timed_out + byStatus.lost;
  return { total: tasks.length, active, terminal: tasks.length - active, failures, byStatus, byRuntime };
}

export function toRunView({ taskId, task, parentFlowId, requesterSessionKey, scopeKind, ...rest }: Task): RunView {
  return { id: taskId, title: task, flowId: parentFlowId, sessionKey: requesterSessionKey, scope: scopeKind, ...rest };
}

export function toFlowView(flow: Flow): FlowView {
  const { flowId, syncMode, controllerId, revision, stateJson, waitJson, blockedTaskId, blockedSummary, ...rest } =
    flow;
  return { id: flowId, ...rest };
}

export function toFlowDetail(flow: Flow, tasks: Task[]): FlowDetail {
  const { stateJson: state, waitJson: wait, blockedTaskId: taskId, blockedSummary: summary } = flow;
  return {
    ...toFlowView(flow),
    ...(state !== undefined && { state }),
    ...(wait !== undefined && { wait }),
    ...((taskId || summary) && { blocked: { taskId, summary } }),
    tasks: tasks.map(toRunView),
    taskSummary: summarizeTasks(tasks),
  };
}
