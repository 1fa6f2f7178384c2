import { type FSWatcher, watch } from "node:fs";
import type { Logger } from "@oc/core";
import { getFileVersion } from "./files.ts";
import { parseSkill } from "./parse-skill.ts";
import { scanSkills } from "./scan-skills.ts";
import type { Skill, SkillMetadata } from "./types.ts";

/** A network file system reports no event for another machine's write, so versions are also compared this often. */
const VERIFY_INTERVAL_MS = 1000;

/**
 * Caches the skills of one directory. On Linux, inotify queues an event before the write returns, so a turn needs no
 * system call per skill. Elsewhere events are delayed, and each turn compares the version of every file.
 */
export class SkillSource {
  readonly #directory: string;
  readonly #logger: Logger;
  readonly #versions = new Map<string, string | undefined>();
  #watchers: FSWatcher[] = [];
  #skills: readonly Skill[] = [];
  /** The last scan's results of `parseSkill`, by the hash of its arguments. Parsing is most of a scan's time. */
  #metadataByHash = new Map<string, SkillMetadata>();
  #warnings = new Set<string>();
  #rootVersion: string | undefined;
  #isWatched = false;
  #hasChanged = false;
  #verifiedAt = 0;

  constructor(directory: string, logger: Logger) {
    this.#directory = directory;
    this.#logger = logger;
  }

  /** Returns the skills. `rootVersion` is the directory's current version. Let pending watch events run first. */
  list(rootVersion: string): readonly Skill[] {
    if (this.#hasChanged || rootVersion !== this.#rootVersion || this.#hasOutdatedVersion()) {
      this.#rootVersion = rootVersion;
      this.#rescanSkills();
    }
    return this.#skills;
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }

  #hasOutdatedVersion(): boolean {
    const now = performance.now();
    if (this.#isWatched && now - this.#verifiedAt < VERIFY_INTERVAL_MS) return false;
    this.#verifiedAt = now;
    return this.#versions.entries().some(([path, version]) => getFileVersion(path) !== version);
  }

  #rescanSkills(): void {
    this.close();
    this.#versions.clear();
    this.#hasChanged = false;
    this.#isWatched = process.platform === "linux";
    const previousMetadata = this.#metadataByHash;
    this.#metadataByHash = new Map();
    const { skills, warnings } = scanSkills(this.#directory, {
      onVisit: (path) => this.#trackPath(path),
      parse: (text, defaultName) => {
        const key = process.getBuiltinModule("node:crypto").hash("sha256", `${defaultName}/${text}`, "base64");
        return this.#metadataByHash.getOrInsert(key, previousMetadata.get(key) ?? parseSkill(text, defaultName));
      },
    });
    for (const warning of warnings) if (!this.#warnings.has(warning)) this.#logger.warn(warning);
    this.#warnings = new Set(warnings);
    this.#skills = skills;
    this.#verifiedAt = performance.now();
  }

  #trackPath(path: string): void {
    this.#versions.set(path, getFileVersion(path));
    if (!this.#isWatched) return;
    const markChanged = (): void => {
      this.#hasChanged = true;
    };
    try {
      const watcher = watch(path, { persistent: false }, (event, name) => {
        // A write to one of a skill's other files, such as a log, changes no skill.
        if (event === "rename" || /\.md$/i.test(name ?? ".md")) markChanged();
      });
      this.#watchers.push(watcher.on("error", markChanged));
    } catch {
      // For example, the user's inotify limit is reached. Versions are then compared at every turn.
      this.#isWatched = false;
    }
  }
}
