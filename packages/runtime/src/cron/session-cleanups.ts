import { type ConfigService, qualifySession } from "@oc/config";
import { getErrorMessage, type Logger, trimToUndefined } from "@oc/core";
import type { SessionJobHandle, SessionJobParams } from "./workflow-types.ts";

type CleanupReason = Parameters<NonNullable<SessionJobParams["cleanup"]>>[0]["reason"];

/** The callbacks of `registerSessionSchedulerJob`. */
export interface SessionCleanups {
  register(pluginId: string, params: SessionJobParams): SessionJobHandle | undefined;
  /** Calls and removes the matching callbacks. It does not wait for them, and logs a failure. */
  run(reason: CleanupReason, filter?: { pluginId?: string; sessionKey?: string }): void;
}

export function createSessionCleanups(config: Pick<ConfigService, "current">, logger: Logger): SessionCleanups {
  const entries = new Map<
    string,
    { handle: SessionJobHandle; qualifiedKey: string; cleanup: SessionJobParams["cleanup"] }
  >();
  return {
    register(pluginId, params) {
      const [id, sessionKey, kind] = [params?.id, params?.sessionKey, params?.kind].map(trimToUndefined);
      if (!id || !sessionKey || !kind) {
        logger.warn(`registerSessionSchedulerJob of the plugin ${pluginId} requires id, sessionKey and kind`);
        return undefined;
      }
      const handle = { id, pluginId, sessionKey, kind };
      const qualifiedKey = qualifySession(config.current(), { sessionKey }).sessionKey;
      entries.set(JSON.stringify([pluginId, qualifiedKey, id]), { handle, qualifiedKey, cleanup: params.cleanup });
      return { ...handle };
    },
    run(reason, filter = {}) {
      for (const [key, { handle, qualifiedKey, cleanup }] of entries) {
        const { id: jobId, pluginId, sessionKey } = handle;
        if ((filter.pluginId ?? pluginId) !== pluginId || (filter.sessionKey ?? qualifiedKey) !== qualifiedKey)
          continue;
        entries.delete(key);
        Promise.try(() => cleanup?.({ reason, sessionKey, jobId })).catch((error: unknown) =>
          logger.warn(`The cleanup of the job ${jobId} of the plugin ${pluginId} failed: ${getErrorMessage(error)}`),
        );
      }
    },
  };
}
