import { errorCode, LinkedAbort } from "@oc/core";
import type { Lock } from "@oc/lease";
import type { StoreResolver, Transcripts } from "@oc/transcript-runtime";
import { resolveWriteAddress } from "../entry/address.ts";
import type { SessionLifecycleLock } from "../locking/lifecycle-lock.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { SessionEntry, SessionScope } from "../types.ts";
import { assertAdmissible } from "./lifecycle.ts";

/** A session whose turn lease this process holds. */
export interface LockedSession {
  readonly sessionId: string;
  /** The entry as it was after the previous turn had ended. */
  readonly entry: SessionEntry;
  /** `lease.signal` aborts with the caller's signal, when the session is reset or deleted, or when the lease is lost. */
  readonly lease: Lock;
}

/** Without `sessionId`, the turn uses the entry's current transcript. */
export type TurnScope = SessionScope & { sessionId?: string; signal: AbortSignal };

interface TurnLockDeps {
  stores: StoreResolver;
  rows: RowWriter;
  lifecycleLock: SessionLifecycleLock;
  transcripts: Pick<Transcripts, "acquireTurnLease">;
  ensureEntry(scope: TurnScope): Promise<SessionEntry>;
}

/** Requests the work admission and the turn lease at once, and releases them at once, to share the round trips. */
async function runLocked<Result>(
  { stores, rows, lifecycleLock, transcripts }: TurnLockDeps,
  scope: TurnScope,
  expectedSessionId: string,
  work: (session: LockedSession) => Promise<Result>,
): Promise<Result> {
  const address = resolveWriteAddress(stores, scope);
  const { sessionId = expectedSessionId } = scope;
  using controller = new LinkedAbort(scope.signal);
  const acquiring = transcripts.acquireTurnLease({ ...scope, sessionId, signal: controller.signal });
  const acquired = acquiring.catch(() => undefined);
  let lease: Lock | undefined;
  async function runAdmitted(signal: AbortSignal): Promise<Result> {
    if (signal.aborted) controller.abort(signal.reason);
    signal.addEventListener("abort", () => controller.abort(signal.reason), { once: true });
    lease = await acquiring;
    const entry = await rows.get(address);
    assertAdmissible(address.key, entry, expectedSessionId);
    return await work({ sessionId, entry: entry as SessionEntry, lease });
  }
  try {
    return await lifecycleLock.admitWork(address, scope.signal, runAdmitted, () => void lease?.release());
  } finally {
    if (!lease) controller.abort();
    await (await acquired)?.release();
  }
}

/** Implements `Sessions.runWithTurnLease`. */
export async function runWithTurnLease<Result>(
  deps: TurnLockDeps,
  scope: TurnScope,
  work: (session: LockedSession) => Promise<Result>,
): Promise<Result> {
  let hasStarted = false;
  const startWork: typeof work = (session) => {
    hasStarted = true;
    return work(session);
  };
  for (let guess = deps.rows.peek(resolveWriteAddress(deps.stores, scope)); ; guess = undefined) {
    try {
      return await runLocked(deps, scope, (guess ?? (await deps.ensureEntry(scope))).sessionId, startWork);
    } catch (error) {
      // If the session was reset during the wait, a turn without a fixed `sessionId` moves to the new transcript.
      const canRetry = !hasStarted && (guess !== undefined || scope.sessionId === undefined);
      if (!canRetry || errorCode(error) !== "SESSION_CHANGED") throw error;
    }
  }
}
