import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { type Env, isPathInside, resolveUserPath } from "@oc/core";
import { AgentError } from "../errors.ts";
import { MEMORY_FILE } from "../settings/workspace-files.ts";
import type { Tool } from "../tools/types.ts";
import { readTextFile } from "./files.ts";
import type { Skill } from "./types.ts";

const MAX_FILE_BYTES = 4 * 1024 * 1024;

const PARAMETERS = {
  type: "object",
  properties: {
    path: { type: "string", description: "The absolute path of the file" },
    offset: { type: "integer", minimum: 0, description: "The first line to return, counted from 1" },
    limit: { type: "integer", minimum: 1, description: "The maximum number of lines" },
  },
  required: ["path"],
};

interface ReadArguments {
  path: string;
  offset?: number;
  limit?: number;
}

const findRealPath = (path: string): Promise<string | undefined> => realpath(path).catch(() => undefined);

function selectLines(text: string, { offset, limit = Infinity }: ReadArguments): string {
  const lines = text.split(/(?<=\n)/);
  const start = (offset || 1) - 1;
  if (start >= lines.length)
    throw new AgentError("AGENT_INVALID_INPUT", `offset is ${offset}, and the file has ${lines.length} lines`);
  return lines.slice(start, start + limit).join("");
}

/** Creates the `read` tool, which is confined by real path to the directories of `skills`. */
export function createReadTool(skills: readonly Skill[], workspaceDir: string, env: Env): Tool<ReadArguments> {
  async function isReadable(path: string): Promise<boolean> {
    if (!skills.some((skill) => skill.path === path || isPathInside(skill.directory, path))) return false;
    // A skill's directory may contain the workspace, and group sessions have this tool too.
    return path !== (await findRealPath(join(workspaceDir, MEMORY_FILE)));
  }

  return {
    name: "read",
    description: "Reads a text file of a skill: its SKILL.md, or another file in its directory.",
    parameters: PARAMETERS,
    async execute(_toolCallId, args) {
      const path = await findRealPath(resolveUserPath(args.path, env, workspaceDir));
      // One message for both causes, so that it does not reveal which other files exist.
      if (!path || !(await isReadable(path)))
        throw new AgentError("AGENT_INVALID_INPUT", `path "${args.path}" is not a file of an available skill`);
      return { content: [{ type: "text", text: selectLines(readTextFile(path, MAX_FILE_BYTES), args) }] };
    },
  };
}
