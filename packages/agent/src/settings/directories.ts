import { join } from "node:path";
import { type Config, findAgent, getDefaultAgentId } from "@oc/config";
import { type Env, normalizeAgentId, resolveStateDir, resolveUserPath, trimToUndefined } from "@oc/core";

/** Resolves an agent's directories from the `config` argument. Nothing is created. */
export interface Directories {
  /** Returns the agent's state directory: its `agentDir`, else `<stateDir>/agents/<id>/agent`. */
  resolveAgentDir(config: Config, agentId: string, env?: Env): string;
  /** Returns the agent's `workspace`, else a directory derived from `agents.defaults.workspace` or `stateDir`. */
  resolveAgentWorkspaceDir(config: Config, agentId: string, env?: Env): string;
}

export function createDirectories(stateDir: string, hostEnv: Env): Directories {
  const getStateDir = (env: Env): string => (env === hostEnv || env === process.env ? stateDir : resolveStateDir(env));

  return {
    resolveAgentDir(config, agentId, env = hostEnv) {
      const agentSetting = trimToUndefined(findAgent(config ?? {}, agentId)?.agentDir);
      return resolveUserPath(agentSetting ?? join(getStateDir(env), "agents", normalizeAgentId(agentId), "agent"), env);
    },

    resolveAgentWorkspaceDir(config, agentId, env = hostEnv) {
      const id = normalizeAgentId(agentId);
      const agentSetting = trimToUndefined(findAgent(config ?? {}, id)?.workspace);
      if (agentSetting) return resolveUserPath(agentSetting, env);
      const isDefault = id === getDefaultAgentId(config ?? {});
      const defaultWorkspace =
        trimToUndefined(config?.agents?.defaults?.workspace) ?? trimToUndefined(env.OPENCLAW_WORKSPACE_DIR);
      if (defaultWorkspace) return join(resolveUserPath(defaultWorkspace, env), isDefault ? "" : id);
      return join(getStateDir(env), isDefault ? "workspace" : `workspace-${id}`);
    },
  };
}
