// Reads the conversation that a session entry belongs to.
import { type getLastRoute, isSendAllowed } from "@oc/channel";
import type { Config } from "@oc/config";
import { getOwnProperty, normalizeId } from "@oc/core";
import { resolveAgentIdFromSessionKey } from "./routing.ts";

type SessionEntry = Parameters<typeof getLastRoute>[0];

export const deliveryContextFromSession = (entry?: SessionEntry): object | undefined => Object(entry?.delivery).context;
export const sessionDeliveryOrigin = (entry?: SessionEntry): object | undefined => Object(entry?.delivery).origin;

export function resolveChannelResetConfig({
  sessionCfg,
  channel,
}: {
  sessionCfg?: { resetByChannel?: Record<string, object> };
  channel?: string;
}): object | undefined {
  return getOwnProperty(sessionCfg?.resetByChannel, normalizeId(channel ?? ""));
}

export function resolveSendPolicy({
  cfg,
  entry,
  sessionKey = "",
  channel,
  chatType = "direct",
}: {
  cfg: Config;
  entry?: { sendPolicy?: string };
  sessionKey?: string;
  channel?: string;
  chatType?: "direct" | "group" | "channel";
}): string {
  return entry?.sendPolicy !== "deny" &&
    isSendAllowed(cfg, { agentId: resolveAgentIdFromSessionKey(sessionKey), sessionKey, channel, chatType })
    ? "allow"
    : "deny";
}
