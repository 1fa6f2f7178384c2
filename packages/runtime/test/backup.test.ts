import { globSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { defineSchema } from "@oc/db";
import { restoreBackup, writeBackup } from "@oc/db/backup";
import { createRuntime, schemas } from "@oc/runtime";
import { createTempDirectory, describeEngines, hasPostgres, postgres, repositoryRoot, sqlite } from "@oc/test-kit";
import { expect, onTestFinished, test } from "vitest";

const id = { sessionKey: "agent:main:main", sessionId: "s" };
const MIB = 1024 * 1024;

function openRuntime(database) {
  const runtime = createRuntime({ stateDir: createTempDirectory(), database: database.open(), env: {} });
  onTestFinished(runtime.close);
  const api = runtime.forPlugin({ id: "a/b" });
  const limits = {
    maxEntries: 3,
    maxBytesPerEntry: 9 * MIB,
    maxBytesPerNamespace: 20 * MIB,
    overflowPolicy: "reject-new",
  };
  return {
    runtime,
    keyed: api.state.openKeyedStore({ namespace: "n", maxEntries: 2000 }),
    blobs: api.state.openBlobStore({ namespace: "n", ...limits }),
    queue: api.state.openChannelIngressQueue(),
    flows: api.tasks.async.managedFlows.bindSession(id),
    session: api.agent.session,
    append: (content) =>
      runtime.transcripts.appendSessionTranscriptMessageByIdentity({ ...id, message: { role: "user", content } }),
  };
}

const readContents = async ({ runtime, keyed, blobs, queue, flows, session }) => [
  await keyed.entries(),
  await Promise.all(
    ["large", "empty"].map(async (key) => Buffer.from((await blobs.lookup(key)).bytes).toString("base64")),
  ),
  await queue.listPending(),
  await flows.list(),
  session.getSessionEntry(id),
  await runtime.transcripts.readSessionTranscriptEvents(id),
];

async function writeSmallBackup(engine) {
  const { runtime, keyed } = openRuntime(await engine.create());
  const path = join(createTempDirectory(), "backup");
  await keyed.register("key", "value");
  await writeBackup(runtime.database, schemas, path);
  return { runtime, path };
}

test("lists the schema of every package", () => {
  const sources = globSync("packages/*/src/**/*.ts", { cwd: repositoryRoot }).map((file) =>
    readFileSync(join(repositoryRoot, file), "utf8"),
  );
  const areas = sources.flatMap(
    (source) =>
      /(?:defineSchema<[^(]*\(|: SchemaDefinition = )\{\s*area: "([^"]+)"(?!, migrations: \[\])/.exec(source)?.[1] ??
      [],
  );
  expect(schemas.map(({ area }) => area).toSorted()).toEqual(areas.toSorted());
});

describeEngines((engine) => {
  test("restores a consistent snapshot on the other engine, without leases and blobs that have a TTL", async () => {
    const database = await engine.create();
    const targetDatabase = await (engine === sqlite && hasPostgres ? postgres : sqlite).create();
    const source = openRuntime(database);
    const path = join(createTempDirectory(), "backup");
    await Promise.all(Array.from({ length: 1100 }, (_, n) => source.keyed.register(`k\0${n}`, { n })));
    await source.blobs.register("large", new Uint8Array(9 * MIB).fill(7), null);
    await source.blobs.register("empty", new Uint8Array(0), null);
    await source.blobs.register("brief", new Uint8Array(9 * MIB), null, { ttlMs: 60_000 });
    await source.queue.enqueue("event", { text: "🙂" }, { receivedAt: 1.5 });
    await source.flows.createManaged({ controllerId: "c", goal: "g" });
    await source.session.upsertSessionEntry({ ...id, entry: { sessionId: "s", updatedAt: 1 } });
    await source.append("hello");
    await source.runtime.leases.acquire("held");
    const before = await readContents(source);

    const other = openRuntime(database).runtime.forPlugin({ id: "a/b" }).tasks.managedFlows.bindSession(id);
    await writeBackup(source.runtime.database, schemas, path, () =>
      other.createManaged({ controllerId: "c", goal: "too late" }),
    );
    expect(statSync(path).mode & 0o777).toBe(0o600);
    await restoreBackup(targetDatabase.open(), schemas, path);

    const target = openRuntime(targetDatabase);
    expect(await readContents(target)).toEqual(before);
    expect(await target.blobs.lookup("brief")).toBeUndefined();
    expect(await target.runtime.leases.isHeld("held")).toBe(false);
    expect((await targetDatabase.sql("select entries from blob_usage")).map(({ entries }) => Number(entries))).toEqual([
      2, 2,
    ]);
    await Promise.all([
      target.blobs.register("new", new Uint8Array(9 * MIB), null),
      target.keyed.register("new", 1),
      target.append("again"),
    ]);
    expect(await target.keyed.count()).toBe(1101);
  });

  test("rejects a damaged file and a target with data, changing nothing", async () => {
    const { path } = await writeSmallBackup(engine);
    const text = readFileSync(path, "utf8");
    const target = openRuntime(await engine.create());
    const restoreFrom = (file) => restoreBackup(target.runtime.database, schemas, file);
    for (const damaged of [text.replace("value", "vaLue"), text.slice(0, -5), "", "notes\n"]) {
      writeFileSync(`${path}.bad`, damaged);
      await expect(restoreFrom(`${path}.bad`)).rejects.toMatchObject({ code: "BACKUP_DAMAGED" });
    }
    await target.flows.createManaged({ controllerId: "c", goal: "mine" });
    await expect(restoreFrom(path)).rejects.toMatchObject({ code: "BACKUP_TARGET_NOT_EMPTY" });
    expect([await target.keyed.count(), await target.flows.list()]).toMatchObject([0, [{ goal: "mine" }]]);
  });

  test("restores an older release's backup, which is then migrated, and rejects a newer one's", async () => {
    const { path } = await writeSmallBackup(engine);
    const [keyed, ...rest] = schemas;
    const newer = defineSchema({
      ...keyed,
      migrations: [...keyed.migrations, () => ["update keyed_entry set json = '2'"]],
    });
    const db = (await engine.create()).open();
    await restoreBackup(db, [newer, ...rest], path);
    const find = newer.query((query) => query.selectFrom("keyed_entry").select("json"));
    expect(await db.run(newer.read(() => find.all({}))())).toEqual([{ json: "2" }]);

    await expect(writeBackup(db, schemas, `${path}.2`)).rejects.toMatchObject({ code: "BACKUP_TOO_NEW" });
    await expect(writeBackup(db, schemas, path)).rejects.toThrow("already exists");
    expect(readdirSync(dirname(path))).toEqual(["backup"]);
    await writeBackup(db, [newer, ...rest], `${path}.2`);
    await expect(restoreBackup((await engine.create()).open(), schemas, `${path}.2`)).rejects.toMatchObject({
      code: "BACKUP_TOO_NEW",
    });
  });
});
