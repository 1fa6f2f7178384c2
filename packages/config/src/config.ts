import { AsyncLocalStorage } from "node:async_hooks";
import { dirname, join } from "node:path";
import {
  type Clock,
  createListeners,
  type Env,
  getErrorMessage,
  KeyedQueue,
  type Logger,
  Redactor,
  resolveUserPath,
  runSteps,
  runStepsSync,
  silentLogger,
  systemClock,
  trimToUndefined,
} from "@oc/core";
import { ConfigError } from "./errors.ts";
import { resolveFollowUp } from "./follow-up.ts";
import { readText } from "./read.ts";
import { registerConfigSecrets, registerEnvSecrets } from "./register-secrets.ts";
import type { Config } from "./schema/root.ts";
import { resolveSecret } from "./secrets/resolve.ts";
import { loadSource } from "./source.ts";
import { getValueAt, isEqual, listChangedPaths, type Tree } from "./tree.ts";
import type { ConfigChange, ConfigService, FollowUp, PluginConfigApi, SourceConfig, WriteParams } from "./types.ts";
import { findUnresolved } from "./unresolved.ts";
import { createLayeredEnv } from "./variables/layered-env.ts";
import { createVariableResolver, type VariableSourceOptions } from "./variables/variable-sources.ts";
import { resolveView, type Snapshot, type Substitution, validateView } from "./view.ts";
import { getFingerprint, watchFiles } from "./watch.ts";
import type { Edit } from "./write/write.ts";

export interface ConfigDeps extends VariableSourceOptions {
  path: string;
  /** The config itself, which is copied and read-only. `path` is then only the base of relative paths. */
  source?: Config | SourceConfig;
  env?: Env;
  /** Also assigns the variables of `envFiles`, the `env` block and the login shell to `env`. Default `false`. */
  exportEnv?: boolean;
  clock?: Clock;
  logger?: Logger;
}

/** Returns `OPENCLAW_CONFIG_PATH`, else `openclaw.json` in `stateDir`. */
export function resolveConfigPath(stateDir: string, env: Env): string {
  return resolveUserPath(trimToUndefined(env.OPENCLAW_CONFIG_PATH) ?? join(stateDir, "openclaw.json"), env);
}

function serializeSource(source: object): string {
  try {
    return JSON.stringify(source);
  } catch (cause) {
    throw new ConfigError("CONFIG_INVALID", `The config object is not JSON: ${getErrorMessage(cause)}`, { cause });
  }
}

