import { once } from "node:events";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { zstdCompressSync } from "node:zlib";
import { createManualClock } from "@oc/core";
import { openSqlite } from "@oc/db";
import { createSessions, createSqlSessionAdapter } from "@oc/session-store";
import { testSessionAdapter } from "@oc/session-store/conformance";
import { importSessions } from "@oc/session-store/import";
import { createTempDirectory, describeEngines, findUnboundedQueryPlans, runNode, startNode } from "@oc/test-kit";
import { expect, test } from "vitest";

const createScope = (suffix) => ({ sessionKey: `agent:main:${suffix}` });
const matchError = (code) => expect.objectContaining({ code: `SESSION_${code}` });
const expectRejection = (call, code) => expect(call).rejects.toEqual(matchError(code));
const contender = join(import.meta.dirname, "contender.ts");
const creation = { key: "a", initialEntry: { agentHarnessId: "h" } };
const lockedFields = { agentHarnessId: "h", modelSelectionLocked: true };

function setUp(settings = {}, db = openSqlite(":memory:")) {
  const clock = createManualClock();
  const sessions = createSessions({ db, clock, stateDir: "/state", ...settings });
  sessions.owners.registerHarness("owner", { id: "h", delegatedExecutionPluginIds: ["delegate"] });
  const [owner, delegate, otherPlugin] = ["owner", "delegate", "other-plugin"].map((id) => sessions.forPlugin({ id }));
  const upsertEntry = (suffix, fields = {}, api = sessions) =>
    api.upsertSessionEntry({ ...createScope(suffix), entry: { sessionId: suffix, ...fields } });
  const appendMessage = (sessionId, content = "") =>
    sessions.transcripts.appendSessionTranscriptMessageByIdentity({ agentId: "main", sessionId, message: { content } });
  const listKeySuffixes = () => sessions.listSessionEntries().map(({ sessionKey }) => sessionKey.slice(11));
  return { db, clock, sessions, owner, delegate, otherPlugin, upsertEntry, appendMessage, listKeySuffixes };
}

/** Admits work that ends when `end` is called or, with `endsOnAbort`, when its signal aborts. */
async function admitWork(api, suffix, { endsOnAbort = false } = {}) {
  const started = Promise.withResolvers();
  const ended = Promise.withResolvers();
  const done = api.runWithWorkAdmission(createScope(suffix), (signal) => {
    if (endsOnAbort) signal.addEventListener("abort", ended.resolve);
    started.resolve(signal);
    return ended.promise;
  });
  return { signal: await started.promise, end: () => Promise.all([ended.resolve(), done]) };
}

test("assertCommitAllowed rejects a patch after its update, and nothing is written", async () => {
  const { sessions, upsertEntry } = setUp();
  await upsertEntry("a", { label: "old" });
  const controller = new AbortController();
  const patching = sessions.patchSessionEntry({
    ...createScope("a"),
    async update() {
      controller.abort(new Error("The owner changed"));
      return { label: "new" };
    },
    assertCommitAllowed: () => controller.signal.throwIfAborted(),
  });
  await expect(patching).rejects.toThrow("The owner changed");
  expect(sessions.getSessionEntry(createScope("a")).label).toBe("old");
});

test("a patch merges shallowly and keeps the origin", async () => {
  const { clock, sessions, upsertEntry } = setUp();
  await upsertEntry("a", { updatedAt: 1, createdAt: 1, model: "m", modelProvider: "p", label: "x", sessionFile: "f" });
  const update = () => ({ sessionId: "b", createdAt: 2, model: "n", label: undefined, updatedAt: 5 });
  const times = { updatedAt: clock.now(), sessionStartedAt: clock.now(), createdAt: 1 };
  const expected = { sessionId: "b", previousSessionId: "a", model: "n", delivery: { kind: "none" }, ...times };
  expect(await sessions.patchSessionEntry({ ...createScope("A"), update })).toStrictEqual(expected);
  expect(await sessions.patchSessionEntry({ ...createScope("b"), update })).toBeNull();
  await sessions.patchSessionEntry({ ...createScope("b"), fallbackEntry: expected, update: () => null });
  expect(sessions.getSessionEntry(createScope("b"))).toBeUndefined();
});

test("an update may write other rows but not its own, and invalid writes are rejected", async () => {
  const { sessions, upsertEntry, listKeySuffixes } = setUp();
  await upsertEntry("a");
  await expectRejection(
    sessions.patchSessionEntry({ ...createScope("a"), update: () => upsertEntry("b").then(() => upsertEntry("a")) }),
    "ACTIVE",
  );
  await expectRejection(upsertEntry("c", { sessionId: " " }), "INVALID");
  await expectRejection(upsertEntry("c", { text: "x".repeat(2 ** 24) }), "LIMIT_EXCEEDED");
  await expectRejection(sessions.ensureSessionEntry({ ...createScope("c"), agentId: "other" }), "AGENT_MISMATCH");
  await expectRejection(sessions.ensureSessionEntry({ sessionKey: "global" }), "AGENT_REQUIRED");
  expect(listKeySuffixes()).toEqual(["a", "b"]);
});

