// An agent's settings, as channels read them.

import { readSetting } from "@oc/channel";
import { type Config, findAgent, getDefaultAgentId, listAgentIds } from "@oc/config";
import { normalizeAgentId, parseSessionKey, trimToUndefined } from "@oc/core";

export { findAgent as resolveAgentConfig, getDefaultAgentId as resolveDefaultAgentId, listAgentIds };

export function resolveSessionAgentIdStrict({
  config = {},
  sessionKey = "",
  agentId,
  fallbackAgentId,
}: {
  config?: Config;
  sessionKey?: string;
  agentId?: string;
  fallbackAgentId?: string;
}): string {
  return normalizeAgentId(
    agentId ?? parseSessionKey(sessionKey)?.agentId ?? fallbackAgentId ?? getDefaultAgentId(config),
  );
}

export function resolveIdentityNamePrefix(cfg: Config, agentId: string): string | undefined {
  const name = trimToUndefined(findAgent(cfg, agentId)?.identity?.name);
  return name && `[${name}]`;
}

/** Returns the account's emoji, else the channel's, else that of `messages`, else the agent's. `""` disables the reaction. */
export function resolveAckReaction(
  cfg: Config,
  agentId: string,
  ref?: { channel?: string; accountId?: string },
): string {
  const configured = readSetting({ ...ref, cfg }, (section) => section.ackReaction) ?? cfg.messages?.ackReaction;
  return String(configured ?? findAgent(cfg, agentId)?.identity?.emoji ?? "👀").trim();
}

export function resolveDefaultModelForAgent({ cfg, agentId }: { cfg: Config; agentId?: string }): {
  provider: string;
  model: string;
} {
  const setting = (agentId && findAgent(cfg, agentId)?.model) || cfg.agents?.defaults?.model;
  const [provider = "", ...model] = ((typeof setting === "string" ? setting : setting?.primary) ?? "").split("/");
  return { provider, model: model.join("/") };
}
