import type { Agent, CronService } from "@oc/agent";
import { type ConfigService, getDefaultAgentId } from "@oc/config";
import { getErrorMessage, InFlight, KeyedQueue, type Logger, lazy, type PluginScope, repeat } from "@oc/core";
import type { Database } from "@oc/db";
import type { Gateway } from "@oc/gateway";
import { createScheduler, type Scheduler, type SchedulerAdapter } from "@oc/scheduler";
import type { Sessions } from "@oc/session-store";
import { registerCronMethods } from "./gateway-methods.ts";
import { createCronMethods } from "./methods.ts";
import { createJobHandler, type RunJobDeps } from "./run-job.ts";
import { sendAttachment } from "./send-attachment.ts";
import { createSessionCleanups } from "./session-cleanups.ts";
import { createSessionTurns } from "./session-turns.ts";
import { sweepRunSessions } from "./sweep-run-sessions.ts";
import { createCronToolSource } from "./tool.ts";
import type { SessionWorkflow } from "./workflow-types.ts";

const SWEEP_INTERVAL_MS = 10 * 60_000;

interface CronDeps extends RunJobDeps {
  db: Database;
  adapter?: SchedulerAdapter;
  agent: Agent;
  config: ConfigService;
  gateway: Pick<Gateway, "broadcast">;
  sessions: Sessions;
  logger: Logger;
}

/** Runs scheduled jobs as agent turns, and serves them to plugins, the `cron` tool and the gateway. */
export interface Cron {
  scheduler: Scheduler;
  /** Returns a plugin's `api.session.workflow`, its `ctx.getCron()`, and the function to call when it is unloaded. */
  forPlugin(scope: PluginScope): { workflow: SessionWorkflow; service: CronService; unload(): void };
  /** Adds `cron.*` and `wake` to `gateway`. The runtime does so for its own. */
  registerMethods(gateway: Pick<Gateway, "registerMethod">): void;
  /** Removes the scheduled turns of a session that was reset or deleted. It logs errors and never rejects. */
  endSession(sessionKey: string, reason: "reset" | "delete"): Promise<void>;
  /** Deletes the run history of a permanently deleted session, unless `cron.sessionRetention` deleted it. */
  eraseSessionRuns(sessionKey: string): Promise<void>;
  /** Starts the scheduler unless `cron.enabled` is `false`, follows the config, adds the `cron` tool and fires `cron_reconciled`. */
  start(): void;
  close(): Promise<void>;
}

export function createCron(deps: CronDeps): Cron {
  const { db, adapter, agent, config, gateway, sessions, clock, logger } = deps;
  const skipsMissedJobs = (): boolean => config.current().cron?.skipMissedJobs === true;
  const scheduler = createScheduler({ db, adapter, clock, logger, skipsMissedJobs, handler: createJobHandler(deps) });
  const cleanups = createSessionCleanups(config, logger);
  const tasks = new InFlight();
  const sessionEnds = new KeyedQueue();
  const subscriptions = new DisposableStack();
  const expiringSessionKeys = new Set<string>();
  let reconciliation: AbortController | undefined;

  function createService(pluginId: string): CronService {
    async function getScheduler(): Promise<Scheduler> {
      // A job can read any conversation and send it elsewhere.
      agent.conversationAccess.assertUnrestricted(pluginId);
      return scheduler;
    }
    return {
      list: async (options) => (await getScheduler()).list({ includeDisabled: options?.includeDisabled }),
      add: async (input) => (await getScheduler()).add(input, { owner: { pluginId } }),
      update: async (id, patch) => (await getScheduler()).update(id, patch),
      remove: async (id) => ({ ok: true, removed: await (await getScheduler()).remove(id) }),
    };
  }

  function getHookContext() {
    const workspaceDir = agent.resolveAgentWorkspaceDir(config.current(), getDefaultAgentId(config.current()));
    return { config: config.current(), workspaceDir };
  }

  function runLogged(description: string, work: Promise<void>): Promise<void> {
    return tasks.track(
      work.catch((error: unknown) => logger.error(`Cannot ${description}: ${getErrorMessage(error)}`)),
    );
  }

  function endSession(sessionKey: string, reason: "reset" | "delete"): Promise<void> {
    cleanups.run(reason, { sessionKey });
    const removing = sessionEnds.run(sessionKey, async () => {
      const jobs = await scheduler.list({ ownerSessionKey: sessionKey, includeDisabled: true });
      await Promise.all(jobs.map(({ id }) => scheduler.remove(id)));
    });
    return runLogged(`remove the scheduled turns of "${sessionKey}"`, removing);
  }

  async function sweepHistory(): Promise<void> {
    if ((await scheduler.listRuns({ limit: 1 })).total === 0) return;
    await sweepRunSessions(deps, expiringSessionKeys);
    await scheduler.sweep();
  }

  function applyConfig(reason: "startup" | "reload"): void {
    const enabled = config.current().cron?.enabled !== false;
    if (enabled) scheduler.start();
    else scheduler.stop();
    reconciliation?.abort();
    reconciliation = new AbortController();
    void agent.hooks.run(
      "cron_reconciled",
      { reason, enabled },
      { ...getHookContext(), abortSignal: reconciliation.signal },
    );
  }

  const methodsDeps = { ...deps, scheduler };
  scheduler.onEvent((event) => {
    gateway.broadcast("cron", event, "operator.read");
    if (agent.hooks.has("cron_changed")) void agent.hooks.run("cron_changed", event, getHookContext());
  });
  subscriptions.defer(
    sessions.onChange(({ sessionKey, reason }) => reason === "delete" && endSession(sessionKey, reason)),
  );

  return {
    scheduler,
    endSession,
    registerMethods: (target) => registerCronMethods(target, createCronMethods(methodsDeps)),
    async eraseSessionRuns(sessionKey) {
      if (!expiringSessionKeys.has(sessionKey)) await scheduler.deleteSessionRuns(sessionKey);
    },
    forPlugin: (scope) => ({
      service: createService(scope.id),
      unload: () => cleanups.run("restart", { pluginId: scope.id }),
      workflow: {
        ...createSessionTurns(methodsDeps, scope.id),
        enqueueNextTurnInjection: (params) => agent.enqueueInjection(scope.id, params),
        registerSessionSchedulerJob: (params) => cleanups.register(scope.id, params),
        sendSessionAttachment: (params) => sendAttachment(deps, scope, params),
      },
    }),
    start() {
      if (reconciliation) return;
      subscriptions.defer(agent.tools.addSource(createCronToolSource(methodsDeps)));
      subscriptions.defer(
        repeat(clock, SWEEP_INTERVAL_MS, () => runLogged("delete expired cron runs", sweepHistory())),
      );
      subscriptions.defer(
        config.onChange(({ changedPaths }) => {
          if (changedPaths.some((path) => /^cron(\.|$)/.test(path))) applyConfig("reload");
        }),
      );
      applyConfig("startup");
    },
    close: lazy(async () => {
      subscriptions.dispose();
      reconciliation?.abort();
      await scheduler.close();
      cleanups.run("restart");
      await tasks.idle();
    }),
  };
}
