import type Sqlite from "better-sqlite3";
import type { Group, Probe, Work } from "../group.ts";
import { createPlainjobDrain, createPlainjobEnqueue } from "../libraries.ts";
import { assertEqual, timeEach } from "../measure.ts";

const DRAINED = 1000;
const createMessage = (serial: number) => ({ serial, chat: "chat-1234567890", text: "A short message, as in a chat" });

type GetLaneKey = (serial: number) => string;
const getLaneOfHundred: GetLaneKey = (serial) => `lane-${serial % 100}`;

/** Fills a new queue, and returns a drain pass that completes every event outside the lane `busy`. */
async function openBacklog({ api }: Probe, accountId: string, size: number, getLaneKey: GetLaneKey) {
  const queue = api.runtime.state.openChannelIngressQueue<ReturnType<typeof createMessage>>({ accountId });
  let added = 0;
  const add = (count: number, lane = getLaneKey): Promise<unknown> =>
    Promise.all(
      Array.from({ length: count }, () => queue.enqueue(`m${++added}`, createMessage(added), { laneKey: lane(added) })),
    );
  while (added < size) await add(500);
  const drain = api.runtime.state.openChannelIngressDrain({
    queue,
    dispatchClaimedEvent: ({ laneKey }) => ({ kind: laneKey === "busy" ? "deferred" : "completed" }),
  });

  /** Microseconds per event. The drained events are re-enqueued outside the timing, so the backlog keeps its size. */
  async function timePasses(events: number, refillLane = getLaneKey): Promise<number> {
    let handled = 0;
    let elapsedMs = 0;
    while (handled < events) {
      await add(32, refillLane);
      const startedAt = performance.now();
      const { started } = await drain.drainOnce();
      await drain.waitForIdle();
      elapsedMs += performance.now() - startedAt;
      assertEqual(started, 32);
      handled += started;
    }
    return (elapsedMs * 1000) / handled;
  }
  return { timePasses, dispose: () => drain.dispose() };
}

function drain(name: string, size: number, getLaneKey: GetLaneKey, refillLane?: GetLaneKey): Work<Probe> {
  return async (probe) => {
    const { timePasses, dispose } = await openBacklog(probe, `${name}-${size}`, size, getLaneKey);
    await timePasses(DRAINED, refillLane);
    const time = await timePasses(DRAINED, refillLane);
    dispose();
    return time;
  };
}

function openBaseline(db: Sqlite.Database, table: string) {
  db.exec(`create table ${table} (seq integer primary key, id text unique, lane text, status integer, payload text);
    create index ${table}_pending on ${table} (seq) where status = 0`);
  const insert = db.prepare(`insert into ${table} (id, lane, status, payload) values (?, ?, 0, ?)`);
  return (serial: number) =>
    insert.run(`m${serial}`, getLaneOfHundred(serial), JSON.stringify(createMessage(serial))).changes;
}

function drainBaseline(db: Sqlite.Database): number {
  const enqueue = openBaseline(db, "backlog");
  db.transaction(() => Array.from({ length: 2000 }, (_, serial) => enqueue(serial)))();
  const claim = db.prepare<[], { seq: number; payload: string }>(
    "update backlog set status = 1 where seq in (select seq from backlog where status = 0 order by seq limit 32) returning seq, payload",
  );
  const complete = db.prepare("update backlog set status = 2, payload = null where seq = ?");
  const completeAll = db.transaction((rows: { seq: number; payload: string }[]) => {
    for (const { seq, payload } of rows) assertEqual(complete.run(seq).changes, JSON.parse(payload) && 1);
  });
  const startedAt = performance.now();
  for (let rows = claim.all(); rows.length > 0; rows = claim.all()) completeAll(rows);
  return ((performance.now() - startedAt) * 1000) / 2000;
}

const defineGrowthRow = (name: string, title: string, getLaneKey: GetLaneKey, refillLane?: GetLaneKey) => ({
  name,
  title,
  small: drain(name, 2000, getLaneKey, refillLane),
  large: drain(name, 50_000, getLaneKey, refillLane),
});

export default {
  usesDatabase: true,
  rows: [
    {
      name: "ingress-enqueue",
      title: "Enqueue",
      target: 6,
      run({ api }) {
        const queue = api.runtime.state.openChannelIngressQueue({ accountId: "enqueue" });
        return timeEach(async (serial) => {
          assertEqual(
            (await queue.enqueue(`m${serial}`, createMessage(serial), { laneKey: getLaneOfHundred(serial) })).kind,
            "accepted",
          );
        });
      },
      baseline(db: Sqlite.Database) {
        const enqueue = openBaseline(db, "event");
        return timeEach((serial) => assertEqual(enqueue(serial), 1));
      },
      library: createPlainjobEnqueue(createMessage),
    },
    {
      name: "ingress-drain",
      title: "Drain, per event, 2,000 waiting in 100 lanes",
      target: 100,
      run: drain("drain", 2000, getLaneOfHundred),
      baseline: async (db: Sqlite.Database) => drainBaseline(db),
      library: createPlainjobDrain(2000, createMessage),
    },
    defineGrowthRow("ingress-drain-growth", "Drain, 2,000 → 50,000 waiting in 100 lanes", getLaneOfHundred),
    defineGrowthRow(
      "ingress-lanes-growth",
      "Drain, 2,000 → 50,000 waiting, each in a lane of its own",
      (serial) => `lane-${serial}`,
    ),
    defineGrowthRow(
      "ingress-busy-growth",
      "Drain, 2,000 → 50,000 waiting behind one busy lane",
      () => "busy",
      getLaneOfHundred,
    ),
  ],
} satisfies Group;
