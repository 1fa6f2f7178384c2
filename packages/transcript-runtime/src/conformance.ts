import assert from "node:assert/strict";
import { type ConformanceOptions, defineConformance } from "@oc/core";
import type { TranscriptAdapter } from "./port.ts";
import { createTranscripts, type Transcripts } from "./transcripts.ts";
import type { ActiveEventsRange, AppendOptions, TurnOptions } from "./types.ts";

const id = { agentId: "main", sessionId: "s" };

const appendMessage = (host: Transcripts, eventId: string, options?: Partial<AppendOptions & TurnOptions>) =>
  host.appendSessionTranscriptMessageByIdentity({
    ...id,
    eventId,
    message: { role: "user", content: "é" },
    ...options,
  });
const getVisibleIds = async (host: Transcripts): Promise<string> =>
  (await host.readVisibleSessionTranscriptMessageEntries(id)).map(({ entryId }) => entryId).join("");

/** Each case receives two hosts on one storage. */
const cases: Record<string, (hosts: [Transcripts, Transcripts]) => Promise<void>> = {
  async "stores an idempotencyKey once under concurrent appends"([host, otherHost]) {
    const message = { role: "user", idempotencyKey: "k" };
    const results = await Promise.all([
      appendMessage(host, "a", { message }),
      appendMessage(otherHost, "b", { message }),
    ]);
    assert.equal(results[0]?.messageId, results[1]?.messageId);
    const reply = { message: { ...message, role: "assistant" }, idempotencyLookup: "scan-assistant" } as const;
    assert.equal((await appendMessage(host, "c", reply))?.appended, true);
    assert.equal((await appendMessage(host, "d", reply))?.messageId, "c");
    assert.equal((await appendMessage(host, "c"))?.appended, false);
  },

  async "skips the stored and repeated ids of a batch"([host, otherHost]) {
    const createEvents = (ids: string[]) =>
      ids.map((eventId) => ({ type: "message", id: eventId, message: { role: "user", content: "é" } }));
    await host.appendEvents({ ...id, sessionId: "other" }, createEvents(["c"]));
    await host.appendEvents(id, createEvents(["a", 'b"\0']));
    assert.equal(await otherHost.appendEvents(id, createEvents(["a", 'b"\0', "c", "c", "d"])), 2);
    assert.equal(await getVisibleIds(host), 'ab"\0cd');
  },

  async "switches branches, and pages the tail backwards"([host]) {
    for (const eventId of "abc") await appendMessage(host, eventId);
    await appendMessage(host, "d", { parentId: "a" });
    assert.equal(await getVisibleIds(host), "ad");
    await appendMessage(host, "e", { parentId: "c" });
    const newest = await host.readVisibleTail({ ...id, maxMessages: 3 });
    const oldest = await host.readVisibleTail({ ...id, before: newest.before });
    assert.equal([...oldest.entries, ...newest.entries].map(({ entryId }) => entryId).join(""), "abce");
    assert.equal(oldest.before, undefined);
  },

  async "reads the latest active events of any type within a range"([host]) {
    for (const eventId of "abc") await appendMessage(host, eventId);
    await appendMessage(host, "d", { parentId: "b" });
    await host.appendEvents(id, [{ type: "custom", id: "e" }]);
    const readIds = async (range: ActiveEventsRange): Promise<string> =>
      (await host.readActiveEvents({ ...id, ...range })).events.map(({ event }) => event.id).join("");
    assert.equal(await readIds({ limit: 3 }), "bde");
    assert.equal(await readIds({ after: 1, before: 5, limit: 9 }), "bd");
  },

  async "limits pages to maxMessages, and continues after the cursor"([host]) {
    for (const eventId of "abc") await appendMessage(host, eventId);
    const first = await host.readSessionTranscriptVisibleMessageDelta({ ...id, maxMessages: 2 });
    assert.ok(first.kind === "page" && first.hasMore);
    const second = await host.readSessionTranscriptVisibleMessageDelta({ ...id, cursor: first.cursor });
    assert.deepEqual(second.kind === "page" && second.entries.map(({ entryId }) => entryId), ["c"]);
  },

  async "limits pages to exactly maxBytes"([host]) {
    await appendMessage(host, "a");
    const [header = 0, first = 0] = (await host.readSessionTranscriptEvents(id)).map(
      (event) => Buffer.byteLength(JSON.stringify(event)) + 1,
    );
    const readRawDelta = (maxBytes: number) => host.readSessionTranscriptRawDelta({ ...id, maxBytes });
    assert.partialDeepStrictEqual(await readRawDelta(header + first), {
      hasMore: false,
      serializedBytes: header + first,
    });
    assert.partialDeepStrictEqual(await readRawDelta(header + first - 1), { hasMore: true, serializedBytes: header });
    const visible = await host.readSessionTranscriptVisibleMessageDelta({ ...id, maxBytes: first - 1 });
    assert.partialDeepStrictEqual(visible, { hasMore: true, serializedBytes: 0, requiredBytes: first });
  },

  async "blocks another host's append until the write lock is released"([host, otherHost]) {
    const { waiting } = await host.withSessionTranscriptWriteLock(id, async (locked) => {
      const waiting = appendMessage(otherHost, "c");
      for (const eventId of "ab") await locked.appendMessage({ eventId, message: { role: "user" } });
      return { waiting };
    });
    await waiting;
    assert.equal(await getVisibleIds(host), "abc");
  },

  async "lists the pending turns of one queue key, oldest first"([host, otherHost]) {
    const queueKeys = ["a", "b", "a", "a", "a"];
    for (const [data, queueKey] of queueKeys.entries()) {
      await appendMessage(host, `m${data}`, { pendingTurn: await host.pendingTurns.open(data, queueKey) });
    }
    const listPendingData = async (queueKey?: string) =>
      (await otherHost.pendingTurns.list(queueKey)).map(({ data }) => data);
    assert.deepEqual(await listPendingData("a"), [0, 2, 3, 4]);
    assert.deepEqual(await listPendingData("c"), []);
    assert.deepEqual(await listPendingData(), [0, 1, 2, 3, 4]);
  },

  async "retains a dead letter until it is resubmitted, if the adapter has `undelivered`"([host, otherHost]) {
    const pendingTurn = await host.pendingTurns.open("opened", "a");
    await appendMessage(host, "a", { pendingTurn });
    const isSupported = await pendingTurn.save("saved", { failed: true });
    await pendingTurn.release();
    if (!isSupported) return;
    const expected = [{ id: pendingTurn.id, data: "saved", attempts: 1 }];
    assert.deepEqual(await otherHost.pendingTurns.listFailed(), expected);
    assert.equal(await otherHost.pendingTurns.countFailed(), 1);
    assert.deepEqual(await otherHost.pendingTurns.list(), []);
    assert.deepEqual(await otherHost.pendingTurns.list("a"), []);
    assert.equal(await otherHost.pendingTurns.takeOver(pendingTurn.id), undefined);
    assert.equal(await otherHost.pendingTurns.resubmit(pendingTurn.id), true);
    assert.equal(await otherHost.pendingTurns.resubmit(pendingTurn.id), false);
    assert.equal(await otherHost.pendingTurns.countFailed(), 0);
    assert.deepEqual(await host.pendingTurns.list("a"), expected);
  },

  async "stores a pending turn with its message, and only under the turn's lease"([host, otherHost]) {
    const lease = await host.acquireTurnLease(id);
    const pendingTurn = await host.pendingTurns.open({ to: "x" });
    await appendMessage(host, "a", { lease, pendingTurn });
    await lease.release();
    const lateAppend = appendMessage(host, "b", { lease, pendingTurn: { id: "late", data: 1 } });
    await assert.rejects(lateAppend, { code: "PLUGIN_STATE_LEASE_LOST" });
    assert.equal(await otherHost.pendingTurns.takeOver(pendingTurn.id), undefined);
    await pendingTurn.release();
    const takenOver = await otherHost.pendingTurns.takeOver(pendingTurn.id);
    await pendingTurn.clear();
    assert.deepEqual(await host.pendingTurns.list(), [{ id: pendingTurn.id, data: { to: "x" }, attempts: 2 }]);
    await takenOver?.clear();
    assert.deepEqual(await host.pendingTurns.list(), []);
    assert.equal(await getVisibleIds(host), "a");
  },

  async "archives a whole transcript, and lets its sessionId start a new one"([host]) {
    await appendMessage(host, "a");
    const lines = (await host.readSessionTranscriptEvents(id)).map((event) => `${JSON.stringify(event)}\n`);
    await host.archive(id);
    assert.deepEqual(await host.readSessionTranscriptRawDelta(id), { kind: "missing" });
    assert.equal((await appendMessage(host, "a"))?.appended, true);
    const archives = await host.listArchives(id);
    assert.deepEqual(await Promise.all(archives.map((archive) => Array.fromAsync(host.exportArchive(archive)))), [
      lines,
    ]);
  },
};

