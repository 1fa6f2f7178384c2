import { isDeepStrictEqual } from "node:util";
import { type Config, getDefaultAgentId, listAgents } from "@oc/config";
import { DEFAULT_AGENT_ID, isRecord } from "@oc/core";
import { type AuthProfile, createSqlAuthProfileAdapter, serializeProfile } from "@oc/model-auth";
import { createConflictError, SkipError } from "../errors.ts";
import type { RecordWriter } from "../record-writer.ts";
import type { Reporter } from "../reporter.ts";
import type { Source } from "../source/open-source.ts";
import { parseObject } from "../source/parse-json.ts";

type Profiles = Record<string, AuthProfile>;

function parseProfiles(reporter: Reporter, name: string, json: string | undefined): Profiles {
  try {
    const profiles = json && parseObject(json).profiles;
    return isRecord(profiles) ? (profiles as Profiles) : {};
  } catch (error) {
    reporter.skipOrRethrow("credentials", name, error);
    return {};
  }
}

/** Returns the profiles that every agent inherits in OpenClaw, and those that belong to one agent. */
function readProfiles(
  reporter: Reporter,
  { shared, agents }: Source,
): { inherited: Profiles; byAgent: Map<string, Profiles> } {
  const byAgent = new Map<string, Profiles>();
  for (const { id, database } of agents) {
    const row = database.selectFirst<{ store_json: string }>("auth_profile_store", "WHERE store_key = 'primary'");
    byAgent.set(id, parseProfiles(reporter, id, row?.store_json));
  }
  if (shared?.readMachineState("auth.sharedStore")?.includes('"state-db"'))
    return { inherited: parseProfiles(reporter, "shared", shared.readMachineState("authProfiles.store")), byAgent };
  const inherited = byAgent.get(DEFAULT_AGENT_ID) ?? {};
  byAgent.set(DEFAULT_AGENT_ID, {});
  return { inherited, byAgent };
}

/**
 * Imports the auth profiles. An agent inherits none in oc, so each gets a copy of the inherited ones. An inherited
 * OAuth login goes only to the default agent, because refreshing one copy can invalidate the others.
 */
export async function importCredentials(writer: RecordWriter, source: Source, config: Config): Promise<void> {
  const { reporter } = writer;
  const adapter = createSqlAuthProfileAdapter(writer.database);
  const { inherited, byAgent } = readProfiles(reporter, source);
  const defaultAgentId = getDefaultAgentId(config);
  const agentIds = new Set([defaultAgentId, ...[...listAgents(config), ...source.agents].map(({ id }) => id)]);

  for (const agentId of agentIds) {
    const agentProfiles = byAgent.get(agentId) ?? {};
    for (const [id, profile] of Object.entries({ ...inherited, ...agentProfiles })) {
      await writer.importRecord("credentials", `${agentId}/${id}`, async () => {
        const json = serializeProfile(id, omitResolvedSecret(profile));
        const isOAuth = profile.type === "oauth";
        if (isOAuth && agentId !== defaultAgentId && !Object.hasOwn(agentProfiles, id))
          throw new SkipError(`Agents cannot share an OAuth login. It was imported for the agent ${defaultAgentId}`);
        const stored = (await adapter.list(agentId)).find((row) => row.id === id);
        if (stored && isDeepStrictEqual(JSON.parse(stored.json), JSON.parse(json))) return "existing";
        if (stored) throw createConflictError();
        if (isOAuth)
          reporter.warn(
            `The credential ${agentId}/${id} is an OAuth login. When one host refreshes it, the other's copy may stop working`,
          );
        return () => adapter.put(agentId, id, json);
      });
    }
  }
}

/** OpenClaw uses the reference if a profile also has a literal secret, and oc accepts only one of them. */
function omitResolvedSecret(profile: AuthProfile): AuthProfile {
  if (profile?.type === "api_key" && profile.keyRef) return { ...profile, key: undefined };
  if (profile?.type === "token" && profile.tokenRef) return { ...profile, token: undefined };
  return profile;
}
