import { getErrorMessage } from "@oc/core";
import type { Locks } from "@oc/lease";
import { getStoreLockName } from "../entry/address.ts";
import { createSessionError } from "../errors.ts";
import type { RowAddress } from "../port.ts";
import type { MaintenanceSettings, SweepResult } from "../types.ts";
import { applyRetention, type RetentionDeps } from "./retention.ts";

interface SweepDeps extends RetentionDeps {
  locks: Locks;
  runMaintenance(writtenAddress: RowAddress): Promise<void>;
}

/** Applies `settings` to every store that has a transcript. The failure of one store is logged and affects no other. */
export async function sweepStores(deps: SweepDeps, settings: MaintenanceSettings | undefined): Promise<SweepResult> {
  const { adapter, locks, logger, runMaintenance } = deps;
  const result: SweepResult = { deletedKeys: [], transcriptCount: 0 };
  if (!settings) return result;
  const hasRetention = Boolean(settings.resetArchiveRetention || settings.maxDiskBytes);
  if (hasRetention && !(adapter.transcripts.listSizes && adapter.transcripts.removeArchive))
    throw createSessionError(
      "INVALID",
      "resetArchiveRetention and maxDiskBytes require an adapter with listSizes and removeArchive",
    );

  const sizesByStore = Map.groupBy((await adapter.transcripts.listSizes?.()) ?? [], ({ store }) => store);
  for (const [store, sizes] of sizesByStore) {
    try {
      if (hasRetention) {
        const lockName = getStoreLockName("prune", store);
        const deleted = await locks.withLock(lockName, {}, () => applyRetention(deps, settings, store, sizes));
        result.deletedKeys.push(...deleted.deletedKeys);
        result.transcriptCount += deleted.transcriptCount;
      }
      await runMaintenance({ store, key: "" });
    } catch (error) {
      logger.warn(`Session maintenance of "${store}" failed: ${getErrorMessage(error)}`);
    }
  }
  if (result.transcriptCount + result.deletedKeys.length > 0) await adapter.transcripts.eraseDeletedData?.();
  return result;
}