/** Reads the file synchronously. Throws a `ConfigError` if it is unreadable, blank or invalid; a missing file is `{}`. */
export function createConfig(deps: ConfigDeps): ConfigService {
  const { path, clock = systemClock, logger = silentLogger } = deps;
  const { env, getInherited, setSupplied } = createLayeredEnv(deps.env ?? process.env, deps.exportEnv === true);
  const sourceText = deps.source === undefined ? undefined : serializeSource(deps.source);
  /** Identifies the config in messages. */
  const name = sourceText ? "object" : path;
  const viewContext = { path, resolveVariables: createVariableResolver(getInherited, deps) };
  const listeners = createListeners<ConfigChange>("the config", logger);
  const queue = new KeyedQueue();
  const mutation = new AsyncLocalStorage<{ open: boolean }>();
  /** Those of every snapshot so far: a plugin may write back an old snapshot, with a secret that has since changed. */
  const substitutions = new Map<string, Substitution>();
  const files = new Set<string>();
  const redactor = new Redactor();
  registerEnvSecrets(redactor, deps.env ?? process.env);
  const envFiles = [deps.envFiles ?? [], deps.projectEnvFile ?? []].flat();
  const getEnvFilesFingerprint = (): string => envFiles.map(getFingerprint).join();
  let envFilesFingerprint = getEnvFilesFingerprint();
  let revision = 0;
  let closed = false;
  let stopWatching: (() => void) | undefined;
  let view = recordView(validateView(runStepsSync(resolveView(readSource(), viewContext, "sync")), name));

  function readSource(): Tree {
    files.clear();
    return loadSource(path, (file) => {
      if (sourceText && file === path) return sourceText;
      files.add(file);
      return readText(file);
    }).value;
  }

  function recordView(next: Snapshot, previous?: Snapshot): Snapshot {
    setSupplied(next.suppliedVariables);
    registerEnvSecrets(redactor, next.suppliedVariables);
    for (const item of next.substitutions) substitutions.set(JSON.stringify(item), item);
    registerConfigSecrets(redactor, next);
    const known = new Set(previous?.warnings);
    for (const warning of next.warnings) if (!known.has(warning)) logger.warn(warning);
    return next;
  }

  function publishView(next: Snapshot, cause: ConfigChange["cause"], followUp: FollowUp): void {
    const previous = view.runtime;
    const config = next.runtime;
    view = recordView(next, view);
    revision++;
    listeners.emit({ cause, config, previous, revision, changedPaths: listChangedPaths(previous, config), followUp });
  }

  async function runExclusive<T>(task: () => Promise<T>): Promise<T> {
    if (closed) throw new ConfigError("CONFIG_CLOSED", "The config is closed");
    if (mutation.getStore()?.open)
      throw new ConfigError("CONFIG_WRITE_NESTED", "Inside mutate, edit the draft: a nested write would deadlock");
    return queue.run(path, task);
  }

  const reloadConfig = ({ onlyIfEdited }: { onlyIfEdited: boolean }): Promise<void> =>
    runExclusive(async () => {
      const source = readSource();
      const edited = !isEqual(source, view.source);
      const previousEnvFiles = envFilesFingerprint;
      envFilesFingerprint = getEnvFilesFingerprint();
      if (onlyIfEdited && !edited && envFilesFingerprint === previousEnvFiles) return;
      // An empty config would remove every deny list, and editors and deployments delete a file before replacing it.
      if (edited && !sourceText && readText(path) === null)
        throw new ConfigError("CONFIG_UNREADABLE", `The config ${path} is missing`);
      const next = validateView(await runSteps(resolveView(source, viewContext, "async")), name);
      if (edited || !isEqual(next.runtime, view.runtime) || !isEqual(next.suppliedVariables, view.suppliedVariables))
        publishView(next, "reload", resolveFollowUp({ mode: "auto" }));
    });

  async function reloadEdited(): Promise<void> {
    if (getValueAt(view.runtime, "gateway", "reload", "mode") === "off") return;
    await reloadConfig({ onlyIfEdited: true }).catch((error) =>
      logger.error(`${getErrorMessage(error)}. The last valid config remains in use`),
    );
  }

  async function writeChange<T>(params: WriteParams, edit: Edit<T>) {
    if (sourceText)
      throw new ConfigError("CONFIG_WRITE_REJECTED", "The config was passed as an object, so it has no file to write");
    const afterWrite = params.afterWrite ?? { mode: "auto" };
    const followUp = resolveFollowUp(afterWrite);
    return runExclusive(async () => {
      const { writeConfig } = await import("./write/write.ts");
      const { next, ...written } = await writeConfig(
        { ...viewContext, previousSubstitutions: [...substitutions.values()] },
        params,
        edit,
      );
      publishView(next, "write", followUp);
      return { ...written, path, nextConfig: structuredClone(next.source), afterWrite, followUp };
    });
  }

  const api: PluginConfigApi = {
    current: () => view.runtime,
    mutateConfigFile: (params) =>
      writeChange(params, async (draft, context) => {
        const running = { open: true };
        try {
          return { config: draft, result: await mutation.run(running, () => params.mutate(draft, context)) };
        } finally {
          running.open = false;
        }
      }),
    async replaceConfigFile(params) {
      const { result: _, ...written } = await writeChange(params, async () => ({
        config: params.nextConfig,
        result: null,
      }));
      return written;
    },
  };

  return {
    ...api,
    path,
    env,
    redactor,
    source: () => view.source,
    revision: () => revision,
    unresolved: (keyPath) => findUnresolved(view.runtime, keyPath),
    async resolveSecret(input) {
      const secret = await resolveSecret(input, { config: view.runtime, env, baseDirectory: dirname(path) });
      redactor.addSecret(secret);
      return secret;
    },
    onChange: listeners.add,
    reload: () => reloadConfig({ onlyIfEdited: false }),
    watch() {
      if (!closed) stopWatching ??= watchFiles(clock, () => [...files, ...envFiles], reloadEdited);
    },
    forPlugin: () => ({ ...api }),
    async close() {
      closed = true;
      stopWatching?.();
      await queue.idle();
      listeners.clear();
    },
  };
}
