import { type ConfigService, resolveAgentId } from "@oc/config";
import { trimToUndefined } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { CompactionResult, CompactSessionParams } from "../compaction-types.ts";
import type { HostRunParams, RunResult, TurnOptions } from "../run-types.ts";

interface CompactSessionDeps {
  config: Pick<ConfigService, "current">;
  sessions: Pick<Sessions, "get">;
  run(params: HostRunParams, options: TurnOptions): Promise<RunResult>;
}

/** Queues a compaction as a run, so that it holds the session's lease, and a stop or a reset aborts it. */
export async function compactSession(
  { config, sessions, run }: CompactSessionDeps,
  { instructions, abortSignal, ...selector }: CompactSessionParams,
): Promise<CompactionResult> {
  const target = { agentId: resolveAgentId(config.current(), selector), sessionKey: selector.sessionKey };
  const options = { compaction: { instructions: trimToUndefined(instructions) } };
  // A run would create a missing session.
  const result = (await sessions.get(target)) && (await run({ ...target, prompt: "", abortSignal }, options));
  return result?.meta.compaction ?? { ok: true, compacted: false, reason: "The session does not exist" };
}
