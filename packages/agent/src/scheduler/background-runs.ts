import { type ConfigService, resolveAgentId } from "@oc/config";
import {
  type Clock,
  errorCode,
  getErrorMessage,
  type Logger,
  type Redactor,
  trimToUndefined,
  withTimeout,
} from "@oc/core";
import { AgentError } from "../errors.ts";
import type { ChatRoute } from "../hooks/types.ts";
import type { HostRunParams, RunResult, TurnOptions } from "../run-types.ts";
import type { DeliverReply } from "../sessions/deliver-reply.ts";
import type { RunScheduler } from "./run-scheduler.ts";

const DEDUPE_WINDOW_MS = 5 * 60_000;
const OUTCOME_RETENTION_MS = 10 * 60_000;
const DEFAULT_WAIT_TIMEOUT_MS = 30_000;

/** The result of a background run. */
export interface RunOutcome {
  /** `timeout` without `endedAt` means that the wait timed out, not the run. An aborted run has `error`. */
  status: "ok" | "error" | "timeout";
  endedAt?: number;
  error?: string;
  aborted?: boolean;
  /** Absent if the run rejected. */
  result?: RunResult;
}

/** A background run that has been queued. */
export interface AcceptedRun {
  runId: string;
  sessionKey: string;
  /** The plugin that started the run, if any. */
  pluginId?: string;
  acceptedAt: number;
  /** `runId` was a duplicate, so this is the existing run and none was started. */
  repeated: boolean;
  /** Resolves after the run's last event and the delivery of its reply. It never rejects. */
  outcome: Promise<RunOutcome>;
}

export interface BackgroundRunsDeps {
  redactor: Redactor;
  scheduler: Pick<RunScheduler, "run">;
  deliverReply: DeliverReply;
  config: Pick<ConfigService, "current">;
  clock: Clock;
  logger: Logger;
}

type BackgroundRunParams = HostRunParams & { sessionKey: string };
type BackgroundRunOptions = TurnOptions & { deliver?: boolean; resolveRoute?(): Promise<ChatRoute | undefined> };

function toOutcome(result: RunResult): RunOutcome {
  const { aborted, stopReason } = result.meta;
  if (!aborted) return { status: "ok", result };
  if (stopReason === "timeout") return { status: "timeout", error: "The run timed out", result };
  return { status: "error", error: "The run was aborted", aborted, result };
}

/** Tracks the runs that their caller does not await: those of subagents and the gateway. The state is per process. */
export class BackgroundRuns {
  readonly #deps: BackgroundRunsDeps;
  readonly #runs = new Map<string, AcceptedRun>();
  /** By run id, oldest first. */
  readonly #endTimes = new Map<string, number>();

  constructor(deps: BackgroundRunsDeps) {
    this.#deps = deps;
  }

  /** Returns the run that makes `runId` a duplicate: one that is active, or was accepted in the last 5 minutes. */
  findDuplicate(runId: string): AcceptedRun | undefined {
    const run = this.#findRun(runId);
    const isRecent = run && (!this.#endTimes.has(runId) || this.#deps.clock.now() - run.acceptedAt < DEDUPE_WINDOW_MS);
    return isRecent ? { ...run, repeated: true } : undefined;
  }

  /** Queues a run. `params.runId` is the idempotency key. `options.deliver` sends the reply to the session's last route. */
  start(params: BackgroundRunParams, options: BackgroundRunOptions = {}): AcceptedRun {
    const runId = trimToUndefined(params.runId) ?? crypto.randomUUID();
    const duplicate = this.findDuplicate(runId);
    if (duplicate) return duplicate;

    const { clock } = this.#deps;
    const outcome = this.#runAndDeliver({ ...params, runId }, options).then((settled) => {
      this.#endTimes.set(runId, clock.now());
      return { ...settled, endedAt: clock.now() };
    });
    const { sessionKey } = params;
    const run = { runId, sessionKey, pluginId: options.pluginId, acceptedAt: clock.now(), repeated: false, outcome };
    this.#endTimes.delete(runId);
    this.#runs.set(runId, run);
    return run;
  }

  /** Returns `timeout` for an unknown `runId`, or after `timeoutMs`; the run continues. Outcomes expire after 10 minutes. */
  async wait(runId: string, timeoutMs = DEFAULT_WAIT_TIMEOUT_MS): Promise<RunOutcome> {
    if (!(timeoutMs >= 0))
      throw new AgentError("AGENT_INVALID_INPUT", `timeoutMs must be 0 or more, but is ${timeoutMs}`);
    const run = this.#findRun(runId);
    if (!run) return { status: "timeout" };
    return withTimeout(this.#deps.clock, timeoutMs, run.outcome, () => new Error()).catch(() => ({
      status: "timeout",
    }));
  }

  /** Resolves when every run has an outcome. */
  async idle(): Promise<void> {
    await Promise.all(this.#runs.values().map(({ outcome }) => outcome));
  }

  #findRun(runId: string): AcceptedRun | undefined {
    for (const [id, endedAt] of this.#endTimes) {
      if (this.#deps.clock.now() - endedAt < OUTCOME_RETENTION_MS) break;
      this.#endTimes.delete(id);
      this.#runs.delete(id);
    }
    return this.#runs.get(runId);
  }

  async #runAndDeliver(params: BackgroundRunParams, options: BackgroundRunOptions): Promise<RunOutcome> {
    const { scheduler, deliverReply, logger } = this.#deps;
    const config = params.config ?? this.#deps.config.current();
    let result: RunResult | undefined;
    try {
      result = await scheduler.run({ ...params, config }, options);
      const target = {
        agentId: resolveAgentId(config, params),
        sessionKey: params.sessionKey,
        storePath: options.storePath,
      };
      if (options.deliver && result.payloads.length > 0)
        await deliverReply(config, target, result.payloads, undefined, await options.resolveRoute?.());
      return toOutcome(result);
    } catch (error) {
      const aborted = errorCode(error) === "AGENT_ABORTED";
      if (!aborted) logger.warn(`The run "${params.runId}" failed: ${getErrorMessage(error)}`);
      return { status: "error", error: this.#deps.redactor.redactText(getErrorMessage(error)), aborted, result };
    }
  }
}
