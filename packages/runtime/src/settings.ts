// Resolves the options and the config. It imports no service, so that a CLI command which needs only one starts quickly.
import { join, resolve } from "node:path";
import { type Config, type ConfigService, createConfig, getDefaultAgentId, resolveConfigPath } from "@oc/config";
import { type Logger, resolveStateDir, resolveUserPath } from "@oc/core";
import { type Database, openSqlite } from "@oc/db";
import type { SessionSettings } from "@oc/session-store";
import type { RuntimeOptions } from "./types.ts";

export interface Settings {
  stateDir: string;
  config: ConfigService;
}

function isConfigService(config: RuntimeOptions["config"]): config is ConfigService {
  return typeof Object(config).current === "function";
}

/** Resolves the state directory and opens the config. A host needs both before it can select a database. */
export function openSettings(options: RuntimeOptions): Settings {
  const { env = process.env, config, clock, logger } = options;
  const stateDir = options.stateDir ? resolveUserPath(options.stateDir, env) : resolveStateDir(env);
  if (isConfigService(config)) return { stateDir, config };
  const path = options.configPath ? resolveUserPath(options.configPath, env) : resolveConfigPath(stateDir, env);
  const envFiles = [join(stateDir, ".env")];
  if (stateDir === resolveUserPath("~/.oc", env)) envFiles.push(resolveUserPath("~/.config/openclaw/gateway.env", env));
  // A caller that passes `env` is isolated from the process, and so from its working directory.
  const projectEnvFile = options.env ? undefined : resolve(".env");
  const variableOptions = { envFiles, projectEnvFile, exportEnv: options.exportEnv };
  return { stateDir, config: createConfig({ path, source: config, env, clock, logger, ...variableOptions }) };
}

/** Opens SQLite at `<stateDir>/state/oc.sqlite`, with the config's `storage.synchronous`. */
export function openDefaultDatabase({ stateDir, config }: Settings, logger?: Logger): Database {
  const synchronous = config.current().storage?.synchronous;
  return openSqlite(join(stateDir, "state", "oc.sqlite"), { synchronous, logger });
}

/** Returns the session store's settings as getters, which follow config reloads. That package cannot import `@oc/config`. */
export function getSessionSettings({ current, redactor }: ConfigService): SessionSettings {
  return {
    configuredStore: () => current().session?.store,
    maintenance: () => current().session?.maintenance,
    redactPatterns: () => current().logging?.redactPatterns,
    redactSecrets: redactor.redactSecrets,
    defaultAgentId: (config) => getDefaultAgentId((config as Config | undefined) ?? current()),
  };
}
