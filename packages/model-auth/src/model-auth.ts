import { dirname } from "node:path";
import type { Config, ConfigService } from "@oc/config";
import {
  type Clock,
  type Env,
  getErrorMessage,
  type Logger,
  type Redactor,
  redactSecrets,
  silentLogger,
  systemClock,
} from "@oc/core";
import type { Database } from "@oc/db";
import type { Locks } from "@oc/lease";
import { type CredentialDeps, hasCredential, iterateCredentials, listSources } from "./credentials.ts";
import { ProviderAuthError } from "./errors.ts";
import { createPluginView } from "./plugin-view.ts";
import type { AuthProfileAdapter } from "./port.ts";
import { createProfileInspection, listRowsSync } from "./profile-inspection.ts";
import { createProfiles } from "./profiles.ts";
import { createProviderRegistry, type ProviderRegistry } from "./provider-registry.ts";
import { createRefresher } from "./refresher.ts";
import { createSqlAuthProfileAdapter, emptyProfileAdapter } from "./storage.ts";
import type { Auth, AuthProfiles, Credential, HostAuth, ModelIdentity, PluginModelAuth, RuntimeAuth } from "./types.ts";

type ProfileStorage = (
  | { db: Database; adapter?: AuthProfileAdapter }
  | { db?: undefined; adapter: AuthProfileAdapter }
) & {
  /** Serializes OAuth refreshes. Every process that shares the profiles must share these locks. */
  locks: Pick<Locks, "withLock">;
};

/** The dependencies of `createModelAuth`. `adapter` replaces the SQL storage in `db`. With neither, there are no profiles. */
export type ModelAuthDeps = (ProfileStorage | { db?: undefined; adapter?: undefined; locks?: undefined }) & {
  config: Pick<ConfigService, "current"> & { path?: string };
  /** Receives each credential that is resolved, so that logs and events redact it. */
  redactor?: Pick<Redactor, "addSecret">;
  env?: Env;
  clock?: Clock;
  logger?: Logger;
};

/** The credential service for hosts. */
export interface ModelAuth extends HostAuth {
  providers: ProviderRegistry;
  profiles: AuthProfiles;
  forPlugin(): PluginModelAuth;
  /** Waits for the refreshes in progress, so that no new token is lost. */
  close(): Promise<void>;
}

async function prepareRuntimeAuth(
  { providers, redactor, env }: Pick<CredentialDeps, "providers" | "redactor" | "env">,
  config: Config,
  model: ModelIdentity,
  auth: Auth,
): Promise<RuntimeAuth> {
  const { apiKey, mode: authMode, profileId } = auth;
  const { provider, id: modelId } = model;
  if (!apiKey) return auth;
  try {
    const context = { provider, modelId, model, apiKey, authMode, profileId, config, env };
    const prepared = await providers.find(provider)?.prepareRuntimeAuth?.(context);
    redactor?.addSecret(prepared?.apiKey);
    return { ...auth, ...Object.fromEntries(Object.entries(prepared ?? {}).filter(([, value]) => value)) };
  } catch (error) {
    const detail = redactSecrets(getErrorMessage(error), [apiKey]);
    throw new ProviderAuthError("AUTH_PREPARE_FAILED", `The plugin for ${provider} cannot prepare its key: ${detail}`);
  }
}

/** Creates the service that resolves provider credentials from the config, stored profiles and the environment. */
export function createModelAuth(options: ModelAuthDeps): ModelAuth {
  const { config, db, locks, env = process.env, clock = systemClock, logger = silentLogger } = options;
  const storage = options.adapter ?? (db ? createSqlAuthProfileAdapter(db) : emptyProfileAdapter);
  const providers = createProviderRegistry();
  // Only a stored profile is refreshed, and storage requires `locks`.
  const refresher = createRefresher({ storage, providers, locks: locks as ProfileStorage["locks"], clock });
  const configDirectory = config.path && dirname(config.path);
  const deps = { storage, providers, refresher, configDirectory, redactor: options.redactor, env, clock, logger };

  const auth: HostAuth = {
    credentials: (query) => iterateCredentials(deps, query),
    resolve: async (query) => ((await iterateCredentials(deps, query).next()).value as Credential).auth,
    prepare: (...args) => prepareRuntimeAuth(deps, ...args),
    hasCredential: (query) => hasCredential(deps, query),
    peekMode(query) {
      const rows = listRowsSync(deps, query.agentId);
      return (listSources(deps, query, rows)[0] ?? listSources(deps, { ...query, profileId: undefined }, rows)[0])
        ?.mode;
    },
  };

  return {
    ...auth,
    providers,
    profiles: createProfiles(storage),
    forPlugin: () => ({
      ...createPluginView({ ...auth, providers }, config),
      ...createProfileInspection(deps, config),
    }),
    close: refresher.idle,
  };
}
