import { type Config, type ConfigService, getDefaultAgentId } from "@oc/config";
import { getOwnProperty, normalizeAgentId } from "@oc/core";
import { type CredentialDeps, listSources } from "./credentials.ts";
import { ProviderAuthError } from "./errors.ts";
import type { ProfileRow } from "./port.ts";
import { decodeProfile } from "./profiles.ts";
import { sortProfiles } from "./sources.ts";
import type { ProfileInspection } from "./types.ts";
import { resolveProviderId } from "./vendors.ts";

/** Throws `AUTH_SYNC_UNSUPPORTED` if the adapter has no `listSync`. */
export function listRowsSync({ storage }: Pick<CredentialDeps, "storage">, agentId: string): ProfileRow[] {
  const rows = storage.listSync?.(normalizeAgentId(agentId));
  if (rows) return rows;
  throw new ProviderAuthError("AUTH_SYNC_UNSUPPORTED", "The auth profile adapter does not implement listSync");
}

export function createProfileInspection(
  deps: CredentialDeps,
  { current }: Pick<ConfigService, "current">,
): ProfileInspection {
  const { providers, clock } = deps;
  const listDefaultAgentRows = (config: Config): ProfileRow[] => listRowsSync(deps, getDefaultAgentId(config));

  const listProfilesForProvider: ProfileInspection["listProfilesForProvider"] = ({ profiles }, provider) =>
    Object.entries(profiles).flatMap(([id, profile]) =>
      providers.resolveAlias(profile.provider) === providers.resolveAlias(provider) ? id : [],
    );

  return {
    resolveProviderIdForAuth: providers.resolveAlias,
    listProfilesForProvider,

    ensureAuthProfileStore() {
      const entries = listDefaultAgentRows(current())
        .map(decodeProfile)
        .map(({ id, profile }) => [
          id,
          { type: profile.type, provider: profile.provider, ...("expires" in profile && { expires: profile.expires }) },
        ]);
      return { version: 1, profiles: Object.fromEntries(entries) };
    },

    resolveAuthProfileOrder({ cfg = current(), store, provider, preferredProfile }) {
      const now = clock.now();
      const ids = listProfilesForProvider(store, provider);
      const usable = listDefaultAgentRows(cfg)
        .map(decodeProfile)
        .filter(
          ({ id, profile }) => ids.includes(id) && (profile.type !== "token" || (profile.expires ?? Infinity) > now),
        );
      return sortProfiles(usable, getOwnProperty(cfg.auth?.order, providers.resolveAlias(provider)), now)
        .map(({ id }) => id)
        .sort((a, b) => Number(b === preferredProfile) - Number(a === preferredProfile));
    },

    isProviderApiKeyConfigured({ cfg = current(), provider, profileTypes, acceptsApiKey }) {
      const query = { config: cfg, agentId: getDefaultAgentId(cfg), provider: resolveProviderId(cfg, provider) };
      return listSources(deps, query, listDefaultAgentRows(cfg)).some(({ key, input, stored }) => {
        if (stored && profileTypes && !profileTypes.includes(stored.profile.type)) return false;
        const literalKey = key ?? input;
        return typeof literalKey !== "string" || (acceptsApiKey?.(literalKey) ?? true);
      });
    },
  };
}
