import type { Message } from "@oc/core";
import type { Sessions } from "@oc/session-store";
import type { SessionTarget } from "../settings/run-session.ts";

const MAX_MESSAGES = 1000;

/** Returns the latest `limit` messages of the current transcript of `target`, oldest first. */
export async function readMessages(
  sessions: Pick<Sessions, "get" | "transcripts">,
  target: SessionTarget,
  limit = MAX_MESSAGES,
): Promise<Message[]> {
  const entry = await sessions.get(target);
  if (!entry) return [];
  const maxMessages = Math.min(Math.max(Math.floor(limit) || 1, 1), MAX_MESSAGES);
  const { entries } = await sessions.transcripts.readVisibleTail({
    ...target,
    sessionId: entry.sessionId,
    maxMessages,
  });
  return entries.map(({ message }) => message as Message);
}
