import { closeSync, existsSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Config, getAgentSetting } from "@oc/config";
import { decodeTextFile, getErrorMessage, type Logger } from "@oc/core";
import { warnOnChange } from "./warn-on-change.ts";
import { BOOTSTRAP_FILES } from "./workspace.ts";

export const MEMORY_FILE = "MEMORY.md";
const DEFAULT_MAX_FILE_CHARS = 20_000;
const DEFAULT_MAX_TOTAL_CHARS = 60_000;
const HEAD_FRACTION = 0.75;
const TRUNCATION_NOTICE = "\n[The middle of this file is omitted.]\n";

interface WorkspaceSession {
  config: Config;
  agentId: string;
  sessionKey: string;
  workspaceDir: string;
}

/** Returns the names of the files that a session receives, in prompt order. */
function listFileNames(sessionKey: string, isGroup: boolean): string[] {
  if (/(?:^|:)subagent:/i.test(sessionKey)) return ["AGENTS.md"];
  const names = BOOTSTRAP_FILES.map(({ name }) => name);
  if (/^(?:agent:[^:]+:)?cron:/i.test(sessionKey)) return names;
  return [...names, "BOOTSTRAP.md", ...(isGroup ? [] : [MEMORY_FILE])];
}

/** Returns the text of `path`. Of a large file it reads only the two ends, each longer than `maxChars`. */
function readTextEnds(path: string, maxChars: number): string {
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  // UTF-8 takes at most 3 bytes per code unit.
  const byteCount = maxChars * 3 + 7;
  if (stats.size <= 2 * byteCount) return decodeTextFile(path, readFileSync(path));
  const head = Buffer.alloc(byteCount);
  const tail = Buffer.alloc(byteCount);
  const descriptor = openSync(path, "r");
  try {
    readSync(descriptor, head, { position: 0 });
    readSync(descriptor, tail, { position: stats.size - byteCount });
  } finally {
    closeSync(descriptor);
  }
  const characterStart = tail.findIndex((byte) => byte >> 6 !== 0b10);
  return decodeTextFile(path, head, { isPrefix: true }) + decodeTextFile(path, tail.subarray(characterStart));
}

function omitMiddle(text: string, maxChars: number): string {
  const headChars = Math.ceil(maxChars * HEAD_FRACTION);
  return (text.slice(0, headChars) + TRUNCATION_NOTICE + text.slice(text.length - maxChars + headChars)).toWellFormed();
}

/** Returns the workspace files as sections of the system prompt. A truncated or unreadable file is logged once. */
export function readWorkspaceFiles(
  { config, agentId, sessionKey, workspaceDir }: WorkspaceSession,
  { isGroup, logger }: { isGroup: boolean; logger: Logger },
): string[] {
  if (!existsSync(workspaceDir)) return [];
  const bootstrapMaxChars = getAgentSetting(config, agentId, "bootstrapMaxChars") ?? DEFAULT_MAX_FILE_CHARS;
  const bootstrapTotalMaxChars = getAgentSetting(config, agentId, "bootstrapTotalMaxChars") ?? DEFAULT_MAX_TOTAL_CHARS;
  let remainingChars = bootstrapTotalMaxChars;
  return listFileNames(sessionKey, isGroup).flatMap((name) => {
    const path = join(workspaceDir, name);
    if (!existsSync(path)) return [];
    try {
      const text = readTextEnds(path, bootstrapMaxChars).trim();
      const charCount = Math.min(text.length, remainingChars, bootstrapMaxChars);
      remainingChars -= charCount;
      const isTruncated = charCount < text.length;
      const truncation = `Truncated ${path} to ${charCount} characters in the system prompt: agents.defaults.bootstrapMaxChars is ${bootstrapMaxChars}, and bootstrapTotalMaxChars is ${bootstrapTotalMaxChars}`;
      warnOnChange(logger, path, isTruncated ? truncation : undefined);
      return charCount > 0 ? `## ${name}\n\n${isTruncated ? omitMiddle(text, charCount) : text}` : [];
    } catch (error) {
      warnOnChange(logger, path, `Omitted ${path} from the system prompt: ${getErrorMessage(error)}`);
      return [];
    }
  });
}
