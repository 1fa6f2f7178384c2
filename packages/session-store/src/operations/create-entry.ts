import { isDeepStrictEqual } from "node:util";
import { type Clock, getErrorMessage, isRecord } from "@oc/core";
import type { Locks } from "@oc/lease";
import { beginTranscript } from "@oc/transcript-runtime";
import { getRowLockName } from "../entry/address.ts";
import { copyEntry } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import type { SessionLifecycleLock } from "../locking/lifecycle-lock.ts";
import type { LockedRow } from "../locking/locked-row.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { SessionAdapter } from "../port.ts";
import type { CreatedSession, SessionEntry } from "../types.ts";
import type { CreationRequest } from "./creation-request.ts";

interface CreateDeps {
  adapter: SessionAdapter;
  locks: Locks;
  rows: RowWriter;
  lifecycleLock: SessionLifecycleLock;
  clock: Clock;
}

const MATCHED_ON_RECOVERY = [
  "agentHarnessId",
  "pluginOwnerId",
  "modelSelectionLocked",
  "providerOverride",
  "modelOverride",
  "cliSessionBindings",
  "spawnedCwd",
  "pluginExtensions",
];

async function insertRow(
  { adapter, locks, clock }: Pick<CreateDeps, "adapter" | "locks" | "clock">,
  { address, label, fields, binding, afterCreate }: CreationRequest,
  row: LockedRow,
): Promise<SessionEntry> {
  const { store } = address;
  const sessionId = crypto.randomUUID();
  const now = clock.now();
  const initializationPending = afterCreate === undefined ? undefined : true;
  const origin = { sessionId, updatedAt: now, sessionStartedAt: now, createdAt: now, createdVia: "plugin" };
  const transcript = beginTranscript(adapter.transcripts, { store, sessionId }, now, fields.spawnedCwd);
  const putRow = (): Promise<SessionEntry> =>
    row.put({ ...origin, ...fields, label, initializationPending }, { binding, transcript });
  if (!label) return putRow();
  return locks.withLock(getRowLockName("label", { store, key: label }), {}, async () => {
    if ((await adapter.findBy(store, "label", label)).length === 0) return putRow();
    throw createSessionError("INVALID", `The label "${label}" is already in use`);
  });
}

async function assertRecoverable(
  adapter: SessionAdapter,
  request: CreationRequest,
  entry: SessionEntry,
): Promise<void> {
  const { address, fields, binding } = request;
  const matches = MATCHED_ON_RECOVERY.every((field) => isDeepStrictEqual(entry[field], fields[field]));
  if (entry.initializationPending && matches && (await adapter.binding(address)) === binding) return;
  throw createSessionError(
    "RECOVERY",
    `The session "${address.key}" is not a pending creation that matches this recovery`,
  );
}

function validateFinalPatch({ isRecovery }: CreationRequest, result: unknown): Partial<SessionEntry> {
  if (result === undefined) {
    if (!isRecovery) return {};
    throw createSessionError("RECOVERY", "In a recovery, afterCreate must return the final pluginExtensions");
  }
  const isPatch = isRecord(result) && Object.keys(result).join() === "pluginExtensions";
  if (isPatch && (result.pluginExtensions === undefined || isRecord(result.pluginExtensions))) return result;
  throw createSessionError("INVALID", "afterCreate must return nothing, or an object with only pluginExtensions");
}

/** Runs `afterCreate`, then completes the pending row or, on an error, removes it. Neither applies to a changed row. */
async function initializeRow(
  rows: RowWriter,
  { address }: CreationRequest,
  pendingEntry: SessionEntry,
  afterCreate: () => Promise<Partial<SessionEntry>>,
): Promise<SessionEntry> {
  const createChangedError = (): Error =>
    createSessionError("CHANGED", `The session "${address.key}" changed during its creation`);
  try {
    const patch = await afterCreate();
    return await rows.edit(address, (row) => {
      if (!isDeepStrictEqual(row.entry, pendingEntry)) throw createChangedError();
      return row.put({ ...pendingEntry, ...patch, initializationPending: undefined });
    });
  } catch (error) {
    try {
      await rows.edit(address, (row) => {
        if (!isDeepStrictEqual(row.entry, pendingEntry)) throw createChangedError();
        return row.remove("discard");
      });
    } catch (rollbackError) {
      const message = `${getErrorMessage(error)}; the rollback failed too: ${getErrorMessage(rollbackError)}`;
      throw Object.assign(new AggregateError([error, rollbackError], message), { code: "SESSION_CHANGED" });
    }
    throw error;
  }
}

/** Creates or recovers the session of `request` under its lifecycle lock. */
export async function createEntry(deps: CreateDeps, request: CreationRequest): Promise<CreatedSession> {
  const { adapter, rows, lifecycleLock } = deps;
  const { address, afterCreate, isRecovery } = request;
  const { key, agentId } = address;
  const toCreatedSession = (entry: SessionEntry): CreatedSession => ({
    key,
    agentId,
    sessionId: entry.sessionId,
    entry,
  });

  return lifecycleLock.runExclusive(address, async () => {
    if (await lifecycleLock.hasWork(address))
      throw createSessionError("ACTIVE", `The session "${key}" has active work`);
    const entry = await rows.edit(address, async (row) => {
      if (!row.entry) return insertRow(deps, request, row);
      if (!isRecovery) throw createSessionError("EXISTS", `The session "${key}" already exists`);
      await assertRecoverable(adapter, request, row.entry);
      return row.entry;
    });
    if (!afterCreate) return toCreatedSession(entry);
    const runAfterCreate = async () =>
      validateFinalPatch(request, await afterCreate(toCreatedSession(copyEntry(entry))));
    return toCreatedSession(await initializeRow(rows, request, entry, runAfterCreate));
  });
}
