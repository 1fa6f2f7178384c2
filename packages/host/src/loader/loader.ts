import { sep } from "node:path";
import { pathToFileURL } from "node:url";
import { assertResolved, createJsonSchemaCheck, findDisablingKey } from "@oc/config";
import { type Clock, errorCode, getErrorMessage, getOwnProperty, type Logger, withTimeout } from "@oc/core";
import { createSdk } from "@oc/openclaw-compat";
import type { RegistrationMode } from "@oc/plugin-sdk";
import type { Runtime } from "@oc/runtime";
import type { PluginApiFactory } from "../api/plugin-api.ts";
import { type LoadReport, Registrations } from "../api/registrations.ts";
import { describeGatewayRegistration } from "../config-warnings.ts";
import { PluginError } from "../errors.ts";
import { createPrefixedLogger } from "../logging/console.ts";
import { findEntry, registerEntry } from "./entry.ts";
import { reportCompatibility, reportImports, reportUndeclaredTools } from "./load-warnings.ts";
import { openModuleGraph } from "./module-graph.ts";
import { readPluginPackage } from "./package.ts";
import { parseEntryConfig, resolvePluginConfig } from "./plugin-config.ts";
import { addPromptSources } from "./prompt-sources.ts";
import { linkSdk } from "./sdk-link.ts";

/** Loads are serialized, so an import that never settles would block other plugins and `close`. */
const IMPORT_TIMEOUT_MS = 60_000;

const createImportTimeoutError = (): Error => new Error(`the import timed out after ${IMPORT_TIMEOUT_MS} ms`);

export interface LoadOptions {
  /** Allows `gateway.request`. Default: `plugins.entries.<id>.trusted`, else `false`. */
  trusted?: boolean;
  /** The plugin's `api.registrationMode`. Default `full`. */
  mode?: RegistrationMode;
}

export interface Loader {
  /** Calls must not overlap. For a directory that is already loaded, it returns the existing report. */
  load(path: string, options: LoadOptions): Promise<LoadReport>;
  /** Returns the id of the loaded plugin whose file is the innermost in the stack trace `stack`. */
  findPluginInStack(stack: string): string | undefined;
  /** Returns the reports of the loaded plugins, in load order. */
  list(): LoadReport[];
  /** Runs the cleanup callbacks of the plugin `id`, and undoes its registrations. Stop its services and channels first. */
  unload(id: string): Promise<void>;
  /** Runs the cleanup callbacks of every plugin, with the reason `restart`. Their registrations remain until `unloadAll`. */
  disposeAll(): Promise<void>;
  unloadAll(): void;
}

/** Describes an import error. A missing package, unlike a missing file, means that dependencies are not installed. */
function describeLoadError(cause: unknown): string {
  const message = getErrorMessage(cause);
  const [missing] = /^Cannot find (?:module|package) '(?![./#]|file:)[^']+'/.exec(message) ?? [];
  return missing ? `${missing}. Install the plugin's dependencies in its directory` : message;
}

interface LoadedPlugin {
  rootDir: string;
  report: LoadReport;
  isMemory: boolean;
  registrations: Registrations;
  unload(): void;
}

interface LoaderDeps {
  runtime: Runtime;
  createPluginApi: PluginApiFactory;
  logger: Logger;
  clock: Clock;
}

