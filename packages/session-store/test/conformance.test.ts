import { testLeaseAdapter } from "@oc/lease/conformance";
import { testSessionAdapter } from "@oc/session-store/conformance";
import { createKeyValueSessionAdapter } from "@oc/session-store/key-value";
import { testBrokenAdapters } from "@oc/test-kit";
import { testTranscriptAdapter } from "@oc/transcript-runtime/conformance";
import { describe, test } from "vitest";
import { createMemoryStorage } from "./memory-storage.ts";

const createSessionAdapter = () => createKeyValueSessionAdapter(createMemoryStorage());

describe("sessions", () => {
  testSessionAdapter({ test, createAdapter: createSessionAdapter });
  const overrideWrite =
    (getFields) =>
    ({ put }) => ({ put: (address, write, lock) => put(address, { ...write, ...getFields(write) }, lock) });
  testBrokenAdapters(testSessionAdapter, createSessionAdapter, {
    "ignores binding": overrideWrite(() => ({ binding: undefined })),
    "ignores the new transcript": overrideWrite(() => ({ transcript: undefined })),
    "ignores prunable": overrideWrite(({ facts }) => ({ facts: { ...facts, prunable: true } })),
    "ignores activeAt": overrideWrite(() => ({ activeAt: 0 })),
    "ignores a lost lock": ({ put }) => ({ put: (...args) => put(...args).then(() => true) }),
    "reports a replacement that it did not make": () => ({ replace: async () => true }),
    "forgets past session ids": () => ({ pastSessionIds: async () => [] }),
    "lists in another order": ({ list }) => ({ list: async (store) => (await list(store)).reverse() }),
  });
});

describe("transcripts", () => {
  const createAdapter = () => createSessionAdapter().transcripts;
  testTranscriptAdapter({ test, createAdapter });
  const overrideWrite =
    (changeFields, conditionFields) =>
    ({ write }) => ({
      write: (address, change, conditions) =>
        write(address, { ...change, ...changeFields }, { ...conditions, ...conditionFields }),
    });
  testBrokenAdapters(testTranscriptAdapter, createAdapter, {
    "ignores branch": overrideWrite({ branch: undefined }, {}),
    "ignores held": overrideWrite({}, { held: [] }),
    "ignores free": overrideWrite({}, { free: undefined }),
    "ignores pending": overrideWrite({}, { pending: undefined }),
    "ignores maxBytes": ({ page }) => ({
      page: (address, request) => page(address, { ...request, maxBytes: Infinity }),
    }),
    "ignores limit": ({ page }) => ({ page: (address, request) => page(address, { ...request, limit: Infinity }) }),
    "ignores the role of a key": ({ findByKey }) => ({ findByKey: (address, key) => findByKey(address, key) }),
    "ignores the prefix of pending turns": ({ listPending }) => ({ listPending: () => listPending() }),
    "deletes instead of archiving": ({ remove }) => ({ remove: (address) => remove(address, undefined) }),
    "has no active events": () => ({ activeTail: async () => [] }),
  });
});

describe("leases", () => {
  const createAdapter = () => createSessionAdapter().transcripts.leases;
  testLeaseAdapter({ test, createAdapter });
  testBrokenAdapters(testLeaseAdapter, createAdapter, {
    "ignores reservations": () => ({ reserve: async () => {} }),
    "renews an expired lease": ({ renew }) => ({ renew: (claim) => renew(claim, () => 0) }),
    "finds an expired lease": ({ find }) => ({ find: (name) => find(name, () => 0) }),
    "releases another token's lease": ({ release, find }) => ({
      release: async ({ name }) => release((await find(name, () => 0)) ?? { name }),
    }),
    "ignores the prefix": ({ list }) => ({ list: (_, now) => list("", now) }),
  });
});

describe("a key-value storage", () => {
  const suite = ({ test, createAdapter }) => {
    const createSessions = () => createKeyValueSessionAdapter(createAdapter());
    testSessionAdapter({ test, createAdapter: createSessions });
    testTranscriptAdapter({ test, createAdapter: () => createSessions().transcripts });
  };
  testBrokenAdapters(suite, createMemoryStorage, {
    "ignores expected": ({ commit }) => ({ commit: (_, writes) => commit([], writes) }),
    "returns a short page": ({ scan }) => ({ scan: (range) => scan({ ...range, limit: Math.min(range.limit, 100) }) }),
    "ignores descending": ({ scan }) => ({ scan: (range) => scan({ ...range, descending: false }) }),
  });
});
