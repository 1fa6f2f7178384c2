import type { Clock, Logger } from "@oc/core";
import type { TranscriptSize } from "@oc/transcript-runtime";
import { getIndexedFields } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import type { SessionLifecycleLock } from "../locking/lifecycle-lock.ts";
import { findReferencingKeys } from "../locking/locked-row.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { SessionAdapter } from "../port.ts";
import type { MaintenanceSettings } from "../types.ts";
import { createPreservePredicate, type PreservePredicate, parseMaintenanceDuration } from "./maintenance.ts";

export interface RetentionDeps {
  adapter: SessionAdapter;
  rows: RowWriter;
  lifecycleLock: SessionLifecycleLock;
  clock: Clock;
  logger: Logger;
}

/** An archive, or a transcript that a reset has replaced. `retiredAt` is never before that happened. */
type RetiredTranscript = TranscriptSize & { retiredAt: number };

const BYTE_UNITS = ["", "k", "m", "g", "t"];
const DEFAULT_HIGH_WATER_RATIO = 0.8;

/** Converts `500`, `"500mb"` or `"1.5 GB"` to bytes, in powers of 1,024. Returns `undefined` for no limit. */
function parseByteSize(size: string | number | false | undefined): number | undefined {
  if (!size) return undefined;
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([kmgt]?)b?$/.exec(`${size}`.trim().toLowerCase()) ?? [];
  if (amount === undefined) throw createSessionError("INVALID", `A size must be like "500mb", not "${size}"`);
  return Number(amount) * 1024 ** BYTE_UNITS.indexOf(unit) || undefined;
}

async function listReplacedTranscripts(
  { adapter, rows }: Pick<RetentionDeps, "adapter" | "rows">,
  store: string,
  sizes: TranscriptSize[],
  isPreserved: PreservePredicate,
): Promise<RetiredTranscript[]> {
  const liveSizes = new Map(sizes.flatMap((size) => (size.archivedAt === undefined ? [[size.sessionId, size]] : [])));
  const replaced: RetiredTranscript[] = [];
  for (const { key } of await adapter.list(store)) {
    // A corrupt row must not stop the retention of the others.
    const entry = await rows.get({ store, key }).catch(() => undefined);
    if (!entry?.previousSessionId) continue;
    if (isPreserved(key, Math.max(entry.updatedAt, liveSizes.get(entry.sessionId)?.writtenAt ?? 0))) continue;
    const pastIds = new Set([entry.previousSessionId, ...(await adapter.pastSessionIds({ store, key }))]);
    pastIds.delete(entry.sessionId);
    const past = [...pastIds].flatMap((id) => liveSizes.get(id) ?? []).sort((a, b) => a.writtenAt - b.writtenAt);
    for (const [index, size] of past.entries()) {
      if ((await findReferencingKeys(adapter, store, size.sessionId)).some((other) => other !== key)) continue;
      const replacedAt = past[index + 1]?.writtenAt ?? entry.sessionStartedAt ?? entry.updatedAt;
      replaced.push({ ...size, retiredAt: Math.max(size.writtenAt, replacedAt) });
    }
  }
  return replaced;
}

/** Deletes the least recently written sessions that are idle and unprotected, until `excessBytes` are freed. */
async function deleteOldestSessions(
  { adapter, rows, lifecycleLock }: RetentionDeps,
  store: string,
  sizes: TranscriptSize[],
  excessBytes: number,
  isPreserved: PreservePredicate,
): Promise<string[]> {
  const deletedKeys: string[] = [];
  let remainingBytes = excessBytes;
  for (const { sessionId, archivedAt, writtenAt, bytes } of sizes.toSorted((a, b) => a.writtenAt - b.writtenAt)) {
    if (remainingBytes <= 0) break;
    const [{ key } = {}] = archivedAt === undefined ? await adapter.findBy(store, "sessionId", sessionId) : [];
    if (key === undefined) continue;
    const deletedCount = await lifecycleLock.runIfIdle({ store, key }, () =>
      rows.tryEdit({ store, key }, async (row) => {
        if (row.entry?.sessionId !== sessionId || !getIndexedFields(key, row.entry).prunable) return 0;
        return isPreserved(key, Math.max(row.entry.updatedAt, writtenAt)) ? 0 : row.remove("erase");
      }),
    );
    if (!deletedCount) continue;
    deletedKeys.push(key);
    remainingBytes -= bytes;
  }
  return deletedKeys;
}

/**
 * Applies `resetArchiveRetention` and `maxDiskBytes` to one store, whose transcripts are `sizes`. In the mode `warn` it
 * only logs. Returns the keys of the sessions that it deleted, and the count of the other deleted transcripts.
 */
export async function applyRetention(
  deps: RetentionDeps,
  settings: MaintenanceSettings,
  store: string,
  sizes: TranscriptSize[],
): Promise<{ deletedKeys: string[]; transcriptCount: number }> {
  const { adapter, clock, logger } = deps;
  const retentionMs = parseMaintenanceDuration(settings.resetArchiveRetention || 0);
  const expiredBefore = retentionMs > 0 ? clock.now() - retentionMs : -Infinity;
  const isPreserved = createPreservePredicate(settings, clock.now());
  const maxBytes = parseByteSize(settings.maxDiskBytes) ?? Infinity;
  const targetBytes = Math.min(parseByteSize(settings.highWaterBytes) ?? maxBytes * DEFAULT_HIGH_WATER_RATIO, maxBytes);
  const totalBytes = sizes.reduce((sum, { bytes }) => sum + bytes, 0);
  let excessBytes = totalBytes > maxBytes ? totalBytes - targetBytes : 0;

  const archives = sizes.flatMap((size) =>
    size.archivedAt === undefined ? [] : { ...size, retiredAt: size.archivedAt },
  );
  const retired = [...archives, ...(await listReplacedTranscripts(deps, store, sizes, isPreserved))];
  const selected = retired
    .sort((a, b) => a.retiredAt - b.retiredAt)
    .filter(({ retiredAt, bytes }) => {
      const isSelected = retiredAt < expiredBefore || excessBytes > 0;
      if (isSelected) excessBytes -= bytes;
      return isSelected;
    });

  if (settings.mode === "warn") {
    if (selected.length > 0 || excessBytes > 0)
      logger.warn(`The transcripts of "${store}" exceed their retention limits; mode is "warn", so nothing is deleted`);
    return { deletedKeys: [], transcriptCount: 0 };
  }
  for (const { sessionId, archivedAt, archiveId } of selected) {
    if (archivedAt === undefined) await adapter.transcripts.remove({ store, sessionId }, undefined);
    else await adapter.transcripts.removeArchive?.(archiveId);
  }
  const deletedKeys = await deleteOldestSessions(deps, store, sizes, excessBytes, isPreserved);
  if (selected.length > 0) logger.info(`Deleted ${selected.length} archived or replaced transcripts of "${store}"`);
  for (const key of deletedKeys) logger.info(`Deleted the session "${key}" to meet session.maintenance.maxDiskBytes`);
  return { deletedKeys, transcriptCount: selected.length };
}
