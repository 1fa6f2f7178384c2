import { AsyncLocalStorage } from "node:async_hooks";
import type { ConfigService } from "@oc/config";
import { KeyedQueue, LinkedAbort, normalizeSessionKey, raceWithSignal, trimToUndefined } from "@oc/core";
import type { LockedSession, Sessions } from "@oc/session-store";
import { AgentError, createAbortError } from "../errors.ts";
import type { HostRunParams, RunResult, TurnOptions } from "../run-types.ts";
import type { ConversationAccess } from "../sessions/conversation-access.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import type { TurnContext } from "../turn/turn-context.ts";
import type { RunRequest } from "../turn/types.ts";
import { ConcurrencyLimiter } from "./concurrency-limiter.ts";
import { LanePermit } from "./lane-permit.ts";
import { authorizeRun, findSessionKey, resolveRunTarget } from "./run-target.ts";

/** Selects the runs that match every field that is set. */
export interface RunSelector {
  runId?: string;
  sessionKey?: string;
  agentId?: string;
}

export interface RunSchedulerDeps {
  config: Pick<ConfigService, "current">;
  sessions: Sessions;
  conversationAccess: Pick<ConversationAccess, "assertRunnable">;
  createTurn(request: RunRequest, session: LockedSession, permit: LanePermit): TurnContext;
  runTurn(turn: TurnContext): Promise<RunResult>;
}

interface ScheduledRun extends RunRequest {
  /** `sessionKey` is `""` until it has been looked up. */
  target: SessionTarget;
  readonly controller: AbortController;
  readonly lane: string;
  /** The run whose turn started this run. */
  parent?: ScheduledRun;
  hasStarted: boolean;
  /** Set while the turn is running. */
  turn?: TurnContext;
  /** Set when the turn starts. */
  permit?: LanePermit;
}

function getSessionQueueKey({ agentId, sessionKey, storePath }: SessionTarget): string {
  return JSON.stringify([agentId, sessionKey, storePath]);
}

function getRunningAncestors({ parent }: ScheduledRun): ScheduledRun[] {
  return parent?.turn ? [parent, ...getRunningAncestors(parent)] : [];
}

/** Throws if a tool of a running ancestor would wait for `run`, which is queued behind that ancestor. */
function assertNoDeadlock(run: ScheduledRun): void {
  const queueKey = getSessionQueueKey(run.target);
  const isBlocking = ({ target, turn }: ScheduledRun) =>
    turn?.toolExecutor.isExecuting && getSessionQueueKey(target) === queueKey;
  if (!getRunningAncestors(run).some(isBlocking)) return;
  const message = `A tool cannot wait for a run in its own session "${run.target.sessionKey}". Use another sessionKey`;
  throw new AgentError("AGENT_SESSION_BUSY", message);
}

/** Decides when each run starts. A run passes the lookup queue, the session queue, the session lock and the lane limit. */
export class RunScheduler {
  readonly #deps: RunSchedulerDeps;
  readonly #runs = new Set<ScheduledRun>();
  readonly #currentRun = new AsyncLocalStorage<ScheduledRun>();
  /** By agent. Preserves call order while a run's `sessionKey` is looked up, before its session queue is known. */
  readonly #lookupQueue = new KeyedQueue();
  /** By session. Preserves call order, which the session lock alone does not. */
  readonly #sessionQueue = new KeyedQueue();
  readonly #limiter: ConcurrencyLimiter;
  #closed = false;

