import type { Agent } from "@oc/agent";
import { type Config, qualifySession } from "@oc/config";
import { getErrorMessage, KeyedQueue, type MaybePromise, normalizeSessionKey, parseSessionKey } from "@oc/core";
import { SessionError, type Sessions } from "@oc/session-store";
import { createInvalidRequestError } from "../errors.ts";

/** The services behind the agent, chat and session methods. */
export interface ChatServices {
  agent: Agent;
  sessions: Sessions;
}

export interface SessionTarget {
  agentId: string;
  sessionKey: string;
}

export interface SessionTargets {
  /** Expands a short key such as `main` to `agent:<agentId>:main`, unless a session has exactly that key. */
  resolve(key: string, agentId?: string): Promise<SessionTarget>;
  /** Runs `change` if the plugin `pluginId`, if any, may modify the session. Changes to one key run in call order. */
  change<T>(
    selector: { key: string; agentId?: string; pluginId?: string },
    change: (target: SessionTarget) => MaybePromise<T>,
  ): Promise<T>;
}

export function createSessionTargets(sessions: Sessions, config: () => Config): SessionTargets {
  const changes = new KeyedQueue();

  async function resolveTarget(key: string, requestedAgentId?: string): Promise<SessionTarget> {
    const sessionKey = normalizeSessionKey(key);
    if (!sessionKey) throw createInvalidRequestError("The session key is blank");
    const parsedKey = parseSessionKey(sessionKey);
    const qualified = qualifySession(config(), { agentId: requestedAgentId, sessionKey });
    const { agentId } = qualified;
    if (parsedKey && parsedKey.agentId !== agentId)
      throw createInvalidRequestError(`The session ${sessionKey} does not belong to the agent ${agentId}`);
    return !parsedKey && (await sessions.get({ agentId, sessionKey })) ? { agentId, sessionKey } : qualified;
  }

  async function assertOwner(pluginId: string, target: SessionTarget): Promise<void> {
    try {
      await sessions.assertOwner(pluginId, target);
    } catch (error) {
      throw error instanceof SessionError
        ? createInvalidRequestError(getErrorMessage(error), { code: error.code })
        : error;
    }
  }

  return {
    resolve: resolveTarget,
    change: ({ key, agentId, pluginId }, change) =>
      changes.run(key, async () => {
        const target = await resolveTarget(key, agentId);
        if (pluginId) await assertOwner(pluginId, target);
        return change(target);
      }),
  };
}
