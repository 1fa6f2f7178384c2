import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { openSqlite } from "@oc/db";
import { createSessions, createSqlSessionAdapter } from "@oc/session-store";
import { exportSessions } from "@oc/session-store/export";
import { createTempDirectory } from "@oc/test-kit";
import { expect, onTestFinished, test, vi } from "vitest";

const scope = { sessionKey: "agent:main:a" };
const lockedFields = { agentHarnessId: "h", modelSelectionLocked: true };
const creation = { key: "a", initialEntry: { agentHarnessId: "h" } };
const expectRejection = (call, code) => expect(call).rejects.toMatchObject({ code: `SESSION_${code}` });

function setUp(settings = {}) {
  const adapter = createSqlSessionAdapter(openSqlite(":memory:"));
  const sessions = createSessions({ adapter, stateDir: "/state", ...settings });
  onTestFinished(() => sessions.close());
  sessions.owners.registerHarness("owner", { id: "h", delegatedExecutionPluginIds: ["delegate"] });
  const upsertEntry = (fields = {}, target = scope) =>
    sessions.upsertSessionEntry({ ...target, entry: { sessionId: "a", ...fields } });
  const owner = sessions.forPlugin({ id: "owner" });
  return { adapter, sessions, upsertEntry, owner, otherPlugin: sessions.forPlugin({ id: "other" }) };
}

test("another plugin cannot unlock a locked row, and its update is not called", async () => {
  const { upsertEntry, otherPlugin } = setUp();
  await upsertEntry(lockedFields);
  const update = vi.fn(() => ({ modelSelectionLocked: false }));
  await expectRejection(otherPlugin.patchSessionEntry({ ...scope, update }), "NOT_OWNER");
  expect(update).not.toHaveBeenCalled();
});

test("a patch cannot lock a row to another plugin's harness", async () => {
  const { sessions, upsertEntry, otherPlugin } = setUp();
  await upsertEntry();
  await expectRejection(otherPlugin.patchSessionEntry({ ...scope, update: () => lockedFields }), "NOT_OWNER");
  expect(sessions.getSessionEntry(scope)).not.toHaveProperty("modelSelectionLocked");
});

test("a created or locked row under a reserved key must have that key's harness", async () => {
  const { sessions, owner } = setUp();
  sessions.owners.registerHarness("owner", { id: "second" });
  const sessionKey = "agent:main:harness:second:1";
  await expectRejection(owner.createSessionEntry({ ...creation, key: sessionKey }), "KEY_RESERVED");
  const entry = { sessionId: "s", ...lockedFields };
  await expectRejection(owner.upsertSessionEntry({ sessionKey, entry }), "KEY_RESERVED");
  expect(sessions.listSessionEntries()).toEqual([]);
});

test("the first registration of a harness wins, and a stale unregister has no effect", () => {
  const { owners } = setUp().sessions;
  const unregister = owners.registerHarness("first", { id: "x" });
  expect(owners.registerHarness("second", { id: " X " })).toBeUndefined();
  expect(owners.getHarnessOwner("x")).toBe("first");
  unregister();
  owners.registerHarness("second", { id: "x" });
  unregister();
  expect(owners.getHarnessOwner("x")).toBe("second");
});

test("authorizeRun rejects another plugin, and a delegate that names another store, agent or key", async () => {
  const { sessions, upsertEntry } = setUp();
  await upsertEntry(lockedFields);
  const ids = { agentId: "main", sessionId: "a" };
  const sessionTarget = { ...ids, ...scope, storePath: sessions.resolveStorePath(undefined, ids) };
  const claim = { ...ids, ...lockedFields, sessionTarget, agentHarnessRuntimeOverride: "h" };
  expect(await sessions.authorizeRun("delegate", claim)).toBe("owner");
  await expectRejection(sessions.authorizeRun("other", claim), "NOT_OWNER");
  for (const override of [
    { sessionTarget: { ...sessionTarget, storePath: "/other.json" } },
    { agentId: "ops" },
    { sessionKey: "agent:main:b" },
  ]) {
    await expectRejection(sessions.authorizeRun("delegate", { ...claim, ...override }), "DELEGATE_MISMATCH");
  }
});

