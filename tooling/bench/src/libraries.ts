import type { Library } from "./group.ts";
import { assertEqual, timeEach } from "./measure.ts";

/** On the baseline's driver and at its durability, which is faster than keyv's defaults. */
async function openKeyv(file: string, size: number, value: (serial: number) => { serial: number }) {
  const [{ Keyv }, { default: KeyvSqlite }] = await Promise.all([import("keyv"), import("@keyv/sqlite")]);
  const uri = `sqlite://${file}-${crypto.randomUUID()}`;
  const store = new KeyvSqlite({ uri, driver: "better-sqlite3", wal: true });
  const keyv = new Keyv({ store, throwOnErrors: true });
  const write = (serial: number) => keyv.set(`message:${serial}`, value(serial));
  for (let serial = 0; serial < size; serial++) await write(serial);
  assertEqual(JSON.stringify(await store.query("pragma synchronous")), '[{"synchronous":1}]');
  return { write, read: async (serial: number) => assertEqual((await keyv.get(`message:${serial}`))?.serial, serial) };
}

/** It has no quota, so a write of a new key evicts nothing. */
export function createKeyvWrite(
  size: number,
  value: (serial: number) => { serial: number },
  concurrency: number,
): Library {
  return {
    name: "keyv",
    async run(db) {
      const { write, read } = await openKeyv(db.name, size, value);
      let next = size;
      const time = await timeEach(() => Promise.all(Array.from({ length: concurrency }, () => write(next++))));
      await read(next - 1);
      return time / concurrency;
    },
  };
}

export function createKeyvRead(size: number, value: (serial: number) => { serial: number }): Library {
  return {
    name: "keyv",
    async run(db) {
      const { read } = await openKeyv(db.name, size, value);
      return timeEach((index) => read((index * 7919) % size));
    },
  };
}

const logger = { debug() {}, info() {}, warn: console.warn, error: console.error };

export function createPlainjobEnqueue(payload: (serial: number) => object): Library {
  return {
    name: "plainjob",
    async run(db) {
      const { better, defineQueue } = await import("plainjob");
      const queue = defineQueue({ connection: better(db), logger });
      return timeEach((serial) => assertEqual(typeof queue.add("enqueue", payload(serial)).id, "number"));
    },
  };
}

/** It has no lanes and no dedupe. */
export function createPlainjobDrain(size: number, payload: (serial: number) => object): Library {
  return {
    name: "plainjob",
    async run(db) {
      const { better, defineQueue, defineWorker, JobStatus } = await import("plainjob");
      const queue = defineQueue({ connection: better(db), logger });
      for (let serial = 0; serial < size; serial++) queue.add("drain", payload(serial));
      const { promise: drained, resolve } = Promise.withResolvers<void>();
      let remaining = size;
      const onCompleted = (): void => void (--remaining === 0 && resolve());
      const startedAt = performance.now();
      void defineWorker("drain", (job) => void JSON.parse(job.data), { queue, logger, onCompleted }).start();
      await drained;
      const elapsedMs = performance.now() - startedAt;
      assertEqual(queue.countJobs({ type: "drain", status: JobStatus.Done }), size);
      return (elapsedMs * 1000) / size;
    },
  };
}
