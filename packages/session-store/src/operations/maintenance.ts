import { type Clock, getErrorMessage, type Logger, normalizeSessionKey } from "@oc/core";
import type { Locks } from "@oc/lease";
import { getStoreLockName } from "../entry/address.ts";
import { getIndexedFields, isAutomatedKey } from "../entry/entry.ts";
import { createSessionError } from "../errors.ts";
import type { SessionLifecycleLock } from "../locking/lifecycle-lock.ts";
import type { RowWriter } from "../locking/row-writer.ts";
import type { RowAddress, SessionAdapter } from "../port.ts";
import type { MaintenanceSettings } from "../types.ts";

interface PruneDeps {
  adapter: SessionAdapter;
  rows: RowWriter;
  lifecycleLock: SessionLifecycleLock;
  logger: Logger;
}

interface MaintenanceDeps extends PruneDeps {
  locks: Locks;
  clock: Clock;
  getSettings(): MaintenanceSettings | undefined;
}

const BATCH_SIZE = 64;
const CRON_RUN_KEY = /^agent:[^:]+:cron:[^:]+:run:/;
/** The minimum time between passes while preserved rows hold a store above its limits, since each pass reads them. */
const RESCAN_INTERVAL_MS = 60_000;
const DAY_MS = 86_400_000;
const UNIT_MS: Record<string, number> = {
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
  d: DAY_MS,
  w: 7 * DAY_MS,
  "": DAY_MS,
};

/** Whether `preserveRecent` retains the session `key`, which was last active at `activeAt`. */
export type PreservePredicate = (key: string, activeAt: number) => boolean;

interface PrunePolicy {
  isPreserved: PreservePredicate;
  /** Rows last active before this are stale. */
  staleBefore: number;
  maxRows: number;
  /** The row count that starts a trim. It exceeds `maxRows`, so that a large store is not trimmed on every write. */
  trimThreshold: number;
}

/** Converts a duration to milliseconds. A bare number is days, and `w` is weeks. */
export function parseMaintenanceDuration(duration: string | number): number {
  const [, amount, unit = ""] = /^(-?[\d.]+) ?([a-z]*)$/.exec(`${duration}`.trim().toLowerCase()) ?? [];
  const ms = Number(amount) * (UNIT_MS[unit] ?? Number.NaN);
  if (Number.isNaN(ms))
    throw createSessionError("INVALID", `A duration must be like "30d" or "12h", not "${duration}"`);
  return ms;
}

export function createPreservePredicate({ preserveRecent }: MaintenanceSettings, now: number): PreservePredicate {
  const durationMs = parseMaintenanceDuration(preserveRecent || 0);
  return (key, activeAt) => durationMs > 0 && activeAt >= now - durationMs && !isAutomatedKey(key);
}

function resolvePolicy(settings: MaintenanceSettings, now: number): PrunePolicy {
  const { pruneAfter = 30, maxEntries = 500 } = settings;
  const ageMs = parseMaintenanceDuration(pruneAfter);
  const maxRows = maxEntries >= 1 ? Math.floor(maxEntries) : Infinity;
  return {
    isPreserved: createPreservePredicate(settings, now),
    staleBefore: ageMs > 0 ? now - ageMs : -Infinity,
    maxRows,
    trimThreshold: maxRows + (maxRows < 50 ? 1 : Math.max(25, Math.ceil(maxRows / 10))),
  };
}

/** Returns the keys that only this pass must retain, and how many of them the store counts as prunable. */
async function findExemptKeys(
  { rows, lifecycleLock }: Pick<PruneDeps, "rows" | "lifecycleLock">,
  writtenAddress: RowAddress,
): Promise<{ keys: Set<string>; prunableCount: number }> {
  const { store } = writtenAddress;
  const keys = new Set<string>();
  for (let key = writtenAddress.key; key && !keys.has(key);) {
    keys.add(key);
    key = normalizeSessionKey(String((await rows.get({ store, key }))?.parentSessionKey ?? ""));
  }
  for (const key of await lifecycleLock.listKeysWithWork(store)) keys.add(key);
  let prunableCount = 0;
  for (const key of keys) {
    const entry = key !== writtenAddress.key && (await rows.get({ store, key }));
    if (entry && getIndexedFields(key, entry).prunable) prunableCount++;
  }
  return { keys, prunableCount };
}

