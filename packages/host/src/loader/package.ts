import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { findShapeError, parseJson5 } from "@oc/config";
import { getErrorMessage } from "@oc/core";
import { PACKAGE_NAMES } from "@oc/openclaw-compat";
import * as v from "valibot";
import { PluginError } from "../errors.ts";

const optionalString = v.optional(v.string());
const optionalStrings = v.optional(v.array(v.string()));

const manifestSchema = v.object({
  id: v.pipe(v.string(), v.nonEmpty("a non-empty string")),
  configSchema: v.record(v.string(), v.unknown()),
  name: optionalString,
  description: optionalString,
  providerAuthAliases: v.optional(v.record(v.string(), v.unknown())),
  setup: v.optional(
    v.object({
      providers: v.optional(v.array(v.object({ id: optionalString, envVars: v.optional(v.array(v.string())) }))),
    }),
  ),
  version: optionalString,
  kind: v.optional(v.union([v.string(), v.array(v.string())])),
  contracts: v.optional(
    v.object({
      tools: optionalStrings,
      trustedToolPolicies: optionalStrings,
      agentToolResultMiddleware: optionalStrings,
    }),
  ),
  skills: optionalStrings,
});

const pluginBlockSchema = v.optional(
  v.object({
    extensions: optionalStrings,
    runtimeExtensions: optionalStrings,
    compat: v.optional(v.object({ pluginApi: optionalString })),
    install: v.optional(v.object({ minHostVersion: optionalString })),
  }),
);

const packageSchema = v.object({
  version: optionalString,
  peerDependencies: v.optional(v.record(v.string(), v.unknown())),
  openclaw: pluginBlockSchema,
  clawdbot: pluginBlockSchema,
  moltbot: pluginBlockSchema,
});

/** A plugin's metadata, read from its manifest and `package.json` without running its code. */
export interface PluginPackage extends v.InferOutput<typeof manifestSchema> {
  rootDir: string;
  entries: string[];
  /** The range of OpenClaw versions that the plugin requires. */
  pluginApi?: string;
  /** Whether `package.json` names an OpenClaw version. The plugin then compares `runtime.version` with OpenClaw's. */
  targetsOpenClaw: boolean;
}

/** The JSON5 parser takes 100 ms for the manifest of a large channel, which is plain JSON. */
function parseManifest(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseJson5(text);
  }
}

function readJson<Schema extends v.GenericSchema>(path: string, schema: Schema): v.InferOutput<Schema> {
  let validationError: string | undefined;
  try {
    const value = parseManifest(new TextDecoder().decode(readFileSync(path)));
    validationError = findShapeError(schema, value);
    if (!validationError) return value;
  } catch (error) {
    validationError = getErrorMessage(error);
  }
  throw new PluginError("PLUGIN_MANIFEST_INVALID", `Cannot use ${path}: ${validationError}`);
}

function resolveRealPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  throw new PluginError("PLUGIN_NOT_FOUND", `There is no plugin file or directory at ${path}`);
}

function findManifestIn(directory: string): string | undefined {
  return PACKAGE_NAMES.map((name) => join(directory, `${name}.plugin.json`)).find(existsSync);
}

/** Returns the manifest in the nearest ancestor directory of `path` that has one. */
function findManifestAbove(path: string): string | undefined {
  const parent = dirname(path);
  return parent === path ? undefined : (findManifestIn(parent) ?? findManifestAbove(parent));
}

/** Built entries take precedence over their TypeScript sources, which a published package may omit. */
function listEntries(
  rootDir: string,
  { extensions, runtimeExtensions }: v.InferOutput<typeof pluginBlockSchema> = {},
): string[] {
  const findFirstExisting = (...files: string[]): string[] =>
    files.filter((file) => existsSync(resolve(rootDir, file))).slice(0, 1);
  if (runtimeExtensions)
    return runtimeExtensions.length === (extensions ?? runtimeExtensions).length ? runtimeExtensions : [];
  if (!extensions) return findFirstExisting("index.js", "index.mjs", "index.cjs", "index.ts");
  return extensions.map((entry) => {
    const stem = /^(?:\.\/)?(.*)\.[cm]?ts$/.exec(entry)?.[1];
    const builtFiles = stem
      ? [stem, stem.replace(/^src\//, "")].flatMap((name) =>
          ["js", "mjs", "cjs"].map((extension) => `dist/${name}.${extension}`),
        )
      : [];
    return findFirstExisting(...builtFiles)[0] ?? entry;
  });
}

export function readPluginPackage(pluginPath: string): PluginPackage {
  const realPath = resolveRealPath(pluginPath);
  const isEntry = statSync(realPath).isFile();
  const manifestPath = isEntry ? findManifestAbove(realPath) : findManifestIn(realPath);
  if (!manifestPath)
    throw new PluginError("PLUGIN_NOT_FOUND", `${realPath} is not a plugin: it has no openclaw.plugin.json`);

  const rootDir = dirname(manifestPath);
  const manifest = readJson(manifestPath, manifestSchema);
  const packagePath = join(rootDir, "package.json");
  const { version, peerDependencies, ...blocks } = existsSync(packagePath) ? readJson(packagePath, packageSchema) : {};
  const settings = PACKAGE_NAMES.map((name) => blocks[name]).find(Boolean);
  const entries = (isEntry ? [realPath] : listEntries(rootDir, settings)).map((entry) =>
    resolveRealPath(resolve(rootDir, entry)),
  );

  if (entries.length === 0 || !entries.every((entry) => entry.startsWith(rootDir + sep))) {
    throw new PluginError(
      "PLUGIN_MANIFEST_INVALID",
      `openclaw.extensions in ${packagePath} must name entry files inside that directory, and runtimeExtensions one for each`,
    );
  }
  const pluginApi = settings?.compat?.pluginApi;
  const targetsOpenClaw = Boolean(pluginApi ?? settings?.install?.minHostVersion ?? peerDependencies?.openclaw);
  return { version, ...manifest, rootDir, entries, pluginApi, targetsOpenClaw };
}
