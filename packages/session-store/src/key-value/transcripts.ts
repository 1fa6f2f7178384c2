import { randomInt } from "node:crypto";
import { runSteps, runStepsSync, type Steps } from "@oc/core";
import type { Address, Change, Head, PageRequest, TranscriptAdapter, TranscriptSize } from "@oc/transcript-runtime";
import {
  addJson,
  findEvent,
  getLogKey,
  getSeqRange,
  isVisible,
  readPage,
  type StoredLink,
  writeEvents,
} from "./event-log.ts";
import { createLeaseAdapter, isLastHolder, isLeaseLive } from "./leases.ts";
import { addPendingTurn, createPendingTurnMethods, removePendingTurns } from "./pending-turns.ts";
import { getRecord, type Reader, scanRecords, type Transaction, toKey, toPrefixRange, transact } from "./records.ts";
import type { KeyValueStorage } from "./storage.ts";

/** A live or archived transcript. `archiveId` identifies its log. */
type StoredHead = Head & TranscriptSize;

const getHeadKey = ({ store, sessionId }: Address): string => toKey("head", store, sessionId);
const getArchiveKey = (archiveId: number): string => toKey("archive", archiveId);
const isSameVersion = (a: Head | undefined, b: Head | undefined): boolean =>
  a?.generation === b?.generation && a?.length === b?.length;

/** Applies `change` if the head is the expected one, and returns whether it did. */
export function* writeTranscript(
  transaction: Transaction,
  { store, sessionId }: Address,
  change: Change,
): Steps<boolean> {
  const key = getHeadKey({ store, sessionId });
  const stored = yield* transaction.get<StoredHead>(key);
  if (!isSameVersion(stored, change.expected)) return false;
  const continued = stored?.generation === change.head.generation ? stored : undefined;
  if (stored && !continued) yield* transaction.deletePrefix(getLogKey(stored.archiveId));
  const archiveId = continued?.archiveId ?? randomInt(2 ** 48 - 1);
  yield* writeEvents(transaction, archiveId, change);
  transaction.set(key, {
    ...change.head,
    store,
    sessionId,
    archiveId,
    bytes: change.events.at(-1)?.logBytes ?? continued?.bytes,
  });
  return true;
}

export function* removeTranscript(
  transaction: Transaction,
  address: Address,
  archivedAt: number | undefined,
): Steps<boolean> {
  const stored = yield* transaction.get<StoredHead>(getHeadKey(address));
  yield* removePendingTurns(transaction, address);
  if (!stored) return false;
  transaction.set(getHeadKey(address), undefined);
  if (archivedAt === undefined) yield* transaction.deletePrefix(getLogKey(stored.archiveId));
  else transaction.set(getArchiveKey(stored.archiveId), { ...stored, archivedAt });
  return true;
}

/** Runs `read` on the transcript's log, again if a write came between its steps. Returns `undefined` if there is none. */
function* readLog<Result>(
  reader: Reader,
  address: Address,
  read: (logId: number, head: Head) => Steps<Result>,
): Steps<Result | undefined> {
  for (let head = yield* getRecord<StoredHead>(reader, getHeadKey(address)); head;) {
    const result = yield* read(head.archiveId, head);
    const current: StoredHead | undefined = yield* getRecord(reader, getHeadKey(address));
    if (isSameVersion(head, current)) return result;
    head = current;
  }
  return undefined;
}

const readTranscriptPage = (reader: Reader, address: Address, request: PageRequest) =>
  readLog(reader, address, function* (logId, head) {
    return { head, ...(yield* readPage(reader, logId, request)) };
  });

export function createTranscriptAdapter(storage: KeyValueStorage): TranscriptAdapter {
  const { sync } = storage;
  const listHeads = (...prefix: string[]) =>
    runSteps(scanRecords<StoredHead>(storage, toPrefixRange(toKey(...prefix))));
  const readList = async <Item>(address: Address, read: (logId: number) => Steps<Item[]>): Promise<Item[]> =>
    (await runSteps(readLog(storage, address, read))) ?? [];

  return {
    ...createPendingTurnMethods(storage),
    leases: createLeaseAdapter(storage),
    head: (address) => runSteps(getRecord<StoredHead>(storage, getHeadKey(address))),
    listHeads: (store) => listHeads("head", store),
    findById: (address, id) => runSteps(readLog(storage, address, (logId) => findEvent(storage, logId, "id", id))),
    findByKey: async (address, key, role) =>
      (await runSteps(readLog(storage, address, (logId) => findEvent(storage, logId, "key", key, role))))?.json,
    links: (address, fromSeq, toSeq) =>
      readList<StoredLink>(address, (logId) => scanRecords(storage, getSeqRange(logId, "link", fromSeq, toSeq + 1))),
    page: (address, request) => runSteps(readTranscriptPage(storage, address, request)),
    tail: (address, beforeSeq, limit) =>
      readList(address, function* (logId) {
        const range = { ...getSeqRange(logId, "link", 0, beforeSeq), limit, descending: true, filter: isVisible };
        return yield* addJson(storage, logId, yield* scanRecords(storage, range));
      }),
    write: (address, change, { held, free, pending }) =>
      transact(storage, function* (transaction) {
        for (const lease of held) if (!(yield* isLastHolder(transaction, lease))) return "lost";
        if (free && (yield* isLeaseLive(transaction, free.name, free.now))) return "conflict";
        if (!(yield* writeTranscript(transaction, address, change))) return "conflict";
        if (pending) yield* addPendingTurn(transaction, address, pending.id, pending.json);
        return "written";
      }),
    remove: (address, archivedAt) =>
      transact(storage, (transaction) => removeTranscript(transaction, address, archivedAt)),
    async listArchives(store) {
      const archives = (await listHeads("archive")).filter((archive) => archive.store === store);
      return archives
        .map(({ archiveId, sessionId, archivedAt = 0, length }) => ({ archiveId, sessionId, archivedAt, length }))
        .sort((a, b) => a.archivedAt - b.archivedAt);
    },
    listSizes: async () => [...(await listHeads("head")), ...(await listHeads("archive"))],
    removeArchive: (archiveId) =>
      transact(storage, function* (transaction) {
        if (!(yield* transaction.get(getArchiveKey(archiveId)))) return;
        transaction.set(getArchiveKey(archiveId), undefined);
        yield* transaction.deletePrefix(getLogKey(archiveId));
      }),
    readArchive: (archiveId, fromSeq, toSeq) =>
      runSteps(scanRecords<string>(storage, getSeqRange(archiveId, "json", fromSeq, toSeq + 1))),
    sync: sync && { page: (address, request) => runStepsSync(readTranscriptPage(sync, address, request)) },
  };
}
