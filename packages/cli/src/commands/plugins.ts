import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { type Config, findDisablingKey } from "@oc/config";
import { getErrorMessage, OcError, resolveUserPath } from "@oc/core";
import { type Host, type PluginPackage, readPluginPackage } from "@oc/host";
import { openSettings, type Settings } from "@oc/runtime/settings";
import { divertConsole, formatTable, type OutputOptions, printResult, toSingleLine } from "../output.ts";
import { stopOnInterrupt, withHost } from "../with-host.ts";
import { consoleLogger } from "../with-service.ts";
import { installPackage, type PackageSource, parsePackageSpec } from "./npm-install.ts";

const RESTART_NOTE = "Restart a running host to apply the change.";

/** An entry of `plugins.load.paths`. */
interface ConfiguredPlugin {
  path: string;
  id?: string;
  version?: string;
  /** The npm package, if `oc plugins install` installed it. */
  packageName?: string;
  /** The directory that contains that package and its dependencies. */
  installDirectory?: string;
  /** Why the manifest cannot be read. */
  error?: string;
}

const getInstallRoot = ({ stateDir }: Settings): string => join(stateDir, "plugins");

const resolvePluginPath = ({ config }: Settings, path: string): string =>
  resolveUserPath(path, process.env, dirname(config.path));

function listConfigured(settings: Settings, config: Config = settings.config.current()): ConfiguredPlugin[] {
  return (config.plugins?.load?.paths ?? []).map((entry) => {
    const path = resolvePluginPath(settings, entry);
    const [directory = "", modules, ...name] = relative(getInstallRoot(settings), path).split(sep);
    const installation = directory.startsWith("npm-") &&
      modules === "node_modules" && {
        packageName: name.join("/"),
        installDirectory: join(getInstallRoot(settings), directory),
      };
    try {
      const { id, version } = readPluginPackage(path);
      return { path, id, version, ...installation };
    } catch (error) {
      return { path, ...installation, error: getErrorMessage(error) };
    }
  });
}

/** Removes the plugins that match `isRemoved` from the paths of `draft`, and returns them. */
function removePaths(
  settings: Settings,
  draft: Config,
  isRemoved: (plugin: ConfiguredPlugin) => boolean,
): ConfiguredPlugin[] {
  const plugins = listConfigured(settings, draft);
  for (const [index, plugin] of [...plugins.entries()].reverse())
    if (isRemoved(plugin)) draft.plugins?.load?.paths?.splice(index, 1);
  return plugins.filter(isRemoved);
}

function deleteInstallations(plugins: ConfiguredPlugin[]): void {
  for (const { installDirectory } of plugins)
    if (installDirectory) rmSync(installDirectory, { recursive: true, force: true });
}

async function withSettings<Result>(action: (settings: Settings) => Promise<Result>): Promise<Result> {
  const settings = openSettings({ logger: consoleLogger });
  return action(settings).finally(() => settings.config.close());
}

/** An error names `packageName` instead of `path`, which the rollback deletes. */
function readInstalledPackage(path: string, packageName: string): PluginPackage {
  try {
    return readPluginPackage(path);
  } catch (cause) {
    throw new OcError("PLUGIN_INSTALL_FAILED", getErrorMessage(cause).replaceAll(path, packageName), { cause });
  }
}

/** Runs the configured plugins' `before_install` hooks, and prints their findings. Throws `PLUGIN_INSTALL_BLOCKED`. */
async function assertInstallAllowed(
  host: Host,
  { kind, spec }: PackageSource,
  { id, version, rootDir }: PluginPackage,
  { packageName, isUpdate }: { packageName: string; isUpdate: boolean },
): Promise<void> {
  await host.loadConfigured();
  const decision = await host.runtime.agent.hooks.run(
    "before_install",
    {
      targetType: "plugin",
      targetName: id,
      sourcePath: rootDir,
      sourcePathKind: "directory",
      request: { kind, mode: isUpdate ? "update" : "install", requestedSpecifier: spec },
      plugin: { pluginId: id, contentType: "package", packageName, manifestId: id, version },
    },
    { targetType: "plugin", requestKind: kind },
  );
  for (const { severity, file, line, message } of decision?.findings ?? [])
    console.error(toSingleLine(`${severity}: ${file}:${line}: ${message}`));
  if (!decision?.block) return;
  const reason = decision.blockReason ?? "a before_install hook blocked it";
  throw new OcError("PLUGIN_INSTALL_BLOCKED", `The plugin ${id} was not installed: ${reason}`);
}

