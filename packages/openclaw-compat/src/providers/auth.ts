// The helpers that a provider plugin calls to read a key and to refresh an OAuth token.
import { OcError, trimToUndefined } from "@oc/core";
import { NO_KEY } from "@oc/model-auth";
import { resolveExpiresAtMsFromDurationSeconds } from "../util/numbers.ts";

const OAUTH_MARKER_PREFIX = "oauth:";
const SECRET_REF_MARKER = "secretref-managed";

export { NO_KEY as CUSTOM_LOCAL_AUTH_MARKER };

export const resolveOAuthApiKeyMarker = (providerId: string): string => OAUTH_MARKER_PREFIX + providerId.trim();

export const resolveNonEnvSecretRefApiKeyMarker = (): string => SECRET_REF_MARKER;

/** Whether `apiKey` is a placeholder, which must not be sent as a credential. */
export const isNonSecretApiKeyMarker = (apiKey: string): boolean =>
  [NO_KEY, SECRET_REF_MARKER].includes(apiKey.trim()) || apiKey.trim().startsWith(OAUTH_MARKER_PREFIX);

/** Throws `missing-provider-auth` if `auth` has no key. */
export function requireApiKey(auth: { apiKey?: string }, provider: string): string {
  const apiKey = trimToUndefined(auth.apiKey);
  if (!apiKey) throw new OcError("missing-provider-auth", `There is no key for ${provider}`);
  return apiKey;
}

export const toFormUrlEncoded = (fields: Record<string, string>): string => new URLSearchParams(fields).toString();

export const buildOAuthRequestSignal = ({ timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal }) =>
  AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);

/** Converts the `expires_in` of a token response to a timestamp. */
export const resolveOAuthTokenExpiresAt = (
  seconds: unknown,
  { nowMs, refreshSkewMs }: { nowMs?: number; refreshSkewMs?: number } = {},
): number | undefined => resolveExpiresAtMsFromDurationSeconds(seconds, { nowMs, bufferMs: refreshSkewMs });
