import { type HostStatus, openStatusStore } from "@oc/host/status";
import type { Storage } from "@oc/host/storage";
import type { IngressCounts } from "@oc/ingress-queue";
import { type Cell, formatTable, formatTime, type OutputOptions, printResult } from "../output.ts";
import { withService } from "../with-service.ts";
import { openIngressServices } from "./ingress.ts";
import { listUndeliveredReplies } from "./undelivered-replies.ts";

interface Status {
  hosts: HostStatus[];
  queues: (IngressCounts & { channelId: string; accountId: string })[];
  undeliveredReplies: { pending: number; failed: number };
}

function describeConnection({ running, connected }: HostStatus["channels"][number]): string {
  if (!running) return "stopped";
  return connected === undefined ? "running" : connected ? "connected" : "disconnected";
}

function formatStatus({ hosts, queues, undeliveredReplies }: Status): string {
  const listByHost = (getRows: (host: HostStatus) => Cell[][]): Cell[][] =>
    hosts.flatMap((host) => getRows(host).map((cells) => [`${host.hostname}:${host.pid}`, ...cells]));
  return [
    formatTable(
      ["HOST", "VERSION", "STARTED", "UPDATED", "GATEWAY", "TURNS"],
      listByHost((host) => [
        [host.version, formatTime(host.startedAt), formatTime(host.updatedAt), host.gatewayPort, host.turnCount],
      ]),
      "No host is running.",
    ),
    formatTable(
      ["HOST", "CHANNEL", "ACCOUNT", "STATE", "ERROR"],
      listByHost(({ channels }) =>
        channels.map((account) => [account.channel, account.accountId, describeConnection(account), account.lastError]),
      ),
      "No channel is started.",
    ),
    formatTable(
      ["QUEUE", "ACCOUNT", "PENDING", "CLAIMED", "FAILED", "OLDEST PENDING"],
      queues.map((queue) => [
        queue.channelId,
        queue.accountId,
        queue.pending,
        queue.claimed,
        queue.failed,
        formatTime(queue.oldestPendingAt),
      ]),
      "There are no queues.",
    ),
    formatTable(
      ["HOST", "RUN", "STARTED", "TRIGGER", "SESSION"],
      listByHost(({ turns }) =>
        turns.map((turn) => [turn.runId, formatTime(turn.startedAt), turn.trigger, turn.sessionKey]),
      ),
      "No turn is running.",
    ),
    `Undelivered replies: ${undeliveredReplies.pending} pending, ${undeliveredReplies.failed} failed.`,
  ].join("\n\n");
}

async function listHosts({ database }: Storage): Promise<HostStatus[]> {
  const store = openStatusStore(database);
  const entries = await store.entries().finally(store.close);
  return entries.map(({ value }) => value).sort((a, b) => a.startedAt - b.startedAt);
}

export function showStatus(options: OutputOptions): Promise<void> {
  return withService(openIngressServices, async ({ ingressQueues, sessions }, storage) => {
    const queues: Status["queues"] = [];
    for (const { channelId, accountId, queue } of await ingressQueues.listQueues())
      queues.push({ channelId, accountId, ...(await queue.getCounts()) });
    const countReplies = async (state: "pending" | "failed") =>
      (await listUndeliveredReplies(sessions.transcripts.pendingTurns, state)).length;
    const undeliveredReplies = { pending: await countReplies("pending"), failed: await countReplies("failed") };
    printResult({ hosts: await listHosts(storage), queues, undeliveredReplies }, options, formatStatus);
  });
}
