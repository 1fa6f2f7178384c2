import { type Config, resolveAgentId } from "@oc/config";
import { formatSessionKey, normalizeAgentId, normalizeSessionKey, trimToUndefined } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import { AgentError, requireNonEmptyString } from "../errors.ts";
import type { HostRunParams, TurnOptions } from "../run-types.ts";
import type { SessionTarget } from "../settings/run-session.ts";

/** Validates `params` and returns their session. `sessionKey` is `""` if it must be looked up by `sessionId`. */
export function resolveRunTarget(config: Config, params: HostRunParams, options: TurnOptions): SessionTarget {
  if (typeof params.prompt !== "string") throw new AgentError("AGENT_INVALID_INPUT", "prompt must be a string");
  const { sessionTarget } = params;
  const sessionKey = normalizeSessionKey(
    trimToUndefined(params.sessionKey) ?? trimToUndefined(sessionTarget?.sessionKey) ?? "",
  );
  if (!sessionKey || params.sessionId !== undefined) requireNonEmptyString("sessionId", params.sessionId);
  const agentId = resolveAgentId(config, { agentId: params.agentId ?? sessionTarget?.agentId, sessionKey });
  return { agentId, sessionKey, storePath: sessionTarget?.storePath ?? options.storePath };
}

/** Returns the key of the entry with `sessionId`, or the key for a new entry. */
export async function findSessionKey(
  sessions: Sessions,
  { agentId, storePath }: SessionTarget,
  sessionId: string,
): Promise<string> {
  const [match] = await sessions.findBySessionId({ agentId, storePath, sessionId });
  return match?.sessionKey ?? formatSessionKey({ agentId, rest: sessionId });
}

/** Rejects unless `pluginId` may run the session and `params.sessionTarget`, if set, matches it exactly. */
export async function authorizeRun(
  sessions: Sessions,
  target: SessionTarget,
  params: HostRunParams,
  { pluginId }: TurnOptions,
): Promise<void> {
  const { sessionTarget, sessionId } = params;
  // A delegate must pass `agentId` explicitly, so the default agent is not filled in with a `sessionTarget`.
  if (pluginId)
    await sessions.authorizeRun(pluginId, { ...params, ...target, ...(sessionTarget && { agentId: params.agentId }) });
  if (!sessionTarget) return;
  const matches =
    sessionTarget.sessionId === sessionId &&
    normalizeAgentId(sessionTarget.agentId) === target.agentId &&
    normalizeSessionKey(sessionTarget.sessionKey ?? "") === target.sessionKey &&
    (await sessions.get(target))?.sessionId === sessionId;
  if (matches) return;
  const message = `sessionTarget must match the agentId, sessionKey and sessionId of the run and of the stored entry "${target.sessionKey}"`;
  throw new AgentError("AGENT_TARGET_MISMATCH", message);
}
