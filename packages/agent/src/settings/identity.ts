import { type AgentConfig, type Config, findAgent, getDefaultAgentId } from "@oc/config";

/** Returns the `identity` in the config of `agentId`, which defaults to the default agent. */
export function resolveAgentIdentity(config: Config, agentId?: string): AgentConfig["identity"] {
  return findAgent(config, agentId ?? getDefaultAgentId(config))?.identity;
}
