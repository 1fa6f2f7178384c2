export { DEFAULT_MODELS } from "./default-models.ts";
export { ProviderAuthError, type ProviderAuthErrorCode } from "./errors.ts";
export { createModelAuth, type ModelAuth, type ModelAuthDeps } from "./model-auth.ts";
export type { AuthProfileAdapter, ProfileRow, ProfileUse } from "./port.ts";
export { serializeProfile } from "./profiles.ts";
export type * from "./provider-hooks.ts";
export type { ProviderRegistry } from "./provider-registry.ts";
export {
  DEFAULT_MODEL,
  findAgentModel,
  findModelConfig,
  getConfiguredModels,
  listDefaultModels,
  type ModelRef,
  parseReference,
} from "./references.ts";
export { NO_KEY } from "./sources.ts";
export { authProfileSchema } from "./sql/schema.ts";
export { createSqlAuthProfileAdapter } from "./storage.ts";
export type {
  Auth,
  AuthMode,
  AuthProfile,
  AuthProfileStore,
  AuthProfiles,
  Credential,
  CredentialQuery,
  OAuthProfile,
  PluginLookup,
  PluginModelAuth,
  ProfileSummary,
  ProviderPlugin,
  RuntimeAuth,
} from "./types.ts";
export { locateProvider, resolveProviderId } from "./vendors.ts";
