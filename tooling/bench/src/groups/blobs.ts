import { randomBytes } from "node:crypto";
import type Sqlite from "better-sqlite3";
import type { Group, Probe } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

const SIZE = 1024 * 1024;
const COUNT = 32;

interface Blobs {
  write(key: string, bytes: Uint8Array): unknown;
  read(key: string): Promise<Uint8Array | undefined> | Uint8Array | undefined;
}

function openThroughApi({ api }: Probe): Blobs {
  const limits = { maxEntries: COUNT, maxBytesPerEntry: SIZE, maxBytesPerNamespace: COUNT * SIZE };
  const store = api.runtime.state.openBlobStore({ namespace: "files", ...limits });
  return {
    write: (key, bytes) => store.register(key, bytes, { key }),
    read: async (key) => (await store.lookup(key))?.bytes,
  };
}

function openThroughSql(db: Sqlite.Database): Blobs {
  db.exec("create table if not exists blob (key text primary key, bytes blob not null)");
  const insert = db.prepare("replace into blob (key, bytes) values (?, ?)");
  const find = db.prepare<[string], Buffer>("select bytes from blob where key = ?").pluck();
  return { write: (key, bytes) => insert.run(key, bytes), read: (key) => find.get(key) };
}

const getKey = (index: number): string => `file-${index % COUNT}`;

async function timeBlobAction(blobs: Blobs, action: "write" | "read"): Promise<number> {
  const payload = randomBytes(SIZE);
  for (let index = 0; index < COUNT; index++) await blobs.write(getKey(index), payload);
  const each = await timeEach(async (index) => {
    if (action === "read") return assertEqual((await blobs.read(getKey(index)))?.at(-1), payload.at(-1));
    // SQLite skips pages that an overwrite leaves as they were.
    for (let at = 0; at < SIZE; at += 1024) payload[at] = index;
    return blobs.write(getKey(index), payload);
  });
  await blobs.write(getKey(0), payload);
  assertEqual(payload.equals((await blobs.read(getKey(0))) ?? Buffer.alloc(0)), true);
  return each;
}

export default {
  usesDatabase: true,
  rows: (["write", "read"] as const).map((action) => ({
    name: `blob-${action}`,
    title: `Blob of 1 MiB, ${action}`,
    target: action === "write" ? 1 : 3,
    run: (probe: Probe) => timeBlobAction(openThroughApi(probe), action),
    baseline: (db: Sqlite.Database) => timeBlobAction(openThroughSql(db), action),
  })),
} satisfies Group;
