import { type ConfigService, resolveAgentId } from "@oc/config";
import { type Clock, errorCode, KeyedQueue, type Message, normalizeSessionKey } from "@oc/core";
import type { SessionEntry, SessionScope, Sessions } from "@oc/session-store";
import type { TaskFlows } from "@oc/task-flow";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { Directories } from "../settings/directories.ts";
import type { SessionTarget } from "../settings/run-session.ts";
import type { PluginCleanups } from "./plugin-cleanups.ts";

/** The maximum number of messages that `before_reset` receives. */
const MAX_RESET_MESSAGES = 10_000;

/** The resets that `session.reset` causes. They must not cancel a reminder for the next day. */
const AUTOMATIC_RESET_REASONS: readonly (string | undefined)[] = ["daily", "idle"];

export interface SessionLifecycleDeps {
  sessions: Pick<
    Sessions,
    "get" | "onChange" | "patchSessionEntry" | "resetSession" | "deleteSessionEntry" | "transcripts"
  >;
  tasks: Pick<TaskFlows, "eraseSessionText"> | undefined;
  hooks: Pick<HookBus, "has" | "run">;
  cleanups: Pick<PluginCleanups, "runForSession">;
  abortRuns(target: SessionTarget): unknown;
  onSessionEnd?(sessionKey: string, reason: "reset" | "delete"): Promise<void>;
  onSessionErased?(sessionKey: string): Promise<void>;
  config: Pick<ConfigService, "current">;
  directories: Directories;
  clock: Clock;
}

export interface SessionLifecycle {
  /**
   * Aborts the running turn, starts a new transcript for the key, and fires `before_reset` and `session_end`. Returns
   * the new entry, or `undefined` if the session does not exist.
   */
  resetSession(params: SessionScope & { reason?: string }): Promise<SessionEntry | undefined>;
  /**
   * Aborts the session's runs, deletes its entry, and fires `session_end`. Returns whether the session was deleted.
   * With `deleteTranscript: true` its transcripts and the text of its tasks are deleted permanently. By default the
   * transcripts are archived, and with `false` they remain readable.
   */
  deleteSession(params: SessionScope & { deleteTranscript?: boolean }): Promise<boolean>;
}

export function createSessionLifecycle({
  sessions,
  tasks,
  hooks,
  cleanups,
  abortRuns,
  onSessionEnd,
  onSessionErased,
  config,
  directories,
  clock,
}: SessionLifecycleDeps): SessionLifecycle {
  // Retention and the SDK delete entries too, so the cleanups follow the store's notification.
  const deletionCleanups = new KeyedQueue();
  sessions.onChange(
    ({ sessionKey, reason }) =>
      reason === "delete" && deletionCleanups.run(sessionKey, () => cleanups.runForSession(sessionKey, reason)),
  );

  function resolveTarget({ sessionKey, storePath, agentId }: SessionScope): SessionTarget {
    return { agentId: resolveAgentId(config.current(), { agentId, sessionKey }), sessionKey, storePath };
  }

  /** A corrupt entry can be reset or deleted. That fires no hook, because the hooks need the entry. */
  const readEntry = (target: SessionTarget): Promise<SessionEntry | "corrupt" | undefined> =>
    sessions
      .get(target)
      .catch((error: unknown) => (errorCode(error) === "SESSION_CORRUPT" ? "corrupt" : Promise.reject(error)));

  /** Reads the transcript while it still exists, and returns the function that fires the hooks with its content. */
  async function prepareEndHooks(
    target: SessionTarget,
    { sessionId, sessionStartedAt }: SessionEntry,
    reason: string,
  ): Promise<() => void> {
    const { agentId, sessionKey } = target;
    const firesBeforeReset = reason !== "deleted" && hooks.has("before_reset");
    if (!firesBeforeReset && !hooks.has("session_end")) return () => {};
    const maxMessages = firesBeforeReset ? MAX_RESET_MESSAGES : 1;
    const { entries } = await sessions.transcripts.readVisibleTail({ ...target, sessionId, maxMessages });
    const context = { agentId, sessionKey, sessionId };

    return () => {
      if (firesBeforeReset) {
        const messages = entries.map(({ message }) => message as Message);
        const workspaceDir = directories.resolveAgentWorkspaceDir(config.current(), agentId);
        void hooks.run("before_reset", { messages, reason }, { ...context, workspaceDir });
      }
      const durationMs = sessionStartedAt && clock.now() - sessionStartedAt;
      const messageCount = entries.at(-1)?.seq ?? 0;
      void hooks.run("session_end", { sessionId, sessionKey, messageCount, reason, durationMs }, context);
    };
  }

  /** Removes what plugins have stored or scheduled for a session that was reset, and runs their cleanups. */
  async function clearPluginState(target: SessionTarget, entry: SessionEntry): Promise<SessionEntry> {
    const sessionKey = normalizeSessionKey(target.sessionKey);
    const update = () => ({ pluginExtensions: undefined, queuedInjections: undefined });
    const hasState = Boolean(entry.pluginExtensions ?? entry.queuedInjections);
    const cleared = hasState ? await sessions.patchSessionEntry({ ...target, update }) : undefined;
    await onSessionEnd?.(sessionKey, "reset");
    await cleanups.runForSession(sessionKey, "reset");
    return cleared ?? entry;
  }

  return {
    async resetSession(params) {
      const target = resolveTarget(params);
      const previous = await readEntry(target);
      if (previous === "corrupt") return sessions.resetSession(target);
      const current = previous && (await sessions.resetSession(target));
      if (!previous || !current) return undefined;
      const isAutomatic = AUTOMATIC_RESET_REASONS.includes(params.reason);
      const entry = isAutomatic ? current : await clearPluginState(target, current);
      const ended = { ...previous, sessionId: current.previousSessionId ?? previous.sessionId };
      const fireHooks = await prepareEndHooks(target, ended, params.reason ?? "reset");
      fireHooks();
      return entry;
    },

    async deleteSession(params) {
      const target = resolveTarget(params);
      const entry = await readEntry(target);
      if (!entry) return false;
      // A queued run would recreate the entry. A locked entry keeps its runs, because `deleteSessionEntry` rejects it.
      if (entry === "corrupt" || entry.modelSelectionLocked !== true) abortRuns(target);
      const fireHooks = entry === "corrupt" ? undefined : await prepareEndHooks(target, entry, "deleted");
      const { deleteTranscript: eraseTranscript } = params;
      const deleted = await sessions.deleteSessionEntry({
        ...target,
        eraseTranscript,
        archiveTranscript: eraseTranscript === undefined,
      });
      if (deleted && eraseTranscript) await tasks?.eraseSessionText(normalizeSessionKey(target.sessionKey));
      if (deleted) await onSessionEnd?.(normalizeSessionKey(target.sessionKey), "delete");
      if (deleted && eraseTranscript) await onSessionErased?.(normalizeSessionKey(target.sessionKey));
      if (deleted) await deletionCleanups.run(normalizeSessionKey(target.sessionKey), async () => {});
      if (deleted) fireHooks?.();
      return deleted;
    },
  };
}
