import { ConfigError, type ConfigService, qualifySession } from "@oc/config";
import { type Clock, getErrorMessage, type Logger, stripHeartbeatTokens } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { RunScheduler } from "../scheduler/run-scheduler.ts";
import type { DeliverReply } from "../sessions/deliver-reply.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import { isWithinActiveHours, resolveHeartbeatSettings } from "./settings.ts";
import type { HeartbeatOptions, HeartbeatResult, JobHeartbeatParams } from "./types.ts";

export const SESSION_BUSY_REASON = "requests-in-flight";

/** A reply with `HEARTBEAT_OK` and at most this many other characters is only an acknowledgement. */
const DEFAULT_MAX_ACK_CHARS = 300;

export interface RunHeartbeatDeps {
  scheduler: Pick<RunScheduler, "run" | "list" | "isClosed">;
  sessions: Pick<Sessions, "ensureSessionEntry" | "resetSession">;
  deliverReply: DeliverReply;
  config: Pick<ConfigService, "current">;
  clock: Clock;
  logger: Logger;
}

/** Returns `reply` without `HEARTBEAT_OK`, or `undefined` if it is only an acknowledgement. */
function getDeliverableText(reply: string, maxAckChars = DEFAULT_MAX_ACK_CHARS): string | undefined {
  const text = stripHeartbeatTokens(reply).trim();
  return text === reply || text.length > maxAckChars ? text : undefined;
}

const toIsolatedSession = (session: SessionTarget): SessionTarget => ({
  ...session,
  sessionKey: `${session.sessionKey}:heartbeat`,
});

/** Runs the turn and delivers its reply. Returns the stop reason if the turn was aborted. */
async function runHeartbeatTurn(
  { scheduler, sessions, deliverReply, config: configService, logger }: RunHeartbeatDeps,
  options: HeartbeatOptions,
  jobParams?: JobHeartbeatParams,
): Promise<string | undefined> {
  const config = configService.current();
  const session = qualifySession(config, options);
  const settings = resolveHeartbeatSettings(config, session.agentId);
  const { prompt, timeoutSeconds, blocksDirectChats, isolatedSession } = settings;
  if (settings.unresolved) throw new ConfigError("CONFIG_UNRESOLVED", settings.unresolved);
  logger.debug(`Heartbeat in "${session.sessionKey}": ${options.reason ?? "requested"}`);
  const runSession = isolatedSession ? toIsolatedSession(session) : session;
  if (isolatedSession) await Promise.all([sessions.ensureSessionEntry(session), sessions.resetSession(runSession)]);
  const isolatedFrom = isolatedSession ? session.sessionKey : undefined;
  const { meta, payloads } = await scheduler.run(
    {
      ...runSession,
      ...jobParams,
      config,
      prompt,
      trigger: "heartbeat",
      timeoutMs: timeoutSeconds && timeoutSeconds * 1000,
      bootstrapContextMode: settings.lightContext ? "lightweight" : "full",
      sandboxSessionKey: isolatedFrom,
    },
    { takeSystemEvents: true, isolatedFrom, configuredModel: { primary: settings.model } },
  );
  if (meta.aborted) return meta.stopReason;

  const text = getDeliverableText(meta.finalAssistantVisibleText ?? "", settings.ackMaxChars);
  const target = options.heartbeat?.target ?? settings.target;
  // The configured recipient and account belong to the configured target.
  const { to, accountId } = target === settings.target ? settings : {};
  if (text && target !== "none")
    await deliverReply(config, session, [{ ...payloads[0], text }], {
      blocksDirectChats,
      target,
      to: to?.toString(),
      accountId,
    });
  return undefined;
}

/** Implements `Heartbeats.runForJob`. */
export async function runJobHeartbeat(
  deps: RunHeartbeatDeps,
  options: HeartbeatOptions,
  params: JobHeartbeatParams,
): Promise<void> {
  const stopReason = await runHeartbeatTurn(deps, options, params);
  if (stopReason) throw new Error(`The heartbeat ended early: ${stopReason}`);
}

/** Runs one heartbeat turn. It never rejects: a failure resolves with `status: "failed"`. */
export async function runHeartbeat(deps: RunHeartbeatDeps, options: HeartbeatOptions): Promise<HeartbeatResult> {
  const { scheduler, clock, logger } = deps;
  const startedAt = clock.now();
  try {
    const config = deps.config.current();
    const session = qualifySession(config, options);
    const { everyMs, activeHours } = resolveHeartbeatSettings(config, session.agentId);
    if (everyMs <= 0) return { status: "skipped", reason: "disabled" };
    if (activeHours && !isWithinActiveHours(config, activeHours, startedAt))
      return { status: "skipped", reason: "quiet-hours" };
    if ([session, toIsolatedSession(session)].some((target) => scheduler.list(target).length > 0))
      return { status: "skipped", reason: SESSION_BUSY_REASON };

    const stopReason = await runHeartbeatTurn(deps, options);
    if (stopReason) return { status: "failed", reason: stopReason };
    return { status: "ran", durationMs: clock.now() - startedAt };
  } catch (error) {
    if (!scheduler.isClosed) logger.warn(`A heartbeat failed: ${getErrorMessage(error)}`);
    return { status: "failed", reason: getErrorMessage(error) };
  }
}