test("an omitted storePath, the default path and session.store identify the same store", async () => {
  const { sessions, upsertEntry } = setUp({ configuredStore: () => "/data/{agentId}.json" });
  await upsertEntry("a");
  const countEntries = (storePath, agentId?) => sessions.listSessionEntries({ storePath, agentId }).length;
  const defaultPath = sessions.resolveStorePath(undefined, { agentId: "main" });
  expect([defaultPath, "/data/main.json", "/other.json"].map((path) => countEntries(path))).toEqual([1, 1, 0]);
  expect(() => countEntries("/data/main.json", "ops")).toThrow(matchError("AGENT_MISMATCH"));
  const marker = sessions.formatSqliteSessionFileMarker({ agentId: "main", sessionId: "a", storePath: "/x:y" });
  expect(sessions.parseSqliteSessionFileMarker(marker)).toEqual({ agentId: "main", sessionId: "a", storePath: "/x:y" });
});

test("only the owner changes a locked row, and a delegate needs an exact claim to run it", async () => {
  const { sessions, owner, delegate, otherPlugin, upsertEntry } = setUp();
  await expectRejection(upsertEntry("a", lockedFields, otherPlugin), "NOT_OWNER");
  await expectRejection(upsertEntry("harness:h:1", {}, otherPlugin), "KEY_RESERVED");
  await upsertEntry("a", lockedFields, owner);
  await expectRejection(upsertEntry("a", {}, delegate), "NOT_OWNER");
  await expectRejection(owner.deleteSessionEntry(createScope("a")), "LOCKED");
  await expectRejection(
    otherPlugin.runWithWorkAdmission(createScope("a"), async () => 1),
    "NOT_OWNER",
  );
  await expectRejection(sessions.assertOwner("other-plugin", { sessionId: "a" }), "NOT_OWNER");
  expect(await delegate.runWithWorkAdmission(createScope("a"), async () => 1)).toBe(1);
  const ids = { agentId: "main", sessionId: "a" };
  const sessionTarget = { ...ids, ...createScope("a"), storePath: sessions.resolveStorePath(undefined, ids) };
  const claim = { ...ids, ...lockedFields, sessionTarget, agentHarnessRuntimeOverride: "h" };
  expect(await sessions.authorizeRun("delegate", claim)).toBe("owner");
  for (const field of [
    "agentId",
    "sessionId",
    "sessionTarget",
    "agentHarnessRuntimeOverride",
    ...Object.keys(lockedFields),
  ]) {
    await expectRejection(sessions.authorizeRun("delegate", { ...claim, [field]: undefined }), "DELEGATE_MISMATCH");
  }
});

test("a failed creation is rolled back, unless the row has changed", async () => {
  const { sessions, owner, otherPlugin, listKeySuffixes } = setUp();
  await expectRejection(otherPlugin.createSessionEntry(creation), "NOT_OWNER");
  await expectRejection(
    owner.createSessionEntry({ ...creation, afterCreate: async () => ({ label: "x" }) }),
    "INVALID",
  );
  expect(listKeySuffixes()).toEqual([]);
  const afterCreate = async () => {
    await sessions.patchSessionEntry({ ...createScope("a"), update: () => ({ n: 1 }) });
  };
  await expect(owner.createSessionEntry({ ...creation, afterCreate })).rejects.toBeInstanceOf(AggregateError);
  await expectRejection(
    owner.runWithWorkAdmission(createScope("a"), async () => 1),
    "INITIALIZING",
  );
  await expectRejection(owner.createSessionEntry(creation), "EXISTS");
});

test("a reset aborts admitted work, and a deletion times out on work that ignores the abort", async () => {
  const { clock, sessions, owner, upsertEntry } = setUp();
  await upsertEntry("a");
  await admitWork(owner, "a", { endsOnAbort: true });
  await expectRejection(sessions.archiveSession(createScope("a")), "ACTIVE");
  expect((await sessions.resetSession(createScope("a"))).previousSessionId).toBe("a");
  const unresponsiveWork = await admitWork(owner, "a");
  const rejection = expectRejection(sessions.deleteSessionEntry(createScope("a")), "ACTIVE");
  await once(unresponsiveWork.signal, "abort");
  await clock.advance(15_000);
  await Promise.all([rejection, unresponsiveWork.end()]);
  expect(await owner.runWithWorkAdmission(createScope("a"), () => owner.deleteSessionEntry(createScope("a")))).toBe(
    true,
  );
});

