import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Config, type ConfigService, getDefaultAgentId } from "@oc/config";
import { type Env, errorCode, resolveUserPath, trimToUndefined } from "@oc/core";
import type { Directories } from "./directories.ts";
import { isOptions } from "./is-options.ts";

export const BOOTSTRAP_FILES = [
  {
    name: "AGENTS.md",
    field: "agentsPath",
    text: "# Working rules\n\nKeep to what was asked. Ask before a step that cannot be undone.\n",
  },
  { name: "SOUL.md", field: "soulPath", text: "# Manner\n\nBe plain and friendly, and say when you do not know.\n" },
  { name: "IDENTITY.md", field: "identityPath", text: "# Identity\n\nThe assistant has no name yet.\n" },
  { name: "USER.md", field: "userPath", text: "# User\n\nNothing is noted about the user yet.\n" },
] as const;

export interface WorkspaceOptions {
  /** Default: the default agent's workspace. */
  dir?: string;
  /** Creates the bootstrap files that are missing. Existing files are never overwritten. */
  ensureBootstrapFiles?: boolean;
  /** Names of bootstrap files not to create. `AGENTS.md` cannot be skipped. */
  skipOptionalBootstrapFiles?: readonly string[];
}

export interface Workspace extends Partial<Record<(typeof BOOTSTRAP_FILES)[number]["field"], string>> {
  dir: string;
  /** Whether the workspace contains `BOOTSTRAP.md`. */
  bootstrapPending: boolean;
}

interface WorkspaceDeps {
  config: Pick<ConfigService, "current">;
  directories: Directories;
  env: Env;
}

/** Implements `ensureAgentWorkspace`. */
export async function ensureWorkspace(deps: WorkspaceDeps, input: WorkspaceOptions | Config = {}): Promise<Workspace> {
  const hasOptions = isOptions<WorkspaceOptions>(input, "dir", "ensureBootstrapFiles", "skipOptionalBootstrapFiles");
  const options: WorkspaceOptions = hasOptions ? input : {};
  const config = hasOptions || Object.keys(input).length === 0 ? deps.config.current() : input;
  const requestedDir =
    trimToUndefined(options.dir) ?? deps.directories.resolveAgentWorkspaceDir(config, getDefaultAgentId(config));
  const dir = resolveUserPath(requestedDir, deps.env);
  await mkdir(dir, { recursive: true });

  const workspace: Workspace = { dir, bootstrapPending: existsSync(join(dir, "BOOTSTRAP.md")) };
  const { skipBootstrap, skipOptionalBootstrapFiles } = config.agents?.defaults ?? {};
  const skippedNames = options.skipOptionalBootstrapFiles ?? skipOptionalBootstrapFiles;
  for (const { name, field, text } of options.ensureBootstrapFiles && !skipBootstrap ? BOOTSTRAP_FILES : []) {
    workspace[field] = join(dir, name);
    if (name !== "AGENTS.md" && skippedNames?.includes(name)) continue;
    await writeFile(join(dir, name), text, { flag: "wx" }).catch((error: unknown) => {
      if (errorCode(error) !== "EEXIST") throw error;
    });
  }
  return workspace;
}
