import type Sqlite from "better-sqlite3";
import type { Group, Probe, Work } from "../group.ts";
import { assertEqual, timeEach } from "../measure.ts";

type Workload = { run: Work<Probe>; baseline: Work<Sqlite.Database> };

/** A store of `size` rows, which the rows of the benchmark share. */
function store(size: number): Record<"get" | "patch" | "list", Workload> {
  const agentId = `of-${size}`;
  const getKey = (serial: number): string => `agent:${agentId}:chat:direct:${serial}`;
  const pick = (index: number): number => (index * 7919) % size;
  const createEntry = (serial: number) => ({
    sessionId: `s-${serial}`,
    updatedAt: Date.now(),
    chatType: "direct",
    serial,
  });
  let filled = 0;

  async function open({ api }: Probe) {
    const { session } = api.runtime.agent;
    const add = (serial: number): Promise<void> => {
      const entry = createEntry(serial);
      return session.upsertSessionEntry({ agentId, sessionKey: getKey(serial), entry, skipMaintenance: true });
    };
    while (filled < size) await Promise.all(Array.from({ length: Math.min(500, size - filled) }, () => add(filled++)));
    return session;
  }

  function openBaseline(db: Sqlite.Database) {
    const table = `session_${size}`;
    db.exec(`create table if not exists ${table} (key text primary key, json text not null) without rowid`);
    const put = db.prepare(`replace into ${table} values (?, ?)`);
    const find = db.prepare<[string], string>(`select json from ${table} where key = ?`).pluck();
    db.transaction(() => {
      for (let serial = 0; serial < size; serial++) put.run(getKey(serial), JSON.stringify(createEntry(serial)));
    })();
    const all = db.prepare<[], { key: string; json: string }>(`select key, json from ${table} order by key`);
    return { put, all, get: (index: number) => JSON.parse(find.get(getKey(pick(index))) as string) };
  }

  return {
    get: {
      async run(probe) {
        const { getSessionEntry } = await open(probe);
        return timeEach((index) =>
          assertEqual(getSessionEntry({ agentId, sessionKey: getKey(pick(index)) })?.serial, pick(index)),
        );
      },
      baseline(db) {
        const { get } = openBaseline(db);
        return timeEach((index) => assertEqual(get(index).serial, pick(index)));
      },
    },
    patch: {
      async run(probe) {
        const { patchSessionEntry } = await open(probe);
        return timeEach(async (index) => {
          const update = () => ({ totalTokens: index });
          assertEqual(
            (await patchSessionEntry({ agentId, sessionKey: getKey(pick(index)), update }))?.totalTokens,
            index,
          );
        });
      },
      baseline(db) {
        const { get, put } = openBaseline(db);
        return timeEach((index) =>
          assertEqual(put.run(getKey(pick(index)), JSON.stringify({ ...get(index), totalTokens: index })).changes, 1),
        );
      },
    },
    list: {
      async run(probe) {
        const { listSessionEntries } = await open(probe);
        return timeEach(() => assertEqual(listSessionEntries({ agentId }).length, size));
      },
      baseline(db) {
        const { all } = openBaseline(db);
        return timeEach(() =>
          assertEqual(all.all().map(({ key, json }) => ({ key, entry: JSON.parse(json) })).length, size),
        );
      },
    },
  };
}

const few = store(100);
const many = store(2000);
const small = store(1000);
const large = store(100_000);

export default {
  usesDatabase: true,
  config: () => ({ session: { maintenance: { mode: "enforce", pruneAfter: "30d", maxEntries: 200_000 } } }),
  rows: [
    { name: "session-get-100", title: "Session get, 100 sessions", target: 10, ...few.get },
    { name: "session-list-100", title: "Session list, 100 sessions", target: 2, ...few.list },
    { name: "session-patch", title: "Session patch, maintenance configured", target: 25, ...few.patch },
    { name: "session-get-2000", title: "Session get, 2,000 sessions", target: 15, ...many.get },
    { name: "session-list-2000", title: "Session list, 2,000 sessions", target: 2, ...many.list },
    {
      name: "session-get-growth",
      title: "Session get, 1,000 → 100,000 sessions",
      small: small.get.run,
      large: large.get.run,
    },
    {
      name: "session-patch-growth",
      title: "Session patch, 1,000 → 100,000 sessions",
      small: small.patch.run,
      large: large.patch.run,
    },
  ],
} satisfies Group;
