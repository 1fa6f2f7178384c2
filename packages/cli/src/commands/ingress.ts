import { OcError } from "@oc/core";
import type { Storage } from "@oc/host/storage";
import { createIngressQueues, type IngressQueues } from "@oc/ingress-queue";
import { createSessions, type Sessions } from "@oc/session-store";
import {
  createProgressReporter,
  formatCount,
  formatTable,
  formatTime,
  type OutputOptions,
  printResult,
  toSingleLine,
} from "../output.ts";
import { withService } from "../with-service.ts";
import { type ListedEvent, listUndeliveredReplies, resubmitReply } from "./undelivered-replies.ts";

interface Options extends OutputOptions {
  account?: string;
}

interface Services {
  ingressQueues: IngressQueues;
  sessions: Sessions;
  close(): Promise<void>;
}

export function openIngressServices({ database: db, stateDir }: Storage): Services {
  const ingressQueues = createIngressQueues({ db });
  const sessions = createSessions({ db, stateDir });
  return { ingressQueues, sessions, close: () => ingressQueues.close().finally(sessions.close) };
}

function createAccountFilter(channel: string | undefined, { account }: Options) {
  return ({ channelId, accountId }: { channelId: string; accountId: string }): boolean =>
    (channel ?? channelId) === channelId && (account ?? accountId) === accountId;
}

export function listEvents(
  channel: string | undefined,
  options: Options & { limit: number; failed?: boolean },
): Promise<void> {
  const { limit, failed } = options;
  const isSelected = createAccountFilter(channel, options);
  return withService(openIngressServices, async ({ ingressQueues, sessions }) => {
    const events: ListedEvent[] = [];
    for (const { queue } of (await ingressQueues.listQueues()).filter(isSelected)) {
      const unfinished = failed ? [] : [...(await queue.listClaims()), ...(await queue.listPending({ limit }))];
      for (const event of [...unfinished, ...(await queue.listFailed({ limit }))]) {
        const { channelId, accountId, id, laneKey, attempts, receivedAt } = event;
        const state = "failedAt" in event ? "failed" : "claim" in event ? "claimed" : "pending";
        const error = "failedAt" in event ? (event.message ?? event.reason) : event.lastError;
        events.push({ channelId, accountId, id, state, laneKey, attempts, receivedAt, error });
      }
    }
    for (const state of failed ? (["failed"] as const) : (["pending", "failed"] as const)) {
      const replies = await listUndeliveredReplies(sessions.transcripts.pendingTurns, state);
      for (const reply of replies.filter(isSelected).slice(0, limit)) events.push(reply);
    }
    printResult(events, options, (rows) =>
      formatTable(
        ["CHANNEL", "ACCOUNT", "ID", "STATE", "ATTEMPTS", "RECEIVED", "ERROR"],
        rows.map((event) => [
          event.channelId,
          event.accountId,
          event.id,
          event.state,
          event.attempts,
          formatTime(event.receivedAt),
          event.error,
        ]),
        failed ? "No event has failed." : "No event is pending or has failed.",
      ),
    );
  });
}

export async function retryEvents(channel: string, ids: string[], options: Options & { all?: boolean }): Promise<void> {
  if (!options.all === (ids.length === 0)) throw new OcError("COMMAND_INVALID", "Pass either event ids or --all");
  const isSelected = createAccountFilter(channel, options);
  await withService(openIngressServices, async ({ ingressQueues, sessions }) => {
    const { pendingTurns } = sessions.transcripts;
    const retried: string[] = [];
    const refused = new Set(ids);
    const reportProgress = createProgressReporter();
    const queues = (await ingressQueues.listQueues()).filter(isSelected);
    const replies = (await listUndeliveredReplies(pendingTurns, "failed")).filter(isSelected);
    if (queues.length + replies.length === 0)
      console.error(toSingleLine(`No events of ${channel} match: see oc ingress list`));
    for (const { queue } of queues) {
      for (const id of options.all ? (await queue.listFailed({ limit: "all" })).map((event) => event.id) : ids) {
        const { kind } = await queue.resubmit(id);
        if (kind === "unrecoverable") refused.add(id);
        if (kind !== "resubmitted") continue;
        refused.delete(id);
        reportProgress(formatCount(retried.push(id), "event"));
      }
    }
    for (const { id } of replies) {
      if (!(options.all || refused.has(id)) || !(await resubmitReply(pendingTurns, id))) continue;
      refused.delete(id);
      reportProgress(formatCount(retried.push(id), "event"));
    }
    printResult(
      { retried, refused: [...refused] },
      options,
      () => `Queued ${formatCount(retried.length, "event")} again.`,
    );
    if (refused.size === 0) return;
    const message = `Only a failed event that still has its payload can be retried. Not retried: ${[...refused].join(", ")}`;
    throw new OcError("INGRESS_NOT_RETRIED", message);
  });
}