/** Adds the plugin `id` at `path`, and removes those that match `isReplaced`. `disabledBy` is the key that disables it. */
async function addToConfig(
  settings: Settings,
  id: string,
  path: string,
  isReplaced: (plugin: ConfiguredPlugin) => boolean,
): Promise<{ replaced: ConfiguredPlugin[]; disabledBy?: string }> {
  const { result } = await settings.config.mutateConfigFile({
    mutate(draft) {
      const replaced = removePaths(settings, draft, isReplaced);
      draft.plugins ??= {};
      const { load, allow } = draft.plugins;
      draft.plugins.load = { ...load, paths: [...(load?.paths ?? []), path] };
      if (allow?.length && !allow.includes(id)) allow.push(id);
      return { replaced, disabledBy: findDisablingKey(draft, id) };
    },
  });
  return result;
}

/** Installs into a new directory, which one config write then activates. Until then, the previous version is intact. */
export function installPlugin(input: string, options: OutputOptions): Promise<void> {
  const source = parsePackageSpec(input);
  // A signal must not end the process before npm is stopped and the directory is deleted.
  const { signal } = stopOnInterrupt();
  divertConsole();
  return withHost({ logger: consoleLogger }, async (host) => {
    const { runtime } = host;
    mkdirSync(getInstallRoot(runtime), { recursive: true });
    const directory = mkdtempSync(join(getInstallRoot(runtime), "npm-"));
    using rollback = new DisposableStack();
    rollback.defer(() => rmSync(directory, { recursive: true, force: true }));

    const packageName = await installPackage(runtime, directory, source, signal);
    const path = join(directory, "node_modules", packageName);
    const plugin = readInstalledPackage(path, packageName);
    const { id, version } = plugin;
    // Another package must not inherit the settings, keys and trust of this id.
    const conflict = listConfigured(runtime).find((other) => other.id === id && other.packageName !== packageName);
    if (conflict)
      throw new OcError("PLUGIN_DUPLICATE", `The plugin ${id} is already at ${conflict.path}. Remove it first`);
    const isReplaced = (other: ConfiguredPlugin): boolean => other.packageName === packageName;
    await assertInstallAllowed(host, source, plugin, {
      packageName,
      isUpdate: listConfigured(runtime).some(isReplaced),
    });
    if (signal.aborted) throw new OcError("PLUGIN_INSTALL_FAILED", `The installation of ${id} was interrupted`);

    // Not through the host's config, which would log a request to restart this command's own host.
    const { replaced, disabledBy } = await withSettings((settings) => addToConfig(settings, id, path, isReplaced));
    rollback.move();
    deleteInstallations(replaced);
    const note = disabledBy ? `It is disabled by ${disabledBy}.` : RESTART_NOTE;
    const summary = `Installed ${toSingleLine(id)} (${packageName}@${toSingleLine(version)}). ${note}`;
    printResult({ id, version, packageName, path, disabledBy }, options, () => summary);
  });
}

export function listPlugins(options: OutputOptions): Promise<void> {
  return withSettings(async (settings) => {
    const plugins = listConfigured(settings).map(({ installDirectory: _directory, ...plugin }) => ({
      ...plugin,
      disabledBy: plugin.id && findDisablingKey(settings.config.current(), plugin.id),
    }));
    const rows = plugins.map(({ id, version, error, disabledBy, packageName, path }) => [
      id,
      version,
      error ?? (disabledBy ? `disabled by ${disabledBy}` : "enabled"),
      packageName ?? path,
    ]);
    printResult(plugins, options, () =>
      formatTable(["ID", "VERSION", "STATUS", "SOURCE"], rows, "No plugin is configured."),
    );
  });
}

/** Retains the plugin's settings and state, and its id in `plugins.allow`, because an empty list allows every plugin. */
export function removePlugin(name: string, options: OutputOptions): Promise<void> {
  return withSettings(async (settings) => {
    const names = [name, name.replace(/(?<=.)@[^/]*$/, "")];
    // A bare name is never a path. A relative one is typed in the working directory, or copied from the config.
    const paths = /^[.~]|[\\/]/.test(name)
      ? [resolveUserPath(name, process.env), resolvePluginPath(settings, name)]
      : [];
    const isRemoved = ({ id, packageName, path }: ConfiguredPlugin): boolean =>
      paths.includes(path) || [id, packageName].some((candidate) => candidate && names.includes(candidate));
    if (!listConfigured(settings).some(isRemoved))
      throw new OcError("PLUGIN_NOT_FOUND", `No configured plugin has the id, package name or path ${name}`);
    const { result: removed } = await settings.config.mutateConfigFile({
      mutate: (draft) => removePaths(settings, draft, isRemoved),
    });
    deleteInstallations(removed);
    printResult({ removed: removed.map(({ path }) => path) }, options, () => `Removed ${name}. ${RESTART_NOTE}`);
  });
}
