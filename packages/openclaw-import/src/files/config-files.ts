import { existsSync, globSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { listIncludedFiles, parseJson5 } from "@oc/config";
import { type Env, resolveUserPath } from "@oc/core";
import { createConflictError } from "../errors.ts";
import type { Reporter } from "../reporter.ts";
import { createFile } from "./create-file.ts";
import { addMainDmScope, DM_SCOPE_WARNING } from "./dm-scope.ts";
import { isInside } from "./paths.ts";

export const CONFIG_NAME = "openclaw.json";
const DATA_DIRECTORIES = ["workspace", "workspace-*", "skills", "media"];
/** A JSON5 comment, or a string with the `workspace` key before it, if it has that key. */
const TOKEN =
  /\/\/.*|\/\*[\s\S]*?\*\/|((?:"workspace"|'workspace'|\bworkspace)\s*:\s*)?("(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\[\s\S])*')/g;
/** A path below any `.openclaw`, because a directory that was copied from another machine has that machine's paths. */
const DEFAULT_STATE_PATH = /^(?:~|\$\{HOME\}|\/|[a-z]:\\)(?:[^\n]*?[\\/])?\.openclaw[\\/]([^\n]+)$/i;

export interface Locations {
  /** OpenClaw's state directory. */
  directory: string;
  stateDir: string;
  configPath: string;
  env: Env;
}

/** The source's config, its includes and `.env`. */
export interface ConfigFiles {
  /** The paths of the files, relative to the source. The config is last. */
  paths: string[];
  /** The directories to copy, relative to the source. None contains another. */
  dataDirectories: string[];
}

/** Returns the path that a config value names, relative to the source, or `undefined` if it names none in it. */
function toSourcePath(value: string, { directory, env }: Locations): string | undefined {
  if (/^[~/]/.test(value) && isInside(resolveUserPath(value, env), directory))
    return relative(directory, resolveUserPath(value, env)) || undefined;
  const path = DEFAULT_STATE_PATH.exec(value)?.[1]?.replaceAll("\\", "/");
  return path && isInside(resolve(directory, path), directory)
    ? relative(directory, resolve(directory, path))
    : undefined;
}

/** Reads the config's text rather than its values, so that one which oc rejects is still copied for the operator to edit. */
export function listConfigFiles(locations: Locations, reporter: Reporter): ConfigFiles {
  const { directory } = locations;
  const configPath = join(directory, CONFIG_NAME);
  const configPaths = existsSync(configPath) ? [...listIncludedFiles(configPath), configPath] : [];
  const candidates = new Set(globSync(DATA_DIRECTORIES, { cwd: directory }));
  for (const [, workspaceKey, literal] of configPaths.flatMap((path) => [
    ...readFileSync(path, "utf8").matchAll(TOKEN),
  ])) {
    if (!workspaceKey || !literal) continue;
    const value = String(parseJson5(literal));
    const path = toSourcePath(value, locations);
    if (path) candidates.add(path);
    else reporter.warn(`The workspace ${value} is not below ${directory}, so it is not copied: both hosts use it`);
  }
  const isNested = (path: string): boolean =>
    candidates.values().some((other) => other !== path && isInside(path, other));
  return {
    paths: [...globSync(".env", { cwd: directory }), ...configPaths.map((path) => relative(directory, path))],
    dataDirectories: [...candidates].filter((path) => !isNested(path)).sort(),
  };
}

/** Points the paths of copied directories and of agents' state at the target, so that oc never writes to the source. */
function relocatePaths(
  text: string,
  locations: Locations,
  { dataDirectories }: ConfigFiles,
  warnings: Set<string>,
): string {
  return text.replace(TOKEN, (token, workspaceKey = "", literal: string | undefined) => {
    const value = literal === undefined ? "" : String(parseJson5(literal));
    const path = toSourcePath(value, locations);
    if (!path) return token;
    if (["agents", ...dataDirectories].some((copied) => isInside(path, copied)))
      return workspaceKey + JSON.stringify(join(locations.stateDir, path));
    warnings.add(`The config still refers to ${value}, which was not copied`);
    return token;
  });
}

/** Copies the config files that the target lacks, with mode 0600. `usesMainSession` retains OpenClaw's default `dmScope`. */
export async function importConfigFiles(
  locations: Locations,
  files: ConfigFiles,
  reporter: Reporter,
  { isDryRun, usesMainSession }: { isDryRun: boolean; usesMainSession: boolean },
): Promise<void> {
  const { directory, stateDir, configPath } = locations;
  const hasConfig = existsSync(configPath);
  const includedTexts = files.paths
    .filter((path) => path !== CONFIG_NAME && path !== ".env")
    .map((path) => readFileSync(join(directory, path), "utf8"));
  for (const path of files.paths) {
    const isEnvFile = path === ".env";
    const targetPath = path === CONFIG_NAME ? configPath : join(isEnvFile ? stateDir : dirname(configPath), path);
    const warnings = new Set<string>();
    const bytes = readFileSync(join(directory, path));
    const text = isEnvFile ? "" : relocatePaths(bytes.toString(), locations, files, warnings);
    const scopedText = usesMainSession && path === CONFIG_NAME ? addMainDmScope(text, includedTexts) : text;
    if (scopedText !== text) reporter.warn(DM_SCOPE_WARNING);
    const content = isEnvFile ? bytes : Buffer.from(scopedText);
    if (existsSync(targetPath)) {
      if (readFileSync(targetPath).equals(content)) reporter.count("config", "existing");
      else reporter.skipOrRethrow("config", path, createConflictError());
    } else if (hasConfig && !isEnvFile) {
      reporter.skip("config", path, "The target's config does not include it");
    } else {
      if (!isDryRun)
        await createFile(targetPath, (temporaryPath) =>
          writeFile(temporaryPath, content, { mode: 0o600, flush: true }),
        );
      for (const warning of warnings) reporter.warn(warning);
      reporter.count("config", "imported");
    }
  }
}
