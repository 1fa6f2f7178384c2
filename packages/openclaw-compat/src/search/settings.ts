import type { Config } from "@oc/config";
import { findFirstPositive, getOwnProperty, isRecord, trimToUndefined } from "@oc/core";
import { normalizeResolvedSecretInputString } from "../config/secrets.ts";
import { asFiniteNumber, resolveIntegerOption } from "../util/numbers.ts";

type Settings = Record<string, unknown>;

export const DEFAULT_SEARCH_COUNT = 5;
export const MAX_SEARCH_COUNT = 10;
export const DEFAULT_TIMEOUT_SECONDS = 30;
export const DEFAULT_CACHE_TTL_MINUTES = 15;

const toSection = (value: unknown): Settings | undefined => (isRecord(value) ? value : undefined);

export const resolveSearchCount = (value: unknown, fallback: number): number =>
  resolveIntegerOption(value, fallback, { min: 1, max: MAX_SEARCH_COUNT });

export const resolveTimeoutSeconds = (value: unknown, fallback: number): number =>
  resolveIntegerOption(value, fallback, { min: 1 });

export const resolvePositiveTimeoutSeconds = (value: unknown, fallback: number): number =>
  resolveTimeoutSeconds(findFirstPositive(value), fallback);

export const resolveCacheTtlMs = (minutes: unknown, fallbackMinutes: number): number =>
  Math.round(Math.max(0, asFiniteNumber(minutes) ?? fallbackMinutes) * 60_000);

export const resolveSearchTimeoutSeconds = (searchConfig?: Settings): number =>
  resolveTimeoutSeconds(searchConfig?.timeoutSeconds, DEFAULT_TIMEOUT_SECONDS);

export const resolveSearchCacheTtlMs = (searchConfig?: Settings): number =>
  resolveCacheTtlMs(searchConfig?.cacheTtlMinutes, DEFAULT_CACHE_TTL_MINUTES);

/** Throws if `value` is an unresolved secret reference. */
export const readConfiguredSecretString = (value: unknown, path: string): string | undefined =>
  normalizeResolvedSecretInputString({ value, path });

export const readProviderEnvValue = (names: readonly string[]): string | undefined =>
  names.map((name) => trimToUndefined(process.env[name])).find(Boolean);

export const resolveWebSearchProviderCredential = (params: {
  credentialValue: unknown;
  path: string;
  envVars: readonly string[];
}): string | undefined =>
  readConfiguredSecretString(params.credentialValue, params.path) ?? readProviderEnvValue(params.envVars);

export const readWebSearchApiKey = (credentialValue: unknown, path: string, envVars: readonly string[]) =>
  resolveWebSearchProviderCredential({ credentialValue, path, envVars });

/** Returns `plugins.entries.<pluginId>.config.webSearch`. */
export const resolveProviderWebSearchPluginConfig = (config: Config | undefined, pluginId: string) =>
  toSection(getOwnProperty(config?.plugins?.entries, pluginId)?.config?.webSearch);

/** Returns `searchConfig` with `pluginConfig` merged over its section `key`. */
export function mergeScopedSearchConfig(
  searchConfig: Settings | undefined,
  key: string,
  pluginConfig: Settings | undefined,
  { mirrorApiKeyToTopLevel = false } = {},
): Settings {
  const scoped = { ...toSection(searchConfig?.[key]), ...pluginConfig };
  const isMirrored = mirrorApiKeyToTopLevel && scoped.apiKey !== undefined;
  return { ...searchConfig, [key]: scoped, ...(isMirrored && { apiKey: scoped.apiKey }) };
}

/** Sets the value at `path`, and creates the missing sections. */
function setAtPath(target: Settings, [key = "", ...rest]: string[], value: unknown): void {
  if (rest.length === 0) return void Reflect.set(target, key, value);
  const section = toSection(getOwnProperty(target, key)) ?? {};
  target[key] = section;
  setAtPath(section, rest, value);
}

export const getTopLevelCredentialValue = (searchConfig?: Settings): unknown => searchConfig?.apiKey;

export const setTopLevelCredentialValue = (searchConfig: Settings, value: unknown): void =>
  setAtPath(searchConfig, ["apiKey"], value);

export const getScopedCredentialValue = (searchConfig: Settings | undefined, key: string): unknown =>
  toSection(searchConfig?.[key])?.apiKey;

export const setScopedCredentialValue = (searchConfig: Settings, key: string, value: unknown): void =>
  setAtPath(searchConfig, [key, "apiKey"], value);

export const setProviderWebSearchPluginConfigValue = (config: Config, pluginId: string, key: string, value: unknown) =>
  setAtPath(config, ["plugins", "entries", pluginId, "config", "webSearch", key], value);

export function createWebSearchProviderContractFields(params: {
  credentialPath: string;
  inactiveSecretPaths?: string[];
  searchCredential: { type: "none" | "top-level" } | { type: "scoped"; scopeId: string };
  configuredCredential?: { pluginId: string; field?: string };
}): object {
  const { credentialPath, searchCredential: credential, configuredCredential } = params;
  const { pluginId, field = "apiKey" } = configuredCredential ?? {};
  return {
    inactiveSecretPaths: params.inactiveSecretPaths ?? (credentialPath ? [credentialPath] : []),
    getCredentialValue(searchConfig?: Settings) {
      if (credential.type === "scoped") return getScopedCredentialValue(searchConfig, credential.scopeId);
      return credential.type === "top-level" ? getTopLevelCredentialValue(searchConfig) : undefined;
    },
    setCredentialValue(searchConfig: Settings, value: unknown) {
      if (credential.type === "scoped") setScopedCredentialValue(searchConfig, credential.scopeId, value);
      if (credential.type === "top-level") setTopLevelCredentialValue(searchConfig, value);
    },
    ...(pluginId && {
      getConfiguredCredentialValue: (config?: Config) =>
        resolveProviderWebSearchPluginConfig(config, pluginId)?.[field],
      setConfiguredCredentialValue: (config: Config, value: unknown) =>
        setProviderWebSearchPluginConfigValue(config, pluginId, field, value),
    }),
  };
}
