import { type ConfigService, qualifySession } from "@oc/config";
import { getErrorMessage, type Logger, omitUndefined, trimToUndefined } from "@oc/core";
import { createInputError, type Job, type ScheduleInput, type Scheduler } from "@oc/scheduler";
import type { SessionTurnParams, SessionWorkflow } from "./workflow-types.ts";

export interface SessionTurnsDeps {
  scheduler: Pick<Scheduler, "add" | "list" | "remove">;
  config: Pick<ConfigService, "current">;
  logger: Logger;
}

function toSchedule(params: {
  at?: string | number | Date;
  delayMs?: number;
  cron?: string;
  tz?: string;
}): ScheduleInput {
  const { at, delayMs, cron, tz } = params;
  if (cron != null) return { kind: "cron", expr: cron, tz };
  if (at != null) return { kind: "at", at: typeof at === "string" ? at : (new Date(at).toJSON() ?? String(at)), tz };
  if (!(typeof delayMs === "number" && delayMs >= 0))
    throw createInputError("delayMs", "pass a non-negative delayMs, or at, or cron");
  // The scheduler adds it to the database's time, which this host's may differ from.
  return { kind: "at", at: `+${Math.round(delayMs)}ms` };
}

/** Creates the members of `api.session.workflow` that store the jobs of the plugin `pluginId`. */
export function createSessionTurns(
  { scheduler, config, logger }: SessionTurnsDeps,
  pluginId: string,
): Pick<SessionWorkflow, "scheduleSessionTurn" | "unscheduleSessionTurnsByTag"> {
  async function addJob(params: SessionTurnParams): Promise<Job> {
    const { message, deleteAfterRun } = params;
    const mode = params.deliveryMode ?? "announce";
    const tag = trimToUndefined(params.tag);
    if (!trimToUndefined(params.sessionKey)) throw createInputError("sessionKey", "it must not be blank");
    if (tag?.includes(":")) throw createInputError("tag", "it must not contain a colon");
    if (mode !== "announce" && mode !== "none") throw createInputError("deliveryMode", "it must be announce or none");
    const { agentId, sessionKey } = qualifySession(config.current(), params);
    const label = trimToUndefined(params.name) ?? crypto.randomUUID();
    return scheduler.add(
      {
        name: `plugin:${pluginId}${tag ? `:tag:${tag}` : ""}:${params.sessionKey.trim()}:${label}`,
        agentId,
        deleteAfterRun,
        schedule: toSchedule(params),
        sessionTarget: `session:${sessionKey}`,
        payload: { kind: "agentTurn", message },
        delivery: mode === "announce" ? { mode, channel: "last" } : { mode },
      },
      { owner: omitUndefined({ pluginId, sessionKey, tag }) },
    );
  }

  const logFailure = (method: string, error: unknown): void =>
    logger.warn(`${method} of the plugin ${pluginId} failed: ${getErrorMessage(error)}`);

  return {
    async scheduleSessionTurn(params) {
      try {
        const { id } = await addJob(params);
        return { id, pluginId, sessionKey: params.sessionKey.trim(), kind: "session-turn" };
      } catch (error) {
        logFailure("scheduleSessionTurn", error);
        return undefined;
      }
    },

    async unscheduleSessionTurnsByTag(params) {
      const counts = { removed: 0, failed: 0 };
      const tag = trimToUndefined(params?.tag);
      if (!tag || !trimToUndefined(params.sessionKey)) return counts;
      function countFailure(error: unknown): never[] {
        counts.failed++;
        logFailure("unscheduleSessionTurnsByTag", error);
        return [];
      }
      const ownerSessionKey = qualifySession(config.current(), params).sessionKey;
      const jobs = await scheduler.list({ ownerSessionKey, includeDisabled: true }).catch(countFailure);
      const matches = jobs.filter(({ owner }) => owner?.pluginId === pluginId && owner.tag === tag);
      const results = await Promise.all(matches.map(({ id }) => scheduler.remove(id).catch(countFailure)));
      counts.removed = results.filter((result) => result === true).length;
      return counts;
    },
  };
}
