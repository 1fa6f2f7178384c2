// The no-op exports for provider plugins.
import {
  createRejection,
  defineNoOps,
  returnArgument,
  returnEmptyObject,
  returnFalse,
  returnNothing,
} from "../stubs/define-no-ops.ts";

export function bindExports(): object {
  return {
    // The host repairs a session's history in the same way for every provider.
    ...defineNoOps(
      returnEmptyObject,
      "buildOpenAICompatibleReplayPolicy buildPassthroughGeminiSanitizingReplayPolicy buildProviderReplayFamilyHooks",
    ),

    // Setup wizards. The host reads only `defaultModel` from a sign-in method.
    createProviderApiKeyAuthMethod: ({ methodId, defaultModel }: { methodId?: string; defaultModel?: string }) => ({
      id: methodId,
      kind: "api_key",
      defaultModel,
    }),
    ...defineNoOps(
      () => ({ applyConfig: returnArgument, applyProviderConfig: returnArgument }),
      `createAliasOnlyPresetAppliers createDefaultModelPresetAppliers createDefaultModelsConnectionPresetAppliers
      createDefaultModelsPresetAppliers createModelCatalogPresetAppliers createProviderConnectionPresetAppliers`,
    ),
    ...defineNoOps(
      returnArgument,
      `applyAgentDefaultModelPrimary applyAuthProfileConfig applyOnboardAuthAgentModelsAndProviders
      applyProviderConfigWithDefaultModel applyProviderConfigWithDefaultModelPreset applyProviderConfigWithDefaultModels
      applyProviderConfigWithDefaultModelsPreset applyProviderConfigWithModelCatalog
      applyProviderConfigWithModelCatalogPreset applyProviderConnectionConfig applyProviderDefaultModel
      normalizeApiKeyInput removeAuthProfileConfig withAgentModelAliases`,
    ),
    ...defineNoOps(returnEmptyObject, "buildApiKeyCredential captureProviderApiKey"),
    ...defineNoOps(returnNothing, "selectPreferredLocalModelId validateApiKeyInput"),
    persistProviderApiKey: async () => false,
    ensureModelAllowlistEntry: ({ cfg }: { cfg: object }) => cfg,
    enablePluginInConfig: (config: object, pluginId: string) => ({ config, pluginId, enabled: false }),
    ...defineNoOps(
      createRejection("sign-in wizards. Use `oc auth` or an environment variable"),
      `buildOauthProviderAuthResult ensureApiKeyFromEnvOrPrompt ensureApiKeyFromOptionEnvOrPrompt
      generatePkceVerifierChallenge removeProviderAuthProfilesWithLock upsertAuthProfileWithLock
      upsertAuthProfileWithLockOrThrow`,
    ),
    ARCHIVE_LIMIT_ERROR_CODE: {},
    ArchiveLimitError: Error,

    // Reports of a vendor account's usage.
    ...defineNoOps(
      () => ({ windows: [], error: "This host does not report usage" }),
      "buildUsageErrorSnapshot buildUsageHttpErrorSnapshot fetchDeepSeekUsage fetchZaiUsage",
    ),
    parseProviderUsageNonNegativeNumber: returnNothing,
    PROVIDER_LABELS: {},

    // Catalogs of a coding tool's own sessions, whose registration is skipped.
    ...defineNoOps(returnEmptyObject, "createAcpSessionCatalogAdoption createSessionCatalogFamily"),
    createSessionCatalogAdoptionCoordinator: () => createRejection("session catalogs"),
    createSessionCatalogNodeHostBindings: () => ({ commands: [], policies: [] }),

    // Embedding and realtime transcription providers, whose registration is skipped.
    ...defineNoOps(
      returnEmptyObject,
      "createRealtimeTranscriptionWebSocketSession createRemoteEmbeddingProvider resolveRemoteEmbeddingClient",
    ),
    ...defineNoOps(returnFalse, "embeddingProviderOwnsDestination isMissingEmbeddingApiKeyError"),
    getEmbeddingProvider: returnNothing,
    normalizeEmbeddingModelWithPrefixes: ({ model }: { model: string }) => model,
    sanitizeEmbeddingCacheHeaders: () => [],

    // The `diagnostics.flags` setting.
    isDiagnosticFlagEnabled: returnFalse,
  };
}
