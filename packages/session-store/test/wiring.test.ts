import { once } from "node:events";
import { join } from "node:path";
import { createHost } from "@oc/host";
import { createTempDirectory, writePlugin } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const PLUGIN = `
  import * as sessions from "openclaw/plugin-sdk/session-store-runtime";
  import * as transcripts from "openclaw/plugin-sdk/session-transcript-runtime";
  export default { id: "plugin", register: (api) => void process.emit("wired", api.runtime, { ...sessions, ...transcripts }) };
`;

async function setUp(config) {
  const stateDir = createTempDirectory({ "openclaw.json": config });
  const host = await createHost({ stateDir, env: {} });
  onTestFinished(() => host.close());
  const [[plugin, sdk]] = await Promise.all([once(process, "wired"), host.load(writePlugin("plugin", PLUGIN))]);
  return { stateDir, host, plugin, sdk };
}

const createRow = (suffix) => ({
  sessionKey: `agent:main:${suffix}`,
  entry: { sessionId: suffix, updatedAt: Date.now() },
});

test("the SDK and api.runtime share one store, under the config's maintenance", async () => {
  const { stateDir, plugin, sdk } = await setUp({ session: { maintenance: { maxEntries: 1 } } });
  await sdk.upsertSessionEntry(createRow("a"));
  await plugin.agent.session.upsertSessionEntry(createRow("b"));
  expect(sdk.listSessionEntries()).toMatchObject([{ sessionKey: "agent:main:b" }]);
  const storePath = sdk.resolveStorePath(undefined, { agentId: "main" });
  expect(sdk.resolveSessionStoreBackupPaths({ storePath })).toContain(join(stateDir, "state/oc.sqlite-wal"));
});

test.for(["sdk", "api.runtime"])("a patch through %s obeys skipMaintenance", async (entryPoint) => {
  const { plugin, sdk } = await setUp({ session: { maintenance: { maxEntries: 1 } } });
  const sessions = entryPoint === "sdk" ? sdk : plugin.agent.session;
  for (const suffix of ["a", "b"]) await sessions.upsertSessionEntry({ ...createRow(suffix), skipMaintenance: true });
  const patchLabel = (label, options) =>
    sessions.patchSessionEntry({ sessionKey: "agent:main:b", update: () => ({ label }), ...options });
  await patchLabel("first", { skipMaintenance: true });
  expect(sessions.listSessionEntries()).toHaveLength(2);
  await patchLabel("second");
  expect(sessions.listSessionEntries()).toMatchObject([{ sessionKey: "agent:main:b" }]);
});

test("the SDK masks by the config, and its updates reach api.runtime.events", async () => {
  const { plugin, sdk } = await setUp({ logging: { redactPatterns: ["hunter\\d"] } });
  const id = { sessionKey: "agent:main:a", sessionId: "a" };
  const receivedMessages = [];
  plugin.events.onSessionTranscriptUpdate(({ message }) => receivedMessages.push(message));
  const update = await sdk.appendSessionTranscriptMessageByIdentity({ ...id, message: { content: "is hunter2" } });
  await sdk.publishSessionTranscriptUpdateByIdentity({ ...id, update });
  expect(receivedMessages).toEqual([{ content: "is ***" }]);
});

test("closing finishes the writes that were not awaited", async () => {
  const { host, sdk } = await setUp({});
  const appendMessage = () =>
    sdk.appendSessionTranscriptMessageByIdentity({ agentId: "main", sessionId: "a", message: {} });
  const writes = Promise.all([
    sdk.upsertSessionEntry(createRow("a")),
    sdk.upsertSessionEntry(createRow("a")),
    appendMessage(),
    appendMessage(),
  ]);
  await host.close();
  expect(await writes).toMatchObject([undefined, undefined, { appended: true }, { appended: true }]);
});