test("a deletion aborts work on another host", async () => {
  const { db, clock, owner, upsertEntry } = setUp();
  await upsertEntry("a");
  const { signal } = await admitWork(owner, "a", { endsOnAbort: true });
  const deleted = createSessions({ db, clock }).deleteSessionEntry(createScope("a"));
  for (let step = 0; step < 25; step++) await new Promise(setImmediate).then(() => clock.advance(100));
  expect(await deleted).toBe(true);
  expect(signal.aborted).toBe(true);
});

test.each([
  [undefined, "abcd"],
  [{ maxEntries: 1, mode: "warn" }, "abcd"],
  [{ maxEntries: 0, pruneAfter: "0d" }, "abcd"],
  [{ maxEntries: 2, pruneAfter: -1 }, "acd"],
  [{}, "ad"],
])("maintenance %j retains the rows %s, including the one with admitted work", async (settings, expectedKeys) => {
  const { owner, upsertEntry, listKeySuffixes } = setUp({ maintenance: () => settings });
  await upsertEntry("a", { updatedAt: 0 });
  const work = await admitWork(owner, "a");
  for (const [updatedAt, suffix] of ["b", "c", "d"].entries()) await upsertEntry(suffix, { updatedAt });
  expect(listKeySuffixes().join("")).toBe(expectedKeys);
  await work.end();
});

test.each([{ maxEntries: 1 }, { pruneAfter: "1s" }])("preserveRecent overrides %j until it expires", async (limit) => {
  const settings = { ...limit, preserveRecent: "1h" };
  const { clock, upsertEntry, listKeySuffixes } = setUp({ maintenance: () => settings });
  for (const suffix of ["cron:job", "a", "b"]) {
    await upsertEntry(suffix, { updatedAt: clock.now() });
    await clock.advance(60_000);
  }
  expect(listKeySuffixes()).toEqual(["a", "b"]);
  await clock.advance(3_600_000);
  await upsertEntry("c", { updatedAt: clock.now() });
  expect(listKeySuffixes()).toEqual(["c"]);
});

test("cleanup removes idle rows with the prefix, and archives marked orphan transcripts", async () => {
  const { clock, sessions, upsertEntry, appendMessage, listKeySuffixes } = setUp();
  await Promise.all([
    upsertEntry("tmp-1"),
    upsertEntry("tmp-2"),
    upsertEntry("tmp-3", lockedFields),
    appendMessage("tmp-1"),
    appendMessage("x", "MARK"),
    appendMessage("y"),
  ]);
  await clock.advance(10);
  await appendMessage("tmp-2");
  const params = { sessionKeySegmentPrefix: "tmp-", transcriptContentMarker: "MARK", orphanTranscriptMinAgeMs: 10 };
  expect(await sessions.cleanupSessionLifecycleArtifacts(params)).toEqual({
    removedEntries: 1,
    archivedTranscriptArtifacts: 2,
  });
  expect(listKeySuffixes()).toEqual(["tmp-2", "tmp-3"]);
});

test("imports files with a BOM, CRLF, truncation and legacy fields, idempotently", async () => {
  const { sessions } = setUp();
  const toJsonLines = (...events) => events.map((event) => JSON.stringify(event)).join("\r\n\r\n");
  const user = {
    type: "message",
    message: { role: "user", content: "a\u2028b", MediaPaths: ["/a"], MediaType: "image/png" },
  };
  const hook = { type: "message", message: { role: "hookMessage" } };
  const entries = {
    "agent:main:A": {
      sessionId: "s",
      updatedAt: 2,
      sessionFile: "C:\\old\\chat.jsonl",
      lastChannel: "irc",
      lastTo: "#x",
    },
    "agent:main:a": { sessionId: "older", updatedAt: 1 },
  };
  const directory = createTempDirectory({
    "sessions.json": `\ufeff${JSON.stringify(entries)}`,
    "chat.jsonl": `\ufeff${toJsonLines({ type: "session", id: "s" }, user, hook)}\r\n{"type":"mess`,
    "gone.jsonl.deleted.1.zst": zstdCompressSync(toJsonLines({ type: "session", id: "gone" }, hook)),
  });
  const options = { path: join(directory, "sessions.json"), agentId: "main" };
  expect(await importSessions(sessions, options)).toMatchObject({ sessions: 1, events: 3, skipped: [{}, { line: 6 }] });
  expect(await importSessions(sessions, options)).toMatchObject({ sessions: 0, events: 0 });
  expect(sessions.getSessionEntry(createScope("a"))).toMatchObject({
    updatedAt: 2,
    delivery: { context: { to: "#x" } },
  });
  expect(sessions.loadTranscriptEventsSync({ agentId: "main", sessionId: "s" }).map(({ message }) => message)).toEqual([
    undefined,
    { role: "user", content: "a\u2028b", __openclaw: { media: [{ path: "/a", contentType: "image/png" }] } },
    { role: "custom", customType: "hook" },
  ]);
  expect(await sessions.transcripts.listArchives(options)).toMatchObject([{ sessionId: "gone" }]);
});

