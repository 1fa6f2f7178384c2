// Model provider plugins: entries, catalogs and stream wrappers.
import type { PluginModelAuth } from "@oc/model-auth";
import { createCatalogCache } from "../providers/catalog-cache.ts";
import { defineProviderEntry, defineSelfHostedEntry } from "../providers/entry.ts";
import { createHookFamilies } from "../providers/hook-families.ts";
import { createLiveCatalogs } from "../providers/live-catalog.ts";
import { discoverLocalModels } from "../providers/local-models.ts";
import { createProviderRequests } from "../providers/requests.ts";
import { createUpstreamCatalog } from "../providers/upstream-catalog.ts";
import type { SdkContext } from "../sdk-context.ts";

export * from "../providers/anthropic-payloads.ts";
export * from "../providers/auth.ts";
export * from "../providers/catalog.ts";
export * from "../providers/catalog-families.ts";
export { normalizeDeepSeekToolSchemas } from "../providers/hook-families.ts";
export {
  buildOpenAICompatibleLiveModels,
  LiveModelCatalogHttpError,
  readLiveModelCatalogBooleanField,
  readLiveModelCatalogPositiveSafeIntegerField,
  readLiveModelCatalogStringField,
} from "../providers/live-catalog.ts";
export * from "../providers/model-metadata.ts";
export {
  createMoonshotThinkingWrapper,
  resolveMoonshotThinkingKeep,
  resolveMoonshotThinkingType,
} from "../providers/moonshot-thinking.ts";
export * from "../providers/reasoning.ts";
export {
  normalizeBaseUrl,
  resolveProviderHttpRequestConfig,
  resolveProviderRequestHeaders,
  sanitizeConfiguredModelProviderRequest,
  waitProviderOperationPollInterval,
} from "../providers/requests.ts";
export * from "../providers/responses.ts";
export * from "../providers/stream-wrappers.ts";
export { listProviderCatalogSnapshotEntries } from "../providers/upstream-catalog.ts";

export function bindExports({ runtime: { media }, pluginRuntime: { modelAuth }, warn }: SdkContext) {
  const liveCatalogs = createLiveCatalogs(media.guardedFetch, warn);
  const { isProviderApiKeyConfigured, listProfilesForProvider, resolveAuthProfileOrder } = modelAuth;
  return {
    ...liveCatalogs,
    ...createHookFamilies(warn),
    ...createProviderRequests(media.guardedFetch, modelAuth),
    defineSingleProviderPluginEntry: defineProviderEntry.bind(undefined, liveCatalogs),
    defineSelfHostedOpenAICompatibleProvider: defineSelfHostedEntry.bind(undefined, liveCatalogs),
    discoverOpenAICompatibleLocalModels: discoverLocalModels.bind(undefined, liveCatalogs, warn),
    createUpstreamProviderCatalog: createUpstreamCatalog.bind(undefined, liveCatalogs, warn),
    getCachedLiveCatalogValue: createCatalogCache(),
    fetchConfiguredLocalOriginWithSsrFGuard: media.guardedFetch,
    ensureAuthProfileStore: modelAuth.ensureAuthProfileStore,
    resolveApiKeyForProvider: modelAuth.resolveApiKeyForProvider,
    isProviderApiKeyConfigured,
    isProviderApiKeyConfiguredAsync: async (params: Parameters<PluginModelAuth["isProviderApiKeyConfigured"]>[0]) =>
      isProviderApiKeyConfigured(params),
    listProfilesForProvider,
    resolveAuthProfileOrder,
  };
}
