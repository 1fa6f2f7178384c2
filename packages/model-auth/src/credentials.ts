import { assertResolved, type Config, findUnresolved, resolveSecret } from "@oc/config";
import {
  type Clock,
  type Env,
  getErrorMessage,
  type Logger,
  normalizeAgentId,
  type Redactor,
  trimToUndefined,
} from "@oc/core";
import { ProviderAuthError } from "./errors.ts";
import type { AuthProfileAdapter, ProfileRow } from "./port.ts";
import { decodeProfile } from "./profiles.ts";
import type { ProviderRegistry } from "./provider-registry.ts";
import type { Refresher } from "./refresher.ts";
import { type CredentialSource, computeNextUse, findSources } from "./sources.ts";
import type { Credential, CredentialQuery } from "./types.ts";
import { resolveEnvNames } from "./vendors.ts";

export interface CredentialDeps {
  redactor?: Pick<Redactor, "addSecret">;
  storage: AuthProfileAdapter;
  providers: ProviderRegistry;
  refresher: Refresher;
  /** The base directory for the relative path of a secret file. */
  configDirectory?: string;
  env: Env;
  clock: Clock;
  logger: Logger;
}

const getSettingsPath = ({ provider }: CredentialQuery): string[] => ["models", "providers", provider];

function listEnvNames(
  { providers }: Pick<CredentialDeps, "providers">,
  { config, provider }: CredentialQuery,
): string[] {
  return resolveEnvNames(config, provider, providers.getEnvVars(provider));
}

export function listSources(
  deps: Pick<CredentialDeps, "providers" | "env" | "clock">,
  query: CredentialQuery,
  rows: ProfileRow[],
): CredentialSource[] {
  const { env, clock } = deps;
  return findSources(query, {
    profiles: rows.map(decodeProfile),
    envNames: listEnvNames(deps, query),
    env,
    now: clock.now(),
  });
}

/** Returns `true` for unresolved provider settings too, so that their error is reported instead of a fallback. */
export async function hasCredential(deps: CredentialDeps, query: CredentialQuery): Promise<boolean> {
  if (findUnresolved(query.config, getSettingsPath(query))) return true;
  return listSources(deps, query, await deps.storage.list(normalizeAgentId(query.agentId))).length > 0;
}

function createMissingAuthError(deps: Pick<CredentialDeps, "providers">, query: CredentialQuery): ProviderAuthError {
  const { provider, profileId, agentId } = query;
  const keySources = [...listEnvNames(deps, query), `models.providers.${provider}.apiKey`];
  const message = profileId
    ? `The agent ${agentId} has no usable auth profile ${profileId} for ${provider}. Add it, or pin another`
    : `There is no usable key for ${provider}. Set ${keySources.join(" or ")}, or add an auth profile`;
  return new ProviderAuthError("missing-provider-auth", message);
}

async function resolveCredential(
  deps: CredentialDeps,
  config: Config,
  agentId: string,
  credentialSource: CredentialSource,
): Promise<Credential> {
  const { storage, refresher, env, configDirectory, clock, logger } = deps;
  const { mode, source, key, input, stored } = credentialSource;
  let apiKey = input ? await resolveSecret(input, { config, env, baseDirectory: configDirectory }) : key;
  if (stored?.profile.type === "oauth") apiKey = await refresher.getAccessToken(agentId, stored.id, stored.profile);
  apiKey = trimToUndefined(apiKey);
  if (!apiKey && mode !== "aws-sdk")
    throw new ProviderAuthError("missing-provider-auth", `The key of ${source} is blank`);
  return {
    auth: { ...(apiKey && { apiKey }), mode, source, ...(stored && { profileId: stored.id }) },
    async report(outcome) {
      if (!stored) return;
      await storage
        .recordUse(agentId, stored.id, computeNextUse(stored, outcome, clock.now()))
        .catch((error: unknown) => logger.warn(`Cannot record the use of ${source}: ${getErrorMessage(error)}`));
    },
  };
}

/** Yields the credentials in order, resolving and refreshing each on demand. If none is usable, throws the first error. */
export async function* iterateCredentials(
  deps: CredentialDeps,
  query: CredentialQuery,
): AsyncGenerator<Credential, void> {
  // Without this, an unset variable would send the request to the default endpoint, or with another key.
  assertResolved(query.config, getSettingsPath(query), ["auth", "order", query.provider]);
  const agentId = normalizeAgentId(query.agentId);
  const sources = listSources(deps, query, await deps.storage.list(agentId));
  const failures: unknown[] = [];
  for (const source of sources) {
    const credential = await resolveCredential(deps, query.config, agentId, source).catch((error: unknown) => {
      failures.push(error);
      if (sources.length > 1) deps.logger.warn(`Skipped the credential ${source.source}: ${getErrorMessage(error)}`);
    });
    if (!credential) continue;
    deps.redactor?.addSecret(credential.auth.apiKey);
    yield credential;
  }
  if (failures.length === sources.length) throw failures[0] ?? createMissingAuthError(deps, query);
}
