import {
  type Clock,
  getErrorMessage,
  InFlight,
  KeyedQueue,
  type Logger,
  repeat,
  runSteps,
  type Steps,
  type StepsOf,
  silentLogger,
  syncApi,
  systemClock,
} from "@oc/core";
import { type Database, eraseDeletedData } from "@oc/db";
import { eraseSessionText } from "./erase-session-text.ts";
import { TaskFlowError } from "./errors.ts";
import { copyRecord, FlowRepository } from "./flow-repository.ts";
import { createManagedFlows } from "./managed-flows.ts";
import type { TaskFlowAdapter } from "./port.ts";
import { createFlowViews, createRunViews } from "./reads.ts";
import { type RunUpdate, RunWatcher } from "./run-watcher.ts";
import { createSqlTaskFlowAdapter } from "./sql/adapter.ts";
import { type StopRun, TaskTransitions } from "./task-transitions.ts";
import type { Binder, Binding, FlowReads, ManagedFlows, NewTask, PluginTasks, Reads } from "./types.ts";
import { validateBinding } from "./validation.ts";
import type { FlowDetail, FlowView, RunView } from "./views.ts";

const SWEEP_INTERVAL_MS = 60_000;
/** The queue key of the host's own updates. No session key is blank, so it cannot collide. */
const HOST_QUEUE_KEY = "";

export type TaskFlowsDeps = ({ db: Database; adapter?: TaskFlowAdapter } | { adapter: TaskFlowAdapter }) & {
  /** Without it, a task that has a child session cannot be cancelled. */
  stopRun?: StopRun;
  /** Returns the retention period of ended records. If it is omitted or returns `undefined`, nothing is deleted. */
  retentionMs?(): number | undefined;
  clock?: Clock;
  logger?: Logger;
};

export interface TaskFlows {
  /** `api.runtime.tasks`. It is the same for every plugin, because records belong to sessions. */
  tasks: PluginTasks;
  /** Records one of the host's detached runs as a read-only flow of `ownerKey`. It logs errors and never rejects. */
  recordRun(ownerKey: string, task: NewTask): Promise<void>;
  /** Updates the active tasks that have `update.runId`. It logs errors and never rejects. */
  updateRun(update: RunUpdate): Promise<void>;
  /** Removes the text of the tasks that ran in `sessionKey` or belong to it, and of its ended flows. */
  eraseSessionText(sessionKey: string): Promise<void>;
  /** Marks lost runs and applies `retentionMs` now. It logs errors and never rejects. */
  sweep(): Promise<void>;
  /** Stops the sweep, and waits for accepted calls. */
  close(): Promise<void>;
}

/** Creates the flow and task store on `deps.adapter`, or else on `deps.db`. */
export function createTaskFlows(deps: TaskFlowsDeps): TaskFlows {
  const { clock = systemClock, logger = silentLogger } = deps;
  const adapter = "db" in deps ? (deps.adapter ?? createSqlTaskFlowAdapter(deps.db)) : deps.adapter;
  const repository = new FlowRepository(adapter);
  const transitions = new TaskTransitions(repository, clock, deps.stopRun);
  const watcher = new RunWatcher(repository, transitions, clock);
  const queue = new KeyedQueue();
  const cancellations = new InFlight();
  let stopSweeping: (() => void) | undefined;

  function enqueueHostWork(work: () => Promise<void>): Promise<void> {
    startSweeping();
    return queue
      .run(HOST_QUEUE_KEY, work)
      .catch((error: unknown) => logger.warn(`Could not update tasks: ${getErrorMessage(error)}`));
  }

  async function sweepRecords(): Promise<void> {
    await runSteps(watcher.sweep());
    const retentionMs = deps.retentionMs?.() ?? 0;
    while (retentionMs > 0 && (await adapter.removeEnded(clock.now() - retentionMs)) > 0);
  }

  function startSweeping(): void {
    stopSweeping ??= repeat(clock, SWEEP_INTERVAL_MS, () => enqueueHostWork(sweepRecords));
  }

  function createBinder<Methods>(createMethods: (binding: Binding) => Methods): Binder<Methods> {
    const bindMethods = (binding: Binding): Binding & Methods => {
      startSweeping();
      return { ...copyRecord(binding), ...createMethods(binding) };
    };
    return {
      bindSession: (params) => bindMethods(validateBinding(params?.sessionKey, params?.requesterOrigin)),
      fromToolContext: (context) => bindMethods(validateBinding(context?.sessionKey, context?.deliveryContext)),
    };
  }

  function createSyncRepository(): FlowRepository {
    if (adapter.sync) return new FlowRepository(adapter.sync);
    throw new TaskFlowError(
      "TASK_SYNC_UNSUPPORTED",
      "This host's task adapter has no synchronous form. Use tasks.async",
    );
  }

  /** Creates an async API that serializes one session's multi-step calls, and copies each argument synchronously. */
  function createQueuedApi<Api>(sessionKey: string, methods: StepsOf<Api>): Api {
    const entries = Object.entries(methods as Record<string, (argument: unknown) => Steps<unknown>>);
    const queuedMethods = entries.map(([name, method]) => [
      name,
      async (input: unknown) => {
        const { argument } = copyRecord({ argument: input });
        return queue.run(sessionKey, () => runSteps(method(argument)));
      },
    ]);
    return Object.fromEntries(queuedMethods);
  }

  const tasks: PluginTasks = {
    managedFlows: createBinder((binding) => ({
      ...syncApi<ManagedFlows>(createManagedFlows(createSyncRepository(), binding, { clock, logger })),
      cancel: async ({ flowId }) => cancellations.track(transitions.cancelFlow(binding.sessionKey, flowId)),
    })),
    flows: createBinder(({ sessionKey }) =>
      syncApi<FlowReads<FlowDetail, FlowView>>(createFlowViews(createSyncRepository(), sessionKey)),
    ),
    runs: createBinder(({ sessionKey }) => ({
      ...syncApi<Reads<RunView>>(createRunViews(createSyncRepository(), sessionKey)),
      cancel: async ({ taskId }) => cancellations.track(transitions.cancelTask(sessionKey, taskId)),
    })),
    async: {
      managedFlows: createBinder((binding) =>
        createQueuedApi<ManagedFlows>(binding.sessionKey, createManagedFlows(repository, binding, { clock, logger })),
      ),
      flows: createBinder(({ sessionKey }) =>
        createQueuedApi<FlowReads<FlowDetail, FlowView>>(sessionKey, createFlowViews(repository, sessionKey)),
      ),
      runs: createBinder(({ sessionKey }) =>
        createQueuedApi<Reads<RunView>>(sessionKey, createRunViews(repository, sessionKey)),
      ),
    },
  };

  return {
    tasks,
    recordRun: (ownerKey, task) => enqueueHostWork(() => runSteps(watcher.recordRun(ownerKey, task))),
    updateRun: (update) => enqueueHostWork(() => runSteps(watcher.applyUpdate(update))),
    async eraseSessionText(sessionKey) {
      // Queued behind the run's last update, which would otherwise write its text again.
      await queue.run(HOST_QUEUE_KEY, () => runSteps(eraseSessionText(repository, sessionKey)));
      if ("db" in deps && !deps.adapter) await eraseDeletedData(deps.db);
    },
    sweep: () => enqueueHostWork(sweepRecords),
    async close() {
      await cancellations.idle();
      stopSweeping?.();
      await queue.idle();
    },
  };
}
