import { type ConfigService, qualifySession } from "@oc/config";
import { type Clock, getErrorMessage, type Logger, repeat } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import { HeartbeatQueue } from "./request-queue.ts";
import { SESSION_BUSY_REASON } from "./run-heartbeat.ts";
import { listPeriodicAgentIds, resolveHeartbeatSettings } from "./settings.ts";
import type {
  HeartbeatOptions,
  HeartbeatRequest,
  HeartbeatResult,
  JobHeartbeatParams,
  PluginHeartbeats,
} from "./types.ts";

const DEFAULT_COALESCE_MS = 250;
/** Timers and clocks drift, so a host's previous tick can appear slightly less than one interval old. */
const MIN_INTERVAL_FRACTION = 0.9;

export interface HeartbeatsDeps extends Pick<Heartbeats, "runForJob"> {
  runHeartbeat(options: HeartbeatOptions): Promise<HeartbeatResult>;
  sessions: Pick<Sessions, "ensureSessionEntry" | "patchSessionEntry">;
  config: Pick<ConfigService, "current" | "onChange">;
  clock: Clock;
  logger: Logger;
}

export interface Heartbeats {
  /** Returns the heartbeat members of `api.runtime.system`. */
  forPlugin(): PluginHeartbeats;
  /** Runs a heartbeat after the session's current turn, whatever its interval and active hours. It rejects if the turn fails. */
  runForJob(options: HeartbeatOptions, params: JobHeartbeatParams): Promise<void>;
  /** Starts the configured periodic heartbeats, and updates them when the config changes. */
  start(): void;
}

export function createHeartbeats({
  runHeartbeat,
  runForJob,
  sessions,
  config,
  clock,
  logger,
}: HeartbeatsDeps): Heartbeats & { close(): Promise<void> } {
  const queue = new HeartbeatQueue(clock, async (request) => {
    const result = await runHeartbeat(request);
    return result.status !== "skipped" || result.reason !== SESSION_BUSY_REASON;
  });
  const timers = new Map<string, { everyMs: number; stop(): void }>();
  let unsubscribe: (() => void) | undefined;

  function requestHeartbeat(request: HeartbeatRequest): void {
    const { agentId, sessionKey } = qualifySession(config.current(), { ...request });
    const delayMs = Number.isFinite(request?.coalesceMs) ? Number(request.coalesceMs) : DEFAULT_COALESCE_MS;
    queue.add(`${agentId}/${sessionKey}`, { ...request, agentId, sessionKey }, delayMs);
  }

  /** Every host on a database has a timer. The entry's `heartbeatTickAt` lets one of them claim each tick. */
  async function claimTick(agentId: string, everyMs: number): Promise<boolean> {
    const session = qualifySession(config.current(), { agentId });
    let claimed = false;
    await sessions.ensureSessionEntry(session);
    await sessions.patchSessionEntry({
      ...session,
      preserveActivity: true,
      update({ heartbeatTickAt }) {
        claimed = Math.abs(clock.now() - (Number(heartbeatTickAt) || 0)) >= everyMs * MIN_INTERVAL_FRACTION;
        return claimed ? { heartbeatTickAt: clock.now() } : null;
      },
    });
    return claimed;
  }

  async function handleTick(agentId: string, everyMs: number): Promise<void> {
    try {
      const { session: sessionKey } = resolveHeartbeatSettings(config.current(), agentId);
      if (await claimTick(agentId, everyMs))
        requestHeartbeat({ source: "interval", intent: "scheduled", reason: "interval", agentId, sessionKey });
    } catch (error) {
      logger.warn(`Skipped a heartbeat of agent "${agentId}": ${getErrorMessage(error)}`);
    }
  }

  /** A timer with an unchanged interval keeps running, so that frequent config writes cannot postpone a heartbeat. */
  function updateTimers(agentIds: string[]): void {
    for (const agentId of new Set([...timers.keys(), ...agentIds])) {
      const everyMs = agentIds.includes(agentId) ? resolveHeartbeatSettings(config.current(), agentId).everyMs : 0;
      if (timers.get(agentId)?.everyMs === everyMs) continue;
      timers.get(agentId)?.stop();
      timers.delete(agentId);
      if (everyMs > 0)
        timers.set(agentId, { everyMs, stop: repeat(clock, everyMs, () => handleTick(agentId, everyMs)) });
    }
  }

  return {
    runForJob,
    forPlugin: () => ({
      requestHeartbeat,
      requestHeartbeatNow: (request) => requestHeartbeat({ source: "other", intent: "immediate", ...request }),
      runHeartbeatOnce: (options = {}) => runHeartbeat(options),
    }),
    start() {
      const applyConfig = (): void => updateTimers(listPeriodicAgentIds(config.current()));
      unsubscribe ??= config.onChange(applyConfig);
      applyConfig();
    },
    close() {
      unsubscribe?.();
      updateTimers([]);
      return queue.close();
    },
  };
}
