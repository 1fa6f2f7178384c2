import type { Json } from "@oc/core";

export const FLOW_STATUSES = [
  "queued",
  "running",
  "waiting",
  "blocked",
  "succeeded",
  "failed",
  "cancelled",
  "lost",
] as const;
export const TASK_STATUSES = ["queued", "running", "succeeded", "failed", "timed_out", "cancelled", "lost"] as const;
export const ACTIVE_STATUSES = ["queued", "running"] as const;
export const RUNTIMES = ["subagent", "acp", "cli", "cron"] as const;
export const NOTIFY_POLICIES = ["done_only", "state_changes", "silent"] as const;
export const DELIVERY_STATUSES = [
  "pending",
  "delivered",
  "session_queued",
  "failed",
  "parent_missing",
  "not_applicable",
] as const;

export type FlowStatus = (typeof FLOW_STATUSES)[number];
export type TaskStatus = (typeof TASK_STATUSES)[number];
export type ActiveStatus = (typeof ACTIVE_STATUSES)[number];
export type TaskRuntime = (typeof RUNTIMES)[number];
export type NotifyPolicy = (typeof NOTIFY_POLICIES)[number];
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** The chat from which a flow was requested. */
export interface Origin {
  channel?: string;
  to?: string;
  accountId?: string;
  threadId?: string | number;
}

/** The durable state of a multi-step job. */
export interface Flow {
  flowId: string;
  /** A `task_mirrored` flow mirrors one of the host's runs, and is read-only. */
  syncMode: "managed" | "task_mirrored";
  ownerKey: string;
  requesterOrigin?: Origin;
  controllerId?: string;
  revision: number;
  status: FlowStatus;
  notifyPolicy: NotifyPolicy;
  goal: string;
  currentStep?: string;
  blockedTaskId?: string;
  blockedSummary?: string;
  stateJson?: Json;
  waitJson?: Json;
  cancelRequestedAt?: number;
  createdAt: number;
  updatedAt: number;
  endedAt?: number;
}

/** The record of one unit of a flow's work. */
export interface Task {
  taskId: string;
  runtime: TaskRuntime;
  task: string;
  ownerKey: string;
  requesterSessionKey: string;
  scopeKind: "session";
  status: TaskStatus;
  deliveryStatus: DeliveryStatus;
  notifyPolicy: NotifyPolicy;
  parentFlowId: string;
  parentTaskId?: string;
  childSessionKey?: string;
  sourceId?: string;
  agentId?: string;
  runId?: string;
  label?: string;
  createdAt: number;
  startedAt?: number;
  endedAt?: number;
  /** When its run last changed or was last reported alive. */
  lastEventAt?: number;
  error?: string;
  progressSummary?: string;
  /** Set once the agent runner has reported its run. Only a watched task can become `lost`. */
  watched?: true;
}

export const isActive = ({ status }: Task): boolean => status === "queued" || status === "running";

export const hasEnded = ({ status }: Flow): boolean =>
  status === "succeeded" || status === "failed" || status === "cancelled" || status === "lost";
