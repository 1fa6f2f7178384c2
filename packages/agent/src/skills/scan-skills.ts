import { readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { getErrorMessage, isPathInside } from "@oc/core";
import { readTextFile } from "./files.ts";
import type { parseSkill } from "./parse-skill.ts";
import type { Skill } from "./types.ts";

const MAX_DEPTH = 6;
const MAX_DIRECTORIES = 5000;
const MAX_SKILL_BYTES = 256_000;

interface ScanResult {
  skills: Skill[];
  warnings: string[];
}

interface ScanCallbacks {
  /** Called with each directory and file before it is read. */
  onVisit(path: string): void;
  parse: typeof parseSkill;
}

/** Finds the skills at or below `source`. */
export function scanSkills(source: string, { onVisit, parse }: ScanCallbacks): ScanResult {
  const skills = new Map<string, Skill>();
  const warnings: string[] = [];
  const visited = new Set<string>();
  let root: string | undefined;

  /** Calls `read` with the real path of `path`. A failure skips only that path. */
  function visitPath(path: string, read: (realPath: string) => void): void {
    try {
      const realPath = realpathSync.native(path);
      root ??= realPath;
      if (!isPathInside(root, realPath)) throw new Error(`it is a symbolic link to a path outside ${source}`);
      read(realPath);
    } catch (error) {
      warnings.push(`Skipped the skill at ${path}: ${getErrorMessage(error)}`);
    }
  }

  function addSkill(directory: string, path: string): void {
    onVisit(path);
    const metadata = parse(readTextFile(path, MAX_SKILL_BYTES), basename(directory));
    const existing = skills.get(metadata.name);
    if (existing) throw new Error(`${existing.path} has the same name, "${metadata.name}"`);
    skills.set(metadata.name, { ...metadata, path, directory });
  }

  function scanDirectory(directory: string, depth: number): void {
    if (visited.has(directory) || !statSync(directory).isDirectory()) return;
    if (visited.add(directory).size > MAX_DIRECTORIES) return;
    onVisit(directory);
    const entries = readdirSync(directory, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    const skillFile = entries.find(({ name }) => name.toLowerCase() === "skill.md");
    if (skillFile) visitPath(join(directory, skillFile.name), (path) => addSkill(directory, path));
    if (skillFile || depth === MAX_DEPTH) return;
    for (const entry of entries) {
      if (entry.isFile() || entry.name.startsWith(".") || entry.name === "node_modules") continue;
      visitPath(join(directory, entry.name), (path) => scanDirectory(path, depth + 1));
    }
  }

  visitPath(source, (path) => scanDirectory(path, 0));
  if (visited.size > MAX_DIRECTORIES)
    warnings.push(`Searched only the first ${MAX_DIRECTORIES} directories of ${source} for skills`);
  return { skills: [...skills.values()], warnings };
}
