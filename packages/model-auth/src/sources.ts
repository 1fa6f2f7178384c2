import { assertResolved, type SecretRef } from "@oc/config";
import { type Env, getOwnProperty, trimToUndefined } from "@oc/core";
import type { ProfileUse } from "./port.ts";
import type { StoredProfile } from "./profiles.ts";
import type { AuthMode, CredentialQuery } from "./types.ts";
import { locateProvider } from "./vendors.ts";

/** The `apiKey` of a local endpoint that needs none. It is never sent. */
export const NO_KEY = "custom-local";

const MODES = { oauth: "oauth", token: "token", api_key: "api-key" } as const;
const TYPE_ORDER = ["oauth", "token", "api_key"];
const COOLDOWNS_MS = [30_000, 60_000];
const MAX_COOLDOWN_MS = 300_000;

/** The location of a key that has not been resolved or refreshed yet. */
export interface CredentialSource {
  mode: AuthMode;
  source: string;
  key?: string;
  /** Used instead of `key` for a value that may be a secret reference. */
  input?: string | SecretRef;
  stored?: StoredProfile;
}

export interface SourceInputs {
  profiles: StoredProfile[];
  envNames: string[];
  env: Env;
  now: number;
}

function toProfileSource(stored: StoredProfile): CredentialSource {
  const { id, profile } = stored;
  const source = { mode: MODES[profile.type], source: `profile:${id}`, stored };
  if (profile.type === "oauth") return source;
  if (profile.type === "token") return { ...source, key: profile.token, input: profile.tokenRef };
  return { ...source, key: profile.key, input: profile.keyRef };
}

export function sortProfiles(profiles: StoredProfile[], order: string[] | undefined, now: number): StoredProfile[] {
  const ordered = order
    ? [...new Set(order)].flatMap((id) => profiles.filter((stored) => stored.id === id))
    : profiles.toSorted(
        (a, b) =>
          TYPE_ORDER.indexOf(a.profile.type) - TYPE_ORDER.indexOf(b.profile.type) ||
          a.lastUsedAt - b.lastUsedAt ||
          (a.id < b.id ? -1 : 1),
      );
  return ordered.sort((a, b) => Math.max(a.coolUntil, now) - Math.max(b.coolUntil, now));
}

/** Returns the sources to try, in order. They all come from the first kind of source that is present. */
export function findSources(
  { config, provider, profileId }: CredentialQuery,
  { profiles, envNames, env, now }: SourceInputs,
): CredentialSource[] {
  const settings = getOwnProperty(config.models?.providers, provider);
  assertResolved(settings, "baseUrl", "apiKey", "auth", "headers", "request");
  if (settings?.auth === "aws-sdk") return [{ mode: "aws-sdk", source: "aws-sdk default chain" }];

  const unexpired = profiles.filter(({ profile }) => profile.type !== "token" || (profile.expires ?? Infinity) > now);
  const providerProfiles = unexpired.filter(({ profile }) => profile.provider === provider.toLowerCase());
  if (profileId) return providerProfiles.filter(({ id }) => id === profileId).map(toProfileSource);

  const key = typeof settings?.apiKey === "string" ? trimToUndefined(settings.apiKey) : settings?.apiKey;
  if (profiles.some(({ id }) => id === key)) return unexpired.filter(({ id }) => id === key).map(toProfileSource);
  if (key)
    return [{ mode: settings?.auth ?? "api-key", source: `config: models.providers.${provider}.apiKey`, input: key }];

  const ordered = sortProfiles(providerProfiles, getOwnProperty(config.auth?.order, provider), now);
  if (ordered.length > 0) return ordered.map(toProfileSource);

  const name = envNames.find((candidate) => trimToUndefined(env[candidate]));
  if (name)
    return [{ mode: name.includes("OAUTH_TOKEN") ? "oauth" : "api-key", source: `env: ${name}`, key: env[name] }];

  const hasRequestAuth = (settings?.request?.auth?.mode ?? "provider-default") !== "provider-default";
  const isKeyless = hasRequestAuth || settings?.localService || locateProvider(config, provider).isLocal;
  return isKeyless ? [{ mode: "api-key", source: "local endpoint", key: NO_KEY }] : [];
}

/** Computed from the usage before the request, so that concurrent rejections increase the cooldown only once. */
export function computeNextUse({ failures }: ProfileUse, outcome: "accepted" | "rejected", now: number): ProfileUse {
  if (outcome === "accepted") return { lastUsedAt: now, failures: 0, coolUntil: 0 };
  return {
    lastUsedAt: now,
    failures: failures + 1,
    coolUntil: now + (COOLDOWNS_MS[failures] ?? MAX_COOLDOWN_MS),
  };
}
