import { type Config, findAgent } from "@oc/config";

const DEFAULT_TIMEOUT_SECONDS = 600;

interface ToolSettings {
  /** For a tool without its own `timeoutMs`. 0 is unlimited. */
  timeoutMs: number;
  detectsLoops: boolean;
}

/** Reads each setting from the agent's `tools`, else from the top-level `tools`. */
export function resolveToolSettings({ config, agentId }: { config: Config; agentId: string }): ToolSettings {
  const agentTools = findAgent(config, agentId)?.tools;
  return {
    timeoutMs: (agentTools?.timeoutSeconds ?? config.tools?.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    detectsLoops: agentTools?.loopDetection?.enabled ?? config.tools?.loopDetection?.enabled ?? true,
  };
}
