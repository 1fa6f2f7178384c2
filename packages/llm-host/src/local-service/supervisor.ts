import { type Clock, type Env, getErrorMessage, type Logger, lazy, raceWithSignal, sleep } from "@oc/core";
import { LlmError } from "../errors.ts";
import type { LocalServiceLease } from "../types.ts";
import { type ServerProcess, startProcess } from "./process.ts";
import { isHealthy, type ServicePlan } from "./service-plan.ts";

const PROBE_INTERVAL_MS = 250;
const DEFAULT_READY_TIMEOUT_MS = 120_000;

export interface SupervisorDeps {
  env: Env;
  clock: Clock;
  logger: Logger;
  fetch?: typeof globalThis.fetch;
  closing: AbortSignal;
}

/** One health check, followed by a start if necessary. Concurrent `acquire` calls share it. */
interface StartAttempt {
  /** Resolves to whether this supervisor started the healthy server. */
  outcome: Promise<boolean>;
  cancel: AbortController;
  waiterCount: number;
}

/** Keeps one provider's server running while it has leases. */
export class Supervisor {
  readonly #deps: SupervisorDeps;
  #running?: { server: ServerProcess; plan: ServicePlan };
  #attempt?: StartAttempt;
  #lastAttempt: Promise<unknown> = Promise.resolve();
  #stopped: Promise<void> = Promise.resolve();
  /** The number of leases plus the number of pending `acquire` calls. */
  #referenceCount = 0;
  #cancelIdleStop?: () => void;

  constructor(deps: SupervisorDeps) {
    this.#deps = deps;
  }

  async acquire(plan: ServicePlan, signal: AbortSignal | undefined): Promise<LocalServiceLease | undefined> {
    this.#referenceCount++;
    this.#cancelIdleStop?.();
    const release = lazy(() => this.#releaseLease());
    this.#attempt ??= this.#createAttempt(plan);
    const attempt = this.#attempt;
    attempt.waiterCount++;
    let isOwned = false;
    try {
      isOwned = await raceWithSignal(attempt.outcome, signal);
      return isOwned ? { release } : undefined;
    } finally {
      if (--attempt.waiterCount === 0) {
        attempt.cancel.abort();
        this.#attempt = undefined;
      }
      if (!isOwned) release();
    }
  }

  async close(): Promise<void> {
    await this.#lastAttempt;
    await this.#stopServer();
  }

  #releaseLease(): void {
    const idleStopMs = this.#running?.plan.settings.idleStopMs;
    if (--this.#referenceCount > 0 || !idleStopMs) return;
    this.#cancelIdleStop = this.#deps.clock.after(idleStopMs, () => void this.#stopServer(), { background: true });
  }

  #createAttempt(plan: ServicePlan): StartAttempt {
    const cancel = new AbortController();
    const signal = AbortSignal.any([cancel.signal, this.#deps.closing]);
    const outcome = this.#lastAttempt.then(() => this.#ensureHealthy(plan, signal));
    this.#lastAttempt = outcome.catch(() => {});
    return { outcome, cancel, waiterCount: 0 };
  }

  async #ensureHealthy(plan: ServicePlan, signal: AbortSignal): Promise<boolean> {
    const isUnleased = this.#referenceCount === this.#attempt?.waiterCount;
    const isOutdated = JSON.stringify(this.#running?.plan.settings) !== JSON.stringify(plan.settings);
    // A server that is stopping may still respond to a health check.
    await (isUnleased && isOutdated ? this.#stopServer() : this.#stopped);
    if (await isHealthy(this.#deps, plan, signal)) return this.#running !== undefined;
    await this.#stopServer();
    signal.throwIfAborted();
    await this.#startServer(plan, signal);
    return true;
  }

  async #startServer(plan: ServicePlan, cancelled: AbortSignal): Promise<void> {
    const { clock, logger } = this.#deps;
    const { readyTimeoutMs = DEFAULT_READY_TIMEOUT_MS } = plan.settings;
    const failed = new AbortController();
    const signal = AbortSignal.any([cancelled, failed.signal]);
    const cancelDeadline = clock.after(readyTimeoutMs, () =>
      failed.abort(`the server was not ready in ${readyTimeoutMs} ms (readyTimeoutMs)`),
    );
    let server: ServerProcess | undefined;
    try {
      server = startProcess(this.#deps, plan);
      this.#running = { server, plan };
      void server.ended.then((exitDescription) => {
        failed.abort(exitDescription);
        if (this.#running?.server === server) void this.#stopServer();
      });
      while (!(await isHealthy(this.#deps, plan, signal))) await sleep(clock, PROBE_INTERVAL_MS, signal);
      logger.info(`Started the local service ${plan.providerId}`);
    } catch (error) {
      void this.#stopServer();
      cancelled.throwIfAborted();
      const cause = `Cannot start models.providers.${plan.providerId}.localService: ${getErrorMessage(error)}`;
      throw new LlmError("LLM_SERVICE_START_FAILED", `${cause}\n${server?.readStderr() ?? ""}`.trim());
    } finally {
      cancelDeadline();
    }
  }

  #stopServer(): Promise<void> {
    this.#cancelIdleStop?.();
    this.#stopped = this.#running?.server.stop() ?? this.#stopped;
    this.#running = undefined;
    return this.#stopped;
  }
}
