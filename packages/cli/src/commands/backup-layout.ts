// Maps a host's files to their names in a backup, and back. A name does not depend on the machine's paths:
// `config`, `include/<path from the config's directory>`, `workspace/<agent id>/...` and `state/<directory>/...`.
import { globSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { getDefaultAgentId, listAgents, listIncludedFiles } from "@oc/config";
import type { FileOptions, FileSource } from "@oc/db/backup";
import type { Runtime } from "@oc/runtime";

/** The patterns of the state directory's entries to back up. An agent that is not configured also has a workspace. */
const INCLUDED_STATE_ENTRIES = ["agents", "gateway", "media", "skills", "workspace", "workspace-*"];
/** These are omitted even if a workspace contains the state directory. */
const EXCLUDED_STATE_ENTRIES = ["cache", "gateway/port", "logs", "state", "tmp"];

function resolveWorkspace({ agent, config }: Runtime, agentId: string): string {
  return agent.forPlugin({ id: "backup" }).resolveAgentWorkspaceDir(config.current(), agentId);
}

export function listBackupFiles(runtime: Runtime): Pick<FileOptions, "sources" | "excludedPaths"> {
  const { stateDir, config } = runtime;
  const toIncludeSource = (path: string): FileSource => ({
    name: `include/${relative(dirname(config.path), path).replaceAll(sep, "/")}`,
    path,
  });
  const agentIds = new Set([getDefaultAgentId(config.current()), ...listAgents(config.current()).map(({ id }) => id)]);
  // Longest path first, because the default agent's workspace may contain the others.
  const workspaces = [...agentIds]
    .map((agentId) => ({ name: `workspace/${agentId}`, path: resolveWorkspace(runtime, agentId) }))
    .sort((a, b) => b.path.length - a.path.length);
  const stateEntries = globSync(INCLUDED_STATE_ENTRIES, { cwd: stateDir })
    .map((name) => ({ name: `state/${name}`, path: join(stateDir, name) }))
    .filter(({ path }) => !workspaces.some((workspace) => workspace.path === path));
  return {
    sources: [
      { name: "config", path: config.path },
      ...listIncludedFiles(config.path).map(toIncludeSource),
      ...stateEntries,
      ...workspaces,
    ],
    excludedPaths: EXCLUDED_STATE_ENTRIES.map((name) => join(stateDir, name)),
  };
}

/** Returns the path of `name` if it is the config or one of its includes. */
export function resolveConfigFile(configPath: string, name: string): string | undefined {
  const [kind, ...segments] = name.split("/");
  if (kind === "include") return join(dirname(configPath), ...segments);
  return name === "config" ? configPath : undefined;
}

/** Returns a function that returns the path of a name, if it is in a workspace or the state directory of `runtime`. */
export function createDataFileResolver(runtime: Runtime): (name: string) => string | undefined {
  const workspaces = new Map<string, string>();
  return (name) => {
    const [kind, first = "", ...segments] = name.split("/");
    if (kind === "state") return join(runtime.stateDir, first, ...segments);
    if (kind !== "workspace") return undefined;
    return join(
      workspaces.getOrInsertComputed(first, (agentId) => resolveWorkspace(runtime, agentId)),
      ...segments,
    );
  };
}
