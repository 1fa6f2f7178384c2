import type { RunningTurn } from "@oc/agent";
import type { Database } from "@oc/db";
import { createKeyedStores, type KeyedStore } from "@oc/keyed-store";

/** How long the record of a host that has died remains. */
export const STATUS_TTL_MS = 90_000;

/** What a running host publishes about itself. */
export interface HostStatus {
  hostname: string;
  pid: number;
  version: string;
  startedAt: number;
  updatedAt: number;
  gatewayPort?: number;
  channels: { channel: string; accountId: string; running?: boolean; connected?: boolean; lastError?: string }[];
  turnCount: number;
  /** The oldest 100. */
  turns: RunningTurn[];
}

/** Opens the records of all hosts on `db`, which `close` leaves open. */
export function openStatusStore(db: Database): KeyedStore<HostStatus> & { close(): Promise<void> } {
  const stores = createKeyedStores({ db });
  const store = stores
    .forHost()
    .openKeyedStore<HostStatus>({ namespace: "status", maxEntries: 1000, defaultTtlMs: STATUS_TTL_MS });
  return { ...store, close: stores.close };
}
