import assert from "node:assert/strict";
import { type ConformanceOptions, createManualClock, defineConformance, sleep, systemClock } from "@oc/core";
import type { SessionAdapter } from "./port.ts";
import { createSessions, type SessionSettings, type Sessions } from "./sessions.ts";
import type { SessionEntry } from "./types.ts";

interface Fixture {
  adapter: SessionAdapter;
  /** Creates a separate `Sessions` on the adapter, as another host would. */
  open(settings?: SessionSettings): Sessions;
}

const createScope = (suffix: string) => ({ sessionKey: `agent:main:${suffix}` });
const upsertEntry = (sessions: Sessions, suffix: string, fields: object = {}): Promise<void> =>
  sessions.upsertSessionEntry({ ...createScope(suffix), entry: { sessionId: suffix, updatedAt: 1, ...fields } });
const appendMessage = (sessions: Sessions, sessionId: string): Promise<unknown> =>
  sessions.transcripts.appendSessionTranscriptMessageByIdentity({
    agentId: "main",
    sessionId,
    message: { role: "user" },
  });
const listKeySuffixes = async (sessions: Sessions) =>
  (await sessions.list()).map(({ sessionKey }) => sessionKey.slice(11));
const listArchivedIds = async ({ transcripts }: Sessions) =>
  (await transcripts.listArchives({ agentId: "main" })).map(({ sessionId }) => sessionId).sort();