export function createLoader({ runtime, createPluginApi, logger: hostLogger, clock }: LoaderDeps): Loader {
  const loaded = new Map<string, LoadedPlugin>();
  const checkConfig = createJsonSchemaCheck({ coerce: false });

  /** Throws `PLUGIN_DISABLED` unless `id` is the active memory plugin: `plugins.slots.memory`, else the first loaded. */
  function assertActiveMemoryPlugin(id: string): void {
    assertResolved(runtime.config.current(), "plugins.slots.memory");
    const activeId =
      runtime.config.current().plugins?.slots?.memory ?? [...loaded].find(([, other]) => other.isMemory)?.[0] ?? id;
    if (activeId !== id)
      throw new PluginError("PLUGIN_DISABLED", `The plugin ${id} is disabled: plugins.slots.memory is ${activeId}`);
  }

  async function loadPlugin(path: string, options: LoadOptions): Promise<LoadReport> {
    const plugin = readPluginPackage(path);
    const { id, rootDir } = plugin;
    const config = runtime.config.current();
    const existing = loaded.get(id);
    if (existing?.rootDir === rootDir) return existing.report;
    if (existing)
      throw new PluginError("PLUGIN_DUPLICATE", `The plugin ${id} is already loaded, from ${existing.rootDir}`);
    const disablingKey = findDisablingKey(config, id);
    if (disablingKey) throw new PluginError("PLUGIN_DISABLED", `The plugin ${id} is disabled by ${disablingKey}`);

    const isMemoryKind = (kind: unknown): boolean => [kind].flat().includes("memory");
    let isMemory = isMemoryKind(plugin.kind);
    if (isMemory) assertActiveMemoryPlugin(id);

    const scope = {
      id,
      get trusted(): boolean {
        return options.trusted ?? getOwnProperty(runtime.config.current().plugins?.entries, id)?.trusted ?? false;
      },
    };
    const pluginConfig = resolvePluginConfig(config, plugin, checkConfig);
    const logger = createPrefixedLogger(hostLogger, id);
    const registrations = new Registrations(id, logger.warn);
    const api = createPluginApi({
      plugin,
      scope,
      mode: options.mode ?? "full",
      pluginConfig,
      logger,
      registrations,
    });
    const sdk = createSdk({
      runtime,
      pluginRuntime: api.runtime,
      sessions: runtime.sessionsFor(scope),
      transcripts: runtime.transcriptsFor(scope),
      rootDir,
      requireFile: (file) => graph.require(file),
      addRoute: registrations.trackSubscriptions((route) => {
        if (!runtime.config.current().gateway)
          logger.warn(describeGatewayRegistration(id, `the HTTP route ${route.path}`));
        return runtime.gateway.registerHttpRoute(scope, route).remove;
      }),
      warn: logger.warn,
    });
    const graph = openModuleGraph(plugin, linkSdk(id, sdk), runtime.stateDir);
    const unload = (): void => {
      registrations.undo();
      graph.close();
    };

    try {
      reportCompatibility(plugin, registrations);
      reportImports(graph.sdkImports, sdk, registrations);
      for (const source of plugin.entries) {
        const entry = findEntry(
          await withTimeout(clock, IMPORT_TIMEOUT_MS, graph.import(source), createImportTimeoutError),
        );
        isMemory ||= isMemoryKind(entry.kind);
        if (isMemory) assertActiveMemoryPlugin(id);
        registerEntry(entry, { ...api, source, runtimeSource: source, pluginConfig: parseEntryConfig(entry, api) });
      }
      reportUndeclaredTools(plugin, registrations);
      addPromptSources(runtime.agent, { ...plugin, isMemory }, registrations);
    } catch (cause) {
      await registrations.dispose("disable");
      unload();
      if (errorCode(cause) === "PLUGIN_DISABLED" || errorCode(cause) === "PLUGIN_CONFIG_INVALID") throw cause;
      throw new PluginError("PLUGIN_LOAD_FAILED", `The plugin ${id} failed to load: ${describeLoadError(cause)}`, {
        cause,
      });
    } finally {
      registrations.seal();
    }
    loaded.set(id, { rootDir, report: registrations.report, isMemory, registrations, unload });
    return registrations.report;
  }

  function unloadPlugin(id: string): void {
    loaded.get(id)?.unload();
    loaded.delete(id);
  }

  function findPluginInStack(stack: string): string | undefined {
    for (const frame of stack.split("\n")) {
      const owner = [...loaded].find(
        ([, { rootDir }]) => frame.includes(rootDir + sep) || frame.includes(`${pathToFileURL(rootDir).href}/`),
      );
      if (owner) return owner[0];
    }
    return undefined;
  }

  function unloadAll(): void {
    for (const id of [...loaded.keys()].reverse()) unloadPlugin(id);
  }

  return {
    load: loadPlugin,
    list: () => [...loaded.values()].map(({ report }) => report),
    async unload(id) {
      await loaded.get(id)?.registrations.dispose("disable");
      unloadPlugin(id);
    },
    async disposeAll() {
      await Promise.all([...loaded.values()].reverse().map(({ registrations }) => registrations.dispose("restart")));
    },
    findPluginInStack,
    unloadAll,
  };
}
