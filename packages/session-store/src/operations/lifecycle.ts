import type { Clock } from "@oc/core";
import type { StoreResolver } from "@oc/transcript-runtime";
import { resolveWriteAddress } from "../entry/address.ts";
import { isTimeSet, mergeEntry } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import type { SessionLifecycleLock } from "../locking/lifecycle-lock.ts";
import type { LockedRow } from "../locking/locked-row.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { CallerId, Owners } from "../ownership/owners.ts";
import type { AdmissionParams, DeleteParams, SessionEntry, SessionScope } from "../types.ts";

interface LifecycleDeps {
  stores: StoreResolver;
  rows: RowWriter;
  lifecycleLock: SessionLifecycleLock;
}

/** A patch that removes the fields of the conversation that a reset ends. */
const RESET_PATCH = Object.fromEntries(
  [
    "inputTokens",
    "outputTokens",
    "totalTokens",
    "contextTokens",
    "compactionCount",
    "status",
    "cliSessionBindings",
  ].map((field) => [field, undefined]),
);

/** A reset or a deletion must also work on a corrupt row. */
const SALVAGE = { salvage: true };

/** Throws `SESSION_CHANGED`, `SESSION_INITIALIZING` or `SESSION_ARCHIVED` if no work may start on `entry`. */
export function assertAdmissible(
  key: string,
  entry: SessionEntry | undefined,
  expectedSessionId: string | undefined,
): void {
  if (entry?.sessionId !== expectedSessionId)
    throw createSessionError("CHANGED", `The session "${key}" changed while the work waited: try again`);
  if (entry?.initializationPending)
    throw createSessionError("INITIALIZING", `The session "${key}" is still initializing`);
  if (isTimeSet(entry?.archivedAt))
    throw createSessionError("ARCHIVED", `The session "${key}" is archived: restore it first`);
}

export async function runWithAdmission<Result>(
  { stores, rows, lifecycleLock }: LifecycleDeps,
  owners: Owners,
  callerId: CallerId,
  params: AdmissionParams,
  run: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const address = resolveWriteAddress(stores, params);
  const { key } = address;
  async function readOwnedEntry(): Promise<SessionEntry | undefined> {
    const entry = await rows.get(address);
    if (callerId && !owners.isDelegate(callerId, entry)) owners.assertOwns(callerId, key, entry);
    return entry;
  }

  const expectedSessionId = params.expectedSessionId ?? (await readOwnedEntry())?.sessionId;
  return lifecycleLock.admitWork(address, params.signal, async (signal) => {
    assertAdmissible(key, await readOwnedEntry(), expectedSessionId);
    params.signal?.throwIfAborted();
    return run(signal);
  });
}

/** Evicts admitted work and then calls `change`, if the row satisfies the preconditions both before and after. */
async function evictAndChange<Result>(
  { stores, rows, lifecycleLock }: LifecycleDeps,
  params: DeleteParams,
  change: (row: LockedRow, entry: SessionEntry) => Promise<Result>,
): Promise<Result | undefined> {
  const address = resolveWriteAddress(stores, params);
  const { expectedSessionId, expectedUpdatedAt } = params;
  function meetsPreconditions(entry: SessionEntry | undefined): entry is SessionEntry {
    if (!entry || (expectedSessionId !== undefined && expectedSessionId !== entry.sessionId)) return false;
    if (expectedUpdatedAt !== undefined && expectedUpdatedAt !== entry.updatedAt) return false;
    if (entry.modelSelectionLocked !== true) return true;
    throw createSessionError("LOCKED", `The session "${address.key}" is locked: its owner must unlock it first`);
  }

  const applyChange = async (row: LockedRow) => ({
    result: meetsPreconditions(row.entry) ? await change(row, row.entry) : undefined,
  });

  rows.assertOutsideUpdate(address);
  // Both locks are requested synchronously, which preserves call order among writes, creations and admissions. The
  // lifecycle lock is only tried, because its holder, like admitted work, may need the row lock before it can finish.
  const lockAttempt = lifecycleLock.tryAcquire(address).catch(() => undefined);
  const idleOutcome = await rows
    .edit(address, async (row) => lifecycleLock.runIfIdle(address, () => applyChange(row), await lockAttempt), SALVAGE)
    .finally(async () => (await lockAttempt)?.release());
  if (idleOutcome) return idleOutcome.result;

  return lifecycleLock.runExclusive(address, async () => {
    if (!(await rows.edit(address, ({ entry }) => meetsPreconditions(entry), SALVAGE))) return undefined;
    await lifecycleLock.evictWork(address);
    return (await rows.edit(address, applyChange, SALVAGE)).result;
  });
}

export async function deleteEntry(deps: LifecycleDeps, params: DeleteParams): Promise<boolean> {
  const transcriptCount = await evictAndChange(deps, params, (row) =>
    row.remove(params.eraseTranscript ? "erase" : params.archiveTranscript ? "archive" : "keep"),
  );
  return transcriptCount !== undefined;
}

export function resetEntry(deps: LifecycleDeps, clock: Clock, params: DeleteParams): Promise<SessionEntry | undefined> {
  const patch = { ...RESET_PATCH, sessionId: crypto.randomUUID() };
  return evictAndChange(deps, params, (row, entry) => row.put(mergeEntry(entry, patch, clock.now())));
}

export async function archiveEntry(
  { stores, rows, lifecycleLock }: LifecycleDeps,
  clock: Clock,
  scope: SessionScope,
): Promise<SessionEntry | undefined> {
  const address = resolveWriteAddress(stores, scope);
  return lifecycleLock.runExclusive(address, async () => {
    if (await lifecycleLock.hasWork(address))
      throw createSessionError("ACTIVE", `The session "${address.key}" has active work`);
    return rows.edit(address, (row) => row.entry && row.put({ archivedAt: clock.now(), ...row.entry }));
  });
}
