import { createSessions, createSqlSessionAdapter } from "@oc/session-store";
import { describeEngines } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const expectRejection = (call, code) => expect(call).rejects.toMatchObject({ code: `SESSION_${code}` });
const cli = { cliBackendId: "cli", model: "m", cliSessionBinding: { sessionId: "native" } };
const acp = { acpBackendId: "acp", acpSessionBinding: { acpAgentId: "a", agentSessionId: "native" } };
const sessionScope = { sessionKey: "agent:main:plugin:p:1" };

describeEngines((engine) => {
  async function setUp(settings = {}, wrapAdapter = (adapter) => adapter) {
    const adapter = wrapAdapter(createSqlSessionAdapter((await engine.create()).open()));
    const sessions = createSessions({ adapter, stateDir: "/state", ...settings });
    onTestFinished(sessions.close);
    sessions.owners.registerCliBackend("p", { id: "cli" });
    const [ownerPlugin, otherPlugin] = ["p", "q"].map((id) => sessions.forPlugin({ id }));
    const upsertEntry = (sessionId) => ownerPlugin.upsertSessionEntry({ ...sessionScope, entry: { sessionId } });
    return { adapter, sessions, ownerPlugin, otherPlugin, upsertEntry };
  }

  test("a CLI session requires the backend's owner and that plugin's key prefix", async () => {
    const { ownerPlugin, otherPlugin } = await setUp();
    await expectRejection(otherPlugin.createSessionEntry({ key: "plugin:q:1", initialEntry: cli }), "NOT_OWNER");
    await expectRejection(ownerPlugin.createSessionEntry({ key: "plugin:q:1", initialEntry: cli }), "KEY_NAMESPACE");
    await expectRejection(
      ownerPlugin.createSessionEntry({ key: "plugin:p:1", initialEntry: { ...cli, ...acp } }),
      "NOT_OWNER",
    );
    await ownerPlugin.createSessionEntry({ key: "plugin:p:1", initialEntry: { ...cli, modelSelectionLocked: true } });
    expect(otherPlugin.getSessionEntry(sessionScope)).toMatchObject({
      pluginOwnerId: "p",
      providerOverride: "cli",
      modelOverride: "m",
      cliSessionBindings: { cli: { sessionId: "native" } },
    });
    await expectRejection(otherPlugin.patchSessionEntry({ ...sessionScope, update: () => ({}) }), "NOT_OWNER");
  });

  test("an ACP binding is stored with the row, and deleted with it", async () => {
    const { adapter, ownerPlugin, upsertEntry } = await setUp();
    const address = { store: "main", key: sessionScope.sessionKey };
    await expectRejection(
      ownerPlugin.createSessionEntry({ key: "plugin:p:1", initialEntry: { ...acp, acpBackendId: " " } }),
      "INVALID",
    );
    await ownerPlugin.createSessionEntry({ key: sessionScope.sessionKey, initialEntry: acp });
    await ownerPlugin.patchSessionEntry({ ...sessionScope, update: () => ({ label: "new" }) });
    expect(JSON.parse(await adapter.binding(address))).toEqual(acp);
    await ownerPlugin.deleteSessionEntry(sessionScope);
    await upsertEntry("plain");
    expect(await adapter.binding(address)).toBeUndefined();
  });

  test("a deletion takes effect in call order with other calls", async () => {
    const { sessions, ownerPlugin, upsertEntry } = await setUp();
    const deleteSession = () => ownerPlugin.deleteSessionEntry(sessionScope);
    const createSession = () => ownerPlugin.createSessionEntry({ key: sessionScope.sessionKey, initialEntry: acp });
    const results = await Promise.all([
      upsertEntry("1"),
      deleteSession(),
      upsertEntry("2"),
      deleteSession(),
      upsertEntry("3"),
    ]);
    expect(results[1]).toBe(true);
    expect(results[3]).toBe(true);
    expect(ownerPlugin.getSessionEntry(sessionScope)?.sessionId).toBe("3");

    const [, created] = await Promise.all([deleteSession(), createSession()]);
    expect(ownerPlugin.getSessionEntry(sessionScope)).toEqual(created.entry);
    await Promise.all([
      sessions.resetSession(sessionScope),
      ownerPlugin.patchSessionEntry({ ...sessionScope, update: () => ({ status: "new" }) }),
    ]);
    expect(ownerPlugin.getSessionEntry(sessionScope)).toMatchObject({
      previousSessionId: created.sessionId,
      status: "new",
    });
    await deleteSession();
    expect(await Promise.all([createSession(), deleteSession()])).toMatchObject([{}, true]);
  });

  test.each(["a key without an agent prefix is found by the store path %s alone", "/data/{agentId}.json"])(
    "a bare key is found by the store %s alone",
    async (store) => {
      const { ownerPlugin } = await setUp({ configuredStore: () => store, defaultAgentId: () => "ops" });
      const scope = { sessionKey: "global", storePath: ownerPlugin.resolveStorePath(store, { agentId: "ops" }) };
      await ownerPlugin.upsertSessionEntry({ sessionKey: "global", agentId: "ops", entry: { sessionId: "s" } });
      const update = () => ownerPlugin.updateSessionStoreEntry({ ...scope, update: () => ({ label: "found" }) });
      await ownerPlugin.runWithWorkAdmission(scope, update);
      expect(ownerPlugin.listSessionEntries()).toMatchObject([{ sessionKey: "global", entry: { label: "found" } }]);
    },
  );

  test("with an async-only adapter, only the synchronous reads fail", async () => {
    const { sessions, ownerPlugin } = await setUp({}, ({ sync: _, transcripts, ...rest }) => ({
      ...rest,
      transcripts: { ...transcripts, sync: undefined, leases: { ...transcripts.leases, sync: undefined } },
    }));
    const { sessionId } = await ownerPlugin.createSessionEntry({
      key: sessionScope.sessionKey,
      initialEntry: cli,
      afterCreate() {},
    });
    const id = { ...sessionScope, sessionId };
    await ownerPlugin.runWithWorkAdmission(sessionScope, () =>
      sessions.transcripts.withSessionTranscriptWriteLock(id, (locked) => locked.appendMessage({ message: {} })),
    );
    expect(await sessions.transcripts.readSessionTranscriptEvents(id)).toHaveLength(2);
    await expectRejection(async () => ownerPlugin.getSessionEntry(sessionScope), "SYNC_UNSUPPORTED");
    expect(() => ownerPlugin.loadTranscriptEventsSync(id)).toThrow(/synchronous/);
    expect(await ownerPlugin.deleteSessionEntry({ ...sessionScope, archiveTranscript: true })).toBe(true);
  });
});
