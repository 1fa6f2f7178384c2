import { runSteps, type Steps } from "@oc/core";
import type { Address, StoredPendingTurn, TranscriptAdapter } from "@oc/transcript-runtime";
import { isLastHolder } from "./leases.ts";
import { scanRecords, type Transaction, toKey, toPrefixRange, transact } from "./records.ts";
import type { KeyValueStorage } from "./storage.ts";

interface PendingRecord extends StoredPendingTurn, Address {
  createdAt: number;
  failed: boolean;
}

const getPendingKey = (id: string): string => toKey("pending", id);

function* listRecords(storage: KeyValueStorage, idPrefix = ""): Steps<PendingRecord[]> {
  const records = yield* scanRecords<PendingRecord>(storage, toPrefixRange(getPendingKey(idPrefix).slice(0, -1)));
  return records.sort((a, b) => a.createdAt - b.createdAt);
}

/** Adds a record, unless `id` exists. It follows those of its queue, even if another host's clock is ahead. */
export function* addPendingTurn(
  transaction: Transaction,
  { store, sessionId }: Address,
  id: string,
  json: string,
): Steps<void> {
  if (yield* transaction.get(getPendingKey(id))) return;
  const previous = (yield* listRecords(transaction.storage, id.slice(0, id.indexOf("/") + 1))).at(-1);
  const createdAt = Math.max(performance.timeOrigin + performance.now(), (previous?.createdAt ?? 0) + 0.001);
  transaction.set(getPendingKey(id), { id, json, attempts: 1, store, sessionId, createdAt, failed: false });
}

export function* removePendingTurns(transaction: Transaction, { store, sessionId }: Address): Steps<void> {
  for (const record of yield* listRecords(transaction.storage))
    if (record.store === store && record.sessionId === sessionId) transaction.set(getPendingKey(record.id), undefined);
}

/** Merges the result of `getFields` into the record unless it is `false`, and returns the new record. */
function* updateRecord(
  transaction: Transaction,
  id: string,
  getFields: (record: PendingRecord) => Partial<PendingRecord> | false,
): Steps<PendingRecord | undefined> {
  const record = yield* transaction.get<PendingRecord>(getPendingKey(id));
  const fields = record && getFields(record);
  if (!fields) return undefined;
  transaction.set(getPendingKey(id), { ...record, ...fields });
  return { ...record, ...fields };
}

export function createPendingTurnMethods(
  storage: KeyValueStorage,
): Pick<TranscriptAdapter, "listPending" | "retryPending" | "clearPending" | "undelivered"> {
  const listByState = async (failed: boolean, idPrefix?: string): Promise<StoredPendingTurn[]> =>
    (await runSteps(listRecords(storage, idPrefix))).filter((record) => record.failed === failed);
  return {
    listPending: (idPrefix) => listByState(false, idPrefix),
    retryPending: (id) =>
      transact(storage, (transaction) =>
        updateRecord(transaction, id, ({ failed, attempts }) => !failed && { attempts: attempts + 1 }),
      ),
    clearPending: (id, held) =>
      transact(storage, function* (transaction) {
        if (yield* isLastHolder(transaction, held)) transaction.set(getPendingKey(id), undefined);
      }),
    undelivered: {
      save: ({ id, json, failed, address }, held) =>
        transact(storage, function* (transaction) {
          if (!(yield* isLastHolder(transaction, held))) return;
          if (address) yield* addPendingTurn(transaction, address, id, json);
          yield* updateRecord(transaction, id, () => ({ json, failed }));
        }),
      listFailed: () => listByState(true),
      resubmit: (id) =>
        transact(storage, (transaction) =>
          updateRecord(transaction, id, ({ failed }) => failed && { failed: false }),
        ).then(Boolean),
    },
  };
}
