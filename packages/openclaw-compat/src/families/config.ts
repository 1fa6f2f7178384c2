// The host's config, and the accounts and secrets in a channel's section.
import { type Config, DEFAULT_GATEWAY_PORT } from "@oc/config";
import { getOwnProperty } from "@oc/core";
import { createSecretFileExports } from "../config/secret-files.ts";
import type { SdkContext } from "../sdk-context.ts";

export { isSecretRef, selectApplicableRuntimeConfig } from "@oc/config";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeAgentId } from "@oc/core";
export * from "../config/account-adapters.ts";
export * from "../config/account-edits.ts";
export * from "../config/account-lists.ts";
export * from "../config/accounts.ts";
export * from "../config/credential-statuses.ts";
export * from "../config/schemas.ts";
export * from "../config/secrets.ts";

export const resolveGatewayPublicOrigin = (cfg?: Config | null): string | undefined =>
  URL.parse(cfg?.gateway?.publicOrigin ?? "")?.origin;

export const resolvePluginConfigObject = (cfg: Config | undefined, pluginId: string): object | undefined =>
  getOwnProperty(cfg?.plugins?.entries, pluginId)?.config;

export const resolveLivePluginConfigObject = (
  getConfig: (() => Config | undefined) | undefined,
  pluginId: string,
  startupConfig?: object,
): object | undefined => (getConfig ? resolvePluginConfigObject(getConfig(), pluginId) : startupConfig);

export function bindExports(context: SdkContext) {
  const { config } = context.runtime;
  const { current: _, ...configWriters } = context.pluginRuntime.config;
  return {
    ...configWriters,
    getRuntimeConfig: config.current,
    getRuntimeConfigSnapshot: config.current,
    getRuntimeConfigSourceSnapshot: config.source,
    ...createSecretFileExports(context),
    /** Follows reloads if `snapshot` is the host's config. A config that the plugin derived stays as it is. */
    createRuntimeConfigReader: (snapshot: Config) => (snapshot === config.current() ? config.current : () => snapshot),
    readConfigFileSnapshotForWrite: async () => ({
      snapshot: { exists: true, valid: true, config: config.current(), sourceConfig: config.source() },
      writeOptions: {},
    }),
    resolveGatewayPort: (cfg = config.current()): number => cfg.gateway?.port ?? DEFAULT_GATEWAY_PORT,
  };
}