const cases: Record<string, (fixture: Fixture) => Promise<void>> = {
  // Some storages end a page at 100 items or at 1 MB, whatever the requested limit.
  async "lists more rows than one page of a storage holds"({ open }) {
    const sessions = open();
    const suffixes = Array.from({ length: 110 }, (_, index) => String(1000 + index));
    for (const suffix of suffixes) await upsertEntry(sessions, suffix, { padding: "-".repeat(10_000) });
    assert.deepEqual(await listKeySuffixes(sessions), suffixes);
  },

  async "lists a store's rows in bytewise order, and finds them by session id"({ open }) {
    const sessions = open();
    for (const suffix of ["b", "a_", "a-", "é"]) await upsertEntry(sessions, suffix);
    await sessions.ensureSessionEntry({ sessionKey: "agent:other:x", sessionId: "b" });
    assert.deepEqual(await listKeySuffixes(sessions), ["a-", "a_", "b", "é"]);
    const found = await sessions.findBySessionId({ sessionId: "b" });
    assert.deepEqual(found, [
      { ...createScope("b"), entry: { sessionId: "b", updatedAt: 1, delivery: { kind: "none" } } },
    ]);
  },

  async "lists the newest rows of several agents, protected or not"({ open }) {
    const sessions = open();
    for (const [index, suffix] of ["a", "main", "b", "c"].entries())
      await upsertEntry(sessions, suffix, { updatedAt: 10 * index + 10 });
    await sessions.upsertSessionEntry({ sessionKey: "agent:other:x", entry: { sessionId: "x", updatedAt: 35 } });
    const listNewestIds = async (limit?: number) =>
      (await sessions.listNewest(["main", "other", "Main"], limit)).map(({ entry }) => entry.sessionId).join();
    assert.deepEqual(
      [await listNewestIds(2), await listNewestIds(4), await listNewestIds()],
      ["c,x", "c,x,b,main", "c,x,b,main,a"],
    );
  },

  async "loses no patch between hosts"({ open }) {
    const hosts = [open(), open(), open()];
    const fallbackEntry = { sessionId: "s", updatedAt: 1, n: 0 };
    const incrementCounter = (host: Sessions) =>
      host.patchSessionEntry({ ...createScope("a"), fallbackEntry, update: async ({ n }) => ({ n: Number(n) + 1 }) });
    await Promise.all([...hosts, ...hosts, ...hosts].map(incrementCounter));
    assert.equal((await open().get(createScope("a")))?.n, 9);
  },

  async "rejects the write of a holder that lost the row lock"({ open }) {
    const slow = open({ clock: createManualClock(0) });
    const other = open({ clock: createManualClock(1e9) });
    await upsertEntry(slow, "a");
    const update = () => upsertEntry(other, "a", { label: "other" }).then(() => ({ label: "slow" }));
    await assert.rejects(slow.patchSessionEntry({ ...createScope("a"), update }), { code: "PLUGIN_STATE_LEASE_LOST" });
    assert.equal((await other.get(createScope("a")))?.label, "other");
  },

  async "loses no patch when an optimistic one has an outdated entry, or meets the row lock"({ open }) {
    const [host, otherHost] = [open(), open()];
    const increment = { ...createScope("a"), update: ({ n }: SessionEntry) => ({ n: Number(n) + 1 }) };
    await upsertEntry(host, "a", { n: 0 });
    await otherHost.patchSessionEntry(increment);
    await host.patchOptimistically(increment);
    let blocked: Promise<unknown> | undefined;
    await otherHost.patchSessionEntry({
      ...increment,
      async update(entry) {
        blocked = host.patchOptimistically(increment);
        await sleep(systemClock, 50);
        return increment.update(entry);
      },
    });
    await blocked;
    assert.equal((await host.get(createScope("a")))?.n, 4);
  },

  async "archives a key's previous transcripts, except those that another row references"({ open }) {
    const sessions = open();
    for (const sessionId of ["one", "two", "three"])
      await Promise.all([upsertEntry(sessions, "a", { sessionId }), appendMessage(sessions, sessionId)]);
    await upsertEntry(sessions, "b", { previousSessionId: "two" });
    assert.equal(
      await sessions.deleteSessionEntry({ ...createScope("a"), archiveTranscript: true, expectedUpdatedAt: 2 }),
      false,
    );
    assert.deepEqual(await listArchivedIds(sessions), []);
    assert.equal(await sessions.deleteSessionEntry({ ...createScope("a"), archiveTranscript: true }), true);
    assert.deepEqual(await listArchivedIds(sessions), ["one", "three"]);
  },

  async "creates a row with its header, label and binding"({ adapter, open }) {
    const sessions = open();
    const initialEntry = { acpBackendId: "x", acpSessionBinding: { acpAgentId: "y", agentSessionId: "z" } };
    const createSession = (key: string) =>
      sessions.forPlugin({ id: "p" }).createSessionEntry({ key, label: "L", initialEntry });
    const { key: sessionKey, sessionId } = await createSession("plugin:p:1");
    await sessions.patchSessionEntry({ sessionKey, update: () => ({ pinnedAt: 1 }) });
    assert.equal(await adapter.binding({ store: "main", key: sessionKey }), JSON.stringify(initialEntry));
    assert.equal((await sessions.transcripts.readSessionTranscriptEvents({ sessionKey, sessionId })).length, 1);
    await assert.rejects(createSession("plugin:p:2"), { code: "SESSION_INVALID", message: /label/ });
  },

  async "trims the least recently active of the unprotected rows"({ open }) {
    const sessions = open({ maintenance: () => ({ maxEntries: 2, pruneAfter: 0 }) });
    await upsertEntry(sessions, "pinned", { pinnedAt: 1 });
    await upsertEntry(sessions, "tg:group:1");
    await upsertEntry(sessions, "recent");
    await upsertEntry(sessions, "idle", { updatedAt: 2 });
    await appendMessage(sessions, "recent");
    await upsertEntry(sessions, "new", { updatedAt: 3 });
    assert.deepEqual(await listKeySuffixes(sessions), ["new", "pinned", "recent", "tg:group:1"]);
  },
};

/** Registers the tests that every session adapter must pass. Its transcripts and leases have separate suites. */
export function testSessionAdapter(options: ConformanceOptions<SessionAdapter>): void {
  defineConformance(
    options,
    cases,
    (adapter): Fixture => ({ adapter, open: (settings) => createSessions({ adapter, ...settings }) }),
  );
}
