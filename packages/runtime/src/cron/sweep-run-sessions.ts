import type { Agent } from "@oc/agent";
import { type ConfigService, getDefaultAgentId, listAgents } from "@oc/config";
import { type Clock, parseDuration } from "@oc/core";
import type { Sessions } from "@oc/session-store";

const RUN_SESSION_KEY = /^agent:[^:]+:cron:[^:]+:run:[^:]+$/;

export interface SweepDeps {
  agent: Pick<Agent, "deleteSession" | "listActiveRuns">;
  config: Pick<ConfigService, "current">;
  sessions: Pick<Sessions, "list">;
  clock: Clock;
}

/** Deletes the sessions of isolated runs that `cron.sessionRetention` no longer retains. `expiringKeys` has each key during its deletion. */
export async function sweepRunSessions(
  { agent, config: configService, sessions, clock }: SweepDeps,
  expiringKeys: Set<string>,
): Promise<void> {
  const config = configService.current();
  const retention = config.cron?.sessionRetention ?? "24h";
  if (retention === false) return;
  const updatedBefore = clock.now() - Number(parseDuration(retention, "h"));
  for (const agentId of new Set([getDefaultAgentId(config), ...listAgents(config).map(({ id }) => id)]))
    for (const { sessionKey, entry } of await sessions.list({ agentId })) {
      const isExpired = RUN_SESSION_KEY.test(sessionKey) && entry.updatedAt < updatedBefore;
      if (!isExpired || agent.listActiveRuns({ sessionKey }).length > 0) continue;
      expiringKeys.add(sessionKey);
      await agent
        .deleteSession({ agentId, sessionKey, deleteTranscript: true })
        .finally(() => expiringKeys.delete(sessionKey));
    }
}
