import { type Database, together } from "@oc/db";
import type { LeaseToken } from "@oc/lease";
import { LeaseNotHeldError, requireAndReleaseLease, withTransientLease } from "@oc/lease/sql";
import { createSqlTranscriptAdapter } from "@oc/transcript-runtime";
import { createTranscript, removeTranscript } from "@oc/transcript-runtime/sql";
import type { IndexedFields, ReplaceCondition, RowAddress, RowRemoval, RowWrite, SessionAdapter } from "../port.ts";
import * as queries from "./queries.ts";
import { schema } from "./schema.ts";

const areFieldsEqual = (a: IndexedFields, b: IndexedFields): boolean =>
  a.sessionId === b.sessionId &&
  a.previousSessionId === b.previousSessionId &&
  a.label === b.label &&
  a.prunable === b.prunable;

const put = schema.transaction(function* ({ store, key }: RowAddress, change: RowWrite, lock: LeaseToken) {
  const { json, facts: fields, before, activeAt, binding, transcript } = change;
  yield* requireAndReleaseLease(lock);
  if (before && areFieldsEqual(before, fields)) {
    yield* queries.updateContent.require({ store, key, json, activeAt }, () => new LeaseNotHeldError());
    return true;
  }

  yield* queries.upsert.send({ store, key, json, activeAt, binding, ...fields, prunable: +fields.prunable });
  if (before && before.sessionId !== fields.sessionId) yield* queries.addPast.send({ store, key, ...before });
  if (transcript) yield* createTranscript({ store, sessionId: fields.sessionId }, transcript);
  const prunableDelta = +fields.prunable - +(before?.prunable ?? false);
  if (prunableDelta !== 0) yield* queries.addUsage.send({ store, prunable: prunableDelta });
  return true;
});

const replace = schema.pipeline(function* ({ store, key }: RowAddress, change: RowWrite, condition: ReplaceCondition) {
  const { json, facts: fields, before, activeAt } = change;
  if (!before || !areFieldsEqual(before, fields)) return false;
  const { claim, now, expectedJson } = condition;
  const args = { store, key, json, activeAt, expectedJson, name: claim.name, token: claim.token };
  return (yield* withTransientLease(claim, now, queries.replaceContent.run(args))) > 0;
});

const remove = schema.transaction(function* (address: RowAddress, removal: RowRemoval, lock: LeaseToken) {
  const { store } = address;
  yield* requireAndReleaseLease(lock);
  yield* queries.remove.send(address);
  yield* queries.removePast.send(address);
  let transcriptCount = 0;
  for (const sessionId of removal.sessionIds.toSorted()) {
    if (yield* removeTranscript({ store, sessionId }, removal.archivedAt)) transcriptCount++;
  }
  if (removal.before.prunable) yield* queries.addUsage.send({ store, prunable: -1 });
  return transcriptCount;
});

function toFalseIfLeaseLost(error: unknown): false {
  if (error instanceof LeaseNotHeldError) return false;
  throw error;
}

const get = schema.read(function* (address: RowAddress) {
  return (yield* queries.get.first(address))?.json;
});

const getBinding = schema.read(function* (address: RowAddress) {
  return (yield* queries.getBinding.first(address))?.binding ?? undefined;
});

const getIndexedFields = schema.read(function* (address: RowAddress) {
  const row = yield* queries.getIndexedFields.first(address);
  return row && { ...row, prunable: row.prunable === 1 };
});

const listStores = schema.read(function* () {
  return (yield* queries.listStores.all({})).map(({ store }) => store);
});

const listPastSessionIds = schema.read(function* (address: RowAddress) {
  return (yield* queries.listPast.all(address)).map(({ sessionId }) => sessionId);
});

const getUsage = schema.read(function* (store: string) {
  return (yield* queries.getUsage.first({ store })) ?? { prunable: 0, oldestAt: null };
});

const markActive = schema.write(function* (address: RowAddress, activeAt: number) {
  yield* queries.markActive.run({ ...address, activeAt });
});

const listNewestRows = schema.snapshot(function* (store: string, limit: number) {
  const listNewest = (prunable: number) => queries.listNewest.all({ store, prunable, limit });
  return (yield* together(listNewest(0), listNewest(1))).flat();
});

const list = schema.read((store: string) => queries.list.all({ store }));
const listOldestRows = schema.read((store: string, limit: number) => queries.listOldest.all({ store, limit }));
const findBy = schema.read((store: string, field: keyof typeof queries.findBy, value: string) =>
  queries.findBy[field].all({ store, value }),
);

/** Creates the `SessionAdapter` for SQLite and PostgreSQL. */
export function createSqlSessionAdapter(db: Database): SessionAdapter {
  return {
    transcripts: createSqlTranscriptAdapter(db),
    file: db.file,
    get: (address) => db.run(get(address)),
    list: (store) => db.run(list(store)),
    newest: (store, limit) => db.run(listNewestRows(store, limit)),
    findBy: (...args) => db.run(findBy(...args)),
    binding: (address) => db.run(getBinding(address)),
    pastSessionIds: (address) => db.run(listPastSessionIds(address)),
    put: (address, change, lock) => db.run(put(address, change, lock), lock.name).catch(toFalseIfLeaseLost),
    replace: (address, change, condition) => db.run(replace(address, change, condition), condition.claim.name),
    remove: (address, removal, lock) => db.run(remove(address, removal, lock), lock.name).catch(toFalseIfLeaseLost),
    usage: (store) => db.run(getUsage(store)),
    oldest: (store, limit) => db.run(listOldestRows(store, limit)),
    markActive: (address, activeAt) => db.run(markActive(address, activeAt), address.key),
    indexedFields: (address) => db.run(getIndexedFields(address)),
    listStores: () => db.run(listStores()),
    sync: { get: (address) => db.runSync(get(address)), list: (store) => db.runSync(list(store)) },
  };
}
