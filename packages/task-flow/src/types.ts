import type { Json, Sync } from "@oc/core";
import type {
  ActiveStatus,
  DeliveryStatus,
  Flow,
  FlowStatus,
  NotifyPolicy,
  Origin,
  Task,
  TaskRuntime,
} from "./records.ts";
import type { FlowDetail, FlowView, RunView, TaskSummary } from "./views.ts";

/** The value is trimmed. `null` or a blank string clears the field, and `undefined` leaves it unchanged. */
type OptionalText = string | null;

export interface NewFlow {
  /** A label for the code that drives the flow. */
  controllerId: string;
  goal: string;
  status?: FlowStatus;
  notifyPolicy?: NotifyPolicy;
  currentStep?: OptionalText;
  stateJson?: Json;
  waitJson?: Json;
  cancelRequestedAt?: number | null;
  createdAt?: number;
  updatedAt?: number;
  endedAt?: number | null;
}

/** The fields of all mutations. JSON values are replaced, not merged. */
export interface Mutation {
  flowId: string;
  /** The mutation applies only to this revision, and adds 1 to it. */
  expectedRevision: number;
  status?: ActiveStatus;
  currentStep?: OptionalText;
  stateJson?: Json;
  waitJson?: Json;
  blockedTaskId?: OptionalText;
  blockedSummary?: OptionalText;
  cancelRequestedAt?: number;
  updatedAt?: number;
  endedAt?: number;
}

type MutationParams<Fields extends keyof Mutation> = Pick<Mutation, "flowId" | "expectedRevision" | Fields>;
type BlockedField = "blockedTaskId" | "blockedSummary";

export type MutationResult =
  | { applied: true; flow: Flow }
  | {
      applied: false;
      code: "not_found" | "not_managed" | "cancelled" | "revision_conflict" | "persist_failed";
      current?: Flow;
    };

export interface NewTask
  extends Partial<Pick<Task, "childSessionKey" | "runId" | "label" | "sourceId" | "parentTaskId" | "agentId">> {
  runtime: TaskRuntime;
  task: string;
  status?: ActiveStatus;
  notifyPolicy?: NotifyPolicy;
  deliveryStatus?: DeliveryStatus;
  /** For a repeated `acp` task: replace its `label` and `task`. */
  preferMetadata?: boolean;
  /** These three are used only with `status: "running"`. */
  startedAt?: number;
  lastEventAt?: number;
  progressSummary?: OptionalText;
}

export type RunTaskResult =
  { created: true; flow: Flow; task: Task } | { created: false; found: boolean; reason: string; flow?: Flow };

export interface Cancellation {
  found: boolean;
  cancelled: boolean;
  reason?: string;
}

/** Reads of one session's records. Lists are newest first. */
export interface Reads<Item, Listed = Item> {
  get(id: string): Promise<Item | undefined>;
  list(): Promise<Listed[]>;
  findLatest(): Promise<Item | undefined>;
  /**
   * Looks up an id, or returns the latest record for the session key. Runs also match a run
   * id or a child session key.
   */
  resolve(token: string): Promise<Item | undefined>;
}

export interface FlowReads<Item, Listed = Item> extends Reads<Item, Listed> {
  getTaskSummary(flowId: string): Promise<TaskSummary | undefined>;
}

export interface ManagedFlows extends FlowReads<Flow> {
  /** Creates a flow at revision 0. Throws `TASK_INVALID_INPUT`, `TASK_LIMIT_EXCEEDED` or `TASK_STORAGE_FAILED`. */
  createManaged(flow: NewFlow): Promise<Flow>;
  /** As `createManaged`, but returns `null` instead of throwing `TASK_STORAGE_FAILED`. */
  tryCreateManaged(flow: NewFlow): Promise<Flow | null>;
  /** Sets the status to `blocked` if `blockedTaskId` or `blockedSummary` is not blank, and otherwise to `waiting`. */
  setWaiting(
    change: MutationParams<"currentStep" | "stateJson" | "waitJson" | BlockedField | "updatedAt">,
  ): Promise<MutationResult>;
  /** Clears the wait and blocked fields, and sets `status`, by default `queued`. */
  resume(change: MutationParams<"status" | "currentStep" | "stateJson" | "updatedAt">): Promise<MutationResult>;
  /** Ends the flow as `succeeded`. */
  finish(change: MutationParams<"stateJson" | "updatedAt" | "endedAt">): Promise<MutationResult>;
  /** Ends the flow as `failed`. */
  fail(change: MutationParams<"stateJson" | BlockedField | "updatedAt" | "endedAt">): Promise<MutationResult>;
  /**
   * Sets `cancelRequestedAt`. The flow accepts no new task, and is cancelled once none is
   * active. No run is stopped.
   */
  requestCancel(change: MutationParams<"cancelRequestedAt">): Promise<MutationResult>;
  /** Records a task. It starts no run, and does not change the flow's revision or status. */
  runTask(task: NewTask & { flowId: string }): Promise<RunTaskResult>;
}

export interface FlowCancel {
  /** Requests cancellation, tries to stop the active tasks, and cancels the flow if none remains. */
  cancel(params: { flowId: string; cfg?: unknown }): Promise<Cancellation & { flow?: Flow; tasks?: Task[] }>;
}

export interface RunCancel {
  /** Stops the task's run, and marks the task `cancelled`. If it cannot, the result has a `reason`. */
  cancel(params: { taskId: string; cfg?: unknown }): Promise<Cancellation & { task?: RunView }>;
}

/** `sessionKey` is the only access control: other sessions' records are not found. Never take it from user input. */
export interface Binding {
  sessionKey: string;
  requesterOrigin?: Origin;
}

export interface Binder<Methods> {
  /** Returns the methods for this session's records. Throws `TASK_INVALID_INPUT` for a blank `sessionKey`. */
  bindSession(binding: Binding & { agentId?: string }): Binding & Methods;
  /** `bindSession`, for the session that called a tool. */
  fromToolContext(context: { sessionKey?: string; deliveryContext?: Origin }): Binding & Methods;
}

/** `api.runtime.tasks` */
export interface PluginTasks {
  /** Creates and updates flows. */
  managedFlows: Binder<Sync<ManagedFlows> & FlowCancel>;
  /** Reads flows. */
  flows: Binder<Sync<FlowReads<FlowDetail, FlowView>>>;
  /** Reads and cancels task runs. */
  runs: Binder<Sync<Reads<RunView>> & RunCancel>;
  /** The same records, through promises. Prefer these on PostgreSQL. */
  async: {
    /** Creates and updates flows. */
    managedFlows: Binder<ManagedFlows>;
    /** Reads flows. */
    flows: Binder<FlowReads<FlowDetail, FlowView>>;
    /** Reads task runs. */
    runs: Binder<Reads<RunView>>;
  };
}