/** Removes the row unless it is in use or was updated after `activeAt`. */
async function removeIdleRow(
  { lifecycleLock, rows, logger }: Omit<PruneDeps, "adapter">,
  address: RowAddress,
  activeAt: number,
): Promise<boolean> {
  const removed = await lifecycleLock.runIfIdle(address, () =>
    rows.tryEdit(address, async (row) => {
      if (!row.entry || row.entry.updatedAt > activeAt || !getIndexedFields(address.key, row.entry).prunable)
        return false;
      await row.remove("archive");
      return true;
    }),
  );
  if (removed) logger.info(`Session maintenance removed "${address.key}" and archived its transcripts`);
  return removed === true;
}

/** Returns whether `preserveRecent` retained a row that would have been removed. */
async function pruneStore(
  deps: PruneDeps,
  writtenAddress: RowAddress,
  { staleBefore, maxRows, trimThreshold, isPreserved }: PrunePolicy,
): Promise<boolean> {
  const { adapter } = deps;
  const { store } = writtenAddress;
  const exempt = await findExemptKeys(deps, writtenAddress);
  const count = (await adapter.usage(store)).prunable - exempt.prunableCount;
  let excessCount = count >= trimThreshold ? count - maxRows : 0;
  let hasPreservedRow = false;

  // A frequent job creates a session for each run, which must not displace conversations.
  for (const { key, activeAt } of excessCount > 0 ? await adapter.oldest(store, count + exempt.keys.size) : []) {
    const isCandidate = excessCount > 0 && CRON_RUN_KEY.test(key) && !exempt.keys.has(key);
    if (isCandidate && (await removeIdleRow(deps, { store, key }, activeAt))) excessCount--;
  }

  for (;;) {
    const oldestRows = await adapter.oldest(store, 2 * exempt.keys.size + BATCH_SIZE);
    const candidates = oldestRows.filter(({ key }) => !exempt.keys.has(key));
    if (candidates.length === 0) return hasPreservedRow;
    // Appends do not update the row, so its `activeAt` is corrected here from the transcript's `writtenAt`.
    let reorderedAt = Infinity;
    for (const { key, sessionId, activeAt } of candidates) {
      if (activeAt > reorderedAt) break;
      if (excessCount <= 0 && activeAt >= staleBefore) return hasPreservedRow;
      if (isPreserved(key, activeAt)) {
        hasPreservedRow = true;
        exempt.keys.add(key);
        excessCount--;
        continue;
      }
      const writtenAt = (await adapter.transcripts.head({ store, sessionId }))?.writtenAt ?? activeAt;
      if (writtenAt > activeAt) {
        await adapter.markActive({ store, key }, writtenAt);
        reorderedAt = Math.min(reorderedAt, writtenAt);
        continue;
      }
      // A row that is in use also reduces the excess, so that no newer row is removed instead of it.
      if (!(await removeIdleRow(deps, { store, key }, activeAt))) exempt.keys.add(key);
      excessCount--;
    }
  }
}

/**
 * Creates the function that runs after each write. If there is nothing to remove, it costs one indexed read.
 * It logs its errors and never rejects.
 */
export function createMaintenance(deps: MaintenanceDeps): (writtenAddress: RowAddress) => Promise<void> {
  const { adapter, locks, clock, logger, getSettings } = deps;
  const warnedStores = new Set<string>();
  const rescanTimes = new Map<string, number>();

  return async (writtenAddress) => {
    const settings = getSettings();
    if (!settings) return;
    const { store } = writtenAddress;
    if (clock.now() < (rescanTimes.get(store) ?? -Infinity)) return;
    try {
      const policy = resolvePolicy(settings, clock.now());
      const { prunable, oldestAt } = await adapter.usage(store);
      if (prunable < policy.trimThreshold && (oldestAt ?? Infinity) >= policy.staleBefore) return;
      if (settings.mode !== "warn") {
        const lockName = getStoreLockName("prune", store);
        const hasPreservedRow = await locks.withLock(lockName, {}, () => pruneStore(deps, writtenAddress, policy));
        if (hasPreservedRow) rescanTimes.set(store, clock.now() + RESCAN_INTERVAL_MS);
      } else if (!warnedStores.has(store)) {
        warnedStores.add(store);
        logger.warn(
          `The session store "${store}" exceeds its maintenance limits; mode is "warn", so nothing is removed`,
        );
      }
    } catch (error) {
      logger.warn(`Session maintenance failed: ${getErrorMessage(error)}`);
    }
  };
}
