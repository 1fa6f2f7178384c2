import type { KeyedStoreOptions } from "@oc/keyed-store";
import type Sqlite from "better-sqlite3";
import type { Group, Library, Probe, Work } from "../group.ts";
import { createKeyvRead, createKeyvWrite } from "../libraries.ts";
import { assertEqual, timeEach } from "../measure.ts";

interface Seen {
  serial: number;
  chat: string;
  text: string;
}

const getKey = (serial: number): string => `message:${serial}`;
const createEntry = (serial: number): Seen => ({
  serial,
  chat: "chat-1234567890",
  text: "A short message, as in a chat",
});

/** A namespace that is always full, so that each write of a new key evicts the oldest. */
class FullNamespace {
  readonly options: KeyedStoreOptions;
  readonly size: number;
  #written = 0;

  constructor(size: number) {
    this.size = size;
    this.options = { namespace: `full-${size}`, maxEntries: size };
  }

  /** Rows share the namespace, because the peer takes seconds to fill a large one. */
  fill(register: (key: string, value: Seen) => unknown): void {
    while (this.#written < this.size) this.writeNext(register);
  }

  writeNext<Result>(register: (key: string, value: Seen) => Result): Result {
    const serial = this.#written++;
    return register(getKey(serial), createEntry(serial));
  }

  /** The serial of a live entry. Consecutive indexes select entries far apart. */
  pick(index: number): number {
    return this.#written - 1 - ((index * 7919) % this.size);
  }

  checkEviction(lookup: (key: string) => Seen | undefined): void {
    const oldest = this.#written - this.size;
    assertEqual(lookup(getKey(oldest - 1)), undefined);
    assertEqual(lookup(getKey(oldest))?.serial, oldest);
    assertEqual(lookup(getKey(this.#written - 1))?.serial, this.#written - 1);
  }
}

function openStores({ api }: Probe, namespaceStore: FullNamespace) {
  const sync = api.runtime.state.openSyncKeyedStore<Seen>(namespaceStore.options);
  namespaceStore.fill(sync.register);
  return { sync, async: api.runtime.state.openKeyedStore<Seen>(namespaceStore.options) };
}

function openBaseline(db: Sqlite.Database, namespaceStore: FullNamespace) {
  const table = `entry_${namespaceStore.size}`;
  db.exec(`create table if not exists ${table} (id integer primary key, key text not null unique, json text not null)`);
  const insert = db.prepare(`replace into ${table} (key, json) values (?, ?)`);
  const evict = db.prepare(`delete from ${table} where id <= ?`);
  const find = db.prepare<[string], string>(`select json from ${table} where key = ?`).pluck();
  const register = (key: string, value: Seen): unknown =>
    evict.run(Number(insert.run(key, JSON.stringify(value)).lastInsertRowid) - namespaceStore.size);
  db.transaction(() => namespaceStore.fill(register))();
  return {
    register,
    lookup(key: string): Seen | undefined {
      const json = find.get(key);
      return json === undefined ? undefined : JSON.parse(json);
    },
  };
}

interface Workload {
  run: Work<Probe>;
  baseline: Work<Sqlite.Database>;
  library: Library | undefined;
}

function write(namespaceStore: FullNamespace, form: "async" | "sync", atOnce = 1): Workload {
  const writeAll = (register: (key: string, value: Seen) => unknown): unknown[] =>
    Array.from({ length: atOnce }, () => namespaceStore.writeNext(register));
  return {
    async run(probe) {
      const stores = openStores(probe, namespaceStore);
      const { register } = stores[form];
      const time = await timeEach(() =>
        atOnce === 1 ? namespaceStore.writeNext<unknown>(register) : Promise.all(writeAll(register)),
      );
      namespaceStore.checkEviction(stores.sync.lookup);
      return time / atOnce;
    },
    async baseline(db) {
      const { register, lookup } = openBaseline(db, namespaceStore);
      const commit = db.transaction(() => writeAll(register));
      const time = await timeEach(() => commit.immediate());
      namespaceStore.checkEviction(lookup);
      return time / atOnce;
    },
    library: form === "async" ? createKeyvWrite(namespaceStore.size, createEntry, atOnce) : undefined,
  };
}

function lookup(namespaceStore: FullNamespace, form: "async" | "sync"): Workload {
  const timeSync = (find: (key: string) => Seen | undefined): Promise<number> =>
    timeEach((index) => assertEqual(find(getKey(namespaceStore.pick(index)))?.serial, namespaceStore.pick(index)));
  const timeAsync = (find: (key: string) => Promise<Seen | undefined>): Promise<number> =>
    timeEach((index) =>
      find(getKey(namespaceStore.pick(index))).then((found) => assertEqual(found?.serial, namespaceStore.pick(index))),
    );
  return {
    run(probe) {
      const stores = openStores(probe, namespaceStore);
      return form === "sync" ? timeSync(stores.sync.lookup) : timeAsync(stores.async.lookup);
    },
    baseline: (db) => timeSync(openBaseline(db, namespaceStore).lookup),
    library: form === "async" ? createKeyvRead(namespaceStore.size, createEntry) : undefined,
  };
}

const small = new FullNamespace(200);
const medium = new FullNamespace(1000);
const large = new FullNamespace(10_000);

export default {
  usesDatabase: true,
  rows: [
    { name: "keyed-write-200", title: "Keyed write, full namespace of 200", target: 8, ...write(small, "async") },
    {
      name: "keyed-burst-200",
      title: "Keyed write, namespace of 200, 64 calls at once",
      target: 40,
      ...write(small, "async", 64),
    },
    {
      name: "keyed-sync-write-200",
      title: "Sync keyed write, full namespace of 200",
      target: 6,
      ...write(small, "sync"),
    },
    { name: "keyed-lookup", title: "Keyed lookup", target: 7, ...lookup(small, "async") },
    { name: "keyed-sync-lookup", title: "Sync keyed lookup", target: 7, ...lookup(small, "sync") },
    { name: "keyed-write-10000", title: "Keyed write, full namespace of 10,000", target: 20, ...write(large, "async") },
    {
      name: "keyed-burst-10000",
      title: "Keyed write, namespace of 10,000, 64 calls at once",
      target: 120,
      ...write(large, "async", 64),
    },
    {
      name: "keyed-sync-write-10000",
      title: "Sync keyed write, full namespace of 10,000",
      target: 10,
      ...write(large, "sync"),
    },
    {
      name: "keyed-write-growth",
      title: "Keyed write, 1,000 → 10,000 entries",
      small: write(medium, "async").run,
      large: write(large, "async").run,
    },
    {
      name: "keyed-lookup-growth",
      title: "Keyed lookup, 1,000 → 10,000 entries",
      small: lookup(medium, "async").run,
      large: lookup(large, "async").run,
    },
  ],
} satisfies Group;
