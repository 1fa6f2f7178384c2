import type { Clock } from "@oc/core";
import type { Runtime } from "@oc/runtime";
import type { HostState } from "@oc/telemetry";

/** Reads the values of the gauges. */
export async function readHostState({ ingressQueues, transcripts, agent }: Runtime, clock: Clock): Promise<HostState> {
  const readQueues = (await ingressQueues.listQueues()).map(async ({ channelId, accountId, queue }) => {
    const { oldestPendingAt = clock.now(), ...counts } = await queue.getCounts();
    return { channelId, accountId, ...counts, oldestPendingAgeMs: Math.max(0, clock.now() - oldestPendingAt) };
  });
  const [queues, failedReplyCount] = await Promise.all([
    Promise.all(readQueues),
    transcripts.pendingTurns.countFailed(),
  ]);
  return { queues, failedReplyCount, runningTurnCount: agent.listRunningTurns().length };
}
