import { BoundedMap, errorCode, type Logger } from "@oc/core";
import type { StoreResolver } from "@oc/transcript-runtime";
import { createSessionError } from "../errors.ts";
import type { SessionAdapter, StoredRow } from "../port.ts";
import type { SessionApi, SessionRow, SessionTarget } from "../types.ts";
import { resolveAddress } from "./address.ts";
import { describeCorruptRow, parseEntry, tryParseEntry } from "./entry.ts";

interface ReadDeps {
  adapter: SessionAdapter;
  stores: StoreResolver;
  defaultAgentId(): string;
  logger: Logger;
}

/** The reads of `SessionApi`, and the async reads of a host. No ownership rule applies to reads. */
export interface SessionReader {
  sync: Pick<
    SessionApi,
    "getSessionEntry" | "listSessionEntries" | "readSessionUpdatedAt" | "resolveSessionStoreBackupPaths"
  >;
  list(scope?: Omit<SessionTarget, "sessionKey" | "sessionId">): Promise<SessionRow[]>;
  listNewest(agentIds: readonly string[], limit?: number): Promise<SessionRow[]>;
  findBySessionId(target: SessionTarget & { sessionId: string }): Promise<SessionRow[]>;
  listCorruptKeys(): Promise<string[]>;
}

const SQLITE_FILE_SUFFIXES = ["", "-wal", "-shm", "-journal"];
const MAX_REPORTED_KEYS = 5000;

function sortNewestFirst(rows: SessionRow[]): SessionRow[] {
  return rows.sort((a, b) => b.entry.updatedAt - a.entry.updatedAt);
}

function getSyncAdapter({ sync }: SessionAdapter): NonNullable<SessionAdapter["sync"]> {
  if (sync) return sync;
  throw createSessionError("SYNC_UNSUPPORTED", "This host's session adapter has no synchronous form");
}

export function createSessionReader({ adapter, stores, defaultAgentId, logger }: ReadDeps): SessionReader {
  const reportedKeys = new BoundedMap<string, true>(MAX_REPORTED_KEYS);
  const resolveStore = (scope: SessionTarget): string => stores.resolve(scope, defaultAgentId).store;

  function reportCorruptRow(key: string): void {
    if (!reportedKeys.has(key)) logger.warn(describeCorruptRow(key));
    reportedKeys.set(key, true);
  }

  /** Skips corrupt rows, and logs each once. */
  function parseRows(rows: StoredRow[]): SessionRow[] {
    const parsedRows: SessionRow[] = [];
    for (const { key, json } of rows) {
      const entry = tryParseEntry(json);
      if (entry) parsedRows.push({ sessionKey: key, entry });
      else reportCorruptRow(key);
    }
    return parsedRows;
  }

  const getSessionEntry: SessionApi["getSessionEntry"] = (scope) => {
    const address = resolveAddress(stores, scope);
    const json = getSyncAdapter(adapter).get(address);
    return json === undefined ? undefined : parseEntry(address.key, json);
  };

  return {
    sync: {
      getSessionEntry,
      listSessionEntries: (scope = {}) => parseRows(getSyncAdapter(adapter).list(resolveStore(scope))),
      // Channels call it before they dispatch a message, which may be the `/new` that repairs a corrupt row.
      readSessionUpdatedAt(scope) {
        try {
          return getSessionEntry(scope)?.updatedAt;
        } catch (error) {
          if (errorCode(error) !== "SESSION_CORRUPT") throw error;
          reportCorruptRow(resolveAddress(stores, scope).key);
          return undefined;
        }
      },
      resolveSessionStoreBackupPaths: ({ storePath, agentId }) => [
        stores.resolveStorePath(storePath, { agentId }),
        ...(adapter.file ? SQLITE_FILE_SUFFIXES.map((suffix) => adapter.file + suffix) : []),
      ],
    },
    list: async (scope = {}) => parseRows(await adapter.list(resolveStore(scope))),
    async listNewest(agentIds, limit = Number.MAX_SAFE_INTEGER) {
      const storeNames = new Set(agentIds.map((agentId) => stores.resolve({ agentId }).store));
      const rowsByStore = await Promise.all([...storeNames].map((store) => adapter.newest(store, limit)));
      return sortNewestFirst(parseRows(rowsByStore.flat())).slice(0, limit);
    },
    async listCorruptKeys() {
      const keys: string[] = [];
      for (const store of (await adapter.listStores?.()) ?? [resolveStore({})]) {
        for (const { key, json } of await adapter.list(store)) if (!tryParseEntry(json)) keys.push(key);
      }
      return keys;
    },
    findBySessionId: async (target) =>
      sortNewestFirst(parseRows(await adapter.findBy(resolveStore(target), "sessionId", target.sessionId))),
  };
}
