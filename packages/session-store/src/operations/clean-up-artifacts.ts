import { setImmediate } from "node:timers/promises";
import { type Clock, trimToUndefined } from "@oc/core";
import type { Address, StoreResolver, TranscriptAdapter } from "@oc/transcript-runtime";
import { stripAgentPrefix } from "../entry/address.ts";
import { createSessionError } from "../errors.ts";
import type { SessionLifecycleLock } from "../locking/lifecycle-lock.ts";
import { findReferencingKeys } from "../locking/locked-row.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { SessionAdapter } from "../port.ts";
import type { CleanupParams, CleanupResult } from "../types.ts";

interface CleanupDeps {
  adapter: SessionAdapter;
  stores: StoreResolver;
  rows: RowWriter;
  lifecycleLock: SessionLifecycleLock;
  clock: Clock;
  defaultAgentId(): string;
}

async function containsMarker(transcripts: TranscriptAdapter, address: Address, marker: string): Promise<boolean> {
  for (let afterSeq = -1, maxBytes = 2 ** 20; ;) {
    const page = await transcripts.page(address, { view: "log", afterSeq, limit: 1000, maxBytes });
    if (page?.rows.some(({ json }) => json.includes(marker))) return true;
    if (page?.nextBytes === undefined) return false;
    await setImmediate();
    afterSeq += page.rows.length;
    maxBytes = Math.max(maxBytes, page.nextBytes);
  }
}

/** Removes idle rows whose key has the prefix, then archives idle, unreferenced transcripts that contain the marker. */
export async function cleanUpArtifacts(deps: CleanupDeps, params: CleanupParams): Promise<CleanupResult> {
  const { adapter, stores, rows, lifecycleLock, clock, defaultAgentId } = deps;
  const { transcripts } = adapter;
  const { sessionStore, transcriptContentMarker: marker, orphanTranscriptMinAgeMs, nowMs = clock.now() } = params;
  const prefix = trimToUndefined(params.sessionKeySegmentPrefix)?.toLowerCase();
  const result = { removedEntries: 0, archivedTranscriptArtifacts: 0 };
  if (!prefix || !marker) return result;
  if (!(orphanTranscriptMinAgeMs >= 0))
    throw createSessionError("INVALID", "orphanTranscriptMinAgeMs must be at least 0");

  const agentId = params.agentId ?? (params.storePath ? undefined : defaultAgentId());
  const storePath =
    params.storePath ?? (sessionStore && stores.resolveStorePath(sessionStore, { agentId, env: params.env }));
  const { store } = stores.resolve({ agentId, storePath, env: params.env }, defaultAgentId);
  const disposition = params.archiveRemovedEntryTranscripts === false ? "discard" : "archive";
  const isIdle = async (sessionId: string): Promise<boolean> =>
    nowMs - ((await transcripts.head({ store, sessionId }))?.writtenAt ?? -Infinity) >= orphanTranscriptMinAgeMs;

  for (const { key } of await adapter.list(store)) {
    if (!stripAgentPrefix(key).toLowerCase().startsWith(prefix)) continue;
    await lifecycleLock.runIfIdle({ store, key }, () =>
      rows.tryEdit({ store, key }, async (row) => {
        if (!row.entry || row.entry.modelSelectionLocked === true || !(await isIdle(row.entry.sessionId))) return;
        const transcriptCount = await row.remove(disposition);
        result.removedEntries++;
        if (disposition === "archive") result.archivedTranscriptArtifacts += transcriptCount;
      }),
    );
  }

  for (const { sessionId } of await transcripts.listHeads(store)) {
    // SQLite reads resolve synchronously, so without this a large store would block the event loop.
    await setImmediate();
    const address = { store, sessionId };
    if ((await findReferencingKeys(adapter, store, sessionId)).length > 0 || !(await isIdle(sessionId))) continue;
    if ((await containsMarker(transcripts, address, marker)) && (await transcripts.remove(address, clock.now()))) {
      result.archivedTranscriptArtifacts++;
    }
  }
  return result;
}