test("reports and skips a line that is not UTF-8, and imports the others", async () => {
  const toJsonLine = (content) => `${JSON.stringify({ type: "message", message: { role: "user", content } })}\n`;
  const directory = createTempDirectory({
    "sessions.json": { global: { sessionId: "s" } },
    "s.jsonl": Buffer.concat([Buffer.from(toJsonLine("café"), "latin1"), Buffer.from(toJsonLine("é".repeat(100_000)))]),
  });
  const report = await importSessions(setUp().sessions, { path: join(directory, "sessions.json"), agentId: "main" });
  expect(report).toMatchObject({ events: 1, skipped: [{ line: 1, reason: expect.stringContaining("UTF-8") }] });
});

test("imports a transcript from the directory that its entry names", async () => {
  const directory = createTempDirectory({
    "sessions/sessions.json": { global: { sessionId: "s", sessionFile: "../elsewhere/s.jsonl" } },
    "elsewhere/s.jsonl": { type: "message", message: { role: "user" } },
  });
  const options = { path: join(directory, "sessions/sessions.json"), agentId: "main" };
  expect(await importSessions(setUp().sessions, options)).toEqual({ sessions: 1, events: 1, skipped: [] });
});

test("runs no statement whose cost grows with the store", async () => {
  async function runQueries(db) {
    const { sessions, owner, upsertEntry, listKeySuffixes } = setUp({ maintenance: () => ({ maxEntries: 1 }) }, db);
    await owner.createSessionEntry({ ...creation, label: "x" });
    for (const suffix of ["b", "b"]) await upsertEntry(suffix);
    listKeySuffixes();
    await sessions.listNewest(["main"], 10);
  }
  expect(await findUnboundedQueryPlans(runQueries)).toEqual([]);
});

describeEngines((engine) => {
  testSessionAdapter({ test, createAdapter: async () => createSqlSessionAdapter((await engine.create()).open()) });

  test("a corrupt entry throws SESSION_CORRUPT, and does not affect other entries", async () => {
    const database = await engine.create();
    const { sessions, upsertEntry } = setUp({}, database.open());
    await Promise.all([upsertEntry("a"), upsertEntry("b")]);
    await database.sql("update session set json = '{' where key = 'agent:main:a'");
    expect(() => sessions.getSessionEntry(createScope("a"))).toThrow(matchError("CORRUPT"));
    await expectRejection(sessions.patchSessionEntry({ ...createScope("a"), update: () => ({}) }), "CORRUPT");
    expect(sessions.getSessionEntry(createScope("b")).sessionId).toBe("b");
  });

  test("four processes lose no update", { timeout: 60_000 }, async () => {
    const database = await engine.create();
    const results = await Promise.all([1, 2, 3, 4].map(() => runNode([contender, "patch", database.location])));
    expect(results.map(({ stderr }) => stderr).join("")).toBe("");
    expect(createSessions({ db: database.open() }).getSessionEntry(createScope("a")).n).toBe(100);
  });

  test("a process killed inside afterCreate leaves a row that recovery completes", { timeout: 20_000 }, async () => {
    const database = await engine.create();
    const { child, exited } = startNode([contender, "create", database.location]);
    const [sessionId] = await once(child.stdout, "data");
    child.kill("SIGKILL");
    await exited;
    const { owner } = setUp({ clock: undefined }, database.open());
    const patch = { pluginExtensions: { owner: { done: true } } };
    const recovery = { ...creation, recoverMatchingInitialEntry: true, afterCreate: async () => patch };
    await expectRejection(owner.createSessionEntry({ ...recovery, spawnedCwd: "/other" }), "RECOVERY");
    const { entry } = await owner.createSessionEntry(recovery);
    expect(entry).toMatchObject({ sessionId: sessionId.trim(), ...patch });
    expect(entry).not.toHaveProperty("initializationPending");
  });

  test("work is not admitted while another host holds the session's lifecycle lock", async () => {
    const database = await engine.create();
    const [{ owner }, otherHost] = [0, 1].map(() => setUp({ clock: undefined }, database.open()));
    const events = [];
    const runWork = (suffix) => otherHost.sessions.runWithWorkAdmission(createScope(suffix), () => events.push(suffix));
    await runWork("warm-up");
    let work: Promise<unknown>;
    async function afterCreate() {
      work = runWork("a");
      await Promise.race([work, sleep(100)]);
      events.push("created");
    }
    await owner.createSessionEntry({ ...creation, afterCreate });
    await work;
    expect(events).toEqual(["warm-up", "created", "a"]);
  });
});
