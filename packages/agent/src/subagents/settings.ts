import { assertResolved, type Config, findAgent } from "@oc/config";
import type { TurnOptions } from "../run-types.ts";

export interface SubagentSettings extends Pick<TurnOptions, "configuredModel"> {
  thinkLevel?: string;
  timeoutMs?: number;
}

/** Merges the agent's `subagents` over `agents.defaults.subagents`. Throws `CONFIG_UNRESOLVED` for an unresolved model. */
export function resolveSubagentSettings(config: Config, agentId: string): SubagentSettings {
  const sections = [config.agents?.defaults?.subagents, findAgent(config, agentId)?.subagents];
  for (const section of sections) assertResolved(section, "model");
  const { model, thinking, runTimeoutSeconds } = { ...sections[0], ...sections[1] };
  return {
    configuredModel: typeof model === "string" ? { primary: model } : model,
    thinkLevel: thinking,
    timeoutMs: runTimeoutSeconds && runTimeoutSeconds * 1000,
  };
}
