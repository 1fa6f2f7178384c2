import { findShapeError } from "@oc/config";
import { normalizeAgentId, normalizeId } from "@oc/core";
import * as v from "valibot";
import { ProviderAuthError } from "./errors.ts";
import type { AuthProfileAdapter, ProfileRow } from "./port.ts";
import type { AuthProfile, AuthProfiles } from "./types.ts";

const PROFILE_ID = /^[^\s/\p{C}]{1,256}$/u;

const nonBlankString = v.pipe(v.string(), v.regex(/\S/, "a non-blank string"));
const timestamp = v.pipe(v.number(), v.finite());
const secretReference = v.optional(
  v.strictObject({ source: v.picklist(["env", "file", "exec"]), provider: nonBlankString, id: nonBlankString }),
);

const profileSchema = v.variant("type", [
  v.object({
    type: v.literal("api_key"),
    provider: nonBlankString,
    key: v.optional(nonBlankString),
    keyRef: secretReference,
  }),
  v.object({
    type: v.literal("token"),
    provider: nonBlankString,
    token: v.optional(nonBlankString),
    tokenRef: secretReference,
    expires: v.optional(timestamp),
  }),
  v.object({
    type: v.literal("oauth"),
    provider: nonBlankString,
    access: nonBlankString,
    refresh: nonBlankString,
    expires: timestamp,
  }),
]);

export interface StoredProfile extends ProfileRow {
  profile: AuthProfile;
}

export function decodeProfile(row: ProfileRow): StoredProfile {
  return { ...row, profile: JSON.parse(row.json) };
}

export function findProfileError(profile: AuthProfile): string | undefined {
  const validationError = findShapeError(profileSchema, profile);
  if (validationError) return validationError;
  if (profile.type === "api_key" && !profile.key === !profile.keyRef)
    return "exactly one of key and keyRef is required";
  if (profile.type === "token" && !profile.token === !profile.tokenRef)
    return "exactly one of token and tokenRef is required";
  return undefined;
}

/** Returns `profile` as the port stores it. Throws `AUTH_INVALID_INPUT` if it or `profileId` is malformed. */
export function serializeProfile(profileId: string, profile: AuthProfile): string {
  const validationError =
    typeof profileId === "string" && PROFILE_ID.test(profileId)
      ? findProfileError(profile)
      : "profileId must be 1 to 256 characters with no space or slash, such as openai:default";
  if (validationError)
    throw new ProviderAuthError("AUTH_INVALID_INPUT", `Cannot store the auth profile: ${validationError}`);
  return JSON.stringify({ ...profile, provider: normalizeId(profile.provider) });
}

export function createProfiles(storage: AuthProfileAdapter): AuthProfiles {
  return {
    async add(agentId, profileId, profile) {
      const json = serializeProfile(profileId, profile);
      await storage.put(normalizeAgentId(agentId), profileId, json);
    },

    async list(agentId) {
      const rows = await storage.list(normalizeAgentId(agentId));
      return rows
        .map(decodeProfile)
        .sort((a, b) => (a.id < b.id ? -1 : 1))
        .map(({ id, profile, lastUsedAt, coolUntil }) => ({
          id,
          provider: profile.provider,
          type: profile.type,
          expires: "expires" in profile ? profile.expires : undefined,
          lastUsedAt: lastUsedAt || undefined,
          coolUntil: coolUntil || undefined,
        }));
    },

    remove: (agentId, profileId) => storage.remove(normalizeAgentId(agentId), profileId),
  };
}
