import type { ConfigService } from "@oc/config";
import { BoundedMap, type Listener } from "@oc/core";
import type { SessionEntry, Sessions } from "@oc/session-store";
import type { TranscriptId } from "@oc/transcript-runtime";
import { AgentError } from "../errors.ts";
import { isConversationAccessDenied } from "../settings/conversation-access.ts";
import type { SessionTarget } from "../settings/run-session.ts";

const MAX_CACHED_RUNS = 1000;

/** The fields with which an agent event or a transcript update identifies its session. */
type SessionEvent = Partial<TranscriptId> & { runId?: string };

/**
 * Enforces `plugins.entries.<id>.hooks.allowConversationAccess: false`: such a plugin is restricted to the sessions that
 * it created. The checks throw `CONVERSATION_ACCESS_DENIED`, and read no storage for any other plugin.
 */
export interface ConversationAccess {
  isRestricted(pluginId: string): boolean;
  /** For a registration that receives every conversation, such as a context engine. */
  assertUnrestricted(pluginId: string): void;
  /** Checks the session `target`. One that does not exist passes. */
  assertReadable(pluginId: string, target: SessionTarget): Promise<void>;
  /** Checks every session whose transcript is `id`. A transcript without a session passes only if it is empty. */
  assertTranscriptReadable(pluginId: string, id: TranscriptId): Promise<void>;
  /** The synchronous form, which requires `id.sessionKey`. */
  assertTranscriptReadableSync(pluginId: string, id: TranscriptId): void;
  /** Checks the session of a run, whose model reads the history. A missing one is created as the plugin's. */
  assertRunnable(pluginId: string, target: SessionTarget, sessionId: string | undefined): Promise<void>;
  /** Wraps `listener`, so that it receives only the events of sessions that the plugin may read. */
  filterListener<Event extends SessionEvent>(pluginId: string, listener: Listener<Event>): Listener<Event>;
}

function throwAccessDenied(pluginId: string): never {
  throw new AgentError(
    "CONVERSATION_ACCESS_DENIED",
    `Plugin "${pluginId}" may read only the sessions that it created, because plugins.entries.${pluginId}.hooks.allowConversationAccess is false`,
  );
}

export function createConversationAccess(
  config: Pick<ConfigService, "current">,
  sessions: Sessions,
): ConversationAccess {
  const isRestricted = (pluginId: string): boolean => isConversationAccessDenied(config.current(), pluginId);

  function assertCreator(pluginId: string, entry: SessionEntry | null | undefined): void {
    if (entry && entry.pluginOwnerId !== pluginId) throwAccessDenied(pluginId);
  }

  function isTranscriptOwner(pluginId: string, { sessionKey, sessionId, ...scope }: SessionEvent): boolean {
    const entry = sessionKey ? sessions.getSessionEntry({ ...scope, sessionKey }) : undefined;
    return entry?.pluginOwnerId === pluginId && entry.sessionId === sessionId;
  }

  async function assertTranscriptReadable(pluginId: string, id: TranscriptId): Promise<void> {
    if (!isRestricted(pluginId)) return;
    const { entries } = await sessions.transcripts.readVisibleTail({ ...id, before: undefined, maxMessages: 1 });
    const rows = await sessions.findBySessionId(id);
    if (rows.length === 0 && entries.length > 0) throwAccessDenied(pluginId);
    for (const { entry } of rows) assertCreator(pluginId, entry);
  }

  return {
    isRestricted,
    assertTranscriptReadable,

    assertUnrestricted(pluginId) {
      if (isRestricted(pluginId)) throwAccessDenied(pluginId);
    },

    async assertReadable(pluginId, target) {
      if (isRestricted(pluginId)) assertCreator(pluginId, await sessions.get(target));
    },

    assertTranscriptReadableSync(pluginId, id) {
      if (isRestricted(pluginId) && !isTranscriptOwner(pluginId, id)) throwAccessDenied(pluginId);
    },

    async assertRunnable(pluginId, target, sessionId) {
      if (!isRestricted(pluginId)) return;
      if (sessionId) await assertTranscriptReadable(pluginId, { ...target, sessionId });
      await sessions.patchSessionEntry({
        ...target,
        fallbackEntry: { sessionId: sessionId ?? crypto.randomUUID(), updatedAt: 0, pluginOwnerId: pluginId },
        update: (_, { existingEntry }) => (existingEntry ? null : {}),
      });
      assertCreator(pluginId, await sessions.get(target));
    },

    filterListener(pluginId, listener) {
      // A run emits an event for each streamed token, so its session is read only once.
      const ownershipByRun = new BoundedMap<string, boolean>(MAX_CACHED_RUNS);
      function isReadable({ runId, agentId, sessionKey, sessionId }: SessionEvent): boolean {
        const readOwnership = (): boolean => isTranscriptOwner(pluginId, { agentId, sessionKey, sessionId });
        if (!runId) return readOwnership();
        return ownershipByRun.getOrInsertComputed(
          JSON.stringify([runId, agentId, sessionKey, sessionId]),
          readOwnership,
        );
      }
      return (event) => (!isRestricted(pluginId) || isReadable(event) ? listener(event) : undefined);
    },
  };
}
