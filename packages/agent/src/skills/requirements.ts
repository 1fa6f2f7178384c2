import { accessSync, constants, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Config, findUnresolved } from "@oc/config";
import { type Env, getOwnProperty, isRecord, lazy } from "@oc/core";
import { getFileVersion } from "./files.ts";
import type { Skill } from "./types.ts";

/** `chmod` does not change the version of a directory, so lookups also expire. */
const LOOKUP_TTL_MS = 5000;

function isExecutable(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function isConfigTruthy(config: Config, path: string): boolean {
  const getChild = (parent: unknown, key: string): unknown => (isRecord(parent) ? getOwnProperty(parent, key) : false);
  return Boolean(path.split(".").reduce(getChild, config));
}

/** Creates the factory of one turn's predicate for whether a skill is enabled and its requirements are met. */
export function createEligibilityCheck(env: Env): (config: Config) => (skill: Skill) => boolean {
  let cache = { version: "", lookups: new Map<string, boolean>() };

  /** Lookups are reused until a directory of `PATH` changes. */
  function createExecutableLookup(): (name: string) => boolean {
    const directories = (env.PATH ?? "").split(delimiter).filter(Boolean);
    const version = [Math.floor(performance.now() / LOOKUP_TTL_MS), ...directories.map(getFileVersion)].join();
    if (cache.version !== version) cache = { version, lookups: new Map() };
    const extensions = ["", ...(env.PATHEXT?.split(delimiter) ?? [])];
    const isOnPath = (name: string): boolean =>
      directories.some((directory) => extensions.some((extension) => isExecutable(join(directory, name + extension))));
    return (name) => cache.lookups.getOrInsertComputed(name, isOnPath);
  }

  return (config) => {
    const getLookup = lazy(createExecutableLookup);
    const hasExecutable = (name: string): boolean => getLookup()(name);
    const entries = config.skills?.entries;
    return ({ name, requirements: { os, env: variables, bins, anyBins, config: paths } }) => {
      const entry = getOwnProperty(entries, name);
      return (
        (entry?.enabled ?? !(entries && findUnresolved(entries, [name, "enabled"]))) &&
        (os.length === 0 || os.includes(process.platform)) &&
        variables.every((variable) => getOwnProperty(env, variable) || getOwnProperty(entry?.env, variable)) &&
        paths.every((path) => isConfigTruthy(config, path)) &&
        bins.every(hasExecutable) &&
        (anyBins.length === 0 || anyBins.some(hasExecutable))
      );
    };
  };
}
