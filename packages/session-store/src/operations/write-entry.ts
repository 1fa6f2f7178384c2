import { type Clock, lazy } from "@oc/core";
import type { StoreResolver } from "@oc/transcript-runtime";
import { resolveWriteAddress } from "../entry/address.ts";
import { completeEntry, copyEntry, mergeEntry } from "../entry/entry.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { CallerId, Owners } from "../ownership/owners.ts";
import type { RowAddress } from "../port.ts";
import type { PatchParams, SessionApi, SessionEntry, SessionScope } from "../types.ts";

interface WriteDeps {
  stores: StoreResolver;
  rows: RowWriter;
  owners: Owners;
  clock: Clock;
  runMaintenance(writtenAddress: RowAddress): Promise<void>;
}

export async function patchEntry(
  deps: WriteDeps,
  callerId: CallerId,
  params: PatchParams,
  { isOptimistic = false } = {},
): Promise<SessionEntry | null> {
  const { stores, rows, owners, clock, runMaintenance } = deps;
  const address = resolveWriteAddress(stores, params);
  const { update, preserveActivity, replaceEntry, skipMaintenance } = params;
  const fallback = params.fallbackEntry && copyEntry(params.fallbackEntry);
  let storedEntry: SessionEntry | undefined;

  const result = await rows[isOptimistic ? "editOptimistically" : "edit"](address, async (row) => {
    if (callerId) owners.assertOwns(callerId, address.key, row.entry);
    const base = row.entry ?? (fallback && completeEntry(fallback, clock.now()));
    if (!base) return null;
    const { json } = row;
    const copy = json === undefined ? copyEntry(base) : JSON.parse(json);
    // Parsed lazily, because few callbacks read it and an entry may be large.
    const getExistingEntry = lazy(() => (json === undefined ? undefined : JSON.parse(json)));
    const updateContext = {
      get existingEntry(): SessionEntry | undefined {
        return getExistingEntry();
      },
    };
    const patch = await rows.runUpdateCallback(address, () => update(copy, updateContext));
    if (patch === null || patch === undefined) return base;

    const nextEntry = replaceEntry ? patch : mergeEntry(base, patch, preserveActivity ? base.updatedAt : clock.now());
    if (callerId) owners.assertCanStore(callerId, address.key, nextEntry as SessionEntry);
    params.assertCommitAllowed?.();
    storedEntry = await row.put(nextEntry);
    return storedEntry;
  });
  if (storedEntry && !skipMaintenance) await runMaintenance(address);
  return result;
}

export async function upsertEntry(
  deps: WriteDeps,
  callerId: CallerId,
  params: Parameters<SessionApi["upsertSessionEntry"]>[0],
): Promise<void> {
  const { stores, rows, owners, clock, runMaintenance } = deps;
  const address = resolveWriteAddress(stores, params);
  const entry = copyEntry(completeEntry(params.entry, clock.now()));
  await rows.edit(address, (row) => {
    if (callerId) {
      owners.assertOwns(callerId, address.key, row.entry);
      owners.assertCanStore(callerId, address.key, entry);
    }
    return row.put(entry);
  });
  if (!params.skipMaintenance) await runMaintenance(address);
}

export async function ensureEntry(
  deps: Omit<WriteDeps, "owners">,
  params: SessionScope & { sessionId?: string },
): Promise<SessionEntry> {
  const { stores, rows, clock, runMaintenance } = deps;
  const address = resolveWriteAddress(stores, params);
  const existingEntry = await rows.get(address);
  if (existingEntry) return existingEntry;
  const { sessionId = crypto.randomUUID() } = params;
  const now = clock.now();
  const newEntry = { sessionId, updatedAt: now, sessionStartedAt: now, createdAt: now };
  const entry = await rows.edit(address, (row) => row.entry ?? row.put(newEntry));
  await runMaintenance(address);
  return entry;
}