  constructor(deps: RunSchedulerDeps) {
    this.#deps = deps;
    this.#limiter = new ConcurrencyLimiter(deps.config);
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  /** The turn in whose async context the caller runs. */
  get callerTurn(): TurnContext | undefined {
    return this.#currentRun.getStore()?.turn;
  }

  /** The session key of the turn in whose async context the caller runs. */
  get callerSessionKey(): string | undefined {
    return this.callerTurn?.session.sessionKey;
  }

  /**
   * Queues a run, and resolves when its turn ends. A tool may queue a run on its own session, but must not wait for
   * it: `detectDeadlock` rejects such a run with `AGENT_SESSION_BUSY`.
   */
  async run(input: HostRunParams, options: TurnOptions = {}, { detectDeadlock = false } = {}): Promise<RunResult> {
    if (this.#closed) throw new AgentError("AGENT_CLOSED", "Cannot start a run: the runtime is closed");
    const params = { ...input, runId: trimToUndefined(input?.runId) ?? crypto.randomUUID() };
    const config = params.config ?? this.#deps.config.current();
    const target = resolveRunTarget(config, params, options);
    const lane = trimToUndefined(params.lane) ?? "main";
    using controller = new LinkedAbort(params.abortSignal);
    const { signal } = controller;
    const parent = this.#currentRun.getStore();
    const callerOrigin = options.pluginId ? parent?.turn?.origin : undefined;
    const run: ScheduledRun = {
      params,
      options,
      config,
      target,
      callerOrigin,
      controller,
      lane,
      parent,
      hasStarted: false,
    };

    this.#runs.add(run);
    try {
      signal.throwIfAborted();
      const { result } = await this.#lookupQueue.run(target.agentId, async () => {
        if (!target.sessionKey) run.target = { ...target, sessionKey: await this.#lookUpSessionKey(run) };
        if (detectDeadlock) assertNoDeadlock(run);
        // The promise is wrapped, so that the lookup queue does not wait for the turn.
        return { result: this.#sessionQueue.run(getSessionQueueKey(run.target), () => this.#lockAndRun(run)) };
      });
      // An abort ends the wait in a queue immediately. A turn that has started handles the abort itself.
      return await raceWithSignal(result, signal).catch((error: unknown) =>
        run.hasStarted ? result : Promise.reject(error),
      );
    } catch (error) {
      throw !run.hasStarted && signal.aborted ? createAbortError(signal.reason) : error;
    } finally {
      this.#runs.delete(run);
    }
  }

  /** Returns the ids of the matching runs that are running or queued in this process. */
  list(selector: RunSelector): string[] {
    return this.#selectRuns(selector).map(({ params }) => params.runId);
  }

  /** Aborts the matching runs, and returns their ids. An empty `selector` matches none. */
  abort(selector: RunSelector): string[] {
    if (!selector.runId && !selector.sessionKey && !selector.agentId) return [];
    const runs = this.#selectRuns(selector).filter(({ controller }) => !controller.signal.aborted);
    for (const { controller } of runs) controller.abort();
    return runs.map(({ params }) => params.runId);
  }

  async close(): Promise<void> {
    this.#closed = true;
    for (const { controller } of this.#runs) controller.abort();
    await this.#lookupQueue.idle();
    await this.#sessionQueue.idle();
  }

  #selectRuns({ runId, sessionKey, agentId }: RunSelector): ScheduledRun[] {
    const key = sessionKey && normalizeSessionKey(sessionKey);
    return [...this.#runs].filter(
      ({ params, target }) =>
        (!runId || params.runId === runId) &&
        (!key || target.sessionKey === key) &&
        (!agentId || target.agentId === agentId),
    );
  }

  async #lookUpSessionKey({ params: { sessionId = "" }, target }: ScheduledRun): Promise<string> {
    // A queued run with the same `sessionId` may not have created its session entry yet.
    const existing = this.#runs
      .values()
      .find((run) => run.params.sessionId === sessionId && run.target.agentId === target.agentId);
    return existing?.target.sessionKey || findSessionKey(this.#deps.sessions, target, sessionId);
  }

  async #lockAndRun(run: ScheduledRun): Promise<RunResult> {
    const { sessions } = this.#deps;
    const { params, options, target, lane } = run;
    const { signal } = run.controller;
    signal.throwIfAborted();
    await authorizeRun(sessions, target, params, options);
    if (options.pluginId)
      await this.#deps.conversationAccess.assertRunnable(options.pluginId, target, params.sessionId);
    return sessions.runWithTurnLease({ ...target, sessionId: params.sessionId, signal }, async (session) => {
      // An ancestor in the same lane may be waiting for this run, so the run shares that ancestor's permit.
      const sharedPermit = getRunningAncestors(run).find((ancestor) => ancestor.lane === lane)?.permit;
      if (sharedPermit) return this.#startTurn(run, session, sharedPermit);
      using permit = new LanePermit(this.#limiter, lane);
      await permit.acquire(session.lease.signal);
      return await this.#startTurn(run, session, permit);
    });
  }

  async #startTurn(run: ScheduledRun, session: LockedSession, permit: LanePermit): Promise<RunResult> {
    session.lease.signal.throwIfAborted();
    run.hasStarted = true;
    const turn = this.#deps.createTurn(run, session, permit);
    run.permit = permit;
    run.turn = turn;
    try {
      return await this.#currentRun.run(run, () => this.#deps.runTurn(turn));
    } finally {
      run.turn = undefined;
      run.parent = undefined;
    }
  }
}
