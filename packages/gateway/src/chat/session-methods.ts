import { type Config, getDefaultAgentId, getMainKey, listAgentIds } from "@oc/config";
import { errorCode, getErrorMessage, InputError } from "@oc/core";
import * as v from "valibot";
import { defineMethod, type Method } from "../dispatcher.ts";
import { createInvalidRequestError } from "../errors.ts";
import { nonEmptyString, nonNegativeInteger, optionalString } from "../protocol.ts";
import type { ChatServices, SessionTargets } from "./session-targets.ts";

const DEFAULT_HISTORY_LIMIT = 200;

const listParams = v.object({ agentId: optionalString, limit: v.optional(nonNegativeInteger) });
const historyParams = v.object({
  sessionKey: nonEmptyString,
  agentId: optionalString,
  limit: v.optional(nonNegativeInteger, DEFAULT_HISTORY_LIMIT),
});
const compactParams = v.object({ key: nonEmptyString, agentId: optionalString });
const keyParams = v.object({ key: nonEmptyString, agentId: optionalString, deleteTranscript: v.optional(v.boolean()) });
const pluginPatchParams = v.object({
  key: nonEmptyString,
  agentId: optionalString,
  pluginId: nonEmptyString,
  namespace: nonEmptyString,
  value: v.optional(v.unknown()),
  unset: v.optional(v.boolean()),
});

/** Creates the methods `agents.list`, `chat.history` and `sessions.*`. */
export function createSessionMethods(
  { agent, sessions }: ChatServices,
  targets: SessionTargets,
  config: () => Config,
): Record<string, Method> {
  return {
    "agents.list": defineMethod("operator.read", v.object({}), () => ({
      defaultId: getDefaultAgentId(config()),
      mainKey: getMainKey(config()),
      agents: listAgentIds(config()).map((id) => ({ id })),
    })),

    "sessions.list": defineMethod("operator.read", listParams, async ({ agentId, limit }, { client }) => {
      const isRestricted = client.pluginId !== undefined && agent.conversationAccess.isRestricted(client.pluginId);
      const newest = await sessions.listNewest(agentId ? [agentId] : listAgentIds(config()), limit);
      const rows = newest.map(({ sessionKey: key, entry }) => {
        const { sessionId, updatedAt, label } = entry;
        const pluginExtensions = isRestricted ? [] : agent.sessionExtensions.project(key, entry);
        return { key, sessionId, updatedAt, label, ...(pluginExtensions.length > 0 && { pluginExtensions }) };
      });
      return { count: rows.length, sessions: rows };
    }),

    "chat.history": defineMethod("operator.read", historyParams, async ({ sessionKey, agentId, limit }, { client }) => {
      const target = await targets.resolve(sessionKey, agentId);
      if (client.pluginId) await agent.conversationAccess.assertReadable(client.pluginId, target);
      const sessionId = (await sessions.get(target))?.sessionId;
      return { sessionKey, sessionId, messages: await agent.readMessages({ ...target, limit }) };
    }),

    "sessions.delete": defineMethod("operator.admin", keyParams, ({ deleteTranscript, ...selector }, { client }) =>
      targets.change({ ...selector, pluginId: client.pluginId }, async (target) => {
        return {
          ok: true,
          key: target.sessionKey,
          deleted: await agent.deleteSession({ ...target, deleteTranscript }),
        };
      }),
    ),

    "sessions.pluginPatch": defineMethod("operator.admin", pluginPatchParams, (params, { client }) => {
      const { key, agentId, value, unset = false } = params;
      if (unset === (value !== undefined)) throw createInvalidRequestError("Pass either value or unset: true");
      return targets.change({ key, agentId, pluginId: client.pluginId }, async (target) => {
        await agent.sessionExtensions.setState(target, params, value).catch((error: unknown) => {
          const isInvalid = error instanceof InputError || errorCode(error) === "AGENT_INVALID_INPUT";
          throw isInvalid ? createInvalidRequestError(getErrorMessage(error)) : error;
        });
        return { ok: true, key: target.sessionKey, value };
      });
    }),

    // A compaction waits for the session's turns, so it is not queued with the changes: a reset must be able to abort it.
    "sessions.compact": defineMethod("operator.admin", compactParams, async (selector, { client: { pluginId } }) => {
      const target = await targets.change({ ...selector, pluginId }, (resolved) => resolved);
      if (pluginId) await agent.conversationAccess.assertReadable(pluginId, target);
      return { ...(await agent.compactSession(target)), key: target.sessionKey };
    }),

    "sessions.reset": defineMethod("operator.admin", keyParams, (selector, { client }) =>
      targets.change({ ...selector, pluginId: client.pluginId }, async (target) => {
        return { ok: true, key: target.sessionKey, entry: await agent.resetSession(target) };
      }),
    ),
  };
}
