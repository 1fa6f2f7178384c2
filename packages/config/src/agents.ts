import { formatSessionKey, normalizeAgentId, normalizeSessionKey, parseSessionKey, trimToUndefined } from "@oc/core";
import type { AgentConfig, InheritedKey } from "./schema/agents.ts";
import type { Config } from "./schema/root.ts";

interface SessionSelector {
  agentId: string;
  sessionKey: string;
}

/** Returns each agent with its id as written. The objects are the snapshot's, so `findUnresolved` works on them. */
function listAgentEntries({ agents }: Config): [string | undefined, AgentConfig][] {
  return agents?.entries ? Object.entries(agents.entries) : (agents?.list ?? []).map((agent) => [agent.id, agent]);
}

/** Returns the configured agents, each with its normalized id. */
export function listAgents(config: Config): (AgentConfig & { id: string })[] {
  return listAgentEntries(config).map(([id, agent]) => ({ ...agent, id: normalizeAgentId(id) }));
}

/** Returns the id of the agent marked `default`, else of `systemAgent`, else of the first agent, else `main`. */
export function getDefaultAgentId(config: Config): string {
  const entries = listAgentEntries(config);
  const systemAgentId = config.agents?.defaults?.systemAgent?.agentId;
  const isSystemAgent = (id?: string) => systemAgentId && normalizeAgentId(id) === normalizeAgentId(systemAgentId);
  const entry = entries.find(([, agent]) => agent.default) ?? entries.find(([id]) => isSystemAgent(id)) ?? entries[0];
  return normalizeAgentId(entry?.[0]);
}

/** Returns the distinct ids of the configured agents, or only the default id if there are none. */
export function listAgentIds(config: Config): string[] {
  return [...new Set([...listAgents(config).map(({ id }) => id), getDefaultAgentId(config)])];
}

/** Whether `agentId` is configured. Without a list of agents, every id is valid. */
export function isValidAgentId(config: Config, agentId: string): boolean {
  return listAgentEntries(config).length === 0 || findAgent(config, agentId) !== undefined;
}

/** Returns the config of the agent `agentId`, or `undefined` if it has no entry. */
export function findAgent(config: Config, agentId: string): AgentConfig | undefined {
  const normalizedId = normalizeAgentId(agentId);
  return listAgentEntries(config).find(([id]) => normalizeAgentId(id) === normalizedId)?.[1];
}

/** Returns the agent's value of `key`, else that of `agents.defaults`. */
export function getAgentSetting<Key extends InheritedKey>(config: Config, agentId: string, key: Key): AgentConfig[Key] {
  const defaults: Pick<AgentConfig, InheritedKey> | undefined = config.agents?.defaults;
  return findAgent(config, agentId)?.[key] ?? defaults?.[key];
}

/** Returns `agentId`, else the agent in `sessionKey`, else the default agent. */
export function resolveAgentId(config: Config, { agentId, sessionKey = "" }: Partial<SessionSelector>): string {
  const fromKey = parseSessionKey(normalizeSessionKey(sessionKey))?.agentId;
  return normalizeAgentId(trimToUndefined(agentId) ?? fromKey ?? getDefaultAgentId(config));
}

/** Returns the part after `agent:<id>:` in the key of an agent's main session. Default `main`. */
export function getMainKey({ session }: Config): string {
  return trimToUndefined(session?.mainKey) ?? "main";
}

/** Expands a short key such as `main` or `task-1` to the agent's full key. No key selects its main session. */
export function qualifySession(config: Config, selector: Partial<SessionSelector>): SessionSelector {
  const agentId = resolveAgentId(config, selector);
  const shortKey = normalizeSessionKey(trimToUndefined(selector.sessionKey) ?? "main");
  const key = shortKey === "main" ? getMainKey(config) : shortKey;
  const isQualified = parseSessionKey(key) !== undefined || key === "global";
  return { agentId, sessionKey: isQualified ? key : formatSessionKey({ agentId, rest: key }) };
}
