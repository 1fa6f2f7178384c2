import { readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { createTempDirectory } from "@oc/test-kit";
import { expect, test } from "vitest";
import { openSdk } from "./sdk.ts";

function openMonitor(stateDir) {
  const { sdk, core, runtime } = openSdk(stateDir);
  const Malformed = sdk.createChannelIngressError("Malformed", { withReason: true });
  const queue = core.state.openChannelIngressQueue();
  const delivered = [];
  const options = {
    queue: () => queue,
    inspect({ id }) {
      if (!id) throw new Malformed("invalid-event", "No id");
      return id === "typing" ? null : { eventId: id, laneKey: "chat" };
    },
    payload: {
      version: 1,
      serialize: (event) => JSON.stringify(event),
      deserialize: (text) => JSON.parse(text),
      createClaimError: (kind) => new Malformed(kind, "A bad row"),
    },
    deliver: ({ id }) => void delivered.push(id),
    drain: { resolveNonRetryableFailure: ({ reason, message }) => ({ reason, message }) },
    classifyAdmissionError: (error) => (error instanceof Malformed ? error.message : undefined),
  };
  return { sdk, runtime, queue, options, delivered };
}

test("a monitor delivers admitted events after a restart, once and in order", async () => {
  const stateDir = createTempDirectory();
  const before = openMonitor(stateDir);
  await before.sdk.createChannelIngressMonitor(before.options).admitBatch([{ id: "a" }, { id: "a" }]);
  await before.queue.enqueue("newer", { version: 2 }, { laneKey: "chat" });
  await before.runtime.close();

  const { sdk, queue, options, delivered } = openMonitor(stateDir);
  const monitor = sdk.createStandardRawEventIngressMonitor(options);
  monitor.start();
  const results = await Promise.all([{}, { id: "typing" }, { id: "z" }].map(monitor.receive));
  expect(results).toMatchObject([{ kind: "invalid", message: "No id" }, { kind: "ignored" }, { kind: "durable" }]);
  await expect.poll(() => delivered).toEqual(["a", "z"]);
  expect(await queue.listFailed()).toMatchObject([{ id: "newer", reason: "invalid-version" }]);
  await monitor.stop();
  await expect(monitor.receive({ id: "late" })).rejects.toMatchObject({ code: "CHANNEL_CLOSED" });
});

test("saves a stream as media, and leaves nothing of one that is too large", async () => {
  const { sdk } = openSdk();
  const saveStream = (maxBytes) =>
    sdk.saveMediaStream(Readable.from([Buffer.from("ab"), Buffer.from("c")]), "text/plain", "inbound", maxBytes);
  const { id, path } = await saveStream(3);
  await expect(saveStream(2)).rejects.toMatchObject({ code: "max_bytes" });
  expect(readFileSync(path, "utf8")).toBe("abc");
  expect(readdirSync(dirname(path))).toEqual([id]);
});

test("keeps a channel's files private and inside their directory, and reads no link", async () => {
  const { sdk } = openSdk();
  const directory = join(createTempDirectory(), "credentials");
  const filePath = join(directory, "a.json");
  const link = join(directory, "link");
  expect(await sdk.readJsonFileWithFallback(filePath, 0)).toEqual({ value: 0, exists: false });
  await sdk.writeJsonFileAtomically(filePath, [1]);
  expect(await sdk.readJsonFileWithFallback(filePath, 0)).toEqual({ value: [1], exists: true });

  const store = sdk.privateFileStoreSync(directory);
  store.writeText("a.json", "token");
  expect(String(sdk.readRegularFileSync({ filePath }).buffer)).toBe("token");
  expect(statSync(filePath).mode & 0o777).toEqual(0o600);
  symlinkSync(filePath, link);
  expect(() => sdk.readRegularFileSync({ filePath: link })).toThrow("a regular file");
  expect(() => sdk.readRegularFileSync({ filePath, maxBytes: 4 })).toThrow("at most 4 bytes");
  expect(() => store.writeText("../b", "")).toThrow("inside");
});

test("queries another application's SQLite file, and does not create one", async () => {
  const { sdk } = openSdk();
  using database = sdk.openNodeSqliteDatabase(":memory:");
  database.exec("CREATE TABLE message (guid TEXT); INSERT INTO message VALUES ('a'), ('b')");
  const query = sdk.getNodeSqliteKysely(database).selectFrom("message").select("guid").where("ROWID", "=", 2);
  expect(sdk.executeSqliteQueryTakeFirstSync(database, query)).toEqual({ guid: "b" });
  const databasePath = join(createTempDirectory(), "absent.db");
  expect(await sdk.openSqliteWorkerStore({ databasePath, existingOnly: true })).toBeUndefined();
  await expect(sdk.openSqliteWorkerStore({ databasePath })).rejects.toMatchObject({ code: "PLUGIN_SDK_UNSUPPORTED" });
});

test("an ingress monitor does not deliver a stored event whose id differs from its row's", async () => {
  const { sdk, queue, options, delivered } = openMonitor();
  await queue.enqueue("a", { version: 1, rawEvent: JSON.stringify({ id: "b" }) }, { laneKey: "chat" });
  const monitor = sdk.createChannelIngressMonitor(options);
  monitor.start();
  await expect.poll(() => queue.listFailed()).toMatchObject([{ id: "a", reason: "identity-mismatch" }]);
  await monitor.stop();
  expect(delivered).toEqual([]);
});
