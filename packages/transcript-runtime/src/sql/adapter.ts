import { type Database, eraseDeletedData } from "@oc/db";
import { createSqlLeaseAdapter } from "@oc/lease";
import { LeaseNotHeldError } from "@oc/lease/sql";
import type { ActiveRange, Address, TranscriptAdapter } from "../port.ts";
import * as events from "./events.ts";
import * as heads from "./heads.ts";
import { readPage, toLink } from "./page.ts";
import {
  clearPending,
  countFailedPending,
  listFailedPending,
  listPending,
  resubmitPending,
  retryPending,
  savePending,
} from "./pending.ts";
import { schema } from "./schema.ts";
import { removeTranscript, WriteConflictError, waitForWrites, writeTranscript } from "./write.ts";

const getHead = schema.read((address: Address) => heads.find.first(address));
const listHeads = schema.read((store: string) => heads.list.all({ store }));
const listArchives = schema.read((store: string) => heads.listArchives.all({ store }));

const findById = schema.read(function* (address: Address, id: string) {
  const row = yield* events.findById.first({ ...address, id });
  return row && toLink(row);
});

const filterStoredIds = schema.read(function* ({ store, sessionId }: Address, ids: readonly string[]) {
  return (yield* events.filterStoredIds.all({ store, sessionId, ids })).map(({ id }) => id as string);
});

const findByKey = schema.read(function* ({ store, sessionId }: Address, key: string, role?: string) {
  return (yield* events.findByKey.first({ store, sessionId, key, role }))?.json;
});

const listLinks = schema.snapshot(function* (address: Address, fromSeq: number, toSeq: number) {
  const storedHead = yield* heads.find.first(address);
  return storedHead
    ? (yield* events.listLinks.all(events.getSlotRange(storedHead.id, fromSeq, toSeq))).map(toLink)
    : [];
});

const readTail = schema.read((address: Address, beforeSeq: number, limit: number) =>
  events.readTail.all({ ...address, beforeSeq, limit }),
);

const readActiveTail = schema.read(({ store, sessionId }: Address, range: ActiveRange) =>
  events.readActiveTail.all({ store, sessionId, ...range, prefersOutline: range.prefersOutline ? 1 : 0 }),
);

const listSizes = schema.read(function* () {
  return (yield* heads.listSizes.all({})).map((size) => ({ ...size, archivedAt: size.archivedAt ?? undefined }));
});

const removeArchive = schema.transaction(function* (archiveId: number) {
  if (yield* heads.removeArchive.run({ archiveId })) yield* events.removeRange(events.getSlotRange(archiveId));
});

const readArchive = schema.read(function* (archiveId: number, fromSeq: number, toSeq: number) {
  return (yield* events.listJson.all(events.getSlotRange(archiveId, fromSeq, toSeq))).map(({ json }) => json);
});

/** Only writes have a lane, so that a read is never queued behind a write. */
const getLane = ({ store, sessionId }: Address): string => `transcript/${store}/${sessionId}`;

function toFailedOutcome(error: unknown): "conflict" | "lost" {
  if (error instanceof WriteConflictError) return "conflict";
  if (error instanceof LeaseNotHeldError) return "lost";
  throw error;
}

const ignoreLostLease = (error: unknown): void => void toFailedOutcome(error);

/** Creates the `TranscriptAdapter` for SQLite and PostgreSQL. */
export function createSqlTranscriptAdapter(db: Database): TranscriptAdapter {
  return {
    leases: createSqlLeaseAdapter(db),
    head: (address) => db.run(getHead(address)),
    listHeads: (store) => db.run(listHeads(store)),
    findById: (address, id) => db.run(findById(address, id)),
    filterStoredIds: (...args) => db.run(filterStoredIds(...args)),
    findByKey: (...args) => db.run(findByKey(...args)),
    links: (...args) => db.run(listLinks(...args)),
    page: (address, request) => db.run(readPage(address, request)),
    tail: (...args) => db.run(readTail(...args)),
    activeTail: (...args) => db.run(readActiveTail(...args)),
    write: (address, change, preconditions) =>
      db
        .run(writeTranscript(address, change, preconditions), getLane(address))
        .then(() => "written" as const, toFailedOutcome),
    settle: (address) => db.run(waitForWrites(address), getLane(address)),
    remove: (address, archivedAt) => db.run(removeTranscript(address, archivedAt), getLane(address)),
    listArchives: (store) => db.run(listArchives(store)),
    listSizes: () => db.run(listSizes()),
    removeArchive: (archiveId) => db.run(removeArchive(archiveId)),
    eraseDeletedData: () => eraseDeletedData(db),
    readArchive: (...args) => db.run(readArchive(...args)),
    listPending: (prefix) => db.run(listPending(prefix)),
    retryPending: (id) => db.run(retryPending(id), id),
    clearPending: (id, held) => db.run(clearPending(id, held), id).catch(ignoreLostLease),
    undelivered: {
      save: (change, held) => db.run(savePending(change, held), change.id).catch(ignoreLostLease),
      listFailed: () => db.run(listFailedPending()),
      countFailed: () => db.run(countFailedPending()),
      resubmit: (id) => db.run(resubmitPending(id), id),
    },
    sync: { page: (address, request) => db.runSync(readPage(address, request)) },
  };
}