test("work is not admitted to an archived session", async () => {
  const { sessions, upsertEntry, owner } = setUp();
  await upsertEntry();
  await sessions.archiveSession(scope);
  await expectRejection(owner.runWithWorkAdmission(scope, expect.unreachable), "ARCHIVED");
});

test("work is not admitted if the session changed while it waited", async () => {
  const { owner } = setUp();
  let rejection: Promise<void>;
  async function afterCreate() {
    rejection = expectRejection(owner.runWithWorkAdmission(scope, expect.unreachable), "CHANGED");
    throw new Error("roll back");
  }
  await expect(owner.createSessionEntry({ ...creation, afterCreate })).rejects.toThrow("roll back");
  await rejection;
});

test("a session with admitted work cannot be created", async () => {
  const { owner } = setUp();
  await owner.runWithWorkAdmission(scope, () => expectRejection(owner.createSessionEntry(creation), "ACTIVE"));
  expect(owner.getSessionEntry(scope)).toBeUndefined();
});

test("a deletion applies only to expectedSessionId", async () => {
  const { upsertEntry, owner } = setUp();
  await upsertEntry();
  expect(await owner.deleteSessionEntry({ ...scope, expectedSessionId: "b" })).toBe(false);
  expect(await owner.deleteSessionEntry({ ...scope, expectedSessionId: "a" })).toBe(true);
});

test("recovery requires a pending row with the same ACP binding", async () => {
  const { sessions, owner } = setUp();
  const createParams = (agentSessionId) => ({
    key: "agent:main:plugin:owner:1",
    initialEntry: { acpBackendId: "acp", acpSessionBinding: { acpAgentId: "a", agentSessionId } },
  });
  const recoverSession = (agentSessionId) =>
    owner.createSessionEntry({
      ...createParams(agentSessionId),
      recoverMatchingInitialEntry: true,
      afterCreate: () => ({ pluginExtensions: undefined }),
    });
  // A row that changes during afterCreate is not rolled back, and stays pending.
  async function afterCreate({ key }) {
    await sessions.patchSessionEntry({ sessionKey: key, update: () => ({ label: "changed" }) });
  }
  await expectRejection(owner.createSessionEntry({ ...createParams("first"), afterCreate }), "CHANGED");
  await expectRejection(recoverSession("second"), "RECOVERY");
  expect((await recoverSession("first")).entry).not.toHaveProperty("initializationPending");
  await expectRejection(recoverSession("first"), "RECOVERY");
});

test("maintenance does not remove a locked row", async () => {
  const { sessions, upsertEntry } = setUp({ maintenance: () => ({}) });
  await upsertEntry({ ...lockedFields, updatedAt: 1 });
  await upsertEntry({ sessionId: "b", updatedAt: 1 }, { sessionKey: "agent:main:b" });
  await upsertEntry({ sessionId: "c" }, { sessionKey: "agent:main:c" });
  expect(sessions.listSessionEntries().map(({ entry }) => entry.sessionId)).toEqual(["a", "c"]);
});

test("the SQL adapter removes a row only under its lock", async () => {
  const { adapter, sessions, upsertEntry } = setUp();
  await upsertEntry();
  const before = { sessionId: "a", previousSessionId: null, label: null, prunable: true };
  const address = { store: "main", key: scope.sessionKey };
  expect(await adapter.remove(address, { before, sessionIds: [] }, { name: "lock", token: "stale" })).toBe(false);
  expect(sessions.getSessionEntry(scope).sessionId).toBe("a");
});

test("an export writes only private files inside its directory, for any sessionId", async () => {
  const { sessions, upsertEntry } = setUp();
  await upsertEntry({ sessionId: "../outside" });
  const parentDirectory = createTempDirectory();
  const directory = join(parentDirectory, "export");
  await exportSessions(sessions, { folder: directory, agentId: "main" });
  expect(readdirSync(parentDirectory)).toEqual(["export"]);
  expect(readdirSync(directory).map((name) => statSync(join(directory, name)).mode & 0o777)).toEqual([0o600, 0o600]);
});
