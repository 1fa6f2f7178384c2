// Our stores and three libraries on one PostgreSQL server, with 1 ms of latency and 10 connections a side.
import { lazy } from "@oc/core";
import type { Group, LibraryRow, Probe } from "../group.ts";
import { startLatencyProxy } from "../latency-proxy.ts";
import { assertEqual, timeEach } from "../measure.ts";
import { startRemoteHost } from "../remote-host.ts";

const CONNECTION_COUNT = 10;
const BURST_SIZE = 64;
const NAMESPACE_SIZE = 200;
const BACKLOG_SIZE = 3000;
const HANDLER_COUNT = 32;

type Call = (serial: number) => Promise<unknown>;

const createMessage = (serial: number) => ({ serial, chat: "chat-1234567890", text: "A short message, as in a chat" });
const getUrl = lazy(() => startLatencyProxy(1));
const getState = lazy(
  async (): Promise<Probe["api"]["runtime"]["state"]> => (await startRemoteHost(await getUrl())).api.runtime.state,
);
let nextSerial = 0;

const callAtOnce = (call: Call, count: number): Promise<unknown> =>
  Promise.all(Array.from({ length: count }, () => call(nextSerial++)));

/** Returns the microseconds per call. The first bursts open the connections. */
async function timeCalls(call: Call, concurrency: number): Promise<number> {
  for (let round = 0; round < 20; round++) await callAtOnce(call, concurrency);
  return (await timeEach(() => callAtOnce(call, concurrency), { durationMs: 600 })) / concurrency;
}

async function openQueue(accountId: string) {
  const queue = (await getState()).openChannelIngressQueue({ accountId });
  const enqueue: Call = async (serial) =>
    assertEqual(
      (await queue.enqueue(`m${serial}`, createMessage(serial), { laneKey: `lane-${serial % 100}` })).kind,
      "accepted",
    );
  return { queue, enqueue };
}

function compareEnqueue(concurrency: number): Pick<LibraryRow, "library" | "runOurs" | "runLibrary"> {
  return {
    library: "pg-boss",
    runOurs: async () => timeCalls((await openQueue(`enqueue-${concurrency}`)).enqueue, concurrency),
    async runLibrary() {
      const { PgBoss } = await import("pg-boss");
      await using stack = new AsyncDisposableStack();
      const boss = stack.adopt(new PgBoss({ connectionString: await getUrl(), max: CONNECTION_COUNT }), (opened) =>
        opened.stop(),
      );
      await boss.start();
      await boss.createQueue("bench");
      return await timeCalls(
        async (serial) => assertEqual(typeof (await boss.send("bench", createMessage(serial))), "string"),
        concurrency,
      );
    },
  };
}

/** Returns the microseconds per event, from the first call of the handler that `start` receives to the last. */
async function timeBacklog(start: (handler: () => void) => unknown): Promise<number> {
  const { promise: drained, resolve } = Promise.withResolvers<number>();
  let handledCount = 0;
  let startedAt = 0;
  await start(() => {
    startedAt ||= performance.now();
    if (++handledCount === BACKLOG_SIZE) resolve(performance.now() - startedAt);
  });
  return ((await drained) * 1000) / BACKLOG_SIZE;
}

async function timeOurDrain(): Promise<number> {
  const { queue, enqueue } = await openQueue("drain");
  await callAtOnce(enqueue, BACKLOG_SIZE);
  const state = await getState();
  await using stack = new AsyncDisposableStack();
  return await timeBacklog((dispatchClaimedEvent) =>
    stack.defer(state.runChannelIngressDrain({ queue, concurrency: HANDLER_COUNT, dispatchClaimedEvent }).stop),
  );
}

/** Its named queues would be the equivalent of lanes, but they are slower, so the jobs have none. */
async function timeGraphileDrain(): Promise<number> {
  const { Logger, makeWorkerUtils, run } = await import("graphile-worker");
  const options = {
    connectionString: await getUrl(),
    maxPoolSize: CONNECTION_COUNT,
    logger: new Logger(() => () => {}),
  };
  await using stack = new AsyncDisposableStack();
  const utils = stack.adopt(await makeWorkerUtils(options), async (opened) => opened.release());
  await utils.addJobs(
    Array.from({ length: BACKLOG_SIZE }, (_, serial) => ({ identifier: "bench", payload: createMessage(serial) })),
  );
  return await timeBacklog(async (bench) => {
    const runner = await run({ ...options, concurrency: HANDLER_COUNT, noHandleSignals: true, taskList: { bench } });
    stack.defer(() => runner.stop());
  });
}

interface Store {
  set(key: string, value: ReturnType<typeof createMessage>): Promise<unknown>;
  get(key: string): Promise<ReturnType<typeof createMessage> | undefined>;
}

const openOurStore = lazy(async (): Promise<Store> => {
  const options = { namespace: "bench", maxEntries: NAMESPACE_SIZE };
  const { register, lookup } = (await getState()).openKeyedStore<ReturnType<typeof createMessage>>(options);
  return { set: register, get: lookup };
});

/** It has no quota, so a write of a new key evicts nothing. */
const openKeyv = lazy(async (): Promise<Store> => {
  const [{ Keyv }, { default: KeyvPostgres }] = await Promise.all([import("keyv"), import("@keyv/postgres")]);
  return new Keyv({ store: new KeyvPostgres({ uri: await getUrl(), max: CONNECTION_COUNT }), throwOnErrors: true });
});

function compareKeyed(
  kind: "write" | "lookup",
  concurrency: number,
): Pick<LibraryRow, "library" | "runOurs" | "runLibrary"> {
  async function timeStore(store: Store): Promise<number> {
    const write: Call = (serial) => store.set(`message:${serial}`, createMessage(serial));
    const firstSerial = nextSerial;
    await callAtOnce(write, NAMESPACE_SIZE);
    const lookUp: Call = async (index) => {
      const serial = firstSerial + ((index * 7919) % NAMESPACE_SIZE);
      assertEqual((await store.get(`message:${serial}`))?.serial, serial);
    };
    return timeCalls(kind === "write" ? write : lookUp, concurrency);
  }
  return {
    library: "Keyv",
    runOurs: () => openOurStore().then(timeStore),
    runLibrary: () => openKeyv().then(timeStore),
  };
}

const rows: Omit<LibraryRow, "requiresPostgres">[] = [
  { name: "network-enqueue", title: "Enqueue, one at a time", libraryTarget: 1, ...compareEnqueue(1) },
  { name: "network-enqueue-burst", title: "Enqueue, 64 at once", libraryTarget: 3, ...compareEnqueue(BURST_SIZE) },
  {
    name: "network-drain",
    title: "Drain, per event, 3,000 waiting in 100 lanes, 32 handlers",
    libraryTarget: 3,
    library: "Graphile Worker",
    runOurs: timeOurDrain,
    runLibrary: timeGraphileDrain,
  },
  { name: "network-write", title: "Keyed write, one at a time", libraryTarget: 0.7, ...compareKeyed("write", 1) },
  {
    name: "network-write-burst",
    title: "Keyed write, 64 at once",
    libraryTarget: 3,
    ...compareKeyed("write", BURST_SIZE),
  },
  {
    name: "network-lookup-burst",
    title: "Keyed lookup, 64 at once",
    libraryTarget: 3,
    ...compareKeyed("lookup", BURST_SIZE),
  },
];

export default {
  usesDatabase: true,
  rows: rows.map((row) => ({
    ...row,
    title: `PostgreSQL at 1 ms: ${row.title.replace(/^./, (first) => first.toLowerCase())}`,
    requiresPostgres: true,
  })),
} satisfies Group;
