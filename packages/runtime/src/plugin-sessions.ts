import type { Agent } from "@oc/agent";
import type { PatchParams, SessionApi, SessionEntry, SessionScope, Sessions } from "@oc/session-store";

interface RestrictionDeps {
  sessions: Pick<Sessions, "get">;
  access: Agent["conversationAccess"];
}

/**
 * Returns `api` with the plugin's `allowConversationAccess` applied. A restricted plugin cannot read a session that it
 * did not create, delete it, or write a row that would make that session or its transcript its own.
 */
export function restrictSessionApi<Api extends SessionApi>(
  api: Api,
  { sessions, access }: RestrictionDeps,
  pluginId: string,
): Api {
  async function assertClaimable(
    { agentId, sessionKey, storePath, env }: SessionScope,
    stored: SessionEntry | undefined,
    { pluginOwnerId, sessionId }: Partial<SessionEntry>,
  ): Promise<void> {
    if (pluginOwnerId !== pluginId) return;
    if (stored && stored.pluginOwnerId !== pluginId) access.assertUnrestricted(pluginId);
    if (sessionId && sessionId !== stored?.sessionId)
      await access.assertTranscriptReadable(pluginId, { agentId, sessionKey, storePath, env, sessionId });
  }

  function restrictUpdate<Params extends PatchParams>(params: Params): Params {
    if (!access.isRestricted(pluginId)) return params;
    const update: PatchParams["update"] = async (entry, context) => {
      // Copied first, because the callback may mutate its arguments.
      const base = { ...entry };
      const stored = context.existingEntry && base;
      const patch = await params.update(entry, context);
      if (patch) await assertClaimable(params, stored, { ...base, ...patch });
      return patch;
    };
    return { ...params, update };
  }

  return {
    ...api,
    patchSessionEntry: (params) => api.patchSessionEntry(restrictUpdate(params)),
    updateSessionStoreEntry: (params) => api.updateSessionStoreEntry(restrictUpdate(params)),
    async upsertSessionEntry(params) {
      if (access.isRestricted(pluginId)) await assertClaimable(params, await sessions.get(params), params.entry);
      return api.upsertSessionEntry(params);
    },
    async deleteSessionEntry(params) {
      const stored = access.isRestricted(pluginId) ? await sessions.get(params) : undefined;
      if (stored && stored.pluginOwnerId !== pluginId) access.assertUnrestricted(pluginId);
      return api.deleteSessionEntry(params);
    },
    loadTranscriptEventsSync(id) {
      access.assertTranscriptReadableSync(pluginId, id);
      return api.loadTranscriptEventsSync(id);
    },
  };
}
