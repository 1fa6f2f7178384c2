import type { Config, SecretRef } from "@oc/config";
import type { Env, MaybePromise } from "@oc/core";
import type { ProviderHooks } from "./provider-hooks.ts";

export type AuthMode = "api-key" | "oauth" | "token" | "aws-sdk";

/** A resolved credential. */
export interface Auth {
  /** Absent in `aws-sdk` mode. It is the marker `custom-local` for a local endpoint that needs no key. */
  apiKey?: string;
  mode: AuthMode;
  /** Where the key came from. It never contains the key. */
  source: string;
  profileId?: string;
}

/** An `Auth` after the provider's `prepareRuntimeAuth`, which may exchange the key and change the endpoint. */
export interface RuntimeAuth extends Auth {
  baseUrl?: string;
  request?: { headers?: Record<string, string> };
  expiresAt?: number;
}

export interface OAuthProfile {
  type: "oauth";
  provider: string;
  access: string;
  refresh: string;
  /** Epoch milliseconds. */
  expires: number;
}

export type AuthProfile =
  | { type: "api_key"; provider: string; key?: string; keyRef?: SecretRef }
  | { type: "token"; provider: string; token?: string; tokenRef?: SecretRef; expires?: number }
  | OAuthProfile;

/** A stored profile, without its secrets. */
export interface ProfileSummary {
  id: string;
  provider: string;
  type: AuthProfile["type"];
  expires?: number;
  lastUsedAt?: number;
  /** Until this time, the profile is tried last. */
  coolUntil?: number;
}

/** Manages the stored auth profiles. Plugins have no access to it. */
export interface AuthProfiles {
  /** Stores a profile, replacing one with the same id. Rejects with `AUTH_INVALID_INPUT` if it is malformed. */
  add(agentId: string, profileId: string, profile: AuthProfile): Promise<void>;
  /** Returns the agent's profiles, sorted by id. */
  list(agentId: string): Promise<ProfileSummary[]>;
  /** Returns whether the profile existed. */
  remove(agentId: string, profileId: string): Promise<boolean>;
}

export interface ModelIdentity {
  provider: string;
  id: string;
  api?: string;
}

export interface ThinkingProfile {
  levels: readonly { id: string; label?: string; rank?: number }[];
  defaultLevel?: string | null;
  /** Applies the profile even to a model that the config lists without `reasoning`. */
  preserveWhenCatalogReasoningFalse?: boolean;
}

/** The argument of `api.registerProvider`. */
export interface ProviderPlugin extends ProviderHooks {
  id: string;
  label?: string;
  /** Other names for the provider in a model reference. */
  aliases?: readonly string[];
  /** `<id>/<model>`. It is used if the config names no model and no built-in vendor has a key. Default: that of `auth`, with a catalog. */
  defaultModel?: string;
  /** Sign-in methods. They are never run. */
  auth?: readonly { defaultModel?: string; [member: string]: unknown }[];
  /** The environment variables that may contain the key. The first non-empty one is used. */
  envVars?: readonly string[];
  /** Returns the thinking levels of a model. Default: `off` to `high`. */
  resolveThinkingProfile?(context: {
    provider: string;
    modelId: string;
    reasoning?: boolean;
    compat?: object;
    baseUrl?: string;
    agentRuntime?: string;
  }): ThinkingProfile | null | undefined;
  /** Called before each request. The result is merged over the credential. A throw becomes `AUTH_PREPARE_FAILED`. */
  prepareRuntimeAuth?(context: {
    provider: string;
    modelId: string;
    model: ModelIdentity;
    apiKey: string;
    authMode: AuthMode;
    profileId?: string;
    config: Config;
    env: Env;
  }): MaybePromise<Partial<RuntimeAuth> | null | undefined>;
  /** Called under a lock from 5 minutes before `expires`. A throw or a 120 s timeout becomes `AUTH_REFRESH_FAILED`. */
  refreshOAuth?(credential: OAuthProfile): MaybePromise<Partial<OAuthProfile>>;
}

/** Selects the credentials of one agent for one provider. */
export interface CredentialQuery {
  config: Config;
  agentId: string;
  provider: string;
  /** Use this profile and no other. */
  profileId?: string;
}

export interface Credential {
  auth: Auth;
  /** Records the outcome of a request. A rejected profile enters a cooldown. The promise never rejects. */
  report(outcome: "accepted" | "rejected"): Promise<void>;
}

export interface PluginLookup {
  /** Default: the current config. */
  cfg?: Config;
  workspaceDir?: string;
}

/** The default agent's profiles by id, without their secrets. */
export interface AuthProfileStore {
  version: number;
  profiles: Record<string, Pick<ProfileSummary, "type" | "provider" | "expires">>;
}

/** The synchronous members of `api.runtime.modelAuth`. Those that read storage may throw `AUTH_SYNC_UNSUPPORTED`. */
export interface ProfileInspection {
  /** Returns the id of the provider that has the id or alias `provider`, in lower case. */
  resolveProviderIdForAuth(provider: string): string;
  /** Returns a snapshot of the stored profiles. */
  ensureAuthProfileStore(): AuthProfileStore;
  /** Returns the ids of a provider's profiles in `store`. */
  listProfilesForProvider(store: AuthProfileStore, provider: string): string[];
  /** Returns the ids of a provider's unexpired profiles in `store`, in the order of use, with `preferredProfile` first. */
  resolveAuthProfileOrder(params: {
    cfg?: Config;
    store: AuthProfileStore;
    provider: string;
    preferredProfile?: string;
  }): string[];
  /** Whether a credential exists. `acceptsApiKey` filters literal keys; secret references are not resolved. */
  isProviderApiKeyConfigured(params: {
    cfg?: Config;
    provider: string;
    profileTypes?: readonly AuthProfile["type"][];
    acceptsApiKey?(apiKey: string): boolean;
  }): boolean;
}

/** `api.runtime.modelAuth`. It always uses the default agent's profiles. */
export interface PluginModelAuth extends ProfileInspection, CredentialLookups {}

export interface CredentialLookups {
  /** Returns a provider's credential. Rejects with `missing-provider-auth` if there is none. */
  resolveApiKeyForProvider(params: PluginLookup & { provider: string }): Promise<Auth>;
  /** Returns the credential of a model's provider. `model` may be `provider/model`, an alias or a bare id. */
  getApiKeyForModel(params: PluginLookup & { model: ModelIdentity | string }): Promise<Auth>;
  /** Like `getApiKeyForModel`, with the provider's `prepareRuntimeAuth` applied. May reject with `AUTH_PREPARE_FAILED`. */
  getRuntimeAuthForModel(params: PluginLookup & { model: ModelIdentity | string }): Promise<RuntimeAuth>;
}

/** Credential lookups for the host's services, for any agent. */
export interface HostAuth {
  /** Yields the credentials to try, in order. It yields at least one, or rejects. */
  credentials(query: CredentialQuery): AsyncGenerator<Credential, void>;
  /** Returns the first of `credentials(query)`. */
  resolve(query: CredentialQuery): Promise<Auth>;
  /** Merges the result of the provider's `prepareRuntimeAuth` over `auth`. */
  prepare(config: Config, model: ModelIdentity, auth: Auth): Promise<RuntimeAuth>;
  /** Whether a credential exists. Nothing is resolved or refreshed. */
  hasCredential(query: CredentialQuery): Promise<boolean>;
  /** The mode of the pinned profile if it is stored, else of the first credential. Nothing is resolved or refreshed. */
  peekMode(query: CredentialQuery): AuthMode | undefined;
}
