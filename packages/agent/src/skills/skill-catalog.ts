import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Config, findAgent, findUnresolved } from "@oc/config";
import { BoundedMap, type Env, isPathInside, type Logger, resolveUserPath } from "@oc/core";
import { createRegistrationError } from "../errors.ts";
import type { Directories } from "../settings/directories.ts";
import { warnOnChange } from "../settings/warn-on-change.ts";
import { getFileVersion } from "./files.ts";
import { createEligibilityCheck } from "./requirements.ts";
import { SkillSource } from "./skill-source.ts";
import type { Skill, SkillQuery } from "./types.ts";

/** Bounds the file watchers of a host whose runs use many workspaces. */
const MAX_CACHED_SOURCES = 256;

interface SkillCatalogDeps {
  stateDir: string;
  directories: Pick<Directories, "resolveAgentWorkspaceDir">;
  env: Env;
  logger: Logger;
}

/** Returns the agent's `skills`, else the default list. An unresolved list allows none. */
function resolveAllowList(config: Config, agentId: string): readonly string[] | undefined {
  for (const section of [findAgent(config, agentId), config.agents?.defaults]) {
    if (section?.skills) return section.skills;
    if (findUnresolved(section, "skills")) return [];
  }
  return undefined;
}

/** Finds the skills that a turn may use. Nothing is read before the first call of `list`. */
export class SkillCatalog {
  readonly #deps: SkillCatalogDeps;
  readonly #sources = new Map<string, SkillSource>();
  /** By workspace. */
  readonly #defaultRoots = new BoundedMap<string, string[]>(MAX_CACHED_SOURCES);
  readonly #pluginDirectories = new Set<{ path: string }>();
  readonly #createEligibilityCheck: ReturnType<typeof createEligibilityCheck>;
  #isClosed = false;

  constructor(deps: SkillCatalogDeps) {
    this.#deps = deps;
    this.#createEligibilityCheck = createEligibilityCheck(deps.env);
  }

  /**
   * Adds an entry of a manifest's `skills`, and returns the function that removes it. Throws
   * `AGENT_REGISTRATION_INVALID` unless `relativePath` exists inside `rootDir`.
   */
  addPluginDirectory(rootDir: string, relativePath: string): () => void {
    const requested = resolve(rootDir, relativePath);
    const path = getFileVersion(requested) && realpathSync(requested);
    if (!path || !isPathInside(realpathSync(rootDir), path))
      throw createRegistrationError(`"${relativePath}" is not a directory inside ${rootDir}`);
    const entry = { path };
    this.#pluginDirectories.add(entry);
    return () => void this.#pluginDirectories.delete(entry);
  }

  /** Returns the allowed skills whose requirements are met, in descending precedence of their sources. */
  async list(query: SkillQuery): Promise<Skill[]> {
    const { config, agentId, skillFilter } = query;
    const allowLists = [resolveAllowList(config, agentId), skillFilter].flatMap((list) => (list ? new Set(list) : []));
    if (allowLists.some(({ size }) => size === 0)) return [];
    const roots = this.#listRoots(query);
    if (roots.length === 0) return [];
    // The event loop polls between two check phases, which delivers the watch events of all completed writes.
    await setImmediate();
    await setImmediate();
    if (this.#isClosed) return [];

    const skills = new Map<string, Skill>();
    for (const { path, version } of roots)
      for (const skill of this.#openSource(path).list(version)) skills.getOrInsert(skill.name, skill);
    const isEligible = this.#createEligibilityCheck(config);
    return [...skills.values()].filter(
      (skill) => allowLists.every((list) => list.has(skill.name)) && isEligible(skill),
    );
  }

  close(): void {
    this.#isClosed = true;
    for (const source of this.#sources.values()) source.close();
    this.#sources.clear();
  }

  /** Returns the source directories that exist, in descending precedence. */
  #listRoots({ config, agentId, workspaceDir }: SkillQuery): { path: string; version: string }[] {
    const { stateDir, directories, env, logger } = this.#deps;
    const workspace = workspaceDir ?? directories.resolveAgentWorkspaceDir(config, agentId);
    const extraDirs = (config.skills?.load?.extraDirs ?? []).map((path) => resolveUserPath(path, env, stateDir));
    const paths = [
      ...this.#defaultRoots.getOrInsertComputed(workspace, () => [
        join(workspace, "skills"),
        join(workspace, ".agents/skills"),
        resolveUserPath("~/.agents/skills", env),
        join(stateDir, "skills"),
      ]),
      ...extraDirs,
      ...Array.from(this.#pluginDirectories, ({ path }) => path),
    ];
    return paths.flatMap((path) => {
      const version = getFileVersion(path);
      if (extraDirs.includes(path))
        warnOnChange(logger, path, version ? undefined : `Skipped ${path} in skills.load.extraDirs: it does not exist`);
      return version ? { path, version } : [];
    });
  }

  #openSource(path: string): SkillSource {
    const source = this.#sources.get(path) ?? new SkillSource(path, this.#deps.logger);
    this.#sources.delete(path);
    this.#sources.set(path, source);
    for (const [oldestPath, oldest] of this.#sources) {
      if (this.#sources.size <= MAX_CACHED_SOURCES) break;
      oldest.close();
      this.#sources.delete(oldestPath);
    }
    return source;
  }
}
