import { normalizeId } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { HookBus } from "../hooks/hook-bus.ts";
import type { ChatRoute, SubagentHookContext } from "../hooks/types.ts";
import type { SessionTarget } from "../settings/run-session.ts";

export interface SubagentRouteDeps {
  sessions: Pick<Sessions, "get">;
  hooks: Pick<HookBus, "has" | "run">;
}

/** Returns the last route of the session that started a subagent, if it has one and it can be read. */
export async function findRequesterRoute(
  sessions: SubagentRouteDeps["sessions"],
  requester: SessionTarget,
): Promise<Partial<ChatRoute> | undefined> {
  const entry = await sessions.get(requester).catch(() => undefined);
  return entry?.delivery?.context;
}

/** Returns the route that a `subagent_delivery_target` hook selects for the reply of a subagent. */
export async function resolveDeliveryRoute(
  { sessions, hooks }: SubagentRouteDeps,
  { runId, childSessionKey }: SubagentHookContext,
  requester: SessionTarget,
): Promise<ChatRoute | undefined> {
  if (!hooks.has("subagent_delivery_target")) return undefined;
  const keys = { childSessionKey, requesterSessionKey: requester.sessionKey };
  const requesterOrigin = await findRequesterRoute(sessions, requester);
  const event = {
    ...keys,
    requesterOrigin,
    childRunId: runId,
    spawnMode: "run",
    expectsCompletionMessage: true,
  } as const;
  const { origin } = (await hooks.run("subagent_delivery_target", event, { ...keys, runId })) ?? {};
  if (!origin) return undefined;
  return {
    channel: normalizeId(origin.channel),
    to: origin.to,
    accountId: origin.accountId,
    threadId: origin.threadId,
  };
}
