import { type Clock, getErrorMessage, redactSecrets, withTimeout } from "@oc/core";
import type { Locks } from "@oc/lease";
import { ProviderAuthError } from "./errors.ts";
import type { AuthProfileAdapter } from "./port.ts";
import { decodeProfile, findProfileError } from "./profiles.ts";
import type { ProviderRegistry } from "./provider-registry.ts";
import type { OAuthProfile } from "./types.ts";

const REFRESH_MARGIN_MS = 300_000;
const REFRESH_TIMEOUT_MS = 120_000;
/** Longer than the lock holder's own timeout. */
const LOCK_WAIT_MS = REFRESH_TIMEOUT_MS + 30_000;

export interface RefreshDeps {
  storage: AuthProfileAdapter;
  providers: ProviderRegistry;
  locks: Pick<Locks, "withLock">;
  clock: Clock;
}

export interface Refresher {
  /** Returns the profile's access token, refreshing it first if it expires within 5 minutes. */
  getAccessToken(agentId: string, id: string, profile: OAuthProfile): Promise<string>;
  /** Resolves when no refresh is in progress. */
  idle(): Promise<void>;
}

async function refreshAndStore(
  { storage, providers }: RefreshDeps,
  agentId: string,
  id: string,
  json: string,
): Promise<string> {
  const previous: OAuthProfile = JSON.parse(json);
  const refreshed = await providers.find(previous.provider)?.refreshOAuth?.({ ...previous });
  // A server that does not rotate refresh tokens returns none.
  const renewed = {
    ...previous,
    ...refreshed,
    refresh: refreshed?.refresh || previous.refresh,
    type: previous.type,
    provider: previous.provider,
  };
  const validationError = refreshed?.access ? findProfileError(renewed) : "access is required";
  if (validationError) throw new Error(`refreshOAuth returned no usable credential: ${validationError}`);
  // Stored even after the timeout, because the old refresh token is now invalid. A concurrent change is not overwritten.
  await storage.replace(agentId, id, JSON.stringify(renewed), json);
  return renewed.access;
}

async function refreshUnderLock(
  deps: RefreshDeps,
  agentId: string,
  id: string,
  observed: OAuthProfile,
): Promise<string> {
  const { storage, clock } = deps;
  const row = (await storage.list(agentId)).find((candidate) => candidate.id === id);
  const profile = row && decodeProfile(row).profile;
  if (!row || profile?.type !== "oauth" || profile.provider !== observed.provider)
    throw new Error("the profile was removed");
  const isAlreadyRefreshed = profile.access !== observed.access || profile.expires !== observed.expires;
  if (isAlreadyRefreshed && profile.expires > clock.now()) return profile.access;
  const createTimeoutError = (): Error => new Error(`refreshOAuth timed out after ${REFRESH_TIMEOUT_MS / 1000} s`);
  return withTimeout(clock, REFRESH_TIMEOUT_MS, refreshAndStore(deps, agentId, id, row.json), createTimeoutError).catch(
    (error: unknown) => {
      throw new Error(redactSecrets(getErrorMessage(error), [profile.access, profile.refresh]));
    },
  );
}

export function createRefresher(deps: RefreshDeps): Refresher {
  const { providers, locks, clock } = deps;
  const pendingRefreshes = new Map<string, Promise<string>>();

  return {
    async getAccessToken(agentId, id, profile) {
      const canRefresh = providers.find(profile.provider)?.refreshOAuth !== undefined;
      if (profile.expires - clock.now() > (canRefresh ? REFRESH_MARGIN_MS : 0)) return profile.access;
      const throwRefreshError = (cause: unknown): never => {
        const message = `Cannot refresh the auth profile ${id}: ${getErrorMessage(cause)}. Sign in again if this persists`;
        throw new ProviderAuthError("AUTH_REFRESH_FAILED", message);
      };
      if (!canRefresh) throwRefreshError(`the token has expired, and no plugin refreshes ${profile.provider}`);

      const name = `model-auth/${agentId}/${id}`;
      const refresh =
        pendingRefreshes.get(name) ??
        locks
          .withLock(name, { waitMs: LOCK_WAIT_MS }, () => refreshUnderLock(deps, agentId, id, profile))
          .catch(throwRefreshError)
          .finally(() => pendingRefreshes.delete(name));
      pendingRefreshes.set(name, refresh);
      return refresh;
    },

    async idle() {
      await Promise.allSettled(pendingRefreshes.values());
    },
  };
}
