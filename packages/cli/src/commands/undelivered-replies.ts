import { parseStoredReply } from "@oc/channel/stored-replies";
import { DEFAULT_ACCOUNT_ID } from "@oc/core";
import type { Sessions } from "@oc/session-store";

type PendingTurns = Sessions["transcripts"]["pendingTurns"];

/** Distinguishes a reply's id from an event's. It also keeps an id that starts with "-" from being read as an option. */
const ID_PREFIX = "reply:";

/** A row of `oc ingress list`. */
export interface ListedEvent {
  channelId: string;
  accountId: string;
  id: string;
  state: "pending" | "claimed" | "failed";
  laneKey: string | undefined;
  attempts: number;
  receivedAt: number;
  error: string | undefined;
}

/**
 * Lists the replies that are being retried (`pending`) or are dead letters (`failed`), including the turns that a model
 * outage ended. Their `laneKey` is the session key.
 */
export async function listUndeliveredReplies(
  pendingTurns: PendingTurns,
  state: "pending" | "failed",
): Promise<ListedEvent[]> {
  const records = await (state === "failed" ? pendingTurns.listFailed() : pendingTurns.list());
  return records.flatMap(({ id, data }) => {
    const { reply } = parseStoredReply(data);
    const { delivery, outage } = reply ?? {};
    const failure =
      delivery ?? (outage && { ...outage, failureCount: outage.attemptCount, firstFailedAt: outage.failedAt });
    if (!reply || !failure) return [];
    const { channel: channelId = "", accountId, sessionKey: laneKey } = reply.target;
    const { failureCount: attempts, firstFailedAt: receivedAt, lastError: error } = failure;
    const account = accountId ?? DEFAULT_ACCOUNT_ID;
    return { channelId, accountId: account, id: ID_PREFIX + id, state, laneKey, attempts, receivedAt, error };
  });
}

/** Makes the dead letter with the listed `id` pending again. A running host sends it within 5 s. */
export function resubmitReply(pendingTurns: PendingTurns, id: string): Promise<boolean> {
  return pendingTurns.resubmit(id.slice(ID_PREFIX.length));
}
