import * as transcripts from "openclaw/plugin-sdk/session-transcript-runtime";
import { host } from "./journal.js";

const transcript = { agentId: "main", sessionKey: "agent:main:locked", sessionId: "locked" };
const lease = { namespace: "probe", key: "only", database: { scope: "shared" }, leaseMs: 30_000, waitMs: 90_000 };

const getOutcome = (work) =>
  Promise.try(work).then(
    () => "done",
    ({ code }) => code,
  );

/** Acquires a lease and a transcript's write lock, and never releases them. */
export function openLocks({ state }) {
  const acquireForever = (withLock) =>
    new Promise((resolve, reject) => withLock((locks) => new Promise(() => resolve(locks))).catch(reject));
  let locks;

  return {
    async takeLocks() {
      locks = await Promise.all([
        acquireForever((run) => state.withLease(lease, run)),
        acquireForever((run) => transcripts.withSessionTranscriptWriteLock(transcript, run)),
      ]);
    },
    useLocks: () =>
      Promise.all([
        getOutcome(locks[0].assertOwned),
        getOutcome(() => locks[1].appendMessage({ message: { role: "user", content: host } })),
      ]),
    lockedWrites: async () =>
      (await transcripts.readSessionTranscriptEvents(transcript)).flatMap(({ message }) => message?.content ?? []),
  };
}