/** The cases of the optional methods that retention uses. Each passes if the adapter lacks its method. */
const retentionCases: Record<string, (fixture: { host: Transcripts; adapter: TranscriptAdapter }) => Promise<void>> = {
  async "listSizes measures the live and archived transcripts of every store"({ host, adapter }) {
    if (!adapter.listSizes) return;
    async function appendAndMeasure(agentId: string, eventId: string): Promise<number> {
      const target = { ...id, agentId };
      await host.appendSessionTranscriptMessageByIdentity({
        ...target,
        eventId,
        message: { role: "user", content: "é" },
      });
      const events = await host.readSessionTranscriptEvents(target);
      return events.reduce((sum, event) => sum + Buffer.byteLength(JSON.stringify(event)) + 1, 0);
    }
    const archivedBytes = await appendAndMeasure("main", "a");
    await host.archive(id);
    const liveBytes = await appendAndMeasure("ops", "bb");
    const [archive] = await host.listArchives(id);
    const sizes = (await adapter.listSizes()).sort((a, b) => a.store.localeCompare(b.store));
    assert.equal(sizes.length, 2);
    assert.partialDeepStrictEqual(sizes, [
      {
        store: "main",
        sessionId: "s",
        bytes: archivedBytes,
        archiveId: archive?.archiveId,
        archivedAt: archive?.archivedAt,
      },
      { store: "ops", sessionId: "s", bytes: liveBytes, writtenAt: (await adapter.listHeads("ops"))[0]?.writtenAt },
    ]);
    assert.equal(sizes[1]?.archivedAt, undefined);
  },

  async "removeArchive deletes one archive with its events, and is idempotent"({ host, adapter }) {
    if (!adapter.removeArchive) return;
    for (const eventId of "ab") {
      await appendMessage(host, eventId);
      await host.archive(id);
    }
    await appendMessage(host, "c");
    const [removed, retained] = await adapter.listArchives("main");
    assert.ok(removed && retained);
    await adapter.removeArchive(removed.archiveId);
    await adapter.removeArchive(removed.archiveId);
    assert.deepEqual(await adapter.listArchives("main"), [retained]);
    assert.deepEqual(await adapter.readArchive(removed.archiveId, 0, 1), []);
    assert.equal((await adapter.readArchive(retained.archiveId, 0, 1)).length, 2);
    assert.equal(await getVisibleIds(host), "c");
  },
};

/** Registers the tests that every transcript adapter must pass. */
export function testTranscriptAdapter(options: ConformanceOptions<TranscriptAdapter>): void {
  defineConformance(options, cases, (adapter): [Transcripts, Transcripts] => [
    createTranscripts({ adapter }),
    createTranscripts({ adapter }),
  ]);
  defineConformance(options, retentionCases, (adapter) => ({ host: createTranscripts({ adapter }), adapter }));
}
