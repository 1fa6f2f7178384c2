import { compareUtf8, runSteps, runStepsSync, type Steps } from "@oc/core";
import type { IndexedFields, RowAddress, SessionAdapter, StoredRow } from "../port.ts";
import { isLastHolder, releaseLease } from "./leases.ts";
import {
  getRecord,
  getRecords,
  type Reader,
  scanRecords,
  type Transaction,
  toKey,
  toPrefixRange,
  transact,
} from "./records.ts";
import type { KeyRange, KeyValueStorage } from "./storage.ts";
import { createTranscriptAdapter, removeTranscript, writeTranscript } from "./transcripts.ts";

interface SessionRecord extends StoredRow {
  fields: IndexedFields;
  activeAt: number;
  binding: string | undefined;
  pastSessionIds: string[];
}

/** Its record remains after the store's last session is removed. */
type StoreRecord = { store: string; prunableCount: number };

const getRowKey = ({ store, key }: RowAddress): string => toKey("session", store, key);
const getRow = (reader: Reader, address: RowAddress) => getRecord<SessionRecord>(reader, getRowKey(address));

/** The value of each index record is the session's key. */
function listIndexKeys(store: string, { key, fields, activeAt }: SessionRecord): string[] {
  const { prunable, ...lookupFields } = fields;
  const lookupKeys = Object.entries(lookupFields).flatMap(([field, value]) =>
    value === null ? [] : toKey("index", store, field, value, key),
  );
  return [...lookupKeys, toKey("index", store, "activeAt", +prunable, activeAt, key)];
}

/** Replaces the record with the result of `update`, and adjusts its index records and the store's count. */
function* updateRow(
  transaction: Transaction,
  address: RowAddress,
  update: (row: SessionRecord | undefined) => SessionRecord | undefined,
): Steps<void> {
  const { store, key } = address;
  const previous = yield* transaction.get<SessionRecord>(getRowKey(address));
  const next = update(previous);
  transaction.set(getRowKey(address), next);
  for (const indexKey of previous ? listIndexKeys(store, previous) : []) transaction.set(indexKey, undefined);
  for (const indexKey of next ? listIndexKeys(store, next) : []) transaction.set(indexKey, key);

  const addedCount = Number(next?.fields.prunable ?? 0) - Number(previous?.fields.prunable ?? 0);
  if (previous && addedCount === 0) return;
  const prunableCount = (yield* transaction.get<StoreRecord>(toKey("store", store)))?.prunableCount ?? 0;
  transaction.set(toKey("store", store), { store, prunableCount: prunableCount + addedCount });
}

function* listRows(reader: Reader, store: string): Steps<StoredRow[]> {
  const rows = yield* scanRecords<SessionRecord>(reader, toPrefixRange(toKey("session", store)));
  return rows.sort((a, b) => compareUtf8(a.key, b.key));
}

/** Creates the adapter for sessions, transcripts and their leases on an ordered key-value store. */
export function createKeyValueSessionAdapter(storage: KeyValueStorage): SessionAdapter {
  const { sync } = storage;
  const readRow = (address: RowAddress) => runSteps(getRow(storage, address));

  async function listByIndex(
    store: string,
    field: string,
    value: string | number,
    range?: Partial<KeyRange>,
  ): Promise<SessionRecord[]> {
    const keys = await runSteps(
      scanRecords<string>(storage, { ...toPrefixRange(toKey("index", store, field, value)), ...range }),
    );
    const rows = await runSteps(
      getRecords<SessionRecord>(
        storage,
        keys.map((key) => getRowKey({ store, key })),
      ),
    );
    return rows.filter((row) => row !== undefined);
  }

  return {
    transcripts: createTranscriptAdapter(storage),
    get: async (address) => (await readRow(address))?.json,
    binding: async (address) => (await readRow(address))?.binding,
    pastSessionIds: async (address) => (await readRow(address))?.pastSessionIds ?? [],
    indexedFields: async (address) => (await readRow(address))?.fields,
    list: (store) => runSteps(listRows(storage, store)),
    listStores: async () =>
      (await runSteps(scanRecords<StoreRecord>(storage, toPrefixRange(toKey("store"))))).map(({ store }) => store),
    findBy: (store, field, value) => listByIndex(store, field, value),
    newest: async (store, limit) =>
      (
        await Promise.all(
          [0, 1].map((prunable) => listByIndex(store, "activeAt", prunable, { limit, descending: true })),
        )
      ).flat(),
    oldest: async (store, limit) =>
      (await listByIndex(store, "activeAt", 1, { limit })).map(({ key, fields, activeAt }) => ({
        key,
        sessionId: fields.sessionId,
        activeAt,
      })),
    usage: async (store) => ({
      prunable: (await runSteps(getRecord<StoreRecord>(storage, toKey("store", store))))?.prunableCount ?? 0,
      oldestAt: (await listByIndex(store, "activeAt", 1, { limit: 1 }))[0]?.activeAt ?? null,
    }),
    markActive: (address, activeAt) =>
      transact(storage, (transaction) =>
        updateRow(transaction, address, (row) => row && { ...row, activeAt: Math.max(row.activeAt, activeAt) }),
      ),

    put: (address, { json, facts: fields, activeAt, binding, transcript }, lock) =>
      transact(storage, function* (transaction) {
        if (!(yield* isLastHolder(transaction, lock))) return false;
        yield* releaseLease(transaction, lock);
        yield* updateRow(transaction, address, (row) => {
          const replacedIds = row && row.fields.sessionId !== fields.sessionId ? [row.fields.sessionId] : [];
          const pastSessionIds = [...new Set([...(row?.pastSessionIds ?? []), ...replacedIds])];
          return { key: address.key, json, fields, activeAt, binding: row ? row.binding : binding, pastSessionIds };
        });
        if (transcript)
          yield* writeTranscript(transaction, { store: address.store, sessionId: fields.sessionId }, transcript);
        return true;
      }),

    remove: (address, { sessionIds, archivedAt }, lock) =>
      transact(storage, function* (transaction) {
        if (!(yield* isLastHolder(transaction, lock))) return false;
        yield* releaseLease(transaction, lock);
        yield* updateRow(transaction, address, () => undefined);
        let transcriptCount = 0;
        for (const sessionId of sessionIds)
          if (yield* removeTranscript(transaction, { store: address.store, sessionId }, archivedAt)) transcriptCount++;
        return transcriptCount;
      }),

    sync: sync && {
      get: (address) => runStepsSync(getRow(sync, address))?.json,
      list: (store) => runStepsSync(listRows(sync, store)),
    },
  };
}
