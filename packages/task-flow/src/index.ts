export type { StopRun } from "./endings.ts";
export { TaskFlowError, type TaskFlowErrorCode } from "./errors.ts";
export type { FlowRow, StoredFlow, TaskFlowAdapter, TaskIndex, TaskRow, TaskStorage } from "./port.ts";
export type { Flow, FlowStatus, Origin, Task, TaskRuntime, TaskStatus } from "./records.ts";
export { createSqlTaskFlowAdapter } from "./sql/adapter.ts";
export { createTaskFlows, type TaskFlows, type TaskFlowsDeps } from "./task-flows.ts";
export type { ManagedFlows, MutationResult, NewFlow, NewTask, PluginTasks, RunTaskResult } from "./types.ts";
export type { FlowDetail, FlowView, RunView, TaskSummary } from "./views.ts";
export type { RunUpdate } from "./watcher.ts";
